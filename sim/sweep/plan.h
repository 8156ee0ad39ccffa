/* What a sweep plays: a scenario, the settings that vary, and the seeds. A combination is one value
 * of each setting, the last changing fastest; a run is a combination under one seed. Both are
 * indexed from 0 here, and numbered from 1 for users.
 *
 * A plan holds all that its results depend on. Once a process has one, scenarios load from the
 * files as the plan saw them (sim/input/file/lookup.h), so a process has one plan at a time. */
#pragma once

#include "sim/input/scenario/scenario.h"
#include "sim/report/json.h"

enum {
    MOST_RUNS = 100000
};

/* A knob or submit command, and the values that it takes. All are interned. */
struct axis {
    const char *name;  /* With its HOST_OR_REALM: if it has one. */
    const char *label; /* For a heading. */
    bool is_of_jobs;
    word_list values;
};

struct plan {
    struct scenario_overrides overrides; /* Of every run. */
    word_list varied_knobs;              /* --vary, as typed. */
    word_list varied_commands;           /* --vary-job, likewise. */
    size_t seed_count;

    struct source source;
    uint64_t first_seed;
    ARRAY(struct axis) axes;
    size_t combination_count;
    size_t run_count;
    json_t *document;        /* The whole plan. */
    const char *fingerprint; /* Of the document. */
};

/* Completes a plan whose first four members are set, and checks that every combination loads.
 * `version` is the program's. A plan needs freeing whatever the result. */
bool plan_make(struct plan *plan, const char *scenario_name, const char *version,
               struct warnings *warnings, struct error *error);
/* Finds the axes and the counts, from the flags and `seed_count`. */
bool plan_lay_out(struct plan *plan, struct error *error);
void plan_free(struct plan *plan);

const char *plan_value(const struct plan *plan, size_t combination, size_t axis);
/* How far apart two combinations are that differ by one step along the axis. */
size_t plan_stride(const struct plan *plan, size_t axis);
size_t plan_combination(const struct plan *plan, size_t run);
uint64_t plan_seed(const struct plan *plan, size_t run);
/* Interned: `A=1, B=2, seed 3`. */
const char *plan_describe_run(const struct plan *plan, size_t run);

/* The run's flags. Free them with plan_free_overrides. */
struct scenario_overrides plan_overrides(const struct plan *plan, size_t run);
void plan_free_overrides(struct scenario_overrides *overrides);
/* A varied setting reaches the loader as --set. This puts --vary back in the problem's place. */
void plan_relabel(const struct plan *plan, size_t run, struct error *problem);
