/* A job on a claim: the starter's set-up, the run, and the exit. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

#include <strings.h>

/* Round trips between starter and shadow before the job executes, and for input transfer. */
static const double SET_UP_ROUND_TRIPS = 6.5;
static const double TRANSFER_ROUND_TRIPS = 4;
static const double BYTES_PER_KIB = 1024;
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

static void enter_phase(struct startd *startd, struct slot *slot, enum starter_phase phase,
                        vtime_us ends_us)
{
    slot->claim.starter.phase = phase;
    slot->claim.starter.phase_ends_us = ends_us;
    node_set_alarm(&startd->node, ALARM_STARTER, slot->claim.id, ends_us);
}

static int32_t job_number(const struct slot *slot, const struct name *part)
{
    return (int32_t)ad_integer(slot->claim.job, part);
}

bool slot_runs(const struct slot *slot, int32_t cluster, int32_t proc)
{
    return slot && has_job(slot) && job_number(slot, NAME("ClusterId")) == cluster &&
           job_number(slot, NAME("ProcId")) == proc;
}

static void execute(struct startd *startd, struct slot *slot, vtime_us age_us)
{
    struct claim *claim = &slot->claim;
    node_record(&startd->node,
                MAIL_WITH_AD(slot_ad(startd, slot),
                             &(Wire__RunStarted){WIRE_TYPE(run_started), .schedd = claim->schedd,
                                                 .cluster = job_number(slot, NAME("ClusterId")),
                                                 .proc = job_number(slot, NAME("ProcId")),
                                                 .slot_id = slot->id, .claim = claim->id,
                                                 .runtime_us = claim->starter.runtime_us,
                                                 .age_us = age_us}));
    claim->starter.executed = true;
    enter_phase(startd, slot, STARTER_EXECUTING,
                vtime_later(startd->node.now_us - age_us + claim->starter.runtime_us, 0));
}

/* The job has been running since the claim began. Nothing is to happen to it before time 0. */
static void carry_on(struct startd *startd, struct slot *slot)
{
    struct claim *claim = &slot->claim;
    claim->starter.start = claim->start;
    claim->starter.phase = STARTER_EXECUTING;
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_BUSY);
    slot->entered_state = slot->entered_activity = claim->start;
    execute(startd, slot, startd->node.now_us - claim->standing_since_us);
    slot->review_us = 0;
    poll_at(startd, 0);
}

/* Each start has the whole of the link's bandwidth to itself. */
static vtime_us begin_transfer(struct startd *startd, struct slot *slot,
                               const Wire__Activate *activate)
{
    const Wire__Hardware *hardware = hardware_of(startd);
    if (!activate->transfer_kib || !hardware->n_bandwidths ||
        !hardware->bandwidths[activate->realm]) {
        return 0;
    }
    double seconds = (double)activate->transfer_kib * BYTES_PER_KIB /
                     (double)hardware->bandwidths[activate->realm];
    vtime_us duration_us = (vtime_us)fmin(seconds * (double)SECOND_US, (double)LONGEST_RUN_US);
    node_record(&startd->node,
                PLAIN_MAIL(&(Wire__TransferStarted){
                    WIRE_TYPE(transfer_started), .schedd = slot->claim.schedd,
                    .cluster = job_number(slot, NAME("ClusterId")),
                    .proc = job_number(slot, NAME("ProcId")), .duration_us = duration_us}));
    return duration_us;
}

void on_activate(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__Activate *activate = input->mail->body;
    const struct ad *job = input->mail->ads[0];
    struct slot *slot = slot_claimed_as(startd, activate->claim);
    bool is_standing = input->now_us < 0;
    if (!slot || has_job(slot) || activate->renewed_us + activate->lease_us <= input->now_us ||
        (!is_standing && !slot_accepts(startd, slot, job))) {
        node_reply(node, input,
                   PLAIN_MAIL(&(Wire__ActivationRefused){WIRE_TYPE(activation_refused),
                                                         .claim = activate->claim}));
        return;
    }
    const struct ad *ad = slot_ad(startd, slot);
    double round_trips = SET_UP_ROUND_TRIPS + (transfers_files(job, ad) ? TRANSFER_ROUND_TRIPS : 0);
    struct claim *claim = &slot->claim;
    claim->starter =
        (struct starter){.runtime_us = runtime_on(activate, ad), .start = node_unix_time(node)};
    claim->was_activated = true;
    claim->lease_us = activate->lease_us;
    lease_renew(startd, claim, activate->renewed_us);
    claim_set_job(startd, slot, job);
    if (is_standing) {
        carry_on(startd, slot);
        return;
    }
    enter_phase(startd, slot, STARTER_SETTING_UP,
                node_free_at(node) + node->timing.costs_us[COST_JOB_START] +
                    (vtime_us)(round_trips * (double)input->round_trip_us) +
                    begin_transfer(startd, slot, activate));
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_BUSY);
}

static void queue_exit(struct startd *startd, struct slot *slot)
{
    struct node *node = &startd->node;
    vtime_us cost_us = node->timing.costs_us[COST_JOB_EXIT];
    vtime_us latest_us = node->now_us + vtime_later(cost_us, LONGEST_EXIT_WAIT_US);
    vtime_us handled_us = vtime_earlier(node_free_at(node) + cost_us, latest_us);
    node->busy_until_us = vtime_later(node->busy_until_us, handled_us);
    enter_phase(startd, slot, STARTER_EXITING, handled_us);
}

