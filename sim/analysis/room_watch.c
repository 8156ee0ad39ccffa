#include "sim/analysis/room_watch.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/better_room.h"
#include "sim/analysis/pool_map.h"

#define WATCH_US MINUTE_US

/* A placement to judge, or the end of a run, which gives its spare place back. */
struct pending {
    vtime_us at_us;
    size_t job;
    bool is_end;
};

struct job_watch {
    const struct ad *dynamic_slot; /* Of a reused claim, until its placement has been judged. */
    struct slot_history *spare_slot;
    struct amounts *spare_place;
};

/* A time during which two realms could not reach each other. */
struct cut {
    size_t realms[2];
    vtime_us from_us;
    vtime_us to_us; /* VTIME_NEVER while it lasts. */
};

struct room_watch {
    struct results *results;
    struct room_finder finder;
    struct slot_histories slots;
    struct job_watch *jobs;
    ARRAY(struct pending) pending;
    size_t next_pending;
    ARRAY(struct cut) cuts;
};

/* One placement under judgement. */
struct question {
    const struct room_watch *watch;
    const struct job_result *job; /* As the standard has it, like the pools. */
    const struct pool_map *pools;
    const struct run *run;
    vtime_us until_us;
};

struct room_watch *room_watch_create(struct results *results)
{
    struct room_watch *watch = memory_allocate(1, sizeof *watch);
    watch->results = results;
    room_finder_init(&watch->finder, results->scenario->seed);
    watch->jobs = memory_allocate(results->index.job_count, sizeof *watch->jobs);
    slot_histories_init(&watch->slots, results->scenario->hosts.count);
    return watch;
}

void room_watch_destroy(struct room_watch *watch)
{
    for (size_t job = 0; job < watch->results->index.job_count; job++) {
        ad_release(watch->jobs[job].dynamic_slot);
        free(watch->jobs[job].spare_place);
    }
    free(watch->jobs);
    slot_histories_free(&watch->slots);
    room_finder_free(&watch->finder);
    ARRAY_FREE(watch->pending);
    ARRAY_FREE(watch->cuts);
    free(watch);
}

/* A reused dynamic slot is ranked as its machine would have been had the claim been given back,
 * since a Rank such as Memory would otherwise put any other machine above it. */
static double own_rank(struct room_watch *watch, const struct question *question,
                       const struct ad *dynamic_slot)
{
    const struct run *run = question->run;
    const struct slot_history *slot = watch->slots.hosts[run->host].items[run->slot_id - 1];
    struct ad *ad = ad_create(slot->current->ad);
    if (dynamic_slot && slot->partitionable) {
        struct amounts whole = amounts_in_slot(slot->set, dynamic_slot);
        struct amounts room = slot_least_free(slot, run->placed_us);
        amounts_add(slot->set, &whole, &room, 1);
        amounts_publish(slot->set, &whole, ad);
    }
    double rank = rank_of(watch->finder.evaluator, question->job->ad, ad);
    ad_release(ad);
    return rank;
}

static bool lies_between(const struct cut *cut, size_t one, size_t other)
{
    return (cut->realms[0] == one && cut->realms[1] == other) ||
           (cut->realms[0] == other && cut->realms[1] == one);
}

static bool is_within_reach(const void *context, size_t machine)
{
    const struct question *question = context;
    const struct room_watch *watch = question->watch;
    const struct scenario_host *hosts = watch->results->scenario->hosts.items;
    ARRAY_EACH (cut, watch->cuts) {
        if (cut->from_us <= question->until_us && cut->to_us > question->run->placed_us &&
            lies_between(cut, hosts[question->job->schedd].realm, hosts[machine].realm)) {
            return false;
        }
    }
    return pool_reach(question->pools, question->job->schedd, machine) != REACH_NONE;
}

static void look_for_better(struct room_watch *watch, const struct question *question,
                            struct job_watch *job, struct passed_over *passed_over)
{
    struct room_search search = {.job = question->job->ad,
                                 .own_host = question->run->host,
                                 .until_us = question->until_us,
                                 .is_within_reach = is_within_reach,
                                 .context = question,
                                 .rank = passed_over->own_rank};
    room_finder_search(&watch->finder, &watch->slots, &search);
    if (!search.best) {
        return;
    }
    *passed_over = (struct passed_over){search.best->host, search.best->slot_id, search.rank,
                                        passed_over->own_rank};
    slot_speak_for(&watch->slots, search.best, &search.place, 1);
    job->spare_slot = search.best;
    job->spare_place = memory_allocate(1, sizeof *job->spare_place);
    *job->spare_place = search.place;
}

