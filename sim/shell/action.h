/* What can be done to the paused pool. Each action is written into the scenario at the present
 * moment, or a millisecond later if something has happened in this one, and is refused if it would
 * change the past. Each says on `stream` what it did. */
#pragma once

#include "sim/shell/session.h"

#include <stdio.h>

/* Crash or start. */
bool session_change_host(struct session *session, enum scenario_event_kind kind, const char *host,
                         FILE *stream, struct error *error);
/* Partition or heal. Both realms may be NULL if the scenario has only two. */
bool session_change_link(struct session *session, enum scenario_event_kind kind, const char *one,
                         const char *other, FILE *stream, struct error *error);
/* Reconfigures hosts with `[WHERE:]KNOB=VALUE`. */
bool session_set(struct session *session, const char *assignment, FILE *stream,
                 struct error *error);

/* Whether it starts with one word and an equals sign. */
bool is_assignment(const char *text);

/* Any may be NULL. The schedd is then that of the scenario's first batch, and the owner that of the
 * schedd's first. */
struct typed_batch {
    const char *schedd;
    const char *owner;
    const char *runtime;
    const char *file;   /* A submit file, in the place of the next two. */
    word_list commands; /* Each is COMMAND=VALUE. */
    const char *count;
};

bool session_submit(struct session *session, const struct typed_batch *batch, FILE *stream,
                    struct error *error);
