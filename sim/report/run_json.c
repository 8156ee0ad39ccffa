#include "sim/report/run_data.h"

#include "sim/report/json.h"
#include "sim/report/real_placement.h"

static json_t *host_json(const struct scenario *scenario, size_t host)
{
    return host == NO_HOST ? json_null() : json_text(scenario->hosts.items[host].name);
}

static json_t *text_or_null(const char *text)
{
    return text[0] ? json_text(text) : json_null();
}

static void add_eviction(json_t *object, const struct results *results, const struct run *run)
{
    const struct eviction *eviction = &run->eviction;
    json_t *by = json_null();
    if (eviction->by_job != NO_JOB) {
        const struct job_result *job = &results->jobs[eviction->by_job];
        by = json_pack("{so so so}", "submitter", json_text(eviction->by_submitter), "schedd",
                       host_json(results->scenario, job->schedd), "id",
                       json_sprintf("%d.%d", job->cluster, job->proc));
    }
    json_object_set_new(object, "rule", text_or_null(rule_name(eviction->rule)));
    json_object_set_new(object, "knob", text_or_null(eviction->knob));
    json_object_set_new(object, "displaced_by", by);
    json_object_set_new(object, "lost_core_seconds", json_number(run->lost_core_seconds));
}

static json_t *run_json(const struct results *results, const struct run *run)
{
    const struct scenario *scenario = results->scenario;
    json_t *object = json_pack(
        "{so so so so so ss ss so so}", "host", host_json(scenario, run->host), "realm",
        json_text(scenario->realms.items[scenario->hosts.items[run->host].realm]), "pool",
        json_text(run->pool), "start", json_time(run->start_us), "end", json_time(run->end_us),
        "outcome", outcome_name(run->outcome), "via", via_name(run->via), "passed_over",
        host_json(scenario, run->passed_over.host), "slot", json_text(run->slot));
    if (run->outcome != RUN_RUNNING && run->outcome != RUN_COMPLETED) {
        add_eviction(object, results, run);
    }
    return object;
}

static json_t *job_json(const struct results *results, const struct job_result *job)
{
    const struct scenario *scenario = results->scenario;
    json_t *runs = json_array();
    ARRAY_EACH (run, job->runs) {
        json_array_append_new(runs, run_json(results, run));
    }
    return json_pack("{sI so so so so ss so}", "batch", (json_int_t)job->batch, "id",
                     json_sprintf("%d.%d", job->cluster, job->proc), "schedd",
                     host_json(scenario, job->schedd), "owner",
                     json_text(scenario->batches.items[job->batch].owner), "submitted",
                     json_time(job->submitted_us), "status",
                     queue_status_name(queue_status_of(job)), "runs", runs);
}

static json_t *leaders_json(const struct results *results)
{
    json_t *leaders = json_array();
    ARRAY_EACH (term, results->terms) {
        json_array_append_new(
            leaders, json_pack("{so so so}", "host", host_json(results->scenario, term->host),
                               "start", json_time(term->start_us), "end", json_time(term->end_us)));
    }
    return leaders;
}

static json_t *drains_json(const struct results *results)
{
    json_t *drains = json_array();
    ARRAY_EACH (drain, results->drains) {
        json_array_append_new(
            drains, json_pack("{so so so so sb sI so so}", "host",
                              host_json(results->scenario, drain->host), "start",
                              json_time(drain->start_us), "end", json_time(drain->end_us),
                              "schedule", json_text(drain->schedule), "cancelled", drain->cancelled,
                              "evictions", (json_int_t)drain->evictions, "badput_core_seconds",
                              json_number(drain->badput_core_seconds), "idle_core_seconds",
                              json_number(drain->idle_core_seconds)));
    }
    return drains;
}

/* Job by job, since a large run would not fit in memory as one document. */
void run_write_json(const struct results *results, FILE *stream)
{
    const struct scenario *scenario = results->scenario;
    fprintf(stream, "{\"seed\":%llu,\"events\":%llu,\"end\":", (unsigned long long)scenario->seed,
            (unsigned long long)results->event_count);
    json_write_compact(json_time(results->end_us), stream);
    fputs(",\n\"jobs\":[", stream);
    for (size_t job = 0; job < results->submitted_count; job++) {
        fputs(job ? ",\n" : "\n", stream);
        json_write_compact(job_json(results, &results->jobs[job]), stream);
    }
    fputs("],\n\"leaders\":", stream);
    json_write_compact(leaders_json(results), stream);
    fputs(",\n\"drains\":", stream);
    json_write_compact(drains_json(results), stream);
    fputs(",\n\"reproduction\":", stream);
    json_write_compact(real_placement_json(results), stream);
    fputs("}\n", stream);
}
