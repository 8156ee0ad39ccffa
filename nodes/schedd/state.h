/* What the schedd's files share. Scans advertise the submitters (scan.c) to as many pools as their
 * flock levels allow (flocking.c) and ask for a cycle (reschedule.c). Negotiators answer with
 * matches (negotiation.c), which become claims that run jobs (claims.c). */
#pragma once

#include "nodes/node/collectors.h"
#include "nodes/schedd/queue.h"

enum schedd_alarm {
    TIMER_SCAN,
    TIMER_START_JOBS,
    ALARM_CLAIM_IDLE_TOO_LONG,
};

enum {
    HOME_LEVEL = 0
};

/* The home pool, or one entry of FLOCK_TO. The two managers of a pair are two unrelated entries. */
struct pool {
    const char *tag; /* Interned: empty at home, and otherwise the collector's address. */
    struct collectors collectors;
    const char *negotiator; /* Interned: where RESCHEDULE goes. At home, NULL means "look it up". */
    enum {
        NEGOTIATOR_UNKNOWN,
        NEGOTIATOR_FOUND,
        NEGOTIATOR_MISSING,
    } lookup;
};

/* Where a slot came from. Leftovers and later jobs on the claim inherit it. */
struct grant {
    struct submitter *submitter;
    const char *pool;       /* Its tag. */
    const char *negotiator; /* Interned. */
    uint32_t cycle;
};

struct claim {
    uint64_t id;
    enum {
        CLAIM_REQUESTED,
        CLAIM_WAITING_TO_START, /* For JOB_START_DELAY. */
        CLAIM_ACTIVE,
        CLAIM_IDLE, /* Kept without a job, for keep_claim_idle. */
    } state;
    struct grant grant;
    const char *startd; /* Interned. */
    const struct ad *slot;
    struct job *job;
    vtime_us idle_until_us;
    UT_hash_handle hh;
};

struct schedd_policy {
    vtime_us interval_us;
    vtime_us shortest_interval_us;
    vtime_us absent_update_us;
    vtime_us job_start_delay_us;
    int64_t job_start_count;
    int64_t most_jobs_running;
    uint32_t flock_increment;
    uint32_t lowest_flock_level;
    bool flock_by_default;
    bool claim_leftovers;
    bool request_each_job;
    bool reschedule_on_submit;
    bool send_reschedule;
};

struct schedd {
    struct node node;
    struct schedd_policy policy;
    struct queue queue;
    ARRAY(struct pool) pools;    /* By flock level. */
    uint32_t highest_level_seen; /* RESCHEDULE goes this far. Only a restart lowers it. */
    bool wants_negotiation;
    vtime_us last_scan_us;

    struct claim *claims;
    size_t jobs_on_claims;
    ARRAY(uint64_t) waiting_to_start;
    int64_t starts_in_burst;
};

/* ---- scan.c ---- */

/* Brings the next scan forward, as far as SCHEDD_MIN_INTERVAL allows. */
void scan_request(struct schedd *schedd);
input_handler on_scan_timer;
input_handler on_flock_update_failed;

/* ---- flocking.c ---- */

void pools_configure(struct schedd *schedd);
void pools_free(struct schedd *schedd);
/* False if no pool has that tag. */
bool pool_level(const struct schedd *schedd, const char *tag, uint32_t *level);
struct standing *standing_at(struct submitter *submitter, uint32_t level);

/* Whether the job may take the pool's slots, and whether the pool is told that it is idle. */
bool job_may_use_pool(const struct schedd *schedd, const struct job *job, const char *tag);
bool job_counts_abroad(const struct schedd *schedd, const struct job *job);
void warn_of_unlisted_pools(struct schedd *schedd, const struct job *job);

/* The rules that move a submitter's flock level. Rank is in none of them. */
void flock_after_turn(struct schedd *schedd, struct submitter *submitter, uint32_t level,
                      bool satisfied);
void flock_during_scan(struct schedd *schedd, struct submitter *submitter, bool has_idle_jobs);
void flock_after_failed_update(struct schedd *schedd, struct submitter *submitter, uint32_t level);

/* ---- reschedule.c ---- */

void reschedule_send(struct schedd *schedd);
input_handler on_negotiator_lookup;

/* ---- negotiation.c ---- */

input_handler on_negotiate;
input_handler on_match;
input_handler on_end_negotiate;

/* ---- claims.c ---- */

/* How many more jobs MAX_JOBS_RUNNING allows on claims. */
size_t starts_allowed(const struct schedd *schedd);
/* The first idle job that can use the slot, or NULL. It never looks at the job's Rank. */
struct job *pick_job(struct schedd *schedd, const struct grant *grant, const struct ad *slot);
/* Asks the slot's startd for it. False if that claim is already held. */
bool claim_request(struct schedd *schedd, const struct grant *grant, uint64_t id,
                   const struct ad *slot, struct job *job, Wire__JobPlaced__Via via);
void claims_offer_idle(struct schedd *schedd);
void claims_free(struct schedd *schedd);

input_handler on_claim_reply;
input_handler on_claim_undelivered;
input_handler on_activation_refused;
input_handler on_job_exited;
input_handler on_claim_released;
input_handler on_start_timer;
input_handler on_claim_idle_too_long;
