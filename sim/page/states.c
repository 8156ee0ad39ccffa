/* The spans of time in which a host is down, asleep, draining or leading, or a link is cut. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

/* Those that the results do not keep. */
enum state {
    STATE_DOWN,
    STATE_ASLEEP,
    STATE_ELECTION,
    STATE_COUNT,
};

static const char *const STATE_NAMES[STATE_COUNT] = {"down", "asleep", "election"};

struct states {
    struct sketch *sketch;
    vtime_us (*since_us)[STATE_COUNT]; /* By host. VTIME_NEVER while it is not in that state. */
    json_t *spans;
    size_t left_out;
    json_t *cuts;
    bool has_woken;
    bool has_matched_a_sleeper;
};

struct states *states_create(struct sketch *sketch)
{
    const struct scenario *scenario = sketch->scenario;
    struct states *states = memory_allocate(1, sizeof *states);
    *states = (struct states){.sketch = sketch,
                              .since_us =
                                  memory_allocate(scenario->hosts.count, sizeof *states->since_us),
                              .spans = json_array(),
                              .cuts = json_array()};
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        states->since_us[host][STATE_DOWN] = states->since_us[host][STATE_ELECTION] = VTIME_NEVER;
        states->since_us[host][STATE_ASLEEP] = scenario->hosts.items[host].asleep ? 0 : VTIME_NEVER;
    }
    return states;
}

static void add_span(struct states *states, size_t node, const char *state, vtime_us from_us,
                     vtime_us to_us)
{
    if (node == NO_NODE_SHOWN || to_us <= 0) {
        return;
    }
    if (json_array_size(states->spans) == states->sketch->allowance.changes) {
        states->left_out++;
        return;
    }
    json_array_append_new(states->spans,
                          json_pack("[Isoo]", (json_int_t)node, state,
                                    json_time(vtime_later(from_us, 0)), json_time(to_us)));
}

static void set_state(struct states *states, size_t host, enum state state, bool holds,
                      vtime_us at_us)
{
    vtime_us since_us = states->since_us[host][state];
    states->since_us[host][state] = holds ? vtime_earlier(since_us, at_us) : VTIME_NEVER;
    if (holds || since_us == VTIME_NEVER) {
        return;
    }
    const struct nodes *nodes = &states->sketch->nodes;
    if (state != STATE_ASLEEP) {
        add_span(states, nodes->service_of[host], STATE_NAMES[state], since_us, at_us);
    }
    if (state != STATE_ELECTION) {
        add_span(states, nodes->row_of[host], STATE_NAMES[state], since_us, at_us);
    }
}

static void on_power_changed(void *context, const struct observation *observation)
{
    struct states *states = context;
    const Wire__PowerChanged *change = observation->mail->body;
    vtime_us at_us = observation->at_us;
    set_state(states, observation->host, STATE_ASLEEP, change->asleep, at_us);
    if (!change->asleep && !states->has_woken && at_us > 0) {
        states->has_woken = true;
        const char *host = name_of_host(states->sketch->scenario, observation->host);
        moment_add(states->sketch,
                   (struct moment){at_us - 2 * MINUTE_US, at_us, at_us + MINUTE_US,
                                   INTEREST_POWER_OR_DRAIN, "First machine wakes",
                                   string_format("%s wakes at %s.", host, duration_phrase(at_us))});
    }
}

static void on_slot_matched(void *context, const struct observation *observation)
{
    struct states *states = context;
    const Wire__SlotMatched *match = observation->mail->body;
    vtime_us at_us = observation->at_us;
    if (match->offline && !states->has_matched_a_sleeper) {
        states->has_matched_a_sleeper = true;
        const char *text = string_format(
            "%s matches a job to %s, which is asleep. The schedd gets nothing that it can claim.",
            name_of_host(states->sketch->scenario, observation->host), match->slot);
        moment_add(states->sketch,
                   (struct moment){at_us - 50 * MILLISECOND_US, at_us, at_us + 50 * MILLISECOND_US,
                                   INTEREST_POWER_OR_DRAIN, "Sleeping machine matched", text});
    }
}

static void on_had_state_changed(void *context, const struct observation *observation)
{
    const Wire__HadStateChanged *change = observation->mail->body;
    set_state(context, observation->host, STATE_ELECTION,
              change->state == WIRE__HAD_STATE_CHANGED__STATE__ELECTION, observation->at_us);
}

static void on_boot(void *context, const struct observation *observation)
{
    set_state(context, observation->host, STATE_DOWN, false, observation->at_us);
}

void states_observe(struct states *states, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__power_changed__descriptor, on_power_changed},
        {&wire__had_state_changed__descriptor, on_had_state_changed},
        {&wire__slot_matched__descriptor, on_slot_matched},
        {&wire__boot__descriptor, on_boot},
        {0},
    };
    observation_dispatch(HANDLERS, states, observation);
    if (observation->kind == OBSERVED_CRASH) {
        for (enum state state = 0; state < STATE_COUNT; state++) {
            set_state(states, observation->host, state, state == STATE_DOWN, observation->at_us);
        }
    } else if (observation->kind == OBSERVED_PARTITION || observation->kind == OBSERVED_HEAL) {
        json_array_append_new(states->cuts, json_pack("[oIIb]", json_time(observation->at_us),
                                                      (json_int_t)observation->realms[0],
                                                      (json_int_t)observation->realms[1],
                                                      observation->kind == OBSERVED_PARTITION));
    }
}

void states_finish(struct states *states)
{
    struct sketch *sketch = states->sketch;
    for (size_t host = 0; host < sketch->scenario->hosts.count; host++) {
        for (enum state state = 0; state < STATE_COUNT; state++) {
            set_state(states, host, state, false, VTIME_NEVER);
        }
    }
    ARRAY_EACH (term, sketch->results->terms) {
        add_span(states, sketch->nodes.service_of[term->host], "negotiating", term->start_us,
                 term->end_us);
    }
    ARRAY_EACH (drain, sketch->results->drains) {
        add_span(states, sketch->nodes.row_of[drain->host], "draining", drain->start_us,
                 drain->end_us);
    }
    if (states->left_out) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("%zu outages, sleeps, drains or negotiators' terms are not drawn.",
                                 states->left_out));
    }
    sketch_set(sketch, "spans", states->spans);
    sketch_set(sketch, "linkChanges", states->cuts);
    free(states->since_us);
    free(states);
}
