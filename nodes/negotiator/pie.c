/* Fair share. Each spin divides the pie among the submitters still in play, in inverse proportion
 * to their priorities; those who are done drop out, and the next spin hands their share on. */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/ad_facts.h"

#include <float.h>

/* Submitters that tie are ordered by LastHeardFrom modulo this prime. */
enum {
    TIE_MODULUS = 1009
};

/* Preemption may take a submitter past its group's room, but idle slots may not. */
static struct turn turn_for(const struct negotiator *negotiator, struct submitter *submitter)
{
    const struct pie *pie = &negotiator->cycle.pie;
    const struct customer *customer = submitter->customer;
    double part = pie->worst_priority / (effective_priority(customer) * pie->share_total);
    struct turn turn = {.submitter = submitter,
                        .share = part * fmin(pie->size, negotiator->cycle.pool_weight)};
    turn.limit = negotiator->policy.ignore_user_priorities
                     ? DBL_MAX
                     : fmax(0, turn.share - customer->weight_held);
    turn.idle_limit = turn.limit;
    if (pie->group) {
        turn.idle_limit = fmin(turn.limit, fmaxf(0, (float)pie->size - (float)pie->group_usage));
    }
    if (!negotiator->policy.consider_preemption) {
        turn.limit = turn.idle_limit;
    }
    return turn;
}

