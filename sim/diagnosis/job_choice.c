/* The job and the machine that the command line names. */
#include "sim/diagnosis/story.h"

#include <ctype.h>

static bool read_number(const char **text, long *number)
{
    char *end = NULL;
    *number = strtol(*text, &end, 10);
    bool read = isdigit((unsigned char)**text);
    *text = end;
    return read;
}

bool machine_chosen(const struct scenario *scenario, const char *text, size_t *host,
                    struct error *error)
{
    return host_chosen(scenario, strchr(text, '@') ? strrchr(text, '@') + 1 : text, DAEMON_STARTD,
                       host, error);
}

static void offer_jobs(const struct scenario *scenario, struct error *error)
{
    word_list ranges = {0};
    ARRAY_EACH (submission, scenario->submissions) {
        size_t count = submission->submitted.jobs.count;
        struct job_result first = {.schedd = scenario->batches.items[submission->batch].schedd,
                                   .cluster = submission->cluster};
        const char *label = job_label(scenario, &first);
        ARRAY_PUSH(ranges, count > 1
                               ? string_format("%s to %d.%zu", label, first.cluster, count - 1)
                               : label);
    }
    error_set_remedy(error, "It has %s.", ranges.count ? list_phrase(&ranges) : "no jobs");
    ARRAY_FREE(ranges);
}

/* `schedd` may be NO_HOST, for any. */
static bool find_job(const struct scenario *scenario, size_t schedd, long cluster, long proc,
                     size_t *job, struct error *error)
{
    word_list found = {0};
    struct job_index index;
    job_index_build(&index, scenario);
    ARRAY_EACH (submission, scenario->submissions) {
        size_t host = scenario->batches.items[submission->batch].schedd;
        if ((schedd == NO_HOST || schedd == host) && submission->cluster == cluster &&
            (size_t)proc < submission->submitted.jobs.count) {
            *job = first_job_of(&index, submission) + (size_t)proc;
            ARRAY_PUSH(found,
                       string_format("%s#%ld.%ld", name_of_host(scenario, host), cluster, proc));
        }
    }
    size_t count = found.count;
    if (cluster >= index.first_top_up_cluster && (size_t)proc < index.top_up_room &&
        (size_t)(cluster - index.first_top_up_cluster) + (size_t)proc < index.top_up_room) {
        *job = job_number(&index, 0, (int32_t)cluster, (int32_t)proc);
        count = 1;
    }
    job_index_free(&index);
    if (count > 1) {
        error_set(error, NOWHERE, "%zu schedds have a job %ld.%ld", count, cluster, proc);
        error_set_remedy(error, "Say which of %s.", list_phrase(&found));
    } else if (!count) {
        error_set(error, NOWHERE, "%s has no job %s%ld.%ld", scenario->name,
                  schedd == NO_HOST ? "" : string_format("%s#", name_of_host(scenario, schedd)),
                  cluster, proc);
        offer_jobs(scenario, error);
    }
    ARRAY_FREE(found);
    return count == 1;
}

bool job_chosen(const struct scenario *scenario, const char *text, size_t *job, struct error *error)
{
    const char *mark = strchr(text, '#');
    size_t schedd = NO_HOST;
    if (mark && !host_chosen(scenario, name_intern_bytes(text, (size_t)(mark - text))->text,
                             DAEMON_SCHEDD, &schedd, error)) {
        return false;
    }
    const char *id = mark ? mark + 1 : text;
    long cluster = 0;
    long proc = 0;
    if (!read_number(&id, &cluster) || *id++ != '.' || !read_number(&id, &proc) || *id) {
        error_set(error, NOWHERE, "\"%s\" is not a job's id", text);
        error_set_remedy(error, "Write CLUSTER.PROC, such as 1.0, or SCHEDD#CLUSTER.PROC.");
        return false;
    }
    return find_job(scenario, schedd, cluster, proc, job, error);
}

bool job_was_added(const struct results *results, size_t job, const char *text, struct error *error)
{
    const struct scenario *scenario = results->scenario;
    const struct job_result *added = &results->jobs[job];
    const char *mark = strchr(text, '#');
    const struct scenario_host *schedd =
        mark ? scenario_find_host(scenario, name_intern_bytes(text, (size_t)(mark - text))->text)
             : &scenario->hosts.items[added->schedd];
    if (added->ad && added->cluster == strtol(mark ? mark + 1 : text, NULL, 10) &&
        schedd == &scenario->hosts.items[added->schedd]) {
        return true;
    }
    error_set(error, NOWHERE, "%s has no job %s, and keep_idle adds none with that id",
              scenario->name, text);
    error_set_remedy(error, "`flocksim run --json` lists every job.");
    return false;
}
