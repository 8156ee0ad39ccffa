/* The first sentences of a diagnosis, which an admin can paste into a reply: what happened, and
 * why. */
#include "sim/diagnosis/finders.h"

#include "nodes/knob/settings.h"
#include "sim/analysis/totals.h"
#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

enum {
    MOST_PERCENT = 60
};

/* Whether every realm that submitted kept most of its jobs, though there were others to go to. */
static bool jobs_stayed(const struct scenario *scenario, const struct totals *totals,
                        size_t *stayed)
{
    size_t count = scenario->realms.count;
    bool mostly = count > 1;
    for (size_t from = 0; from < count; from++) {
        size_t starts = 0;
        for (size_t to = 0; to < count; to++) {
            starts += totals->starts_by_realms[from * count + to];
        }
        *stayed += totals->starts_by_realms[from * count + from];
        mostly =
            mostly && 100 * totals->starts_by_realms[from * count + from] >= MOST_PERCENT * starts;
    }
    return mostly;
}

static const char *symptom(const struct diagnosis *diagnosis, const struct totals *totals)
{
    const struct cause *leading = &diagnosis->causes.items[0];
    if (leading->code > CAUSE_ONE_MATCH_PER_MACHINE) {
        return leading->summary;
    }
    size_t stayed = 0;
    bool stay_is_the_symptom =
        (leading->code == CAUSE_HOME_POOL_FIRST || leading->code == CAUSE_LEFTOVER_RACE) &&
        jobs_stayed(diagnosis->trial.scenario, totals, &stayed);
    return string_format(
        "%zu of %s went to a machine that the job ranks lower than one that was free%s.",
        totals->passed_over, counted(totals->starts, "start"),
        stay_is_the_symptom
            ? string_format(", and %s of the jobs ran on the side they were submitted from",
                            percent_text(stayed, totals->starts))
            : "");
}

static const char *what_follows(const struct diagnosis *diagnosis)
{
    if (diagnosis->causes.items[0].tilted_by_distance) {
        return " Machines near the submit host answer sooner than those across the link, so no "
               "Rank can draw the jobs over.";
    }
    if (diagnosis->stack.count) {
        return string_format(
            " That is not the only obstacle: once it is removed, another (%s) takes its place.",
            cause_name(diagnosis->stack.items[0].next));
    }
    switch (diagnosis->causes.items[0].code) {
    case CAUSE_HOME_POOL_FIRST:
    case CAUSE_CLAIM_REUSE:
    case CAUSE_PRE_JOB_RANK:
    case CAUSE_LEFTOVER_RACE:
    case CAUSE_ONE_MATCH_PER_MACHINE:
        return " A stronger preference in Rank will not change this.";
    default:
        return "";
    }
}

static const char *all_is_well(const struct diagnosis *diagnosis, const struct totals *totals)
{
    const char *starts = counted(totals->starts, "start");
    ARRAY_EACH (note, diagnosis->notes) {
        if (strcmp(note->code, NOTE_FLAT_RANK) == 0) {
            return string_format("Nothing overrode Rank in %s. %s", starts, note->summary);
        }
    }
    if (!totals->ranking_starts) {
        return string_format(
            "The jobs have no Rank, so any machine that meets their Requirements is as good as "
            "another, and none of the %s passed over a better one.",
            starts);
    }
    return string_format("The jobs went where their Rank meant them to. Of %s, none passed over a "
                         "free machine that the "
                         "job ranked higher.",
                         starts);
}

/* The note about the most jobs that waited; NULL if there is none. */
static const struct note *main_wait(const struct diagnosis *diagnosis)
{
    const struct note *chief = NULL;
    ARRAY_EACH (note, diagnosis->notes) {
        bool is_a_wait = strcmp(note->code, NOTE_RUNNING_BELOW_RANK) != 0;
        chief = is_a_wait && note->jobs > (chief ? chief->jobs : 0) ? note : chief;
    }
    return chief;
}

static const char *longest_wait(const struct diagnosis *diagnosis, const struct totals *totals)
{
    const struct results *results = diagnosis->trial.results;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (totals->longest_wait_us >= SHORTEST_WAIT_US && job->runs.count &&
            job->runs.items[0].start_us - job->submitted_us == totals->longest_wait_us) {
            return string_format(" Job %s waited longest, for %s; add its id to see why.",
                                 job_label(results->scenario, job),
                                 duration_phrase(totals->longest_wait_us));
        }
    }
    return "";
}

