/* Claims, and the two ways in which a schedd places jobs by itself, with no regard to their Rank:
 * on what is left of a partitionable slot, and on a claim whose job has ended. */
#include "nodes/schedd/state.h"

#include "nodes/node/ad_facts.h"

size_t starts_allowed(const struct schedd *schedd)
{
    int64_t allowed = schedd->policy.most_jobs_running - (int64_t)schedd->jobs_on_claims;
    return allowed > 0 ? (size_t)allowed : 0;
}

static bool can_use(struct schedd *schedd, const struct job *job, const struct grant *grant,
                    const struct ad *slot)
{
    struct evaluator *evaluator = schedd->node.evaluator;
    return job_may_use_pool(schedd, job, grant->pool) && ads_match(evaluator, slot, job->ad) &&
           rank_of(evaluator, slot, job->ad) >=
               value_to_real(ad_plain_value(slot, NAME("CurrentRank")), 0);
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

static struct claim *find_claim(const struct schedd *schedd, uint64_t id)
{
    struct claim *claim = NULL;
    HASH_FIND(hh, schedd->claims, &id, sizeof id, claim);
    return claim;
}

static void free_claim(struct claim *claim)
{
    ad_release(claim->slot);
    free(claim);
}

void claims_free(struct schedd *schedd)
{
    HASH_DESTROY(schedd->claims, free_claim);
    ARRAY_FREE(schedd->waiting_to_start);
}

static void forget_claim(struct schedd *schedd, struct claim *claim)
{
    HASH_DEL(schedd->claims, claim);
    free_claim(claim);
}

static void tell_startd(struct schedd *schedd, const struct claim *claim, struct mail mail)
{
    node_post(&schedd->node,
              (struct route){.to = {claim->startd, DAEMON_STARTD},
                             .connection = CONNECTION_NEW,
                             .report_failure = true},
              mail);
}

static void release_claim(struct schedd *schedd, struct claim *claim)
{
    tell_startd(schedd, claim,
                PLAIN_MAIL(&(Wire__ReleaseClaim){WIRE_TYPE(release_claim), .claim = claim->id}));
    forget_claim(schedd, claim);
}

static void place(struct schedd *schedd, struct claim *claim, struct job *job,
                  Wire__JobPlaced__Via via)
{
    queue_take(job);
    claim->job = job;
    schedd->jobs_on_claims++;
    node_record(
        &schedd->node,
        MAIL_WITH_AD(claim->slot, &(Wire__JobPlaced){WIRE_TYPE(job_placed), .cluster = job->cluster,
                                                     .proc = job->proc, .via = via,
                                                     .slot = ad_text(claim->slot, NAME("Name")),
                                                     .claim = claim->id, .pool = claim->grant.pool,
                                                     .negotiator = claim->grant.negotiator,
                                                     .cycle = claim->grant.cycle}));
}

static struct job *detach_job(struct schedd *schedd, struct claim *claim)
{
    struct job *job = claim->job;
    claim->job = NULL;
    schedd->jobs_on_claims--;
    return job;
}

/* The job waits for the next match; no RESCHEDULE follows. */
static void unplace(struct schedd *schedd, struct claim *claim, Wire__JobUnplaced__Reason reason)
{
    if (!claim->job) {
        return;
    }
    struct job *job = detach_job(schedd, claim);
    queue_put_back(job);
    node_record(&schedd->node,
                PLAIN_MAIL(&(Wire__JobUnplaced){WIRE_TYPE(job_unplaced), .cluster = job->cluster,
                                                .proc = job->proc, .reason = reason}));
}

static void lose_claim(struct schedd *schedd, uint64_t id, Wire__JobUnplaced__Reason reason)
{
    struct claim *claim = find_claim(schedd, id);
    if (claim) {
        unplace(schedd, claim, reason);
        forget_claim(schedd, claim);
    }
}

bool claim_request(struct schedd *schedd, const struct grant *grant, uint64_t id,
                   const struct ad *slot, struct job *job, Wire__JobPlaced__Via via)
{
    if (find_claim(schedd, id)) {
        return false;
    }
    struct claim *claim = memory_allocate(1, sizeof *claim);
    *claim = (struct claim){.id = id,
                            .state = CLAIM_REQUESTED,
                            .grant = *grant,
                            .startd = string_intern(slot_name_host(ad_text(slot, NAME("Name")))),
                            .slot = ad_retain(slot)};
    HASH_ADD(hh, schedd->claims, id, sizeof claim->id, claim);
    place(schedd, claim, job, via);
    tell_startd(schedd, claim,
                MAIL_WITH_AD(job->ad, &(Wire__RequestClaim){WIRE_TYPE(request_claim), .claim = id,
                                                            .wants_leftovers =
                                                                schedd->policy.claim_leftovers}));
    return true;
}

static void activate(struct schedd *schedd, struct claim *claim)
{
    const struct job *job = claim->job;
    claim->state = CLAIM_ACTIVE;
    tell_startd(schedd, claim,
                MAIL_WITH_AD(job->ad, &(Wire__Activate){WIRE_TYPE(activate), .claim = claim->id,
                                                        .runtime_us = job->runtime_us,
                                                        .runtime_at_mips = job->runtime_at_mips}));
}

/* Jobs start in bursts of JOB_START_COUNT, with JOB_START_DELAY between bursts. */
static void start_waiting_jobs(struct schedd *schedd)
{
    const struct schedd_policy *policy = &schedd->policy;
    while (schedd->waiting_to_start.count && !node_timer_is_set(&schedd->node, TIMER_START_JOBS)) {
        struct claim *claim = find_claim(schedd, schedd->waiting_to_start.items[0]);
        ARRAY_REMOVE(schedd->waiting_to_start, 0);
        if (!claim) {
            continue;
        }
        activate(schedd, claim);
        if (policy->job_start_delay_us > 0 &&
            ++schedd->starts_in_burst >= policy->job_start_count) {
            schedd->starts_in_burst = 0;
            node_set_timer(&schedd->node, TIMER_START_JOBS,
                           schedd->node.now_us + policy->job_start_delay_us);
        }
    }
}

void on_start_timer(struct node *node, const struct node_input *input)
{
    (void)input;
    start_waiting_jobs((struct schedd *)node);
}

static void start_job(struct schedd *schedd, struct claim *claim)
{
    claim->state = CLAIM_WAITING_TO_START;
    ARRAY_PUSH(schedd->waiting_to_start, claim->id);
    start_waiting_jobs(schedd);
}

/* Each reply with leftovers sets off one more request, so every machine fills at its own pace:
 * three round trips a job. The machines nearest to the schedd take the most. */
void on_claim_reply(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__ClaimReply *reply = input->mail->body;
    struct claim *claim = find_claim(schedd, reply->claim);
    if (!claim || !reply->accepted) {
        lose_claim(schedd, reply->claim, WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED);
        return;
    }
    node_spend(node, COST_CLAIM_AT_SCHEDD);
    ad_release(claim->slot);
    claim->slot = ad_retain(input->mail->ads[0]);
    if (reply->leftover_claim) {
        const struct ad *leftovers = input->mail->ads[1];
        struct job *next = pick_job(schedd, &claim->grant, leftovers);
        if (next) {
            claim_request(schedd, &claim->grant, reply->leftover_claim, leftovers, next,
                          WIRE__JOB_PLACED__VIA__LEFTOVER);
        }
    }
    start_job(schedd, claim);
}

void on_claim_undelivered(struct node *node, const struct node_input *input)
{
    const Wire__RequestClaim *request = input->mail->body;
    lose_claim((struct schedd *)node, request->claim, WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED);
}

void on_activation_refused(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__ActivationRefused *refusal = input->mail->body;
    struct claim *claim = find_claim(schedd, refusal->claim);
    if (claim) {
        unplace(schedd, claim, WIRE__JOB_UNPLACED__REASON__ACTIVATION_REFUSED);
        release_claim(schedd, claim);
    }
}

void on_claim_released(struct node *node, const struct node_input *input)
{
    const Wire__ReleaseClaim *release = input->mail->body;
    lose_claim((struct schedd *)node, release->claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
}

static bool reuse(struct schedd *schedd, struct claim *claim)
{
    struct job *next = pick_job(schedd, &claim->grant, claim->slot);
    if (next) {
        place(schedd, claim, next, WIRE__JOB_PLACED__VIA__REUSED);
        start_job(schedd, claim);
    }
    return next != NULL;
}

static void keep_or_release(struct schedd *schedd, struct claim *claim, double keep_seconds)
{
    if (!(keep_seconds > 0)) {
        release_claim(schedd, claim);
        return;
    }
    claim->state = CLAIM_IDLE;
    claim->idle_until_us =
        schedd->node.now_us + (vtime_us)fmin(keep_seconds, INT32_MAX) * SECOND_US;
    node_set_alarm(&schedd->node, ALARM_CLAIM_IDLE_TOO_LONG, claim->id, claim->idle_until_us);
}

void on_job_exited(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__JobExited *exited = input->mail->body;
    struct claim *claim = find_claim(schedd, exited->claim);
    if (!claim) {
        return;
    }
    struct job *job = detach_job(schedd, claim);
    double keep_seconds =
        value_to_real(evaluate_attribute(node->evaluator, NAME("KeepClaimIdle"), job->ad, NULL), 0);
    node_record(node, PLAIN_MAIL(&(Wire__JobCompleted){
                          WIRE_TYPE(job_completed), .cluster = job->cluster, .proc = job->proc}));
    queue_remove(job);
    if (exited->claim_closing) {
        forget_claim(schedd, claim);
    } else if (!reuse(schedd, claim)) {
        keep_or_release(schedd, claim, keep_seconds);
    }
}

void claims_offer_idle(struct schedd *schedd)
{
    for (struct claim *claim = schedd->claims; claim; claim = claim->hh.next) {
        if (claim->state == CLAIM_IDLE) {
            reuse(schedd, claim);
        }
    }
}

void on_claim_idle_too_long(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    struct claim *claim = find_claim(schedd, input->alarm.subject);
    if (claim && claim->state == CLAIM_IDLE && claim->idle_until_us <= input->now_us) {
        release_claim(schedd, claim);
    }
}
