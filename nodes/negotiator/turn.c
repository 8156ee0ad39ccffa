/* One submitter's turn: its requests in the schedd's order, until they or its share run out. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"

/* The turn as it goes. */
struct progress {
    struct turn *turn;
    ARRAY(uint32_t) rejected_autoclusters;
    bool held_back_by_limit;
};

static void tell_schedd(struct negotiator *negotiator, const struct submitter *submitter,
                        struct mail mail)
{
    node_post(
        &negotiator->node,
        (struct route){.to = {submitter->schedd, DAEMON_SCHEDD}, .connection = CONNECTION_KEPT},
        mail);
}

static const struct ad *with_submitter_standing(const struct ad *job,
                                                const struct customer *customer)
{
    struct ad *request = ad_create(job);
    ad_set(request, NAME("SubmitterUserPrio"), REAL_VALUE(effective_priority(customer)));
    ad_set(request, NAME("SubmittorPrio"), REAL_VALUE(effective_priority(customer)));
    ad_set(request, NAME("SubmitterUserResourcesInUse"), REAL_VALUE(customer->weight_held));
    ad_set(request, NAME("SubmitterNegotiatingGroup"), STRING_VALUE("<none>"));
    ad_set(request, NAME("SubmitterAutoregroup"), BOOLEAN_VALUE(false));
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

static void send_match(struct negotiator *negotiator, const struct submitter *submitter,
                       const Wire__Request *request, const struct candidate *candidate)
{
    const struct offer *offer = candidate->offer;
    node_spend(&negotiator->node, COST_MATCH);
    node_record(
        &negotiator->node,
        PLAIN_MAIL(&(Wire__SlotMatched){
            WIRE_TYPE(slot_matched), .cycle = negotiator->cycle_number, .schedd = submitter->schedd,
            .cluster = request->cluster, .proc = request->proc, .slot = offer->listing->key,
            .claim = offer->listing->claims[offer->claims_spent],
            .pre_job_rank = candidate->keys[KEY_PRE_JOB_RANK], .rank = candidate->keys[KEY_RANK],
            .post_job_rank = candidate->keys[KEY_POST_JOB_RANK]}));
    Wire__Match match = {WIRE_TYPE(match),
                         .submitter = submitter->customer->name,
                         .pool = submitter->pool,
                         .cluster = request->cluster,
                         .proc = request->proc,
                         .claim = offer->listing->claims[offer->claims_spent],
                         .cycle = negotiator->cycle_number};
    tell_schedd(negotiator, submitter, MAIL_WITH_AD(offer->ad, &match));
}

/* A partitionable slot is billed whole until the next cycle sees what was really carved from it. */
static void charge(struct negotiator *negotiator, struct turn *turn,
                   const struct candidate *candidate)
{
    const struct offer *offer = candidate->offer;
    const char *slot = offer->listing->key;
    if (offer->claims_spent) {
        slot = string_format("%s#%zu", slot, offer->claims_spent);
    }
    accountant_charge(&negotiator->accountant, turn->submitter->customer, slot, candidate->cost,
                      node_unix_time(&negotiator->node));
    turn->used += candidate->cost;
    negotiator->cycle.pie_left -= candidate->cost;
}

static void reject(struct negotiator *negotiator, struct progress *progress,
                   const Wire__Request *request, bool by_limit)
{
    ARRAY_PUSH(progress->rejected_autoclusters, request->autocluster);
    progress->held_back_by_limit |= by_limit;
    node_record(&negotiator->node,
                PLAIN_MAIL(&(Wire__RequestRejected){
                    WIRE_TYPE(request_rejected), .cycle = negotiator->cycle_number,
                    .schedd = progress->turn->submitter->schedd, .cluster = request->cluster,
                    .proc = request->proc,
                    .reason = by_limit ? WIRE__REQUEST_REJECTED__REASON__SUBMITTER_LIMIT
                                       : WIRE__REQUEST_REJECTED__REASON__NO_MATCH}));
}

/* Returns how many of the request's jobs were dealt with: all that are left, if it was rejected. */
static int64_t match_once(struct negotiator *negotiator, struct progress *progress,
                          const Wire__Request *request, const struct ad *job)
{
    struct turn *turn = progress->turn;
    if (turn->used >= turn->limit) {
        /* Only a startd's RANK could still win the job a slot, by preempting. */
        reject(negotiator, progress, request, negotiator->cycle.slots_left > 0);
        return request->count;
    }
    struct candidate *candidate = match_list_next(negotiator, turn, request, job);
    if (!candidate) {
        reject(negotiator, progress, request, negotiator->cycle.match_list.beyond_share.count > 0);
        return request->count;
    }
    send_match(negotiator, turn->submitter, request, candidate);
    charge(negotiator, turn, candidate);
    match_list_take(negotiator, candidate, job);
    return jobs_served(negotiator, job, candidate->offer->ad);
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
    if (policy->consider_preemption && negotiator->cycle.spin == 1) {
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
            with_submitter_standing(first_job, progress->turn->submitter->customer);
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

bool turn_take(struct negotiator *negotiator, struct turn *turn)
{
    const struct submitter *submitter = turn->submitter;
    const Wire__Requests *list = submitter->requests->body;
    size_t batch_size = (size_t)negotiator->policy.request_list_size;
    struct progress progress = {.turn = turn};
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
    ARRAY_FREE(progress.rejected_autoclusters);
    return turn->used >= turn->limit || progress.held_back_by_limit;
}
