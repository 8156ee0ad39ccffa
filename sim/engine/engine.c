#include "sim/engine/state.h"

#include "sim/engine/whole_ads.h"

/* Without `until`, a run ends once nothing is planned, nothing runs, and nothing has for so long.
 */
#define QUIET_ENDING_US HOUR_US

bool engine_observe(struct engine *engine, const struct observation *observation,
                    struct error *error)
{
    if (!audit_observe(engine->audit, observation, error)) {
        return false;
    }
    for (size_t i = 0; i < engine->play->observer_count; i++) {
        const struct observer *observer = &engine->play->observers[i];
        observer->observe(observer->context, observation);
    }
    return true;
}

static vtime_us stalled_at(const struct engine *engine)
{
    return audit_stalled_at(engine->audit, engine->last_scripted_us);
}

static vtime_us end_of_run(const struct engine *engine)
{
    if (engine->scenario->until_us != VTIME_NEVER) {
        return engine->scenario->until_us;
    }
    if (engine->script_left) {
        return VTIME_NEVER - 1;
    }
    return audit_running_count(engine->audit)
               ? stalled_at(engine)
               : vtime_earlier(engine->last_activity_us + QUIET_ENDING_US, stalled_at(engine));
}

static bool is_scripted(const struct event *event)
{
    return event->kind >= DUE_SUBMISSION;
}

/* No effect is felt within the shortest delay, so the events that fall within it can run together,
 * on any number of processes, with the same result as one by one. */
static bool gather_steps(struct engine *engine, struct error *error)
{
    struct agenda *agenda = &engine->agenda;
    if (is_scripted(agenda_peek(agenda))) {
        struct event event = agenda_take(agenda);
        engine->last_scripted_us = event.at_us;
        return script_play(engine, &event, error);
    }
    vtime_us last_us =
        vtime_earlier(agenda_next_time(agenda) + SHORTEST_DELAY_US - 1, end_of_run(engine));
    while (agenda_next_time(agenda) <= last_us && !is_scripted(agenda_peek(agenda))) {
        deliver_event(engine, agenda_take(agenda));
    }
    return true;
}

static bool conclude_step(struct engine *engine, struct step *step, struct error *error)
{
    const struct node_input *input = &step->input;
    struct observation observation = {.kind = input->kind == INPUT_MAIL ? OBSERVED_MAIL
                                                                        : OBSERVED_UNDELIVERED,
                                      .at_us = input->now_us,
                                      .host = node_host(step->node),
                                      .daemon = node_daemon(step->node),
                                      .peer = input->peer,
                                      .mail = input->mail};
    bool is_observed = input->kind == INPUT_MAIL || input->kind == INPUT_UNDELIVERED;
    return (!is_observed || engine_observe(engine, &observation, error)) &&
           effects_apply(engine, step, error);
}

static void discard_steps(struct engine *engine)
{
    ARRAY_EACH (step, engine->steps) {
        ARRAY_EACH (effect, step->outbox.effects) {
            mail_destroy(effect->mail);
        }
        ARRAY_FREE(step->outbox.effects);
        mail_destroy((struct mail *)step->input.mail);
    }
    engine->steps.count = 0;
}

static bool advance(struct engine *engine, struct error *error)
{
    struct driver *driver = engine->play->driver;
    bool going = gather_steps(engine, error) &&
                 (!engine->steps.count ||
                  driver->run_steps(driver, engine->steps.items, engine->steps.count, error));
    for (size_t i = 0; going && i < engine->steps.count; i++) {
        going = conclude_step(engine, &engine->steps.items[i], error);
    }
    engine->play->event_count += engine->steps.count;
    discard_steps(engine);
    return going;
}

bool engine_play(struct play *play, struct error *error)
{
    const struct scenario *scenario = play->scenario;
    struct engine engine = {
        .play = play,
        .scenario = scenario,
        .needs_whole_ads = !play->allows_lean_ads || scenario_needs_whole_ads(scenario),
        .network = network_create(scenario),
        .audit = audit_create(scenario),
        .lives = memory_allocate(scenario->hosts.count * DAEMON_COUNT, sizeof(struct life)),
        .hosts = memory_allocate(scenario->hosts.count, sizeof(struct played_host)),
    };
    script_begin(&engine);
    bool going = true;
    while (going && agenda_next_time(&engine.agenda) <= end_of_run(&engine)) {
        going = advance(&engine, error);
    }
    play->end_us = end_of_run(&engine);
    if (going && play->warnings && scenario->until_us == VTIME_NEVER &&
        play->end_us == stalled_at(&engine)) {
        warnings_format(play->warnings, NOWHERE,
                        "the run was stopped after more than a day in which jobs ran and none "
                        "finished; set `until` to choose its end");
    }

    ARRAY_FREE(engine.steps);
    id_map_free(&engine.addresses);
    agenda_free(&engine.agenda);
    network_free(&engine.network);
    audit_destroy(engine.audit);
    stalls_free(&engine);
    top_ups_destroy(engine.top_ups);
    disk_free(&engine.disk);
    lives_free(&engine);
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        ARRAY_FREE(engine.hosts[host].waiting_submissions);
    }
    free(engine.hosts);
    return going;
}
