/* The events still to come, in order of time, then sender, then sending: never of arrival. */
#pragma once

#include "nodes/node/step.h"

/* Stands for the engine where a node number would be. It sorts first. */
#define NO_NODE (-1)

enum event_kind {
    DUE_MAIL,
    DUE_RETURNED_MAIL,
    DUE_PEER_LOST, /* News of the sender's end. It travels as mail does. */
    DUE_RETRY,     /* Of the mail that a cut link holds up between the two. */
    DUE_FILE,
    DUE_ALARM,
    DUE_BOOT,
    DUE_STOP,
    DUE_SUBMISSION, /* From here on, the scenario's own doing. */
    DUE_SCENARIO_EVENT,
    DUE_TOP_UP,
};

struct event {
    vtime_us at_us;
    enum event_kind kind;
    int32_t sender;
    int32_t receiver;              /* NO_NODE for mail to an address that names no host. */
    uint32_t incarnation;          /* Of the sender. Its alarms and returned mail die with it. */
    uint32_t receiver_incarnation; /* The only one that it may reach; 0 for any. */
    bool report_failure;
    bool connects;       /* Mail that opens its connection. */
    vtime_us give_up_us; /* Mail: if a cut link still holds it up then. 0 for never. */
    enum disk_file file;
    struct peer addressee; /* Mail: as the sender wrote it. */
    struct mail *mail;     /* Owned. */
    struct alarm alarm;
    size_t index; /* Into the scenario's submissions, events or batches. */
};

typedef ARRAY(struct appointment {
    vtime_us at_us;
    int32_t sender;
    uint64_t sequence;
    struct event *event;
}) appointment_heap;

/* Starts zeroed. Most events are due at once, and would otherwise have to climb past the end of
 * every running job. */
struct agenda {
    appointment_heap soon;
    appointment_heap later;
    vtime_us now_us; /* Of the event last taken. */
    uint64_t last_sequence;
};

void agenda_add(struct agenda *agenda, struct event event);
/* VTIME_NEVER if it is empty. */
vtime_us agenda_next_time(const struct agenda *agenda);
const struct event *agenda_peek(const struct agenda *agenda);
struct event agenda_take(struct agenda *agenda);
void agenda_free(struct agenda *agenda);
