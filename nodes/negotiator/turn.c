/* One submitter's turn: its requests in the schedd's order, until they or its share run out. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"

/* The turn as it goes. */
struct progress {
    struct turn *turn;
    ARRAY(uint32_t) rejected_autoclusters;
    bool held_back_by_limit;
};

static const char *negotiating_group(const struct negotiator *negotiator)
{
    const struct group *group = negotiator->cycle.pie.group;
    return (group ? group : groups_root(&negotiator->accountant.groups))->name;
}

static const struct ad *with_submitter_standing(const struct negotiator *negotiator,
                                                const struct ad *job,
                                                const struct customer *customer)
{
    const struct groups *groups = &negotiator->accountant.groups;
    struct ad *request = ad_create(job);
    ad_set(request, NAME("SubmitterUserPrio"), REAL_VALUE(effective_priority(customer)));
    ad_set(request, NAME("SubmittorPrio"), REAL_VALUE(effective_priority(customer)));
    ad_set(request, NAME("SubmitterUserResourcesInUse"), REAL_VALUE(customer->weight_held));
    ad_set(request, NAME("SubmitterNegotiatingGroup"), STRING_VALUE(negotiating_group(negotiator)));
    ad_set(request, NAME("SubmitterAutoregroup"),
           BOOLEAN_VALUE(groups->any_autoregroup && !negotiator->cycle.pie.group));
    if (groups_are_configured(groups)) {
        ad_set(request, NAME("SubmitterGroup"), STRING_VALUE(customer->group->name));
        ad_set(request, NAME("SubmitterGroupResourcesInUse"), REAL_VALUE(customer->group->usage));
        ad_set(request, NAME("SubmitterGroupQuota"), REAL_VALUE(customer->group->quota));
    }
    return request;
}

static int64_t times_it_fits(struct evaluator *evaluator, const struct ad *job,
                             const struct ad *slot, const struct name *request,
                             const struct name *resource)
{
    int64_t wanted = value_to_integer(evaluate_attribute(evaluator, request, job, slot), 1);
    return ad_integer(slot, resource) / (wanted < 1 ? 1 : wanted);
}

/* NEGOTIATOR_DEPTH_FIRST counts on the schedd to fill the slot from its leftovers. */
static int64_t jobs_served(struct negotiator *negotiator, const struct ad *job,
                           const struct ad *slot)
{
    if (!negotiator->policy.depth_first) {
        return 1;
    }
    struct evaluator *evaluator = negotiator->node.evaluator;
    int64_t by_cpus = times_it_fits(evaluator, job, slot, NAME("RequestCpus"), NAME("Cpus"));
    int64_t by_memory = times_it_fits(evaluator, job, slot, NAME("RequestMemory"), NAME("Memory"));
    int64_t fitting = by_cpus < by_memory ? by_cpus : by_memory;
    return fitting < 1 ? 1 : fitting;
}

static Wire__RequestRejected__Reason reason_for_rejection(const struct cycle *cycle, bool rank_only)
{
    const struct match_list *list = &cycle->match_list;
    if (list->full_limit) {
        return WIRE__REQUEST_REJECTED__REASON__CONCURRENCY_LIMIT;
    }
    if (list->spared.count) {
        return WIRE__REQUEST_REJECTED__REASON__PREEMPTION_REQUIREMENTS;
    }
    return list->beyond_share.count || (rank_only && cycle->slots_left)
               ? WIRE__REQUEST_REJECTED__REASON__SUBMITTER_LIMIT
               : WIRE__REQUEST_REJECTED__REASON__NO_MATCH;
}

static void reject(struct negotiator *negotiator, struct progress *progress,
                   const Wire__Request *request)
{
    const struct match_list *list = &negotiator->cycle.match_list;
    const struct submitter *submitter = progress->turn->submitter;
    bool rank_only = turn_is_rank_only(progress->turn);
    ARRAY_PUSH(progress->rejected_autoclusters, request->autocluster);
    progress->held_back_by_limit |= list->beyond_share.count > 0;
    Wire__RequestRejected record = {WIRE_TYPE(request_rejected),
                                    .cycle = negotiator->cycle_number,
                                    .schedd = submitter->schedd,
                                    .cluster = request->cluster,
                                    .proc = request->proc,
                                    .reason = reason_for_rejection(&negotiator->cycle, rank_only),
                                    .submitter = submitter->customer->name,
                                    .rank_only = rank_only};
    if (list->full_limit) {
        record.limit = list->full_limit->name;
        record.limit_used = list->full_limit->used;
        record.limit_size = list->full_limit->size;
    }
    node_record(&negotiator->node, PLAIN_MAIL(&record));
}