static void judge(struct room_watch *watch, size_t job_number, struct run *run)
{
    struct job_watch *job = &watch->jobs[job_number];
    const struct results *standard = watch->results->standard;
    size_t model = watch->results->jobs[job_number].model;
    if (!standard || !standard->jobs[model].ad) {
        standard = watch->results;
    }
    struct question question = {.watch = watch,
                                .job = &standard->jobs[model],
                                .pools = standard->pools,
                                .run = run,
                                .until_us = vtime_earlier(run->placed_us + WATCH_US, run->end_us)};
    slot_histories_advance(&watch->slots, run->placed_us);
    evaluator_set_time(watch->finder.evaluator,
                       watch->results->scenario->start_time + vtime_whole_seconds(run->placed_us));
    run->passed_over.rank = run->passed_over.own_rank =
        own_rank(watch, &question, job->dynamic_slot);
    ad_release(job->dynamic_slot);
    job->dynamic_slot = NULL;

    if (job_ranks_machines(question.job->ad)) {
        look_for_better(watch, &question, job, &run->passed_over);
    }
}

static void give_place_back(struct room_watch *watch, struct job_watch *job)
{
    if (job->spare_place) {
        slot_speak_for(&watch->slots, job->spare_slot, job->spare_place, -1);
        free(job->spare_place);
        job->spare_place = NULL;
    }
}

/* A placement that the startd refused has no run, and is not judged. */
static void settle(struct room_watch *watch, const struct pending *pending)
{
    give_place_back(watch, &watch->jobs[pending->job]);
    ARRAY_EACH (run, watch->results->jobs[pending->job].runs) {
        if (!pending->is_end && run_was_placed(run) && run->placed_us == pending->at_us) {
            judge(watch, pending->job, run);
        }
    }
}

static void settle_before(struct room_watch *watch, vtime_us before_us)
{
    while (watch->next_pending < watch->pending.count &&
           watch->pending.items[watch->next_pending].at_us < before_us) {
        settle(watch, &watch->pending.items[watch->next_pending++]);
    }
    slot_histories_advance(&watch->slots, before_us);
    if (watch->next_pending > watch->pending.count / 2) {
        watch->pending.count -= watch->next_pending;
        memmove(watch->pending.items, watch->pending.items + watch->next_pending,
                watch->pending.count * sizeof *watch->pending.items);
        watch->next_pending = 0;
    }
}

static void on_slot_changed(void *context, const struct observation *observation)
{
    slot_histories_add(&((struct room_watch *)context)->slots, observation);
}

static void on_job_placed(void *context, const struct observation *observation)
{
    struct room_watch *watch = context;
    const Wire__JobPlaced *placed = observation->mail->body;
    size_t job =
        job_number(&watch->results->index, observation->host, placed->cluster, placed->proc);
    ad_release(watch->jobs[job].dynamic_slot);
    watch->jobs[job].dynamic_slot =
        placed->via == WIRE__JOB_PLACED__VIA__REUSED ? ad_retain(observation->mail->ads[0]) : NULL;
    ARRAY_PUSH(watch->pending, (struct pending){.at_us = observation->at_us, .job = job});
}

void room_watch_end_run(struct room_watch *watch, size_t job, vtime_us at_us)
{
    ARRAY_PUSH(watch->pending, (struct pending){at_us, job, true});
}

static void on_run_ended(void *context, const struct observation *observation)
{
    struct room_watch *watch = context;
    const Wire__RunEnded *ended = observation->mail->body;
    size_t job = job_number_at(&watch->results->index, ended->schedd, ended->cluster, ended->proc);
    room_watch_end_run(watch, job, observation->at_us);
}

static void follow_faults(struct room_watch *watch, const struct observation *observation)
{
    const size_t *realms = observation->realms;
    if (observation->kind == OBSERVED_CRASH) {
        slot_histories_crash(&watch->slots, observation->host, observation->at_us);
    } else if (observation->kind == OBSERVED_PARTITION) {
        ARRAY_PUSH(watch->cuts,
                   (struct cut){{realms[0], realms[1]}, observation->at_us, VTIME_NEVER});
    } else if (observation->kind == OBSERVED_HEAL) {
        ARRAY_EACH (cut, watch->cuts) {
            if (lies_between(cut, realms[0], realms[1])) {
                cut->to_us = vtime_earlier(cut->to_us, observation->at_us);
            }
        }
    }
}

void room_watch_observe(struct room_watch *watch, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__slot_changed__descriptor, on_slot_changed},
        {&wire__job_placed__descriptor, on_job_placed},
        {&wire__run_ended__descriptor, on_run_ended},
        {0},
    };
    settle_before(watch, observation->at_us - WATCH_US);
    observation_dispatch(HANDLERS, watch, observation);
    follow_faults(watch, observation);
}

void room_watch_finish(struct room_watch *watch)
{
    settle_before(watch, VTIME_NEVER);
}
