/* Claims that stand at time 0, with their jobs running. They are set up just before, with no
 * negotiator, and are like any other from then on. */
#include "nodes/schedd/state.h"

void standing_claims_request(struct schedd *schedd, const struct mail *submission)
{
    const Wire__Submit *submit = submission->body;
    for (size_t proc = 0; proc < submit->n_running; proc++) {
        const Wire__RunningJob *running = submit->running[proc];
        const struct job *job = queue_job(&schedd->queue, submit->cluster, (int32_t)proc);
        Wire__StandingClaim request = {WIRE_TYPE(standing_claim),
                                       .cluster = job->cluster,
                                       .proc = job->proc,
                                       .slot_id = running->slot_id,
                                       .started_us = running->started_us,
                                       .lease_us = lease_of(schedd, job),
                                       .pool = running->pool,
                                       .line = running->line,
                                       .column = running->column};
        node_post(&schedd->node,
                  (struct route){.to = {string_intern(running->host), DAEMON_STARTD}},
                  MAIL_WITH_AD(job->ad, &request));
    }
    if (submit->n_running < submission->ad_count) {
        node_set_alarm(&schedd->node, ALARM_TIME_ZERO, (uint64_t)submit->cluster, 0);
    }
}

/* The lease is fresh, however long ago the job started. */
static void activate(struct schedd *schedd, struct claim *claim, const Wire__StandingClaim *granted)
{
    struct node *node = &schedd->node;
    struct job *job = claim->job;
    claim->state = CLAIM_ACTIVE;
    claim->started_us = granted->started_us;
    lease_begin(schedd, claim, 0, granted->lease_us);
    disk_save_job(schedd, job);
    node_append_to_file(node, DISK_JOB_QUEUE,
                        PLAIN_MAIL(&(Wire__LeasesRenewed){WIRE_TYPE(leases_renewed),
                                                          .claims = &claim->id, .n_claims = 1}));
    job_watch(schedd, job);
    node_post(node, (struct route){.to = {claim->startd, DAEMON_STARTD}},
              MAIL_WITH_AD(job->ad, &(Wire__Activate){WIRE_TYPE(activate), .claim = claim->id,
                                                      .runtime_us = job->runtime_us,
                                                      .runtime_at_mips = job->runtime_at_mips,
                                                      .lease_us = claim->lease_us}));
}

void on_standing_claim(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__StandingClaim *granted = input->mail->body;
    struct job *job = queue_job(&schedd->queue, granted->cluster, granted->proc);
    struct grant grant = {.submitter = job->submitter,
                          .pool = string_intern(granted->pool),
                          .negotiator = string_intern(""),
                          .limits = string_intern(granted->limits),
                          .has_rank = granted->has_rank};
    struct claim *claim = claim_add(schedd, granted->claim, &grant, input->mail->ads[0]);
    claim_place_job(schedd, claim, job, WIRE__JOB_PLACED__VIA__ALREADY_RUNNING);
    activate(schedd, claim, granted);
    node_watch(node, input->peer);
    flock_as_far_as(schedd, job->submitter, grant.pool);
    /* After the last of them, the collectors learn of the submitters. */
    node_set_timer(node, TIMER_SCAN, input->now_us + SECOND_US);
}
