#include "sim/analysis/results.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/drains.h"
#include "sim/analysis/pool_map.h"
#include "sim/analysis/room_watch.h"

const char *via_name(Wire__JobPlaced__Via via)
{
    static const char *const NAMES[VIA_COUNT] = {"negotiated", "leftover", "reused", "rematched",
                                                 "already-running"};
    return NAMES[via];
}

const char *outcome_name(enum outcome_of_run outcome)
{
    static const char *const NAMES[] = {"running", "completed", "evicted",
                                        "lost",    "removed",   "held"};
    return NAMES[outcome];
}

const char *rule_name(Wire__Rule rule)
{
    static const char *const NAMES[RULE_COUNT] = {"", "priority", "machine-rank", "drain",
                                                  "machine-policy"};
    return NAMES[rule];
}

enum queue_status queue_status_of(const struct job_result *job)
{
    if (job->completed || job->removed) {
        return job->completed ? QUEUE_COMPLETED : QUEUE_REMOVED;
    }
    if (job->held) {
        return QUEUE_HELD;
    }
    return job->started ? QUEUE_RUNNING : QUEUE_IDLE;
}

const char *queue_status_name(enum queue_status status)
{
    static const char *const NAMES[] = {"idle", "running", "completed", "held", "removed"};
    return NAMES[status];
}

struct results *results_create(const struct scenario *scenario)
{
    struct results *results = memory_allocate(1, sizeof *results);
    results->scenario = scenario;
    job_index_build(&results->index, scenario);
    results->jobs = memory_allocate(results->index.job_count, sizeof *results->jobs);
    ARRAY_EACH (submission, scenario->submissions) {
        size_t first = first_job_of(&results->index, submission);
        for (size_t proc = 0; proc < submission->submitted.jobs.count; proc++) {
            results->jobs[first + proc] = (struct job_result){
                .batch = submission->batch,
                .model = first + proc,
                .submission = (uint32_t)(submission - scenario->submissions.items),
                .model_proc = (uint32_t)proc,
                .schedd = scenario->batches.items[submission->batch].schedd,
                .cluster = submission->cluster,
                .proc = (int32_t)proc,
                .submitted_us = submission->at_us,
                .ad = ad_retain(submission->submitted.jobs.items[proc].ad)};
        }
    }
    results->machines = memory_allocate(scenario->hosts.count, sizeof *results->machines);
    results->pools = pool_map_create(scenario);
    results->room_watch = room_watch_create(results);
    return results;
}

void results_destroy(struct results *results)
{
    if (!results) {
        return;
    }
    room_watch_destroy(results->room_watch);
    pool_map_destroy(results->pools);
    for (size_t job = 0; job < results->index.job_count; job++) {
        ad_release(results->jobs[job].ad);
        ARRAY_FREE(results->jobs[job].runs);
    }
    free(results->jobs);
    job_index_free(&results->index);
    ARRAY_FREE(results->terms);
    ARRAY_FREE(results->drains);
    free(results->machines);
    free(results);
}

static void on_submit(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__Submit *submit = observation->mail->body;
    if (!submit->top_up) {
        return;
    }
    const struct scenario_submission *like =
        &results->scenario->submissions.items[submit->top_up->submission];
    size_t first = job_number(&results->index, observation->host, submit->cluster, 0);
    for (size_t proc = 0; proc < observation->mail->ad_count; proc++) {
        size_t model_proc = (submit->top_up->first_proc + proc) % like->submitted.jobs.count;
        results->jobs[first + proc] =
            (struct job_result){.batch = like->batch,
                                .model = first_job_of(&results->index, like) + model_proc,
                                .model_proc = (uint32_t)model_proc,
                                .submission = submit->top_up->submission,
                                .schedd = observation->host,
                                .cluster = submit->cluster,
                                .proc = (int32_t)proc};
    }
}

static void on_jobs_queued(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__JobsQueued *queued = observation->mail->body;
    size_t first = job_number(&results->index, observation->host, queued->cluster, 0);
    struct job_result *jobs = &results->jobs[first];
    /* Earlier jobs may still be waiting for a schedd that is down. They count as idle. */
    if (first + observation->mail->ad_count > results->submitted_count) {
        results->submitted_count = first + observation->mail->ad_count;
    }
    for (size_t proc = 0; proc < observation->mail->ad_count; proc++) {
        jobs[proc].submitted_us = vtime_later(observation->at_us, 0);
        ad_release(jobs[proc].ad);
        jobs[proc].ad = ad_retain(observation->mail->ads[proc]);
        jobs[proc].held = job_is_held(jobs[proc].ad);
    }
}

