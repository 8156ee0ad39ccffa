/* Mail that meets a cut link. It waits for TCP to try again, or for its time-out. Mail from one
 * daemon to another waits in one line, and whichever try gets through takes the whole line with it,
 * so that a partition never changes the order. */
#include "sim/engine/state.h"

#include "proto/base/hash.h"

/* Linux's. */
#define FIRST_RETRANSMISSION_US (200 * MILLISECOND_US)
#define FIRST_CONNECTION_RETRY_US SECOND_US
#define LONGEST_BACKOFF_US (120 * SECOND_US)

struct backoff {
    vtime_us next_try_us;
    vtime_us interval_us;
};

struct stalled_mail {
    struct event event;
    struct backoff backoff;
};

struct stall {
    uint64_t nodes;
    ARRAY(struct stalled_mail) line;
    vtime_us wake_us; /* When its DUE_RETRY is. */
    UT_hash_handle hh;
};

static uint64_t pair(int32_t sender, int32_t receiver)
{
    return (uint64_t)sender << 32 | (uint32_t)receiver;
}

static struct stall *find(const struct engine *engine, uint64_t nodes)
{
    struct stall *stall = NULL;
    HASH_FIND(hh, engine->stalls, &nodes, sizeof nodes, stall);
    return stall;
}

static bool is_cut(const struct engine *engine, const struct event *event)
{
    return network_is_cut(&engine->network, node_host((uint32_t)event->sender),
                          node_host((uint32_t)event->receiver));
}

static const struct stalled_mail *first_on_open_connection(const struct stall *stall)
{
    for (size_t i = 0; stall && i < stall->line.count; i++) {
        if (!stall->line.items[i].event.connects) {
            return &stall->line.items[i];
        }
    }
    return NULL;
}

static void wake_for(struct engine *engine, struct stall *stall, const struct stalled_mail *mail)
{
    const struct event *event = &mail->event;
    vtime_us due_us = mail->backoff.next_try_us;
    if (event->give_up_us) {
        due_us = vtime_earlier(due_us, event->give_up_us);
    }
    if (due_us < stall->wake_us) {
        stall->wake_us = due_us;
        agenda_add(&engine->agenda, (struct event){.at_us = due_us,
                                                   .kind = DUE_RETRY,
                                                   .sender = event->sender,
                                                   .receiver = event->receiver});
    }
}

static void join(struct engine *engine, struct stall *stall, struct event event)
{
    if (!stall) {
        stall = memory_allocate(1, sizeof *stall);
        *stall =
            (struct stall){.nodes = pair(event.sender, event.receiver), .wake_us = VTIME_NEVER};
        HASH_ADD(hh, engine->stalls, nodes, sizeof stall->nodes, stall);
    }
    vtime_us interval_us = event.connects ? FIRST_CONNECTION_RETRY_US : FIRST_RETRANSMISSION_US;
    struct stalled_mail mail = {event, {event.at_us + interval_us, interval_us}};
    const struct stalled_mail *ahead = event.connects ? NULL : first_on_open_connection(stall);
    if (ahead) {
        mail.backoff = ahead->backoff;
    }
    if (event.give_up_us) {
        mail.event.give_up_us = vtime_later(event.give_up_us, event.at_us);
    }
    if (event.kind == DUE_MAIL && !event.connects) {
        mail.event.receiver_incarnation = engine->lives[event.receiver].incarnation;
    }
    ARRAY_PUSH(stall->line, mail);
    wake_for(engine, stall, &mail);
}

static void destroy(struct stall *stall)
{
    ARRAY_EACH (mail, stall->line) {
        mail_destroy(mail->event.mail);
    }
    ARRAY_FREE(stall->line);
    free(stall);
}

static void let_through(struct engine *engine, struct stall *stall, vtime_us at_us)
{
    if (!stall) {
        return;
    }
    ARRAY_EACH (mail, stall->line) {
        mail->event.at_us = at_us;
        deliver_arrival(engine, mail->event);
    }
    stall->line.count = 0;
    HASH_DEL(engine->stalls, stall);
    destroy(stall);
}

bool stalls_hold(struct engine *engine, struct event event)
{
    if (event.receiver == NO_NODE) {
        return false;
    }
    struct stall *stall = find(engine, pair(event.sender, event.receiver));
    if (is_cut(engine, &event) || (!event.connects && first_on_open_connection(stall))) {
        join(engine, stall, event);
        return true;
    }
    let_through(engine, stall, event.at_us);
    if (event.connects) {
        /* Or else the reply would wait behind the mail of an older connection. */
        let_through(engine, find(engine, pair(event.receiver, event.sender)), event.at_us);
    }
    return false;
}

static void give_up(struct engine *engine, struct event event, vtime_us at_us)
{
    network_close(&engine->network, (uint32_t)event.sender, (uint32_t)event.receiver);
    deliver_failure(engine, event, at_us);
}

void stalls_retry(struct engine *engine, const struct event *retry)
{
    struct stall *stall = find(engine, pair(retry->sender, retry->receiver));
    if (!stall || stall->wake_us != retry->at_us) {
        return;
    }
    bool tried = false;
    size_t kept = 0;
    ARRAY_EACH (mail, stall->line) {
        if (mail->event.give_up_us && mail->event.give_up_us <= retry->at_us) {
            give_up(engine, mail->event, retry->at_us);
            continue;
        }
        struct backoff *backoff = &mail->backoff;
        if (backoff->next_try_us <= retry->at_us) {
            tried = true;
            backoff->interval_us = vtime_earlier(2 * backoff->interval_us, LONGEST_BACKOFF_US);
            backoff->next_try_us = retry->at_us + backoff->interval_us;
        }
        stall->line.items[kept++] = *mail;
    }
    stall->line.count = kept;
    if (!kept || (tried && !is_cut(engine, retry))) {
        let_through(engine, stall, retry->at_us);
        return;
    }
    stall->wake_us = VTIME_NEVER;
    ARRAY_EACH (mail, stall->line) {
        wake_for(engine, stall, mail);
    }
}

void stalls_free(struct engine *engine)
{
    HASH_DESTROY(engine->stalls, destroy);
}
