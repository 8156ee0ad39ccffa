/* Fair share. Each spin divides the pool among the submitters still in play, in inverse proportion
 * to their priorities; those who are done drop out, and the next spin hands their share on. */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/ad_facts.h"

#include <float.h>

/* Submitters that tie are ordered by LastHeardFrom modulo this prime. */
enum {
    TIE_MODULUS = 1009
};

static double share_limit(const struct negotiator *negotiator, const struct submitter *submitter)
{
    if (negotiator->policy.ignore_user_priorities) {
        return DBL_MAX;
    }
    const struct cycle *cycle = &negotiator->cycle;
    double share =
        cycle->worst_priority / (effective_priority(submitter->customer) * cycle->share_total);
    return fmax(0, share * cycle->pool_weight - submitter->customer->weight_held);
}

static bool is_first_of_its_name(const struct cycle *cycle, size_t index)
{
    const struct submitter *submitter = cycle->submitters.items[index];
    for (size_t i = 0; i < index; i++) {
        if (((const struct submitter *)cycle->submitters.items[i])->customer ==
            submitter->customer) {
            return false;
        }
    }
    return true;
}

static void cut_pie(struct negotiator *negotiator)
{
    struct cycle *cycle = &negotiator->cycle;
    cycle->worst_priority = cycle->share_total = cycle->pie_left = 0;
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        const struct submitter *submitter = cycle->submitters.items[i];
        cycle->worst_priority =
            fmax(cycle->worst_priority, effective_priority(submitter->customer));
    }
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        const struct submitter *submitter = cycle->submitters.items[i];
        if (is_first_of_its_name(cycle, i)) {
            cycle->share_total += cycle->worst_priority / effective_priority(submitter->customer);
        }
    }
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        struct submitter *submitter = cycle->submitters.items[i];
        double limit = share_limit(negotiator, submitter);
        double held = submitter->customer->weight_held;
        submitter->starvation = held + limit > 0 ? held / (held + limit) : FLT_MAX;
        cycle->pie_left += limit;
    }
}

static bool goes_first(const void *one_submitter, const void *other_submitter)
{
    const struct submitter *one = one_submitter;
    const struct submitter *other = other_submitter;
    if (effective_priority(one->customer) != effective_priority(other->customer)) {
        return effective_priority(one->customer) < effective_priority(other->customer);
    }
    if (one->starvation != other->starvation) {
        return one->starvation < other->starvation;
    }
    return ad_integer(one->ad, NAME("LastHeardFrom")) % TIE_MODULUS <
           ad_integer(other->ad, NAME("LastHeardFrom")) % TIE_MODULUS;
}

static void drop_submitters_without_idle_jobs(struct cycle *cycle)
{
    for (size_t i = cycle->submitters.count; i-- > 0;) {
        if (!((const struct submitter *)cycle->submitters.items[i])->has_idle_jobs) {
            ARRAY_REMOVE(cycle->submitters, i);
        }
    }
}

static void ask_for_requests(struct negotiator *negotiator, struct submitter *submitter)
{
    const struct expression *constraint = negotiator->policy.job_constraint;
    submitter->awaited_id = node_fresh_id(&negotiator->node);
    negotiator->cycle.replies_awaited++;
    node_post(&negotiator->node,
              (struct route){.to = {submitter->schedd, DAEMON_SCHEDD},
                             .connection = CONNECTION_KEPT,
                             .report_failure = true},
              PLAIN_MAIL(&(Wire__Negotiate){
                  WIRE_TYPE(negotiate), .id = submitter->awaited_id,
                  .submitter = submitter->customer->name, .pool = submitter->pool,
                  .significant_attributes = text_string(&negotiator->significant.list),
                  .job_constraint = constraint ? expression_source(constraint) : ""}));
}

/* Every submitter's requests are fetched afresh before any match of the spin. */
bool pie_begin(struct negotiator *negotiator)
{
    struct cycle *cycle = &negotiator->cycle;
    cycle->spin++;
    cycle->match_list.submitter = NULL;
    if (!negotiator->policy.consider_preemption) {
        drop_submitters_without_idle_jobs(cycle);
    }
    cut_pie(negotiator);
    if (!negotiator->policy.consider_preemption && cycle->pie_left <= 0) {
        return false;
    }
    if (cycle->spin == 1) {
        tie_sort(cycle->submitters.items, cycle->submitters.count, goes_first);
    }
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        struct submitter *submitter = cycle->submitters.items[i];
        if (submitter->has_idle_jobs) {
            ask_for_requests(negotiator, submitter);
        }
    }
    return cycle->replies_awaited > 0;
}

/* Returns whether the submitter stays for another spin. */
static bool offer_turn(struct negotiator *negotiator, struct submitter *submitter)
{
    const struct cycle *cycle = &negotiator->cycle;
    if (!submitter->requests) {
        return false;
    }
    double limit = share_limit(negotiator, submitter);
    struct turn turn = {
        .submitter = submitter, .limit = fmin(limit, cycle->pie_left), .idle_limit = limit};
    bool share_too_small = cycle->spin > 1 && turn.limit < cycle->smallest_weight;
    return share_too_small || turn_take(negotiator, &turn);
}

/* Returns whether another spin is due. */
static bool spin(struct negotiator *negotiator)
{
    struct cycle *cycle = &negotiator->cycle;
    double pie_before = cycle->pie_left;
    size_t staying = 0;
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        struct submitter *submitter = cycle->submitters.items[i];
        if (offer_turn(negotiator, submitter)) {
            cycle->submitters.items[staying++] = submitter;
        }
        mail_destroy(submitter->requests);
        submitter->requests = NULL;
    }
    bool changed = cycle->pie_left < pie_before || staying < cycle->submitters.count;
    cycle->submitters.count = staying;
    return changed && staying && cycle->slots_left;
}

bool pie_receive(struct negotiator *negotiator, const struct node_input *input)
{
    struct cycle *cycle = &negotiator->cycle;
    const Wire__Requests *reply = input->kind == INPUT_MAIL ? input->mail->body : NULL;
    uint64_t id = reply ? reply->id : ((const Wire__Negotiate *)input->mail->body)->id;
    for (size_t i = 0; i < cycle->submitters.count; i++) {
        struct submitter *submitter = cycle->submitters.items[i];
        if (submitter->awaited_id != id) {
            continue;
        }
        submitter->awaited_id = 0;
        submitter->requests = reply && !reply->refused ? mail_copy(input->mail) : NULL;
        submitter->round_trip_us = input->round_trip_us;
        return --cycle->replies_awaited > 0 || (spin(negotiator) && pie_begin(negotiator));
    }
    return true;
}
