/* Work, from dumps of a queue or a history, from traces and from submit files. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/import/swf.h"
#include "sim/input/import/yaml_text.h"
#include "sim/input/submit/submit.h"

#include <inttypes.h>
#include <math.h>

enum {
    SUBMIT_TIME_IF_UNKNOWN = 1767225600
};

struct job_reading {
    struct survey *survey;
    struct job job; /* What every job of the file starts from. */
};

static void read_dumped_job(void *context, struct dump_ad *ad)
{
    struct job_reading *reading = context;
    struct job job = reading->job;
    if (!dump_find(ad, NAME("ClusterId"))) {
        stream_fail(ad->stream, ad->where,
                    dump_find(ad, NAME("Machine"))
                        ? "Give what condor_status prints with --status."
                        : "Give whole ads, as condor_q and condor_history print them with -long.",
                    "this is not a job's ad, or not all of one: it has no ClusterId");
    } else if (job_read(reading->survey, ad, &job)) {
        ARRAY_PUSH(reading->survey->jobs, job);
    }
}

bool jobs_read_dump(struct survey *survey, const char *path, bool is_history)
{
    struct job_reading reading = {survey, {.state = is_history ? JOB_FINISHED : JOB_IDLE}};
    return read_dump_file(survey, path, read_dumped_job, &reading);
}

int compare_job_ids(const void *left, const void *right)
{
    const struct job *one = left;
    const struct job *other = right;
    if (one->schedd != other->schedd) {
        return compare_naturally(one->schedd ? one->schedd->dump_name : "",
                                 other->schedd ? other->schedd->dump_name : "");
    }
    return one->cluster != other->cluster ? COMPARE(one->cluster, other->cluster)
                                          : COMPARE(one->proc, other->proc);
}

/* Of two ads of one job, the one that has come further is first. */
static int compare_sightings(const void *left, const void *right)
{
    const struct job *one = left;
    const struct job *other = right;
    int order = compare_job_ids(one, other);
    order = order ? order : COMPARE(one->submitted, other->submitted);
    order = order ? order : strcmp(one->owner, other->owner);
    order = order ? order : COMPARE(other->state, one->state);
    return order ? order : COMPARE(other->started, one->started);
}

void jobs_drop_repeats(struct survey *survey)
{
    ARRAY_SORT(survey->jobs, compare_sightings);
    size_t kept = 0;
    ARRAY_EACH (job, survey->jobs) {
        const struct job *last = kept ? &survey->jobs.items[kept - 1] : NULL;
        if (!last || compare_job_ids(last, job) || last->submitted != job->submitted ||
            last->owner != job->owner) {
            survey->jobs.items[kept++] = *job;
        }
    }
    survey->jobs.count = kept;
}

static void read_traced_job(void *context, const struct swf_job *traced)
{
    struct job_reading *reading = context;
    struct job job = reading->job;
    if (traced->is_part) {
        return;
    }
    if (traced->runtime_seconds <= 0 || traced->submitted_seconds < 0) {
        job.obstacle = "of a trace with no time of submission or no run time";
    }
    job.owner = traced->user < 0 ? job.owner : string_format("user%" PRId64, traced->user);
    job.proc = (int64_t)reading->survey->jobs.count;
    job.submitted = (int64_t)traced->submitted_seconds;
    job.runtime_seconds = (int64_t)ceil(traced->runtime_seconds);
    job.request.cpus = ceil(fmax(1, traced->processors));
    double mib = fmax(1, traced->memory_kib * job.request.cpus / 1024);
    job.request.memory = ceil(mib / USUAL_REQUEST_MIB) * USUAL_REQUEST_MIB;
    ARRAY_PUSH(reading->survey->jobs, job);
}

