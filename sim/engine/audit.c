#include "sim/engine/audit.h"

#include "nodes/node/resources.h"
#include "sim/engine/job_index.h"

/* Slots are divided in millionths. */
static const double ROUNDING = 1e-3;

enum {
    RUNS_BEFORE_STALLED = 4
};

struct slot_books {
    struct amounts size;
    struct amounts in_use;
};

struct host_books {
    ARRAY(struct slot_books) slots; /* By slot id, less 1. */
    size_t jobs_held;               /* By its schedd: submitted, and not yet gone. */
    size_t jobs_running;            /* Likewise: those that some startd is running. */
};

struct job_books {
    enum {
        BOOKED_WAITING,
        BOOKED_RUNNING,
        BOOKED_RAN, /* To its end. */
        BOOKED_GONE,
    } state;
    uint32_t slot_id; /* These four, while it runs. */
    size_t host;
    size_t schedd;
    const struct ad *slot;
};

struct audit {
    const struct scenario *scenario;
    struct job_index index;
    struct host_books *hosts;
    struct job_books *jobs;
    size_t running_count;
    vtime_us last_change_us; /* When a job last entered or left a queue. */
    vtime_us longest_runtime_us;
    const char *fault; /* Interned. */
};

struct audit *audit_create(const struct scenario *scenario)
{
    struct audit *audit = memory_allocate(1, sizeof *audit);
    audit->scenario = scenario;
    job_index_build(&audit->index, scenario);
    audit->hosts = memory_allocate(scenario->hosts.count, sizeof *audit->hosts);
    audit->jobs = memory_allocate(audit->index.job_count, sizeof *audit->jobs);
    return audit;
}

void audit_destroy(struct audit *audit)
{
    for (size_t host = 0; host < audit->scenario->hosts.count; host++) {
        ARRAY_FREE(audit->hosts[host].slots);
    }
    for (size_t job = 0; job < audit->index.job_count; job++) {
        ad_release(audit->jobs[job].slot);
    }
    free(audit->hosts);
    free(audit->jobs);
    job_index_free(&audit->index);
    free(audit);
}

static void on_submit(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    audit->hosts[observation->host].jobs_held += observation->mail->ad_count;
    audit->last_change_us = observation->at_us;
}

static void on_slot_changed(void *context, const struct observation *observation)
{
    struct host_books *host = &((struct audit *)context)->hosts[observation->host];
    const Wire__SlotChanged *change = observation->mail->body;
    if (change->slot_id <= host->slots.count) {
        return;
    }
    const struct ad *slot = observation->mail->ads[0];
    ARRAY_PUSH(host->slots,
               (struct slot_books){.size = amounts_in_slot(resource_set_of(slot), slot)});
}

static void occupy(struct audit *audit, const struct job_books *job, double times)
{
    struct slot_books *books = &audit->hosts[job->host].slots.items[job->slot_id - 1];
    const struct resource_set *set = resource_set_of(job->slot);
    struct amounts size = amounts_in_slot(set, job->slot);
    amounts_add(set, &books->in_use, &size, times);
    for (size_t i = 0; i < set->count; i++) {
        if (books->in_use.of[i] > books->size.of[i] + ROUNDING) {
            audit->fault =
                string_format("slot %u is overcommitted: jobs hold %g %s of its %g", job->slot_id,
                              books->in_use.of[i], set->items[i].name->text, books->size.of[i]);
        }
    }
}

static void on_run_started(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    const Wire__RunStarted *run = observation->mail->body;
    struct job_books *job =
        &audit->jobs[job_number_at(&audit->index, run->schedd, run->cluster, run->proc)];
    if (job->state == BOOKED_RUNNING || job->state == BOOKED_GONE) {
        audit->fault =
            string_format("job %s#%d.%d starts though it %s", run->schedd, run->cluster, run->proc,
                          job->state == BOOKED_RUNNING ? "is running" : "has left the queue");
        return;
    }
    size_t schedd =
        (size_t)(scenario_find_host(audit->scenario, run->schedd) - audit->scenario->hosts.items);
    *job = (struct job_books){BOOKED_RUNNING, run->slot_id, observation->host, schedd,
                              ad_retain(observation->mail->ads[0])};
    audit->running_count++;
    audit->hosts[schedd].jobs_running++;
    audit->longest_runtime_us = vtime_later(audit->longest_runtime_us, run->runtime_us);
    occupy(audit, job, 1);
}