static void drop_unstarted_run(struct job_result *job)
{
    job->runs.count -= job->runs.count && ARRAY_LAST(job->runs).start_us == VTIME_NEVER;
}

static void on_job_placed(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__JobPlaced *placed = observation->mail->body;
    const struct scenario_host *machine =
        scenario_find_host(results->scenario, slot_name_host(placed->slot));
    size_t host = (size_t)(machine - results->scenario->hosts.items);
    struct job_result *job =
        &results
             ->jobs[job_number(&results->index, observation->host, placed->cluster, placed->proc)];
    drop_unstarted_run(job); /* A restarted schedd forgets the claims that it was asking for. */
    ARRAY_PUSH(job->runs,
               (struct run){.host = host,
                            .slot_id = slot_name_id(placed->slot),
                            .pool = pool_name(results->pools, host),
                            .via = placed->via,
                            .negotiator = string_intern(placed->negotiator),
                            .cycle = placed->cycle,
                            .placed_us = observation->at_us,
                            .start_us = VTIME_NEVER,
                            .end_us = VTIME_NEVER,
                            .eviction = {.knob = "", .by_submitter = "", .by_job = NO_JOB},
                            .passed_over.host = NO_HOST});
}

static void set_outcome(struct run *run, enum outcome_of_run outcome)
{
    run->outcome = outcome;
    if (outcome != RUN_COMPLETED) {
        run->lost_core_seconds = run->cpus * vtime_seconds(run->end_us - run->start_us);
    }
}

/* A job that finished while its schedd was out of reach for the whole lease has to run again. */
static void on_job_unplaced(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__JobUnplaced *unplaced = observation->mail->body;
    struct job_result *job = &results->jobs[job_number(&results->index, observation->host,
                                                       unplaced->cluster, unplaced->proc)];
    job->started = false;
    drop_unstarted_run(job);
    if (job->runs.count && ARRAY_LAST(job->runs).outcome == RUN_COMPLETED) {
        set_outcome(&ARRAY_LAST(job->runs), RUN_LOST);
        ARRAY_LAST(job->runs).eviction.knob = "JobLeaseDuration";
    }
}

static void on_job_completed(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__JobCompleted *completed = observation->mail->body;
    results
        ->jobs[job_number(&results->index, observation->host, completed->cluster, completed->proc)]
        .completed = true;
}

static void on_job_status_changed(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__JobStatusChanged *change = observation->mail->body;
    struct job_result *job =
        &results
             ->jobs[job_number(&results->index, observation->host, change->cluster, change->proc)];
    job->held = change->change == WIRE__JOB_STATUS_CHANGED__CHANGE__HOLD;
    job->removed = change->change == WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE;
    job->status_knob = string_intern(change->knob);
}

static void on_run_started(void *context, const struct observation *observation)
{
    struct results *results = context;
    const Wire__RunStarted *started = observation->mail->body;
    struct job_result *job = &results->jobs[job_number_at(&results->index, started->schedd,
                                                          started->cluster, started->proc)];
    struct run *run = &ARRAY_LAST(job->runs);
    job->started = true;
    run->start_us = observation->at_us - started->age_us;
    if (!run_was_placed(run)) {
        job->submitted_us = run->placed_us = run->start_us;
    }
    run->slot = string_intern(ad_text(observation->mail->ads[0], NAME("Name")));
    run->cpus = value_to_real(ad_plain_value(observation->mail->ads[0], NAME("Cpus")), 0);
    drains_count_run(results, run);
}

static void end_run(struct results *results, struct run *run, enum outcome_of_run outcome,
                    vtime_us at_us)
{
    run->end_us = at_us;
    set_outcome(run, outcome);
    drains_count_run(results, run);
}

static void lose_runs_on(struct results *results, size_t host, vtime_us at_us)
{
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            if (run->host == host && run->outcome == RUN_RUNNING && run->start_us != VTIME_NEVER) {
                end_run(results, run, RUN_LOST, at_us);
                room_watch_end_run(results->room_watch, job, at_us);
            }
        }
    }
}

