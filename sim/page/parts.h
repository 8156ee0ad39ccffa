/* What the files of this folder share. Each makes one part of a run's data; web/types.js says
 * what the parts look like. */
#pragma once

#include "sim/diagnosis/anthology.h"
#include "sim/diagnosis/diagnosis.h"
#include "sim/page/page.h"
#include "sim/report/json.h"

#define NO_NODE_SHOWN SIZE_MAX
#define MOST_NOTES 40

/* How much of a run the page has room for. */
struct allowance {
    size_t bytes;
    size_t runs;     /* More are shown as load over time, not one by one. */
    size_t messages; /* More are shown only during moments. */
    size_t changes;  /* Of each kind: spans, flock levels, the lengths of queues. */
};

/* The boxes of the map, which are also the rows of the timeline: a host with a manager or a schedd,
 * a machine, or several machines. A host may be both the first and the second. */
struct nodes {
    json_t *list;
    size_t *service_of; /* By host. NO_NODE_SHOWN if it has none. */
    size_t *row_of;     /* Likewise. */
};

/* A stretch of the run that is worth watching. */
struct moment {
    vtime_us from_us;
    vtime_us at_us; /* When the thing itself happens. */
    vtime_us to_us;
    enum interest {
        INTEREST_ORDINARY,
        INTEREST_POWER_OR_DRAIN,
        INTEREST_EVICTION,
        INTEREST_PASSING_OVER,
        INTEREST_FAULT,
    } interest;        /* The page opens on the first moment of the highest. */
    const char *title; /* Interned, as is the text. */
    const char *text;
};

/* One run on its way to the page. */
struct sketch {
    struct allowance allowance;
    const struct scenario *scenario;
    const struct results *results;
    struct nodes nodes;
    ARRAY(struct moment) moments;
    word_list left_out; /* Sentences. */
    json_t *data;
};

/* ---- sketch.c ---- */

/* NULL on failure. */
json_t *sketch_run(struct page_run run, struct allowance allowance, struct error *error);
/* Adds a part to the data, and takes it over. */
void sketch_set(struct sketch *sketch, const char *key, json_t *part);
/* How many bytes the value takes in the page. */
size_t embedded_size(const json_t *value);
/* The value as text that is safe inside a script element, for the caller to free. */
char *embedded_text(const json_t *value);

/* ---- nodes.c ---- */

void nodes_lay_out(struct sketch *sketch, const struct machines *machines);
/* The node that stands for one of a host's daemons. */
size_t node_of(const struct sketch *sketch, size_t host, enum daemon daemon);
void nodes_free(struct nodes *nodes);

/* ---- moments.c and bursts.c ---- */

void moments_find(struct sketch *sketch, const struct inquiry *inquiry);
void moments_find_bursts(struct sketch *sketch, const struct inquiry *inquiry);
/* Keeps it within the run. */
void moment_add(struct sketch *sketch, struct moment moment);
json_t *moments_json(struct sketch *sketch);

/* ---- colourings.c ---- */

enum colouring {
    COLOUR_BY_SIDE,
    COLOUR_BY_VIA,
    COLOUR_BY_OWNER,
    COLOUR_BY_RANK,
    COLOURING_COUNT,
};

/* The palette's size. The last colour also stands for whatever is left over. */
#define MOST_CATEGORIES 8

struct colourings *colourings_create(const struct results *results);
size_t category_of(const struct colourings *colourings, enum colouring colouring,
                   const struct job_result *job, const struct run *run);
json_t *colourings_json(const struct colourings *colourings);
void colourings_destroy(struct colourings *colourings);

/* ---- runs.c ---- */

/* Adds the jobs and their runs. Returns, by job number, each job's entry in the data or NULL, in
 * an array for the caller to free. Every job of `explained` has one. */
json_t **runs_add(struct sketch *sketch, const job_list *explained);

/* ---- traffic.c, states.c and queues.c: what must be seen as the run is played ---- */

struct traffic *traffic_create(struct sketch *sketch);
/* `so_far` are the results of the run that is being observed. */
void traffic_observe(struct traffic *traffic, const struct results *so_far,
                     const struct observation *observation);
/* Adds its part, and ends the watch. */
void traffic_finish(struct traffic *traffic);

struct states *states_create(struct sketch *sketch);
void states_observe(struct states *states, const struct observation *observation);
void states_finish(struct states *states);

struct queues *queues_create(struct sketch *sketch);
void queues_observe(struct queues *queues, const struct results *so_far,
                    const struct observation *observation);
void queues_finish(struct queues *queues);

/* ---- stories.c ---- */

/* The jobs to explain, those that matter most first. */
job_list stories_choose(const struct sketch *sketch, const struct diagnosis *diagnosis);
/* Gives the entries their stories, for as long as there is room. */
void stories_add(struct sketch *sketch, struct anthology *anthology, const job_list *jobs,
                 json_t *const *entries);
