/* Why a waiting job has not been given a slot that matches it and has room. The questions follow
 * the job's way to the slot: out of the schedd, to the pool, and through a negotiator's cycle. */
#include "sim/diagnosis/waiting.h"

#include "nodes/knob/settings.h"
#include "sim/analysis/pool_map.h"
#include "sim/report/phrases.h"

/* A change in a slot is on its way for a second, and longer over a slow link. */
enum {
    SECONDS_TO_REACH_COLLECTOR = 3
};

struct case_file {
    struct inquiry *inquiry;
    const struct job_result *job;
    const struct known_slot *slot;
    const struct submitter_seen *submitter;
    size_t negotiator; /* Of the slot's pool; may be NO_HOST. */
    struct note note;
};

uint32_t flock_level_of(const struct inquiry *inquiry, size_t schedd, size_t machine)
{
    if (pool_reach(inquiry->trial.results->pools, schedd, machine) == REACH_HOME) {
        return 0;
    }
    word_list pools = {0};
    word_list_split(&pools, setting_text(inquiry->machines.hosts[schedd].settings[DAEMON_SCHEDD],
                                         "FLOCK_COLLECTOR_HOSTS"));
    uint32_t level = 1;
    while (level < pools.count &&
           !addresses_overlap(inquiry->trial.scenario, pools.items[level - 1],
                              collectors_of(&inquiry->machines, machine, DAEMON_STARTD))) {
        level++;
    }
    ARRAY_FREE(pools);
    return level;
}

uint32_t flock_level_now(struct inquiry *inquiry, const struct job_result *job)
{
    int64_t lowest = setting_integer(inquiry->machines.hosts[job->schedd].settings[DAEMON_SCHEDD],
                                     "MIN_FLOCK_LEVEL");
    uint32_t level =
        submitter_seen(&inquiry->cycles, job->schedd, submitter_of_job(job->ad))->flock_level;
    return level > lowest ? level : (uint32_t)lowest;
}

static bool conclude(struct case_file *file, const char *code, const char *reason)
{
    file->note.code = code;
    file->note.summary = string_format("%s has room for it, but %s.", file->slot->name, reason);
    return true;
}

static void blame(struct case_file *file, size_t host, enum daemon daemon, const char *knob)
{
    settings_add(&file->note.settings,
                 knob_behind(file->inquiry->trial.scenario, host, daemon, knob, VTIME_NEVER));
}

static size_t running_from(const struct results *results, size_t schedd)
{
    size_t count = 0;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        count += job->schedd == schedd && job->runs.count &&
                 ARRAY_LAST(job->runs).outcome == RUN_RUNNING;
    }
    return count;
}

static bool schedd_holds_it_back(struct case_file *file)
{
    size_t schedd = file->job->schedd;
    const struct known_host *host = &file->inquiry->machines.hosts[schedd];
    if (!(host->running & DAEMON_BIT(DAEMON_SCHEDD))) {
        return conclude(file, "not-offered", "its schedd is down");
    }
    if ((int64_t)running_from(file->inquiry->trial.results, schedd) <
        setting_integer(host->settings[DAEMON_SCHEDD], "MAX_JOBS_RUNNING")) {
        return false;
    }
    blame(file, schedd, DAEMON_SCHEDD, "MAX_JOBS_RUNNING");
    return conclude(file, "waiting-its-turn", "its schedd already runs as many jobs as it may");
}

