/* All that the dumps say about a pool, and what is concluded from it. For this folder only.
 * Strings are interned and as the dumps spell them, unless a comment calls them shown: those have
 * been through the disguise. Times are Unix times. */
#pragma once

#include "nodes/knob/daemon.h"
#include "sim/check/name_set.h"
#include "sim/input/import/disguise.h"
#include "sim/input/import/import.h"
#include "sim/input/import/traits.h"
#include "sim/input/import/word_map.h"

enum {
    /* What a job asks for unless it says. Memory is also rounded up to a multiple of this. */
    USUAL_REQUEST_MIB = 128,
    USUAL_REQUEST_KIB = 1 << 20,
    ASSUMED_LATENCY_MS = 50,
};

/* Cores, memory in MiB and disk in KiB. */
struct size {
    double cpus;
    double memory;
    double disk;
};

struct custom_resource {
    const char *name;
    double total; /* Of the machine. */
    double size;  /* Of the slot. */
    double used;  /* By the running jobs that have been placed. */
};

enum slot_kind {
    SLOT_STATIC,
    SLOT_PARTITIONABLE,
    SLOT_DYNAMIC,
};

/* The job on a slot, as far as the slot's ad tells. */
struct slot_claim {
    const char *user; /* NULL if no job runs. */
    const char *group;
    const char *schedd;
    const char *global_id;
    int64_t started;
};

struct slot {
    const char *name;
    struct host *host;
    struct slot *parent; /* Itself, unless it is dynamic. */
    size_t position;     /* Its SlotID in the scenario. */
    enum slot_kind kind;
    int64_t id;
    int64_t type;
    int64_t heard;
    int64_t unseen_children; /* Dynamic slots that it counts, less those in the dumps. */
    struct size size;
    struct size total; /* Of the machine. */
    struct size used;  /* By the running jobs that have been placed. */
    struct custom_resource *resources;
    size_t resource_count;
    int64_t mips;
    int64_t kflops;
    const char *collectors; /* May be NULL. */
    struct traits *traits;  /* NULL for a dynamic slot whose machine has them already. */
    bool size_is_remainder; /* It leaves out the dynamic slots. */
    bool is_offline;
    bool never_wakes;
    bool is_with_owner;
    bool is_draining;
    bool has_unlike_gpus;
    bool is_claimed;
    bool job_is_listed; /* By a dump of a queue. */
    struct slot_claim claim;
};

typedef ARRAY(struct slot *) slot_list;
typedef ARRAY(struct host *) host_list;
typedef ARRAY(struct pool *) pool_list;

enum line_kind {
    LINE_GENERAL,
    LINE_STARTD,     /* No other daemon reads it. */
    LINE_ADVERTISED, /* Likewise, and STARTD_ATTRS has to list it. */
};

/* A line of configuration. Both strings are shown. */
struct knob_line {
    const char *knob;
    const char *value;
    enum line_kind kind;
};

typedef ARRAY(struct knob_line) line_list;

struct hardware {
    struct size size;
    int64_t gpus;
    int64_t mips; /* 0 if unknown, like the next. */
    int64_t kflops;
    const char *opsys; /* NULL if unknown, like the next. */
    const char *arch;
    bool is_offline;
    bool never_wakes;
};

struct host {
    const char *dump_name; /* A startd's or schedd's may have an @ in it. */
    const char *machine;
    const char *name; /* For the scenario, though not yet shown. */
    daemon_set daemons;
    struct pool *pool;
    const char *realm;
    const char *stated_collectors; /* By its ad or its configuration; may be NULL. */
    bool has_config;
    bool has_config_dump;
    line_list lines;

    /* A startd. */
    slot_list slots; /* By id; the dynamic ones are taken out once they are counted. */
    struct hardware hardware;

    /* A schedd. */
    size_t job_count;
    bool has_listed_jobs; /* Others than those that only slots show. */
    bool has_submit_file;
    bool flocking_is_stated;
    word_list flock_to; /* Addresses. */
    host_list flock_targets;
    pool_list ran_at;     /* Where its jobs have been seen. */
    pool_list advertised; /* Pools that have heard from it. */
    struct pool *ran_at_home;

    /* A central manager. */
    int64_t had_position; /* From 1; 0 if unknown. */
    bool leads;
    bool has_several_negotiators;
    const char *negotiator_name; /* In its ad; may be NULL. */
    const char *had_list;        /* From its configuration; may be NULL. */
    line_list permissions;       /* Its ALLOW and FLOCK_FROM knobs. */
};

struct pool {
    struct pool *merged_into;
    word_list addresses; /* Of its collectors, as hosts name them. */
    bool is_vouched_for; /* Something other than a slot takes it for a pool. */
    bool has_daemon_ads;
    size_t machine_count;
    host_list managers;
    host_list collectors;
};

struct status_file {
    const char *path;
    host_list startds;
    host_list managers;
    host_list schedds;
    struct name_set masters;
    struct pool *pool;
};

enum job_state {
    JOB_IDLE,
    JOB_RUNNING,
    JOB_FINISHED,
};

enum job_origin {
    FROM_DUMP,
    FROM_SLOT, /* Only a claimed slot shows it. */
    FROM_SUBMIT_FILE,
    FROM_TRACE,
};

