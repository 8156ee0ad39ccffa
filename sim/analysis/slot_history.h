/* The recent past of every static and partitionable slot, as it truly was. It is looked at from a
 * viewpoint that lags behind the run, so that what happened next is known too. */
#pragma once

#include "nodes/node/resources.h"
#include "sim/engine/observer.h"

struct slot_moment {
    vtime_us from_us;
    const struct ad *ad;
    struct slot_history *slot;
    struct slot_moment *next;     /* Of the same slot. */
    struct slot_moment *next_due; /* Of any slot. */
    size_t resource_count;
    double free[]; /* Nothing, while it is claimed, draining, asleep or down. */
};

struct slot_history {
    size_t host;
    uint32_t slot_id;
    uint32_t number; /* Among all the slots, from 0. */
    const struct resource_set *set;
    bool is_laid_out;            /* In its startd's present life. */
    bool partitionable;          /* With `set`, as its startd last laid it out. */
    size_t roomy_place;          /* Its index among the roomy slots, plus 1; or 0. */
    struct slot_moment *current; /* At the viewpoint. NULL if it did not exist yet. */
    struct slot_moment *latest;
    struct amounts spoken_for; /* Spare room that already counts for some job. */
};

/* A slot that has a core to spare at the viewpoint. */
struct roomy_slot {
    struct slot_history *slot;
    uint64_t version; /* Changes with its current moment and with what is spoken for. Never 0. */
    uint32_t number;
    uint32_t host;
};

typedef ARRAY(struct slot_history *) slot_history_list;

enum {
    RECENT_VERSIONS = 256
};

struct slot_histories {
    size_t host_count;
    size_t slot_count;
    slot_history_list *hosts;       /* By host, then by slot id less 1. */
    ARRAY(struct roomy_slot) roomy; /* A busy pool has few, and only these are searched. */
    struct slot_moment *first_due;  /* Beyond the viewpoint. */
    struct slot_moment *last_due;
    uint64_t last_version;
    const struct slot_history *recent[RECENT_VERSIONS]; /* Which slot got each, round and round. */
};

void slot_histories_init(struct slot_histories *histories, size_t host_count);
void slot_histories_free(struct slot_histories *histories);

/* Takes a SlotChanged record. */
void slot_histories_add(struct slot_histories *histories, const struct observation *observation);
/* The host has no room until its startd records its slots again. */
void slot_histories_crash(struct slot_histories *histories, size_t host, vtime_us at_us);
/* Moves the viewpoint on, and forgets what came before. */
void slot_histories_advance(struct slot_histories *histories, vtime_us to_us);
/* Adds `times` the place to what is spoken for; -1 gives it back. */
void slot_speak_for(struct slot_histories *histories, struct slot_history *slot,
                    const struct amounts *place, double times);

/* The least that was free at any time from the viewpoint to `to_us`. */
struct amounts slot_least_free(const struct slot_history *slot, vtime_us to_us);