static const char *waits(const struct diagnosis *diagnosis, const struct totals *totals,
                         const struct note *chief)
{
    size_t waiting = 0;
    for (size_t number = 0; number < diagnosis->trial.results->submitted_count; number++) {
        waiting += job_is_waiting(&diagnosis->trial.results->jobs[number]);
    }
    if (!waiting) {
        return chief->summary;
    }
    return string_format("The run ends with %zu of %s yet to run. %s", waiting,
                         counted(totals->submitted, "job"),
                         diagnosis->starved_group ? diagnosis->starved_group : chief->summary);
}

/* Whoever gave no Rank is asking about the waits. */
static const char *without_causes(const struct diagnosis *diagnosis, const struct totals *totals)
{
    const struct note *wait = main_wait(diagnosis);
    if (!totals->starts) {
        return string_format("No job started%s.%s%s",
                             totals->already_running ? " during the run" : "", wait ? " " : "",
                             wait ? wait->summary : "");
    }
    if (!wait) {
        return string_format("%s%s", all_is_well(diagnosis, totals),
                             longest_wait(diagnosis, totals));
    }
    return totals->ranking_starts ? string_format("%s %s", all_is_well(diagnosis, totals),
                                                  waits(diagnosis, totals, wait))
                                  : waits(diagnosis, totals, wait);
}

static const char *running_left_out(const struct diagnosis *diagnosis)
{
    struct totals totals = totals_of(diagnosis->trial.results);
    size_t count = totals.already_running;
    totals_free(&totals);
    const char *below = "";
    ARRAY_EACH (note, diagnosis->notes) {
        if (strcmp(note->code, NOTE_RUNNING_BELOW_RANK) == 0) {
            below =
                string_format(", %zu of them on a lesser machine than one with room", note->jobs);
        }
    }
    const char *advice =
        *below || !diagnosis->causes.count
            ? " To see how jobs came to run where they do, import the pool with --history."
            : "";
    return count ? string_format("This leaves out the %s already running at time 0%s.%s",
                                 counted(count, "job"), below, advice)
                 : NULL;
}

static bool has_machines(const struct diagnosis *diagnosis, const char *collector)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (addresses_overlap(scenario, collector,
                              collectors_of(&diagnosis->inquiry.machines, host, DAEMON_STARTD))) {
            return true;
        }
    }
    return false;
}

/* A pool that jobs may flock to, of which the scenario has no machine; NULL if there is none. */
static const char *unseen_pool(const struct diagnosis *diagnosis)
{
    const struct scenario *scenario = diagnosis->trial.scenario;
    word_list seen = {0};
    const char *unseen = NULL;
    ARRAY_EACH (batch, scenario->batches) {
        const struct ad *settings =
            scenario->hosts.items[batch->schedd].setup.settings[DAEMON_SCHEDD];
        word_list targets = {0};
        word_list_split(&targets, setting_text(settings, "FLOCK_COLLECTOR_HOSTS"));
        ARRAY_EACH (target, targets) {
            if (!unseen && !word_list_contains(&seen, *target)) {
                ARRAY_PUSH(seen, *target);
                unseen = has_machines(diagnosis, *target) ? NULL : *target;
            }
        }
        ARRAY_FREE(targets);
    }
    ARRAY_FREE(seen);
    return unseen;
}

const char *what_is_left_out(const struct diagnosis *diagnosis)
{
    const char *running = running_left_out(diagnosis);
    const char *pool = unseen_pool(diagnosis);
    if (!pool) {
        return running;
    }
    return string_format("%s%sJobs may also flock to %s, whose machines are not in the scenario. "
                         "If those are better, the home pool being asked first is a cause that "
                         "this run cannot show.",
                         running ? running : "", running ? " " : "", pool);
}

const char *diagnosis_opening(const struct diagnosis *diagnosis)
{
    struct totals totals = totals_of(diagnosis->trial.results);
    const char *opening = diagnosis->causes.count
                              ? string_format("%s %s%s", symptom(diagnosis, &totals),
                                              cause_in_plain_words(diagnosis->causes.items[0].code),
                                              what_follows(diagnosis))
                              : without_causes(diagnosis, &totals);
    totals_free(&totals);
    const char *left_out = what_is_left_out(diagnosis);
    return left_out ? string_format("%s %s", opening, left_out) : opening;
}
