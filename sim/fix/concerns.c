/* Which kinds of trouble a scenario has, and for which batches: by the causes that were found, and
 * by the figures in the user's goal. */
#include "sim/fix/steps.h"

#include "nodes/node/ad_facts.h"
#include "sim/fix/remedy.h"
#include "sim/report/phrases.h"

#include <strings.h>

static const enum concern CONCERNS[CAUSE_COUNT] = {
    [CAUSE_HOME_POOL_FIRST] = CONCERN_PLACEMENT,
    [CAUSE_CLAIM_REUSE] = CONCERN_PLACEMENT,
    [CAUSE_PRE_JOB_RANK] = CONCERN_PLACEMENT,
    [CAUSE_LEFTOVER_RACE] = CONCERN_PLACEMENT,
    [CAUSE_NOT_OFFERED] = CONCERN_PLACEMENT,
    [CAUSE_ONE_MATCH_PER_MACHINE] = CONCERN_PLACEMENT,
    [CAUSE_PADDED_STRING] = CONCERN_WISH,
    [CAUSE_SUBMIT_HOST_PLATFORM] = CONCERN_WISH,
    [CAUSE_SUBMIT_HOST_FILESYSTEM] = CONCERN_WISH,
    [CAUSE_OFFLINE_RANKED_FIRST] = CONCERN_OFFLINE,
    [CAUSE_DEFRAG_RATE_ROUNDS_TO_ZERO] = CONCERN_DEFRAG,
    [CAUSE_DEFRAG_SMALL_MACHINES_COUNT] = CONCERN_DEFRAG,
    [CAUSE_EVICTED_BY_PRIORITY] = CONCERN_EVICTION,
    [CAUSE_EVICTED_BY_MACHINE_RANK] = CONCERN_EVICTION,
    [CAUSE_EVICTED_BY_DRAIN] = CONCERN_EVICTION,
    [CAUSE_EVICTED_BY_MACHINE_POLICY] = CONCERN_EVICTION,
    [CAUSE_MACHINES_BUSY] = CONCERN_BUSY,
};

static bool needs_portable(enum cause_code code)
{
    return code == CAUSE_SUBMIT_HOST_PLATFORM || code == CAUSE_SUBMIT_HOST_FILESYSTEM;
}

static void leave_out(struct repair *repair, const struct cause *cause, const char *why)
{
    ARRAY_PUSH(repair->untouched, string_format("%s (%s): %s", cause_name(cause->code),
                                                counted(cause->jobs, "job"), why));
}

static void concern_ranking_batches(struct repair *repair)
{
    const struct results *results = repair->diagnosis.trial.results;
    for (size_t number = 0; number < results->submitted_count; number++) {
        if (job_ranks_machines(results->jobs[number].ad)) {
            index_list_add(&repair->concerned[CONCERN_PLACEMENT], results->jobs[number].batch);
        }
    }
}

static bool has_note(const struct repair *repair, const char *codes, const char *group)
{
    ARRAY_EACH (note, repair->diagnosis.notes) {
        const char *knob = group && note->settings.count ? note->settings.items[0].name : "";
        size_t prefix = strlen(knob) - strlen(group ? group : "");
        if (strstr(codes, note->code) &&
            (!group || (prefix < strlen(knob) && strcasecmp(knob + prefix, group) == 0))) {
            return true;
        }
    }
    return false;
}

/* A drain that throws out a job of over half a machine undoes what drains are for. */
static bool loses_big_job(const struct results *results, const struct job_result *job)
{
    ARRAY_EACH (run, job->runs) {
        if (run->eviction.rule == WIRE__RULE__DRAIN && run->cpus > 1 &&
            2 * run->cpus > (double)results->scenario->hosts.items[run->host].cpus) {
            return true;
        }
    }
    return false;
}

/* Drains are made for the largest jobs; smaller ones that wait get room as others end. */
static void keep_largest(const struct results *results, index_list *batches)
{
    double *cores = memory_allocate(results->scenario->batches.count, sizeof *cores);
    double most = 0;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (index_list_has(batches, job->batch)) {
            cores[job->batch] = fmax(cores[job->batch], job_cores(job));
            most = fmax(most, cores[job->batch]);
        }
    }
    for (size_t i = batches->count; i-- > 0;) {
        if (2 * cores[batches->items[i]] <= most) {
            ARRAY_REMOVE(*batches, i);
        }
    }
    free(cores);
}

/* Outages and quotas displace no job, so the diagnosis has only notes on them. They concern the
 * batches that waited for longer than a cycle takes to come. */
static void concern_waiting_batch(struct repair *repair, size_t batch)
{
    const struct scenario *scenario = repair->scenario;
    const struct job_result *job = first_job(standard_results(repair), batch);
    json_t *figures = json_array_get(json_object_get(repair->before.mean, "batch"), batch);
    bool waits =
        job && FIGURE(figures, "mean_wait") > vtime_seconds(negotiation_interval(scenario));
    bool meets_fault = waits && scenario->events.count &&
                       job->submitted_us >= scenario->events.items[0].at_us &&
                       (FIGURE(figures, "stalled") > 0 || has_note(repair, OUTAGE_NOTES, NULL));
    if (meets_fault || FIGURE(figures, "lost_runs") > 0) {
        index_list_add(&repair->concerned[CONCERN_OUTAGE], batch);
    }
    if (waits && has_note(repair, QUOTA_NOTES, job_group(job))) {
        index_list_add(&repair->concerned[CONCERN_QUOTA], batch);
    }
}

