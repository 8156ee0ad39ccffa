/* Claims, and the two ways in which a schedd places jobs by itself, with no regard to their Rank:
 * on what is left of a partitionable slot, and on a claim whose job has ended. */
#include "nodes/schedd/state.h"

#include <strings.h>
#include <utlist.h>

size_t starts_allowed(const struct schedd *schedd)
{
    int64_t allowed = schedd->policy.most_jobs_running - (int64_t)schedd->jobs_on_claims;
    return allowed > 0 ? (size_t)allowed : 0;
}

/* The negotiator has counted a claim against its limits, so only a job with the same may use it. */
static bool shares_limits(struct schedd *schedd, const struct job *job, const struct grant *grant,
                          const struct ad *slot)
{
    struct value limits =
        evaluate_attribute(schedd->node.evaluator, NAME("ConcurrencyLimits"), job->ad, slot);
    return !schedd->policy.considers_limits ||
           strcasecmp(value_to_string(limits, ""), grant->limits) == 0;
}

static bool can_use(struct schedd *schedd, const struct job *job, const struct grant *grant,
                    const struct ad *slot)
{
    struct evaluator *evaluator = schedd->node.evaluator;
    return job_may_use_pool(schedd, job, grant->pool) && ads_match(evaluator, slot, job->ad) &&
           claim_rank(evaluator, slot, grant->has_rank, job->ad) >=
               value_to_real(ad_plain_value(slot, NAME("CurrentRank")), 0) &&
           shares_limits(schedd, job, grant, slot);
}

struct job *pick_job(struct schedd *schedd, const struct grant *grant, const struct ad *slot)
{
    struct submitter *submitter = grant->submitter;
    if (!starts_allowed(schedd)) {
        return NULL;
    }
    queue_sort(&schedd->queue, submitter);
    uint32_t last_refused = 0;
    ARRAY_EACH (stretch, submitter->stretches) {
        struct job *job = stretch_first_idle(submitter, stretch);
        if (!job || stretch->autocluster == last_refused) {
            continue;
        }
        if (can_use(schedd, job, grant, slot)) {
            return job;
        }
        last_refused = stretch->autocluster;
    }
    return NULL;
}

struct claim *claim_find(const struct schedd *schedd, uint64_t id)
{
    return id_map_get_address(&schedd->claims_by_id, id);
}

struct claim *claim_running(const struct schedd *schedd, uint64_t id, int32_t cluster, int32_t proc)
{
    struct claim *claim = claim_find(schedd, id);
    bool runs_it = claim && claim->state == CLAIM_ACTIVE && claim->job->cluster == cluster &&
                   claim->job->proc == proc;
    return runs_it ? claim : NULL;
}

static void set_slot(struct claim *claim, const struct ad *slot)
{
    ad_release(claim->slot);
    claim->slot = ad_retain(slot);
    claim->cpus = value_to_real(ad_plain_value(slot, NAME("Cpus")), 1);
}

struct claim *claim_add(struct schedd *schedd, uint64_t id, const struct grant *grant,
                        const struct ad *slot)
{
    struct claim *claim = memory_allocate(1, sizeof *claim);
    *claim = (struct claim){.id = id,
                            .state = CLAIM_REQUESTED,
                            .grant = *grant,
                            .startd = string_intern(slot_name_host(ad_text(slot, NAME("Name"))))};
    set_slot(claim, slot);
    DL_APPEND(schedd->claims, claim);
    id_map_put(&schedd->claims_by_id, id, (uintptr_t)claim);
    return claim;
}

static void forget_claim(struct schedd *schedd, struct claim *claim)
{
    DL_DELETE(schedd->claims, claim);
    id_map_remove(&schedd->claims_by_id, claim->id);
    ad_release(claim->slot);
    free(claim);
}

void claims_free(struct schedd *schedd)
{
    while (schedd->claims) {
        forget_claim(schedd, schedd->claims);
    }
    id_map_free(&schedd->claims_by_id);
    ARRAY_FREE(schedd->waiting_to_start);
}

