#include "sim/fix/census.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"

/* A time during which a slot did not change. */
struct room {
    size_t host;
    const struct ad *ad;
    double free_cores;
    vtime_us from_us;
    vtime_us to_us;
};

struct slot {
    const struct ad *first_ad;
    struct room room; /* The present one. */
};

struct step {
    vtime_us at_us;
    double free_cores; /* Both are changes. */
    double wanted_cores;
};

typedef ARRAY(struct step) step_list;

struct census {
    const struct scenario *scenario;
    vtime_us patience_us;
    ARRAY(struct slot) *hosts; /* By host, then by slot id less 1. */
    ARRAY(struct room) long_rooms;
    step_list steps;
};

vtime_us negotiation_interval(const struct scenario *scenario)
{
    vtime_us longest_us = 0;
    ARRAY_EACH (host, scenario->hosts) {
        const struct ad *settings = host->setup.settings[DAEMON_NEGOTIATOR];
        if (settings) {
            longest_us = vtime_later(longest_us, setting_duration(settings, "NEGOTIATOR_INTERVAL"));
        }
    }
    return longest_us;
}

struct census *census_create(const struct scenario *scenario)
{
    struct census *census = memory_allocate(1, sizeof *census);
    census->scenario = scenario;
    census->patience_us = 2 * vtime_later(negotiation_interval(scenario), MINUTE_US);
    census->hosts = memory_allocate(scenario->hosts.count, sizeof *census->hosts);
    return census;
}

void census_destroy(struct census *census)
{
    if (!census) {
        return;
    }
    for (size_t host = 0; host < census->scenario->hosts.count; host++) {
        ARRAY_EACH (slot, census->hosts[host]) {
            ad_release(slot->first_ad);
        }
        ARRAY_FREE(census->hosts[host]);
    }
    ARRAY_EACH (room, census->long_rooms) {
        ad_release(room->ad);
    }
    free(census->hosts);
    ARRAY_FREE(census->long_rooms);
    ARRAY_FREE(census->steps);
    free(census);
}

static void close_room(struct census *census, struct room *room, vtime_us at_us)
{
    room->to_us = at_us;
    if (room->free_cores > 0) {
        ARRAY_PUSH(census->steps, (struct step){room->from_us, room->free_cores, 0});
        ARRAY_PUSH(census->steps, (struct step){at_us, -room->free_cores, 0});
    }
    if (room->free_cores > 0 && at_us - room->from_us >= census->patience_us) {
        ARRAY_PUSH(census->long_rooms, *room);
    } else {
        ad_release(room->ad);
    }
    *room = (struct room){0};
}

static void close_host(struct census *census, size_t host, vtime_us at_us)
{
    ARRAY_EACH (slot, census->hosts[host]) {
        close_room(census, &slot->room, at_us);
    }
}

static void observe(void *context, const struct observation *observation)
{
    struct census *census = context;
    if (observation->kind == OBSERVED_CRASH) {
        close_host(census, observation->host, observation->at_us);
    }
    const Wire__SlotChanged *change = OBSERVED(observation, slot_changed);
    if (!change) {
        return;
    }
    const struct ad *ad = observation->mail->ads[0];
    while (census->hosts[observation->host].count < change->slot_id) {
        ARRAY_PUSH(census->hosts[observation->host], (struct slot){.first_ad = ad_retain(ad)});
    }
    struct slot *slot = &census->hosts[observation->host].items[change->slot_id - 1];
    close_room(census, &slot->room, observation->at_us);
    if (change->unclaimed && !ad_flag(ad, NAME("Offline"))) {
        slot->room = (struct room){.host = observation->host,
                                   .ad = ad_retain(ad),
                                   .free_cores = value_to_real(ad_plain_value(ad, NAME("Cpus")), 0),
                                   .from_us = observation->at_us};
    }
}

struct observer census_observer(struct census *census)
{
    return (struct observer){observe, census};
}

void census_finish(struct census *census, vtime_us end_us)
{
    for (size_t host = 0; host < census->scenario->hosts.count; host++) {
        close_host(census, host, end_us);
    }
}

static struct evaluator *evaluator_at(const struct scenario *scenario, vtime_us at_us)
{
    struct evaluator *evaluator = evaluator_create(scenario->seed);
    evaluator_set_time(evaluator, scenario->start_time + vtime_whole_seconds(at_us));
    return evaluator;
}

