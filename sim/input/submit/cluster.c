#include "sim/input/submit/cluster.h"

#include "proto/base/hash.h"

enum {
    MOST_UNSHARED_MIB = 1024,
    BYTES_PER_VALUE = 64, /* Besides its text. */
};

struct shape {
    struct submitted_job job; /* Its ad has no ProcId. */
    UT_hash_handle hh;
    char signature[];
};

void cluster_init(struct cluster *cluster, struct description *description,
                  struct submission *submission, struct error *error)
{
    *cluster = (struct cluster){.submission = submission};
    draft_init(&cluster->draft, description, error);
}

static void shape_destroy(struct shape *shape)
{
    ad_release(shape->job.ad);
    free(shape);
}

static void forget_statement(struct cluster *cluster)
{
    HASH_DESTROY(cluster->shapes, shape_destroy);
    ad_release(cluster->latest_details);
    cluster->latest_details = NULL;
    cluster->latest_shape = NULL;
    cluster->shape_needs.count = 0;
    cluster->detail_needs.count = 0;
}

void cluster_restart(struct cluster *cluster)
{
    ad_release(cluster->first_job);
    cluster->first_job = NULL;
}

void cluster_free(struct cluster *cluster)
{
    forget_statement(cluster);
    cluster_restart(cluster);
    draft_free(&cluster->draft);
    ARRAY_FREE(cluster->clauses.list);
    ARRAY_FREE(cluster->shape_needs);
    ARRAY_FREE(cluster->detail_needs);
    text_free(&cluster->latest_signature);
    text_free(&cluster->signature);
}

void cluster_begin_statement(struct cluster *cluster, struct location where)
{
    forget_statement(cluster);
    job_ad_begin_statement(&cluster->draft, where);
}

static bool same_clause(const struct requirement_clause *one,
                        const struct requirement_clause *other)
{
    return strcmp(one->text, other->text) == 0 && strcmp(one->setting, other->setting) == 0 &&
           one->origin.where.file == other->origin.where.file &&
           one->origin.where.line == other->origin.where.line;
}

static bool has_clauses(const struct submission *submission, const struct submitted_job *job,
                        const struct clauses *clauses)
{
    bool same = job->clause_count == clauses->list.count;
    for (size_t i = 0; same && i < job->clause_count; i++) {
        same =
            same_clause(&submission->clauses.items[job->first_clause + i], &clauses->list.items[i]);
    }
    return same;
}

/* Returns a job with no ad yet. It shares the previous job's clauses if it can. */
static struct submitted_job keep_clauses(struct cluster *cluster)
{
    struct submission *submission = cluster->submission;
    struct submitted_job job = {NULL, submission->clauses.count, cluster->clauses.list.count};
    if (submission->jobs.count &&
        has_clauses(submission, &ARRAY_LAST(submission->jobs), &cluster->clauses)) {
        job.first_clause = ARRAY_LAST(submission->jobs).first_clause;
        return job;
    }
    ARRAY_EACH (clause, cluster->clauses.list) {
        clause->text = string_intern(clause->text);
        clause->reason = string_intern(clause->reason);
        clause->setting = string_intern(clause->setting);
        ARRAY_PUSH(submission->clauses, *clause);
    }
    return job;
}

static void sign(struct cluster *cluster, const dependencies *needs, struct text *signature)
{
    struct draft *draft = &cluster->draft;
    draft->failed =
        draft->failed || !description_sign(draft->description, needs, signature, draft->error);
}

/* The number of jobs alone does not bound their size. */
static void count_layer(struct cluster *cluster, const dependencies *needs,
                        const struct text *signature)
{
    cluster->unshared_bytes += needs->count * BYTES_PER_VALUE + signature->length;
    if (cluster->unshared_bytes > (size_t)MOST_UNSHARED_MIB << 20) {
        draft_fail(
            &cluster->draft, (struct setting){0}, "Queue fewer jobs, or let them differ in less.",
            "the values that differ from job to job come to more than %d MiB", MOST_UNSHARED_MIB);
    }
}

static void sign_shape(struct cluster *cluster)
{
    sign(cluster, &cluster->shape_needs, &cluster->signature);
    if (cluster->draft.needs_process) {
        text_append(&cluster->signature, cluster->draft.description->counters[COUNTER_PROCESS]);
    }
}

static const struct shape *find_or_make_shape(struct cluster *cluster)
{
    struct text *signature = &cluster->signature;
    struct shape *shape = NULL;
    sign_shape(cluster);
    HASH_FIND(hh, cluster->shapes, text_string(signature), signature->length, shape);
    if (shape) {
        return shape;
    }
    draft_begin_layer(&cluster->draft, cluster->first_job, &cluster->shape_needs);
    job_ad_fill_shape(&cluster->draft, &cluster->clauses);
    sign_shape(cluster); /* Making it may have shown that it needs more. */
    count_layer(cluster, &cluster->shape_needs, signature);
    shape = memory_allocate(1, sizeof *shape + signature->length);
    memcpy(shape->signature, text_string(signature), signature->length);
    shape->job = keep_clauses(cluster);
    shape->job.ad = draft_end_layer(&cluster->draft);
    HASH_ADD_KEYPTR(hh, cluster->shapes, shape->signature, signature->length, shape);
    return shape;
}

static bool details_are_unchanged(struct cluster *cluster)
{
    sign(cluster, &cluster->detail_needs, &cluster->signature);
    return cluster->signature.length == cluster->latest_signature.length &&
           memcmp(text_string(&cluster->signature), text_string(&cluster->latest_signature),
                  cluster->signature.length) == 0;
}

static struct submitted_job make_later_job(struct cluster *cluster)
{
    const struct shape *shape = find_or_make_shape(cluster);
    if (shape != cluster->latest_shape || !details_are_unchanged(cluster)) {
        draft_begin_layer(&cluster->draft, shape->job.ad, &cluster->detail_needs);
        job_ad_fill_details(&cluster->draft);
        ad_release(cluster->latest_details);
        cluster->latest_details = draft_end_layer(&cluster->draft);
        cluster->latest_shape = shape;
        sign(cluster, &cluster->detail_needs, &cluster->latest_signature);
        count_layer(cluster, &cluster->detail_needs, &cluster->latest_signature);
    }
    struct submitted_job job = shape->job;
    job.ad = cluster->latest_details;
    return job;
}

static struct submitted_job make_first_job(struct cluster *cluster)
{
    draft_begin_layer(&cluster->draft, NULL, NULL);
    job_ad_fill_shape(&cluster->draft, &cluster->clauses);
    job_ad_fill_details(&cluster->draft);
    struct submitted_job job = keep_clauses(cluster);
    job.ad = cluster->first_job = draft_end_layer(&cluster->draft);
    return job;
}

bool cluster_add_job(struct cluster *cluster)
{
    struct draft *draft = &cluster->draft;
    description_set_counter(draft->description, COUNTER_PROCESS, (size_t)draft->process);
    description_begin_job(draft->description);
    draft->first = !cluster->first_job;
    struct submitted_job job = draft->first ? make_first_job(cluster) : make_later_job(cluster);
    struct ad *own = ad_create_with_room(job.ad, 2); /* The schedd adds User. */
    ad_set(own, NAME("ProcId"), INTEGER_VALUE(draft->process));
    job.ad = own;
    ARRAY_PUSH(cluster->submission->jobs, job);
    draft->process++;
    return !draft->failed;
}
