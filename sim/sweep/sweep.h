/* A plan, the records of its runs so far, and the folder that keeps both: plan.json, and run-N.json
 * for each run that has ended. Each file is written whole or not at all. */
#pragma once

#include "sim/sweep/record.h"

#include <sys/types.h>

#define PLAN_FILE "plan.json"

struct sweep {
    struct plan plan;
    json_t **records;   /* By run; NULL where it is missing. */
    const char *folder; /* NULL if nothing is kept. */
    struct warnings warnings;
};

typedef ARRAY(size_t) run_list;

/* Each of these three readies the records of a sweep, and reads those that the folder has. */

/* Keeps a sweep that has a plan in this folder, which is made if need be. Refuses a folder that has
 * the results of any other plan. */
bool sweep_keep_in(struct sweep *sweep, const char *folder, struct error *error);
/* Likewise in a folder of the user's cache, named after the plan. Failing that, it warns. */
void sweep_keep_in_cache(struct sweep *sweep);
/* Gives a zeroed sweep the plan that the folder keeps. */
bool sweep_open(struct sweep *sweep, const char *folder, struct error *error);

/* Takes the record over, even if it cannot be written. */
bool sweep_add(struct sweep *sweep, size_t run, json_t *record, struct error *error);
size_t sweep_count(const struct sweep *sweep, enum run_status status);
/* Those that are missing or have failed. */
run_list sweep_unplayed(const struct sweep *sweep);
const char *sweep_path(const struct sweep *sweep, const char *name);

/* Removes the plan, the records and, if that leaves it empty, the folder. */
void sweep_remove_folder(const struct sweep *sweep);
void sweep_free(struct sweep *sweep);

/* With any that are missing above it. */
bool make_folder(const char *path, mode_t mode, struct error *error);
