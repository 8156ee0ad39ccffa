/* What came of a run: every job's runs, the drains, and who negotiated when. */
#pragma once

#include "nodes/node/resources.h"
#include "sim/engine/job_index.h"
#include "sim/engine/observer.h"

#define NO_HOST SIZE_MAX
#define NO_JOB SIZE_MAX
#define RULE_COUNT (WIRE__RULE__MACHINE_POLICY + 1)
#define VIA_COUNT (WIRE__JOB_PLACED__VIA__ALREADY_RUNNING + 1)

enum outcome_of_run {
    RUN_RUNNING,
    RUN_COMPLETED,
    RUN_EVICTED,
    RUN_LOST, /* To a crash, or to a lease that ran out. */
    RUN_REMOVED,
    RUN_HELD,
};

/* Why a run was cut short. Its strings are empty where they do not apply. */
struct eviction {
    Wire__Rule rule;          /* NO_RULE unless the startd's own rules ended the run. */
    const char *knob;         /* The setting or job attribute behind it. */
    const char *by_submitter; /* With `by_job`, who took the slot in a preemption. */
    size_t by_job;            /* A job number, or NO_JOB. */
};

/* The best free machine that the job ranked above the one it got. */
struct passed_over {
    size_t host; /* NO_HOST if there was none. */
    uint32_t slot_id;
    double rank;
    double own_rank;
};

struct run {
    size_t host;
    uint32_t slot_id;
    const char *slot; /* Interned, as are the other strings. */
    const char *pool; /* The first collector of the machine's pool. */
    Wire__JobPlaced__Via via;
    const char *negotiator; /* With `cycle`, the match that the claim descends from. */
    uint32_t cycle;
    vtime_us placed_us;
    vtime_us start_us; /* Before time 0 for a job that was already running then. */
    vtime_us end_us;   /* VTIME_NEVER while it runs. */
    double cpus;       /* Of its slot. */
    enum outcome_of_run outcome;
    struct eviction eviction;
    double lost_core_seconds; /* All of the run, if it was cut short: nothing checkpoints. */
    struct passed_over passed_over;
};

/* Whether the emulation chose its machine. Only such a run counts as a start. */
static inline bool run_was_placed(const struct run *run)
{
    return run->via != WIRE__JOB_PLACED__VIA__ALREADY_RUNNING;
}

/* As its schedd has it. */
enum queue_status {
    QUEUE_IDLE,
    QUEUE_RUNNING,
    QUEUE_COMPLETED,
    QUEUE_HELD,
    QUEUE_REMOVED,
};

struct job_result {
    size_t batch;
    /* Its own number or, if `keep_idle` added it, that of the job that it is like. Unlike an added
     * job's own number, this means the same in every run of the scenario. */
    size_t model;
    uint32_t submission; /* With `model_proc`, where the scenario has the model. */
    uint32_t model_proc;
    size_t schedd;
    int32_t cluster;
    int32_t proc;
    vtime_us submitted_us;
    const struct ad *ad; /* As queued. */
    bool held;           /* At the end of the run. */
    bool removed;
    bool completed;
    bool started;            /* And its schedd has not taken it off its claim since. */
    bool starting;           /* At the end, it has been placed and has yet to start. */
    const char *status_knob; /* What last held, released or removed it; NULL if nothing did. */
    ARRAY(struct run) runs;
};

/* A time during which a host ran a negotiator. */
struct term {
    size_t host;
    vtime_us start_us;
    vtime_us end_us; /* VTIME_NEVER if it lasted. */
};

struct drain {
    size_t host;
    vtime_us start_us;
    vtime_us end_us;      /* VTIME_NEVER if it lasted. */
    const char *reason;   /* Interned, as is the schedule. */
    const char *schedule; /* graceful, quick or fast. */
    bool cancelled;       /* Or ended by a crash: the machine did not empty. */
    size_t evictions;
    double badput_core_seconds; /* The work that its evictions threw away. */
    double idle_core_seconds;   /* Of the cores that ran no job meanwhile. */
};

struct results {
    const struct scenario *scenario;
    struct job_index index;
    struct job_result *jobs; /* By job number. One that `keep_idle` has not added is zeroed. */
    size_t submitted_count;  /* The jobs after these were due only after the end of the run. */
    ARRAY(struct term) terms;
    ARRAY(struct drain) drains;
    vtime_us end_us;
    uint64_t event_count; /* The messages and alarms that daemons handled. Set by `run` alone. */

    struct machine_use *machines; /* By host. */
    /* If set before the run: the finished results of a scenario with the same hosts and jobs, whose
     * Rank, Requirements and pools then say what was passed over. */
    const struct results *standard;
    struct pool_map *pools;
    struct room_watch *room_watch;
};

struct results *results_create(const struct scenario *scenario);
struct observer results_observer(struct results *results);
/* Call it when the run is over, before reading the results. */
void results_finish(struct results *results, vtime_us end_us);
void results_destroy(struct results *results);

const char *via_name(Wire__JobPlaced__Via via);
const char *outcome_name(enum outcome_of_run outcome);
/* priority, machine-rank, drain or machine-policy; empty for NO_RULE. */
const char *rule_name(Wire__Rule rule);
enum queue_status queue_status_of(const struct job_result *job);
const char *queue_status_name(enum queue_status status);
