/* What matters in a run is over in seconds. These are the places that the page slows down for.
 * Their words say what happened and when; why it did is left to the diagnosis. */
#include "sim/page/parts.h"

#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/evictions.h"
#include "sim/report/phrases.h"

enum {
    MOST_EVENTS = 6,
    MOST_DRAINS = 2,
    MOST_CHANGES_TOLD = 4,
};

/* Long enough to see a heartbeat go by before an event, and an election end after it. */
static const vtime_us EVENT_LEAD_IN_US = 45 * SECOND_US;
static const vtime_us EVENT_AFTERMATH_US = 10 * MINUTE_US;

void moment_add(struct sketch *sketch, struct moment moment)
{
    moment.from_us = vtime_later(moment.from_us, 0);
    moment.to_us = vtime_earlier(moment.to_us, sketch->results->end_us);
    if (moment.at_us >= 0 && moment.from_us < moment.to_us) {
        ARRAY_PUSH(sketch->moments, moment);
    }
}

static const char *event_phrase(const struct scenario *scenario, const struct scenario_event *event)
{
    if (event->kind == EVENT_PARTITION || event->kind == EVENT_HEAL) {
        return string_format(
            "The link between %s and %s is %s", scenario->realms.items[event->realms[0]],
            scenario->realms.items[event->realms[1]], event->kind == EVENT_HEAL ? "back" : "cut");
    }
    return string_format("%s %s", name_of_host(scenario, event->host),
                         event->kind == EVENT_CRASH   ? "crashes"
                         : event->kind == EVENT_START ? "starts"
                                                      : "is reconfigured");
}

struct change {
    vtime_us at_us;
    size_t host;
    bool begins;
};

static int earlier_change_first(const void *one_change, const void *other_change)
{
    const struct change *one = one_change;
    const struct change *other = other_change;
    return one->at_us != other->at_us ? COMPARE(one->at_us, other->at_us)
                                      : COMPARE(one->host, other->host);
}

/* Another negotiator of the same pool that runs at that time, or NO_HOST. */
static size_t fellow_negotiator(const struct results *results, size_t host, vtime_us at_us)
{
    ARRAY_EACH (term, results->terms) {
        if (term->host != host && term->start_us <= at_us && at_us < term->end_us &&
            negotiators_share_pool(results->pools, host, term->host)) {
            return term->host;
        }
    }
    return NO_HOST;
}

/* Whether the event is the crash of a host whose negotiator was running. */
static bool ends_a_term(const struct results *results, const struct scenario_event *event)
{
    ARRAY_EACH (term, results->terms) {
        if (event->kind == EVENT_CRASH && term->host == event->host &&
            term->end_us == event->at_us) {
            return true;
        }
    }
    return false;
}

static void tell_change(const struct sketch *sketch, const struct scenario_event *event,
                        const struct change *change, bool is_first, struct moment *moment)
{
    const struct results *results = sketch->results;
    const char *host = name_of_host(sketch->scenario, change->host);
    size_t fellow =
        change->begins ? fellow_negotiator(results, change->host, change->at_us) : NO_HOST;
    const char *sequel = "";
    if (fellow != NO_HOST) {
        sequel = string_format(", while %s runs one too", name_of_host(sketch->scenario, fellow));
    } else if (change->begins && change->host != event->host && ends_a_term(results, event) &&
               negotiators_share_pool(results->pools, event->host, change->host)) {
        moment->title = string_format("Failover to %s", host);
        sequel = is_first ? "; until then the pool has none, and matches no job" : "";
    }
    moment->text = string_format("%s %s %s its negotiator %s later%s.", moment->text, host,
                                 change->begins ? "starts" : "stops",
                                 duration_phrase(change->at_us - event->at_us), sequel);
    moment->to_us = change->at_us + EVENT_LEAD_IN_US;
}

/* Tells of the negotiators that start or stop after the event, and before `until_us`. */
static void follow_negotiators(const struct sketch *sketch, const struct scenario_event *event,
                               vtime_us until_us, struct moment *moment)
{
    ARRAY(struct change) changes = {0};
    ARRAY_EACH (term, sketch->results->terms) {
        if (term->start_us > event->at_us && term->start_us < until_us) {
            ARRAY_PUSH(changes, (struct change){term->start_us, term->host, true});
        }
        if (term->end_us > event->at_us && term->end_us < until_us) {
            ARRAY_PUSH(changes, (struct change){term->end_us, term->host, false});
        }
    }
    ARRAY_SORT(changes, earlier_change_first);
    for (size_t i = 0; i < changes.count && i < MOST_CHANGES_TOLD; i++) {
        tell_change(sketch, event, &changes.items[i], i == 0, moment);
    }
    ARRAY_FREE(changes);
}

