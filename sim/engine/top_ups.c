/* `keep_idle`: a user who submits more jobs as soon as some leave the line. A held job counts as
 * idle here, as it does for HTCondor's max_idle. */
#include "sim/engine/state.h"

#include "sim/engine/job_index.h"

/* Jobs that start within this of one another are replaced by one cluster. */
#define REACTION_US SECOND_US

struct kept_batch {
    const struct scenario_submission *model; /* Its first. */
    size_t waiting;
    size_t added;
    bool is_due;
};

struct kept_job {
    uint32_t batch; /* Plus 1; 0 if its batch has no `keep_idle`. */
    bool waiting;
};

struct top_ups {
    struct job_index index;
    struct kept_batch *batches;
    struct kept_job *jobs;
    size_t added;
};

struct top_ups *top_ups_create(const struct scenario *scenario)
{
    if (!keeps_jobs_idle(scenario)) {
        return NULL;
    }
    struct top_ups *top_ups = memory_allocate(1, sizeof *top_ups);
    job_index_build(&top_ups->index, scenario);
    top_ups->batches = memory_allocate(scenario->batches.count, sizeof *top_ups->batches);
    top_ups->jobs = memory_allocate(top_ups->index.job_count, sizeof *top_ups->jobs);
    ARRAY_EACH (submission, scenario->submissions) {
        struct kept_batch *batch = &top_ups->batches[submission->batch];
        batch->model = batch->model ? batch->model : submission;
    }
    return top_ups;
}

void top_ups_destroy(struct top_ups *top_ups)
{
    if (top_ups) {
        job_index_free(&top_ups->index);
        free(top_ups->batches);
        free(top_ups->jobs);
        free(top_ups);
    }
}

static void plan(struct engine *engine, size_t batch, vtime_us now_us)
{
    struct kept_batch *kept = &engine->top_ups->batches[batch];
    if (!kept->is_due && kept->waiting < engine->scenario->batches.items[batch].keep_idle) {
        kept->is_due = true;
        agenda_add(&engine->agenda, (struct event){.at_us = now_us < 0 ? 0 : now_us + REACTION_US,
                                                   .kind = DUE_TOP_UP,
                                                   .sender = NO_NODE,
                                                   .index = batch});
    }
}

void top_ups_enter(struct engine *engine, size_t batch, int32_t cluster, size_t count,
                   vtime_us at_us)
{
    struct top_ups *top_ups = engine->top_ups;
    size_t first =
        job_number(&top_ups->index, engine->scenario->batches.items[batch].schedd, cluster, 0);
    for (size_t job = first; job < first + count; job++) {
        top_ups->jobs[job] = (struct kept_job){(uint32_t)batch + 1, true};
    }
    top_ups->batches[batch].waiting += count;
    plan(engine, batch, at_us);
}

static void set_waiting(struct engine *engine, size_t number, bool waiting, vtime_us now_us)
{
    struct kept_job *job = &engine->top_ups->jobs[number];
    if (job->batch && job->waiting != waiting) {
        struct kept_batch *batch = &engine->top_ups->batches[job->batch - 1];
        job->waiting = waiting;
        batch->waiting = waiting ? batch->waiting + 1 : batch->waiting - 1;
        plan(engine, job->batch - 1, now_us);
    }
}

void top_ups_observe(struct engine *engine, const struct observation *observation)
{
    const struct job_index *index = &engine->top_ups->index;
    const Wire__RunStarted *run = OBSERVED(observation, run_started);
    const Wire__JobUnplaced *unplaced = OBSERVED(observation, job_unplaced);
    const Wire__JobStatusChanged *change = OBSERVED(observation, job_status_changed);
    if (run) {
        set_waiting(engine, job_number_at(index, run->schedd, run->cluster, run->proc), false,
                    observation->at_us);
    } else if (unplaced) {
        set_waiting(engine, job_number(index, observation->host, unplaced->cluster, unplaced->proc),
                    true, observation->at_us);
    } else if (change && change->change == WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE) {
        set_waiting(engine, job_number(index, observation->host, change->cluster, change->proc),
                    false, observation->at_us);
    }
}

static void warn_of_limit(struct engine *engine, const struct scenario_batch *batch, vtime_us at_us)
{
    struct error warning;
    error_set(&warning, batch->where,
              "\"keep_idle\" stops after %.0f s, having added %zu jobs in all",
              vtime_seconds(at_us), engine->top_ups->added);
    error_set_remedy(&warning, "Give an earlier `until`, or see why the jobs leave so soon.");
    warnings_add(engine->play->warnings, &warning);
}

void top_ups_play(struct engine *engine, size_t batch, vtime_us at_us)
{
    struct top_ups *top_ups = engine->top_ups;
    struct kept_batch *kept = &top_ups->batches[batch];
    const struct scenario_batch *wanted = &engine->scenario->batches.items[batch];
    size_t count = wanted->keep_idle > kept->waiting ? wanted->keep_idle - kept->waiting : 0;
    if (count > top_ups->index.top_up_room - top_ups->added) {
        warn_of_limit(engine, wanted, at_us); /* It stays due, and so is never planned again. */
        return;
    }
    kept->is_due = false;
    if (!count || !engine->lives[node_number(wanted->schedd, DAEMON_SCHEDD)].running) {
        plan(engine, batch, at_us);
        return;
    }
    int32_t cluster = top_ups->index.first_top_up_cluster + (int32_t)top_ups->added;
    size_t first = wanted->job_count + kept->added;
    top_ups->added += count;
    kept->added += count;
    submit_more(engine, kept->model, cluster, first, count, at_us);
}