static bool shares_full_pool(const struct repair *repair)
{
    const index_list *big = &repair->concerned[CONCERN_DEFRAG];
    const index_list *below_quota = &repair->concerned[CONCERN_QUOTA];
    size_t batch = 0;
    json_t *figures = NULL;
    json_array_foreach (json_object_get(repair->before.mean, "batch"), batch, figures) {
        if (!index_list_has(big, batch) && !index_list_has(below_quota, batch) &&
            FIGURE(figures, "started") > 0 &&
            FIGURE(figures, "started") < FIGURE(figures, "submitted")) {
            return big->count || below_quota->count;
        }
    }
    return false;
}

static void concern_jobs(struct repair *repair)
{
    const struct results *results = repair->diagnosis.trial.results;
    for (size_t number = 0; number < results->submitted_count; number++) {
        if (loses_big_job(results, &results->jobs[number])) {
            index_list_add(&repair->concerned[CONCERN_DEFRAG], results->jobs[number].batch);
        }
    }
    keep_largest(results, &repair->concerned[CONCERN_DEFRAG]);
    for (size_t batch = 0; batch < repair->scenario->batches.count; batch++) {
        concern_waiting_batch(repair, batch);
    }
    ARRAY_EACH (note, repair->diagnosis.notes) {
        if (strcmp(note->code, "never-fits") == 0 && !repair->concerned[CONCERN_WISH].count) {
            ARRAY_PUSH(repair->untouched, string_format("%s (%s): %s", note->code,
                                                        counted(note->jobs, "job"), note->summary));
        }
    }
}

/* Evictions, and then busy machines, are policy at work: the symptom only if nothing else is. */
static void set_aside(struct repair *repair, enum concern concern, const char *advice)
{
    bool has_other = false;
    for (enum concern other = 0; other < concern; other++) {
        has_other = has_other || repair->concerned[other].count;
    }
    ARRAY_EACH (cause, repair->diagnosis.causes) {
        if (has_other && CONCERNS[cause->code] == concern) {
            leave_out(repair, cause, advice);
            repair->concerned[concern].count = 0;
        }
    }
}

/* Removing one cause of placement uncovers the next, perhaps in another batch. */
void concerns_find(struct repair *repair)
{
    ARRAY_EACH (cause, repair->diagnosis.causes) {
        if (needs_portable(cause->code) && !repair->request.portable) {
            leave_out(repair, cause,
                      "only you can know whether the jobs would run there. If so, add --portable.");
            continue;
        }
        enum concern concern = CONCERNS[cause->code];
        repair->is_a_race = repair->is_a_race || cause->code == CAUSE_LEFTOVER_RACE ||
                            cause->code == CAUSE_HOME_POOL_FIRST;
        ARRAY_EACH (batch, cause->batches) {
            index_list_add(&repair->concerned[concern], *batch);
        }
        if (concern == CONCERN_WISH || concern == CONCERN_PLACEMENT) {
            concern_ranking_batches(repair);
        }
    }
    if (repair->correction_count) {
        ARRAY_EACH (batch, repair->remedies.items[0].edits.items[0].targets) {
            index_list_add(&repair->concerned[CONCERN_WISH], *batch);
        }
        concern_ranking_batches(repair);
    }
    concern_jobs(repair);
    repair->shares_full_pool = shares_full_pool(repair);
    if (!repair->request.goal) {
        set_aside(repair, CONCERN_EVICTION,
                  "to protect a group, give --goal 'group.NAME.evictions == 0'.");
        set_aside(
            repair, CONCERN_BUSY,
            "Rank sorts only what is free. To wait for the best, give --goal 'second_best == 0'.");
    }
}

static bool is_in_slice(const struct repair *repair, size_t batch, const char *const *keys)
{
    const struct scenario *scenario = repair->scenario;
    const struct scenario_batch *entry = &scenario->batches.items[batch];
    const struct job_result *job = first_job(standard_results(repair), batch);
    if (!job || !keys[1] || !keys[2]) {
        return job != NULL;
    }
    if (strcmp(keys[0], "batch") == 0) {
        return strtoul(keys[1], NULL, 10) == batch;
    }
    if (strcmp(keys[0], "group") == 0) {
        return job_is_in_group(job, keys[1]);
    }
    const char *realm = scenario->realms.items[scenario->hosts.items[entry->schedd].realm];
    return strcmp(strcmp(keys[0], "owner") == 0 ? entry->owner : realm, keys[1]) == 0;
}

/* The user's goal brings in the remedies that bear on its figures, for the jobs that it names. */
void concerns_follow_goal(struct repair *repair)
{
    static const struct {
        const char *figures;
        enum concern concern;
    } BEARINGS[] = {
        {"passed_over passed_over_share second_best starts_in share_in starts_on",
         CONCERN_PLACEMENT},
        {"evictions lost_work", CONCERN_EVICTION},
        {"usage usage_share share mean_wait median_wait longest_wait started completed",
         CONCERN_QUOTA},
        {"lost_runs lost_work mean_wait median_wait longest_wait stalled", CONCERN_OUTAGE},
    };
    repair->concerned[CONCERN_EVICTION].count = 0;
    for (size_t i = 0; i < COUNT_OF(BEARINGS); i++) {
        word_list figures = {0};
        word_list_split(&figures, BEARINGS[i].figures);
        index_list named = {0};
        ARRAY_EACH (measure, repair->goal.measures) {
            const char *figure = measure->keys[2] ? measure->keys[2] : measure->keys[0];
            for (size_t batch = 0; batch < repair->scenario->batches.count; batch++) {
                if (word_list_contains(&figures, figure) &&
                    is_in_slice(repair, batch, measure->keys)) {
                    index_list_add(&named, batch);
                }
            }
        }
        if (named.count) {
            ARRAY_FREE(repair->concerned[BEARINGS[i].concern]);
            repair->concerned[BEARINGS[i].concern] = named;
        }
        ARRAY_FREE(figures);
    }
}