static void post_to_startd(struct schedd *schedd, const char *startd, struct mail mail)
{
    node_post(&schedd->node,
              (struct route){.to = {startd, DAEMON_STARTD},
                             .connection = CONNECTION_NEW,
                             .report_failure = true,
                             .timeout_us = schedd->policy.contact_timeout_us},
              mail);
}

void tell_startd(struct schedd *schedd, const struct claim *claim, struct mail mail)
{
    post_to_startd(schedd, claim->startd, mail);
}

static void send_release(struct schedd *schedd, const char *startd, uint64_t id)
{
    post_to_startd(schedd, startd,
                   PLAIN_MAIL(&(Wire__ReleaseClaim){WIRE_TYPE(release_claim), .claim = id}));
}

void claim_attach_job(struct schedd *schedd, struct claim *claim, struct job *job)
{
    queue_set_state(job, JOB_ON_A_CLAIM);
    job->claim = claim->id;
    claim->job = job;
    schedd->jobs_on_claims++;
}

struct job *claim_detach_job(struct schedd *schedd, struct claim *claim)
{
    struct job *job = claim->job;
    job->claim = 0;
    claim->job = NULL;
    claim->state = CLAIM_IDLE;
    schedd->jobs_on_claims--;
    return job;
}

void claim_place_job(struct schedd *schedd, struct claim *claim, struct job *job,
                     Wire__JobPlaced__Via via)
{
    claim_attach_job(schedd, claim, job);
    node_record(
        &schedd->node,
        MAIL_WITH_AD(claim->slot, &(Wire__JobPlaced){WIRE_TYPE(job_placed), .cluster = job->cluster,
                                                     .proc = job->proc, .via = via,
                                                     .slot = ad_text(claim->slot, NAME("Name")),
                                                     .claim = claim->id, .pool = claim->grant.pool,
                                                     .negotiator = claim->grant.negotiator,
                                                     .cycle = claim->grant.cycle}));
}

/* The job waits for the next match; no RESCHEDULE follows. */
void claim_lose(struct schedd *schedd, struct claim *claim, Wire__JobUnplaced__Reason reason)
{
    if (claim->job) {
        bool is_on_disk = claim->state == CLAIM_ACTIVE;
        struct job *job = claim_detach_job(schedd, claim);
        queue_set_state(job, JOB_IDLE);
        if (is_on_disk) {
            disk_save_job(schedd, job);
        }
        node_record(&schedd->node, PLAIN_MAIL(&(Wire__JobUnplaced){
                                       WIRE_TYPE(job_unplaced), .cluster = job->cluster,
                                       .proc = job->proc, .reason = reason}));
    }
    forget_claim(schedd, claim);
}

void claim_release(struct schedd *schedd, struct claim *claim, Wire__JobUnplaced__Reason reason)
{
    send_release(schedd, claim->startd, claim->id);
    claim_lose(schedd, claim, reason);
}

/* The group under which the negotiator made a match travels on to the slot's ad. */
static const struct ad *with_negotiated_group(const struct job *job, struct offer offer)
{
    const struct name *const names[] = {NAME("RemoteGroup"), NAME("RemoteNegotiatingGroup"),
                                        NAME("RemoteAutoregroup")};
    struct ad *ad = NULL;
    for (size_t i = 0; offer.match && i < COUNT_OF(names); i++) {
        const struct attribute *attribute = ad_find(offer.slot, names[i]);
        if (attribute) {
            ad = ad ? ad : ad_copy(job->ad);
            ad_set_attribute(ad, names[i], attribute);
        }
    }
    return ad ? ad : ad_retain(job->ad);
}

