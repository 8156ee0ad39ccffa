/* The running daemons of one process. */
#pragma once

#include "nodes/node/step.h"

/* A zeroed roster is empty and ready for use. */
struct roster {
    ARRAY(struct node *) nodes; /* By node number. */
};

static inline uint32_t node_number(size_t host, enum daemon daemon)
{
    return (uint32_t)(host * DAEMON_COUNT + daemon);
}

static inline size_t node_host(uint32_t node)
{
    return node / DAEMON_COUNT;
}

static inline enum daemon node_daemon(uint32_t node)
{
    return (enum daemon)(node % DAEMON_COUNT);
}

/* A Boot message makes the daemon, and a Stop message ends it. Any other input needs it running. */
void roster_step(struct roster *roster, uint32_t node, const struct node_input *input,
                 struct outbox *out);
/* Whether the input is sure to have no effect, in a daemon with these settings. */
bool roster_is_silent(uint32_t node, const struct node_input *input, const struct ad *settings,
                      bool keeps_files);
/* Forgets the host's daemons without a last step. */
void roster_crash(struct roster *roster, size_t host);
void roster_free(struct roster *roster);