bool trace_read(struct survey *survey, const char *path)
{
    struct job_reading reading = {survey,
                                  {.origin = FROM_TRACE,
                                   .state = JOB_FINISHED,
                                   .owner = owner_of(""),
                                   .traits = traits_finish(&survey->traits),
                                   .request.disk = USUAL_REQUEST_KIB}};
    size_t count = survey->jobs.count;
    struct stream stream;
    bool read =
        stream_open(&stream, path, survey->error) && swf_read(&stream, read_traced_job, &reading);
    if (read && survey->jobs.count == count) {
        warnings_format(survey->warnings, (struct location){.file = stream.where.file},
                        "this trace has no jobs");
    }
    stream_close(&stream);
    return read;
}

static void read_submitted_job(void *context, struct dump_ad *ad)
{
    struct job_reading *reading = context;
    job_read(reading->survey, ad, &reading->job);
}

/* By way of its text, so that a submitted job is judged exactly as a dumped one is. */
static bool read_ad(struct job_reading *reading, const struct ad *ad, const char *file)
{
    attribute_list attributes = {0};
    ad_list_attributes(ad, &attributes);
    struct text dump = {0};
    struct text value = {0};
    ARRAY_EACH (attribute, attributes) {
        text_truncate(&value, 0);
        attribute_unparse(*attribute, &value);
        text_format(&dump, "%s = ", (*attribute)->name->text);
        text_append_printable(&dump, text_string(&value));
        text_append(&dump, "\n");
    }
    struct stream stream;
    stream_open_memory(&stream, file, dump.bytes, dump.length, reading->survey->error);
    bool read = dump_read(&stream, read_submitted_job, reading, NULL);
    if (!read) {
        reading->survey->error->where.line = 0;
    }
    stream_close(&stream);
    text_free(&value);
    text_free(&dump);
    ARRAY_FREE(attributes);
    return read;
}

static bool add_submitted(struct survey *survey, struct host *schedd,
                          const struct submission *submission, const char *file)
{
    struct job_reading reading = {
        survey, {.origin = FROM_SUBMIT_FILE, .schedd = schedd, .owner = owner_of("")}};
    reading.job.cluster = (int64_t)survey->jobs.count;
    const struct ad *shared = NULL;
    ARRAY_EACH (made, submission->jobs) {
        if (ad_parent(made->ad) != shared && !read_ad(&reading, made->ad, file)) {
            return false;
        }
        shared = ad_parent(made->ad);
        ARRAY_PUSH(survey->jobs, reading.job);
        reading.job.proc++;
    }
    return true;
}

static struct host *schedd_named(struct survey *survey, const char *name)
{
    ARRAY_EACH (host, survey->hosts) {
        if (host_has(*host, DAEMON_SCHEDD) && address_names_host(name, (*host)->machine)) {
            return *host;
        }
    }
    struct host *host = survey_host(survey, name, NULL);
    host->daemons |= DAEMON_BIT(DAEMON_SCHEDD);
    return host;
}

void submit_files_claim_schedds(struct survey *survey)
{
    ARRAY_EACH (value, survey->request->submit) {
        const char *name = NULL;
        split_scope(*value, &name);
        if (name) {
            schedd_named(survey, name)->has_submit_file = true;
        }
    }
}

bool submit_file_read(struct survey *survey, const char *value)
{
    const char *name = NULL;
    struct source source;
    if (!read_text_file(survey, split_scope(value, &name), &source)) {
        return false;
    }
    struct host *schedd = name ? schedd_named(survey, name) : survey->schedd_for_strays;
    struct config *config = config_of_host(survey, schedd, NULL);
    struct submit_request request = {.description = &source,
                                     .config = config,
                                     .owner = owner_of(""),
                                     .cluster = 1,
                                     .unix_time =
                                         survey->now ? survey->now : SUBMIT_TIME_IF_UNKNOWN,
                                     .seed = 1,
                                     .warnings = survey->warnings};
    struct submission submission = {0};
    bool read = config && submit(&request, &submission, survey->error) &&
                add_submitted(survey, schedd, &submission, source.start.file);
    submission_free(&submission);
    config_destroy(config);
    return read;
}