bool claim_request(struct schedd *schedd, const struct grant *grant, struct offer offer,
                   struct job *job)
{
    if (claim_find(schedd, offer.claim)) {
        return false;
    }
    struct claim *claim = claim_add(schedd, offer.claim, grant, offer.slot);
    claim_place_job(schedd, claim, job, offer.via);
    lease_begin(schedd, claim, node_free_at(&schedd->node), schedd->policy.request_timeout_us);
    Wire__RequestClaim request = {WIRE_TYPE(request_claim), .claim = offer.claim,
                                  .wants_leftovers = schedd->policy.claim_leftovers,
                                  .lease_us = lease_of(schedd, job)};
    if (offer.match) {
        request.preempted_claims = offer.match->preempted_claims;
        request.n_preempted_claims = offer.match->n_preempted_claims;
        node_watch(&schedd->node, (struct peer){claim->startd, DAEMON_STARTD});
    }
    const struct ad *ad = with_negotiated_group(job, offer);
    tell_startd(schedd, claim, MAIL_WITH_AD(ad, &request));
    ad_release(ad);
    return true;
}

/* Nobody has counted leftovers against a concurrency limit, so a job that has one gets none. */
static void take_leftovers(struct schedd *schedd, struct grant grant, uint64_t id,
                           const struct ad *slot)
{
    grant.limits = "";
    grant.has_rank = true;
    struct job *next = pick_job(schedd, &grant, slot);
    if (next) {
        claim_request(schedd, &grant,
                      (struct offer){id, slot, WIRE__JOB_PLACED__VIA__LEFTOVER, NULL}, next);
    }
}

/* Each reply with leftovers sets off one more request, so every machine fills at its own pace:
 * three round trips a job. The machines nearest to the schedd take the most. */
void on_claim_reply(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__ClaimReply *reply = input->mail->body;
    struct claim *claim = claim_find(schedd, reply->claim);
    if (!claim && reply->accepted) {
        send_release(schedd, input->peer.host, reply->claim);
    }
    if (!claim || claim->state != CLAIM_REQUESTED) {
        return;
    }
    if (!reply->accepted) {
        claim_lose(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED);
        return;
    }
    node_spend(node, COST_CLAIM_AT_SCHEDD);
    set_slot(claim, input->mail->ads[0]);
    claim->grant.has_rank = reply->has_rank;
    lease_begin(schedd, claim, input->now_us, lease_of(schedd, claim->job));
    if (reply->leftover_claim) {
        take_leftovers(schedd, claim->grant, reply->leftover_claim, input->mail->ads[1]);
    }
    shadow_start(schedd, claim);
}

void on_claim_undelivered(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    struct claim *claim =
        claim_find(schedd, ((const Wire__RequestClaim *)input->mail->body)->claim);
    if (claim && claim->state == CLAIM_REQUESTED) {
        claim_lose(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED);
    }
}

/* If a job has been started on the claim, news of that job is on its way. */
void on_claim_released(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    struct claim *claim =
        claim_find(schedd, ((const Wire__ReleaseClaim *)input->mail->body)->claim);
    if (claim && claim->state != CLAIM_ACTIVE) {
        claim_lose(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
    }
}

static bool start_next_job(struct schedd *schedd, struct claim *claim)
{
    struct job *next = pick_job(schedd, &claim->grant, claim->slot);
    if (next) {
        claim_place_job(schedd, claim, next, WIRE__JOB_PLACED__VIA__REUSED);
        shadow_start(schedd, claim);
    }
    return next != NULL;
}

void claim_reuse(struct schedd *schedd, struct claim *claim, double keep_seconds)
{
    if (start_next_job(schedd, claim)) {
        return;
    }
    if (!(keep_seconds > 0)) {
        claim_release(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
        return;
    }
    claim->idle_until_us =
        schedd->node.now_us + (vtime_us)fmin(keep_seconds, INT32_MAX) * SECOND_US;
    node_set_alarm(&schedd->node, ALARM_CLAIM_IDLE_TOO_LONG, claim->id, claim->idle_until_us);
}

void claims_offer_idle(struct schedd *schedd)
{
    for (struct claim *claim = schedd->claims; claim; claim = claim->next) {
        if (claim->state == CLAIM_IDLE) {
            start_next_job(schedd, claim);
        }
    }
}

void on_claim_idle_too_long(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    struct claim *claim = claim_find(schedd, input->alarm.subject);
    if (claim && claim->state == CLAIM_IDLE && claim->idle_until_us <= input->now_us) {
        claim_release(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
    }
}
