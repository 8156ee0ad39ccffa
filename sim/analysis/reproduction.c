#include "sim/analysis/reproduction.h"

#include <math.h>

/* Two runs of a race differ by about the root of the number of jobs. That is allowed, within these
 * shares of the jobs. */
static const double LEAST_TOLERATED_SHARE = 0.1;
static const double MOST_TOLERATED_SHARE = 0.25;

struct tally {
    struct flow *flows; /* [from * realm count + to] */
    size_t *wanted;     /* By batch: how many more of its jobs to count. */
};

static struct flow *flow_of(const struct scenario *scenario, const struct tally *tally,
                            size_t schedd, size_t to)
{
    return &tally->flows[scenario->hosts.items[schedd].realm * scenario->realms.count + to];
}

static void count_real(const struct scenario *scenario, const struct tally *tally)
{
    ARRAY_EACH (batch, scenario->batches) {
        for (size_t realm = 0; batch->observed && realm < scenario->realms.count; realm++) {
            flow_of(scenario, tally, batch->schedd, realm)->real += batch->observed[realm];
            tally->wanted[batch - scenario->batches.items] += batch->observed[realm];
        }
    }
}

/* Where only some of a batch's jobs really ran, as many of the first that started stand for them.
 */
static void count_emulated(const struct results *results, const struct tally *tally)
{
    const struct scenario *scenario = results->scenario;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (job->runs.count && job->model == number && tally->wanted[job->batch]) {
            size_t realm = scenario->hosts.items[ARRAY_LAST(job->runs).host].realm;
            flow_of(scenario, tally, job->schedd, realm)->emulated++;
            tally->wanted[job->batch]--;
        }
    }
}

static bool has_observations(const struct scenario *scenario)
{
    ARRAY_EACH (batch, scenario->batches) {
        if (batch->observed) {
            return true;
        }
    }
    return false;
}

static void add_flow(struct reproduction *reproduction, struct flow flow)
{
    ARRAY_PUSH(reproduction->flows, flow);
    reproduction->jobs += flow.real;
    reproduction->differing += flow.real > flow.emulated ? flow.real - flow.emulated : 0;
}

struct reproduction reproduction_of(const struct results *results)
{
    const struct scenario *scenario = results->scenario;
    struct reproduction reproduction = {0};
    if (!has_observations(scenario)) {
        return reproduction;
    }
    size_t realms = scenario->realms.count;
    struct tally tally = {memory_allocate(realms * realms, sizeof *tally.flows),
                          memory_allocate(scenario->batches.count, sizeof *tally.wanted)};
    count_real(scenario, &tally);
    count_emulated(results, &tally);
    for (size_t i = 0; i < realms * realms; i++) {
        const struct flow *flow = &tally.flows[i];
        if (flow->real || flow->emulated) {
            add_flow(&reproduction,
                     (struct flow){i / realms, i % realms, flow->real, flow->emulated});
        }
    }
    for (size_t batch = 0; batch < scenario->batches.count; batch++) {
        reproduction.not_started += tally.wanted[batch];
    }
    double jobs = (double)reproduction.jobs;
    reproduction.tolerated =
        (size_t)fmax(LEAST_TOLERATED_SHARE * jobs, fmin(sqrt(jobs), MOST_TOLERATED_SHARE * jobs));
    free(tally.flows);
    free(tally.wanted);
    return reproduction;
}

void reproduction_free(struct reproduction *reproduction)
{
    ARRAY_FREE(reproduction->flows);
}
