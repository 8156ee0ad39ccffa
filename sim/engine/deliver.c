/* From an event that is due to its daemon's input. */
#include "sim/engine/state.h"

#include "proto/base/random.h"

static void add_step(struct engine *engine, int32_t node, struct node_input input)
{
    ARRAY_PUSH(engine->steps, (struct step){.node = (uint32_t)node, .input = input});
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

static vtime_us one_way(const struct engine *engine, const struct event *event)
{
    if (event->receiver == NO_NODE) {
        return SHORTEST_DELAY_US;
    }
    return network_one_way(&engine->network, node_host((uint32_t)event->sender),
                           node_host((uint32_t)event->receiver));
}

/* A host whose daemon is down refuses the connection at once; nobody waits for a time-out. */
static void deliver_mail(struct engine *engine, struct event event)
{
    if (event.receiver != NO_NODE && engine->lives[event.receiver].running) {
        uint32_t sender = (uint32_t)event.sender;
        add_step(engine, event.receiver,
                 (struct node_input){.now_us = event.at_us,
                                     .peer = {engine->scenario->hosts.items[node_host(sender)].name,
                                              node_daemon(sender)},
                                     .round_trip_us = 2 * one_way(engine, &event),
                                     .mail = event.mail});
    } else if (event.report_failure) {
        event.kind = DUE_RETURNED_MAIL;
        event.at_us += one_way(engine, &event);
        agenda_add(&engine->agenda, event);
    } else {
        mail_destroy(event.mail);
    }
}

static void deliver_to_sender(struct engine *engine, struct event event)
{
    if (!sender_lives(engine, &event)) {
        mail_destroy(event.mail);
        return;
    }
    add_step(engine, event.sender,
             (struct node_input){.now_us = event.at_us,
                                 .kind = event.kind == DUE_ALARM ? INPUT_ALARM : INPUT_UNDELIVERED,
                                 .peer = event.addressee,
                                 .mail = event.mail,
                                 .alarm = event.alarm});
}

/* Each daemon draws from a stream of its own, which does not depend on the other hosts. */
static uint64_t seed_for(const struct engine *engine, const struct scenario_host *host,
                         uint32_t node)
{
    uint64_t host_seed = random_derive(engine->scenario->seed, host->name, node_daemon(node));
    return random_derive(host_seed, "incarnation", engine->lives[node].incarnation) >> 11;
}

static void boot(struct engine *engine, uint32_t node, vtime_us at_us)
{
    const struct scenario *scenario = engine->scenario;
    const struct scenario_host *host = &scenario->hosts.items[node_host(node)];
    struct life *life = &engine->lives[node];
    *life = (struct life){.running = true, .incarnation = life->incarnation + 1};

    struct timing timing = scenario->timing;
    Wire__Hardware hardware = {
        WIRE_TYPE(hardware),
        .realm = scenario->advertise_realm ? scenario->realms.items[host->realm] : "",
        .disk_kib = host->disk_kib,
        .gpus = host->gpus,
        .mips = host->mips,
        .kflops = host->kflops};
    Wire__Boot message = {WIRE_TYPE(boot),
                          .host = host->name,
                          .node = node,
                          .daemons = host->daemons,
                          .incarnation = life->incarnation,
                          .seed = seed_for(engine, host, node),
                          .start_time = scenario->start_time,
                          .settled = at_us < 0,
                          .explains = engine->play->explains,
                          .n_costs_us = COST_COUNT,
                          .costs_us = timing.costs_us,
                          .hardware = node_daemon(node) == DAEMON_STARTD ? &hardware : NULL};
    const struct ad *settings = engine->setups[node_host(node)]->settings[node_daemon(node)];
    deliver_from_engine(engine, node, at_us, (struct mail){&message, &settings, 1});
}

/* A master's order is void if the host has crashed since. */
static void control_daemon(struct engine *engine, const struct event *event)
{
    uint32_t node = (uint32_t)event->receiver;
    struct life *life = &engine->lives[node];
    if (event->sender != NO_NODE && !sender_lives(engine, event)) {
        return;
    }
    if (event->kind == DUE_BOOT && !life->running) {
        boot(engine, node, event->at_us);
    } else if (event->kind == DUE_STOP && life->running) {
        life->running = false;
        deliver_from_engine(engine, node, event->at_us,
                            (struct mail){.body = &(Wire__Stop){WIRE_TYPE(stop)}});
    }
}

void deliver_event(struct engine *engine, struct event event)
{
    if (event.kind == DUE_MAIL) {
        deliver_mail(engine, event);
    } else if (event.kind == DUE_BOOT || event.kind == DUE_STOP) {
        control_daemon(engine, &event);
    } else {
        deliver_to_sender(engine, event);
    }
}
