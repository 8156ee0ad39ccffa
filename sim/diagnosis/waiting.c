/* The verdict follows from the slot that comes closest to taking the job. */
#include "sim/diagnosis/waiting.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/misfit.h"
#include "sim/report/phrases.h"

/* Every slot that the job can reach, and what keeps the job off it. */
struct survey {
    ARRAY(struct surveyed {
        struct known_slot *slot;
        struct misfit misfit;
    }) slots;
    const struct surveyed *closest;
};

bool job_is_waiting(const struct job_result *job)
{
    bool settled = job->runs.count && (ARRAY_LAST(job->runs).outcome == RUN_RUNNING ||
                                       ARRAY_LAST(job->runs).outcome == RUN_COMPLETED);
    return !settled && !job->removed;
}

/* Among slots that get equally far: one at home, or else the one that is least short. */
static bool comes_closer(const struct inquiry *inquiry, const struct job_result *job,
                         const struct surveyed *one, const struct surveyed *other)
{
    if (one->misfit.kind != other->misfit.kind) {
        return one->misfit.kind > other->misfit.kind;
    }
    if (one->misfit.kind == MISFIT_NONE) {
        return flock_level_of(inquiry, job->schedd, one->slot->host) <
               flock_level_of(inquiry, job->schedd, other->slot->host);
    }
    if (one->misfit.resource != other->misfit.resource) {
        return one->misfit.resource > other->misfit.resource;
    }
    return one->misfit.available > other->misfit.available;
}

static void take_survey(struct inquiry *inquiry, const struct job_result *job,
                        struct survey *survey)
{
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        ARRAY_EACH (slot, inquiry->machines.hosts[host].slots) {
            if (pool_reach(inquiry->trial.results->pools, job->schedd, host)) {
                ARRAY_PUSH(survey->slots, (struct surveyed){slot, misfit_of(inquiry, job, slot)});
            }
        }
    }
    ARRAY_EACH (surveyed, survey->slots) {
        if (!survey->closest || comes_closer(inquiry, job, surveyed, survey->closest)) {
            survey->closest = surveyed;
        }
    }
}

static size_t count_like_closest(const struct survey *survey)
{
    size_t count = 0;
    ARRAY_EACH (surveyed, survey->slots) {
        count += surveyed->misfit.kind == survey->closest->misfit.kind;
    }
    return count;
}

static void tell_requirements(struct inquiry *inquiry, const struct job_result *job,
                              const struct survey *survey, struct note *note)
{
    word_list reasons = {0};
    word_list told = {0};
    ARRAY_EACH (surveyed, survey->slots) {
        const struct misfit *misfit = &surveyed->misfit;
        if (word_list_contains(&told, misfit->detail)) {
            continue;
        }
        size_t count = 0;
        ARRAY_EACH (other, survey->slots) {
            count += strcmp(other->misfit.detail, misfit->detail) == 0;
        }
        ARRAY_PUSH(told, misfit->detail);
        ARRAY_PUSH(reasons, string_format("%s on %s%s", misfit->detail, counted(count, "slot"),
                                          misfit->clause && misfit->clause->added
                                              ? " (a clause that submitting added)"
                                              : ""));
        misfit_add_settings(inquiry, job, surveyed->slot, misfit, VTIME_NEVER, &note->settings);
    }
    note->summary = string_format("No slot meets its Requirements: %s.", list_phrase(&reasons));
    ARRAY_FREE(reasons);
    ARRAY_FREE(told);
}

/* Then the end of any one job frees too little, and another small job takes its place. */
static bool holds_only_smaller_jobs(const struct known_slot *slot, size_t resource, double wanted)
{
    double held = slot->size.of[resource] - amounts_in_slot(slot->set, slot->ad).of[resource];
    return slot->partitionable &&
           held < wanted * (double)ad_integer(slot->ad, NAME("NumDynamicSlots"));
}

