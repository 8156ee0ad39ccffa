/* Looking at the paused pool, other than with HTCondor's views. */
#pragma once

#include "sim/shell/session.h"

/* A row for each run of hosts that are alike and in the same state. */
void session_print_hosts(const struct session *session, FILE *stream);
/* The actions that have led here. */
void session_print_actions(const struct session *session, FILE *stream);

/* The present ad of a job, a slot, or a machine's first slot; the caller releases it. A slot's is
 * as a collector has it. NULL on failure. */
const struct ad *session_find_ad(const struct session *session, const char *name,
                                 struct error *error);
