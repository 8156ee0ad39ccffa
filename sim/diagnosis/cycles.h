/* What the negotiators saw and did: each sorted list of slots, each match made from one, and how
 * each submitter last fared. */
#pragma once

#include "proto/base/hash.h"
#include "sim/analysis/results.h"

enum sort_key {
    SORT_PRE_JOB_RANK,
    SORT_RANK,
    SORT_POST_JOB_RANK,
    SORT_KEY_COUNT,
};

struct sorted_slot {
    const char *name; /* Interned. */
    double keys[SORT_KEY_COUNT];
    bool offline;
    bool busy;           /* It could be had only by preempting. */
    const struct ad *ad; /* NULL if it was not kept. */
};

struct cycle_seen {
    size_t negotiator;
    uint32_t number;
    vtime_us at_us;
};

/* The slots that suited one request, best first. */
struct sorting {
    const struct cycle_seen *cycle;
    size_t first_job;         /* The request was made in its name. */
    const struct ad *request; /* NULL if the ads were not kept. */
    ARRAY(struct sorted_slot) slots;
    word_list beyond_share;
};

/* A slot that a cycle gave out. */
struct handout {
    struct handout_key {
        const struct cycle_seen *cycle;
        const char *slot;
    } key;
    const struct sorting *sorting;
    const struct sorted_slot *chosen;
    UT_hash_handle hh;
};

/* The latest of each kind of record about one submitter of one schedd. */
struct submitter_seen {
    struct submitter_key {
        size_t schedd;
        const char *name; /* Interned, without its domain. */
    } key;
    uint32_t flock_level;
    size_t refused_by; /* A collector that did not admit its ad, plus 1; or 0. */
    struct verdict_seen {
        const struct cycle_seen *cycle;
        struct mail *record;
    } rejection, turn, missed_turn;
    UT_hash_handle hh;
};

struct cycles {
    const struct results *results;
    size_t keep_ads_for; /* A schedd whose lists keep their ads whatever the budget; or NO_HOST. */
    size_t ads_kept;
    struct arena arena;
    struct negotiator_seen *negotiators; /* By host. */
    ARRAY(struct sorting *) sortings;
    struct handout *handouts;
    struct submitter_seen *submitters;
    struct placement_list *placements; /* By job number. */
};

void cycles_init(struct cycles *cycles, const struct results *results);
void cycles_observe(struct cycles *cycles, const struct observation *observation);
void cycles_free(struct cycles *cycles);

/* The match that the run's claim descends from; NULL if that is not known. */
const struct handout *handout_behind(const struct cycles *cycles, size_t job, vtime_us placed_us);
/* NULL if the cycle did not give out that slot, an interned name. */
const struct handout *handout_of(const struct cycles *cycles, const struct cycle_seen *cycle,
                                 const char *slot);
/* NULL if the slot is not in the list. */
const struct sorted_slot *sorted_slot_named(const struct sorting *sorting, const char *slot);

/* 0 before its first. */
uint32_t latest_cycle_number(const struct cycles *cycles, size_t negotiator);

/* The job's accounting group, or else its owner. Interned. */
const char *submitter_of_job(const struct ad *job);
/* The same, from `name@domain`. */
const char *submitter_without_domain(const char *name);
struct submitter_seen *submitter_seen(struct cycles *cycles, size_t schedd, const char *name);
