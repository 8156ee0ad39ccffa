/* How long a job may go on once it is unwanted. Retirement counts from the job's start, not from
 * the preemption or the drain, and the time to vacate is taken out of it. */
#include "nodes/startd/state.h"

static int64_t least(int64_t one, int64_t other)
{
    return one < other ? one : other;
}

static int64_t most(int64_t one, int64_t other)
{
    return one > other ? one : other;
}

static int64_t seconds_in(struct startd *startd, const struct name *name, const struct ad *my,
                          const struct ad *target, int64_t otherwise)
{
    struct value value = evaluate_attribute(startd->node.evaluator, name, my, target);
    return most(0, least(value_to_integer(value, otherwise), INT32_MAX));
}

int64_t job_run_time(const struct startd *startd, const struct slot *slot)
{
    if (!has_job(slot)) {
        return 0;
    }
    const struct starter *starter = &slot->claim.starter;
    vtime_us suspended_us = starter->suspended_us;
    if (slot->activity == ACTIVITY_SUSPENDED) {
        suspended_us += startd->node.now_us - starter->suspended_at_us;
    }
    return most(0, node_unix_time(&startd->node) - starter->start - suspended_us / SECOND_US);
}

int64_t retirement_left(const struct startd *startd, const struct slot *slot)
{
    return most(0, slot->claim.starter.retirement_seconds - job_run_time(startd, slot));
}

/* A job can shorten either time. It can lengthen its time to vacate only within its retirement. */
void retirement_evaluate(struct startd *startd, struct slot *slot, const struct ad *ad)
{
    const struct ad *job = slot->claim.job;
    struct starter *starter = &slot->claim.starter;
    starter->retirement_seconds =
        least(seconds_in(startd, NAME("MaxJobRetirementTime"), ad, job, 0),
              seconds_in(startd, NAME("MaxJobRetirementTime"), job, ad, INT32_MAX));
    int64_t pledged = seconds_in(startd, NAME("MachineMaxVacateTime"), ad, job, 0);
    int64_t asked = seconds_in(startd, NAME("JobMaxVacateTime"), job, ad,
                               seconds_in(startd, NAME("KillSigTimeout"), job, ad, pledged));
    starter->vacate_seconds = least(asked, most(pledged, retirement_left(startd, slot)));
}

void retirement_catch_up(struct startd *startd, struct slot *slot)
{
    const struct ad *ad = slot_ad(startd, slot);
    if (ad == slot->status) {
        retirement_evaluate(startd, slot, ad);
    }
}

const struct drain_estimate *drain_estimate(struct startd *startd)
{
    struct drain_estimate *estimate = &startd->estimate;
    int64_t now = node_unix_time(&startd->node);
    if (estimate->time == now) {
        return estimate;
    }
    *estimate = (struct drain_estimate){.time = now};
    ARRAY_EACH (each, startd->every_slot) {
        const struct slot *slot = *each;
        double cpus = slot->size.of[RESOURCE_CPUS];
        int64_t run_time = job_run_time(startd, slot);
        int64_t retirement = retirement_left(startd, slot);
        int64_t vacate = slot->claim.starter.vacate_seconds;
        if (!slot->claim.is_backfill) {
            estimate->retirement_seconds = most(estimate->retirement_seconds, retirement);
        }
        estimate->graceful_seconds = most(estimate->graceful_seconds, most(retirement, vacate));
        estimate->quick_seconds = most(estimate->quick_seconds, vacate);
        estimate->graceful_badput += cpus * (double)(run_time + most(retirement, vacate));
        estimate->quick_badput += cpus * (double)(run_time + vacate);
    }
    return estimate;
}

int64_t graceful_time_left(struct startd *startd)
{
    const Wire__Drain *drain = startd->drain.request->body;
    return drain->schedule == WIRE__DRAIN__SCHEDULE__GRACEFUL
               ? drain_estimate(startd)->retirement_seconds
               : 0;
}

/* In a drain, a job that has any retirement left and that START still accepts stays for as long as
 * the drain takes: longer than its own time if the drain is graceful, and otherwise not at all. */
int64_t retirement_wait(struct startd *startd, struct slot *slot)
{
    const struct ad *ad = slot_ad(startd, slot);
    retirement_catch_up(startd, slot);
    int64_t left = retirement_left(startd, slot);
    if (left > 0 && is_draining(startd) &&
        (slot->claim.is_backfill ||
         value_is_true(
             evaluate_attribute(startd->node.evaluator, NAME("Start"), ad, slot->claim.job)))) {
        left = graceful_time_left(startd);
    }
    return most(0, left - slot->claim.starter.vacate_seconds);
}
