#include "sim/report/csv.h"
#include "sim/report/run_data.h"

static const char HEADER[] =
    "batch,id,schedd,owner,submit_realm,submitted,host,realm,pool,slot,start,"
    "end,outcome,via,passed_over\n";

static void write_text(const char *text, FILE *stream)
{
    fputc(',', stream);
    csv_write_text(text, stream);
}

static void write_time(vtime_us time_us, FILE *stream)
{
    fputc(',', stream);
    if (time_us != VTIME_NEVER) {
        fprintf(stream, "%.6f", vtime_seconds(time_us));
    }
}

static void write_job(const struct scenario *scenario, const struct job_result *job, FILE *stream)
{
    const struct scenario_host *schedd = &scenario->hosts.items[job->schedd];
    fprintf(stream, "%zu,%d.%d", job->batch, job->cluster, job->proc);
    write_text(schedd->name, stream);
    write_text(scenario->batches.items[job->batch].owner, stream);
    write_text(scenario->realms.items[schedd->realm], stream);
    write_time(job->submitted_us, stream);
}

static void write_run(const struct scenario *scenario, const struct run *run, FILE *stream)
{
    const struct scenario_host *host = &scenario->hosts.items[run->host];
    size_t better = run->passed_over.host;
    write_text(host->name, stream);
    write_text(scenario->realms.items[host->realm], stream);
    write_text(run->pool, stream);
    write_text(run->slot, stream);
    write_time(run->start_us, stream);
    write_time(run->end_us, stream);
    write_text(outcome_name(run->outcome), stream);
    write_text(via_name(run->via), stream);
    write_text(better == NO_HOST ? "" : scenario->hosts.items[better].name, stream);
    fputc('\n', stream);
}

void run_write_csv(const struct results *results, FILE *stream)
{
    fputs(HEADER, stream);
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        ARRAY_EACH (run, job->runs) {
            write_job(results->scenario, job, stream);
            write_run(results->scenario, run, stream);
        }
        if (!job->runs.count) {
            write_job(results->scenario, job, stream);
            fprintf(stream, ",,,,,,,%s,,\n", queue_status_name(queue_status_of(job)));
        }
    }
}
