/* How the trace, the checks and the analysis see a run: everything, in order, whatever the driver.
 */
#pragma once

#include "nodes/roster/roster.h"

enum observation_kind {
    OBSERVED_MAIL,        /* The daemon received it from `peer`. */
    OBSERVED_UNDELIVERED, /* Its own mail for `peer` came back. */
    OBSERVED_RECORD,
    OBSERVED_CRASH,     /* Of the whole host. There is no mail. */
    OBSERVED_PARTITION, /* This and the next have nothing but `realms`. */
    OBSERVED_HEAL,
};

struct observation {
    enum observation_kind kind;
    vtime_us at_us;
    size_t host; /* Index into the scenario's hosts. */
    enum daemon daemon;
    struct peer peer;
    const struct mail *mail; /* Lent for the call. */
    const size_t *realms;    /* The two ends of a link. */
};

struct observer {
    void (*observe)(void *context, const struct observation *observation);
    void *context;
};

/* The body of the observation if it is a record, or received mail, of that type. Otherwise NULL. */
static inline const void *observed_body(const struct observation *observation,
                                        const ProtobufCMessageDescriptor *type)
{
    bool has_body = observation->kind == OBSERVED_MAIL || observation->kind == OBSERVED_RECORD;
    return has_body && mail_type(observation->mail) == type ? observation->mail->body : NULL;
}

#define OBSERVED(observation, type) observed_body(observation, &wire__##type##__descriptor)

/* For an observer that is a table of the types that it cares about. */
struct observation_handler {
    const ProtobufCMessageDescriptor *type; /* NULL ends a table. */
    void (*handle)(void *context, const struct observation *observation);
};

static inline void observation_dispatch(const struct observation_handler *handlers, void *context,
                                        const struct observation *observation)
{
    for (; handlers->type; handlers++) {
        if (observed_body(observation, handlers->type)) {
            handlers->handle(context, observation);
            return;
        }
    }
}
