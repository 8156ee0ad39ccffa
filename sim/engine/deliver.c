/* From an event that is due to its daemon's input. */
#include "sim/engine/state.h"

#include "proto/base/shortcuts.h"

static void add_step(struct engine *engine, int32_t node, struct node_input input)
{
    struct step step = {.node = (uint32_t)node, .input = input};
    const struct played_host *host = &engine->hosts[node_host(step.node)];
    step.is_silent =
        takes_shortcuts && node_daemon(step.node) == DAEMON_COLLECTOR &&
        roster_is_silent(step.node, &input, host->setup->settings[node_daemon(step.node)],
                         host->may_crash);
    ARRAY_PUSH(engine->steps, step);
}

void deliver_from_engine(struct engine *engine, uint32_t node, vtime_us at_us, struct mail mail)
{
    add_step(engine, (int32_t)node, (struct node_input){.now_us = at_us, .mail = mail_copy(&mail)});
}

static bool sender_lives(const struct engine *engine, const struct event *event)
{
    const struct life *life = &engine->lives[event->sender];
    return life->running && life->incarnation == event->incarnation;
}

static bool receiver_lives(const struct engine *engine, const struct event *event)
{
    if (event->receiver == NO_NODE) {
        return false;
    }
    const struct life *life = &engine->lives[event->receiver];
    return life->running &&
           (!event->receiver_incarnation || event->receiver_incarnation == life->incarnation);
}

static vtime_us one_way(const struct engine *engine, const struct event *event)
{
    if (event->receiver == NO_NODE) {
        return SHORTEST_DELAY_US;
    }
    return network_one_way(&engine->network, node_host((uint32_t)event->sender),
                           node_host((uint32_t)event->receiver));
}

static bool crashed_before_sending(const struct engine *engine, const struct event *event)
{
    const struct life *life = &engine->lives[event->sender];
    return event->mail && event->incarnation <= life->crashed_incarnation &&
           life->crashed_us < event->at_us - one_way(engine, event);
}

void deliver_failure(struct engine *engine, struct event event, vtime_us at_us)
{
    if (event.report_failure) {
        event.kind = DUE_RETURNED_MAIL;
        event.at_us = at_us;
        agenda_add(&engine->agenda, event);
    } else {
        mail_destroy(event.mail);
    }
}

/* A host whose daemon is down refuses the connection at once; nobody waits for a time-out. */
void deliver_arrival(struct engine *engine, struct event event)
{
    uint32_t sender = (uint32_t)event.sender;
    if (crashed_before_sending(engine, &event)) {
        mail_destroy(event.mail);
    } else if (receiver_lives(engine, &event)) {
        add_step(engine, event.receiver,
                 (struct node_input){.now_us = event.at_us,
                                     .kind = event.mail ? INPUT_MAIL : INPUT_PEER_LOST,
                                     .peer = {engine->scenario->hosts.items[node_host(sender)].name,
                                              node_daemon(sender)},
                                     .round_trip_us = 2 * one_way(engine, &event),
                                     .mail = event.mail});
    } else {
        deliver_failure(engine, event, event.at_us + one_way(engine, &event));
    }
}

/* The daemon would only drop the alarm of a timer that it has moved since. */
static bool is_superseded(const struct engine *engine, const struct event *event)
{
    return takes_shortcuts && event->kind == DUE_ALARM && !event->mail && !event->alarm.subject &&
           engine->lives[event->sender].timers_us[event->alarm.kind] != event->at_us;
}

static void deliver_to_sender(struct engine *engine, struct event event, enum input_kind kind)
{
    if (!sender_lives(engine, &event) || is_superseded(engine, &event)) {
        mail_destroy(event.mail);
        return;
    }
    add_step(engine, event.sender,
             (struct node_input){.now_us = event.at_us,
                                 .kind = kind,
                                 .peer = event.addressee,
                                 .mail = event.mail,
                                 .alarm = event.alarm});
}

static void deliver_file(struct engine *engine, const struct event *event)
{
    if (!sender_lives(engine, event)) {
        return;
    }
    size_t host = node_host((uint32_t)event->sender);
    struct file_stamp stamp = disk_stamp(&engine->disk, host, event->file);
    Wire__FileRead message = {WIRE_TYPE(file_read), .written_us = stamp.written_us,
                              .author = stamp.author};
    deliver_from_engine(engine, (uint32_t)event->sender, event->at_us,
                        (struct mail){.body = &message});
    ARRAY_LAST(engine->steps).input.file = disk_read(&engine->disk, host, event->file);
}

/* A master's order is void if the host has crashed since. */
static void control_daemon(struct engine *engine, const struct event *event)
{
    uint32_t node = (uint32_t)event->receiver;
    bool running = engine->lives[node].running;
    if (event->sender != NO_NODE && !sender_lives(engine, event)) {
        return;
    }
    if (event->kind == DUE_BOOT && !running) {
        life_begin(engine, node, event->at_us);
    } else if (event->kind == DUE_STOP && running) {
        life_end(engine, node, event->at_us);
        deliver_from_engine(engine, node, event->at_us,
                            (struct mail){.body = &(Wire__Stop){WIRE_TYPE(stop)}});
    }
}

void deliver_event(struct engine *engine, struct event event)
{
    switch (event.kind) {
    case DUE_MAIL:
    case DUE_PEER_LOST:
        if (!stalls_hold(engine, event)) {
            deliver_arrival(engine, event);
        }
        break;
    case DUE_RETRY:
        stalls_retry(engine, &event);
        break;
    case DUE_RETURNED_MAIL:
        deliver_to_sender(engine, event, INPUT_UNDELIVERED);
        break;
    case DUE_ALARM:
        deliver_to_sender(engine, event, event.mail ? INPUT_OVERDUE : INPUT_ALARM);
        break;
    case DUE_FILE:
        deliver_file(engine, &event);
        break;
    default:
        control_daemon(engine, &event);
    }
}
