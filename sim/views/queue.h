/* condor_q. */
#pragma once

#include "sim/views/view.h"

enum job_columns {
    JOBS_IN_BATCHES,
    JOBS_ONE_BY_ONE,
    JOBS_RUNNING, /* This and the next two also leave the other jobs out. */
    JOBS_IDLE,
    JOBS_HELD,
};

struct queue_choice {
    word_list schedds; /* If empty: all of them, or all of the view's pool. */
    enum job_columns columns;
    bool in_batches; /* Whatever `columns` says, which then only chooses the jobs. */
};

/* The subject is OWNER, CLUSTER or CLUSTER.PROC, and may follow `SCHEDD#`. */
bool job_fits_subject(const struct ad *job, const char *schedd, const char *subject);

bool queue_print(const struct moment *moment, struct view *view, const struct queue_choice *choice,
                 struct error *error);

/* ---- job_table.c ---- */

/* The jobs are of one schedd, by id, and are chosen from `all` of its queue. */
void job_table_print(const ad_list *jobs, const ad_list *all, enum job_columns columns,
                     FILE *stream);
void job_totals_print(const ad_list *chosen, const ad_list *all, FILE *stream);
