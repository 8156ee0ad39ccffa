/* A poll queries a collector, cancels the drains that have done their job, passes the gates, and
 * then asks the candidates one by one until its quota of them have agreed. */
#include "nodes/defrag/defrag.h"

#include "nodes/defrag/rate.h"
#include "nodes/defrag/survey.h"
#include "nodes/node/ad_facts.h"
#include "nodes/node/collectors.h"

#include <inttypes.h>
#include <strings.h>

#define GATE(name) WIRE__DEFRAG_POLLED__GATE__##name
#define OUTCOME(name) WIRE__DRAIN_CANDIDATE__OUTCOME__##name

/* How far a machine may have moved on from its ad, and still be drained. */
static const double BADPUT_MARGIN = 1.25;
enum {
    MARGIN_SECONDS = 1200
};

enum {
    TIMER_POLL
};

struct defrag {
    struct node node;
    struct collectors collectors;
    struct drain_rate rate;
    Wire__Drain__Schedule schedule;
    int64_t previous_poll; /* Unix time; 0 before the first. */

    /* The poll in progress. */
    bool polling;
    Wire__DefragPolled poll;
    struct survey survey;
    size_t next_candidate;
    uint64_t request_id; /* Of the Drain that awaits its reply, or 0. */
};

static void end_poll(struct defrag *defrag)
{
    struct survey *survey = &defrag->survey;
    Wire__DefragPolled poll = defrag->poll;
    poll.cancelled = survey->to_cancel.items;
    poll.n_cancelled = survey->to_cancel.count;
    poll.candidate_count = (uint32_t)survey->candidates.count;
    poll.candidates = memory_allocate(survey->candidates.count, sizeof *poll.candidates);
    ARRAY_EACH (candidate, survey->candidates) {
        if (defrag->node.explains || candidate->told.outcome >= OUTCOME(DRAINED)) {
            poll.candidates[poll.n_candidates++] = &candidate->told;
        }
    }
    node_record(&defrag->node, PLAIN_MAIL(&poll));
    free(poll.candidates);
    survey_free(survey);
    defrag->polling = false;
    defrag->request_id = 0;
}

static void write_staleness_check(const struct defrag *defrag, const struct ad *slot,
                                  struct text *check)
{
    const char *kind = defrag->schedule == WIRE__DRAIN__SCHEDULE__GRACEFUL ? "Graceful" : "Quick";
    const char *completion = string_format("ExpectedMachine%sDrainingCompletion", kind);
    const char *badput = string_format("ExpectedMachine%sDrainingBadput", kind);
    text_format(check, "%s <= %" PRId64 " && %s <= %" PRId64, completion,
                ad_integer(slot, name_intern(completion)) + MARGIN_SECONDS, badput,
                (int64_t)(BADPUT_MARGIN * (double)ad_integer(slot, name_intern(badput))) +
                    MARGIN_SECONDS);
}

static void request_drain(struct defrag *defrag, const struct candidate *candidate)
{
    struct node *node = &defrag->node;
    struct text check = {0};
    write_staleness_check(defrag, candidate->slot, &check);
    defrag->request_id = node_fresh_id(node);
    Wire__Drain drain = {WIRE_TYPE(drain),
                         .id = defrag->request_id,
                         .schedule = defrag->schedule,
                         .reason = drain_reason(node),
                         .start_expression =
                             setting_text(node->settings, "DEFRAG_DRAINING_START_EXPR"),
                         .check = text_string(&check)};
    node_post(node,
              (struct route){.to = {candidate->told.host, DAEMON_STARTD},
                             .connection = CONNECTION_NEW,
                             .report_failure = true},
              PLAIN_MAIL(&drain));
    node_await_answer(node, PLAIN_MAIL(&drain), node->now_us + 2 * USUAL_CONNECT_TIMEOUT_US);
    text_free(&check);
}

