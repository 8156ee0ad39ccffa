#include "sim/analysis/drains.h"

/* The drain that is under way on the host, with its idle time up to date; or NULL. */
static struct drain *drain_at(struct results *results, size_t host, vtime_us at_us)
{
    struct machine_use *machine = &results->machines[host];
    if (!machine->draining) {
        return NULL;
    }
    struct drain *drain = &results->drains.items[machine->drain];
    drain->idle_core_seconds +=
        (machine->cpus - machine->busy_cpus) * vtime_seconds(at_us - machine->counted_us);
    machine->counted_us = at_us;
    return drain;
}

void drains_observe(struct results *results, const struct observation *observation)
{
    struct machine_use *machine = &results->machines[observation->host];
    const Wire__DrainStarted *started = OBSERVED(observation, drain_started);
    const Wire__DrainEnded *ended = OBSERVED(observation, drain_ended);
    if (started) {
        *machine = (struct machine_use){machine->busy_cpus, true, results->drains.count,
                                        started->cpus, observation->at_us};
        ARRAY_PUSH(results->drains, (struct drain){.host = observation->host,
                                                   .start_us = observation->at_us,
                                                   .end_us = VTIME_NEVER,
                                                   .reason = string_intern(started->reason),
                                                   .schedule = string_intern(started->schedule)});
    } else if (machine->draining && (ended || observation->kind == OBSERVED_CRASH)) {
        struct drain *drain = drain_at(results, observation->host, observation->at_us);
        drain->end_us = observation->at_us;
        drain->cancelled = !ended || ended->cancelled;
        machine->draining = false;
    }
}

void drains_count_run(struct results *results, const struct run *run)
{
    bool ended = run->outcome != RUN_RUNNING;
    drain_at(results, run->host, ended ? run->end_us : run->start_us);
    results->machines[run->host].busy_cpus += ended ? -run->cpus : run->cpus;
    /* A job that was already vacating when its drain was cancelled is still that drain's loss. */
    if (run->eviction.rule == WIRE__RULE__DRAIN) {
        struct drain *drain = &results->drains.items[results->machines[run->host].drain];
        drain->evictions++;
        drain->badput_core_seconds += run->lost_core_seconds;
    }
}

void drains_finish(struct results *results)
{
    for (size_t host = 0; host < results->scenario->hosts.count; host++) {
        drain_at(results, host, results->end_us);
    }
}
