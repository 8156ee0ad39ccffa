/* Runs condor_submit for each planned submission, in the order of their times. */
#include "sim/input/scenario/loader.h"

#include "proto/base/random.h"

enum {
    MOST_JOBS = 10000000
};

struct batch_progress {
    size_t submissions_left;
    size_t jobs_expected; /* Of those left, were each like the latest. */
    bool has_begun;
    bool warned_of_crash;
};

struct submitter {
    struct loader *loader;
    struct source *overrides;
    struct host_state *hosts;
    int32_t *last_clusters;         /* One for each host. */
    struct batch_progress *batches; /* One for each batch. */
    size_t job_count;               /* Made and expected, so that a refusal comes early. */
};

static bool read_job_flags(struct submitter *submitter)
{
    struct loader *loader = submitter->loader;
    const word_list *commands = &loader->overrides->commands;
    submitter->overrides =
        arena_allocate(&loader->scratch, commands->count, sizeof *submitter->overrides);
    for (size_t i = 0; i < commands->count; i++) {
        const char *text = commands->items[i];
        struct location where = flag_location("--set-job", text);
        if (!strchr(text, '=') || text[strspn(text, " \t")] == '=') {
            return REFUSE(loader->error, where, "For example: --set-job rank=Memory",
                          "expected COMMAND=VALUE");
        }
        submitter->overrides[i] = (struct source){string_intern(text), where, "."};
    }
    return true;
}

static bool count_jobs(struct submitter *submitter, const struct scenario_submission *submission)
{
    struct loader *loader = submitter->loader;
    struct batch_progress *progress = &submitter->batches[submission->batch];
    size_t made = submission->submitted.jobs.count;
    submitter->job_count -= progress->jobs_expected;
    progress->jobs_expected = made * --progress->submissions_left;
    submitter->job_count += made + progress->jobs_expected;
    return submitter->job_count <= MOST_JOBS ||
           REFUSE(loader->error, loader->scenario->batches.items[submission->batch].where,
                  "Queue fewer, or repeat less often.",
                  "this batch takes the scenario past its limit of %d jobs", MOST_JOBS);
}

static void warn_if_schedd_is_down(struct submitter *submitter,
                                   const struct scenario_submission *submission)
{
    const struct scenario *scenario = submitter->loader->scenario;
    const struct scenario_batch *batch = &scenario->batches.items[submission->batch];
    struct batch_progress *progress = &submitter->batches[submission->batch];
    if (submitter->hosts[batch->schedd].crash && !progress->warned_of_crash) {
        progress->warned_of_crash = true;
        loader_warn(submitter->loader, batch->where,
                    "The batch waits until the host is started again.",
                    "%s is down when this batch is submitted at %s",
                    scenario->hosts.items[batch->schedd].name, duration_text(submission->at_us));
    }
}

static bool number_cluster(struct submitter *submitter, struct scenario_submission *submission)
{
    const struct scenario *scenario = submitter->loader->scenario;
    const struct scenario_batch *batch = &scenario->batches.items[submission->batch];
    struct batch_progress *progress = &submitter->batches[submission->batch];
    int32_t *last = &submitter->last_clusters[batch->schedd];
    bool is_named = batch->first_cluster && !progress->has_begun;
    progress->has_begun = true;
    if (is_named && batch->first_cluster <= *last) {
        return REFUSE(
            submitter->loader->error, batch->where,
            "A schedd's clusters rise in order of submission. Give a higher one, or none.",
            "this batch cannot be cluster %d, since %s has reached cluster %d by then",
            batch->first_cluster, scenario->hosts.items[batch->schedd].name, *last);
    }
    submission->cluster = *last = is_named ? batch->first_cluster : *last + 1;
    return true;
}

