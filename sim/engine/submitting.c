/* The Submit message: a batch's jobs, with what each will take to run. */
#include "sim/engine/state.h"

#include "proto/base/random.h"

struct draft {
    const struct scenario_batch *batch;
    size_t batch_index;
    uint64_t seed; /* The batch's own, so that no change elsewhere alters what is drawn. */
    Wire__Submit message;
    const struct ad **ads;
    struct arena arena;
};

static void draft_begin(struct draft *draft, const struct scenario *scenario, size_t batch_index,
                        int32_t cluster, size_t count)
{
    const struct scenario_batch *batch = &scenario->batches.items[batch_index];
    *draft = (struct draft){batch, batch_index,
                            .seed = random_derive(scenario->seed, "batch", batch_index)};
    draft->ads = arena_allocate(&draft->arena, count, sizeof *draft->ads);
    draft->message = (Wire__Submit){
        WIRE_TYPE(submit),
        .cluster = cluster,
        .runtime_at_mips = batch->runtime_at_mips,
        .n_runtimes_us = count,
        .runtimes_us = arena_allocate(&draft->arena, count, sizeof(int64_t)),
        .transfer_kib = batch->transfer_kib,
        .realm = batch->transfer_kib ? (uint32_t)scenario->hosts.items[batch->schedd].realm : 0};
}

static void draft_send(struct draft *draft, struct engine *engine, vtime_us at_us)
{
    size_t count = draft->message.n_runtimes_us;
    deliver_from_engine(engine, node_number(draft->batch->schedd, DAEMON_SCHEDD), at_us,
                        (struct mail){&draft->message, draft->ads, count});
    if (draft->batch->keep_idle) {
        top_ups_enter(engine, draft->batch_index, draft->message.cluster, count, at_us);
    }
}

static vtime_us draw_between(struct random *random, vtime_us least_us, vtime_us most_us)
{
    return least_us + (vtime_us)random_below(random, (uint64_t)(most_us - least_us) + 1);
}

/* Of the batch's `nth` job, which has run for `age_us` already. */
static vtime_us runtime_of(const struct scenario_batch *batch, size_t nth, vtime_us age_us,
                           struct random *random)
{
    if (batch->runtimes_us.count) {
        return batch->runtimes_us.items[nth % batch->runtimes_us.count];
    }
    return draw_between(random, vtime_later(batch->shortest_runtime_us, age_us),
                        batch->longest_runtime_us);
}

static void add_running_jobs(struct draft *draft, const struct scenario *scenario)
{
    Wire__Submit *message = &draft->message;
    struct random random = {random_derive(draft->seed, "ages", 0)};
    message->running =
        arena_allocate(&draft->arena, message->n_runtimes_us, sizeof *message->running);
    ARRAY_EACH (jobs, draft->batch->running) {
        for (size_t i = 0; i < jobs->count; i++) {
            Wire__RunningJob *job = arena_allocate(&draft->arena, 1, sizeof *job);
            *job = (Wire__RunningJob){
                WIRE_TYPE(running_job),
                .host = scenario->hosts.items[jobs->host].name,
                .slot_id = jobs->slot_id,
                .started_us = -draw_between(&random, jobs->youngest_us, jobs->oldest_us),
                .pool = jobs->pool,
                .line = jobs->where.line,
                .column = jobs->where.column};
            message->running[message->n_running++] = job;
        }
    }
}

void submit_planned(struct engine *engine, const struct scenario_submission *submission,
                    vtime_us at_us)
{
    struct draft draft;
    Wire__Submit *message = &draft.message;
    size_t count = submission->submitted.jobs.count;
    draft_begin(&draft, engine->scenario, submission->batch, submission->cluster, count);
    if (draft.batch->running.count) {
        add_running_jobs(&draft, engine->scenario);
    }
    struct random random = {random_derive(draft.seed, "runtimes", (uint64_t)submission->at_us)};
    for (size_t proc = 0; proc < count; proc++) {
        vtime_us age_us = proc < message->n_running ? -message->running[proc]->started_us : 0;
        draft.ads[proc] = submission->submitted.jobs.items[proc].ad;
        message->runtimes_us[proc] =
            runtime_of(draft.batch, submission->jobs_before + proc, age_us, &random);
    }
    draft_send(&draft, engine, at_us);
    arena_free(&draft.arena);
}

static const struct ad *job_like(const struct ad *model, int32_t cluster, size_t proc,
                                 int64_t unix_time)
{
    struct ad *ad = ad_copy(model);
    ad_set(ad, NAME("ClusterId"), INTEGER_VALUE(cluster));
    ad_set(ad, NAME("ProcId"), INTEGER_VALUE((int64_t)proc));
    ad_set(ad, NAME("QDate"), INTEGER_VALUE(unix_time));
    ad_set(ad, NAME("EnteredCurrentStatus"), INTEGER_VALUE(unix_time));
    return ad;
}

void submit_more(struct engine *engine, const struct scenario_submission *model, int32_t cluster,
                 size_t first, size_t count, vtime_us at_us)
{
    const struct scenario *scenario = engine->scenario;
    size_t model_count = model->submitted.jobs.count;
    struct draft draft;
    draft_begin(&draft, scenario, model->batch, cluster, count);
    Wire__TopUp top_up = {WIRE_TYPE(top_up),
                          .submission = (uint32_t)(model - scenario->submissions.items),
                          .first_proc = (uint32_t)(first % model_count),
                          .asks_for_cycle = 2 * count >= draft.batch->keep_idle};
    draft.message.top_up = &top_up;
    for (size_t proc = 0; proc < count; proc++) {
        struct random random = {random_derive(draft.seed, "top-up", first + proc)};
        draft.ads[proc] =
            job_like(model->submitted.jobs.items[(first + proc) % model_count].ad, cluster, proc,
                     scenario->start_time + vtime_whole_seconds(at_us));
        draft.message.runtimes_us[proc] = runtime_of(draft.batch, first + proc, 0, &random);
    }
    draft_send(&draft, engine, at_us);
    for (size_t proc = 0; proc < count; proc++) {
        ad_release(draft.ads[proc]);
    }
    arena_free(&draft.arena);
}
