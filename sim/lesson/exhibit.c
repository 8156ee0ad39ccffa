#include "sim/lesson/exhibit.h"

#include "sim/analysis/totals.h"
#include "sim/diagnosis/telling.h"
#include "sim/fix/comparison.h"
#include "sim/input/scenario/field.h"
#include "sim/report/phrases.h"
#include "sim/report/summary.h"
#include "sim/report/table.h"

#include <strings.h>

/* The first column is of names, and the others of numbers. */
static struct table *table_with(const char *const *headings)
{
    struct table *table = table_create();
    for (size_t i = 0; headings[i]; i++) {
        table_add_column(table, headings[i], i ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    return table;
}

#define TABLE_WITH(...) table_with((const char *const[]){__VA_ARGS__, NULL})

static bool is_machine(const struct scenario_host *host)
{
    return host->daemons & DAEMON_BIT(DAEMON_STARTD);
}

static void show_machines(const struct sample *sample, FILE *stream)
{
    struct totals totals = totals_of(sample->trial.results);
    struct table *table = TABLE_WITH("Machine", "Starts");
    const struct scenario *scenario = sample->trial.scenario;
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (is_machine(&scenario->hosts.items[host])) {
            table_add_cell(table, "%s", scenario->hosts.items[host].name);
            table_add_cell(table, "%zu", totals.starts_by_host[host]);
        }
    }
    table_print(table, stream);
    totals_free(&totals);
}

static void show_starts(const struct sample *sample, FILE *stream)
{
    const struct results *results = sample->trial.results;
    const struct scenario *scenario = results->scenario;
    size_t(*starts)[VIA_COUNT] = memory_allocate(scenario->hosts.count, sizeof *starts);
    bool is_used[VIA_COUNT] = {false};
    for (size_t job = 0; job < results->submitted_count; job++) {
        ARRAY_EACH (run, results->jobs[job].runs) {
            starts[run->host][run->via]++;
            is_used[run->via] = run_was_placed(run);
        }
    }
    is_used[WIRE__JOB_PLACED__VIA__NEGOTIATED] = true;
    struct table *table = TABLE_WITH("Starts on");
    for (Wire__JobPlaced__Via via = 0; via < VIA_COUNT; via++) {
        if (is_used[via]) {
            table_add_column(table, via_name(via), ALIGN_RIGHT);
        }
    }
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (!is_machine(&scenario->hosts.items[host])) {
            continue;
        }
        table_add_cell(table, "%s", scenario->hosts.items[host].name);
        for (size_t via = 0; via < VIA_COUNT; via++) {
            if (is_used[via]) {
                table_add_cell(table, "%zu", starts[host][via]);
            }
        }
    }
    table_print(table, stream);
    free(starts);
}

static void show_batches(const struct sample *sample, FILE *stream)
{
    struct table *table = TABLE_WITH("Batch", "Jobs", "Started", "Completed", "Evictions",
                                     "Median wait", "Longest wait");
    size_t index = 0;
    json_t *batch = NULL;
    json_array_foreach (json_object_get(sample->figures, "batch"), index, batch) {
        table_add_cell(table, "%zu (%s)", index,
                       sample->trial.scenario->batches.items[index].owner);
        const char *const counts[] = {"submitted", "started", "completed", "evictions"};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            table_add_cell(table, "%s", figure_phrase(FIGURE(batch, counts[i])));
        }
        table_add_cell(table, "%s", seconds_phrase(FIGURE(batch, "median_wait")));
        table_add_cell(table, "%s", seconds_phrase(FIGURE(batch, "longest_wait")));
    }
    table_print(table, stream);
}

static void show_negotiators(const struct sample *sample, FILE *stream)
{
    struct table *table = TABLE_WITH("Negotiator on", "From", "To");
    ARRAY_EACH (term, sample->trial.results->terms) {
        table_add_cell(table, "%s", sample->trial.scenario->hosts.items[term->host].name);
        table_add_cell(table, "%s", term->start_us ? duration_phrase(term->start_us) : "the start");
        table_add_cell(table, "%s",
                       term->end_us == VTIME_NEVER ? "the end" : duration_phrase(term->end_us));
    }
    table_print(table, stream);
}

