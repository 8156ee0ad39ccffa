#include "sim/diagnosis/evictions.h"

#include "sim/diagnosis/finders.h"
#include "sim/report/phrases.h"

static const struct {
    enum cause_code code;
    const char *by;
    const char *protection;
} RULES[RULE_COUNT] = {
    [WIRE__RULE__PRIORITY] =
        {CAUSE_EVICTED_BY_PRIORITY, "by user priority",
         "PREEMPTION_REQUIREMENTS can spare a group; PREEMPTION_RANK only orders the victims."},
    [WIRE__RULE__MACHINE_RANK] =
        {CAUSE_EVICTED_BY_MACHINE_RANK, "by the machine's RANK",
         "A group is safe from this only if the machine's RANK puts it first."},
    [WIRE__RULE__DRAIN] = {CAUSE_EVICTED_BY_DRAIN, "by a drain",
                           "DEFRAG_REQUIREMENTS can spare a machine by its jobs; DEFRAG_RANK only "
                           "orders the victims."},
    [WIRE__RULE__MACHINE_POLICY] = {CAUSE_EVICTED_BY_MACHINE_POLICY, "by the machine's PREEMPT",
                                    "A group is safe from this only if PREEMPT leaves it out."},
};

enum cause_code eviction_cause(const struct run *run)
{
    return RULES[run->eviction.rule].code;
}

const char *eviction_phrase(const struct inquiry *inquiry, const struct run *run)
{
    const struct results *results = inquiry->trial.results;
    const struct eviction *eviction = &run->eviction;
    const char *for_whom = "";
    if (eviction->by_job != NO_JOB) {
        for_whom = string_format(", for job %s of %s",
                                 job_label(results->scenario, &results->jobs[eviction->by_job]),
                                 eviction->by_submitter);
    }
    return string_format("was evicted from %s %s%s, and lost %s of work",
                         name_of_host(results->scenario, run->host), RULES[eviction->rule].by,
                         for_whom, duration_phrase(run->end_us - run->start_us));
}

/* The first host that has run the daemon for the machine's pool, or NO_HOST. */
static size_t manager_of(const struct inquiry *inquiry, size_t machine, enum daemon daemon)
{
    const struct machines *machines = &inquiry->machines;
    for (size_t host = 0; host < machines->scenario->hosts.count; host++) {
        if (addresses_overlap(machines->scenario, collectors_of(machines, host, daemon),
                              collectors_of(machines, machine, DAEMON_STARTD))) {
            return host;
        }
    }
    return NO_HOST;
}

void eviction_add_settings(const struct inquiry *inquiry, const struct run *run,
                           setting_list *settings)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    Wire__Rule rule = run->eviction.rule;
    enum daemon daemon = rule == WIRE__RULE__PRIORITY ? DAEMON_NEGOTIATOR
                         : rule == WIRE__RULE__DRAIN  ? DAEMON_DEFRAG
                                                      : DAEMON_STARTD;
    size_t host = daemon == DAEMON_STARTD ? run->host : manager_of(inquiry, run->host, daemon);
    const char *knob = rule == WIRE__RULE__DRAIN ? "DEFRAG_REQUIREMENTS" : run->eviction.knob;
    if (host != NO_HOST && knob[0]) {
        settings_add(settings, knob_behind(scenario, host, daemon, knob, run->end_us));
    }
    settings_add(settings, knob_behind(scenario, run->host, DAEMON_STARTD, "MaxJobRetirementTime",
                                       run->end_us));
}

/* With RANK unset, a claim's CurrentRank is its job's own Rank, and every newcomer ranks 0. */
static bool fell_to_its_own_rank(const struct scenario *scenario, const struct run *run)
{
    return run->eviction.rule == WIRE__RULE__MACHINE_RANK &&
           !knob_behind(scenario, run->host, DAEMON_STARTD, "RANK", run->end_us).value[0];
}

struct toll {
    size_t last_job; /* Plus 1. */
    size_t evictions;
    double lost_core_seconds;
    word_list submitters;
    bool by_own_rank;
};

static void count_eviction(struct diagnosis *diagnosis, struct toll *toll, size_t job,
                           const struct run *run)
{
    const struct job_result *result = &diagnosis->trial.results->jobs[job];
    struct cause *cause = cause_for(diagnosis, eviction_cause(run));
    cause_add_batch(cause, result->batch);
    cause->jobs += toll->last_job != job + 1;
    toll->last_job = job + 1;
    toll->lost_core_seconds += run->lost_core_seconds;
    toll->by_own_rank = toll->by_own_rank || fell_to_its_own_rank(diagnosis->trial.scenario, run);
    if (!word_list_contains(&toll->submitters, submitter_of_job(result->ad))) {
        ARRAY_PUSH(toll->submitters, submitter_of_job(result->ad));
    }
    if (toll->evictions++ == 0) {
        eviction_add_settings(&diagnosis->inquiry, run, &cause->settings);
        ARRAY_PUSH(cause->evidence, string_format("At %s job %s %s.", duration_phrase(run->end_us),
                                                  job_label(diagnosis->trial.scenario, result),
                                                  eviction_phrase(&diagnosis->inquiry, run)));
    }
}

void find_evictions(struct diagnosis *diagnosis)
{
    const struct results *results = diagnosis->trial.results;
    struct toll tolls[RULE_COUNT] = {{0}};
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            if (run->eviction.rule != WIRE__RULE__NO_RULE) {
                count_eviction(diagnosis, &tolls[run->eviction.rule], job, run);
            }
        }
    }
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        struct toll *toll = &tolls[rule];
        if (toll->evictions) {
            struct cause *cause = cause_for(diagnosis, RULES[rule].code);
            cause->summary = string_format(
                "%s %s hit jobs of %s and threw away %s of core time.",
                counted(toll->evictions, "eviction"), RULES[rule].by,
                list_phrase(&toll->submitters),
                duration_phrase((vtime_us)(toll->lost_core_seconds * (double)SECOND_US)));
            ARRAY_PUSH(cause->evidence,
                       string_format("%s Enough MaxJobRetirementTime lets a job finish first.",
                                     RULES[rule].protection));
            if (toll->by_own_rank) {
                ARRAY_PUSH(cause->evidence,
                           "Where RANK is not set, a running job's own Rank stands in for it, so "
                           "any newcomer outranks a job whose Rank is negative. Set RANK = 0 on "
                           "those machines, or keep the job's Rank from going below 0.");
            }
        }
        ARRAY_FREE(toll->submitters);
    }
}
