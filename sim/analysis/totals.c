#include "sim/analysis/totals.h"

#include "nodes/node/ad_facts.h"

static void count_loss(struct totals *totals, const struct run *run)
{
    if (run->outcome == RUN_RUNNING || run->outcome == RUN_COMPLETED) {
        return;
    }
    struct loss *loss = run->outcome == RUN_LOST ? &totals->lost : &totals->stopped;
    if (run->eviction.rule != WIRE__RULE__NO_RULE) {
        loss = &totals->evicted[run->eviction.rule];
    }
    loss->runs++;
    loss->core_seconds += run->lost_core_seconds;
}

static void count_run(struct totals *totals, const struct scenario *scenario,
                      const struct job_result *job, const struct run *run)
{
    size_t from = scenario->hosts.items[job->schedd].realm;
    size_t to = scenario->hosts.items[run->host].realm;
    bool passed_over = run->passed_over.host != NO_HOST;
    totals->starts_via[run->via]++;
    count_loss(totals, run);
    if (!run_was_placed(run)) {
        totals->already_running++;
        return;
    }
    totals->starts++;
    totals->passed_over += passed_over;
    totals->passed_over_via[run->via] += passed_over;
    totals->ranking_starts += job_ranks_machines(job->ad);
    totals->starts_by_realms[from * scenario->realms.count + to]++;
    totals->starts_by_host[run->host]++;
}

static void count_state(struct totals *totals, const struct job_result *job)
{
    size_t *const counts[] = {[QUEUE_IDLE] = &totals->idle,
                              [QUEUE_RUNNING] = &totals->running,
                              [QUEUE_COMPLETED] = &totals->completed,
                              [QUEUE_HELD] = &totals->held,
                              [QUEUE_REMOVED] = &totals->removed};
    totals->submitted++;
    ++*counts[queue_status_of(job)];
    if (job->completed) {
        totals->last_completion_us =
            vtime_later(totals->last_completion_us, ARRAY_LAST(job->runs).end_us);
    }
}

static int compare_times(const void *one, const void *other)
{
    return COMPARE(*(const vtime_us *)one, *(const vtime_us *)other);
}

struct totals totals_of(const struct results *results)
{
    const struct scenario *scenario = results->scenario;
    struct totals totals = {
        .starts_by_realms =
            memory_allocate(scenario->realms.count * scenario->realms.count, sizeof(size_t)),
        .starts_by_host = memory_allocate(scenario->hosts.count, sizeof(size_t))};
    ARRAY(vtime_us) waits = {0};
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        count_state(&totals, job);
        ARRAY_EACH (run, job->runs) {
            count_run(&totals, scenario, job, run);
        }
        if (job->runs.count && run_was_placed(job->runs.items)) {
            ARRAY_PUSH(waits, job->runs.items[0].start_us - job->submitted_us);
        }
    }
    if (waits.count) {
        ARRAY_SORT(waits, compare_times);
        totals.shortest_wait_us = waits.items[0];
        totals.median_wait_us =
            (waits.items[(waits.count - 1) / 2] + waits.items[waits.count / 2]) / 2;
        totals.longest_wait_us = ARRAY_LAST(waits);
    }
    ARRAY_FREE(waits);
    return totals;
}

void totals_free(struct totals *totals)
{
    free(totals->starts_by_realms);
    free(totals->starts_by_host);
}
