/* One entry of `jobs`. */
#include "sim/input/import/batch.h"

#include "sim/input/import/steps.h"
#include "sim/input/import/yaml_text.h"
#include "sim/report/phrases.h"

#include <inttypes.h>

enum {
    HOUR_SECONDS = 3600,
    LONGEST_RUNTIME_SECONDS = 365 * 24 * HOUR_SECONDS,
    SHORTEST_STEADY_SECONDS = 4 * HOUR_SECONDS,
    LONGEST_STEADY_SECONDS = 48 * HOUR_SECONDS,
    LEAST_TRANSFER_MIB = 10,
    KEY_INDENTATION = 4,
    MOST_ID_RANGES = 6,
};

/* The batch's jobs, in the order in which they are submitted. */
typedef ARRAY(const struct job *) job_list;

static int64_t held_within(int64_t number, int64_t least, int64_t most)
{
    return number < least ? least : number > most ? most : number;
}

int64_t job_age_seconds(const struct job *job, int64_t moment)
{
    bool is_known = job->state == JOB_RUNNING && job->started;
    return is_known ? held_within(moment - job->started, 0, LONGEST_RUNTIME_SECONDS) : 0;
}

static int compare_seconds(const void *one, const void *other)
{
    return COMPARE(*(const int64_t *)one, *(const int64_t *)other);
}

/* Unfinished jobs take as long as most of their finished like, unless one has outlived those. */
static int64_t guess_runtime(struct survey *survey, const job_list *jobs)
{
    ARRAY(int64_t) finished = {0};
    int64_t oldest = 0;
    ARRAY_EACH (job, *jobs) {
        int64_t age = job_age_seconds(*job, survey->now);
        oldest = age > oldest ? age : oldest;
        if ((*job)->state == JOB_FINISHED) {
            ARRAY_PUSH(finished, (*job)->runtime_seconds);
        }
    }
    ARRAY_SORT(finished, compare_seconds);
    int64_t median = finished.count ? finished.items[finished.count / 2] : 0;
    ARRAY_FREE(finished);
    ARRAY_EACH (job, *jobs) {
        if ((*job)->state != JOB_FINISHED) {
            note_count(
                survey, NOTE_ASSUMED, "job",
                median > oldest
                    ? "not yet finished will take as long as most finished ones of the batch."
                    : "not yet finished will take an hour, or twice the age of the oldest "
                      "in the batch. Settle it with: condor_history -af RemoteWallClockTime, "
                      "and edit `runtime`.");
        }
    }
    return median > oldest ? held_within(median, 1, 2LL * LONGEST_RUNTIME_SECONDS)
                           : (2 * oldest / HOUR_SECONDS + 1) * HOUR_SECONDS;
}

/* Returns the longest. */
static int64_t write_runtime(struct survey *survey, const job_list *jobs, struct text *out)
{
    int64_t guess = guess_runtime(survey, jobs);
    int64_t shortest = INT64_MAX;
    int64_t longest = 0;
    word_list each = {0};
    bool has_guess = false;
    ARRAY_EACH (job, *jobs) {
        bool is_known = (*job)->state == JOB_FINISHED;
        int64_t seconds =
            is_known ? held_within((*job)->runtime_seconds, 1, LONGEST_RUNTIME_SECONDS) : guess;
        has_guess = has_guess || !is_known;
        shortest = seconds < shortest ? seconds : shortest;
        longest = seconds > longest ? seconds : longest;
        ARRAY_PUSH(each, yaml_duration(seconds));
    }
    text_append(out, "    runtime: ");
    if (shortest == longest) {
        text_append(out, yaml_duration(longest));
    } else if (longest - shortest <= longest / 10) {
        text_format(out, "%s..%s", yaml_duration(shortest), yaml_duration(longest));
    } else {
        yaml_list(out, KEY_INDENTATION + 2, &each);
    }
    text_append(out, !has_guess            ? "\n"
                     : shortest == longest ? "  # assumed\n"
                                           : "  # partly assumed\n");
    ARRAY_FREE(each);
    return longest;
}

static void write_times(const struct batch *batch, struct text *out)
{
    word_list times = {0};
    for (size_t i = 0; i < batch->group_count; i++) {
        ARRAY_PUSH(times, yaml_duration(batch->groups[i].jobs->at_seconds));
    }
    if (times.count > 1 || batch->groups->jobs->at_seconds) {
        text_append(out, "    at: ");
        yaml_list(out, KEY_INDENTATION + 2, &times);
        text_append(out, "\n");
    }
    ARRAY_FREE(times);
}

static void write_observed(struct survey *survey, const job_list *jobs, struct text *out)
{
    struct word_map counts = {0};
    ARRAY_EACH (job, *jobs) {
        if ((*job)->host) {
            word_map_entry(&counts, (*job)->host->realm)->count++;
        } else if ((*job)->state != JOB_IDLE) {
            note_count(survey, NOTE_ASSUMED, "job",
                       "ran on machines that no --status dump has, and will compete for the "
                       "others. Settle it with: condor_history -af LastRemoteHost LastRemotePool");
        }
    }
    const char *separator = "    observed: {";
    for (size_t i = 0; counts.entries.count && i < survey->realms.members.count; i++) {
        const struct word_entry *entry = word_map_find(&counts, survey->realms.members.items[i]);
        if (entry) {
            text_format(out, "%s%s: %zu", separator, yaml_scalar(shown_words(survey, entry->word)),
                        entry->count);
            separator = ", ";
        }
    }
    text_append(out, counts.entries.count ? "}\n" : "");
    word_map_free(&counts);
}

