/* The moments in which a schedd claims slots for one job after another: a cycle's matches, and the
 * race for leftovers that follows them. */
#include "sim/page/parts.h"

#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/charge.h"
#include "sim/report/phrases.h"

enum {
    MOST_BURSTS = 4,
    MOST_REALMS_NAMED = 4,
    TRIPS_TO_CLAIM = 6, /* One way each: two round trips to connect, the request and the reply. */
};

static const vtime_us LONGEST_BURST_US = 30 * SECOND_US;

struct start {
    size_t schedd;
    size_t job;
    const struct run *run;
};

struct burst {
    const struct start *first;
    size_t count;
    size_t passed_over;
    size_t flocked;
    vtime_us claiming_us; /* How long its slowest claim spends on the network. */
};

typedef ARRAY(struct start) start_list;

static int by_schedd_and_time(const void *one_start, const void *other_start)
{
    const struct start *one = one_start;
    const struct start *other = other_start;
    if (one->schedd != other->schedd) {
        return COMPARE(one->schedd, other->schedd);
    }
    return one->run->placed_us != other->run->placed_us
               ? COMPARE(one->run->placed_us, other->run->placed_us)
               : COMPARE(one->job, other->job);
}

static int most_telling_first(const void *one_burst, const void *other_burst)
{
    const struct burst *one = one_burst;
    const struct burst *other = other_burst;
    if (one->passed_over != other->passed_over) {
        return COMPARE(other->passed_over, one->passed_over);
    }
    return one->count != other->count ? COMPARE(other->count, one->count)
                                      : by_schedd_and_time(one->first, other->first);
}

static start_list new_claims(const struct results *results)
{
    start_list starts = {0};
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            if (run->via != WIRE__JOB_PLACED__VIA__REUSED && run_was_placed(run)) {
                ARRAY_PUSH(starts, (struct start){results->jobs[job].schedd, job, run});
            }
        }
    }
    ARRAY_SORT(starts, by_schedd_and_time);
    return starts;
}

static vtime_us last_placement(const struct burst *burst)
{
    return burst->first[burst->count - 1].run->placed_us;
}

static bool continues(const struct burst *burst, const struct start *start)
{
    vtime_us at_us = start->run->placed_us;
    return start->schedd == burst->first->schedd &&
           at_us - last_placement(burst) <= SECOND_US + burst->claiming_us &&
           at_us - burst->first->run->placed_us <= LONGEST_BURST_US;
}

/* Empty if there is only one realm, or if the jobs went to too many to name. */
static const char *realms_sentence(const struct scenario *scenario, const struct burst *burst)
{
    size_t *counts = memory_allocate(scenario->realms.count, sizeof *counts);
    for (size_t i = 0; i < burst->count; i++) {
        counts[scenario->hosts.items[burst->first[i].run->host].realm]++;
    }
    word_list shares = {0};
    for (size_t realm = 0; realm < scenario->realms.count; realm++) {
        if (counts[realm]) {
            ARRAY_PUSH(shares,
                       string_format("%s gets %zu", scenario->realms.items[realm], counts[realm]));
        }
    }
    const char *sentence = "";
    if (scenario->realms.count > 1 && shares.count == 1) {
        size_t realm = scenario->hosts.items[burst->first->run->host].realm;
        sentence = string_format(" All go to %s.", scenario->realms.items[realm]);
    } else if (shares.count > 1 && shares.count <= MOST_REALMS_NAMED) {
        sentence = string_format(" In the end %s.", list_phrase(&shares));
    }
    ARRAY_FREE(shares);
    free(counts);
    return sentence;
}

static void put_one_into_words(const struct results *results, const struct start *start,
                               struct moment *moment)
{
    const struct scenario *scenario = results->scenario;
    size_t better = start->run->passed_over.host;
    moment->title = string_format("Job %d.%d placed", results->jobs[start->job].cluster,
                                  results->jobs[start->job].proc);
    moment->text = string_format(
        "%s claims a slot on %s for job %s%s.", name_of_host(scenario, start->schedd),
        name_of_host(scenario, start->run->host), job_label(scenario, &results->jobs[start->job]),
        better == NO_HOST ? ""
                          : string_format(", which ranks %s higher and would have had room there",
                                          name_of_host(scenario, better)));
}

