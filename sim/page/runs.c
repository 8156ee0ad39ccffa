/* The jobs and their runs: one by one if they fit, and otherwise as each row's load over time. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

#include <math.h>

enum {
    MOST_STEPS = 240,
    MOST_STEPS_OF_ALL_NODES = 12000, /* Each takes up to 32 numbers. */
};

struct listing {
    const struct sketch *sketch;
    const struct colourings *colourings;
    json_t *jobs;
    json_t *runs;
    json_t **entries; /* By job number. Lent from `jobs`. */
};

static json_t *run_json(const struct listing *listing, const struct job_result *job,
                        const struct run *run)
{
    json_t *categories = json_array();
    for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
        size_t category = category_of(listing->colourings, colouring, job, run);
        json_array_append_new(categories, json_integer((json_int_t)category));
    }
    return json_pack("[IIoooooo]", (json_int_t)json_array_size(listing->jobs),
                     (json_int_t)node_of(listing->sketch, run->host, DAEMON_STARTD),
                     json_time(run->placed_us), json_time(run->start_us), json_time(run->end_us),
                     json_number(run->cpus), json_integer(run->outcome), categories);
}

/* `most_runs` counts from the job's last. */
static void list_job(struct listing *listing, size_t number, size_t most_runs)
{
    const struct job_result *job = &listing->sketch->results->jobs[number];
    for (size_t i = job->runs.count > most_runs ? job->runs.count - most_runs : 0;
         i < job->runs.count; i++) {
        json_array_append_new(listing->runs, run_json(listing, job, &job->runs.items[i]));
    }
    listing->entries[number] =
        json_pack("[o]", json_text(job_label(listing->sketch->scenario, job)));
    json_array_append_new(listing->jobs, listing->entries[number]);
}

static void list_jobs(struct listing *listing, const bool *explained, bool every_run)
{
    const struct results *results = listing->sketch->results;
    json_array_clear(listing->jobs);
    json_array_clear(listing->runs);
    for (size_t job = 0; job < results->submitted_count; job++) {
        listing->entries[job] = NULL;
        if (explained[job] || (every_run && results->jobs[job].runs.count)) {
            list_job(listing, job, every_run ? SIZE_MAX : 1);
        }
    }
}

struct load {
    size_t steps;
    vtime_us step_us;
    vtime_us end_us;
    double *cores; /* The mean in each step: [node][colouring][category][step]. */
};

static double *series_in(const struct load *load, size_t node, size_t colouring, size_t category)
{
    return load->cores +
           ((node * COLOURING_COUNT + colouring) * MOST_CATEGORIES + category) * load->steps;
}

static void add_to_series(const struct load *load, double *series, const struct run *run)
{
    vtime_us from_us = vtime_later(run->start_us, 0);
    vtime_us to_us = vtime_earlier(run->end_us, load->end_us);
    for (vtime_us step = from_us / load->step_us; step * load->step_us < to_us; step++) {
        vtime_us step_from_us = step * load->step_us;
        vtime_us step_to_us = vtime_earlier(step_from_us + load->step_us, load->end_us);
        vtime_us busy_us = vtime_earlier(to_us, step_to_us) - vtime_later(from_us, step_from_us);
        series[step] += run->cpus * (double)busy_us / (double)(step_to_us - step_from_us);
    }
}

/* In tenths of a core. NULL if it is 0 throughout. */
static json_t *series_json(const double *series, size_t steps)
{
    while (steps && !llround(10 * series[steps - 1])) {
        steps--;
    }
    json_t *list = steps ? json_array() : NULL;
    for (size_t step = 0; step < steps; step++) {
        json_array_append_new(list, json_integer(llround(10 * series[step])));
    }
    return list;
}

static json_t *load_json(const struct load *load, size_t node_count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < node_count * COLOURING_COUNT * MOST_CATEGORIES; i++) {
        json_t *series = series_json(load->cores + i * load->steps, load->steps);
        if (series) {
            json_array_append_new(
                list, json_pack("[IIIo]", (json_int_t)(i / MOST_CATEGORIES / COLOURING_COUNT),
                                (json_int_t)(i / MOST_CATEGORIES % COLOURING_COUNT),
                                (json_int_t)(i % MOST_CATEGORIES), series));
        }
    }
    return json_pack("{so so}", "step", json_time(load->step_us), "series", list);
}

static void add_load(struct sketch *sketch, const struct colourings *colourings, size_t run_count)
{
    const struct results *results = sketch->results;
    size_t node_count = json_array_size(sketch->nodes.list);
    vtime_us most_steps =
        vtime_earlier(MOST_STEPS, 1 + MOST_STEPS_OF_ALL_NODES / (vtime_us)node_count);
    vtime_us unit_us = results->end_us >= most_steps * MINUTE_US ? MINUTE_US : SECOND_US;
    struct load load = {.step_us = (1 + (results->end_us - 1) / most_steps / unit_us) * unit_us,
                        .end_us = results->end_us};
    load.steps = (size_t)(results->end_us / load.step_us) + 1;
    load.cores = memory_allocate(node_count * COLOURING_COUNT * MOST_CATEGORIES * load.steps,
                                 sizeof *load.cores);
    for (const struct job_result *job = results->jobs;
         job < results->jobs + results->submitted_count; job++) {
        ARRAY_EACH (run, job->runs) {
            size_t node = node_of(sketch, run->host, DAEMON_STARTD);
            for (enum colouring colouring = 0; colouring < COLOURING_COUNT; colouring++) {
                size_t category = category_of(colourings, colouring, job, run);
                add_to_series(&load, series_in(&load, node, colouring, category), run);
            }
        }
    }
    sketch_set(sketch, "load", load_json(&load, node_count));
    free(load.cores);
    ARRAY_PUSH(sketch->left_out,
               string_format("The %zu runs are too many to draw one by one. Machines show their "
                             "mean load over steps of %s, and a dot marks the last start of each "
                             "job that the page explains.",
                             run_count, duration_phrase(load.step_us)));
}

json_t **runs_add(struct sketch *sketch, const job_list *explained)
{
    const struct results *results = sketch->results;
    struct colourings *colourings = colourings_create(results);
    struct listing listing = {sketch, colourings, json_array(), json_array(),
                              memory_allocate(results->submitted_count, sizeof(json_t *))};
    bool *is_explained = memory_allocate(results->submitted_count, sizeof *is_explained);
    ARRAY_EACH (job, *explained) {
        is_explained[*job] = true;
    }
    size_t run_count = 0;
    for (size_t job = 0; job < results->submitted_count; job++) {
        run_count += results->jobs[job].runs.count;
    }
    bool every_run = run_count <= sketch->allowance.runs;
    if (every_run) {
        list_jobs(&listing, is_explained, true);
        every_run = embedded_size(listing.jobs) + embedded_size(listing.runs) <=
                    sketch->allowance.bytes / 2;
    }
    if (!every_run) {
        list_jobs(&listing, is_explained, false);
        add_load(sketch, colourings, run_count);
    }
    sketch_set(sketch, "colourings", colourings_json(colourings));
    sketch_set(sketch, "jobs", listing.jobs);
    sketch_set(sketch, "runs", listing.runs);
    free(is_explained);
    colourings_destroy(colourings);
    return listing.entries;
}
