#include "sim/diagnosis/ran_out.h"

#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

/* The run with more work goes on for this long after the job had started, or as long as it had
 * waited. That outlasts the usual CLAIM_WORKLIFE, after which fair share has its say. */
#define PATIENCE_US HOUR_US

enum {
    MOST_WAITS_TRIED = 3,
    DEEPEST_QUEUE = 1000,
    /* A proof may have room for this many more jobs, and a few for each that the run had. */
    AFFORDABLE_JOBS = 400000,
    AFFORDABLE_JOBS_PER_JOB = 8,
};

/* Of a whole cluster, up to the first start of any of its jobs. */
struct wait {
    size_t first_job;
    size_t job_count;
    size_t starter; /* The job that ended it. */
    vtime_us from_us;
    vtime_us to_us; /* VTIME_NEVER if none started. */
};

static struct wait wait_of(const struct results *results, size_t submission_index)
{
    const struct scenario_submission *submission =
        &results->scenario->submissions.items[submission_index];
    struct wait wait = {.first_job = first_job_of(&results->index, submission),
                        .from_us = submission->at_us,
                        .to_us = VTIME_NEVER};
    for (size_t proc = 0; proc < submission->submitted.jobs.count; proc++) {
        const struct job_result *job = &results->jobs[wait.first_job + proc];
        if (job->runs.count && !run_was_placed(job->runs.items)) {
            continue;
        }
        wait.job_count++;
        if (job->runs.count && job->runs.items[0].start_us < wait.to_us) {
            wait.starter = wait.first_job + proc;
            wait.to_us = job->runs.items[0].start_us;
        }
    }
    return wait;
}

static bool is_long(const struct wait *wait)
{
    return wait->to_us != VTIME_NEVER && wait->to_us - wait->from_us >= SHORTEST_WAIT_US;
}

/* Gives `keep_idle` to each other batch that ran during the wait and had no job left in line at its
 * end. Returns how many that is. */
static size_t keep_rivals_going(const struct results *results, const struct wait *wait,
                                struct scenario_batch *batches)
{
    const struct scenario *scenario = results->scenario;
    struct {
        bool ran;
        bool lasted;
    } *seen = memory_allocate(scenario->batches.count, sizeof *seen);
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        vtime_us start_us = job->runs.count ? job->runs.items[0].placed_us : VTIME_NEVER;
        seen[job->batch].lasted |= job->submitted_us <= wait->to_us && start_us > wait->to_us &&
                                   !job->held && !job->removed;
        ARRAY_EACH (run, job->runs) {
            seen[job->batch].ran |= run->start_us < wait->to_us && run->end_us > wait->from_us;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < scenario->batches.count; i++) {
        if (seen[i].ran && !seen[i].lasted && !batches[i].keep_idle &&
            i != results->jobs[wait->starter].batch) {
            batches[i].keep_idle =
                batches[i].job_count < DEEPEST_QUEUE ? batches[i].job_count : DEEPEST_QUEUE;
            count++;
        }
    }
    free(seen);
    return count;
}

static bool is_affordable(const struct scenario *steady, const struct results *results)
{
    struct job_index index;
    job_index_build(&index, steady);
    size_t room = index.top_up_room;
    job_index_free(&index);
    return room <= AFFORDABLE_JOBS + AFFORDABLE_JOBS_PER_JOB * results->submitted_count;
}

static void tell(const struct results *results, const struct wait *wait, vtime_us until_us,
                 struct note *note)
{
    note->jobs = wait->job_count;
    note->summary = string_format(
        "Job %s waited %s, and started only because the other work ran out. In a run where the "
        "batches that it waited for keep submitting, it is still waiting after %s. If your queue "
        "never empties, give those batches `keep_idle`, or import with --steady, and ask again.",
        job_label(results->scenario, &results->jobs[wait->starter]),
        duration_phrase(wait->to_us - wait->from_us), duration_phrase(until_us - wait->from_us));
}

/* The steady scenario borrows all but its batches. */
static bool try_wait(const struct results *results, const struct wait *wait, struct note *note,
                     struct error *error)
{
    struct scenario steady = *results->scenario;
    size_t count = steady.batches.count;
    steady.batches.items = memory_allocate(count, sizeof *steady.batches.items);
    memcpy(steady.batches.items, results->scenario->batches.items,
           count * sizeof *steady.batches.items);
    steady.until_us = wait->to_us + vtime_later(PATIENCE_US, wait->to_us - wait->from_us);
    steady.warnings = (struct warnings){0};
    bool played = true;
    if (keep_rivals_going(results, wait, steady.batches.items) && is_affordable(&steady, results)) {
        struct trial trial = {0};
        played = trial_play(&trial, &steady, NULL, error);
        if (played &&
            wait_of(trial.results, results->jobs[wait->starter].submission).to_us == VTIME_NEVER) {
            tell(results, wait, steady.until_us, note);
        }
        results_destroy(trial.results);
    }
    warnings_free(&steady.warnings);
    free(steady.batches.items);
    return played;
}

static int longest_first(const void *one_wait, const void *other_wait)
{
    const struct wait *one = one_wait;
    const struct wait *other = other_wait;
    int order = COMPARE(other->to_us - other->from_us, one->to_us - one->from_us);
    return order ? order : COMPARE(one->first_job, other->first_job);
}

bool find_ran_out(const struct results *results, struct note *note, struct error *error)
{
    const struct scenario *scenario = results->scenario;
    ARRAY(struct wait) waits = {0};
    for (size_t i = 0; i < scenario->submissions.count; i++) {
        struct wait wait = wait_of(results, i);
        if (is_long(&wait)) {
            ARRAY_PUSH(waits, wait);
        }
    }
    ARRAY_SORT(waits, longest_first);
    *note = (struct note){.code = NOTE_WORK_RAN_OUT};
    bool *tried = memory_allocate(scenario->batches.count, sizeof *tried);
    size_t tries = 0;
    bool played = true;
    ARRAY_EACH (wait, waits) {
        size_t batch = results->jobs[wait->starter].batch;
        if (played && !note->jobs && !tried[batch] && tries++ < MOST_WAITS_TRIED) {
            tried[batch] = true;
            played = try_wait(results, wait, note, error);
        }
    }
    free(tried);
    ARRAY_FREE(waits);
    return played;
}

bool find_ran_out_for(const struct results *results, size_t job, struct note *note,
                      struct error *error)
{
    const struct job_result *asked = &results->jobs[job];
    struct wait wait = wait_of(results, asked->submission);
    *note = (struct note){.code = NOTE_WORK_RAN_OUT};
    bool waited = asked->model == job && asked->runs.count && run_was_placed(asked->runs.items);
    if (!waited || !is_long(&wait)) {
        return true;
    }
    wait.starter = job;
    wait.to_us = asked->runs.items[0].start_us;
    return try_wait(results, &wait, note, error);
}