/* The two limits were tested once, at the gates. They do not cut a burst short. */
static void ask_next_candidate(struct defrag *defrag)
{
    const struct survey *survey = &defrag->survey;
    while (defrag->poll.drained < defrag->poll.quota &&
           defrag->next_candidate < survey->candidates.count) {
        const struct candidate *candidate = &survey->candidates.items[defrag->next_candidate++];
        if (candidate->told.outcome == OUTCOME(NOT_ASKED)) {
            request_drain(defrag, candidate);
            return;
        }
    }
    end_poll(defrag);
}

static void settle_request(struct defrag *defrag, uint64_t id,
                           Wire__DrainCandidate__Outcome outcome, const char *why)
{
    if (id == defrag->request_id) {
        Wire__DrainCandidate *told =
            &defrag->survey.candidates.items[defrag->next_candidate - 1].told;
        told->outcome = outcome;
        told->why = string_intern(why);
        defrag->poll.drained += outcome == OUTCOME(DRAINED);
        ask_next_candidate(defrag);
    }
}

static void on_drain_reply(struct node *node, const struct node_input *input)
{
    const Wire__DrainReply *reply = input->mail->body;
    settle_request((struct defrag *)node, reply->id,
                   reply->accepted ? OUTCOME(DRAINED) : OUTCOME(REFUSED), reply->why);
}

static void on_drain_unanswered(struct node *node, const struct node_input *input)
{
    const Wire__Drain *drain = input->mail->body;
    settle_request((struct defrag *)node, drain->id, OUTCOME(UNREACHABLE), "");
}

/* The gates that come after the quota's, in order. */
static Wire__DefragPolled__Gate first_closed_gate(const struct defrag *defrag, bool answered)
{
    const Wire__DefragPolled *poll = &defrag->poll;
    const struct {
        bool closed;
        Wire__DefragPolled__Gate gate;
    } gates[] = {
        {defrag->rate.interval * SECOND_US > HOUR_US, GATE(INTERVAL_OVER_AN_HOUR)},
        {poll->max_draining == 0, GATE(NO_DRAINING_ALLOWED)},
        {poll->max_whole == 0, GATE(NO_WHOLE_MACHINES_WANTED)},
        {!answered, GATE(QUERY_FAILED)},
        {poll->max_draining > 0 && poll->draining >= poll->max_draining, GATE(ENOUGH_DRAINING)},
        {poll->max_whole > 0 && poll->whole >= poll->max_whole, GATE(ENOUGH_WHOLE)},
    };
    for (size_t i = 0; i < COUNT_OF(gates); i++) {
        if (gates[i].closed) {
            return gates[i].gate;
        }
    }
    return GATE(NONE);
}

static void act_on_survey(struct defrag *defrag, bool answered)
{
    Wire__DefragPolled *poll = &defrag->poll;
    poll->draining = defrag->survey.draining;
    poll->whole = defrag->survey.whole;
    poll->whole_but_unwanted = defrag->survey.whole_but_unwanted;
    ARRAY_EACH (host, defrag->survey.to_cancel) {
        node_post(&defrag->node,
                  (struct route){.to = {*host, DAEMON_STARTD}, .connection = CONNECTION_NEW},
                  PLAIN_MAIL(&(Wire__CancelDrain){WIRE_TYPE(cancel_drain)}));
    }
    poll->gate_given_quota = first_closed_gate(defrag, answered);
    poll->gate = poll->quota ? poll->gate_given_quota : GATE(NO_QUOTA);
    if (poll->gate == GATE(NONE)) {
        ask_next_candidate(defrag);
    } else {
        end_poll(defrag);
    }
}

static void on_query_news(struct node *node, const struct node_input *input)
{
    struct defrag *defrag = (struct defrag *)node;
    enum query_progress progress = collectors_receive(&defrag->collectors, node, input);
    if (progress == QUERY_ANSWERED) {
        defrag->survey =
            survey_take(node, collectors_answer(&defrag->collectors, WIRE__AD_KIND__SLOT_ADS));
    }
    if (progress == QUERY_ANSWERED || progress == QUERY_FAILED) {
        act_on_survey(defrag, progress == QUERY_ANSWERED);
    }
}