static bool follows(const struct job *job, const struct job *before)
{
    return job->real_cluster == before->real_cluster && job->real_proc == before->real_proc + 1;
}

static void write_real_ids(const job_list *jobs, struct text *out)
{
    size_t first = 0;
    for (size_t ranges = 0; first < jobs->count && ranges < MOST_ID_RANGES; ranges++) {
        size_t last = first;
        while (last + 1 < jobs->count && follows(jobs->items[last + 1], jobs->items[last])) {
            last++;
        }
        text_format(out, "%s%" PRId64 ".%" PRId64, ranges ? ", " : "  # Really ",
                    jobs->items[first]->real_cluster, jobs->items[first]->real_proc);
        if (last > first) {
            text_format(out, "-%" PRId64, jobs->items[last]->real_proc);
        }
        first = last + 1;
    }
    text_append(out, first < jobs->count ? " and more:" : ":");
}

/* Asking about a real id must not silently explain another job. */
static void write_ids(struct survey *survey, const struct batch *batch, const job_list *jobs,
                      struct text *out)
{
    size_t running_count = 0;
    bool are_real = true;
    for (size_t i = 0; i < jobs->count; i++) {
        const struct job *job = jobs->items[i];
        running_count += job_starts_running(job);
        are_real = are_real && job->real_cluster == batch->cluster && job->real_proc == (int64_t)i;
    }
    if (!running_keeps_order(jobs->items[0], running_count)) {
        note(survey, NOTE_ASSUMED,
             "The running jobs of a large batch keep their machines, but not which job is on "
             "which. See that with: condor_q -run");
    }
    if (are_real) {
        text_format(out, "  # Cluster %" PRId64 ":", batch->cluster);
        return;
    }
    write_real_ids(jobs, out);
    note(survey, NOTE_ASSUMED,
         "Some jobs have other ids than in the real queue, as each batch numbers its jobs from 0. "
         "The comment over such a batch gives the real ids, in order.");
}

static void write_heading(struct survey *survey, const struct batch *batch, const job_list *jobs,
                          struct text *out)
{
    static const char *const STATES[] = {"idle", "running", "finished"};
    const struct job *first = jobs->items[0];
    if (first->origin != FROM_DUMP) {
        text_format(out, "  # %s %s\n", counted(jobs->count, "job"),
                    first->origin == FROM_SLOT    ? "seen only on claimed slots"
                    : first->origin == FROM_TRACE ? "of a trace"
                                                  : "of a submit file");
        return;
    }
    size_t counts[COUNT_OF(STATES)] = {0};
    ARRAY_EACH (job, *jobs) {
        counts[(*job)->state]++;
    }
    write_ids(survey, batch, jobs, out);
    const char *separator = " ";
    for (size_t state = COUNT_OF(STATES); state--;) {
        if (counts[state]) {
            text_format(out, "%s%zu %s", separator, counts[state], STATES[state]);
            separator = ", ";
        }
    }
    text_append(out, "\n");
}

static void write_start(struct survey *survey, const job_list *jobs, struct text *out)
{
    size_t running_count = 0;
    int64_t transfer_mib = 0;
    ARRAY_EACH (job, *jobs) {
        running_count += job_starts_running(*job);
        transfer_mib += (*job)->transfer_mib;
    }
    if (running_count) {
        running_write(survey, jobs->items[0], running_count, out);
    } else if (survey->replays && jobs->items[0]->origin == FROM_DUMP) {
        write_observed(survey, jobs, out);
    }
    transfer_mib /= (int64_t)jobs->count;
    if (transfer_mib >= LEAST_TRANSFER_MIB && survey->realms.members.count > 1) {
        text_format(out, "    transfer: %s\n", yaml_size(held_within(transfer_mib, 0, 1 << 29)));
        note(survey, NOTE_ASSUMED,
             "Input files cross between realms in no time. Measure the rate, as with scp, and give "
             "it as `bandwidth` under `links`.");
    }
}

int64_t batch_write(struct survey *survey, const struct batch *batch, struct text *out)
{
    const struct submitted_group *first = batch->groups;
    job_list jobs = {0};
    ARRAY_PUSH(jobs, first->jobs);
    for (size_t i = 0; i < batch->group_count; i++) {
        for (size_t j = !i; j < batch->groups[i].count; j++) {
            ARRAY_PUSH(jobs, &batch->groups[i].jobs[j]);
        }
    }
    write_heading(survey, batch, &jobs, out);
    text_format(out, "  - schedd: %s\n    owner: %s\n",
                yaml_scalar(shown_host(survey, first->jobs->schedd)),
                yaml_scalar(shown_owner(survey, first->jobs->owner)));
    if (batch->cluster) {
        text_format(out, "    cluster: %" PRId64 "\n", batch->cluster);
    }
    write_times(batch, out);
    int64_t longest = write_runtime(survey, &jobs, out);
    write_start(survey, &jobs, out);
    bool keeps_idle = survey->request->steady && first->idle_count;
    if (keeps_idle) {
        text_format(out, "    keep_idle: %zu\n", first->idle_count);
    }
    yaml_block(out, KEY_INDENTATION, "submit",
               string_format("%squeue %zu", first->jobs->description, first->count));
    ARRAY_FREE(jobs);
    return keeps_idle
               ? survey->now - survey->start_time +
                     held_within(4 * longest, SHORTEST_STEADY_SECONDS, LONGEST_STEADY_SECONDS)
               : 0;
}
