/* machines-busy: at a job's placement no better machine had room, and that was mostly the doing of
 * other batches. A batch that fills the better machines itself got what its Rank asked for. */
#include "sim/diagnosis/finders.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/report/phrases.h"

struct ranked_slot {
    size_t host;
    size_t index; /* Among its host's slots. */
    double rank;
};

/* The slots that would suit a batch's latest kind of job if they were empty, best first. */
struct batch_view {
    const struct attribute *rank; /* With `requirements`, tells when the kind has changed. */
    const struct attribute *requirements;
    ARRAY(struct ranked_slot) slots;
    uint32_t *jobs_on_host; /* NULL until it has placed a job. */
};

struct job_view {
    size_t host;             /* Plus 1, while it holds a slot. */
    vtime_us crowded_out_us; /* The placement at which that happened. */
    size_t best_host;        /* Plus 1; 0 if it never was. */
};

struct busy_watch {
    struct inquiry *inquiry;
    struct batch_view *batches;
    struct job_view *jobs;
    uint32_t *jobs_on_host;
};

struct busy_watch *busy_watch_create(struct inquiry *inquiry)
{
    const struct results *results = inquiry->trial.results;
    struct busy_watch *watch = memory_allocate(1, sizeof *watch);
    *watch = (struct busy_watch){
        inquiry, memory_allocate(results->scenario->batches.count, sizeof *watch->batches),
        memory_allocate(results->index.job_count, sizeof *watch->jobs),
        memory_allocate(results->scenario->hosts.count, sizeof *watch->jobs_on_host)};
    return watch;
}

void busy_watch_destroy(struct busy_watch *watch)
{
    if (!watch) {
        return;
    }
    for (size_t batch = 0; batch < watch->inquiry->trial.scenario->batches.count; batch++) {
        ARRAY_FREE(watch->batches[batch].slots);
        free(watch->batches[batch].jobs_on_host);
    }
    free(watch->batches);
    free(watch->jobs);
    free(watch->jobs_on_host);
    free(watch);
}

static int best_first(const void *one_slot, const void *other_slot)
{
    const struct ranked_slot *one = one_slot;
    const struct ranked_slot *other = other_slot;
    if (one->rank != other->rank) {
        return COMPARE(other->rank, one->rank);
    }
    return one->host != other->host ? COMPARE(one->host, other->host)
                                    : COMPARE(one->index, other->index);
}

static void rank_slots(struct inquiry *inquiry, const struct job_result *job,
                       struct batch_view *view)
{
    const struct attribute *rank = ad_find(job->ad, NAME("Rank"));
    const struct attribute *requirements = ad_find(job->ad, NAME("Requirements"));
    if (rank == view->rank && requirements == view->requirements) {
        return;
    }
    view->rank = rank;
    view->requirements = requirements;
    view->slots.count = 0;
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        struct known_host *machine = &inquiry->machines.hosts[host];
        for (size_t i = 0; i < machine->slots.count &&
                           pool_reach(inquiry->trial.results->pools, job->schedd, host);
             i++) {
            const struct ad *slot = slot_emptied(&machine->slots.items[i]);
            if (ads_match(inquiry->evaluator, slot, job->ad)) {
                ARRAY_PUSH(view->slots, (struct ranked_slot){
                                            host, i, rank_of(inquiry->evaluator, job->ad, slot)});
            }
        }
    }
    ARRAY_SORT(view->slots, best_first);
}

static bool is_crowded_out(struct busy_watch *watch, const struct job_result *job,
                           struct known_slot *own)
{
    struct inquiry *inquiry = watch->inquiry;
    struct batch_view *view = &watch->batches[job->batch];
    rank_slots(inquiry, job, view);
    double own_rank = rank_of(inquiry->evaluator, job->ad, slot_emptied(own));
    size_t ours = 0;
    size_t all = 0;
    size_t counted_host = NO_HOST;
    for (size_t i = 0; i < view->slots.count && view->slots.items[i].rank > own_rank; i++) {
        const struct ranked_slot *better = &view->slots.items[i];
        if (slot_has_room(inquiry,
                          &inquiry->machines.hosts[better->host].slots.items[better->index],
                          job->ad)) {
            return false;
        }
        if (better->host != counted_host) {
            counted_host = better->host;
            ours += view->jobs_on_host[better->host];
            all += watch->jobs_on_host[better->host];
        }
    }
    return all - ours > ours;
}