/* Returns how many of the request's jobs were dealt with: all that are left, if it was rejected. */
static int64_t match_once(struct negotiator *negotiator, struct progress *progress,
                          const Wire__Request *request, const struct ad *job)
{
    struct candidate *candidate = match_list_next(negotiator, progress->turn, request, job);
    if (!candidate) {
        reject(negotiator, progress, request);
        return request->count;
    }
    match_make(negotiator, progress->turn, request, candidate, job);
    match_list_take(negotiator, candidate, job);
    return jobs_served(negotiator, job, candidate_ad(candidate));
}

static bool was_rejected(const struct progress *progress, uint32_t autocluster)
{
    ARRAY_EACH (rejected, progress->rejected_autoclusters) {
        if (*rejected == autocluster) {
            return true;
        }
    }
    return false;
}

/* The first spin carries on past the limit, in case a startd's RANK prefers the job. */
static bool must_stop(const struct negotiator *negotiator, const struct progress *progress)
{
    const struct policy *policy = &negotiator->policy;
    if (policy->consider_preemption && negotiator->cycle.pie.spin == 1) {
        return false;
    }
    return progress->turn->used >= progress->turn->limit ||
           (progress->held_back_by_limit && !policy->consider_preemption &&
            !policy->use_slot_weights);
}

/* Returns whether it got to the end of the request. */
static bool serve_request(struct negotiator *negotiator, struct progress *progress,
                          const Wire__Request *request, const struct ad *first_job)
{
    for (int64_t served = 0; served < request->count;) {
        if (must_stop(negotiator, progress)) {
            return false;
        }
        const struct ad *job =
            with_submitter_standing(negotiator, first_job, progress->turn->submitter->customer);
        served += match_once(negotiator, progress, request, job);
        ad_release(job);
    }
    return true;
}

/* Between requests the negotiator serves commands. A RESCHEDULE read then is lost, since the end of
 * the cycle sets the timer afresh, and it mutes later ones until the next cycle. */
static void serve_commands(struct negotiator *negotiator)
{
    negotiator->reschedule_pending |= negotiator->reschedule_unread;
    negotiator->reschedule_unread = false;
}

static void record_turn(struct negotiator *negotiator, const struct turn *turn, double held,
                        bool finished)
{
    const struct customer *customer = turn->submitter->customer;
    node_record(&negotiator->node,
                PLAIN_MAIL(&(Wire__TurnTaken){
                    WIRE_TYPE(turn_taken), .cycle = negotiator->cycle_number,
                    .schedd = turn->submitter->schedd, .submitter = customer->name,
                    .group = negotiating_group(negotiator), .spin = negotiator->cycle.pie.spin,
                    .real_priority = customer->real_priority,
                    .priority = effective_priority(customer), .share = turn->share, .held = held,
                    .limit = fmin(turn->idle_limit, negotiator->cycle.pool_weight),
                    .matched = turn->used, .cut_short = !finished}));
}

bool turn_take(struct negotiator *negotiator, struct turn *turn)
{
    struct submitter *submitter = turn->submitter;
    double held = submitter->customer->weight_held;
    const Wire__Requests *list = submitter->requests->body;
    size_t batch_size = (size_t)negotiator->policy.request_list_size;
    struct progress progress = {.turn = turn};
    bool has_share = !must_stop(negotiator, &progress);
    serve_commands(negotiator);
    bool finished = true;
    for (size_t i = 0; i < list->n_requests && finished; i++) {
        if (i && batch_size && i % batch_size == 0) {
            negotiator->node.busy_until_us =
                node_free_at(&negotiator->node) + submitter->round_trip_us;
        }
        finished =
            was_rejected(&progress, list->requests[i]->autocluster) ||
            serve_request(negotiator, &progress, list->requests[i], submitter->requests->ads[i]);
    }
    tell_schedd(
        negotiator, submitter,
        PLAIN_MAIL(&(Wire__EndNegotiate){
            WIRE_TYPE(end_negotiate), .submitter = submitter->customer->name,
            .pool = submitter->pool, .rejections = (uint32_t)progress.rejected_autoclusters.count,
            .saw_every_request = finished && !must_stop(negotiator, &progress),
            .prefetched = negotiator->policy.prefetch_requests}));
    if (has_share) {
        submitter->had_turn = true;
        record_turn(negotiator, turn, held, finished);
    }
    ARRAY_FREE(progress.rejected_autoclusters);
    return turn->used >= turn->limit || progress.held_back_by_limit;
}
