/* What the schedd does when it loses touch with a startd. A job that it has started stays running
 * until the startd says otherwise, or until its lease has surely ended there too. */
#include "nodes/schedd/state.h"

enum {
    SHORTEST_LEASE_SECONDS = 20,
    MOST_DOUBLINGS = 16,
};

#define FIRST_RETRY_US (8 * SECOND_US)

vtime_us lease_of(struct schedd *schedd, const struct job *job)
{
    double seconds = value_to_real(
        evaluate_attribute(schedd->node.evaluator, NAME("JobLeaseDuration"), job->ad, NULL), 0);
    if (!(seconds > 0)) {
        seconds = vtime_seconds(schedd->policy.usual_lease_us);
    }
    return (vtime_us)fmin(fmax(seconds, SHORTEST_LEASE_SECONDS), INT32_MAX) * SECOND_US;
}

/* A whole second, so that many claims share a look, and later than the startd's end of the lease.
 */
static vtime_us give_up_at(const struct claim *claim)
{
    return (vtime_whole_seconds(claim->renewed_us + claim->lease_us) + 2) * SECOND_US;
}

static void plan_for(struct schedd *schedd, const struct claim *claim)
{
    if (give_up_at(claim) < schedd->node.timers_us[TIMER_LEASES]) {
        node_set_timer(&schedd->node, TIMER_LEASES, give_up_at(claim));
    }
}

void lease_begin(struct schedd *schedd, struct claim *claim, vtime_us renewed_us, vtime_us lease_us)
{
    claim->renewed_us = vtime_later(claim->renewed_us, renewed_us);
    claim->lease_us = lease_us;
    plan_for(schedd, claim);
}

void on_claim_deadline(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const struct claim *next_to_end = NULL;
    for (struct claim *claim = schedd->claims, *next = NULL; claim; claim = next) {
        next = claim->next;
        if (give_up_at(claim) > input->now_us) {
            next_to_end =
                next_to_end && give_up_at(next_to_end) <= give_up_at(claim) ? next_to_end : claim;
        } else if (claim->state == CLAIM_ACTIVE) {
            shadow_give_up(schedd, claim, true, WIRE__JOB_UNPLACED__REASON__LEASE_EXPIRED);
        } else {
            claim_release(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_TIMED_OUT);
        }
    }
    if (next_to_end) {
        plan_for(schedd, next_to_end);
    }
}

void on_renewal_saved(struct node *node, const struct node_input *input)
{
    const Wire__LeasesRenewed *renewed = input->mail->body;
    for (size_t i = 0; i < renewed->n_claims; i++) {
        struct claim *claim = claim_find((struct schedd *)node, renewed->claims[i]);
        if (claim) {
            claim->renewed_us = vtime_later(claim->renewed_us, renewed->renewed_us);
        }
    }
}

void on_alive(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__Alive *alive = input->mail->body;
    Wire__LeasesRenewed answer = {WIRE_TYPE(leases_renewed), .renewed_us = node_free_at(node),
                                  .claims = memory_allocate(alive->n_claims, sizeof(uint64_t)),
                                  .unknown_claims =
                                      memory_allocate(alive->n_claims, sizeof(uint64_t))};
    for (size_t i = 0; i < alive->n_claims; i++) {
        struct claim *claim = claim_find(schedd, alive->claims[i]);
        if (claim) {
            claim->renewed_us = vtime_later(claim->renewed_us, answer.renewed_us);
            answer.claims[answer.n_claims++] = alive->claims[i];
        } else {
            answer.unknown_claims[answer.n_unknown_claims++] = alive->claims[i];
        }
    }
    node_append_to_file(node, DISK_JOB_QUEUE, PLAIN_MAIL(&answer));
    node_reply(node, input, PLAIN_MAIL(&answer));
    free(answer.claims);
    free(answer.unknown_claims);
}

void lease_reconnect(struct schedd *schedd, struct claim *claim)
{
    tell_startd(
        schedd, claim,
        PLAIN_MAIL(&(Wire__Reconnect){WIRE_TYPE(reconnect), .claim = claim->id,
                                      .cluster = claim->job->cluster, .proc = claim->job->proc}));
}

void on_startd_lost(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    for (struct claim *claim = schedd->claims, *next = NULL; claim; claim = next) {
        next = claim->next;
        if (claim->startd != input->peer.host) {
            continue;
        }
        if (claim->state == CLAIM_ACTIVE) {
            lease_reconnect(schedd, claim);
        } else {
            claim_lose(schedd, claim, WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED);
        }
    }
}

void on_reconnect_undelivered(struct node *node, const struct node_input *input)
{
    const Wire__Reconnect *asked = input->mail->body;
    struct claim *claim =
        claim_running((struct schedd *)node, asked->claim, asked->cluster, asked->proc);
    if (claim) {
        vtime_us ceiling_us =
            vtime_later(setting_duration(node->settings, "RECONNECT_BACKOFF_CEILING"), SECOND_US);
        vtime_us wait_us = vtime_earlier(FIRST_RETRY_US << claim->failed_reconnects, ceiling_us);
        claim->failed_reconnects += claim->failed_reconnects < MOST_DOUBLINGS;
        node_set_alarm(node, ALARM_RECONNECT, claim->id, input->now_us + wait_us);
    }
}

void on_reconnect_alarm(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    struct claim *claim = claim_find(schedd, input->alarm.subject);
    if (claim && claim->state == CLAIM_ACTIVE) {
        lease_reconnect(schedd, claim);
    }
}

void on_reconnect_reply(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__ReconnectReply *reply = input->mail->body;
    struct claim *claim = claim_running(schedd, reply->claim, reply->cluster, reply->proc);
    if (claim && reply->found) {
        claim->failed_reconnects = 0;
        node_watch(node, input->peer);
    } else if (claim) {
        shadow_give_up(schedd, claim, true, WIRE__JOB_UNPLACED__REASON__NOT_FOUND);
    }
}
