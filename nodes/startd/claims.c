/* Granting and ending claims. The startd tests only its own Requirements, never the job's. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

/* With less of its drain to go, a machine takes no backfill. HTCondor has no knob for it. */
enum {
    SHORTEST_BACKFILL_SECONDS = 20
};

bool slot_accepts(struct startd *startd, struct slot *slot, const struct ad *job)
{
    return value_is_true(evaluate_attribute(startd->node.evaluator, NAME("Requirements"),
                                            slot_ad(startd, slot), job));
}

static double rank_for(struct startd *startd, struct slot *slot, const struct ad *job)
{
    return claim_rank(startd->node.evaluator, slot_ad(startd, slot), rules_of(slot)->has_rank, job);
}

struct claim claim_asked_for(struct startd *startd, struct slot *slot,
                             const struct node_input *input)
{
    const Wire__RequestClaim *request = input->mail->body;
    const struct ad *job = input->mail->ads[0];
    const char *limits = string_intern(
        value_to_string(evaluate_attribute(startd->node.evaluator, NAME("ConcurrencyLimits"), job,
                                           slot_ad(startd, slot)),
                        ""));
    return (struct claim){.id = request->claim,
                          .schedd = input->peer.host,
                          .request = ad_retain(job),
                          .job = ad_retain(job),
                          .limits = limits,
                          .rank = rank_for(startd, slot, job),
                          .is_backfill = is_draining(startd),
                          .lease_us = request->lease_us};
}

void claim_free(struct claim *claim)
{
    ad_release(claim->request);
    ad_release(claim->job);
    *claim = (struct claim){0};
}

void claim_set_job(struct startd *startd, struct slot *slot, const struct ad *job)
{
    slot->claim.rank = rank_for(startd, slot, job);
    ad_release(slot->claim.job);
    slot->claim.job = ad_retain(job);
}

void post_to_schedd(struct startd *startd, const char *schedd, struct mail mail)
{
    node_post(&startd->node, (struct route){.to = {schedd, DAEMON_SCHEDD}}, mail);
}

void claim_refuse(struct startd *startd, const char *schedd, uint64_t id)
{
    post_to_schedd(startd, schedd,
                   PLAIN_MAIL(&(Wire__ClaimReply){WIRE_TYPE(claim_reply), .claim = id}));
}

const struct ad *with_rounded_requests(struct startd *startd, struct slot *slot,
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

struct amounts dynamic_size(struct startd *startd, struct slot *parent, const struct ad *job)
{
    struct amounts size = amounts_requested(startd->inventory.set, startd->node.evaluator, job,
                                            slot_ad(startd, parent));
    size.of[RESOURCE_CPUS] = fmax(1, size.of[RESOURCE_CPUS]);
    size.of[RESOURCE_MEMORY] = fmax(1, ceil(size.of[RESOURCE_MEMORY]));
    size.of[RESOURCE_DISK] = fmax(1, ceil(size.of[RESOURCE_DISK]));
    return size;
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
    struct amounts size = dynamic_size(startd, parent, sized);
    ad_release(sized);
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
static void reply_granted(struct startd *startd, struct slot *granted, bool wants_leftovers)
{
    Wire__ClaimReply reply = {WIRE_TYPE(claim_reply), .claim = granted->claim.id, .accepted = true,
                              .has_rank = rules_of(granted)->has_rank};
    const struct ad *ads[2] = {slot_ad(startd, granted)};
    struct slot *parent = granted->parent;
    if (parent && wants_leftovers &&
        (startd->offers_leftovers || parent->rules.has_consumption_policy)) {
        reply.leftover_claim = ARRAY_LAST(parent->claim_ids);
        ads[1] = slot_ad(startd, parent);
    }
    post_to_schedd(startd, granted->claim.schedd, (struct mail){&reply, ads, ads[1] ? 2 : 1});
}

static void grant(struct startd *startd, struct slot *slot, struct claim claim,
                  bool wants_leftovers)
{
    node_spend(&startd->node, COST_CLAIM_AT_STARTD);
    slot->claim = claim;
    slot->claim.start = node_unix_time(&startd->node);
    lease_renew(startd, &slot->claim, startd->node.now_us);
    slot_renew_claim_ids(startd, slot);
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_IDLE);
    slot_record(startd, slot->parent ? slot->parent : slot);
    reply_granted(startd, slot, wants_leftovers);
    if (is_draining(startd)) {
        poll_at(startd, startd->node.now_us);
    }
}

static bool takes_requests(struct startd *startd, const struct slot *slot, uint64_t id)
{
    return !startd->asleep && slot->claim.id != id && slot->waiting.id != id &&
           slot->state != STATE_PREEMPTING &&
           (!is_draining(startd) || graceful_time_left(startd) >= SHORTEST_BACKFILL_SECONDS);
}

void on_request_claim(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__RequestClaim *request = input->mail->body;
    struct slot *slot = slot_with_claim_id(startd, request->claim);
    bool is_open = slot && takes_requests(startd, slot, request->claim);
    if (is_open && slot->claim.id) {
        preemption_request(startd, slot, input);
        return;
    }
    struct slot *granted = is_open && preemption_make_way(startd, slot, input)
                               ? slot_to_grant(startd, slot, input->mail->ads[0], request->claim)
                               : NULL;
    if (granted) {
        grant(startd, granted, claim_asked_for(startd, granted, input), request->wants_leftovers);
    } else {
        claim_refuse(startd, input->peer.host, request->claim);
    }
}

/* After the eviction, only a START that is plainly false turns the waiting job away. */
static bool still_welcome(struct startd *startd, struct slot *slot)
{
    struct value start = evaluate_attribute(startd->node.evaluator, NAME("Start"),
                                            slot_ad(startd, slot), slot->waiting.job);
    return !value_is_number(start) || value_is_true(start);
}

void claim_end(struct startd *startd, struct slot *slot)
{
    if (is_draining(startd)) {
        poll_at(startd, startd->node.now_us);
    }
    if (slot->waiting.id && still_welcome(startd, slot)) {
        struct claim next = slot->waiting;
        slot->waiting = (struct claim){0};
        claim_free(&slot->claim);
        grant(startd, slot, next, false);
    } else {
        preemption_cancel(startd, slot);
        slot_vacate(startd, slot);
    }
}

void claim_kill(struct startd *startd, struct slot *slot, struct ending ending)
{
    if (has_job(slot)) {
        run_abort(startd, slot, ending);
    } else {
        node_post(
            &startd->node,
            (struct route){.to = {slot->claim.schedd, DAEMON_SCHEDD}, .connection = CONNECTION_NEW},
            PLAIN_MAIL(&(Wire__ReleaseClaim){WIRE_TYPE(release_claim), .claim = slot->claim.id}));
    }
    claim_end(startd, slot);
}

void on_release_claim(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__ReleaseClaim *release = input->mail->body;
    struct slot *slot = slot_with_claim_id(startd, release->claim);
    if (slot && slot->waiting.id == release->claim && slot->waiting.schedd == input->peer.host) {
        preemption_cancel(startd, slot);
        slot_review(startd, slot);
    } else if (slot && slot->claim.id == release->claim && slot->claim.schedd == input->peer.host &&
               !has_job(slot)) {
        claim_end(startd, slot);
    }
}
