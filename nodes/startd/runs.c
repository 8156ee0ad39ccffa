/* A job on a claim: the starter's set-up, the run, and the exit. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

#include <strings.h>

/* Round trips between starter and shadow before the job executes, and for input transfer. */
static const double SET_UP_ROUND_TRIPS = 6.5;
static const double TRANSFER_ROUND_TRIPS = 4;
/* Exits are handled one after another, but a shadow waits no longer than this for its startd. */
#define LONGEST_EXIT_WAIT_US (20 * SECOND_US)
#define LONGEST_RUN_US (36500 * DAY_US)

static bool transfers_files(const struct ad *job, const struct ad *slot)
{
    const char *wish = ad_text(job, NAME("ShouldTransferFiles"));
    if (strcasecmp(wish, "IF_NEEDED") == 0) {
        return strcasecmp(ad_text(job, NAME("FileSystemDomain")),
                          ad_text(slot, NAME("FileSystemDomain"))) != 0;
    }
    return strcasecmp(wish, "YES") == 0;
}

static vtime_us runtime_on(const Wire__Activate *activate, const struct ad *slot)
{
    double mips = value_to_real(ad_plain_value(slot, NAME("Mips")), 0);
    if (!activate->runtime_at_mips || !(mips > 0)) {
        return activate->runtime_us;
    }
    double scaled_us = (double)activate->runtime_us * (double)activate->runtime_at_mips / mips;
    return (vtime_us)fmin(scaled_us, (double)LONGEST_RUN_US);
}

void on_activate(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__Activate *activate = input->mail->body;
    const struct ad *job = input->mail->ads[0];
    struct slot *slot = slot_with_claim_id(startd, activate->claim);
    if (!slot || slot->state != STATE_CLAIMED || slot->activity != ACTIVITY_IDLE ||
        !slot_accepts(startd, slot, job)) {
        node_reply(node, input,
                   PLAIN_MAIL(&(Wire__ActivationRefused){WIRE_TYPE(activation_refused),
                                                         .claim = activate->claim}));
        return;
    }
    const struct ad *ad = slot_ad(startd, slot);
    double round_trips = SET_UP_ROUND_TRIPS + (transfers_files(job, ad) ? TRANSFER_ROUND_TRIPS : 0);
    node_set_alarm(node, ALARM_JOB_BEGINS, activate->claim,
                   node_free_at(node) + node->timing.costs_us[COST_JOB_START] +
                       (vtime_us)(round_trips * (double)input->round_trip_us));
    slot->claim.runtime_us = runtime_on(activate, ad);
    slot->claim.job_start = node_unix_time(node);
    slot->claim.was_activated = true;
    claim_set_job(startd, slot, job);
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_BUSY);
}

void on_job_begins(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    struct slot *slot = slot_with_claim_id(startd, input->alarm.subject);
    const struct claim *claim = &slot->claim;
    node_record(
        node, MAIL_WITH_AD(
                  slot_ad(startd, slot),
                  &(Wire__RunStarted){WIRE_TYPE(run_started), .schedd = claim->schedd,
                                      .cluster = (int32_t)ad_integer(claim->job, NAME("ClusterId")),
                                      .proc = (int32_t)ad_integer(claim->job, NAME("ProcId")),
                                      .slot_id = slot->id, .claim = input->alarm.subject}));
    node_set_alarm(node, ALARM_JOB_ENDS, input->alarm.subject, input->now_us + claim->runtime_us);
}

void on_job_ends(struct node *node, const struct node_input *input)
{
    vtime_us cost_us = node->timing.costs_us[COST_JOB_EXIT];
    vtime_us latest_us = input->now_us + vtime_later(cost_us, LONGEST_EXIT_WAIT_US);
    vtime_us handled_us = vtime_earlier(node_free_at(node) + cost_us, latest_us);
    node->busy_until_us = vtime_later(node->busy_until_us, handled_us);
    node_set_alarm(node, ALARM_EXIT_HANDLED, input->alarm.subject, handled_us);
}

void on_exit_handled(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    struct slot *slot = slot_with_claim_id(startd, input->alarm.subject);
    const struct claim *claim = &slot->claim;
    node_record(node, PLAIN_MAIL(&(Wire__RunEnded){
                          WIRE_TYPE(run_ended), .schedd = claim->schedd,
                          .cluster = (int32_t)ad_integer(claim->job, NAME("ClusterId")),
                          .proc = (int32_t)ad_integer(claim->job, NAME("ProcId"))}));
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_IDLE);
    bool closing = claim_is_over(startd, slot);
    node_post(node, (struct route){.to = {claim->schedd, DAEMON_SCHEDD}},
              PLAIN_MAIL(&(Wire__JobExited){WIRE_TYPE(job_exited), .claim = input->alarm.subject,
                                            .claim_closing = closing}));
    if (closing) {
        slot_vacate(startd, slot);
    } else if (ad_find(claim->job, NAME("KeepClaimIdle"))) {
        claim_watch(startd);
    }
}