static void put_into_words(const struct scenario *scenario, const struct burst *burst,
                           struct moment *moment)
{
    size_t leftovers = 0;
    bool races = false;
    for (size_t i = 0; i < burst->count; i++) {
        const struct run *run = burst->first[i].run;
        leftovers += run->via == WIRE__JOB_PLACED__VIA__LEFTOVER;
        races |=
            run->via == WIRE__JOB_PLACED__VIA__LEFTOVER && run->host != burst->first->run->host;
    }
    const char *jobs = counted(burst->count, "job");
    moment->title = burst->flocked == burst->count ? string_format("%s flock", jobs)
                    : races && 2 * leftovers > burst->count
                        ? string_format("Leftover race for %s", jobs)
                        : string_format("%s placed", jobs);
    moment->text = string_format(
        "%s claims slots for %s%s.%s%s", name_of_host(scenario, burst->first->schedd), jobs,
        leftovers ? string_format(": %zu that a negotiator matched, and %zu from leftovers, "
                                  "without Rank",
                                  burst->count - leftovers, leftovers)
                  : ", as a negotiator matched them",
        realms_sentence(scenario, burst),
        burst->passed_over
            ? string_format(" In all, %zu passed over a better machine that was free.",
                            burst->passed_over)
            : "");
}

static void add_burst(struct sketch *sketch, const struct inquiry *inquiry,
                      const struct burst *burst)
{
    vtime_us at_us = burst->first->run->placed_us;
    const struct handout *handout = handout_behind(&inquiry->cycles, burst->first->job, at_us);
    vtime_us from_us =
        handout ? vtime_later(handout->key.cycle->at_us, at_us - 5 * SECOND_US) : at_us;
    vtime_us to_us = last_placement(burst) + burst->claiming_us;
    vtime_us margin_us = 20 * MILLISECOND_US + (to_us - from_us) / 10;
    struct moment moment = {.from_us = from_us - margin_us,
                            .at_us = at_us,
                            .to_us = to_us + margin_us,
                            .interest =
                                burst->passed_over ? INTEREST_PASSING_OVER : INTEREST_ORDINARY};
    if (burst->count == 1) {
        put_one_into_words(sketch->results, burst->first, &moment);
    } else {
        put_into_words(sketch->scenario, burst, &moment);
    }
    moment_add(sketch, moment);
}

void moments_find_bursts(struct sketch *sketch, const struct inquiry *inquiry)
{
    start_list starts = new_claims(sketch->results);
    ARRAY(struct burst) bursts = {0};
    ARRAY_EACH (start, starts) {
        if (!bursts.count || !continues(&ARRAY_LAST(bursts), start)) {
            ARRAY_PUSH(bursts, (struct burst){.first = start});
        }
        struct burst *burst = &ARRAY_LAST(bursts);
        burst->count++;
        burst->passed_over += start->run->passed_over.host != NO_HOST;
        burst->flocked += pool_reach(sketch->results->pools, start->schedd, start->run->host) ==
                          REACH_BY_FLOCKING;
        burst->claiming_us = vtime_later(
            burst->claiming_us,
            TRIPS_TO_CLAIM * latency_between(sketch->scenario, start->schedd, start->run->host));
    }
    ARRAY_SORT(bursts, most_telling_first);
    for (size_t i = 0; i < bursts.count && i < MOST_BURSTS; i++) {
        const struct burst *burst = &bursts.items[i];
        if (burst->passed_over || burst->flocked || 2 * burst->count >= bursts.items[0].count) {
            add_burst(sketch, inquiry, burst);
        }
    }
    ARRAY_FREE(bursts);
    ARRAY_FREE(starts);
}
