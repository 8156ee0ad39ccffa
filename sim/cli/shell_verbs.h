/* The commands within `flocksim shell`. */
#pragma once

#include "sim/cli/viewing.h"
#include "sim/shell/prompt.h"
#include "sim/shell/session.h"

/* What Tab offers for an operand. */
enum completion {
    COMPLETE_NOTHING,
    COMPLETE_FILES,
    COMPLETE_HOSTS,
    COMPLETE_REALMS,
    COMPLETE_KNOBS,
    COMPLETE_STRIDES,
    COMPLETE_VERBS,
};

struct verb {
    struct command command; /* Its `run` is not used. */
    bool (*act)(struct session *session, const struct arguments *arguments, struct error *error);
    const struct command *view; /* The command whose flags it has, if it is one of the views. */
    enum completion completion;
    bool takes_rest_of_line; /* After its flags, as one operand, with any quotes. */
};

/* Each table ends with an entry that has no name. */
extern const struct verb MOVING_VERBS[];  /* shell_moving.c */
extern const struct verb ACTING_VERBS[];  /* shell_acting.c */
extern const struct verb LOOKING_VERBS[]; /* shell_looking.c */
extern const struct verb VIEWING_VERBS[]; /* Likewise. */

struct shell {
    struct session session;
    ARRAY(struct verb) verbs;
    bool prefers_json; /* For every command that can print it. */
    bool has_failed;
};

/* NULL on failure. */
const struct verb *shell_find_verb(const struct shell *shell, const char *name,
                                   struct error *error);
/* Its context is the shell. */
completer shell_complete;