static void tell_no_room(const struct survey *survey, struct note *note)
{
    const struct known_slot *closest = survey->closest->slot;
    const struct misfit *misfit = &survey->closest->misfit;
    bool fragmented = !misfit->detail;
    double free_in_all = 0;
    ARRAY_EACH (surveyed, survey->slots) {
        const struct known_slot *slot = surveyed->slot;
        if (surveyed->misfit.kind < MISFIT_TOO_SMALL ||
            (misfit->resource >= FIRST_CUSTOM_RESOURCE && slot->set != closest->set)) {
            continue;
        }
        free_in_all +=
            slot->unclaimed ? amounts_in_slot(slot->set, slot->ad).of[misfit->resource] : 0;
        if (surveyed->misfit.kind == MISFIT_NO_ROOM) {
            fragmented =
                fragmented && holds_only_smaller_jobs(slot, misfit->resource, misfit->wanted);
        }
    }
    const char *suitable = counted(count_like_closest(survey), "slot");
    note->code = fragmented ? VERDICT_FRAGMENTED : "waiting-its-turn";
    note->summary =
        !fragmented
            ? string_format("Other jobs hold the %s that could take it.", suitable)
            : string_format(
                  "It asks for %s on one machine. The pool has %s free, but of the %s large enough "
                  "none has more than %s: smaller jobs hold the rest.",
                  amount_phrase(closest->set, misfit->resource, misfit->wanted),
                  number_phrase(free_in_all), suitable, number_phrase(misfit->available));
}

static struct note verdict_from(struct inquiry *inquiry, const struct job_result *job,
                                const struct survey *survey)
{
    const struct known_slot *slot = survey->closest->slot;
    const struct misfit *misfit = &survey->closest->misfit;
    struct note note = {.code = "never-fits"};
    if (misfit->kind == MISFIT_NONE) {
        return why_not_given(inquiry, job, slot);
    }
    if (misfit->kind == MISFIT_REQUIREMENTS) {
        tell_requirements(inquiry, job, survey, &note);
    } else if (misfit->kind == MISFIT_NO_ROOM) {
        tell_no_room(survey, &note);
    } else if (misfit->kind == MISFIT_TOO_SMALL) {
        note.summary = string_format(
            "It asks for %s. The largest request that would fit is %s, on %s.",
            amount_phrase(slot->set, misfit->resource, misfit->wanted),
            amount_phrase(slot->set, misfit->resource, misfit->available), slot->name);
    } else {
        note.code = misfit->kind == MISFIT_START ? "refused-by-start" : "not-offered";
        note.summary = string_format("Of the slots that suit it, none takes it. %s",
                                     misfit_sentence(inquiry, slot, misfit));
    }
    misfit_add_settings(inquiry, job, slot, misfit, VTIME_NEVER, &note.settings);
    return note;
}

static const char *hold_phrase(const struct job_result *job)
{
    const char *reason = ad_text(job->ad, NAME("HoldReason"));
    if (job->status_knob) {
        return job->status_knob[0] ? string_format(" by %s", job->status_knob) : "";
    }
    return reason[0] ? string_format(" (%s)", reason) : "";
}

/* Of a job that does not run, though its schedd has it on a claim. The code is NULL otherwise. */
static struct note why_on_a_claim(const struct scenario *scenario, const struct job_result *job)
{
    struct note note = {.jobs = 1};
    if (job->starting) {
        note.code = "starting";
        note.summary = string_format(
            "It has been placed, and is waiting for the machine to take it%s.",
            scenario->batches.items[job->batch].transfer_kib ? " or for its input to arrive" : "");
    } else if (job->started && ARRAY_LAST(job->runs).outcome == RUN_LOST) {
        note.code = "awaiting-lease";
        note.summary = string_format(
            "Its run on %s was lost, but its schedd counts it as running until that machine "
            "answers "
            "or the job's lease, JobLeaseDuration, runs out. Only then is it offered again.",
            name_of_host(scenario, ARRAY_LAST(job->runs).host));
    }
    return note;
}

struct note why_waiting(struct inquiry *inquiry, const struct job_result *job)
{
    if (job->held) {
        return (struct note){
            .code = "held",
            .jobs = 1,
            .summary = string_format("It is held%s, and a held job is offered to no pool.",
                                     hold_phrase(job))};
    }
    struct note on_a_claim = why_on_a_claim(inquiry->trial.scenario, job);
    if (on_a_claim.code) {
        return on_a_claim;
    }
    struct survey survey = {0};
    take_survey(inquiry, job, &survey);
    struct note note = {.code = "never-fits",
                        .summary = "No machine reports to its pool, or to one that it flocks to."};
    if (survey.closest) {
        note = verdict_from(inquiry, job, &survey);
    }
    ARRAY_FREE(survey.slots);
    note.jobs = 1;
    return note;
}
