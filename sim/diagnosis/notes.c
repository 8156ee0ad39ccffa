/* What a diagnosis mentions besides its causes: jobs that still wait, and Ranks that prefer
 * nothing. */
#include "sim/diagnosis/finders.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/waiting.h"

/* Each takes a look at every slot. */
enum {
    MOST_VERDICTS = 200
};

/* The note that the verdict is merged into. */
static size_t file_verdict(struct diagnosis *diagnosis, struct note verdict,
                           const struct job_result *job)
{
    const char *summary = string_format("Job %s is still waiting. %s",
                                        job_label(diagnosis->trial.scenario, job), verdict.summary);
    for (size_t i = 0; i < diagnosis->notes.count; i++) {
        const struct note *note = &diagnosis->notes.items[i];
        if (strcmp(note->code, verdict.code) == 0 && strstr(note->summary, verdict.summary)) {
            ARRAY_FREE(verdict.settings);
            return i;
        }
    }
    ARRAY_PUSH(diagnosis->notes, (struct note){verdict.code, 0, summary, verdict.settings});
    return diagnosis->notes.count - 1;
}

/* Like jobs share a verdict only if they are in the same state. */
static int state_of(const struct job_result *job)
{
    return job->held | job->starting << 1 | job->started << 2;
}

void note_waiting_jobs(struct diagnosis *diagnosis)
{
    const struct results *results = diagnosis->trial.results;
    size_t verdicts = 0;
    size_t note = SIZE_MAX; /* Of the current run of like jobs. */
    int noted_state = 0;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (opens_run_of_like_jobs(results, number)) {
            note = SIZE_MAX;
        }
        if (!job_is_waiting(job)) {
            continue;
        }
        if (note == SIZE_MAX || state_of(job) != noted_state) {
            struct note verdict = {
                .code = "not-examined",
                .summary = "There are too many kinds of job to examine each; ask about one."};
            note = file_verdict(
                diagnosis,
                verdicts++ < MOST_VERDICTS ? why_waiting(&diagnosis->inquiry, job) : verdict, job);
            noted_state = state_of(job);
        }
        diagnosis->notes.items[note].jobs++;
    }
}

/* What the job's Rank is on every slot that it can reach; NULL if it varies, or if there is one
 * slot. */
static const char *flat_value(struct inquiry *inquiry, const struct job_result *job)
{
    size_t slots = 0;
    bool any_number = false;
    double first = 0;
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        for (size_t i = 0; i < inquiry->machines.hosts[host].slots.count &&
                           pool_reach(inquiry->trial.results->pools, job->schedd, host);
             i++) {
            const struct ad *slot = slot_emptied(&inquiry->machines.hosts[host].slots.items[i]);
            double rank = value_to_real(
                evaluate_attribute(inquiry->evaluator, NAME("Rank"), job->ad, slot), NAN);
            any_number |= !isnan(rank);
            rank = isnan(rank) ? 0 : rank;
            first = slots++ ? first : rank;
            if (rank != first) {
                return NULL;
            }
        }
    }
    if (slots && !any_number) {
        return "not a number";
    }
    return slots > 1 ? number_phrase(first) : NULL;
}

void note_flat_ranks(struct diagnosis *diagnosis)
{
    const struct results *results = diagnosis->trial.results;
    word_list told = {0};
    for (size_t number = 0; number < results->submitted_count && told.count < MOST_VERDICTS;
         number++) {
        const struct job_result *job = &results->jobs[number];
        if (!opens_run_of_like_jobs(results, number) || !job_ranks_machines(job->ad)) {
            continue;
        }
        const char *rank = attribute_phrase(job->ad, NAME("Rank"));
        if (word_list_contains(&told, rank)) {
            continue;
        }
        ARRAY_PUSH(told, rank);
        const char *value = flat_value(&diagnosis->inquiry, job);
        if (value) {
            ARRAY_PUSH(
                diagnosis->notes,
                (struct note){.code = NOTE_FLAT_RANK,
                              .summary = string_format(
                                  "The Rank of job %s, `%s`, is %s on every machine when it is "
                                  "empty, so it prefers none of them.",
                                  job_label(results->scenario, job), rank, value)});
        }
    }
    ARRAY_FREE(told);
}
