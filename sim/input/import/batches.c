/* Gathers jobs into batches: one for each cluster or, if that makes too many, for each kind. */
#include "sim/input/import/batch.h"

#include "sim/input/import/steps.h"
#include "sim/input/import/yaml_text.h"

#include <math.h>

enum {
    MOST_UNFOLDED_BATCHES = 100,
    LARGEST_CLUSTER_ID = 1000000000,
};

typedef ARRAY(struct submitted_group) group_list;
typedef ARRAY(struct batch) batch_list;

/* A trace's jobs may span machines, which a vanilla job cannot. */
static void leave_out_too_large(struct survey *survey)
{
    struct size largest = {0};
    ARRAY_EACH (host, survey->hosts) {
        ARRAY_EACH (slot, (*host)->slots) {
            largest.cpus = fmax(largest.cpus, (*slot)->size.cpus);
            largest.memory = fmax(largest.memory, (*slot)->size.memory);
        }
    }
    ARRAY_EACH (job, survey->jobs) {
        if (job->origin == FROM_TRACE && !job->obstacle &&
            (job->request.cpus > largest.cpus || job->request.memory > largest.memory)) {
            job->obstacle = "of a trace too large for any one slot; parallel jobs are not modelled";
        }
    }
}

void jobs_drop_unplayable(struct survey *survey)
{
    leave_out_too_large(survey);
    size_t kept = 0;
    ARRAY_EACH (job, survey->jobs) {
        if (job->obstacle) {
            note_count(survey, NOTE_IGNORED, "job", job->obstacle);
        } else {
            survey->jobs.items[kept++] = *job;
        }
    }
    survey->jobs.count = kept;
}

static void set_times(struct survey *survey)
{
    int64_t trace_start = INT64_MAX;
    ARRAY_EACH (job, survey->jobs) {
        if (job->origin == FROM_TRACE && job->submitted < trace_start) {
            trace_start = job->submitted;
        }
    }
    ARRAY_EACH (job, survey->jobs) {
        int64_t submitted = job->origin == FROM_SUBMIT_FILE ? survey->now : job->submitted;
        if (job->origin == FROM_TRACE) {
            job->at_seconds = job->submitted - trace_start;
        } else if (survey->replays && submitted > survey->start_time && !job_starts_running(job)) {
            job->at_seconds = submitted - survey->start_time;
        }
    }
}

static int compare_kinds(const struct job *one, const struct job *other)
{
    int order = COMPARE(one->origin, other->origin);
    if (!order && one->schedd != other->schedd) {
        order = compare_naturally(one->schedd->name, other->schedd->name);
    }
    order = order || one->owner == other->owner ? order : strcmp(one->owner, other->owner);
    return order || one->description == other->description
               ? order
               : strcmp(one->description, other->description);
}

static int compare_submissions(const struct job *one, const struct job *other)
{
    int order = compare_kinds(one, other);
    order = order ? order : COMPARE(one->at_seconds, other->at_seconds);
    return order ? order : COMPARE(one->cluster, other->cluster);
}

static int compare_jobs(const void *left, const void *right)
{
    const struct job *one = left;
    const struct job *other = right;
    int order = compare_submissions(one, other);
    order = order ? order : COMPARE(job_starts_running(other), job_starts_running(one));
    return order ? order : COMPARE(one->proc, other->proc);
}

static void find_groups(struct survey *survey, group_list *groups)
{
    groups->count = 0;
    ARRAY_SORT(survey->jobs, compare_jobs);
    ARRAY_EACH (job, survey->jobs) {
        if (!groups->count || compare_submissions(ARRAY_LAST(*groups).jobs, job)) {
            ARRAY_PUSH(*groups, (struct submitted_group){.jobs = job});
        }
        ARRAY_LAST(*groups).count++;
        ARRAY_LAST(*groups).idle_count += job->state == JOB_IDLE;
    }
}

/* Like clusters of one moment become the first of them, in which their jobs keep their order. */
static void merge_clusters(struct survey *survey)
{
    ARRAY_EACH (job, survey->jobs) {
        job->proc = job - survey->jobs.items;
        if (job->proc && job[-1].at_seconds == job->at_seconds && !compare_kinds(job - 1, job)) {
            job->cluster = job[-1].cluster;
        }
    }
}

static bool stands_alone(const struct survey *survey, const struct submitted_group *group)
{
    return job_starts_running(group->jobs) || (survey->request->steady && group->idle_count);
}

static int compare_groups(const void *left, const void *right)
{
    const struct submitted_group *one = left;
    const struct submitted_group *other = right;
    int order = compare_kinds(one->jobs, other->jobs);
    order = order ? order : COMPARE(one->count, other->count);
    return order ? order : COMPARE(one->jobs->at_seconds, other->jobs->at_seconds);
}

static void find_batches(const struct survey *survey, const group_list *groups, bool folds,
                         batch_list *batches)
{
    const struct submitted_group *last = NULL;
    ARRAY_EACH (group, *groups) {
        if (!folds || !last || compare_kinds(last->jobs, group->jobs) ||
            last->count != group->count || stands_alone(survey, last) ||
            stands_alone(survey, group)) {
            ARRAY_PUSH(*batches, (struct batch){.groups = group});
        }
        ARRAY_LAST(*batches).group_count++;
        last = group;
    }
}

static int compare_batches(const void *left, const void *right)
{
    const struct job *one = ((const struct batch *)left)->groups->jobs;
    const struct job *other = ((const struct batch *)right)->groups->jobs;
    int order = COMPARE(one->at_seconds, other->at_seconds);
    order = order ? order : COMPARE(one->origin, other->origin);
    order = order ? order : compare_job_ids(one, other);
    return order ? order : compare_kinds(one, other);
}

/* Ids have to rise on each schedd, and a batch without one takes the next. */
static void keep_cluster_ids(batch_list *batches)
{
    struct word_map last_ids = {0};
    ARRAY_EACH (batch, *batches) {
        const struct job *job = batch->groups->jobs;
        size_t *last = &word_map_entry(&last_ids, job->schedd->name)->count;
        bool is_free = job->cluster > (int64_t)*last && job->cluster <= LARGEST_CLUSTER_ID;
        *last = job->origin == FROM_DUMP && is_free ? (size_t)job->cluster : *last + 1;
        batch->cluster =
            job->origin == FROM_DUMP && *last <= LARGEST_CLUSTER_ID ? (int64_t)*last : 0;
    }
    word_map_free(&last_ids);
}

int64_t batches_write(struct survey *survey, struct text *out)
{
    group_list groups = {0};
    batch_list batches = {0};
    set_times(survey);
    find_groups(survey, &groups);
    bool folds = groups.count > MOST_UNFOLDED_BATCHES;
    if (folds) {
        merge_clusters(survey);
        find_groups(survey, &groups);
        ARRAY_SORT(groups, compare_groups);
    }
    find_batches(survey, &groups, folds, &batches);
    ARRAY_SORT(batches, compare_batches);
    if (batches.count == groups.count) {
        keep_cluster_ids(&batches);
    }
    int64_t until_seconds = 0;
    text_append(out, batches.count ? "\njobs:\n" : "");
    ARRAY_EACH (batch, batches) {
        int64_t needed = batch_write(survey, batch, out);
        until_seconds = needed > until_seconds ? needed : until_seconds;
    }
    ARRAY_FREE(groups);
    ARRAY_FREE(batches);
    return until_seconds;
}
