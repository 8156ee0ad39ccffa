/* The pool as it truly is at the current moment of a run: its slots, and each daemon's settings. */
#pragma once

#include "nodes/node/resources.h"
#include "sim/diagnosis/cause.h"
#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

/* A static or partitionable slot. */
struct known_slot {
    size_t host;
    const char *name; /* Interned. */
    const struct resource_set *set;
    bool partitionable;
    bool unclaimed;
    struct amounts size;
    vtime_us changed_us; /* When a claim last came or went. */
    const struct ad *first_ad;
    const struct ad *ad;
    const struct ad *emptied_ad; /* Made on demand. */
};

struct known_host {
    ARRAY(struct known_slot) slots;
    const struct ad *settings[DAEMON_COUNT]; /* NULL for a daemon that never ran. */
    daemon_set running;
};

struct machines {
    const struct scenario *scenario;
    struct known_host *hosts;
};

void machines_init(struct machines *machines, const struct scenario *scenario);
void machines_observe(struct machines *machines, const struct observation *observation);
void machines_free(struct machines *machines);

/* The slot's ad as it would be with no job on it. */
const struct ad *slot_emptied(struct known_slot *slot);

/* Whether two lists of addresses, as knobs hold them, name a host in common. Either may be NULL. */
bool addresses_overlap(const struct scenario *scenario, const char *one, const char *other);
/* A daemon's COLLECTOR_HOST; NULL if it never ran. */
const char *collectors_of(const struct machines *machines, size_t host, enum daemon daemon);
bool in_same_pool(const struct machines *machines, size_t one_machine, size_t other_machine);
/* A host that now runs a negotiator for those collectors, or NO_HOST. */
size_t negotiator_for(const struct machines *machines, const char *collectors);

/* A knob as a daemon read it at some moment, with where it was set. */
struct setting_behind knob_behind(const struct scenario *scenario, size_t host, enum daemon daemon,
                                  const char *knob, vtime_us at_us);
const struct host_setup *setup_at(const struct scenario *scenario, size_t host, vtime_us at_us);

/* Whether a partition or heal event is about the link between the realms of two hosts. */
bool event_concerns_link(const struct scenario *scenario, const struct scenario_event *event,
                         size_t one_host, size_t other_host);
bool link_is_cut(const struct scenario *scenario, size_t one_host, size_t other_host,
                 vtime_us at_us);

/* The name must be that of a host. */
size_t host_named(const struct scenario *scenario, const char *name);
const char *name_of_host(const struct scenario *scenario, size_t host);