static void find_events(struct sketch *sketch)
{
    const struct scenario_event *events = sketch->scenario->events.items;
    size_t count = sketch->scenario->events.count;
    for (size_t i = 0; i < count && i < MOST_EVENTS; i++) {
        const struct scenario_event *event = &events[i];
        const char *phrase = event_phrase(sketch->scenario, event);
        struct moment moment = {event->at_us - EVENT_LEAD_IN_US,
                                event->at_us,
                                event->at_us + EVENT_LEAD_IN_US,
                                event->kind == EVENT_RECONFIG ? INTEREST_ORDINARY : INTEREST_FAULT,
                                event->kind == EVENT_PARTITION ? "Link cut"
                                : event->kind == EVENT_HEAL    ? "Link back"
                                                               : phrase,
                                string_format("%s at %s.", phrase, duration_phrase(event->at_us))};
        vtime_us next_us = i + 1 < count ? events[i + 1].at_us : VTIME_NEVER;
        follow_negotiators(sketch, event, vtime_earlier(next_us, event->at_us + EVENT_AFTERMATH_US),
                           &moment);
        if (event->at_us <= sketch->results->end_us) {
            moment_add(sketch, moment);
        }
    }
}

static void find_drains(struct sketch *sketch)
{
    for (size_t i = 0; i < sketch->results->drains.count && i < MOST_DRAINS; i++) {
        const struct drain *drain = &sketch->results->drains.items[i];
        const char *host = name_of_host(sketch->scenario, drain->host);
        vtime_us end_us = vtime_earlier(drain->end_us, sketch->results->end_us);
        vtime_us margin_us = 5 * SECOND_US + (end_us - drain->start_us) / 10;
        moment_add(sketch, (struct moment){
                               drain->start_us - margin_us, drain->start_us, end_us + margin_us,
                               INTEREST_POWER_OR_DRAIN, string_format("%s drains", host),
                               string_format("%s drains from %s to %s, with %s.", host,
                                             duration_phrase(drain->start_us),
                                             drain->end_us == VTIME_NEVER ? "the end"
                                                                          : duration_phrase(end_us),
                                             counted(drain->evictions, "eviction"))});
    }
}

struct first {
    const struct job_result *job;
    const struct run *run;
};

static void add_eviction(struct sketch *sketch, const struct inquiry *inquiry, struct first first)
{
    vtime_us at_us = first.run->end_us;
    moment_add(
        sketch,
        (struct moment){at_us - 4 * SECOND_US, at_us, at_us + 6 * SECOND_US, INTEREST_EVICTION,
                        string_format("First eviction by %s", rule_name(first.run->eviction.rule)),
                        string_format("Job %s %s.", job_label(sketch->scenario, first.job),
                                      eviction_phrase(inquiry, first.run))});
}

static void add_reuse(struct sketch *sketch, struct first first)
{
    vtime_us at_us = first.run->placed_us;
    moment_add(
        sketch,
        (struct moment){at_us - 2 * SECOND_US, at_us, at_us + 4 * SECOND_US, INTEREST_ORDINARY,
                        "First claim reused",
                        string_format("A job has ended on %s. The schedd keeps the claim and gives "
                                      "it to job %s, without a negotiator or Rank.",
                                      name_of_host(sketch->scenario, first.run->host),
                                      job_label(sketch->scenario, first.job))});
}

static void find_firsts(struct sketch *sketch, const struct inquiry *inquiry)
{
    struct first evicted[RULE_COUNT] = {{0}};
    struct first reused = {0};
    for (size_t number = 0; number < sketch->results->submitted_count; number++) {
        const struct job_result *job = &sketch->results->jobs[number];
        ARRAY_EACH (run, job->runs) {
            struct first *first = &evicted[run->eviction.rule];
            if (!first->run || run->end_us < first->run->end_us) {
                *first = (struct first){job, run};
            }
            if (run->via == WIRE__JOB_PLACED__VIA__REUSED &&
                (!reused.run || run->placed_us < reused.run->placed_us)) {
                reused = (struct first){job, run};
            }
        }
    }
    for (size_t rule = WIRE__RULE__NO_RULE + 1; rule < RULE_COUNT; rule++) {
        if (evicted[rule].run) {
            add_eviction(sketch, inquiry, evicted[rule]);
        }
    }
    if (reused.run) {
        add_reuse(sketch, reused);
    }
}

void moments_find(struct sketch *sketch, const struct inquiry *inquiry)
{
    moments_find_bursts(sketch, inquiry);
    find_events(sketch);
    find_drains(sketch);
    find_firsts(sketch, inquiry);
}

static int earlier_moment_first(const void *one_moment, const void *other_moment)
{
    const struct moment *one = one_moment;
    const struct moment *other = other_moment;
    return one->at_us != other->at_us ? COMPARE(one->at_us, other->at_us)
                                      : strcmp(one->text, other->text);
}

json_t *moments_json(struct sketch *sketch)
{
    json_t *list = json_array();
    ARRAY_SORT(sketch->moments, earlier_moment_first);
    ARRAY_EACH (moment, sketch->moments) {
        json_array_append_new(
            list, json_pack("{so so so si so so}", "from", json_time(moment->from_us), "at",
                            json_time(moment->at_us), "to", json_time(moment->to_us), "interest",
                            (int)moment->interest, "title", json_text(moment->title), "text",
                            json_text(moment->text)));
    }
    return list;
}
