#include "sim/views/moment.h"

void ad_list_free(ad_list *ads)
{
    ARRAY_EACH (ad, *ads) {
        ad_release(*ad);
    }
    ARRAY_FREE(*ads);
}

static void follow_cycle(struct cycle_tally *cycle, const struct observation *seen)
{
    const Wire__CycleStarted *started = OBSERVED(seen, cycle_started);
    if (started) {
        *cycle = (struct cycle_tally){.start_us = seen->at_us,
                                      .number = started->cycle,
                                      .slots = started->slots,
                                      .submitters = started->submitters};
    }
    cycle->matches += OBSERVED(seen, slot_matched) != NULL;
    cycle->rejections += OBSERVED(seen, request_rejected) != NULL;
    cycle->end_us = seen->at_us;
}

static void follow_record(struct moment *moment, const struct observation *seen)
{
    struct host_state_now *host = &moment->hosts[seen->host];
    const Wire__HadStateChanged *had = OBSERVED(seen, had_state_changed);
    const Wire__PowerChanged *power = OBSERVED(seen, power_changed);
    if (seen->daemon == DAEMON_NEGOTIATOR) {
        follow_cycle(&host->cycle, seen);
    } else if (had) {
        host->leads = had->state == WIRE__HAD_STATE_CHANGED__STATE__LEADER;
    } else if (power) {
        host->asleep = power->asleep;
    } else if (OBSERVED(seen, run_started) && seen->at_us > moment->at_us - RECENT_WINDOW_US) {
        host->recent_job_starts++;
    }
}

static void follow(void *context, const struct observation *seen)
{
    struct moment *moment = context;
    struct host_state_now *host = &moment->hosts[seen->host];
    if (seen->kind == OBSERVED_RECORD) {
        follow_record(moment, seen);
    } else if (seen->kind == OBSERVED_CRASH) {
        *host = (struct host_state_now){.config = host->config};
    } else if (OBSERVED(seen, boot)) {
        host->running |= DAEMON_BIT(seen->daemon);
        host->started_us[seen->daemon] = seen->at_us;
    } else if (OBSERVED(seen, stop)) {
        host->running &= ~DAEMON_BIT(seen->daemon);
        host->cycle = (struct cycle_tally){0};
    }
}

static void find_configurations(struct moment *moment)
{
    const struct scenario *scenario = moment->scenario;
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        moment->hosts[host].config = scenario->hosts.items[host].setup.config;
    }
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_RECONFIG && event->at_us <= moment->at_us) {
            moment->hosts[event->host].config = event->setup.config;
        }
    }
}

bool moment_play(struct moment *moment, struct scenario *scenario, vtime_us at_us,
                 const struct observer *observers, size_t observer_count, struct error *error)
{
    *moment =
        (struct moment){.scenario = scenario,
                        .at_us = at_us,
                        .hosts = memory_allocate(scenario->hosts.count, sizeof *moment->hosts),
                        .driver = direct_driver_create()};
    find_configurations(moment);
    ARRAY(struct observer) all = {0};
    ARRAY_PUSH(all, (struct observer){follow, moment});
    for (size_t i = 0; i < observer_count; i++) {
        ARRAY_PUSH(all, observers[i]);
    }
    struct play play = {.scenario = scenario,
                        .driver = moment->driver,
                        .observers = all.items,
                        .observer_count = all.count,
                        .warnings = &scenario->warnings};
    vtime_us until_us = scenario->until_us;
    scenario->until_us = at_us;
    bool played = engine_play(&play, error);
    scenario->until_us = until_us;
    moment->event_count = play.event_count;
    ARRAY_FREE(all);
    return played;
}

void moment_cut_short(struct moment *moment, vtime_us at_us)
{
    moment->scenario->until_us = vtime_earlier(moment->scenario->until_us, at_us);
}

void moment_free(struct moment *moment)
{
    if (moment->driver) {
        moment->driver->destroy(moment->driver);
    }
    free(moment->hosts);
    *moment = (struct moment){0};
}

bool scenario_end(const struct scenario *scenario, vtime_us *end_us, struct error *error)
{
    *end_us = scenario->until_us;
    if (*end_us != VTIME_NEVER) {
        return true;
    }
    struct play play = {.scenario = scenario, .driver = direct_driver_create()};
    bool played = engine_play(&play, error);
    play.driver->destroy(play.driver);
    *end_us = play.end_us;
    return played;
}

int64_t moment_unix_time(const struct moment *moment, vtime_us at_us)
{
    return moment->scenario->start_time + vtime_whole_seconds(at_us);
}

bool moment_runs(const struct moment *moment, size_t host, enum daemon daemon)
{
    return moment->hosts[host].running & DAEMON_BIT(daemon);
}

const char *moment_knob(const struct moment *moment, size_t host, enum daemon daemon,
                        const char *knob)
{
    struct text value = {0};
    struct error unused;
    bool expanded =
        config_value(moment->hosts[host].config, daemon_subsystem(daemon), knob, &value, &unused);
    const char *text = string_intern(expanded ? text_string(&value) : "");
    text_free(&value);
    return text;
}

/* The question takes no time and crosses no link: the tool runs beside the daemon. */
static void ask(const struct moment *moment, uint32_t node, const Wire__Query *query, ad_list *ads)
{
    struct step step = {.node = node,
                        .input = {.now_us = moment->at_us, .mail = &(struct mail){.body = query}}};
    struct error unused;
    moment->driver->run_steps(moment->driver, &step, 1, &unused);
    ARRAY_EACH (effect, step.outbox.effects) {
        bool is_answer = effect->kind == EFFECT_POST && MAIL_IS(effect->mail, answer);
        for (size_t i = 0; is_answer && i < effect->mail->ad_count; i++) {
            ARRAY_PUSH(*ads, ad_retain(effect->mail->ads[i]));
        }
        mail_destroy(effect->mail);
    }
    ARRAY_FREE(step.outbox.effects);
}

void moment_ask_collector(const struct moment *moment, size_t host, Wire__AdKind kind, ad_list *ads)
{
    Wire__TableQuery *table =
        &(Wire__TableQuery){WIRE_TYPE(table_query), .kind = kind, .constraint = ""};
    ask(moment, node_number(host, DAEMON_COLLECTOR),
        &(Wire__Query){WIRE_TYPE(query), .n_tables = 1, .tables = &table}, ads);
}

void moment_ask_schedd(const struct moment *moment, size_t host, ad_list *jobs)
{
    ask(moment, node_number(host, DAEMON_SCHEDD), &(Wire__Query){WIRE_TYPE(query)}, jobs);
}

void moment_ask_negotiator(const struct moment *moment, size_t host, ad_list *accounts)
{
    ask(moment, node_number(host, DAEMON_NEGOTIATOR), &(Wire__Query){WIRE_TYPE(query)}, accounts);
}
