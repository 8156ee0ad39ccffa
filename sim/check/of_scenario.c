/* Checks a scenario, which shows every host, slot and job. */
#include "sim/check/state.h"

static void gather_sites(struct check *check)
{
    const struct scenario *scenario = check->scenario;
    ARRAY_EACH (host, scenario->hosts) {
        ARRAY_PUSH(check->sites, (struct site){&host->setup, host->daemons, host->where});
    }
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_RECONFIG) {
            daemon_set daemons = scenario->hosts.items[event->host].daemons;
            ARRAY_PUSH(check->sites, (struct site){&event->setup, daemons, event->where});
            check->machines_change |= (daemons & DAEMON_BIT(DAEMON_STARTD)) != 0;
        }
    }
    ARRAY_EACH (site, check->sites) {
        check_gather_site(check, site);
    }
}

static bool gather_scenario(struct check *check, struct scenario *scenario, struct error *error)
{
    check->scenario = scenario;
    evaluator_set_time(check->evaluator, scenario->start_time);
    bool settled = check_gather_slots(check, &scenario->warnings, error);
    if (!settled && error->internal) {
        return false;
    }
    if (!settled) {
        check_refusal(check, error);
        ARRAY_EACH (slot, check->slots) {
            ad_release(slot->ad);
        }
        check->slots.count = 0;
    }
    check->populations[SIDE_SLOT].is_complete = check->slots.count > 0;
    check->populations[SIDE_JOB].is_complete = scenario->batches.count > 0;
    gather_sites(check);
    ARRAY_EACH (submission, scenario->submissions) {
        const struct scenario_batch *batch = &scenario->batches.items[submission->batch];
        if (check_first_time(check, "batch %zu", submission->batch)) {
            check_gather_jobs(check, (struct job_sample){batch, &batch->description, NULL},
                              &submission->submitted);
        }
    }
    check_add_warnings(check, &scenario->warnings);
    return true;
}

bool check_scenario(const char *name, const struct scenario_overrides *overrides,
                    finding_list *findings, struct error *error)
{
    struct check check;
    struct inspector inspector = check_begin(&check, findings);
    struct scenario_overrides inspected = *overrides;
    inspected.inspector = &inspector;
    struct scenario *scenario = scenario_load(name, &inspected, error);
    bool checked = scenario ? gather_scenario(&check, scenario, error)
                            : check_explain_failure(&check, error, 0);
    if (checked) {
        check_judge(&check);
    }
    check_end(&check);
    scenario_destroy(scenario);
    return checked;
}
