/* A checked scenario: everything that a run needs, with every file read and every name resolved. */
#pragma once

#include "nodes/node/timing.h"
#include "proto/base/word_list.h"
#include "sim/input/submit/submit.h"

/* What the command line changes. Each list holds the flags' values as they were typed. */
struct scenario_overrides {
    const char *seed;                  /* NULL if not given. */
    const char *until;                 /* Likewise. */
    word_list knobs;                   /* --set [HOST_OR_REALM:]KNOB=VALUE */
    word_list commands;                /* --set-job COMMAND=VALUE */
    word_list events;                  /* --event '10m crash HOST' */
    const struct inspector *inspector; /* For `check`; otherwise NULL. */
};

/* A host's configuration at one moment. */
struct host_setup {
    struct config *config;
    const struct ad *settings[DAEMON_COUNT]; /* For the master and each daemon of the host. */
};

struct scenario_host {
    const char *name;    /* Interned, like every string here but a source's text. */
    const char *pattern; /* The name in its entry, before ranges were expanded. */
    size_t entry;        /* Its place in `hosts`. An entry may list several patterns. */
    struct location where;
    size_t realm;
    daemon_set daemons; /* Always includes the master. */
    const char *opsys;
    const char *arch;
    int64_t cpus;
    int64_t memory_mib;
    int64_t disk_kib;
    int64_t gpus;
    int64_t mips;
    int64_t kflops;
    bool asleep; /* At time 0. */
    bool wakes;
    struct host_setup setup; /* At time 0. */
};

/* Jobs of one batch that run on one machine at time 0. */
struct running_jobs {
    struct location where;
    size_t host;
    uint32_t slot_id; /* 0 for any that fits. */
    size_t count;
    vtime_us youngest_us;
    vtime_us oldest_us;
    const char *pool; /* As their schedd tags it: empty at home, else an entry of FLOCK_TO. */
};

struct scenario_batch {
    struct location where;
    struct source description; /* Its `submit` block or its `submit_file`. */
    size_t schedd;             /* Index into hosts. */
    const char *owner;
    vtime_us shortest_runtime_us;
    vtime_us longest_runtime_us;
    ARRAY(vtime_us) runtimes_us;        /* Empty unless `runtime` lists one for each job in turn. */
    int64_t runtime_at_mips;            /* 0 if the runtime does not depend on the machine. */
    int32_t first_cluster;              /* 0 for its schedd's next. */
    size_t job_count;                   /* Of all its submissions; top-ups come on top. */
    ARRAY(struct running_jobs) running; /* They take its jobs in order of ProcId. */
    size_t keep_idle;
    int64_t transfer_kib;
    const size_t *observed; /* By realm: how many of its jobs really ran there. May be NULL. */
};

/* One run of condor_submit. A batch with `repeat` makes several. */
struct scenario_submission {
    vtime_us at_us; /* As written; the engine spaces equal times apart. */
    size_t batch;
    size_t jobs_before; /* In the batch's earlier submissions. */
    int32_t cluster;    /* They rise on each schedd, from 1 unless a batch names its own. */
    struct submission submitted;
};

enum scenario_event_kind {
    EVENT_CRASH,
    EVENT_START,
    EVENT_RECONFIG,
    EVENT_PARTITION,
    EVENT_HEAL,
};

struct scenario_event {
    struct location where;
    vtime_us at_us;
    enum scenario_event_kind kind;
    size_t host;             /* Crash, start and reconfig. */
    size_t realms[2];        /* Partition and heal. */
    struct host_setup setup; /* Reconfig: the host's configuration from then on. */
};

/* What one negotiator's accountant knows of a submitter at time 0. */
struct scenario_priority {
    size_t negotiator; /* Index into hosts. */
    const char *submitter;
    double real;
    double factor; /* 0 for the one that the configuration gives. */
};

struct scenario {
    const char *name;     /* The file, or the shipped name. */
    struct source source; /* Its own text, which every location in its file refers to. */
    const char *title;
    uint64_t seed;
    vtime_us until_us;  /* VTIME_NEVER if not given. */
    int64_t start_time; /* Unix time at time 0. */
    bool advertise_realm;
    struct timing timing;
    ARRAY(const char *) realms;
    vtime_us *latencies_us; /* One way, [from * realms.count + to]; 0 within a realm. */
    int64_t *bandwidths;    /* Bytes a second, likewise; 0 for no limit. NULL if no link has one. */
    ARRAY(struct scenario_host) hosts;
    ARRAY(struct scenario_batch) batches;
    ARRAY(struct scenario_submission) submissions; /* By time, then in file order. */
    ARRAY(struct scenario_event) events;           /* Likewise. */
    bool has_several_schedds;                      /* That jobs are submitted to. */
    ARRAY(struct scenario_priority) priorities;    /* By negotiator. */
    word_list assumed;
    struct htcondor_version {
        const char *text; /* Such as "23.0.4"; NULL if the scenario names none. */
        int parts[3];     /* -1 where one is left out. */
    } version;
    struct warnings warnings;
    struct environment environment;
    struct host_index *host_index;
    struct arena storage; /* Of the sources' text. */
};

/* `name` is a file or, if there is no such file, a shipped scenario. `overrides` may be NULL.
 * Returns NULL on failure. */
struct scenario *scenario_load(const char *name, const struct scenario_overrides *overrides,
                               struct error *error);
/* Likewise from text, which is copied. To load a scenario again, pass its `source`: its file may
 * have been a pipe. */
struct scenario *scenario_load_source(const struct source *source,
                                      const struct scenario_overrides *overrides,
                                      struct error *error);
void scenario_destroy(struct scenario *scenario);

/* Finds the host that an address in a knob names (see nodes/knob/address.h), in constant time.
 * NULL if there is none, or if a name without a domain fits several. */
const struct scenario_host *scenario_find_host(const struct scenario *scenario,
                                               const char *address);
bool host_runs(const struct scenario_host *host, enum daemon daemon);
/* The host that a user typed, which must run the daemon: DAEMON_MASTER admits any. */
bool host_chosen(const struct scenario *scenario, const char *name, enum daemon daemon,
                 size_t *host, struct error *error);
