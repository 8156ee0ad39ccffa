/* Causes that act before Rank is compared: a padded string, and the clauses that submitting adds.
 * They pass over nothing, so each is proved by a run without it, and counts the jobs that move. */
#include "sim/diagnosis/finders.h"

#include "nodes/knob/knob.h"
#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/diagnosis/padding.h"
#include "sim/report/phrases.h"

/* The job's first run that the emulation placed; NULL if it has none. */
static const struct run *first_start(const struct job_result *job)
{
    ARRAY_EACH (run, job->runs) {
        if (run_was_placed(run)) {
            return run;
        }
    }
    return NULL;
}

/* The same job in a run of a variant. NULL if that run lacks it, as it may one of `keep_idle`. */
static const struct job_result *twin_in(const struct results *other, const struct results *results,
                                        size_t number)
{
    bool has_it =
        number < other->submitted_count && other->jobs[number].model == results->jobs[number].model;
    return has_it ? &other->jobs[number] : NULL;
}

static const struct ad *slot_of_run(struct inquiry *inquiry, const struct run *run)
{
    return slot_emptied(&inquiry->machines.hosts[run->host].slots.items[run->slot_id - 1]);
}

/* NULL if none of the cause's clauses is false on the slot. */
static const struct requirement_clause *clause_against(struct inquiry *inquiry,
                                                       const struct job_result *job,
                                                       enum cause_code code, const struct ad *slot)
{
    struct job_source source = job_source(inquiry->trial.scenario, job);
    for (size_t i = 0; i < source.clause_count; i++) {
        const struct requirement_clause *clause = &source.clauses[i];
        if (clause_is_cause(clause, code) &&
            !value_is_true(
                evaluate(inquiry->evaluator, knob_expression(clause->text), job->ad, slot))) {
            return clause;
        }
    }
    return NULL;
}

/* Whether a run without the cause is worth playing. */
static bool rules_out_a_machine(struct inquiry *inquiry, enum cause_code code)
{
    const struct results *results = inquiry->trial.results;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        for (size_t host = 0;
             opens_run_of_like_jobs(results, number) && host < results->scenario->hosts.count;
             host++) {
            const struct known_host *machine = &inquiry->machines.hosts[host];
            if (machine->slots.count && pool_reach(results->pools, job->schedd, host) &&
                clause_against(inquiry, job, code, machine->slots.items[0].ad)) {
                return true;
            }
        }
    }
    return false;
}

/* A job moves if it reaches a machine that the clause ruled out, and ranks it above the one it had.
 */
static void count_move(struct diagnosis *diagnosis, enum cause_code code,
                       const struct job_result *job, const struct run *freed)
{
    struct inquiry *inquiry = &diagnosis->inquiry;
    const struct scenario *scenario = inquiry->trial.scenario;
    const struct ad *slot = slot_of_run(inquiry, freed);
    const struct requirement_clause *clause = clause_against(inquiry, job, code, slot);
    double rank = rank_of(inquiry->evaluator, job->ad, slot);
    const struct run *own = first_start(job);
    double own_rank =
        own ? rank_of(inquiry->evaluator, job->ad, slot_of_run(inquiry, own)) : -INFINITY;
    if (!clause || rank <= own_rank) {
        return;
    }
    struct cause *cause = cause_for(diagnosis, code);
    cause_add_batch(cause, job->batch);
    settings_add(&cause->settings, clause_behind(clause));
    if (cause->jobs++ == 0) {
        ARRAY_PUSH(cause->evidence,
                   string_format(
                       "Job %s %s. With %s it runs on %s (Rank %s).", job_label(scenario, job),
                       own ? string_format("ran on %s (Rank %s)", name_of_host(scenario, own->host),
                                           number_phrase(own_rank))
                           : "never started",
                       removal_phrase(code), name_of_host(scenario, freed->host),
                       number_phrase(rank)));
    }
    cause->summary =
        string_format("%s would get a better machine, or any at all, without the clause on %s that "
                      "submitting added.",
                      counted(cause->jobs, "job"),
                      code == CAUSE_SUBMIT_HOST_PLATFORM ? "OpSys or Arch" : "FileSystemDomain");
}

