/* Draining the whole machine. It resumes by itself when the last claim has ended, and nothing
 * reserves it for a large job. */
#include "nodes/startd/state.h"

#include <math.h>

const struct ending DRAIN_ENDING = {
    .outcome = WIRE__OUTCOME__EVICTED, .rule = WIRE__RULE__DRAIN, .knob = "DEFRAG_REQUIREMENTS"};

void drain_free(struct drain_state *drain)
{
    mail_destroy(drain->request);
    expression_release(drain->start);
    drain->request = NULL;
    drain->start = NULL;
}

void drain_count(struct startd *startd)
{
    struct drain_state *drain = &startd->drain;
    drain->total_unclaimed +=
        drain->unclaimed_cpus * vtime_seconds(startd->node.now_us - drain->counted_us);
    drain->counted_us = startd->node.now_us;
    drain->unclaimed_cpus = 0;
    ARRAY_EACH (slot, startd->slots) {
        drain->unclaimed_cpus += (*slot)->claim.id ? 0 : (*slot)->free.of[RESOURCE_CPUS];
    }
}

static void publish_seconds(struct ad *ad, const struct name *name, double seconds)
{
    ad_set(ad, name, INTEGER_VALUE((int64_t)fmin(seconds, INT32_MAX)));
}

void publish_drain_costs(struct ad *ad, struct startd *startd)
{
    const struct drain_state *drain = &startd->drain;
    const struct drain_estimate *estimate = drain_estimate(startd);
    publish_seconds(ad, NAME("ExpectedMachineGracefulDrainingBadput"), estimate->graceful_badput);
    publish_seconds(ad, NAME("ExpectedMachineQuickDrainingBadput"), estimate->quick_badput);
    ad_set(ad, NAME("ExpectedMachineGracefulDrainingCompletion"),
           INTEGER_VALUE(estimate->time + estimate->graceful_seconds));
    ad_set(ad, NAME("ExpectedMachineQuickDrainingCompletion"),
           INTEGER_VALUE(estimate->time + estimate->quick_seconds));
    const struct {
        const struct name *name;
        int64_t value;
    } unless_zero[] = {
        {NAME("TotalMachineDrainingBadput"), (int64_t)drain->total_badput},
        {NAME("TotalMachineDrainingUnclaimedTime"), (int64_t)drain->total_unclaimed},
        {NAME("LastDrainStartTime"), drain->last_start},
        {NAME("LastDrainStopTime"), drain->last_stop},
    };
    for (size_t i = 0; i < COUNT_OF(unless_zero); i++) {
        if (unless_zero[i].value) {
            ad_set(ad, unless_zero[i].name, INTEGER_VALUE(unless_zero[i].value));
        }
    }
}

void publish_drain(struct ad *status, const struct startd *startd)
{
    if (!is_draining(startd)) {
        return;
    }
    const Wire__Drain *request = startd->drain.request->body;
    ad_set(status, NAME("Draining"), BOOLEAN_VALUE(true));
    ad_set(status, NAME("DrainReason"), STRING_VALUE(request->reason));
    if (startd->drain.start) {
        ad_set_expression(status, NAME("Start"), startd->drain.start);
    } else {
        ad_set(status, NAME("Requirements"), BOOLEAN_VALUE(false));
    }
}

static bool passes_check(struct startd *startd, const char *text)
{
    const struct expression *check = expression_parse_trusted(text[0] ? text : "true");
    bool passes = true;
    ARRAY_EACH (slot, startd->slots) {
        passes = passes && value_is_true(evaluate(startd->node.evaluator, check,
                                                  slot_ad(startd, *slot), NULL));
    }
    expression_release(check);
    return passes;
}

/* NULL if there is none. */
static const char *objection(struct startd *startd, const Wire__Drain *request)
{
    if (startd->asleep) {
        return "it is asleep";
    }
    if (is_draining(startd)) {
        return "it is draining already";
    }
    return passes_check(startd, request->check) ? NULL
                                                : "the drain would cost more than its ad had said";
}

static const struct expression *start_for(const struct startd *startd, const Wire__Drain *request)
{
    if (request->schedule != WIRE__DRAIN__SCHEDULE__GRACEFUL) {
        return NULL;
    }
    return request->start_expression[0]
               ? expression_parse_trusted(request->start_expression)
               : setting_expression(startd->node.settings, "DEFAULT_DRAINING_START_EXPR");
}

static void follow_drain(struct startd *startd, struct slot *slot)
{
    const Wire__Drain *request = is_draining(startd) ? startd->drain.request->body : NULL;
    slot_changed(startd, slot);
    if (!slot->claim.id) {
        slot_settle(startd, slot);
    } else if (request && request->schedule == WIRE__DRAIN__SCHEDULE__FAST && has_job(slot)) {
        run_stop(startd, slot, ACTIVITY_KILLING, DRAIN_ENDING);
    } else {
        slot->claim.is_backfill = false;
        slot_review(startd, slot);
    }
}

void on_drain(struct node *node, const struct node_input *input)
{
    static const char *const SCHEDULES[] = {"graceful", "quick", "fast"};
    struct startd *startd = (struct startd *)node;
    const Wire__Drain *request = input->mail->body;
    const char *why = objection(startd, request);
    node_reply(node, input,
               PLAIN_MAIL(&(Wire__DrainReply){WIRE_TYPE(drain_reply), .id = request->id,
                                              .accepted = !why, .why = why}));
    if (why) {
        return;
    }
    Wire__DrainStarted started = {WIRE_TYPE(drain_started), .reason = request->reason,
                                  .schedule = SCHEDULES[request->schedule]};
    ARRAY_EACH (slot, startd->slots) {
        started.cpus += (*slot)->size.of[RESOURCE_CPUS];
    }
    node_record(node, PLAIN_MAIL(&started));
    startd->drain.request = mail_copy(input->mail);
    startd->drain.start = start_for(startd, request);
    startd->drain.last_start = node_unix_time(node);
    slots_visit(startd, follow_drain);
    poll_at(startd, input->now_us);
}

/* Jobs that are retiring go back to work. Those that are vacating are lost all the same. */
static void end_drain(struct startd *startd, bool cancelled)
{
    drain_count(startd);
    drain_free(&startd->drain);
    startd->drain.unclaimed_cpus = 0;
    startd->drain.last_stop = node_unix_time(&startd->node);
    node_record(&startd->node,
                PLAIN_MAIL(&(Wire__DrainEnded){WIRE_TYPE(drain_ended), .cancelled = cancelled}));
    slots_visit(startd, follow_drain);
}

void drain_end_if_complete(struct startd *startd)
{
    if (!is_draining(startd)) {
        return;
    }
    ARRAY_EACH (slot, startd->every_slot) {
        if ((*slot)->claim.id) {
            return;
        }
    }
    end_drain(startd, false);
}

void on_cancel_drain(struct node *node, const struct node_input *input)
{
    (void)input;
    struct startd *startd = (struct startd *)node;
    if (is_draining(startd)) {
        end_drain(startd, true);
    }
}
