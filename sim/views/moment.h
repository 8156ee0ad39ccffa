/* A run, paused. Its daemons are still there, and can be asked what HTCondor's tools ask them. */
#pragma once

#include "sim/engine/engine.h"

/* Holds a reference to each ad. */
typedef ARRAY(const struct ad *) ad_list;
void ad_list_free(ad_list *ads);

/* What a negotiator's last cycle did. */
struct cycle_tally {
    vtime_us start_us;
    vtime_us end_us;
    uint32_t number; /* 0 before the first. */
    uint32_t slots;
    uint32_t submitters;
    uint32_t matches;
    uint32_t rejections;
};

struct host_state_now {
    const struct config *config;
    daemon_set running;
    vtime_us started_us[DAEMON_COUNT];
    bool leads; /* Its HAD does. */
    bool asleep;
    uint32_t recent_job_starts;
    struct cycle_tally cycle;
};

#define RECENT_WINDOW_US (20 * MINUTE_US)

struct moment {
    struct scenario *scenario; /* Lent. The daemons' warnings are added to it. */
    vtime_us at_us;
    struct host_state_now *hosts;
    struct driver *driver;
    uint64_t event_count;
};

/* Plays all that happens up to and including `at_us`, wherever the scenario itself would end.
 * `observers` also see the run. The moment needs freeing whatever the result. */
bool moment_play(struct moment *moment, struct scenario *scenario, vtime_us at_us,
                 const struct observer *observers, size_t observer_count, struct error *error);
/* For an observer that has seen enough: the run stops soon, and the moment is only fit to free. */
void moment_cut_short(struct moment *moment, vtime_us at_us);
/* Accepts a zeroed moment. */
void moment_free(struct moment *moment);

/* Finds when the scenario ends by itself, which takes a run unless it has `until`. */
bool scenario_end(const struct scenario *scenario, vtime_us *end_us, struct error *error);

int64_t moment_unix_time(const struct moment *moment, vtime_us at_us);
bool moment_runs(const struct moment *moment, size_t host, enum daemon daemon);
/* The knob as that daemon now reads it; empty if it is unset. Interned. */
const char *moment_knob(const struct moment *moment, size_t host, enum daemon daemon,
                        const char *knob);

/* Each appends what a running daemon answers. */
void moment_ask_collector(const struct moment *moment, size_t host, Wire__AdKind kind,
                          ad_list *ads);
void moment_ask_schedd(const struct moment *moment, size_t host, ad_list *jobs);
void moment_ask_negotiator(const struct moment *moment, size_t host, ad_list *accounts);