static bool find_added_clause(struct diagnosis *diagnosis, const struct variant *variant,
                              enum cause_code code, struct error *error)
{
    if (variant->without[code] || !rules_out_a_machine(&diagnosis->inquiry, code)) {
        return true;
    }
    struct variant without = *variant;
    without.without[code] = true;
    struct trial trial = {0};
    bool played = variant_play(&trial, &without, error);
    const struct results *results = diagnosis->trial.results;
    for (size_t job = 0; played && job < results->submitted_count; job++) {
        const struct job_result *twin = twin_in(trial.results, results, job);
        if (twin && first_start(twin)) {
            count_move(diagnosis, code, &results->jobs[job], first_start(twin));
        }
    }
    trial_free(&trial);
    return played;
}

/* Whether the blanks change what the job makes of the machine where `job` first ran. */
static bool runs_where_blanks_matter(struct inquiry *inquiry, const struct job_result *job,
                                     const struct ad *padded, const struct ad *trimmed)
{
    if (!first_start(job)) {
        return false;
    }
    struct evaluator *evaluator = inquiry->evaluator;
    const struct ad *slot = slot_of_run(inquiry, first_start(job));
    return rank_of(evaluator, padded, slot) != rank_of(evaluator, trimmed, slot) ||
           ads_match(evaluator, slot, padded) != ads_match(evaluator, slot, trimmed);
}

/* The net flow of each batch, so that jobs which merely swap places in a race do not count. */
static void count_padded_moves(struct inquiry *inquiry, const struct results *mended,
                               struct cause *cause)
{
    const struct results *results = inquiry->trial.results;
    int64_t *flows = memory_allocate(results->scenario->batches.count, sizeof *flows);
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *before = &results->jobs[number];
        const struct job_result *after = twin_in(mended, results, number);
        if (after) {
            flows[before->batch] +=
                (int)runs_where_blanks_matter(inquiry, after, before->ad, after->ad) -
                (int)runs_where_blanks_matter(inquiry, before, before->ad, after->ad);
        }
    }
    ARRAY_EACH (batch, cause->batches) {
        cause->jobs += (size_t)llabs(flows[*batch]);
    }
    free(flows);
}

/* A string that moves no job, in a run where nothing else is amiss, is a mistake but no cause. */
static void report_padding(struct diagnosis *diagnosis, struct cause found, struct padding *padding)
{
    found.summary =
        found.jobs
            ? string_format("%s would run elsewhere without the blanks inside the quotes.",
                            counted(found.jobs, "job"))
            : "Blanks inside the quotes void a comparison, but removing them alone moves no job.";
    found.evidence = padding->evidence;
    found.settings = padding->settings;
    padding->evidence = (word_list){0};
    padding->settings = (setting_list){0};
    if (found.jobs || diagnosis->causes.count) {
        *cause_for(diagnosis, CAUSE_PADDED_STRING) = found;
        return;
    }
    ARRAY_PUSH(diagnosis->notes,
               (struct note){cause_name(CAUSE_PADDED_STRING), 0,
                             string_format("%s %s", found.summary, found.evidence.items[0]),
                             found.settings});
    found.settings = (setting_list){0};
    cause_free(&found);
}

static bool find_padded_strings(struct diagnosis *diagnosis, const struct variant *variant,
                                struct error *error)
{
    const struct results *results = diagnosis->trial.results;
    struct padding padding = {0};
    struct cause found = {.code = CAUSE_PADDED_STRING};
    for (size_t job = 0; job < results->submitted_count; job++) {
        if (opens_run_of_like_jobs(results, job) &&
            padding_find(&diagnosis->inquiry, &results->jobs[job], &padding)) {
            cause_add_batch(&found, results->jobs[job].batch);
        }
    }
    struct variant without = *variant;
    without.padded_strings = padding.strings;
    struct trial trial = {0};
    bool played = !padding.strings.count || variant_play(&trial, &without, error);
    if (played && trial.results) {
        count_padded_moves(&diagnosis->inquiry, trial.results, &found);
        report_padding(diagnosis, found, &padding);
        diagnosis->padded_strings = padding.strings;
        padding.strings = (word_list){0};
    } else {
        cause_free(&found);
    }
    trial_free(&trial);
    padding_free(&padding);
    return played;
}

bool find_hidden_machines(struct diagnosis *diagnosis, const struct variant *variant,
                          struct error *error)
{
    return find_added_clause(diagnosis, variant, CAUSE_SUBMIT_HOST_PLATFORM, error) &&
           find_added_clause(diagnosis, variant, CAUSE_SUBMIT_HOST_FILESYSTEM, error) &&
           find_padded_strings(diagnosis, variant, error);
}