struct job {
    enum job_origin origin;
    enum job_state state;
    struct host *schedd; /* NULL until one is chosen, if the dump names none. */
    int64_t cluster;
    int64_t proc;
    int64_t real_cluster; /* These two stay as they are when clusters are merged. */
    int64_t real_proc;
    const char *owner;
    struct traits *traits;
    struct size request; /* Negative where `traits` has an expression instead. */
    int64_t submitted;   /* For a trace, from its start. 0 if unknown, like the next. */
    int64_t started;
    int64_t runtime_seconds; /* Of a finished job. */
    int64_t transfer_mib;
    bool has_successors;   /* DAGMan or the schedd submits more like it, as jobs end. */
    bool was_interrupted;  /* It has been held, or has lost a run. */
    const char *slot_name; /* Of its last run; may be NULL, like the next. */
    const char *flocked_to;
    struct host *host;       /* Of its last run, if that is in the dumps. */
    const struct slot *slot; /* Static or partitionable, if it starts out running. */
    const char *obstacle;    /* Why it cannot be played, in words that follow "3 jobs"; or NULL. */
    int64_t at_seconds;      /* In the scenario. */
    const char *description; /* Shown; without its queue statement. */
};

/* One entry of an accountant. */
struct share {
    const char *name;
    double priority; /* Effective. */
    double factor;
    double usage;
    bool is_group;
    double quota;
    const char *surplus;
    bool is_bounded; /* By a floor or a ceiling. */
    const char *file;
    bool is_from_userprio;
    struct pool *pool;
};

/* What is known of an attribute, over all slots or all jobs. */
struct attribute_facts {
    enum attribute_use {
        USE_UNKNOWN,
        USE_NEVER,
        USE_EMULATED, /* The emulated daemons give it a value of their own. */
        USE_IF_NAMED, /* By an expression. From here on, the values are read. */
        USE_CUSTOM,
        USE_ALWAYS,
    } use;
    bool is_named;
    bool is_dropped;
    bool is_on_free_slot;
    bool is_the_jobs; /* A claimed slot only repeats it. */
};

/* Indexed by a name's key. */
typedef ARRAY(struct attribute_facts) attribute_table;

struct survey {
    const struct import_request *request;
    struct warnings *warnings;
    struct error *error;
    struct arena storage;
    struct trait_store traits;
    struct disguise *disguise;
    struct evaluator *evaluator;
    ARRAY(struct note) notes;

    struct word_map host_index;
    host_list hosts;
    struct word_map slot_index;
    struct word_map pool_index;
    pool_list all_pools; /* Also the merged ones. */
    pool_list pools;
    ARRAY(struct status_file) status_files;
    ARRAY(struct config_source) configs;
    struct warnings config_warnings;
    const char *configured_collectors; /* By the files that are for every host. */
    ARRAY(struct job) jobs;
    ARRAY(struct share) shares;
    struct word_map versions; /* Counted. */
    attribute_table slot_attributes;
    attribute_table job_attributes;
    struct name_set realms;
    bool advertises_realm;
    bool suggests_realm_attribute;
    bool rounds_no_memory;          /* Dynamic slots have just the memory that was asked for. */
    struct host *schedd_for_strays; /* Jobs that name none. */

    int64_t last_event; /* The latest change of state in any dump. */
    int64_t last_clock; /* The latest reading of a clock. */
    int64_t slot_clock; /* Likewise in slots' ads alone, and next in jobs'. */
    int64_t queue_clock;
    bool replays;
    int64_t now;
    int64_t start_time; /* 0 if unknown. */
};

/* survey.c */

/* Makes the host if it is new. `machine` may be NULL. */
struct host *survey_host(struct survey *survey, const char *dump_name, const char *machine);
struct host *survey_find_host(const struct survey *survey, const char *dump_name);
/* The name of the startd that has this slot. */
const char *startd_name_of(const char *slot_name);
/* The SlotID that the name shows; 1 if it shows none. */
int64_t slot_number_of(const char *slot_name);
/* `user@domain` as a scenario's `owner`. */
const char *owner_of(const char *user);
/* What follows the first dot; empty if there is none. */
const char *domain_of(const struct host *host);
/* Forgets the hosts that run nothing, sorts the others, and names those that have no name yet. */
void survey_name_hosts(struct survey *survey);
void survey_see_times(struct survey *survey, int64_t event, int64_t clock);
/* Whether most of the pool runs a release before that major one, whose defaults may differ. */
bool survey_predates(const struct survey *survey, int major_version);
struct attribute_facts *attribute_facts(attribute_table *table, const struct name *name);
bool is_manager(const struct host *host);
void survey_close(struct survey *survey);

static inline bool host_has(const struct host *host, enum daemon daemon)
{
    return host->daemons & DAEMON_BIT(daemon);
}

/* lines.c. Each string that is returned is shown, interned and on one line. */

const char *shown_host(struct survey *survey, const struct host *host);
const char *shown_address(struct survey *survey, const char *host);
const char *shown_words(struct survey *survey, const char *text);
/* For a name that may hold no backslash, which spelling out a control character would give it. */
const char *shown_owner(struct survey *survey, const char *name);
/* Fit for a configuration or submit file. */
const char *shown_expression(struct survey *survey, const char *text);

/* Replaces a line for the same knob. */
void lines_set(line_list *lines, enum line_kind kind, const char *knob, const char *value);
/* Adds to a knob that is a list, unless the item is there already. */
void append_to_list(line_list *lines, const char *knob, const char *item);
const struct knob_line *lines_find(const line_list *lines, const char *knob);
bool lines_equal(const line_list *one, const line_list *other);

/* notes.c. All text that is given must be shown. */

PRINTF_LIKE(3, 4) void note(struct survey *survey, enum note_kind kind, const char *format, ...);
/* Calls with the same words add up to one note: `3 NOUNs REST`. */
void note_count(struct survey *survey, enum note_kind kind, const char *noun, const char *rest);
/* Likewise: `LEAD a, b and c REST`. */
void note_name(struct survey *survey, enum note_kind kind, const char *lead, const char *name,
               const char *rest);
void notes_list(const struct survey *survey, enum note_kind kind, word_list *sentences);
void notes_free(struct survey *survey);