void census_survey(const struct census *census, const struct results *results,
                   const struct job_result *job, idle_slot_list *slots)
{
    struct evaluator *evaluator = evaluator_at(census->scenario, job->submitted_us);
    slots->count = 0;
    for (size_t host = 0; host < census->scenario->hosts.count; host++) {
        ARRAY_EACH (slot, census->hosts[host]) {
            bool suits = pool_reach(results->pools, job->schedd, host) &&
                         ads_match(evaluator, slot->first_ad, job->ad);
            ARRAY_PUSH(*slots, (struct idle_slot){host, slot->first_ad, suits,
                                                  rank_of(evaluator, job->ad, slot->first_ad)});
        }
    }
    evaluator_destroy(evaluator);
}

double job_cores(const struct job_result *job)
{
    return fmax(1, value_to_real(ad_plain_value(job->ad, NAME("RequestCpus")), 1));
}

vtime_us job_wait_end(const struct results *results, const struct job_result *job)
{
    if (job->runs.count) {
        return job->runs.items[0].start_us;
    }
    return job->held || job->removed ? job->submitted_us : results->end_us;
}

static void add_waits(const struct results *results, const struct job_result *job, step_list *steps)
{
    vtime_us since_us = job->submitted_us;
    double cores = job_cores(job);
    ARRAY_EACH (run, job->runs) {
        if (since_us < run->start_us) {
            ARRAY_PUSH(*steps, (struct step){since_us, 0, cores});
            ARRAY_PUSH(*steps, (struct step){run->start_us, 0, -cores});
        }
        since_us = run->outcome == RUN_COMPLETED ? VTIME_NEVER : run->end_us;
    }
    if (since_us < results->end_us && !job->held && !job->removed) {
        ARRAY_PUSH(*steps, (struct step){since_us, 0, cores});
        ARRAY_PUSH(*steps, (struct step){results->end_us, 0, -cores});
    }
}

static int compare_steps(const void *one, const void *other)
{
    return COMPARE(((const struct step *)one)->at_us, ((const struct step *)other)->at_us);
}

double census_stranded_core_seconds(const struct census *census, const struct results *results)
{
    step_list steps = {0};
    ARRAY_EACH (step, census->steps) {
        ARRAY_PUSH(steps, *step);
    }
    for (size_t number = 0; number < results->submitted_count; number++) {
        if (results->jobs[number].ad) {
            add_waits(results, &results->jobs[number], &steps);
        }
    }
    ARRAY_SORT(steps, compare_steps);
    struct step now = {0};
    double stranded = 0;
    ARRAY_EACH (step, steps) {
        stranded += fmin(now.free_cores, now.wanted_cores) * vtime_seconds(step->at_us - now.at_us);
        now = (struct step){step->at_us, now.free_cores + step->free_cores,
                            now.wanted_cores + step->wanted_cores};
    }
    ARRAY_FREE(steps);
    return stranded;
}

static void find_stalled_by(const struct census *census, const struct room *room,
                            const struct results *results, const struct results *standard,
                            bool *stalled)
{
    const struct ad *judged = NULL; /* Like jobs share a parent, and so an answer. */
    bool suits = false;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        const struct ad *ad = standard->jobs[job->model].ad;
        vtime_us from_us = vtime_later(room->from_us, job->submitted_us);
        vtime_us to_us = vtime_earlier(room->to_us, job_wait_end(results, job));
        if (stalled[number] || !ad || to_us - from_us < census->patience_us) {
            continue;
        }
        if (!judged || ad_parent(ad) != judged) {
            struct evaluator *evaluator = evaluator_at(census->scenario, from_us);
            judged = ad_parent(ad);
            suits = pool_reach(standard->pools, job->schedd, room->host) &&
                    ads_match(evaluator, room->ad, ad);
            evaluator_destroy(evaluator);
        }
        stalled[number] = suits;
    }
}

void census_find_stalled(const struct census *census, const struct results *results,
                         const struct results *standard, bool *stalled)
{
    ARRAY_EACH (room, census->long_rooms) {
        find_stalled_by(census, room, results, standard, stalled);
    }
}