static void end_run(struct audit *audit, struct job_books *job, bool completed)
{
    occupy(audit, job, -1);
    audit->running_count--;
    audit->hosts[job->schedd].jobs_running--;
    ad_release(job->slot);
    *job = (struct job_books){.state = completed ? BOOKED_RAN : BOOKED_WAITING};
}

/* The startd may come back with other slots. */
static void on_crash(struct audit *audit, size_t host)
{
    for (size_t job = 0; job < audit->index.job_count; job++) {
        if (audit->jobs[job].state == BOOKED_RUNNING && audit->jobs[job].host == host) {
            end_run(audit, &audit->jobs[job], false);
        }
    }
    audit->hosts[host].slots.count = 0;
}

static void on_run_ended(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    const Wire__RunEnded *run = observation->mail->body;
    struct job_books *job =
        &audit->jobs[job_number_at(&audit->index, run->schedd, run->cluster, run->proc)];
    if (job->state != BOOKED_RUNNING) {
        audit->fault = string_format("job %s#%d.%d ends though it is not running", run->schedd,
                                     run->cluster, run->proc);
        return;
    }
    end_run(audit, job, run->outcome == WIRE__OUTCOME__COMPLETED);
}

static void depart(struct audit *audit, struct job_books *job,
                   const struct observation *observation)
{
    job->state = BOOKED_GONE;
    audit->hosts[observation->host].jobs_held--;
    audit->last_change_us = observation->at_us;
}

static void on_job_status_changed(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    const Wire__JobStatusChanged *change = observation->mail->body;
    struct job_books *job =
        &audit->jobs[job_number(&audit->index, observation->host, change->cluster, change->proc)];
    if (job->state == BOOKED_RUNNING || job->state == BOOKED_GONE) {
        audit->fault = string_format(
            "job %d.%d changes its status though it %s", change->cluster, change->proc,
            job->state == BOOKED_RUNNING ? "is running" : "has left the queue");
    } else if (change->change == WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE) {
        depart(audit, job, observation);
    }
}

static void on_job_completed(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    const Wire__JobCompleted *completed = observation->mail->body;
    struct job_books *job = &audit->jobs[job_number(&audit->index, observation->host,
                                                    completed->cluster, completed->proc)];
    if (job->state != BOOKED_RAN) {
        audit->fault =
            string_format("job %d.%d is lost: it leaves the queue without having run to its end",
                          completed->cluster, completed->proc);
        return;
    }
    depart(audit, job, observation);
}

static void on_queue_scanned(void *context, const struct observation *observation)
{
    struct audit *audit = context;
    const Wire__QueueScanned *scan = observation->mail->body;
    const struct host_books *host = &audit->hosts[observation->host];
    size_t found = (size_t)scan->idle + scan->running + scan->held;
    if (found != host->jobs_held || scan->running < host->jobs_running) {
        audit->fault =
            string_format("a job is lost: the schedd counts %zu, %u of them running, where "
                          "it should have %zu, at least %zu of them running",
                          found, scan->running, host->jobs_held, host->jobs_running);
    }
}

bool audit_observe(struct audit *audit, const struct observation *observation, struct error *error)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__slot_changed__descriptor, on_slot_changed},
        {&wire__run_started__descriptor, on_run_started},
        {&wire__run_ended__descriptor, on_run_ended},
        {&wire__job_completed__descriptor, on_job_completed},
        {&wire__queue_scanned__descriptor, on_queue_scanned},
        {&wire__job_status_changed__descriptor, on_job_status_changed},
        {&wire__submit__descriptor, on_submit},
        {0},
    };
    observation_dispatch(HANDLERS, audit, observation);
    if (observation->kind == OBSERVED_CRASH) {
        on_crash(audit, observation->host);
    }
    if (audit->fault) {
        error_set_internal(error, "a check failed at %.6f s on %s: %s",
                           vtime_seconds(observation->at_us),
                           audit->scenario->hosts.items[observation->host].name, audit->fault);
        error_set_remedy(
            error, "This is a fault in flocksim. Please report it with the scenario and seed %llu.",
            (unsigned long long)audit->scenario->seed);
    }
    return !audit->fault;
}

size_t audit_running_count(const struct audit *audit)
{
    return audit->running_count;
}

vtime_us audit_stalled_at(const struct audit *audit, vtime_us last_event_us)
{
    return vtime_later(audit->last_change_us, last_event_us) + DAY_US +
           RUNS_BEFORE_STALLED * audit->longest_runtime_us;
}
