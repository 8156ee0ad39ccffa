/* Keeping in touch with schedds. A lease runs from a time that the schedd names, so it always ends
 * here before the schedd gives the job up: no job can run twice at once. */
#include "nodes/startd/state.h"

enum {
    ALIVES_PER_LEASE = 3,
    MOST_DOUBLINGS = 16,
};

#define FIRST_RETRY_US (8 * SECOND_US)

static const struct ending LAPSED = {.outcome = WIRE__OUTCOME__LOST, .knob = "JobLeaseDuration"};

static vtime_us lease_end(const struct claim *claim)
{
    return claim->renewed_us + claim->lease_us;
}

static vtime_us alive_interval(const struct startd *startd, const struct claim *claim)
{
    return vtime_earlier(startd->alive_interval_us, claim->lease_us / ALIVES_PER_LEASE);
}

static void plan_for(struct startd *startd, const struct claim *claim)
{
    vtime_us due_us = vtime_earlier(claim->alive_due_us, lease_end(claim));
    if (due_us + SHORTEST_DELAY_US < startd->node.timers_us[TIMER_LEASES]) {
        node_set_timer(&startd->node, TIMER_LEASES, due_us);
    }
}

void lease_renew(struct startd *startd, struct claim *claim, vtime_us renewed_us)
{
    claim->renewed_us = vtime_later(claim->renewed_us, renewed_us);
    claim->alive_due_us = claim->renewed_us + alive_interval(startd, claim);
    claim->failed_alives = 0;
    plan_for(startd, claim);
}

/* One message serves all of a schedd's claims. */
static void send_alive(struct startd *startd, const char *schedd)
{
    ARRAY(uint64_t) ids = {0};
    ARRAY_EACH (slot, startd->every_slot) {
        struct claim *claim = &(*slot)->claim;
        if (claim->schedd == schedd) {
            claim->alive_due_us = startd->node.now_us + alive_interval(startd, claim);
            ARRAY_PUSH(ids, claim->id);
        }
    }
    node_post(
        &startd->node,
        (struct route){
            .to = {schedd, DAEMON_SCHEDD}, .connection = CONNECTION_NEW, .report_failure = true},
        PLAIN_MAIL(&(Wire__Alive){WIRE_TYPE(alive), .claims = ids.items, .n_claims = ids.count}));
    ARRAY_FREE(ids);
}

static void check_lease(struct startd *startd, struct slot *slot)
{
    if (!slot->claim.id) {
        return;
    }
    if (lease_end(&slot->claim) <= startd->node.now_us) {
        claim_kill(startd, slot, LAPSED);
        return;
    }
    if (slot->claim.alive_due_us <= startd->node.now_us) {
        send_alive(startd, slot->claim.schedd);
    }
    plan_for(startd, &slot->claim);
}

void on_lease_timer(struct node *node, const struct node_input *input)
{
    (void)input;
    slots_visit((struct startd *)node, check_lease);
}

void on_leases_renewed(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__LeasesRenewed *answer = input->mail->body;
    for (size_t i = 0; i < answer->n_claims; i++) {
        struct slot *slot = slot_claimed_as(startd, answer->claims[i]);
        if (slot) {
            lease_renew(startd, &slot->claim, answer->renewed_us);
        }
    }
    for (size_t i = 0; i < answer->n_unknown_claims; i++) {
        struct slot *slot = slot_claimed_as(startd, answer->unknown_claims[i]);
        if (slot) {
            claim_kill(startd, slot, LAPSED);
        }
    }
}

void on_alive_undelivered(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__Alive *alive = input->mail->body;
    for (size_t i = 0; i < alive->n_claims; i++) {
        struct slot *slot = slot_claimed_as(startd, alive->claims[i]);
        if (slot && slot->claim.failed_alives < MOST_DOUBLINGS) {
            struct claim *claim = &slot->claim;
            claim->alive_due_us = vtime_earlier(
                claim->alive_due_us, input->now_us + (FIRST_RETRY_US << claim->failed_alives++));
            plan_for(startd, claim);
        }
    }
}

/* A real starter would wait for its shadow. Here the slot moves on, and only the report waits. */
void exit_report_send(struct startd *startd, const struct claim *claim, Wire__JobExited message)
{
    size_t kept = 0;
    ARRAY_EACH (report, startd->exits) {
        if (report->message.claim != claim->id && report->lease_ends_us > startd->node.now_us) {
            startd->exits.items[kept++] = *report;
        }
    }
    startd->exits.count = kept;
    ARRAY_PUSH(startd->exits, (struct exit_report){message, lease_end(claim)});
    post_to_schedd(startd, claim->schedd, PLAIN_MAIL(&message));
}

void on_reconnect(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__Reconnect *asked = input->mail->body;
    ARRAY_EACH (report, startd->exits) {
        const Wire__JobExited *exited = &report->message;
        if (exited->claim == asked->claim && exited->cluster == asked->cluster &&
            exited->proc == asked->proc) {
            node_reply(node, input, PLAIN_MAIL(exited));
            return;
        }
    }
    struct slot *slot = slot_claimed_as(startd, asked->claim);
    bool found = slot_runs(slot, asked->cluster, asked->proc);
    node_reply(node, input,
               PLAIN_MAIL(&(Wire__ReconnectReply){WIRE_TYPE(reconnect_reply), .claim = asked->claim,
                                                  .cluster = asked->cluster, .proc = asked->proc,
                                                  .found = found}));
    if (found) {
        slot->claim.alive_due_us = input->now_us;
        plan_for(startd, &slot->claim);
    } else if (slot && !has_job(slot)) {
        claim_end(startd, slot); /* The job's activation may still be on its way. */
    }
}