static void on_poll(struct node *node, const struct node_input *input)
{
    struct defrag *defrag = (struct defrag *)node;
    const struct drain_rate *rate = &defrag->rate;
    if (rate->interval <= 0) {
        return;
    }
    node_set_timer(node, TIMER_POLL, input->now_us + rate->interval * SECOND_US);
    if (defrag->polling) {
        return;
    }
    int64_t now = node_unix_time(node);
    defrag->poll = (Wire__DefragPolled){
        WIRE_TYPE(defrag_polled),
        .quota = drain_rate_quota(rate, defrag->previous_poll ? defrag->previous_poll : now, now),
        .per_poll = rate->per_poll,
        .per_hour = rate->per_hour,
        .per_day = rate->per_day,
        .max_draining = setting_integer(node->settings, "DEFRAG_MAX_CONCURRENT_DRAINING"),
        .max_whole = setting_integer(node->settings, "DEFRAG_MAX_WHOLE_MACHINES")};
    defrag->previous_poll = now;
    defrag->polling = true;
    defrag->next_candidate = 0;
    if (!collectors_query(&defrag->collectors, node)) {
        act_on_survey(defrag, false);
    }
}

static Wire__Drain__Schedule read_schedule(struct node *node)
{
    const ProtobufCEnumDescriptor *schedules = &wire__drain__schedule__descriptor;
    const char *name = setting_text(node->settings, "DEFRAG_DRAINING_SCHEDULE");
    for (size_t i = 0; name && i < schedules->n_values; i++) {
        if (strcasecmp(name, schedules->values[i].name) == 0) {
            return (Wire__Drain__Schedule)schedules->values[i].value;
        }
    }
    if (name) {
        node_refuse(node, "DEFRAG_DRAINING_SCHEDULE", "It is graceful, quick or fast.",
                    "DEFRAG_DRAINING_SCHEDULE cannot be \"%s\"", name);
    }
    return WIRE__DRAIN__SCHEDULE__GRACEFUL;
}

static void configure(struct defrag *defrag)
{
    struct node *node = &defrag->node;
    collectors_configure(&defrag->collectors, node, setting_text(node->settings, "COLLECTOR_HOST"),
                         NULL);
    defrag->collectors.requests[WIRE__AD_KIND__SLOT_ADS].wanted = true;
    defrag->schedule = read_schedule(node);
    defrag->rate =
        drain_rate_split(setting_real(node->settings, "DEFRAG_DRAINING_MACHINES_PER_HOUR"),
                         setting_integer(node->settings, "DEFRAG_INTERVAL"));
}

static void on_boot(struct node *node, const struct node_input *input)
{
    (void)input;
    struct defrag *defrag = (struct defrag *)node;
    configure(defrag);
    int64_t interval = defrag->rate.interval;
    if (interval > 0) {
        vtime_us first_us = node_first_due(node, interval * SECOND_US);
        node_set_timer(node, TIMER_POLL, first_us);
        if (node->settled) {
            defrag->previous_poll = node->start_time + vtime_whole_seconds(first_us) - interval;
        }
    }
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    struct defrag *defrag = (struct defrag *)node;
    bool was_querying = defrag->collectors.query_id;
    int64_t old_interval = defrag->rate.interval;
    configure(defrag);
    if (was_querying && !collectors_query(&defrag->collectors, node)) {
        act_on_survey(defrag, false);
    }
    if (defrag->rate.interval != old_interval) {
        node_set_timer(node, TIMER_POLL,
                       input->now_us + (old_interval > 0 ? defrag->rate.interval * SECOND_US : 0));
    }
}

static void release(struct node *node)
{
    struct defrag *defrag = (struct defrag *)node;
    collectors_free(&defrag->collectors);
    survey_free(&defrag->survey);
}

const struct role defrag_role = {
    .size = sizeof(struct defrag),
    .mail =
        (const struct mail_handler[]){
            {&wire__answer__descriptor, on_query_news},
            {&wire__drain_reply__descriptor, on_drain_reply},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {0},
        },
    .undelivered =
        (const struct mail_handler[]){
            {&wire__query__descriptor, on_query_news},
            {&wire__drain__descriptor, on_drain_unanswered},
            {0},
        },
    .alarms = (input_handler *const[]){[TIMER_POLL] = on_poll},
    .release = release,
};
