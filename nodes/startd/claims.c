/* Granting claims. The startd tests only its own Requirements, never the job's. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

bool slot_accepts(struct startd *startd, struct slot *slot, const struct ad *job)
{
    return value_is_true(evaluate_attribute(startd->node.evaluator, NAME("Requirements"),
                                            slot_ad(startd, slot), job));
}

void claim_set_job(struct startd *startd, struct slot *slot, const struct ad *job)
{
    ad_release(slot->claim.job);
    slot->claim.job = ad_retain(job);
    slot->claim.rank = rank_of(startd->node.evaluator, slot_ad(startd, slot), job);
}

/* The job with its requests rounded up by MODIFY_REQUEST_EXPR_REQUEST<X>. */
static const struct ad *with_rounded_requests(struct startd *startd, struct slot *slot,
                                              const struct ad *job)
{
    static const size_t ORDER[] = {RESOURCE_CPUS, RESOURCE_DISK, RESOURCE_MEMORY};
    struct ad *rounded = ad_create(job);
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        struct value request = evaluate(startd->node.evaluator, slot->rules.rounding[ORDER[i]],
                                        rounded, slot_ad(startd, slot));
        if (request.type == VALUE_INTEGER || request.type == VALUE_REAL) {
            ad_set(rounded, startd->inventory.set->items[ORDER[i]].request,
                   INTEGER_VALUE(value_to_integer(request, 0)));
        }
    }
    return rounded;
}

/* The job as it will be provided for, or NULL if the slot refuses it. Rounding is dropped when it
 * would not fit, so the last dynamic slot of a machine can be smaller than its siblings. */
static const struct ad *sized_job(struct startd *startd, struct slot *slot, const struct ad *job)
{
    const struct resource_set *set = startd->inventory.set;
    const struct ad *sized = NULL;
    struct amounts consumed;
    if (!slot->rules.has_consumption_policy) {
        sized = with_rounded_requests(startd, slot, job);
    } else if (amounts_consumed(set, startd->node.evaluator, slot_ad(startd, slot), job,
                                &consumed)) {
        struct ad *resized = ad_create(job);
        amounts_publish_as_requests(set, &consumed, resized);
        sized = resized;
    }
    if (sized && slot_accepts(startd, slot, sized)) {
        return sized;
    }
    ad_release(sized);
    bool may_stay_as_it_is = !slot->rules.must_round && !slot->rules.has_consumption_policy;
    return may_stay_as_it_is && slot_accepts(startd, slot, job) ? ad_retain(job) : NULL;
}

/* NULL if the slot refuses. */
static struct slot *carve_for(struct startd *startd, struct slot *parent, const struct ad *job,
                              uint64_t claim_id)
{
    const struct resource_set *set = startd->inventory.set;
    const struct ad *sized = sized_job(startd, parent, job);
    if (!sized) {
        return NULL;
    }
    struct amounts size =
        amounts_requested(set, startd->node.evaluator, sized, slot_ad(startd, parent));
    ad_release(sized);
    size.of[RESOURCE_CPUS] = fmax(1, size.of[RESOURCE_CPUS]);
    size.of[RESOURCE_MEMORY] = fmax(1, ceil(size.of[RESOURCE_MEMORY]));
    size.of[RESOURCE_DISK] = fmax(1, ceil(size.of[RESOURCE_DISK]));
    if (!amounts_fit(set, &size, &parent->free)) {
        return NULL;
    }
    /* A START that reads Cpus or PartitionableSlot can pass on the parent and fail here. */
    struct slot *child = slot_carve(startd, parent, &size, claim_id);
    if (!slot_accepts(startd, child, job)) {
        slot_vacate(startd, child);
        return NULL;
    }
    return child;
}

/* NULL if the slot refuses, which also voids the claim id. */
static struct slot *slot_to_grant(struct startd *startd, struct slot *slot, const struct ad *job,
                                  uint64_t claim_id)
{
    struct slot *granted = NULL;
    if (slot->kind == SLOT_PARTITIONABLE) {
        granted = carve_for(startd, slot, job, claim_id);
    } else if (slot_accepts(startd, slot, job)) {
        granted = slot;
    }
    if (!granted) {
        slot_vacate(startd, slot);
    }
    return granted;
}

/* Leftovers reserve nothing. The collectors get the same claim id, and the first to use it wins. */
static void reply_granted(struct startd *startd, const struct node_input *input,
                          struct slot *granted)
{
    const Wire__RequestClaim *request = input->mail->body;
    Wire__ClaimReply reply = {WIRE_TYPE(claim_reply), .claim = request->claim, .accepted = true};
    const struct ad *ads[2] = {slot_ad(startd, granted)};
    struct slot *parent = granted->parent;
    if (parent && request->wants_leftovers &&
        (startd->offers_leftovers || parent->rules.has_consumption_policy)) {
        reply.leftover_claim = ARRAY_LAST(parent->claim_ids);
        ads[1] = slot_ad(startd, parent);
    }
    node_reply(&startd->node, input, (struct mail){&reply, ads, ads[1] ? 2 : 1});
}

void on_request_claim(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__RequestClaim *request = input->mail->body;
    const struct ad *job = input->mail->ads[0];
    struct slot *slot = slot_with_claim_id(startd, request->claim);
    struct slot *granted = slot && slot->state != STATE_CLAIMED
                               ? slot_to_grant(startd, slot, job, request->claim)
                               : NULL;
    if (!granted) {
        node_reply(
            node, input,
            PLAIN_MAIL(&(Wire__ClaimReply){WIRE_TYPE(claim_reply), .claim = request->claim}));
        return;
    }
    node_spend(node, COST_CLAIM_AT_STARTD);
    granted->claim = (struct claim){.schedd = input->peer.host, .start = node_unix_time(node)};
    claim_set_job(startd, granted, job);
    slot_enter(startd, granted, STATE_CLAIMED, ACTIVITY_IDLE);
    slot_record(startd, slot);
    reply_granted(startd, input, granted);
}

void on_release_claim(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__ReleaseClaim *release = input->mail->body;
    struct slot *slot = slot_with_claim_id(startd, release->claim);
    if (slot) {
        slot_vacate(startd, slot);
    }
}

/* The worklife never interrupts a job, and never ends a claim before its first. */
bool claim_is_over(struct startd *startd, struct slot *slot)
{
    int64_t age = node_unix_time(&startd->node) - slot->claim.start;
    bool worn_out =
        slot->claim.was_activated && startd->claim_worklife >= 0 && age > startd->claim_worklife;
    return worn_out || slot_check_owner(startd, slot);
}

void claim_watch(struct startd *startd)
{
    if (!node_timer_is_set(&startd->node, TIMER_POLL)) {
        node_set_timer(&startd->node, TIMER_POLL,
                       node_free_at(&startd->node) + startd->polling_interval_us);
    }
}

static void poll_idle_claim(struct startd *startd, struct slot *slot)
{
    if (slot->state != STATE_CLAIMED || slot->activity != ACTIVITY_IDLE) {
        return;
    }
    if (!claim_is_over(startd, slot)) {
        claim_watch(startd);
        return;
    }
    node_post(
        &startd->node,
        (struct route){.to = {slot->claim.schedd, DAEMON_SCHEDD}, .connection = CONNECTION_NEW},
        PLAIN_MAIL(
            &(Wire__ReleaseClaim){WIRE_TYPE(release_claim), .claim = slot->claim_ids.items[0]}));
    slot_vacate(startd, slot);
}

void on_poll(struct node *node, const struct node_input *input)
{
    (void)input;
    slots_visit((struct startd *)node, poll_idle_claim);
}