static bool submit_one(struct submitter *submitter, struct scenario_submission *submission)
{
    struct loader *loader = submitter->loader;
    struct scenario *scenario = loader->scenario;
    struct scenario_batch *batch = &scenario->batches.items[submission->batch];
    if (!number_cluster(submitter, submission)) {
        return false;
    }
    struct submit_request request = {
        .description = &batch->description,
        .config = submitter->hosts[batch->schedd].setup->config,
        .environment = &scenario->environment,
        .owner = batch->owner,
        .cluster = submission->cluster,
        .unix_time =
            scenario->start_time + vtime_whole_seconds(submission->at_us - running_oldest(batch)),
        .seed = random_derive(scenario->seed, scenario->hosts.items[batch->schedd].name,
                              (uint64_t)submission->cluster),
        .overrides = submitter->overrides,
        .override_count = loader->overrides->commands.count,
        .warnings = &scenario->warnings,
    };
    if (!submit(&request, &submission->submitted, loader->error)) {
        if (!loader->error->where.file) {
            loader->error->where = batch->where;
        }
        return false;
    }
    warn_if_schedd_is_down(submitter, submission);
    submission->jobs_before = batch->job_count;
    batch->job_count += submission->submitted.jobs.count;
    return count_jobs(submitter, submission) &&
           running_settle(loader, batch, &submission->submitted);
}

static bool check_job_count(struct loader *loader, const struct scenario_batch *batch)
{
    size_t observed = 0;
    for (size_t realm = 0; batch->observed && realm < loader->scenario->realms.count; realm++) {
        observed += batch->observed[realm];
    }
    if (observed > batch->job_count) {
        return REFUSE(loader->error, batch->where, "Count each job once, where it last ran.",
                      "\"observed\" counts %zu jobs, but the batch has only %zu", observed,
                      batch->job_count);
    }
    return !batch->keep_idle || batch->job_count ||
           REFUSE(loader->error, batch->where, "Queue at least one.",
                  "\"keep_idle\" submits more of the batch's jobs, but it has none");
}

static void warn_of_late_submissions(struct loader *loader)
{
    const struct scenario *scenario = loader->scenario;
    ARRAY_EACH (submission, scenario->submissions) {
        if (submission->at_us > scenario->until_us) {
            size_t later = (size_t)(&ARRAY_LAST(scenario->submissions) - submission);
            loader_warn(loader, scenario->batches.items[submission->batch].where,
                        "To see those jobs, raise `until`.",
                        "the run ends at %s, before this batch is submitted at %s%s",
                        duration_text(scenario->until_us), duration_text(submission->at_us),
                        later ? ", and before any later one" : "");
            return;
        }
    }
}

static int compare_submissions(const void *left, const void *right)
{
    const struct scenario_submission *one = left;
    const struct scenario_submission *other = right;
    int by_time = COMPARE(one->at_us, other->at_us);
    return by_time ? by_time : COMPARE(one->batch, other->batch);
}

bool submissions_make(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    struct arena *scratch = &loader->scratch;
    struct submitter submitter = {
        .loader = loader,
        .hosts = host_states_create(loader),
        .last_clusters = arena_allocate(scratch, scenario->hosts.count, sizeof(int32_t)),
        .batches = arena_allocate(scratch, scenario->batches.count, sizeof(struct batch_progress)),
    };
    if (!read_job_flags(&submitter)) {
        return false;
    }
    ARRAY_SORT(scenario->submissions, compare_submissions);
    ARRAY_EACH (submission, scenario->submissions) {
        submitter.batches[submission->batch].submissions_left++;
    }
    size_t next_event = 0;
    ARRAY_EACH (submission, scenario->submissions) {
        while (next_event < scenario->events.count &&
               scenario->events.items[next_event].at_us <= submission->at_us) {
            host_states_apply(submitter.hosts, &scenario->events.items[next_event++]);
        }
        if (!submit_one(&submitter, submission)) {
            return false;
        }
    }
    ARRAY_EACH (batch, scenario->batches) {
        if (!check_job_count(loader, batch)) {
            return false;
        }
    }
    warn_of_late_submissions(loader);
    return true;
}
