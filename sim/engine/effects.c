/* From what a daemon asked for to events on the agenda. */
#include "sim/engine/state.h"

/* A mistake in a shared configuration would otherwise be told once for each host. */
enum {
    MOST_LIKE_WARNINGS = 3
};

static struct endpoint endpoint_of(const struct engine *engine, uint32_t node)
{
    return (struct endpoint){node, engine->lives[node].incarnation};
}

static void post(struct engine *engine, uint32_t sender, struct effect *effect, struct event event)
{
    const struct scenario_host *host = scenario_find_host(engine->scenario, effect->to.host);
    event.kind = DUE_MAIL;
    event.addressee = effect->to;
    event.report_failure = effect->report_failure;
    event.mail = effect->mail;
    effect->mail = NULL;
    if (host) {
        uint32_t receiver =
            node_number((size_t)(host - engine->scenario->hosts.items), effect->to.daemon);
        event.receiver = (int32_t)receiver;
        event.at_us =
            network_send(&engine->network, endpoint_of(engine, sender),
                         endpoint_of(engine, receiver), effect->connection, effect->at_us);
    } else {
        event.receiver = NO_NODE;
        event.at_us += SHORTEST_DELAY_US;
    }
    agenda_add(&engine->agenda, event);
}

static void warn(struct warnings *warnings, const struct error *warning)
{
    size_t like = 0;
    ARRAY_EACH (earlier, warnings->list) {
        like += earlier->where.file == warning->where.file &&
                earlier->where.line == warning->where.line &&
                strcmp(earlier->remedy, warning->remedy) == 0;
    }
    if (like < MOST_LIKE_WARNINGS) {
        warnings_add(warnings, warning);
    }
}

/* Daemons know their knobs but not the files behind them, so the place is found here. */
static bool report(struct engine *engine, uint32_t node, const Wire__Problem *problem,
                   struct error *error)
{
    struct origin origin = {0};
    if (problem->knob[0]) {
        origin = config_origin(engine->setups[node_host(node)]->config,
                               daemon_subsystem(node_daemon(node)), problem->knob);
    }
    struct error told;
    error_set(&told,
              origin.kind == ORIGIN_FILE ? origin.where
                                         : engine->scenario->hosts.items[node_host(node)].where,
              "%s", problem->message);
    error_set_remedy(&told, "%s", problem->remedy);
    if (problem->fatal) {
        *error = told;
    } else if (engine->play->warnings) {
        warn(engine->play->warnings, &told);
    }
    return !problem->fatal;
}

static bool record(struct engine *engine, const struct step *step, const struct mail *mail,
                   struct error *error)
{
    if (MAIL_IS(mail, run_started) || MAIL_IS(mail, run_ended)) {
        engine->last_activity_us = step->input.now_us;
    }
    struct observation observation = {.kind = OBSERVED_RECORD,
                                      .at_us = step->input.now_us,
                                      .host = node_host(step->node),
                                      .daemon = node_daemon(step->node),
                                      .mail = mail};
    return engine_observe(engine, &observation, error) &&
           (!MAIL_IS(mail, problem) || report(engine, step->node, mail->body, error));
}

static void schedule(struct engine *engine, const struct step *step, struct effect *effect)
{
    struct event event = {.at_us = effect->at_us,
                          .kind = DUE_ALARM,
                          .sender = (int32_t)step->node,
                          .incarnation = engine->lives[step->node].incarnation,
                          .alarm = effect->alarm};
    if (effect->kind == EFFECT_POST) {
        post(engine, step->node, effect, event);
        return;
    }
    if (effect->kind != EFFECT_ALARM) {
        /* Stopping takes as long as starting, so that a master's orders keep their order. */
        vtime_us delay_us = engine->scenario->timing.costs_us[COST_DAEMON_START];
        event.at_us = step->input.now_us + vtime_later(delay_us, SHORTEST_DELAY_US);
        event.kind = effect->kind == EFFECT_START_DAEMON ? DUE_BOOT : DUE_STOP;
        event.receiver = (int32_t)node_number(node_host(step->node), effect->to.daemon);
    }
    agenda_add(&engine->agenda, event);
}

bool effects_apply(struct engine *engine, struct step *step, struct error *error)
{
    ARRAY_EACH (effect, step->outbox.effects) {
        if (effect->kind != EFFECT_RECORD) {
            schedule(engine, step, effect);
        } else if (!record(engine, step, effect->mail, error)) {
            return false;
        }
    }
    return true;
}
