/* The causes of starts that passed over a better machine. */
#include "sim/diagnosis/finders.h"

#include "sim/diagnosis/charge.h"
#include "sim/report/phrases.h"

/* A change in the share of near starts below this is within the race's own noise. */
static const double LEAST_TILT = 0.05;

static const char *const SUMMARIES[] = {
    [CAUSE_HOME_POOL_FIRST] = "passed over a better machine in another pool",
    [CAUSE_CLAIM_REUSE] = "reused a finished job's claim while a better machine was free",
    [CAUSE_PRE_JOB_RANK] =
        "passed over a better machine that NEGOTIATOR_PRE_JOB_RANK had sorted lower",
    [CAUSE_LEFTOVER_RACE] = "took the leftovers of a machine while a better one had room",
    [CAUSE_NOT_OFFERED] = "passed over a better machine that the negotiator did not offer",
    [CAUSE_ONE_MATCH_PER_MACHINE] =
        "went to a worse machine because the better had had its match of the cycle",
};

struct tally {
    size_t last_job; /* Plus 1. */
    size_t starts;
    double example_loss;
    size_t example_job;
    const struct run *example;
    size_t nearer; /* Starts on a machine nearer to the schedd than the better one. */
};

static void count_start(struct diagnosis *diagnosis, struct tally *tallies, size_t job,
                        const struct run *run)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    const struct job_result *result = &diagnosis->trial.results->jobs[job];
    struct charge charge = charge_run(&diagnosis->inquiry, job, run);
    struct cause *cause = cause_for(diagnosis, charge.code);
    struct tally *tally = &tallies[charge.code];
    size_t batches_before = cause->batches.count;
    cause_add_batch(cause, result->batch);
    if (cause->batches.count > batches_before) {
        charge_add_settings(&diagnosis->inquiry, job, run, &charge, &cause->settings);
    }
    cause->jobs += tally->last_job != job + 1;
    tally->last_job = job + 1;
    tally->starts++;
    tally->nearer += latency_between(scenario, result->schedd, run->host) <
                     latency_between(scenario, result->schedd, run->passed_over.host);
    double loss = run->passed_over.rank - run->passed_over.own_rank;
    /* Best fit packs later jobs onto whatever the first got, so there the first start tells most.
     */
    if (!tally->example || (loss > tally->example_loss && charge.code != CAUSE_PRE_JOB_RANK)) {
        tally->example = run;
        tally->example_job = job;
        tally->example_loss = loss;
    }
}

static bool cause_touches(const struct cause *cause, size_t batch)
{
    ARRAY_EACH (touched, cause->batches) {
        if (*touched == batch) {
            return true;
        }
    }
    return false;
}

struct nearness {
    size_t starts;
    size_t near;
};

/* Of the cause's batches. Near is within `near_us` of the schedd, by the links of `distances`. */
static struct nearness nearness_in(const struct results *results, const struct scenario *distances,
                                   const struct cause *cause, vtime_us near_us)
{
    struct nearness nearness = {0};
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        for (size_t i = 0; i < job->runs.count && cause_touches(cause, job->batch); i++) {
            bool placed = run_was_placed(&job->runs.items[i]);
            nearness.starts += placed;
            nearness.near += placed && latency_between(distances, job->schedd,
                                                       job->runs.items[i].host) <= near_us;
        }
    }
    return nearness;
}

/* The least delay from a schedd of the cause to a machine that its jobs ran on. */
static vtime_us nearest_used(const struct results *results, const struct cause *cause)
{
    vtime_us nearest_us = VTIME_NEVER;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        for (size_t i = 0; i < job->runs.count && cause_touches(cause, job->batch); i++) {
            if (run_was_placed(&job->runs.items[i])) {
                nearest_us =
                    vtime_earlier(nearest_us, latency_between(results->scenario, job->schedd,
                                                              job->runs.items[i].host));
            }
        }
    }
    return nearest_us;
}

static void tell_tilt(struct cause *cause, struct nearness with, struct nearness without)
{
    bool tilted = (double)with.near / (double)with.starts -
                      (double)without.near / (double)(without.starts ? without.starts : 1) >
                  LEAST_TILT;
    cause->tilted_by_distance = tilted;
    ARRAY_PUSH(
        cause->evidence,
        string_format(
            "Distance %s the race: %s of these batches' starts were on the machines nearest to "
            "their "
            "schedd, against %s in a run with no link delay.%s",
            tilted ? "tilted" : "did not tilt", percent_text(with.near, with.starts),
            percent_text(without.near, without.starts),
            tilted ? " Each leftover costs three round trips, so near machines fill first." : ""));
}

static bool weigh_distance(struct diagnosis *diagnosis, const struct variant *variant,
                           const struct tally *tally, struct error *error)
{
    struct cause *cause = cause_for(diagnosis, CAUSE_LEFTOVER_RACE);
    if (!tally->nearer) {
        ARRAY_PUSH(cause->evidence,
                   "Distance did not tilt the race: the better machines were no further away.");
        return true;
    }
    struct variant flat = *variant;
    flat.without_distance = true;
    struct trial trial = {0};
    bool played = variant_play(&trial, &flat, error);
    if (played) {
        const struct results *results = diagnosis->trial.results;
        vtime_us near_us = nearest_used(results, cause);
        tell_tilt(cause, nearness_in(results, results->scenario, cause, near_us),
                  nearness_in(trial.results, results->scenario, cause, near_us));
    }
    trial_free(&trial);
    return played;
}

static void describe(struct diagnosis *diagnosis, enum cause_code code, const struct tally *tally)
{
    struct cause *cause = cause_for(diagnosis, code);
    struct charge charge = charge_run(&diagnosis->inquiry, tally->example_job, tally->example);
    cause->summary = string_format("%s %s.", counted(tally->starts, "start"), SUMMARIES[code]);
    ARRAY_PUSH(cause->evidence,
               charge_example(&diagnosis->inquiry, tally->example_job, tally->example, &charge));
    if (code == CAUSE_PRE_JOB_RANK && cause->settings.count &&
        cause->settings.items[0].origin.kind != ORIGIN_FILE) {
        ARRAY_PUSH(
            cause->evidence,
            "The default subtracts Cpus and Memory to take the smallest slot that fits, which "
            "keeps big machines free for big jobs.");
    }
}

bool find_passing_over(struct diagnosis *diagnosis, const struct variant *variant,
                       struct error *error)
{
    const struct results *results = diagnosis->trial.results;
    struct tally tallies[COUNT_OF(SUMMARIES)] = {{0}};
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            if (run->passed_over.host != NO_HOST) {
                count_start(diagnosis, tallies, job, run);
            }
        }
    }
    for (enum cause_code code = 0; code < COUNT_OF(SUMMARIES); code++) {
        if (tallies[code].example) {
            describe(diagnosis, code, &tallies[code]);
        }
    }
    return !tallies[CAUSE_LEFTOVER_RACE].example ||
           weigh_distance(diagnosis, variant, &tallies[CAUSE_LEFTOVER_RACE], error);
}
