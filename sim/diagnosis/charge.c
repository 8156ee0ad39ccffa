#include "sim/diagnosis/charge.h"

#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/keys.h"

vtime_us latency_between(const struct scenario *scenario, size_t one_host, size_t other_host)
{
    return scenario->latencies_us[scenario->hosts.items[one_host].realm * scenario->realms.count +
                                  scenario->hosts.items[other_host].realm];
}

static enum cause_code first_that_applies(const struct inquiry *inquiry, const struct run *run,
                                          const struct charge *charge)
{

    if (!in_same_pool(&inquiry->machines, run->host, run->passed_over.host)) {
        return CAUSE_HOME_POOL_FIRST;
    }
    if (run->via == WIRE__JOB_PLACED__VIA__REUSED) {
        return CAUSE_CLAIM_REUSE;
    }
    const struct handout *own = charge->handout;
    bool was_given_out = own && handout_of(&inquiry->cycles, own->key.cycle, charge->better_slot);
    if (!was_given_out && charge->better &&
        charge->better->keys[SORT_PRE_JOB_RANK] < own->chosen->keys[SORT_PRE_JOB_RANK]) {
        return CAUSE_PRE_JOB_RANK;
    }
    if (run->via == WIRE__JOB_PLACED__VIA__LEFTOVER) {
        return CAUSE_LEFTOVER_RACE;
    }
    /* One match a machine cannot be the reason if the better machine had none. */
    return was_given_out ? CAUSE_ONE_MATCH_PER_MACHINE : CAUSE_NOT_OFFERED;
}

struct charge charge_run(const struct inquiry *inquiry, size_t job, const struct run *run)
{
    struct charge charge = {.handout = handout_behind(&inquiry->cycles, job, run->placed_us),
                            .better_slot =
                                top_slot_name(inquiry->trial.scenario, run->passed_over.host,
                                              run->passed_over.slot_id)};
    charge.better =
        charge.handout ? sorted_slot_named(charge.handout->sorting, charge.better_slot) : NULL;

    charge.code = first_that_applies(inquiry, run, &charge);
    return charge;
}

static const char *why_not_offered(const struct run *run, const struct charge *charge)
{

    if (run->via == WIRE__JOB_PLACED__VIA__REMATCHED) {
        return "The negotiator had chosen that slot by the Rank of another job, which no longer "
               "needed it.";
    }
    if (charge->better &&
        charge->better->keys[SORT_RANK] > charge->handout->chosen->keys[SORT_RANK]) {
        return "The better machine did not fit in what was left of the user's fair share.";
    }
    if (charge->better) {
        return "By the ad that the collector had, which was out of date, the better machine ranked "
               "no higher.";
    }
    if (charge->handout &&
        word_list_contains(&charge->handout->sorting->beyond_share, charge->better_slot)) {
        return "The better machine did not fit in what was left of the user's fair share.";
    }
    return "The negotiator had no matching ad of the better machine: the collector's was out of "
           "date, or a "
           "constraint hid it.";
}

static const char *pool_sentence(const struct inquiry *inquiry, const struct job_result *job,
                                 const struct run *run)
{
    const struct pool_map *pools = inquiry->trial.results->pools;
    size_t better = run->passed_over.host;
    return string_format(
        "The better machine is in %s of %s, and the job got its slot from %s of %s.",
        pool_reach(pools, job->schedd, better) == REACH_HOME ? "the home pool" : "the flock pool",
        pool_name(pools, better),
        pool_reach(pools, job->schedd, run->host) == REACH_HOME ? "the home pool"
                                                                : "the flock pool",
        run->pool);
}

static const char *mechanism_sentence(struct inquiry *inquiry, const struct job_result *job,
                                      const struct run *run, const struct charge *charge)
{
    switch (charge->code) {
    case CAUSE_HOME_POOL_FIRST:
        return pool_sentence(inquiry, job, run);
    case CAUSE_CLAIM_REUSE:
        return "It took over the claim of a job that had ended there.";
    case CAUSE_PRE_JOB_RANK: {
        const struct handout *own = charge->handout;
        struct decision decision =
            decision_between(inquiry, own->sorting, own->chosen, charge->better);
        return decision_sentence(&decision, own->chosen, charge->better);
    }
    case CAUSE_LEFTOVER_RACE:
        return "It was next in the queue when that machine offered the schedd its leftovers.";
    case CAUSE_ONE_MATCH_PER_MACHINE:
        return string_format("The better machine had already had its one match of cycle %u.",
                             run->cycle);
    default:
        return why_not_offered(run, charge);
    }
}

const char *charge_example(struct inquiry *inquiry, size_t job, const struct run *run,
                           const struct charge *charge)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    const struct job_result *result = &inquiry->trial.results->jobs[job];
    return string_format(
        "Job %s ran on %s (Rank %s) while %s (Rank %s) had room. %s", job_label(scenario, result),
        name_of_host(scenario, run->host), number_phrase(run->passed_over.own_rank),
        name_of_host(scenario, run->passed_over.host), number_phrase(run->passed_over.rank),
        mechanism_sentence(inquiry, result, run, charge));
}

void charge_add_settings(const struct inquiry *inquiry, size_t job, const struct run *run,
                         const struct charge *charge, setting_list *settings)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    size_t schedd = inquiry->trial.results->jobs[job].schedd;
    vtime_us at_us = run->placed_us;
    if (charge->code == CAUSE_HOME_POOL_FIRST) {
        struct setting_behind flock_to =
            knob_behind(scenario, schedd, DAEMON_SCHEDD, "FLOCK_TO", at_us);
        settings_add(settings, flock_to.value[0] ? flock_to
                                                 : knob_behind(scenario, schedd, DAEMON_SCHEDD,
                                                               "FLOCK_COLLECTOR_HOSTS", at_us));
    } else if (charge->code == CAUSE_CLAIM_REUSE) {
        settings_add(settings,
                     knob_behind(scenario, run->host, DAEMON_STARTD, "CLAIM_WORKLIFE", at_us));
    } else if (charge->code == CAUSE_LEFTOVER_RACE) {
        settings_add(settings, knob_behind(scenario, schedd, DAEMON_SCHEDD,
                                           "CLAIM_PARTITIONABLE_LEFTOVERS", at_us));
    }
    if (!charge->handout || charge->code == CAUSE_HOME_POOL_FIRST ||
        charge->code == CAUSE_CLAIM_REUSE) {
        return;
    }
    const struct cycle_seen *cycle = charge->handout->key.cycle;
    const char *knob = charge->code == CAUSE_PRE_JOB_RANK  ? "NEGOTIATOR_PRE_JOB_RANK"
                       : charge->code == CAUSE_NOT_OFFERED ? "NEGOTIATOR_SLOT_CONSTRAINT"
                                                           : "NEGOTIATOR_DEPTH_FIRST";
    struct setting_behind setting =
        knob_behind(scenario, cycle->negotiator, DAEMON_NEGOTIATOR, knob, cycle->at_us);
    if (setting.value[0]) {
        settings_add(settings, setting);
    }
}
