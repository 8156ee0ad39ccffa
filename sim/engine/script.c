/* What the scenario itself makes happen: the pool's start-up, submissions and events. */
#include "sim/engine/state.h"

/* Daemons boot this long before time 0, and these many link delays, so that by then every
 * collector has every ad. */
#define SETTLING_US (5 * SECOND_US)
enum {
    SETTLING_CROSSINGS = 8,
    SETTLING_DAEMON_STARTS = 3,
};

static struct event host_start(size_t host, vtime_us at_us)
{
    return (struct event){.at_us = at_us,
                          .kind = DUE_BOOT,
                          .sender = NO_NODE,
                          .receiver = (int32_t)node_number(host, DAEMON_MASTER)};
}

static void schedule(struct engine *engine, enum event_kind kind, size_t index, vtime_us at_us)
{
    engine->script_left++;
    agenda_add(&engine->agenda,
               (struct event){.at_us = at_us, .kind = kind, .sender = NO_NODE, .index = index});
}

void script_begin(struct engine *engine)
{
    const struct scenario *scenario = engine->scenario;
    vtime_us settled_us = standing_work_begins(engine);
    vtime_us boot_us = settled_us - SETTLING_US -
                       SETTLING_CROSSINGS * network_longest_way(&engine->network) -
                       SETTLING_DAEMON_STARTS * scenario->timing.costs_us[COST_DAEMON_START];
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        engine->hosts[host].setup = &scenario->hosts.items[host].setup;
        agenda_add(&engine->agenda, host_start(host, boot_us));
    }
    for (size_t i = 0; i < scenario->events.count; i++) {
        const struct scenario_event *event = &scenario->events.items[i];
        if (event->kind == EVENT_CRASH) {
            engine->hosts[event->host].may_crash = true;
        }
        schedule(engine, DUE_SCENARIO_EVENT, i, event->at_us);
    }
    vtime_us free_us = 0;
    for (size_t i = 0; i < scenario->submissions.count; i++) {
        if (scenario->batches.items[scenario->submissions.items[i].batch].running.count) {
            schedule(engine, DUE_SUBMISSION, i, settled_us);
            continue;
        }
        vtime_us at_us = vtime_later(scenario->submissions.items[i].at_us, free_us);
        schedule(engine, DUE_SUBMISSION, i, at_us);
        free_us = at_us + scenario->timing.costs_us[COST_SUBMIT];
    }
    priorities_seed(engine);
    engine->top_ups = top_ups_create(scenario);
}

void script_submit_waiting(struct engine *engine, size_t host, vtime_us at_us)
{
    ARRAY_EACH (index, engine->hosts[host].waiting_submissions) {
        submit_planned(engine, &engine->scenario->submissions.items[*index], at_us);
        engine_note_activity(engine, at_us);
    }
    engine->hosts[host].waiting_submissions.count = 0;
}

/* Whoever finds the schedd down tries again as soon as it is back. */
static void submit_or_wait(struct engine *engine, size_t index, vtime_us at_us)
{
    const struct scenario *scenario = engine->scenario;
    size_t host = scenario->batches.items[scenario->submissions.items[index].batch].schedd;
    ARRAY_PUSH(engine->hosts[host].waiting_submissions, index);
    if (engine->lives[node_number(host, DAEMON_SCHEDD)].running) {
        script_submit_waiting(engine, host, at_us);
    }
}

static bool crash(struct engine *engine, const struct scenario_event *event, struct error *error)
{
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        uint32_t node = node_number(event->host, daemon);
        struct life *life = &engine->lives[node];
        if (life->running) {
            life->crashed_incarnation = life->incarnation;
            life->crashed_us = event->at_us;
            life_end(engine, node, event->at_us);
        }
    }
    struct driver *driver = engine->play->driver;
    struct observation observation = {
        .kind = OBSERVED_CRASH, .at_us = event->at_us, .host = event->host};
    return driver->crash_host(driver, event->host, error) &&
           engine_observe(engine, &observation, error);
}

static void reconfigure(struct engine *engine, const struct scenario_event *event)
{
    engine->hosts[event->host].setup = &event->setup;
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        uint32_t node = node_number(event->host, daemon);
        if (engine->lives[node].running) {
            deliver_from_engine(engine, node, event->at_us,
                                (struct mail){&(Wire__Reconfig){WIRE_TYPE(reconfig)},
                                              &event->setup.settings[daemon], 1});
        }
    }
}

static bool change_link(struct engine *engine, const struct scenario_event *event,
                        struct error *error)
{
    bool cuts = event->kind == EVENT_PARTITION;
    network_set_cut(&engine->network, event->realms, cuts);
    struct observation observation = {.kind = cuts ? OBSERVED_PARTITION : OBSERVED_HEAL,
                                      .at_us = event->at_us,
                                      .realms = event->realms};
    return engine_observe(engine, &observation, error);
}

bool script_play(struct engine *engine, const struct event *event, struct error *error)
{
    if (event->kind == DUE_TOP_UP) {
        top_ups_play(engine, event->index, event->at_us);
        return true;
    }
    engine->script_left--;
    engine_note_activity(engine, event->at_us);
    if (event->kind == DUE_SUBMISSION) {
        submit_or_wait(engine, event->index, event->at_us);
        return true;
    }
    const struct scenario_event *planned = &engine->scenario->events.items[event->index];
    if (planned->kind == EVENT_CRASH) {
        return crash(engine, planned, error);
    }
    if (planned->kind == EVENT_PARTITION || planned->kind == EVENT_HEAL) {
        return change_link(engine, planned, error);
    }
    if (planned->kind == EVENT_START) {
        deliver_event(engine, host_start(planned->host, event->at_us));
    } else {
        reconfigure(engine, planned);
    }
    return true;
}
