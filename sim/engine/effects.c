/* From what a daemon asked for to events on the agenda. */
#include "sim/engine/state.h"

#include <assert.h>

/* A mistake in a shared configuration would otherwise be told once for each host. */
enum {
    MOST_LIKE_WARNINGS = 3
};

static struct endpoint endpoint_of(const struct engine *engine, uint32_t node)
{
    return (struct endpoint){node, engine->lives[node].incarnation};
}

static int32_t node_at(struct engine *engine, struct peer peer)
{
    size_t host = id_map_get(&engine->addresses, (uintptr_t)peer.host);
    if (!host) {
        /* Any other address may come to be reused. */
        assert(peer.host == string_intern(peer.host));
        const struct scenario_host *found = scenario_find_host(engine->scenario, peer.host);
        if (!found) {
            return NO_NODE;
        }
        host = (size_t)(found - engine->scenario->hosts.items) + 1;
        id_map_put(&engine->addresses, (uintptr_t)peer.host, host);
    }
    return (int32_t)node_number(host - 1, peer.daemon);
}

static struct mail *take_mail(struct effect *effect)
{
    struct mail *mail = effect->mail;
    effect->mail = NULL;
    return mail;
}

static struct event event_from(const struct engine *engine, const struct step *step,
                               enum event_kind kind, vtime_us at_us)
{
    return (struct event){.at_us = at_us,
                          .kind = kind,
                          .sender = (int32_t)step->node,
                          .incarnation = engine->lives[step->node].incarnation};
}

static void post(struct engine *engine, const struct step *step, struct effect *effect)
{
    struct event event = event_from(engine, step, DUE_MAIL, effect->at_us + SHORTEST_DELAY_US);
    event.receiver = node_at(engine, effect->to);
    event.addressee = effect->to;
    event.report_failure = effect->report_failure;
    event.mail = take_mail(effect);
    if (event.receiver != NO_NODE) {
        struct passage passage = network_send(&engine->network, endpoint_of(engine, step->node),
                                              endpoint_of(engine, (uint32_t)event.receiver),
                                              effect->connection, effect->at_us);
        event.at_us = passage.arrival_us;
        event.connects = passage.connects;
        if (effect->timeout_us || passage.connects) {
            event.give_up_us = effect->at_us +
                               (effect->timeout_us ? effect->timeout_us : USUAL_CONNECT_TIMEOUT_US);
        }
    }
    agenda_add(&engine->agenda, event);
}

static void set_alarm(struct engine *engine, const struct step *step, struct effect *effect)
{
    struct event event = event_from(engine, step, DUE_ALARM, effect->at_us);
    event.alarm = effect->alarm;
    if (!effect->mail && !effect->alarm.subject) {
        engine->lives[step->node].timers_us[effect->alarm.kind] = effect->at_us;
    }
    event.mail = take_mail(effect);
    agenda_add(&engine->agenda, event);
}

/* Stopping takes as long as starting, so that a master's orders keep their order. */
static void control_daemon(struct engine *engine, const struct step *step, struct effect *effect)
{
    vtime_us delay_us = engine->scenario->timing.costs_us[COST_DAEMON_START];
    struct event event =
        event_from(engine, step, effect->kind == EFFECT_START_DAEMON ? DUE_BOOT : DUE_STOP,
                   step->input.now_us + vtime_later(delay_us, SHORTEST_DELAY_US));
    event.receiver = (int32_t)node_number(node_host(step->node), effect->to.daemon);
    agenda_add(&engine->agenda, event);
}

static void watch(struct engine *engine, const struct step *step, struct effect *effect)
{
    int32_t watched = node_at(engine, effect->to);
    if (watched != NO_NODE) {
        life_watch(engine, (uint32_t)watched, endpoint_of(engine, step->node), step->input.now_us);
    }
}

static void replace_file(struct engine *engine, const struct step *step, struct effect *effect)
{
    disk_replace(&engine->disk, node_host(step->node), effect->file, take_mail(effect),
                 (struct file_stamp){effect->to.host, effect->at_us});
}

static void append_to_file(struct engine *engine, const struct step *step, struct effect *effect)
{
    disk_append(&engine->disk, node_host(step->node), effect->file, take_mail(effect),
                (struct file_stamp){effect->to.host, effect->at_us});
}

static void read_file(struct engine *engine, const struct step *step, struct effect *effect)
{
    struct event event = event_from(engine, step, DUE_FILE, step->input.now_us + SHORTEST_DELAY_US);
    event.file = effect->file;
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
        origin = config_origin(engine->hosts[node_host(node)].setup->config,
                               daemon_subsystem(node_daemon(node)), problem->knob);
    }
    struct error told;
    error_set(&told,
              origin.kind == ORIGIN_FILE ? origin.where
                                         : engine->scenario->hosts.items[node_host(node)].where,
              "%s", problem->message);
    if (problem->line) {
        told.where =
            (struct location){engine->scenario->source.start.file, problem->line, problem->column};
    }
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
        engine_note_activity(engine, step->input.now_us);
    } else if (MAIL_IS(mail, transfer_started)) {
        const Wire__TransferStarted *transfer = mail->body;
        engine_note_activity(engine, step->input.now_us + transfer->duration_us);
    }
    struct observation observation = {.kind = OBSERVED_RECORD,
                                      .at_us = step->input.now_us,
                                      .host = node_host(step->node),
                                      .daemon = node_daemon(step->node),
                                      .mail = mail};
    if (engine->top_ups) {
        top_ups_observe(engine, &observation);
    }
    return engine_observe(engine, &observation, error) &&
           (!MAIL_IS(mail, problem) || report(engine, step->node, mail->body, error));
}

static void (*const APPLY[])(struct engine *, const struct step *, struct effect *) = {
    [EFFECT_POST] = post,
    [EFFECT_ALARM] = set_alarm,
    [EFFECT_START_DAEMON] = control_daemon,
    [EFFECT_STOP_DAEMON] = control_daemon,
    [EFFECT_WATCH] = watch,
    [EFFECT_REPLACE_FILE] = replace_file,
    [EFFECT_APPEND_TO_FILE] = append_to_file,
    [EFFECT_READ_FILE] = read_file,
};

bool effects_apply(struct engine *engine, struct step *step, struct error *error)
{
    ARRAY_EACH (effect, step->outbox.effects) {
        if (effect->kind != EFFECT_RECORD) {
            APPLY[effect->kind](engine, step, effect);
        } else if (!record(engine, step, effect->mail, error)) {
            return false;
        }
    }
    return true;
}
