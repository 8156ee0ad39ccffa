/* offline-ranked-first: a cycle spent a job's match on a sleeping machine, and left unmatched one
 * that was up and suited the job. */
#include "sim/diagnosis/finders.h"

#include "sim/diagnosis/keys.h"
#include "sim/report/phrases.h"

struct waste {
    size_t sleepers_matched;
    const struct sorted_slot *sleeper;
    const struct sorted_slot *awake; /* Free, sorted after that sleeper, and given to nobody. */
};

static struct waste waste_in(const struct cycles *cycles, const struct sorting *sorting)
{
    struct waste waste = {0};
    ARRAY_EACH (slot, sorting->slots) {
        if (!slot->offline && !waste.sleeper) {
            continue;
        }
        const struct handout *handout = handout_of(cycles, sorting->cycle, slot->name);
        if (slot->offline && handout && handout->sorting == sorting) {
            waste.sleepers_matched++;
            waste.sleeper = waste.sleeper ? waste.sleeper : slot;
        } else if (!slot->offline && !slot->busy && !handout) {
            waste.awake = slot;
            break;
        }
    }
    return waste;
}

static void describe(struct diagnosis *diagnosis, struct cause *cause,
                     const struct sorting *sorting, const struct waste *waste)
{
    const struct cycle_seen *cycle = sorting->cycle;
    struct decision decision =
        decision_between(&diagnosis->inquiry, sorting, waste->sleeper, waste->awake);
    ARRAY_PUSH(cause->evidence,
               string_format("At %s the sleeping %s", duration_phrase(cycle->at_us),
                             decision_sentence(&decision, waste->sleeper, waste->awake)));
    for (enum sort_key key = SORT_PRE_JOB_RANK; key < SORT_KEY_COUNT; key += 2) {
        settings_add(&cause->settings,
                     knob_behind(diagnosis->trial.scenario, cycle->negotiator, DAEMON_NEGOTIATOR,
                                 sort_key_name(key), cycle->at_us));
    }
    if (decision.key == SORT_PRE_JOB_RANK && cause->settings.items[0].origin.kind != ORIGIN_FILE) {
        ARRAY_PUSH(cause->evidence,
                   "Cpus and Memory are subtracted on purpose: that best fit keeps big machines "
                   "free for big jobs. "
                   "`flocksim compare` with the sign flipped shows what it would cost.");
    }
}

/* Such a match is wasted anew in every cycle, so a cluster counts for the most that any cycle
 * wasted. */
void find_offline_matches(struct diagnosis *diagnosis)
{
    const struct results *results = diagnosis->trial.results;
    size_t *held_up = memory_allocate(results->index.job_count,
                                      sizeof *held_up); /* At each cluster's first job. */
    size_t cycle_count = 0;
    const struct cycle_seen *last_cycle = NULL;
    ARRAY_EACH (each, diagnosis->inquiry.cycles.sortings) {
        const struct sorting *sorting = *each;
        struct waste waste = waste_in(&diagnosis->inquiry.cycles, sorting);
        if (!waste.sleeper || !waste.awake) {
            continue;
        }
        const struct job_result *job = &results->jobs[sorting->first_job];
        size_t *most = &held_up[sorting->first_job - (size_t)job->proc];
        struct cause *cause = cause_for(diagnosis, CAUSE_OFFLINE_RANKED_FIRST);
        if (!cause->jobs) {
            describe(diagnosis, cause, sorting, &waste);
        }
        cause_add_batch(cause, job->batch);
        if (waste.sleepers_matched > *most) {
            cause->jobs += waste.sleepers_matched - *most;
            *most = waste.sleepers_matched;
        }
        cycle_count += sorting->cycle != last_cycle;
        last_cycle = sorting->cycle;
        cause->summary =
            string_format("In %s, %s waited on a sleeping machine while one that was up had room.",
                          counted(cycle_count, "cycle"), counted(cause->jobs, "job"));
    }
    free(held_up);
}
