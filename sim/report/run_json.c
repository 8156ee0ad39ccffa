#include "sim/report/run_data.h"

#include "sim/report/json.h"

static json_t *host_json(const struct scenario *scenario, size_t host)
{
    return host == NO_HOST ? json_null() : json_text(scenario->hosts.items[host].name);
}

static json_t *run_json(const struct scenario *scenario, const struct run *run)
{
    return json_pack(
        "{so so so so so ss ss so so}", "host", host_json(scenario, run->host), "realm",
        json_text(scenario->realms.items[scenario->hosts.items[run->host].realm]), "pool",
        json_text(run->pool), "start", json_time(run->start_us), "end", json_time(run->end_us),
        "outcome", outcome_name(run->outcome), "via", via_name(run->via), "passed_over",
        host_json(scenario, run->passed_over.host), "slot", json_text(run->slot));
}

static json_t *job_json(const struct scenario *scenario, const struct job_result *job)
{
    json_t *runs = json_array();
    ARRAY_EACH (run, job->runs) {
        json_array_append_new(runs, run_json(scenario, run));
    }
    return json_pack("{sI so so so so so}", "batch", (json_int_t)job->batch, "id",
                     json_sprintf("%d.%d", job->cluster, job->proc), "schedd",
                     host_json(scenario, job->schedd), "owner",
                     json_text(scenario->batches.items[job->batch].owner), "submitted",
                     json_time(job->submitted_us), "runs", runs);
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

/* Job by job, since a large run would not fit in memory as one document. */
void run_write_json(const struct results *results, FILE *stream)
{
    const struct scenario *scenario = results->scenario;
    fprintf(stream, "{\"seed\":%llu,\"end\":", (unsigned long long)scenario->seed);
    json_write_compact(json_time(results->end_us), stream);
    fputs(",\n\"jobs\":[", stream);
    for (size_t job = 0; job < results->submitted_count; job++) {
        fputs(job ? ",\n" : "\n", stream);
        json_write_compact(job_json(scenario, &results->jobs[job]), stream);
    }
    fputs("],\n\"leaders\":", stream);
    json_write_compact(leaders_json(results), stream);
    fputs(",\n\"drains\":[]}\n", stream);
}