static void on_run_ended(void *context, const struct observation *observation)
{
    static const enum outcome_of_run OUTCOMES[] = {[WIRE__OUTCOME__COMPLETED] = RUN_COMPLETED,
                                                   [WIRE__OUTCOME__EVICTED] = RUN_EVICTED,
                                                   [WIRE__OUTCOME__LOST] = RUN_LOST,
                                                   [WIRE__OUTCOME__REMOVED] = RUN_REMOVED,
                                                   [WIRE__OUTCOME__HELD] = RUN_HELD};
    struct results *results = context;
    const Wire__RunEnded *ended = observation->mail->body;
    size_t job = job_number_at(&results->index, ended->schedd, ended->cluster, ended->proc);
    struct run *run = &ARRAY_LAST(results->jobs[job].runs);
    run->eviction = (struct eviction){ended->rule, string_intern(ended->knob),
                                      string_intern(ended->by_submitter), NO_JOB};
    if (ended->by_schedd[0]) {
        run->eviction.by_job =
            job_number_at(&results->index, ended->by_schedd, ended->by_cluster, ended->by_proc);
    }
    end_run(results, run, OUTCOMES[ended->outcome], observation->at_us);
}

/* A negotiator that HAD stopped while the pool was settling never had a term. */
static void end_term(struct results *results, size_t host, vtime_us at_us)
{
    for (size_t i = results->terms.count; i-- > 0;) {
        struct term *term = &results->terms.items[i];
        if (term->host == host && term->end_us == VTIME_NEVER) {
            term->end_us = at_us;
            if (at_us < 0) {
                ARRAY_REMOVE(results->terms, i);
            }
        }
    }
}

static void follow_terms(struct results *results, const struct observation *observation)
{
    bool of_negotiator = observation->daemon == DAEMON_NEGOTIATOR;
    if (of_negotiator && OBSERVED(observation, boot)) {
        ARRAY_PUSH(results->terms, (struct term){observation->host,
                                                 vtime_later(0, observation->at_us), VTIME_NEVER});
    } else if (observation->kind == OBSERVED_CRASH ||
               (of_negotiator && OBSERVED(observation, stop))) {
        end_term(results, observation->host, observation->at_us);
    }
}

static void observe(void *context, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__job_placed__descriptor, on_job_placed},
        {&wire__run_started__descriptor, on_run_started},
        {&wire__run_ended__descriptor, on_run_ended},
        {&wire__job_completed__descriptor, on_job_completed},
        {&wire__job_unplaced__descriptor, on_job_unplaced},
        {&wire__job_status_changed__descriptor, on_job_status_changed},
        {&wire__jobs_queued__descriptor, on_jobs_queued},
        {&wire__submit__descriptor, on_submit},
        {0},
    };
    struct results *results = context;
    observation_dispatch(HANDLERS, results, observation);
    if (observation->kind == OBSERVED_CRASH) {
        lose_runs_on(results, observation->host, observation->at_us);
    }
    follow_terms(results, observation);
    drains_observe(results, observation);
    pool_map_observe(results->pools, observation);
    room_watch_observe(results->room_watch, observation);
}

struct observer results_observer(struct results *results)
{
    return (struct observer){observe, results};
}

/* After a crash of either end, nothing is known of the claim. */
static void note_unstarted_run(const struct scenario *scenario, struct job_result *job,
                               vtime_us end_us)
{
    if (!job->runs.count || ARRAY_LAST(job->runs).start_us != VTIME_NEVER) {
        return;
    }
    const struct run *run = &ARRAY_LAST(job->runs);
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_CRASH && event->at_us >= run->placed_us &&
            event->at_us <= end_us && (event->host == job->schedd || event->host == run->host)) {
            return;
        }
    }
    job->starting = true;
}

void results_finish(struct results *results, vtime_us end_us)
{
    results->end_us = end_us;
    for (size_t job = 0; job < results->index.job_count; job++) {
        note_unstarted_run(results->scenario, &results->jobs[job], end_us);
        drop_unstarted_run(&results->jobs[job]);
    }
    drains_finish(results);
    room_watch_finish(results->room_watch);
}
