/* The macros of a submit description, as they expand for the job in hand. */
#pragma once

#include "proto/base/word_list.h"
#include "sim/input/macro/statements.h"
#include "sim/input/submit/submit.h"

/* A command or a knob. */
struct setting {
    const char *text; /* Expanded; NULL if it is unset or empty. */
    const char *name;
    struct origin origin;
};

enum counter {
    COUNTER_PROCESS,
    COUNTER_STEP,
    COUNTER_ROW,
    COUNTER_CLUSTER,
    COUNTER_COUNT,
};

struct expansion {
    struct text text;
    size_t job;     /* The job for which it was made; 0 if none in this queue statement. */
    bool live;      /* It can differ between the jobs of one queue statement. */
    bool iterated;  /* The macro is a variable of the queue statement. */
    bool ever_used; /* As a command, or by another macro. */
};

struct description {
    const struct submit_request *request;
    struct macro_table table;
    struct macro_scope scope;
    struct macro_table built_in; /* $(ARCH), $(SUBMIT_TIME) and their kin. */
    struct macro_uses uses;
    struct random random;
    size_t effort_spent;
    ARRAY(struct expansion) expansions; /* By position in the table. */
    char counters[COUNTER_COUNT][24];
    const char *node; /* $(Node) */
    size_t job;       /* Counts every job begun, from 1. */
};

/* The positions of the live macros that some part of a job ad was made from. */
typedef ARRAY(size_t) dependencies;

/* The description must not move afterwards, and needs freeing whatever the result. */
bool description_init(struct description *description, const struct submit_request *request,
                      struct error *error);
void description_free(struct description *description);

/* Forgets every expansion. The table must gain no macro until the statement's jobs are made. */
void description_begin_statement(struct description *description, const word_list *variables,
                                 struct location where);
void description_set_counter(struct description *description, enum counter counter, size_t value);
/* Call once the counters and variables hold the next job's values. */
void description_begin_job(struct description *description);

/* Expands a macro at most once for each job, and only once if it is not live. The result lasts
 * until the next job. NULL on failure. */
const struct expansion *description_expand(struct description *description, size_t position,
                                           struct error *error);
/* Replaces `signature` with a text that is equal for jobs that agree on all of `needs`. */
bool description_sign(struct description *description, const dependencies *needs,
                      struct text *signature, struct error *error);
/* Brings `ever_used` up to date, and gives every macro an entry in `expansions`. */
void description_settle_uses(struct description *description);
