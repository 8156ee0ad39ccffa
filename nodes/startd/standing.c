/* Claims that stand at time 0. Their jobs run already, so neither START nor their Requirements can
 * turn them away: they need only room. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

/* How a slot would take the job. */
struct berth {
    struct slot *slot; /* NULL if there is none. */
    struct amounts size;
    bool matches;
};

/* A real machine's disk comes and goes, so its dynamic slots may hold more than it has left. */
static bool fits(const struct startd *startd, struct amounts *size, const struct slot *slot)
{
    size->of[RESOURCE_DISK] = fmin(size->of[RESOURCE_DISK], slot->free.of[RESOURCE_DISK]);
    return amounts_fit(startd->inventory.set, size, &slot->free);
}

/* A job may have outgrown a static slot since it started, so one that is named need not fit. */
static struct berth berth_in(struct startd *startd, struct slot *slot, const struct ad *job,
                             bool is_named)
{
    struct berth berth = {0};
    if (slot->claim.id) {
        return berth;
    }
    const struct ad *rounded = with_rounded_requests(startd, slot, job);
    berth.size = dynamic_size(startd, slot, rounded);
    ad_release(rounded);
    if (!fits(startd, &berth.size, slot)) {
        berth.size = dynamic_size(startd, slot, job);
    }
    if (fits(startd, &berth.size, slot) || (is_named && slot->kind == SLOT_STATIC)) {
        berth.slot = slot;
        berth.matches = ads_match(startd->node.evaluator, slot_ad(startd, slot), job);
    }
    return berth;
}

/* One that matches the job comes first, and then the smallest, to leave room for bigger jobs. */
static bool is_better(const struct berth *one, const struct berth *other)
{
    if (!one->slot || !other->slot) {
        return one->slot != NULL;
    }
    if (one->matches != other->matches) {
        return one->matches;
    }
    const double *own = one->slot->free.of;
    const double *others = other->slot->free.of;
    return own[RESOURCE_CPUS] != others[RESOURCE_CPUS]
               ? own[RESOURCE_CPUS] < others[RESOURCE_CPUS]
               : own[RESOURCE_MEMORY] < others[RESOURCE_MEMORY];
}

static bool is_asked_for(const struct slot *slot, const Wire__StandingClaim *request)
{
    return !request->slot_id || request->slot_id == slot->id;
}

/* What the job lacks in the free slot that has the most cores. Interned. */
static const char *shortage(struct startd *startd, const Wire__StandingClaim *request,
                            const struct ad *job)
{
    if (request->slot_id > startd->slots.count) {
        return string_format("its last slot is slot %zu", startd->slots.count);
    }
    struct slot *roomiest = NULL;
    ARRAY_EACH (slot, startd->slots) {
        if (is_asked_for(*slot, request) && !(*slot)->claim.id &&
            (!roomiest || (*slot)->free.of[RESOURCE_CPUS] > roomiest->free.of[RESOURCE_CPUS])) {
            roomiest = *slot;
        }
    }
    if (!roomiest) {
        return request->slot_id ? "another running job has that slot"
                                : "other running jobs have all its slots";
    }
    struct amounts wanted = dynamic_size(startd, roomiest, job);
    size_t lacking = 0;
    while (lacking + 1 < startd->inventory.set->count &&
           (lacking == RESOURCE_DISK || wanted.of[lacking] <= roomiest->free.of[lacking])) {
        lacking++;
    }
    const struct resource *resource = &startd->inventory.set->items[lacking];
    return string_format("its %s is %g, and slot %u has %g of %g free", resource->request->text,
                         wanted.of[lacking], roomiest->id, roomiest->free.of[lacking],
                         roomiest->size.of[lacking]);
}

static void refuse(struct startd *startd, const Wire__StandingClaim *request, const struct ad *job)
{
    Wire__Problem problem = {
        WIRE_TYPE(problem),
        .fatal = true,
        .message = string_format("job %d.%d cannot be running on %s: %s", request->cluster,
                                 request->proc, startd->node.host, shortage(startd, request, job)),
        .remedy = "Run fewer or smaller jobs there, or make the machine as large as the real one.",
        .line = request->line,
        .column = request->column};
    node_record(&startd->node, PLAIN_MAIL(&problem));
}

static struct slot *take(struct startd *startd, const struct berth *berth,
                         const struct node_input *input)
{
    const Wire__StandingClaim *request = input->mail->body;
    struct slot *slot = berth->slot;
    uint64_t id = slot->claim_ids.items[0];
    if (slot->kind == SLOT_PARTITIONABLE) {
        slot = slot_carve(startd, slot, &berth->size, id);
    }
    struct node_input asked = *input;
    asked.mail = &MAIL_WITH_AD(input->mail->ads[0],
                               &(Wire__RequestClaim){WIRE_TYPE(request_claim), .claim = id,
                                                     .lease_us = request->lease_us});
    slot->claim = claim_asked_for(startd, slot, &asked);
    slot->claim.standing_since_us = request->started_us;
    slot->claim.start = startd->node.start_time + vtime_whole_seconds(request->started_us);
    lease_renew(startd, &slot->claim, 0);
    slot_renew_claim_ids(startd, slot);
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_IDLE);
    slot_record(startd, berth->slot);
    return slot;
}

void on_standing_claim_asked(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    Wire__StandingClaim request = *(const Wire__StandingClaim *)input->mail->body;
    const struct ad *job = input->mail->ads[0];
    struct berth best = {0};
    ARRAY_EACH (slot, startd->slots) {
        if (is_asked_for(*slot, &request)) {
            struct berth berth = berth_in(startd, *slot, job, request.slot_id != 0);
            best = is_better(&berth, &best) ? berth : best;
        }
    }
    if (!best.slot) {
        refuse(startd, &request, job);
        return;
    }
    struct slot *slot = take(startd, &best, input);
    request.claim = slot->claim.id;
    request.has_rank = rules_of(slot)->has_rank;
    request.limits = slot->claim.limits;
    node_reply(node, input, MAIL_WITH_AD(slot_ad(startd, slot), &request));
}
