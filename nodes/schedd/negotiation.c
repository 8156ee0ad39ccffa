/* The schedd's side of a submitter's turn. No job is reserved for a pool: of several negotiators,
 * the first whose match arrives wins. */
#include "nodes/schedd/state.h"

#include "nodes/schedd/autocluster.h"

/* A pool may negotiate for this long after it was last sent the submitter's ad, whatever the flock
 * level is by then. HTCondor has no knob for it. */
#define NEGOTIATION_WINDOW_US (1200 * SECOND_US)

struct request_list {
    ARRAY(Wire__Request) requests;
    ARRAY(const struct ad *) jobs;
};

static void add_request(struct request_list *list, const struct job *job, size_t count)
{
    ARRAY_PUSH(list->requests,
               (Wire__Request){WIRE_TYPE(request), .cluster = job->cluster, .proc = job->proc,
                               .autocluster = job->autocluster, .count = (uint32_t)count});
    ARRAY_PUSH(list->jobs, job->ad);
}

/* Consecutive jobs of one autocluster make one request. */
static void add_stretch(const struct schedd *schedd, const struct submitter *submitter,
                        const struct stretch *stretch, struct request_list *list)
{
    struct job *const *next = &submitter->line.items[stretch->first_idle];
    if (schedd->policy.request_each_job) {
        for (size_t added = 0; added < stretch->idle_count; next++) {
            if ((*next)->state == JOB_IDLE) {
                add_request(list, *next, 1);
                added++;
            }
        }
        return;
    }
    if (!list->requests.count || ARRAY_LAST(list->requests).autocluster != stretch->autocluster) {
        add_request(list, *next, 0);
    }
    size_t count = ARRAY_LAST(list->requests).count + stretch->idle_count;
    size_t allowed = starts_allowed(schedd);
    ARRAY_LAST(list->requests).count = (uint32_t)(count < allowed ? count : allowed);
}

static void list_requests(struct schedd *schedd, struct submitter *submitter, const char *pool,
                          const char *constraint_text, struct request_list *list)
{
    if (!starts_allowed(schedd)) {
        return;
    }
    const struct expression *constraint =
        constraint_text[0] ? expression_parse_trusted(constraint_text) : NULL;
    queue_sort(&schedd->queue, submitter);
    ARRAY_EACH (stretch, submitter->stretches) {
        const struct job *job = stretch_first_idle(submitter, stretch);
        if (job && job_may_use_pool(schedd, job, pool) &&
            (!constraint ||
             value_is_true(evaluate(schedd->node.evaluator, constraint, job->ad, NULL)))) {
            add_stretch(schedd, submitter, stretch, list);
        }
    }
    expression_release(constraint);
}

static void request_list_free(struct request_list *list)
{
    ARRAY_FREE(list->requests);
    ARRAY_FREE(list->jobs);
}

/* NULL if the submitter or the pool is not known here. */
static struct submitter *find_turn(const struct schedd *schedd, const char *name, const char *pool,
                                   uint32_t *level)
{
    return pool_level(schedd, pool, level) ? queue_submitter(&schedd->queue, name) : NULL;
}

void on_negotiate(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__Negotiate *negotiate = input->mail->body;
    uint32_t level = 0;
    struct submitter *submitter = find_turn(schedd, negotiate->submitter, negotiate->pool, &level);
    if (!submitter ||
        input->now_us - standing_at(submitter, level)->advertised_us > NEGOTIATION_WINDOW_US) {
        node_reply(node, input,
                   PLAIN_MAIL(&(Wire__Requests){WIRE_TYPE(requests), .id = negotiate->id,
                                                .refused = true}));
        return;
    }
    schedd->wants_negotiation = false;
    if (autoclusters_learn(schedd->queue.autoclusters, negotiate->significant_attributes)) {
        queue_forget_autoclusters(&schedd->queue);
    }
    struct standing *standing = standing_at(submitter, level);
    standing->matches_taken = 0;
    standing->job_constraint = string_intern(negotiate->job_constraint);

    struct request_list list = {0};
    list_requests(schedd, submitter, negotiate->pool, negotiate->job_constraint, &list);
    Wire__Requests reply = {WIRE_TYPE(requests), .id = negotiate->id,
                            .n_requests = list.requests.count,
                            .requests = memory_allocate(list.requests.count, sizeof(void *))};
    for (size_t i = 0; i < list.requests.count; i++) {
        reply.requests[i] = &list.requests.items[i];
    }
    node_reply(node, input, (struct mail){&reply, list.jobs.items, list.jobs.count});
    free(reply.requests);
    request_list_free(&list);
}

/* Every match of a request names its first job, so all but the first go through pick_job. A match
 * that finds no job is dropped, and nobody is told. So is a match to a machine that is asleep. */
void on_match(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__Match *match = input->mail->body;
    const struct ad *slot = input->mail->ads[0];
    uint32_t level = 0;
    struct submitter *submitter = find_turn(schedd, match->submitter, match->pool, &level);
    if (!submitter || !starts_allowed(schedd) || !match->claim) {
        return;
    }
    struct grant grant = {.submitter = submitter,
                          .pool = schedd->pools.items[level].tag,
                          .negotiator = input->peer.host,
                          .cycle = match->cycle,
                          .limits = string_intern(ad_text(slot, NAME("MatchedConcurrencyLimits"))),
                          .has_rank = true};
    struct job *named = queue_job(&schedd->queue, match->cluster, match->proc);
    struct job *job = named->state == JOB_IDLE ? named : pick_job(schedd, &grant, slot);
    if (!job) {
        return;
    }
    bool ranked_for_it =
        queue_autocluster(&schedd->queue, job) == queue_autocluster(&schedd->queue, named);
    Wire__JobPlaced__Via via =
        ranked_for_it ? WIRE__JOB_PLACED__VIA__NEGOTIATED : WIRE__JOB_PLACED__VIA__REMATCHED;
    if (claim_request(schedd, &grant, (struct offer){match->claim, slot, via, match}, job)) {
        standing_at(submitter, level)->matches_taken++;
    }
}

static bool has_jobs_to_offer(struct schedd *schedd, struct submitter *submitter, uint32_t level)
{
    struct request_list list = {0};
    list_requests(schedd, submitter, schedd->pools.items[level].tag,
                  standing_at(submitter, level)->job_constraint, &list);
    bool any = list.requests.count > 0;
    request_list_free(&list);
    return any;
}

/* One rejection leaves the turn unsatisfied, even if leftovers go on to take every job. */
void on_end_negotiate(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__EndNegotiate *end = input->mail->body;
    uint32_t level = 0;
    struct submitter *submitter = find_turn(schedd, end->submitter, end->pool, &level);
    if (!submitter || (!end->rejections && !standing_at(submitter, level)->matches_taken)) {
        return;
    }
    bool all_served =
        end->prefetched ? !has_jobs_to_offer(schedd, submitter, level) : end->saw_every_request;
    flock_after_turn(schedd, submitter, level, !end->rejections && all_served);
}
