#include "nodes/schedd/queue.h"

#include "nodes/node/ad_facts.h"
#include "nodes/schedd/autocluster.h"

struct submitter *queue_submitter(const struct queue *queue, const char *name)
{
    struct submitter *submitter = NULL;
    HASH_FIND_STR(queue->submitters, name, submitter);
    return submitter;
}

struct submitter *queue_add_submitter(struct queue *queue, const char *name)
{
    struct submitter *submitter = memory_allocate(1, sizeof *submitter);
    submitter->name = string_intern(name);
    submitter->number = HASH_COUNT(queue->submitters);
    submitter->absence_told_us = VTIME_NEVER;
    HASH_ADD_KEYPTR(hh, queue->submitters, submitter->name, strlen(name), submitter);
    return submitter;
}

struct job *queue_add_cluster(struct queue *queue, int32_t cluster, size_t count)
{
    struct cluster added = {cluster, memory_allocate(count, sizeof(struct job)), count};
    size_t place = queue->clusters.count;
    ARRAY_PUSH(queue->clusters, added);
    for (; place && queue->clusters.items[place - 1].id > cluster; place--) {
        queue->clusters.items[place] = queue->clusters.items[place - 1];
    }
    queue->clusters.items[place] = added;
    return added.jobs;
}

static int compare_with_cluster(const void *id, const void *cluster)
{
    return COMPARE(*(const int32_t *)id, ((const struct cluster *)cluster)->id);
}

struct job *queue_job(const struct queue *queue, int32_t cluster, int32_t proc)
{
    const struct cluster *found = bsearch(&cluster, queue->clusters.items, queue->clusters.count,
                                          sizeof *found, compare_with_cluster);
    return &found->jobs[proc];
}

void queue_enter(struct job *job)
{
    const struct name *const names[JOB_PRIORITY_COUNT] = {NAME("PreJobPrio1"), NAME("PreJobPrio2"),
                                                          NAME("JobPrio"), NAME("PostJobPrio1"),
                                                          NAME("PostJobPrio2")};
    for (size_t i = 0; i < JOB_PRIORITY_COUNT; i++) {
        job->priorities[i] = (int32_t)ad_integer(job->ad, names[i]);
    }
    job->state = JOB_GONE;
    queue_set_state(job, job_is_held(job->ad) ? JOB_HELD : JOB_IDLE);
}

static void put_in_line(struct job *job)
{
    struct submitter *submitter = job->submitter;
    if (!job->in_line) {
        job->in_line = submitter->needs_sorting = true;
        ARRAY_PUSH(submitter->line, job);
    } else if (!submitter->needs_sorting) {
        struct stretch *stretch = &submitter->stretches.items[job->stretch];
        stretch->idle_count++;
        stretch->first_idle = job->place < stretch->first_idle ? job->place : stretch->first_idle;
    }
}

void queue_set_state(struct job *job, enum job_state state)
{
    struct submitter *submitter = job->submitter;
    if (job->state == JOB_IDLE && !submitter->needs_sorting) {
        submitter->stretches.items[job->stretch].idle_count--;
    }
    submitter->held_count -= job->state == JOB_HELD;
    submitter->held_count += state == JOB_HELD;
    job->state = state;
    if (state == JOB_IDLE) {
        put_in_line(job);
    } else if (state == JOB_GONE) {
        ad_release(job->ad);
        job->ad = NULL;
    }
}

void queue_replace_ad(struct queue *queue, struct job *job, const struct ad *ad)
{
    uint32_t before = job->autocluster;
    ad_release(job->ad);
    job->ad = ad;
    job->autocluster = 0;
    if (!before || queue_autocluster(queue, job) != before) {
        job->submitter->needs_sorting = true;
    }
}

static int compare_jobs(const void *one_job, const void *other_job)
{
    const struct job *one = *(struct job *const *)one_job;
    const struct job *other = *(struct job *const *)other_job;
    for (size_t i = 0; i < JOB_PRIORITY_COUNT; i++) {
        if (one->priorities[i] != other->priorities[i]) {
            return COMPARE(other->priorities[i], one->priorities[i]);
        }
    }
    return one->cluster != other->cluster ? COMPARE(one->cluster, other->cluster)
                                          : COMPARE(one->proc, other->proc);
}

static void keep_only_idle_jobs(struct submitter *submitter)
{
    size_t kept = 0;
    ARRAY_EACH (job, submitter->line) {
        (*job)->in_line = (*job)->state == JOB_IDLE;
        if ((*job)->in_line) {
            submitter->line.items[kept++] = *job;
        }
    }
    submitter->line.count = kept;
}

uint32_t queue_autocluster(const struct queue *queue, struct job *job)
{
    if (!job->autocluster && job->ad) {
        job->autocluster = autocluster_of(queue->autoclusters, job->ad);
    }
    return job->autocluster;
}

void queue_sort(struct queue *queue, struct submitter *submitter)
{
    if (!submitter->needs_sorting) {
        return;
    }
    keep_only_idle_jobs(submitter);
    ARRAY_SORT(submitter->line, compare_jobs);
    submitter->stretches.count = 0;
    for (size_t place = 0; place < submitter->line.count; place++) {
        struct job *job = submitter->line.items[place];
        uint32_t autocluster = queue_autocluster(queue, job);
        if (!submitter->stretches.count ||
            ARRAY_LAST(submitter->stretches).autocluster != autocluster) {
            ARRAY_PUSH(submitter->stretches,
                       (struct stretch){.first_idle = place, .autocluster = autocluster});
        }
        ARRAY_LAST(submitter->stretches).idle_count++;
        job->stretch = submitter->stretches.count - 1;
        job->place = place;
    }
    submitter->needs_sorting = false;
}

struct job *stretch_first_idle(const struct submitter *submitter, struct stretch *stretch)
{
    if (!stretch->idle_count) {
        return NULL;
    }
    while (submitter->line.items[stretch->first_idle]->state != JOB_IDLE) {
        stretch->first_idle++;
    }
    return submitter->line.items[stretch->first_idle];
}

void queue_forget_autoclusters(struct queue *queue)
{
    ARRAY_EACH (cluster, queue->clusters) {
        for (size_t proc = 0; proc < cluster->count; proc++) {
            cluster->jobs[proc].autocluster = 0;
            cluster->jobs[proc].submitter->needs_sorting = true;
        }
    }
}

static void free_submitter(struct submitter *submitter)
{
    ARRAY_FREE(submitter->line);
    ARRAY_FREE(submitter->stretches);
    ARRAY_FREE(submitter->standings);
    free(submitter);
}

void queue_clear(struct queue *queue)
{
    ARRAY_EACH (cluster, queue->clusters) {
        for (size_t proc = 0; proc < cluster->count; proc++) {
            ad_release(cluster->jobs[proc].ad);
        }
        free(cluster->jobs);
    }
    ARRAY_FREE(queue->clusters);
    HASH_DESTROY(queue->submitters, free_submitter);
    autoclusters_destroy(queue->autoclusters);
}
