/* One action on its way into the scenario's text. For this folder only. */
#pragma once

#include "sim/input/scenario/rewrite.h"
#include "sim/shell/session.h"

struct amendment {
    struct session *session;
    vtime_us at_us;
    struct document document;
    const struct item *root; /* As amended so far. */
    struct arena arena;
};

/* The amendment needs concluding if this succeeds. */
bool amendment_begin(struct amendment *amendment, struct session *session, struct error *error);

/* `{at: NOW}`, to be filled in. */
const struct item *amendment_entry(struct amendment *amendment);
const struct item *entry_with(struct amendment *amendment, const struct item *entry,
                              const char *key, const char *text, enum text_style style);
/* Adds the entries to `jobs` or `events`. */
void amendment_append(struct amendment *amendment, const char *key,
                      const struct item *const *entries, size_t count);
void amendment_drop_event(struct amendment *amendment, const struct scenario_event *event);

/* Plays the amended scenario until the action has been taken, and enters it if its past is the
 * same. `action` says in words what was done. */
bool amendment_conclude(struct amendment *amendment, const char *action, struct error *error);