static void release_slot(struct busy_watch *watch, size_t job)
{
    size_t host = watch->jobs[job].host;
    if (host) {
        watch->jobs_on_host[host - 1]--;
        watch->batches[watch->inquiry->trial.results->jobs[job].batch].jobs_on_host[host - 1]--;
        watch->jobs[job].host = 0;
    }
}

static void on_job_placed(void *context, const struct observation *observation)
{
    struct busy_watch *watch = context;
    const struct results *results = watch->inquiry->trial.results;
    const Wire__JobPlaced *placed = observation->mail->body;
    size_t number = job_number(&results->index, observation->host, placed->cluster, placed->proc);
    const struct job_result *job = &results->jobs[number];
    struct batch_view *batch = &watch->batches[job->batch];
    size_t host = host_named(results->scenario, slot_name_host(placed->slot));
    if (!batch->jobs_on_host) {
        batch->jobs_on_host =
            memory_allocate(results->scenario->hosts.count, sizeof *batch->jobs_on_host);
    }
    release_slot(watch, number);
    struct known_slot *own =
        &watch->inquiry->machines.hosts[host].slots.items[slot_name_id(placed->slot) - 1];
    if (run_was_placed(&ARRAY_LAST(job->runs)) && job_ranks_machines(job->ad) &&
        is_crowded_out(watch, job, own)) {
        watch->jobs[number].crowded_out_us = observation->at_us;
        watch->jobs[number].best_host = batch->slots.items[0].host + 1;
    }
    watch->jobs[number].host = host + 1;
    watch->jobs_on_host[host]++;
    batch->jobs_on_host[host]++;
}

static void on_job_unplaced(void *context, const struct observation *observation)
{
    struct busy_watch *watch = context;
    const Wire__JobUnplaced *job = observation->mail->body;
    release_slot(watch, job_number(&watch->inquiry->trial.results->index, observation->host,
                                   job->cluster, job->proc));
}

static void on_run_ended(void *context, const struct observation *observation)
{
    struct busy_watch *watch = context;
    const Wire__RunEnded *run = observation->mail->body;
    release_slot(watch, job_number_at(&watch->inquiry->trial.results->index, run->schedd,
                                      run->cluster, run->proc));
}

void busy_watch_observe(struct busy_watch *watch, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__job_placed__descriptor, on_job_placed},
        {&wire__job_unplaced__descriptor, on_job_unplaced},
        {&wire__run_ended__descriptor, on_run_ended},
        {0},
    };
    observation_dispatch(HANDLERS, watch, observation);
}

static void count_job(struct diagnosis *diagnosis, const struct job_result *job,
                      const struct run *run, size_t best_host)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    struct cause *cause = cause_for(diagnosis, CAUSE_MACHINES_BUSY);
    cause_add_batch(cause, job->batch);
    if (cause->jobs++ == 0) {
        ARRAY_PUSH(cause->evidence,
                   string_format("Job %s ran on %s. At %s no machine that it ranks higher, such as "
                                 "%s, had room for it.",
                                 job_label(scenario, job), name_of_host(scenario, run->host),
                                 duration_phrase(run->placed_us),
                                 name_of_host(scenario, best_host)));
    }
}

void find_busy_machines(struct diagnosis *diagnosis, const struct busy_watch *watch)
{
    const struct results *results = diagnosis->trial.results;
    bool found = false;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_view *view = &watch->jobs[number];
        ARRAY_EACH (run, results->jobs[number].runs) {
            if (view->best_host && run->placed_us == view->crowded_out_us &&
                run->passed_over.host == NO_HOST) {
                count_job(diagnosis, &results->jobs[number], run, view->best_host - 1);
                found = true;
            }
        }
    }
    if (found) {
        struct cause *cause = cause_for(diagnosis, CAUSE_MACHINES_BUSY);
        cause->summary = string_format("%s found the better machines taken by other batches.",
                                       counted(cause->jobs, "job"));
    }
}
