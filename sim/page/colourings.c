/* The ways to colour a run. Each sorts the runs into a few named categories. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

struct colourings {
    const struct results *results;
    json_t *runs[COLOURING_COUNT];    /* By the name of each category, in the order met. */
    word_list names[COLOURING_COUNT]; /* Those with a colour of their own. */
};

static const char *rank_category(bool passed_over)
{
    return string_intern(passed_over ? "passed over a better machine"
                                     : "no better machine was free");
}

/* Interned. */
static const char *name_in(const struct results *results, enum colouring colouring,
                           const struct job_result *job, const struct run *run)
{
    const struct scenario *scenario = results->scenario;
    switch (colouring) {
    case COLOUR_BY_SIDE:
        return scenario->realms.items[scenario->hosts.items[job->schedd].realm];
    case COLOUR_BY_VIA:
        return string_intern(via_name(run->via));
    case COLOUR_BY_OWNER:
        return submitter_of_job(job->ad);
    default:
        return run_was_placed(run) ? rank_category(run->passed_over.host != NO_HOST)
                                   : string_intern(via_name(run->via));
    }
}

static json_int_t runs_of(const json_t *runs, const char *name)
{
    return json_integer_value(json_object_get(runs, name));
}

static void count_runs(json_t *runs, const char *name, json_int_t more)
{
    json_object_set_new_nocheck(runs, name, json_integer(runs_of(runs, name) + more));
}

/* If the palette has too few colours, those with the most runs get one. */
static void choose_names(json_t *runs, word_list *names)
{
    size_t room = MOST_CATEGORIES - 1;
    for (void *at = json_object_iter(runs); at; at = json_object_iter_next(runs, at)) {
        ARRAY_PUSH(*names, string_intern(json_object_iter_key(at)));
        if (names->count > room) {
            size_t least = 0;
            for (size_t i = 1; i < names->count; i++) {
                bool is_less = runs_of(runs, names->items[i]) <= runs_of(runs, names->items[least]);
                least = is_less ? i : least;
            }
            ARRAY_REMOVE(*names, least);
        }
    }
}

struct colourings *colourings_create(const struct results *results)
{
    struct colourings *colourings = memory_allocate(1, sizeof *colourings);
    colourings->results = results;
    for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
        colourings->runs[colouring] = json_object();
    }
    /* These keep their colours from one report to the next. */
    for (Wire__JobPlaced__Via via = 0; via < VIA_COUNT; via++) {
        count_runs(colourings->runs[COLOUR_BY_VIA], via_name(via), 0);
    }
    count_runs(colourings->runs[COLOUR_BY_RANK], rank_category(false), 0);
    count_runs(colourings->runs[COLOUR_BY_RANK], rank_category(true), 0);
    for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
        for (size_t job = 0; job < results->submitted_count; job++) {
            ARRAY_EACH (run, results->jobs[job].runs) {
                count_runs(colourings->runs[colouring],
                           name_in(results, colouring, &results->jobs[job], run), 1);
            }
        }
        choose_names(colourings->runs[colouring], &colourings->names[colouring]);
    }
    return colourings;
}

size_t category_of(const struct colourings *colourings, enum colouring colouring,
                   const struct job_result *job, const struct run *run)
{
    const word_list *names = &colourings->names[colouring];
    const char *name = name_in(colourings->results, colouring, job, run);
    size_t category = 0;
    while (category < names->count && names->items[category] != name) {
        category++;
    }
    return category;
}

static json_t *categories_json(json_t *runs, const word_list *names)
{
    json_t *categories = json_array();
    json_int_t rest = 0;
    for (void *at = json_object_iter(runs); at; at = json_object_iter_next(runs, at)) {
        rest += json_integer_value(json_object_iter_value(at));
    }
    ARRAY_EACH (name, *names) {
        json_array_append_new(categories, json_pack("{so sI}", "name", json_text(*name), "runs",
                                                    runs_of(runs, *name)));
        rest -= runs_of(runs, *name);
    }
    if (rest) {
        json_array_append_new(categories,
                              json_pack("{ss sI}", "name",
                                        counted(json_object_size(runs) - names->count, "other"),
                                        "runs", rest));
    }
    return categories;
}

json_t *colourings_json(const struct colourings *colourings)
{
    json_t *list = json_array();
    for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
        json_array_append_new(
            list, categories_json(colourings->runs[colouring], &colourings->names[colouring]));
    }
    return list;
}

void colourings_destroy(struct colourings *colourings)
{
    for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
        json_decref(colourings->runs[colouring]);
        ARRAY_FREE(colourings->names[colouring]);
    }
    free(colourings);
}
