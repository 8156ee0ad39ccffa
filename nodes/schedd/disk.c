/* The queue's log on disk, from which a restarted schedd gets back its jobs, and the claims of
 * those that it had started. Flock levels and other claims are lost. */
#include "nodes/schedd/state.h"

void disk_save_job(struct schedd *schedd, const struct job *job)
{
    if (!schedd->node.keeps_files) {
        return;
    }
    Wire__JobSaved saved = {WIRE_TYPE(job_saved), .cluster = job->cluster, .proc = job->proc};
    const struct ad *ads[2] = {job->ad};
    size_t ad_count = job->ad ? 1 : 0;
    const struct claim *claim = claim_running(schedd, job->claim, job->cluster, job->proc);
    if (claim) {
        saved.claim = claim->id;
        saved.pool = claim->grant.pool;
        saved.negotiator = claim->grant.negotiator;
        saved.cycle = claim->grant.cycle;
        saved.limits = claim->grant.limits;
        saved.has_rank = claim->grant.has_rank;
        saved.started_us = claim->started_us;
        ads[ad_count++] = claim->slot;
    }
    node_append_to_file(&schedd->node, DISK_JOB_QUEUE, (struct mail){&saved, ads, ad_count});
}

static void on_submit_saved(struct node *node, const struct node_input *input)
{
    enter_cluster((struct schedd *)node, input->mail);
}

static void restore_claim(struct schedd *schedd, struct job *job, const struct mail *entry)
{
    const Wire__JobSaved *saved = entry->body;
    struct grant grant = {
        job->submitter, string_intern(saved->pool),   string_intern(saved->negotiator),
        saved->cycle,   string_intern(saved->limits), saved->has_rank};
    struct claim *claim = claim_add(schedd, saved->claim, &grant, entry->ads[1]);
    claim_attach_job(schedd, claim, job);
    claim->state = CLAIM_ACTIVE;
    claim->started_us = claim->renewed_us = saved->started_us;
}

static void on_job_saved(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__JobSaved *saved = input->mail->body;
    struct job *job = queue_job(&schedd->queue, saved->cluster, saved->proc);
    struct claim *old_claim = claim_find(schedd, job->claim);
    if (old_claim) {
        claim_detach_job(schedd, old_claim);
        claim_lose(schedd, old_claim, WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED);
    }
    queue_set_state(job, JOB_GONE);
    if (!input->mail->ad_count) {
        return;
    }
    queue_replace_ad(&schedd->queue, job, ad_retain(input->mail->ads[0]));
    if (saved->claim) {
        restore_claim(schedd, job, input->mail);
    } else {
        queue_set_state(job, job_is_held(job->ad) ? JOB_HELD : JOB_IDLE);
    }
}

void disk_restore(struct schedd *schedd, const struct node_input *input)
{
    static const struct mail_handler ENTRIES[] = {
        {&wire__job_saved__descriptor, on_job_saved},
        {&wire__leases_renewed__descriptor, on_renewal_saved},
        {&wire__submit__descriptor, on_submit_saved},
        {0},
    };
    node_replay_file(&schedd->node, input, ENTRIES);
    for (struct claim *claim = schedd->claims; claim; claim = claim->next) {
        lease_begin(schedd, claim, claim->renewed_us, lease_of(schedd, claim->job));
        lease_reconnect(schedd, claim);
        node_watch(&schedd->node, (struct peer){claim->startd, DAEMON_STARTD});
    }
    schedd->wants_negotiation = input->file.count > 0;
}