static bool has_not_reached_pool(struct case_file *file)
{
    struct inquiry *inquiry = file->inquiry;
    size_t schedd = file->job->schedd;
    uint32_t needed = flock_level_of(inquiry, schedd, file->slot->host);
    uint32_t level = flock_level_now(inquiry, file->job);
    size_t refuser = file->submitter->refused_by;
    if (needed && refuser &&
        addresses_overlap(inquiry->trial.scenario,
                          name_of_host(inquiry->trial.scenario, refuser - 1),
                          collectors_of(&inquiry->machines, file->slot->host, DAEMON_STARTD))) {
        blame(file, refuser - 1, DAEMON_COLLECTOR, "FLOCK_FROM");
        return conclude(file, "not-flocked-yet", "that pool does not let this schedd flock to it");
    }
    if (needed &&
        !setting_boolean(inquiry->machines.hosts[schedd].settings[DAEMON_SCHEDD],
                         "FLOCK_BY_DEFAULT") &&
        !ad_find(file->job->ad, NAME("FlockTo"))) {
        blame(file, schedd, DAEMON_SCHEDD, "FLOCK_BY_DEFAULT");
        return conclude(file, "not-flocked-yet",
                        "it is in another pool, and the job has not asked to flock");
    }
    if (needed <= level) {
        return false;
    }
    blame(file, schedd, DAEMON_SCHEDD, "FLOCK_TO");
    return conclude(
        file, "not-flocked-yet",
        string_format(
            "that pool hears of jobs only at flock level %u, and the level is %u; it rises when "
            "the last pool asked turns a job away, or is silent for two SCHEDD_INTERVALs",
            needed, level));
}

/* The record, if it comes from the slot's negotiator and from a cycle that knew of the job. */
static const void *recent(const struct case_file *file, const struct verdict_seen *verdict)
{
    const struct cycle_seen *cycle = verdict->cycle;
    bool applies =
        cycle && cycle->negotiator == file->negotiator && cycle->at_us >= file->job->submitted_us &&
        cycle->number + 1 >= latest_cycle_number(&file->inquiry->cycles, file->negotiator);
    return applies ? verdict->record->body : NULL;
}

static bool share_is_used(struct case_file *file, const char *group)
{
    const Wire__TurnTaken *turn = recent(file, &file->submitter->turn);
    group = turn ? turn->group : group;
    if (group[0] && strcmp(group, "<none>") != 0) {
        blame(file, file->negotiator, DAEMON_NEGOTIATOR,
              quota_knob(file->inquiry, file->negotiator, group));
        blame(file, file->negotiator, DAEMON_NEGOTIATOR, "GROUP_ACCEPT_SURPLUS");
        return conclude(file, "waiting-its-turn",
                        string_format("its group %s has used up what its quota allows", group));
    }
    return conclude(
        file, "waiting-its-turn",
        turn ? string_format(
                   "%s has used its fair share: it holds %s of a share of %s, at priority %s",
                   turn->submitter, number_phrase(turn->held + turn->matched),
                   number_phrase(turn->share), number_phrase(turn->priority))
             : "its user has used their fair share");
}

static bool had_no_turn(struct case_file *file)
{
    const Wire__TurnMissed *missed = recent(file, &file->submitter->missed_turn);
    if (!missed) {
        return false;
    }
    if (missed->reason == WIRE__TURN_MISSED__REASON__SCHEDD_UNREACHABLE ||
        missed->reason == WIRE__TURN_MISSED__REASON__SCHEDD_REFUSED) {
        return conclude(file, "not-offered", "the negotiator got no requests from its schedd");
    }
    return share_is_used(file, missed->group);
}

static bool slot_was_not_seen(struct case_file *file)
{
    struct setting_behind constraint =
        knob_behind(file->inquiry->trial.scenario, file->negotiator, DAEMON_NEGOTIATOR,
                    "NEGOTIATOR_SLOT_CONSTRAINT", VTIME_NEVER);
    if (constraint.value[0]) {
        settings_add(&file->note.settings, constraint);
    }
    return conclude(file, "not-offered",
                    "in its last cycle the negotiator had no matching ad of that slot: the "
                    "collector's was missing or out of date, or a constraint hid it");
}

