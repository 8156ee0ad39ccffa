/* leftovers-off: jobs that waited for cycle after cycle, though machines had room. */
#include "sim/diagnosis/finders.h"

#include "nodes/knob/settings.h"
#include "sim/diagnosis/waiting.h"
#include "sim/report/phrases.h"

static const char KNOB[] = "CLAIM_PARTITIONABLE_LEFTOVERS";

static bool turns_them_off(const struct scenario *scenario, size_t host, enum daemon daemon,
                           vtime_us at_us, setting_list *settings)
{
    bool is_off = !setting_boolean(setup_at(scenario, host, at_us)->settings[daemon], KNOB);
    if (is_off) {
        settings_add(settings, knob_behind(scenario, host, daemon, KNOB, at_us));
    }
    return is_off;
}

bool leftovers_are_off(const struct inquiry *inquiry, const struct job_result *job,
                       const struct run *run, setting_list *settings)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    const struct known_slot *slot =
        &inquiry->machines.hosts[run->host].slots.items[run->slot_id - 1];
    /* A consumption policy lets the negotiator match a slot again and again. */
    if (run->via != WIRE__JOB_PLACED__VIA__NEGOTIATED || !slot->partitionable ||
        slot_has_consumption_policy(slot->ad)) {
        return false;
    }
    bool by_schedd = turns_them_off(scenario, job->schedd, DAEMON_SCHEDD, run->placed_us, settings);
    return turns_them_off(scenario, run->host, DAEMON_STARTD, run->placed_us, settings) ||
           by_schedd;
}

/* To its first start, or else to the end of the run. */
static vtime_us wait_of(const struct results *results, const struct job_result *job)
{
    return (job->runs.count ? job->runs.items[0].start_us : results->end_us) - job->submitted_us;
}

static bool may_have_filled_slowly(const struct inquiry *inquiry, setting_list *settings)
{
    const struct results *results = inquiry->trial.results;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (job->runs.count && wait_of(results, job) >= SHORTEST_WAIT_US &&
            leftovers_are_off(inquiry, job, job->runs.items, settings)) {
            return true;
        }
    }
    return false;
}

/* Jobs that only swap places in the queue cancel out. Those that `keep_idle` adds differ from run
 * to run, and are left out. */
static void compare_waits(const struct results *off, const struct results *on, struct note *note)
{
    size_t sooner = 0;
    size_t later = 0;
    size_t example = 0;
    vtime_us most_us = 0;
    for (size_t number = 0; number < off->submitted_count && number < on->submitted_count;
         number++) {
        const struct job_result *before = &off->jobs[number];
        const struct job_result *after = &on->jobs[number];
        if (!before->ad || !after->ad || before->model != number) {
            continue;
        }
        vtime_us gain_us = wait_of(off, before) - wait_of(on, after);
        sooner += after->runs.count && gain_us >= SHORTEST_WAIT_US;
        later += before->runs.count && -gain_us >= SHORTEST_WAIT_US;
        if (before->runs.count && after->runs.count && gain_us > most_us) {
            most_us = gain_us;
            example = number;
        }
    }
    if (sooner > later && most_us >= SHORTEST_WAIT_US) {
        note->jobs = sooner - later;
        note->summary = string_format("%s That delayed %s by %s or more. Job %s waited %s, against "
                                      "%s in a run with leftovers.",
                                      LEFTOVERS_OFF_SENTENCE, counted(note->jobs, "job"),
                                      duration_phrase(SHORTEST_WAIT_US),
                                      job_label(off->scenario, &off->jobs[example]),
                                      duration_phrase(wait_of(off, &off->jobs[example])),
                                      duration_phrase(wait_of(on, &on->jobs[example])));
    }
}

bool note_slow_fill(struct diagnosis *diagnosis, const struct variant *variant, struct error *error)
{
    struct note note = {.code = "leftovers-off"};
    if (!may_have_filled_slowly(&diagnosis->inquiry, &note.settings)) {
        return true;
    }
    struct variant with_leftovers = *variant;
    with_leftovers.with_leftovers = true;
    struct trial trial = {0};
    bool played = variant_play(&trial, &with_leftovers, error);
    if (played) {
        compare_waits(diagnosis->trial.results, trial.results, &note);
    }
    trial_free(&trial);
    if (note.jobs) {
        ARRAY_PUSH(diagnosis->notes, note);
    } else {
        ARRAY_FREE(note.settings);
    }
    return played;
}