/* A name that is on several schedds has one share, but each of its ads adds to the pie. */
static void cut_pie(struct negotiator *negotiator)
{
    struct pie *pie = &negotiator->cycle.pie;
    pie->group_usage = pie->group ? pie->group->usage : 0;
    pie->worst_priority = pie->share_total = pie->left = 0;
    ARRAY_EACH (item, *pie->submitters) {
        struct customer *customer = ((struct submitter *)*item)->customer;
        pie->worst_priority = fmax(pie->worst_priority, effective_priority(customer));
        customer->has_share = false;
    }
    ARRAY_EACH (item, *pie->submitters) {
        struct customer *customer = ((struct submitter *)*item)->customer;
        if (!customer->has_share) {
            customer->has_share = true;
            pie->share_total += pie->worst_priority / effective_priority(customer);
        }
    }
    ARRAY_EACH (item, *pie->submitters) {
        struct submitter *submitter = *item;
        double limit = turn_for(negotiator, submitter).limit;
        double held = submitter->customer->weight_held;
        submitter->starvation = held + limit > 0 ? held / (held + limit) : FLT_MAX;
        pie->left += limit;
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

static void drop_those_without_idle_jobs(submitter_list *submitters)
{
    size_t staying = 0;
    ARRAY_EACH (submitter, *submitters) {
        if (((const struct submitter *)*submitter)->has_idle_jobs) {
            submitters->items[staying++] = *submitter;
        }
    }
    submitters->count = staying;
}

void pie_pass_over(const submitter_list *submitters, Wire__TurnMissed__Reason reason)
{
    ARRAY_EACH (item, *submitters) {
        struct submitter *submitter = *item;
        if (submitter->why_no_turn == WIRE__TURN_MISSED__REASON__SHARE_USED) {
            submitter->why_no_turn = reason;
        }
    }
}

static void ask_for_requests(struct negotiator *negotiator, struct submitter *submitter)
{
    struct pie *pie = &negotiator->cycle.pie;
    const struct expression *constraint = negotiator->policy.job_constraint;
    uint64_t id = node_fresh_id(&negotiator->node);
    pie->first_id = id - pie->asked.count;
    ARRAY_PUSH(pie->asked, submitter);
    pie->replies_awaited++;
    submitter->awaited = true;
    node_post(&negotiator->node,
              (struct route){.to = {submitter->schedd, DAEMON_SCHEDD},
                             .connection = CONNECTION_KEPT,
                             .report_failure = true,
                             .timeout_us = negotiator->policy.timeout_us},
              PLAIN_MAIL(&(Wire__Negotiate){
                  WIRE_TYPE(negotiate), .id = id, .submitter = submitter->customer->name,
                  .pool = submitter->pool,
                  .significant_attributes = text_string(&negotiator->significant.list),
                  .job_constraint = constraint ? expression_source(constraint) : ""}));
}

/* The first spin goes ahead regardless, in case a job can preempt. */
static bool group_is_full(const struct negotiator *negotiator)
{
    const struct pie *pie = &negotiator->cycle.pie;
    return pie->group && pie->group->usage >= pie->size &&
           (pie->spin > 1 || !negotiator->policy.consider_preemption);
}

/* Every submitter's requests are fetched afresh before any match of the spin. */
static bool begin_spin(struct negotiator *negotiator)
{
    struct pie *pie = &negotiator->cycle.pie;
    pie->spin++;
    pie->asked.count = 0;
    negotiator->cycle.match_list.submitter = NULL;
    if (group_is_full(negotiator)) {
        pie_pass_over(pie->submitters, WIRE__TURN_MISSED__REASON__GROUP_AT_LIMIT);
        return false;
    }
    if (!negotiator->policy.consider_preemption) {
        drop_those_without_idle_jobs(pie->submitters);
    }
    cut_pie(negotiator);
    if (!negotiator->policy.consider_preemption && pie->left <= 0) {
        return false;
    }
    if (pie->spin == 1) {
        tie_sort(pie->submitters->items, pie->submitters->count, goes_first);
    }
    ARRAY_EACH (submitter, *pie->submitters) {
        if (((struct submitter *)*submitter)->has_idle_jobs) {
            ask_for_requests(negotiator, *submitter);
        }
    }
    if (!pie->replies_awaited) {
        pie->submitters->count = 0;
        return false;
    }
    node_set_timer(&negotiator->node, TIMER_GIVE_UP_ON_SCHEDDS,
                   node_free_at(&negotiator->node) + negotiator->policy.timeout_us);
    return true;
}

bool pie_begin(struct negotiator *negotiator, submitter_list *submitters, const struct group *group,
               double size)
{
    struct pie *pie = &negotiator->cycle.pie;
    pie->submitters = submitters;
    pie->group = group;
    pie->size = size;
    pie->spin = 0;
    return begin_spin(negotiator);
}

/* Returns whether the submitter stays for another spin. */
static bool offer_turn(struct negotiator *negotiator, struct submitter *submitter)
{
    const struct cycle *cycle = &negotiator->cycle;
    if (group_is_full(negotiator)) {
        submitter->why_no_turn = WIRE__TURN_MISSED__REASON__GROUP_AT_LIMIT;
        return true;
    }
    if (!submitter->requests) {
        return false;
    }
    struct turn turn = turn_for(negotiator, submitter);
    turn.limit = fmin(turn.limit, cycle->pie.left);
    bool share_too_small = cycle->pie.spin > 1 && turn.limit < cycle->smallest_weight;
    return share_too_small || turn_take(negotiator, &turn);
}

/* Returns whether another spin is due. */
static bool spin(struct negotiator *negotiator)
{
    struct pie *pie = &negotiator->cycle.pie;
    double left_before = pie->left;
    size_t staying = 0;
    ARRAY_EACH (item, *pie->submitters) {
        struct submitter *submitter = *item;
        if (offer_turn(negotiator, submitter)) {
            pie->submitters->items[staying++] = submitter;
        }
        mail_destroy(submitter->requests);
        submitter->requests = NULL;
    }
    bool changed = pie->left < left_before || staying < pie->submitters->count;
    pie->submitters->count = staying;
    return changed && staying && negotiator->cycle.slots_left;
}

static void take_reply(struct pie *pie, struct submitter *submitter, const struct node_input *input)
{
    if (!submitter->awaited) {
        return;
    }
    submitter->awaited = false;
    pie->replies_awaited--;
    if (input->kind != INPUT_MAIL) {
        submitter->why_no_turn = WIRE__TURN_MISSED__REASON__SCHEDD_UNREACHABLE;
    } else if (((const Wire__Requests *)input->mail->body)->refused) {
        submitter->why_no_turn = WIRE__TURN_MISSED__REASON__SCHEDD_REFUSED;
    } else {
        submitter->requests = mail_copy(input->mail);
        submitter->round_trip_us = input->round_trip_us;
    }
}

bool pie_receive(struct negotiator *negotiator, const struct node_input *input)
{
    struct pie *pie = &negotiator->cycle.pie;
    if (input->kind == INPUT_ALARM) {
        ARRAY_EACH (submitter, pie->asked) {
            take_reply(pie, *submitter, input);
        }
    } else {
        const void *body = input->mail->body;
        uint64_t id = input->kind == INPUT_MAIL ? ((const Wire__Requests *)body)->id
                                                : ((const Wire__Negotiate *)body)->id;
        if (id - pie->first_id < pie->asked.count) {
            take_reply(pie, pie->asked.items[id - pie->first_id], input);
        }
    }
    return pie->replies_awaited || (spin(negotiator) && begin_spin(negotiator));
}
