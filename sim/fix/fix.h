/* Changes that remove what the diagnosis found, or that meet a goal, each proved by playing it. */
#pragma once

#include "sim/diagnosis/diagnosis.h"
#include "sim/fix/goal.h"
#include "sim/fix/sample.h"
#include "sim/input/scenario/revision.h"

struct fix_request {
    const char *scenario;
    const struct scenario_overrides *overrides;
    const char *goal; /* NULL for the default. */
    bool user_only;
    bool portable; /* The jobs can run on any platform, with their files sent to them. */
    size_t seed_count;
};

/* Kinds of trouble. Each has its remedies, and its part of the default goal. */
enum concern {
    CONCERN_WISH, /* The submit description does not say what was meant. */
    CONCERN_PLACEMENT,
    CONCERN_OFFLINE,
    CONCERN_DEFRAG,
    CONCERN_QUOTA,
    CONCERN_OUTAGE,
    CONCERN_EVICTION,
    CONCERN_BUSY,
    CONCERN_COUNT,
};

/* One idea, in one or more lines. Its strings are interned or static. */
struct remedy {
    const char *title;   /* An instruction, without a capital or a full stop. */
    const char *rivalry; /* Remedies that share this are never combined. */
    const char *price;   /* What it costs beyond what a run shows. May be NULL. */
    bool needs_restart;
    bool is_fragile; /* It may work in this scenario, but guarantees nothing. */
    edit_list edits;
};

enum verdict {
    VERDICT_WORKS,
    VERDICT_MISSES_GOAL,
    VERDICT_STOPS_JOBS,
    VERDICT_REFUSED, /* The changed scenario does not load. */
};

/* Remedies that were played together. */
struct proposal {
    index_list remedies;
    size_t line_count;
    bool needs_admin;
    enum verdict verdict;
    const char *objection; /* If it does not work: why not, as part of a sentence. */
    struct spread after;   /* Over the seeds up to the first that it failed. */
    double symptoms;       /* The mean of what is left of them, for telling fixes apart. */
};

struct symptom {
    const char *figure;
    const char *label;         /* Follows a number, as in "3 starts that passed over". */
    const index_list *batches; /* It is summed over these; NULL for the whole run. */
};

struct repair {
    struct fix_request request;
    struct diagnosis diagnosis;
    const struct scenario *scenario;
    index_list concerned[CONCERN_COUNT]; /* The batches that each concern is about. */

    struct goal goal;
    const char *aim; /* The goal in words; NULL if nothing is wrong. */
    ARRAY(struct symptom) symptoms;
    bool is_eased;  /* Nothing met the default goal, so it now asks less of placement. */
    bool is_a_race; /* A few starts will always go astray, and are not worth a wait. */
    /* The fix is to make room for some jobs in a pool where others already queue to the end, so
     * fewer of those can start. */
    bool shares_full_pool;
    /* The user's goal is about evictions, so jobs that started only by one may have to wait. */
    bool spares_victims;
    word_list untouched; /* Sentences about causes that the goal leaves out. */

    ARRAY(struct remedy) remedies;
    size_t correction_count;  /* The first remedies restore the wish, and are part of every fix. */
    struct sample *standards; /* By seed: the runs whose wishes and pools judge the others. */
    json_t *befores;          /* By seed: the figures of the unchanged scenario. */
    struct spread before;

    bool is_already_met;
    ARRAY(struct proposal) fixes;    /* Smallest first. */
    ARRAY(struct proposal) failures; /* Likewise. */
    size_t tried_count;
    bool was_cut_short;          /* Larger combinations were left untried. */
    const struct proposal *best; /* One of the fixes, or NULL. */
};

/* The repair starts with only `request` set, and needs freeing whatever the result. */
bool repair_find(struct repair *repair, struct error *error);
void repair_free(struct repair *repair);

/* Writes the scenario with the best fix, or with none if none is needed, having first loaded and
 * played that very text from the file's folder. */
bool repair_write(const struct repair *repair, const char *path, struct error *error);
