/* What every daemon is built on. A daemon's own struct begins with a struct node. */
#pragma once

#include "nodes/knob/settings.h"
#include "nodes/node/step.h"
#include "nodes/node/timing.h"
#include "proto/base/random.h"
#include "proto/classad/evaluate.h"

struct node {
    const struct role *role;
    const char *host; /* Interned. */
    const struct ad *settings;
    struct timing timing;
    struct random random;
    struct evaluator *evaluator;
    int64_t start_time;
    uint64_t last_id;
    bool explains;      /* Wants the records that only an explanation needs. */
    bool settled;       /* Booted as part of the settled pool of time 0. */
    bool keeps_files;   /* False if nothing can ever read its file back; writes are then dropped. */
    bool uses_lean_ads; /* See lean_ads.h. */

    vtime_us now_us;
    /* HTCondor's daemons do one thing at a time: nothing leaves before earlier work is done. */
    vtime_us busy_until_us;
    vtime_us timers_us[MOST_TIMERS];
    struct outbox *out; /* During a step only. */
};

typedef void input_handler(struct node *node, const struct node_input *input);

struct mail_handler {
    const ProtobufCMessageDescriptor *type; /* NULL ends a table. */
    input_handler *handle;
};

/* One kind of daemon. Its struct starts zeroed. Mail with no handler is dropped. */
struct role {
    size_t size;
    const struct mail_handler *mail;        /* node->settings is new for Boot and Reconfig. */
    const struct mail_handler *undelivered; /* May be NULL. */
    input_handler *const *alarms;           /* By kind. */
    input_handler *peer_lost;               /* May be NULL if the daemon watches nobody. */
    void (*release)(struct node *node);     /* Frees what the daemon holds. May be NULL. */
};

/* The Boot message is still to be handed to node_step. */
struct node *node_create(const struct role *role, const Wire__Boot *boot);
void node_step(struct node *node, const struct node_input *input, struct outbox *out);
void node_destroy(struct node *node);

/* ---- For the daemons ---- */

/* A daemon that is down refuses mail at once. A cut link holds it up until its time-out. */
struct route {
    struct peer to;
    enum connection connection;
    bool report_failure;
    /* When to give the mail up, and close a kept connection. With 0 a new connection gets
     * USUAL_CONNECT_TIMEOUT_US, and mail on an open one waits for as long as the link is cut. */
    vtime_us timeout_us;
};

/* These copy the mail, and share its ads. */
void node_post(struct node *node, struct route route, struct mail mail);
void node_reply(struct node *node, const struct node_input *input, struct mail mail);
void node_record(struct node *node, struct mail mail);

/* Hands a copy of `question` to the role's `undelivered` handlers at `due_us`, answered or not. */
void node_await_answer(struct node *node, struct mail question, vtime_us due_us);
/* Has the role's `peer_lost` called once, when the peer's present life ends, or now if it is down.
 * The news crosses the link as mail does. Watching a peer twice is the same as once. */
void node_watch(struct node *node, struct peer peer);

/* Writes take effect at once, before any mail of the same step leaves. */
void node_replace_file(struct node *node, enum disk_file file, struct mail entry);
void node_append_to_file(struct node *node, enum disk_file file, struct mail entry);
/* Replaces the file with a copy of another host's, which keeps its author and its time. */
void node_install_copy(struct node *node, enum disk_file file, struct mail entry,
                       const char *author, vtime_us written_us);
/* Another daemon's file, on the same host. It comes with a FileRead message. */
void node_read_file(struct node *node, enum disk_file file);
/* Passes each entry of the input's file to the handler of its type, oldest first. */
void node_replay_file(struct node *node, const struct node_input *input,
                      const struct mail_handler *handlers);

/* Mail of a body alone, and of a body with one ad. */
#define PLAIN_MAIL(...) ((struct mail){(__VA_ARGS__), NULL, 0})
#define MAIL_WITH_AD(enclosed, ...)                                                                \
    ((struct mail){(__VA_ARGS__), (const struct ad *[]){enclosed}, 1})

/* Tell the user something about `knob`. After node_refuse the run ends, as bad input. */
PRINTF_LIKE(4, 5)
void node_warn(struct node *node, const char *knob, const char *remedy, const char *format, ...);
PRINTF_LIKE(4, 5)
void node_refuse(struct node *node, const char *knob, const char *remedy, const char *format, ...);

/* A timer is an alarm kind below MOST_TIMERS that has one due time: setting it moves it. */
void node_set_timer(struct node *node, uint32_t kind, vtime_us due_us);
bool node_timer_is_set(const struct node *node, uint32_t kind);
/* An alarm about `subject`, which is not 0. It cannot be taken back. */
void node_set_alarm(struct node *node, uint32_t kind, uint64_t subject, vtime_us due_us);
/* When a timer that fires at start-up and then every `period_us` is first due: at once in a fresh
 * daemon, and at a random phase after time 0 in a settled one. */
vtime_us node_first_due(struct node *node, vtime_us period_us);

void node_control_daemon(struct node *node, enum daemon daemon, bool run);

/* When the daemon will have finished what it has taken on. */
vtime_us node_free_at(const struct node *node);
/* Takes on work of about that cost: from a half to one and a half times it. */
void node_spend(struct node *node, enum cost cost);

/* What the daemon's time() gives. */
int64_t node_unix_time(const struct node *node);
/* A number that no other daemon, and no other life of this one, gives out. Never 0. */
uint64_t node_fresh_id(struct node *node);
