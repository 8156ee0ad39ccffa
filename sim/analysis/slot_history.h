/* The recent past of every static and partitionable slot, as it truly was. */
#pragma once

#include "nodes/node/resources.h"
#include "sim/engine/observer.h"

struct slot_moment {
    vtime_us from_us;
    const struct ad *ad;
    struct amounts free; /* Nothing, while it is claimed, draining, asleep or down. */
};

struct slot_history {
    size_t host;
    uint32_t slot_id;
    const struct resource_set *set;
    bool is_laid_out;   /* In its startd's present life. */
    bool partitionable; /* With `set`, as its startd last laid it out. */
    ARRAY(struct slot_moment) moments;
    struct amounts spoken_for; /* Spare room that already counts for some job. */
    bool listed_as_roomy;
};

typedef ARRAY(struct slot_history *) slot_history_list;

struct slot_histories {
    size_t host_count;
    slot_history_list *hosts; /* By host, then by slot id less 1. */
    slot_history_list roomy; /* A busy pool has few slots with room, and only those are searched. */
};

void slot_histories_init(struct slot_histories *histories, size_t host_count);
void slot_histories_free(struct slot_histories *histories);

/* Takes a SlotChanged record. Nobody will ask about times before `forgotten_us`. */
void slot_histories_add(struct slot_histories *histories, const struct observation *observation,
                        vtime_us forgotten_us);
/* The host has no room until its startd records its slots again. */
void slot_histories_crash(struct slot_histories *histories, size_t host, vtime_us at_us);
/* Drops from `roomy` the slots that have had no free core since `from_us`. */
void slot_histories_prune(struct slot_histories *histories, vtime_us from_us);

/* NULL if the slot did not exist yet. */
const struct slot_moment *slot_at(const struct slot_history *slot, vtime_us at_us);
/* The least that was free at any time between the two. */
struct amounts slot_least_free(const struct slot_history *slot, vtime_us from_us, vtime_us to_us);