static void show_summary(const struct sample *sample, FILE *stream)
{
    print_summary(sample->trial.results, stream);
}

static void show_sort(json_t *story, FILE *stream)
{
    struct table *table = TABLE_WITH("Slot, best first", "NEGOTIATOR_PRE_JOB_RANK", "Rank",
                                     "NEGOTIATOR_POST_JOB_RANK");
    size_t index = 0;
    json_t *slot = NULL;
    json_array_foreach (json_object_get(story, "candidates"), index, slot) {
        table_add_cell(table, "%s", json_string_value(json_object_get(slot, "slot")));
        const char *const keys[] = {"pre_job_rank", "rank", "post_job_rank"};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            json_t *key = json_object_get(slot, keys[i]);
            table_add_cell(table, "%s",
                           json_is_number(key) ? number_phrase(json_number_value(key))
                                               : "undefined");
        }
    }
    table_print(table, stream);
}

static void show_story(json_t *story, FILE *stream)
{
    fprintf(stream, "  Job %s:\n", printable(json_string_value(json_object_get(story, "job"))));
    size_t index = 0;
    json_t *line = NULL;
    json_array_foreach (json_object_get(story, "story"), index, line) {
        long long seconds = (long long)FIGURE(line, "at");
        print_paragraph(string_format("  %3lld:%02lld  ", seconds / 60, seconds % 60),
                        json_string_value(json_object_get(line, "text")), stream);
    }
}

static const struct exhibit {
    const char *name;
    void (*of_run)(const struct sample *sample, FILE *stream);
    void (*of_job)(json_t *story, FILE *stream);
} EXHIBITS[] = {
    {"machines", .of_run = show_machines}, {"starts", .of_run = show_starts},
    {"batches", .of_run = show_batches},   {"negotiators", .of_run = show_negotiators},
    {"summary", .of_run = show_summary},   {"sort", .of_job = show_sort},
    {"story", .of_job = show_story},
};

static bool show_job(const struct exhibit *exhibit, const char *job, const struct sample *sample,
                     FILE *stream, struct error *error)
{
    struct scenario *scenario = scenario_load_source(&sample->trial.scenario->source, NULL, error);
    struct story story = {0};
    bool is_told = scenario && story_tell(&story, scenario, job, NULL, error);
    if (is_told) {
        json_t *document = story_json(&story);
        exhibit->of_job(document, stream);
        json_decref(document);
    }
    story_free(&story);
    return is_told;
}

static bool show(const word_list *words, const struct sample *sample, FILE *stream,
                 struct error *error)
{
    const char *name = words->count ? words->items[0] : "";
    for (const struct exhibit *exhibit = EXHIBITS; exhibit < EXHIBITS + COUNT_OF(EXHIBITS);
         exhibit++) {
        if (strcasecmp(name, exhibit->name) != 0) {
            continue;
        }
        if (exhibit->of_job && words->count == 2) {
            return show_job(exhibit, words->items[1], sample, stream, error);
        }
        if (exhibit->of_run && words->count == 1) {
            exhibit->of_run(sample, stream);
            return true;
        }
    }
    return REFUSE(
        error, NOWHERE,
        "It can show machines, starts, batches, negotiators, summary, `sort JOB` and `story JOB`.",
        "a round cannot show this");
}

bool exhibit_print(const struct passage *request, const struct sample *sample, FILE *stream,
                   struct error *error)
{
    word_list words = {0};
    word_list_split(&words, request->text);
    bool is_shown = show(&words, sample, stream, error);
    if (!is_shown) {
        error->where = request->where;
    }
    ARRAY_FREE(words);
    return is_shown;
}
