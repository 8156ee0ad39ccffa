/* A job from its start on a claim to its exit: the work of HTCondor's shadow. */
#include "nodes/schedd/state.h"

static void activate(struct schedd *schedd, struct claim *claim)
{
    struct job *job = claim->job;
    claim->state = CLAIM_ACTIVE;
    claim->started_us = node_free_at(&schedd->node);
    lease_begin(schedd, claim, claim->started_us, lease_of(schedd, job));
    disk_save_job(schedd, job);
    job_watch(schedd, job);
    tell_startd(
        schedd, claim,
        MAIL_WITH_AD(job->ad,
                     &(Wire__Activate){WIRE_TYPE(activate), .claim = claim->id,
                                       .runtime_us = job->runtime_us,
                                       .runtime_at_mips = job->runtime_at_mips,
                                       .lease_us = claim->lease_us, .renewed_us = claim->renewed_us,
                                       .transfer_kib = job->transfer_kib, .realm = schedd->realm}));
}

/* Jobs start in bursts of JOB_START_COUNT, with JOB_START_DELAY between bursts. */
static void start_waiting_jobs(struct schedd *schedd)
{
    const struct schedd_policy *policy = &schedd->policy;
    while (schedd->waiting_to_start.count && !node_timer_is_set(&schedd->node, TIMER_START_JOBS)) {
        struct claim *claim = claim_find(schedd, schedd->waiting_to_start.items[0]);
        ARRAY_REMOVE(schedd->waiting_to_start, 0);
        if (!claim || claim->state != CLAIM_WAITING_TO_START) {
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

void shadow_start(struct schedd *schedd, struct claim *claim)
{
    claim->state = CLAIM_WAITING_TO_START;
    ARRAY_PUSH(schedd->waiting_to_start, claim->id);
    start_waiting_jobs(schedd);
}

static void fail_to_start(struct schedd *schedd, uint64_t id)
{
    struct claim *claim = claim_find(schedd, id);
    if (claim) {
        claim_release(schedd, claim, WIRE__JOB_UNPLACED__REASON__ACTIVATION_REFUSED);
    }
}

void on_activation_refused(struct node *node, const struct node_input *input)
{
    fail_to_start((struct schedd *)node,
                  ((const Wire__ActivationRefused *)input->mail->body)->claim);
}

void on_activation_undelivered(struct node *node, const struct node_input *input)
{
    fail_to_start((struct schedd *)node, ((const Wire__Activate *)input->mail->body)->claim);
}

void job_ad_count(struct ad *ad, const struct name *counter)
{
    int64_t count = ad_integer(ad, counter);
    ad_set(ad, counter, INTEGER_VALUE(count < INT64_MAX ? count + 1 : count));
}

void job_ad_set_status(struct ad *ad, enum job_status status, int64_t unix_time)
{
    ad_set(ad, NAME("LastJobStatus"), INTEGER_VALUE(ad_integer(ad, NAME("JobStatus"))));
    ad_set(ad, NAME("JobStatus"), INTEGER_VALUE(status));
    ad_set(ad, NAME("EnteredCurrentStatus"), INTEGER_VALUE(unix_time));
}

/* Most jobs complete without any expression reading these, so they are worked out on demand. */
struct ad *running_job_ad(const struct schedd *schedd, const struct claim *claim)
{
    int64_t start = schedd->node.start_time + vtime_whole_seconds(claim->started_us);
    double earlier = value_to_real(ad_plain_value(claim->job->ad, NAME("RemoteWallClockTime")), 0);
    struct ad *ad = ad_copy(claim->job->ad);
    job_ad_set_status(ad, STATUS_RUNNING, start);
    if (!ad_find(ad, NAME("JobStartDate"))) {
        ad_set(ad, NAME("JobStartDate"), INTEGER_VALUE(start));
    }
    ad_set(ad, NAME("JobCurrentStartDate"), INTEGER_VALUE(start));
    ad_set(ad, NAME("JobCurrentStartExecutingDate"), INTEGER_VALUE(start));
    ad_set(ad, NAME("ShadowBday"), INTEGER_VALUE(start));
    ad_set(ad, NAME("RemoteHost"), STRING_VALUE(ad_text(claim->slot, NAME("Name"))));
    ad_set(ad, NAME("RemoteWallClockTime"),
           REAL_VALUE(earlier + fmax(0, (double)(node_unix_time(&schedd->node) - start))));
    job_ad_count(ad, NAME("NumJobStarts"));
    job_ad_count(ad, NAME("NumJobMatches"));
    job_ad_count(ad, NAME("NumShadowStarts"));
    job_ad_count(ad, NAME("JobRunCount"));
    return ad;
}

void shadow_give_up(struct schedd *schedd, struct claim *claim, bool executed,
                    Wire__JobUnplaced__Reason reason)
{
    struct job *job = claim->job;
    int64_t now = node_unix_time(&schedd->node);
    struct ad *ad = running_job_ad(schedd, claim);
    job_ad_set_status(ad, STATUS_IDLE, now);
    if (!executed) {
        ad_set(ad, NAME("NumJobStarts"), INTEGER_VALUE(ad_integer(job->ad, NAME("NumJobStarts"))));
    }
    job_ad_count(ad, NAME("NumVacates"));
    ad_set(ad, NAME("LastVacateTime"), INTEGER_VALUE(now));
    ad_set(ad, NAME("LastRemoteHost"), STRING_VALUE(ad_text(claim->slot, NAME("Name"))));
    ad_set(ad, NAME("RemoteHost"), UNDEFINED_VALUE);
    ad_set(ad, NAME("ShadowBday"), UNDEFINED_VALUE);
    queue_replace_ad(&schedd->queue, job, ad);
    claim_lose(schedd, claim, reason);
    job_watch(schedd, job);
}

static void complete(struct schedd *schedd, struct claim *claim, bool claim_closing)
{
    struct job *job = claim_detach_job(schedd, claim);
    double keep_seconds = value_to_real(
        evaluate_attribute(schedd->node.evaluator, NAME("KeepClaimIdle"), job->ad, NULL), 0);
    node_record(&schedd->node,
                PLAIN_MAIL(&(Wire__JobCompleted){WIRE_TYPE(job_completed), .cluster = job->cluster,
                                                 .proc = job->proc}));
    queue_set_state(job, JOB_GONE);
    disk_save_job(schedd, job);
    if (claim_closing) {
        claim_lose(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
    } else {
        claim_reuse(schedd, claim, keep_seconds);
    }
}

void on_job_exited(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__JobExited *exited = input->mail->body;
    struct claim *claim = claim_running(schedd, exited->claim, exited->cluster, exited->proc);
    if (!claim) {
        return;
    }
    if (exited->outcome == WIRE__OUTCOME__COMPLETED) {
        complete(schedd, claim, exited->claim_closing);
        return;
    }
    struct job *job = claim->job;
    shadow_give_up(schedd, claim, exited->executed,
                   exited->outcome == WIRE__OUTCOME__LOST
                       ? WIRE__JOB_UNPLACED__REASON__LEASE_EXPIRED
                       : WIRE__JOB_UNPLACED__REASON__STOPPED);
    job_after_stop(schedd, job, exited);
}