static bool was_turned_away(struct case_file *file)
{
    const Wire__RequestRejected *rejection = recent(file, &file->submitter->rejection);
    if (!rejection) {
        return false;
    }
    if (rejection->reason == WIRE__REQUEST_REJECTED__REASON__CONCURRENCY_LIMIT &&
        ad_find(file->job->ad, NAME("ConcurrencyLimits"))) {
        blame(file, file->negotiator, DAEMON_NEGOTIATOR,
              string_format("%s_LIMIT", rejection->limit));
        return conclude(
            file, "waiting-its-turn",
            string_format("its concurrency limit \"%s\" is reached, with %s of %s in use",
                          rejection->limit, number_phrase(rejection->limit_used),
                          number_phrase(rejection->limit_size)));
    }
    if (handout_of(&file->inquiry->cycles, file->submitter->rejection.cycle, file->slot->name)) {
        return conclude(
            file, "waiting-its-turn",
            "the last cycle gave that slot to another job, and a cycle gives out a slot once");
    }
    /* A share of a pool in which the negotiator sees no slots is no share used. */
    const Wire__TurnTaken *turn = recent(file, &file->submitter->turn);
    bool by_limit = rejection->rank_only ||
                    rejection->reason == WIRE__REQUEST_REJECTED__REASON__SUBMITTER_LIMIT;
    if (by_limit && turn && turn->share == 0 && strcmp(turn->group, "<none>") == 0) {
        return slot_was_not_seen(file);
    }
    return by_limit && share_is_used(file, "");
}

/* The latest list that the slot's negotiator sorted for this job's cluster; NULL if there is none.
 */
static const struct sorting *latest_sorting(const struct case_file *file)
{
    const struct cycles *cycles = &file->inquiry->cycles;
    for (size_t i = cycles->sortings.count; i-- > 0;) {
        const struct sorting *sorting = cycles->sortings.items[i];
        const struct job_result *first = &cycles->results->jobs[sorting->first_job];
        if (sorting->cycle->negotiator == file->negotiator && first->schedd == file->job->schedd &&
            first->batch == file->job->batch) {
            return sorting;
        }
    }
    return NULL;
}

static bool lost_in_the_sort(struct case_file *file)
{
    const struct sorting *sorting = latest_sorting(file);
    if (!sorting ||
        sorting->cycle->at_us < file->slot->changed_us + SECONDS_TO_REACH_COLLECTOR * SECOND_US) {
        return false;
    }
    if (!sorted_slot_named(sorting, file->slot->name)) {
        return slot_was_not_seen(file);
    }
    if (!sorting->slots.items[0].offline) {
        return false;
    }
    blame(file, file->negotiator, DAEMON_NEGOTIATOR, "NEGOTIATOR_PRE_JOB_RANK");
    return conclude(
        file, "not-offered",
        string_format("the negotiator spends its match on %s, which is asleep and sorts first",
                      sorting->slots.items[0].name));
}

static bool pool_has_no_negotiator(struct case_file *file)
{
    return file->negotiator == NO_HOST &&
           conclude(file, "not-offered", "no negotiator is running in that pool");
}

static bool link_is_down(struct case_file *file)
{
    const struct results *results = file->inquiry->trial.results;
    size_t schedd = file->job->schedd;
    if (link_is_cut(results->scenario, schedd, file->slot->host, results->end_us)) {
        return conclude(file, "not-offered",
                        "the link between that machine and the schedd is down");
    }
    return link_is_cut(results->scenario, schedd, file->negotiator, results->end_us) &&
           !recent(file, &file->submitter->turn) &&
           conclude(file, "not-offered", "the link between the schedd and the negotiator is down");
}

struct note why_not_given(struct inquiry *inquiry, const struct job_result *job,
                          const struct known_slot *slot)
{
    struct case_file file = {
        .inquiry = inquiry,
        .job = job,
        .slot = slot,
        .submitter = submitter_seen(&inquiry->cycles, job->schedd, submitter_of_job(job->ad)),
        .negotiator = negotiator_for(&inquiry->machines,
                                     collectors_of(&inquiry->machines, slot->host, DAEMON_STARTD))};
    if (!schedd_holds_it_back(&file) && !has_not_reached_pool(&file) &&
        !pool_has_no_negotiator(&file) && !link_is_down(&file) && !had_no_turn(&file) &&
        !was_turned_away(&file) && !lost_in_the_sort(&file)) {
        blame(&file, file.negotiator, DAEMON_NEGOTIATOR, "NEGOTIATOR_INTERVAL");
        conclude(&file, "waiting-its-turn",
                 slot->changed_us > job->submitted_us
                     ? string_format(
                           "only since %s: the run ended before a cycle could give it that room",
                           duration_phrase(slot->changed_us))
                     : "the run ended before a cycle could give it that room");
    }
    return file.note;
}
