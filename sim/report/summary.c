#include "sim/report/summary.h"

#include "sim/analysis/pool_map.h"
#include "sim/report/phrases.h"
#include "sim/report/placement_tables.h"
#include "sim/report/real_placement.h"
#include "sim/report/run_losses.h"
#include "sim/report/table.h"

enum {
    MOST_TERMS_SHOWN = 4
};

static const char *const VIA_MEANINGS[VIA_COUNT] = {
    [WIRE__JOB_PLACED__VIA__NEGOTIATED] = "a negotiator sorted the free slots",
    [WIRE__JOB_PLACED__VIA__LEFTOVER] = "the schedd filled up a machine, without Rank",
    [WIRE__JOB_PLACED__VIA__REUSED] = "the job took over a claim, without Rank",
    [WIRE__JOB_PLACED__VIA__REMATCHED] = "the slot had been chosen for another job",
    [WIRE__JOB_PLACED__VIA__ALREADY_RUNNING] = "the scenario put it there; not counted as a start",
};

static const char *host_name(const struct results *results, size_t host)
{
    return printable(results->scenario->hosts.items[host].name);
}

static void print_heading(const struct results *results, const struct totals *totals, FILE *stream)
{
    const struct scenario *scenario = results->scenario;
    bool has_title = scenario->title && scenario->title[0];
    fprintf(stream, "%s\n", printable(has_title ? scenario->title : scenario->name));
    fprintf(stream, "%s, seed %llu. After %s, of %s: %zu completed",
            counted(scenario->hosts.count, "host"), (unsigned long long)scenario->seed,
            duration_phrase(results->end_us), counted(totals->submitted, "job"), totals->completed);
    const struct {
        size_t count;
        const char *state;
    } unfinished[] = {{totals->running, "running"},
                      {totals->idle, "idle"},
                      {totals->held, "held"},
                      {totals->removed, "removed"}};
    for (size_t i = 0; i < COUNT_OF(unfinished); i++) {
        if (unfinished[i].count) {
            fprintf(stream, ", %zu %s", unfinished[i].count, unfinished[i].state);
        }
    }
    fputs(".\n\n", stream);
}

static void print_ways(const struct totals *totals, FILE *stream)
{
    struct table *table = table_create();
    table_add_column(table, "Started by", ALIGN_LEFT);
    table_add_column(table, "Starts", ALIGN_RIGHT);
    table_add_column(table, "Passed over", ALIGN_RIGHT);
    table_add_column(table, "", ALIGN_LEFT);
    for (Wire__JobPlaced__Via via = 0; via < VIA_COUNT; via++) {
        if (totals->starts_via[via]) {
            table_add_cell(table, "%s", via_name(via));
            table_add_cell(table, "%zu", totals->starts_via[via]);
            table_add_cell(table, "%zu", totals->passed_over_via[via]);
            table_add_cell(table, "%s", VIA_MEANINGS[via]);
        }
    }
    table_print(table, stream);
}

/* The start that gave up the most Rank. */
static void print_example(const struct results *results, FILE *stream)
{
    const struct job_result *worst_job = NULL;
    const struct run *worst = NULL;
    double worst_loss = 0;
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            double loss = run->passed_over.rank - run->passed_over.own_rank;
            if (run->passed_over.host != NO_HOST && (!worst || loss > worst_loss)) {
                worst_job = &results->jobs[job];
                worst = run;
                worst_loss = loss;
            }
        }
    }
    if (worst) {
        fprintf(stream,
                "  Job %s#%d.%d ran on %s (Rank %.10g)\n  while %s (Rank %.10g) had room.\n",
                host_name(results, worst_job->schedd), worst_job->cluster, worst_job->proc,
                host_name(results, worst->host), worst->passed_over.own_rank,
                host_name(results, worst->passed_over.host), worst->passed_over.rank);
    }
}

static void print_rank(const struct results *results, const struct totals *totals, FILE *stream)
{
    if (!totals->ranking_starts) {
        fputs("No start passed over a better machine: none of these jobs has a Rank.\n", stream);
        return;
    }
    fprintf(stream, "%zu of %s passed over a free machine that the job ranked higher.\n",
            totals->passed_over, counted(totals->starts, "start"));
    print_example(results, stream);
}

static bool lasted_throughout(const struct term *term)
{
    return term->start_us == 0 && term->end_us == VTIME_NEVER;
}

/* A negotiator that ran throughout is no news, unless another of its pool came or went. */
static bool is_news(const struct results *results, const struct term *term)
{
    ARRAY_EACH (other, results->terms) {
        if (!lasted_throughout(other) &&
            negotiators_share_pool(results->pools, other->host, term->host)) {
            return true;
        }
    }
    return false;
}

static void print_terms(const struct results *results, FILE *stream)
{
    size_t shown = 0;
    ARRAY_EACH (term, results->terms) {
        if (!is_news(results, term)) {
            continue;
        }
        if (shown++ == MOST_TERMS_SHOWN) {
            fputs("--json lists the later negotiators.\n", stream);
            return;
        }
        fprintf(stream, "%s negotiated from %s to %s.\n", host_name(results, term->host),
                term->start_us ? duration_phrase(term->start_us) : "the start",
                term->end_us == VTIME_NEVER ? "the end" : duration_phrase(term->end_us));
    }
}

static void print_starts(const struct results *results, const struct totals *totals, FILE *stream)
{
    if (results->scenario->realms.count > 1) {
        print_realm_table(results->scenario, totals, stream);
    } else {
        print_machine_table(results->scenario, totals, stream);
    }
    fputc('\n', stream);
    print_ways(totals, stream);
    print_losses(totals, stream);
    fprintf(stream, "\nWait for a first start: shortest %s, median %s, longest %s.\n",
            duration_phrase(totals->shortest_wait_us), duration_phrase(totals->median_wait_us),
            duration_phrase(totals->longest_wait_us));
    print_rank(results, totals, stream);
}

void print_summary(const struct results *results, FILE *stream)
{
    struct totals totals = totals_of(results);
    print_heading(results, &totals, stream);
    if (totals.starts) {
        print_starts(results, &totals, stream);
    } else {
        fprintf(stream, "No job started%s.\n",
                totals.already_running
                    ? string_format(", besides the %zu already running", totals.already_running)
                    : "");
        print_losses(&totals, stream);
    }
    print_drains(results, stream);
    print_terms(results, stream);
    print_real_placement(results, stream);
    totals_free(&totals);
}