static void record_end(struct startd *startd, const struct slot *slot)
{
    const struct ending *ending = &slot->claim.starter.ending;
    node_record(&startd->node,
                PLAIN_MAIL(&(Wire__RunEnded){
                    WIRE_TYPE(run_ended), .schedd = slot->claim.schedd,
                    .cluster = job_number(slot, NAME("ClusterId")),
                    .proc = job_number(slot, NAME("ProcId")), .outcome = ending->outcome,
                    .rule = ending->rule, .knob = ending->knob,
                    .by_submitter = ending->by_submitter, .by_schedd = ending->by_schedd,
                    .by_cluster = ending->by_cluster, .by_proc = ending->by_proc}));
}

/* Returns whether the claim is closing. */
static bool conclude(struct startd *startd, struct slot *slot, bool must_close)
{
    struct starter starter = slot->claim.starter;
    if (starter.executed) {
        record_end(startd, slot);
    }
    if (starter.ending.rule == WIRE__RULE__DRAIN) {
        startd->drain.total_badput +=
            slot->size.of[RESOURCE_CPUS] * (double)job_run_time(startd, slot);
    }
    slot->claim.starter = (struct starter){0};
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_IDLE);
    bool closing = must_close || claim_is_over(startd, slot);
    exit_report_send(startd, &slot->claim,
                     (Wire__JobExited){WIRE_TYPE(job_exited), .claim = slot->claim.id,
                                       .claim_closing = closing,
                                       .cluster = job_number(slot, NAME("ClusterId")),
                                       .proc = job_number(slot, NAME("ProcId")),
                                       .outcome = starter.ending.outcome,
                                       .knob = starter.ending.knob, .executed = starter.executed,
                                       .hold_subcode = starter.ending.hold_subcode});
    return closing;
}

/* Alarms cannot be taken back, so one may be left from before a suspension or an eviction. */
void on_starter_alarm(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    struct slot *slot = slot_claimed_as(startd, input->alarm.subject);
    if (!slot || !has_job(slot) || slot->activity == ACTIVITY_SUSPENDED ||
        input->now_us < slot->claim.starter.phase_ends_us) {
        return;
    }
    if (slot->claim.starter.phase == STARTER_SETTING_UP) {
        execute(startd, slot, 0);
        slot_review(startd, slot);
    } else if (slot->claim.starter.phase != STARTER_EXITING) {
        queue_exit(startd, slot);
    } else if (conclude(startd, slot, slot->state == STATE_PREEMPTING)) {
        claim_end(startd, slot);
    } else {
        slot_review(startd, slot);
    }
}

void run_suspend(struct startd *startd, struct slot *slot)
{
    slot->claim.starter.suspended_at_us = startd->node.now_us;
    slot_enter(startd, slot, STATE_CLAIMED, ACTIVITY_SUSPENDED);
}

void run_continue(struct startd *startd, struct slot *slot, enum slot_activity activity)
{
    struct starter *starter = &slot->claim.starter;
    vtime_us pause_us = startd->node.now_us - starter->suspended_at_us;
    starter->suspended_us += pause_us;
    enter_phase(startd, slot, starter->phase, starter->phase_ends_us + pause_us);
    slot_enter(startd, slot, STATE_CLAIMED, activity);
}

/* A job exits as soon as it is asked to, unless it sets EmulatedExitDelay. */
static vtime_us time_to_exit(struct startd *startd, struct slot *slot)
{
    retirement_catch_up(startd, slot);
    struct value delay = evaluate_attribute(startd->node.evaluator, NAME("EmulatedExitDelay"),
                                            slot->claim.job, slot_ad(startd, slot));
    double seconds =
        fmin(fmax(0, value_to_real(delay, 0)), (double)slot->claim.starter.vacate_seconds);
    return slot->claim.starter.executed ? (vtime_us)(seconds * (double)SECOND_US) : 0;
}

void run_stop(struct startd *startd, struct slot *slot, enum slot_activity activity,
              struct ending ending)
{
    struct starter *starter = &slot->claim.starter;
    if (starter->phase == STARTER_EXITING) {
        return;
    }
    if (slot->activity == ACTIVITY_SUSPENDED) {
        run_continue(startd, slot, ACTIVITY_RETIRING);
    }
    if (starter->phase != STARTER_STOPPING) {
        starter->ending = ending;
    }
    vtime_us delay_us = activity == ACTIVITY_VACATING ? time_to_exit(startd, slot) : 0;
    enter_phase(startd, slot, STARTER_STOPPING,
                vtime_earlier(starter->phase_ends_us, startd->node.now_us + delay_us));
    slot_enter(startd, slot, STATE_PREEMPTING, activity);
}

void run_abort(struct startd *startd, struct slot *slot, struct ending ending)
{
    if (slot->claim.starter.phase < STARTER_STOPPING) {
        slot->claim.starter.ending = ending;
    }
    conclude(startd, slot, true);
}

/* The schedd's wish overrides any retirement. */
void on_stop_job(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__StopJob *stop = input->mail->body;
    struct slot *slot = slot_claimed_as(startd, stop->claim);
    if (slot_runs(slot, stop->cluster, stop->proc) && slot->state == STATE_CLAIMED) {
        run_stop(startd, slot, ACTIVITY_VACATING,
                 (struct ending){.outcome = stop->outcome, .knob = string_intern(stop->knob)});
    }
}
