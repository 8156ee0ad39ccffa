/* What the schedd's files share. Scans advertise the submitters (scan.c) to as many pools as their
 * flock levels allow (flocking.c) and ask for a cycle (reschedule.c). Negotiators answer with
 * matches (negotiation.c), which become claims (claims.c) that run jobs (shadow.c) under leases
 * (leases.c). Policy acts on jobs as they arrive (transform.c) and from then on (periodic.c).
 * The queue outlasts a crash (disk.c). */
#pragma once

#include "nodes/node/ad_facts.h"
#include "nodes/node/collectors.h"
#include "nodes/schedd/queue.h"
#include "proto/base/id_map.h"

enum schedd_alarm {
    TIMER_SCAN,
    TIMER_START_JOBS,
    TIMER_LEASES,
    TIMER_PERIODIC_POLICY,
    ALARM_CLAIM_IDLE_TOO_LONG,
    ALARM_RECONNECT,
    ALARM_TIME_ZERO,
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
    const char *limits; /* Interned: the concurrency limits that the match was charged to. */
    bool has_rank;      /* See claim_rank. */
};

struct claim {
    uint64_t id;
    enum {
        CLAIM_REQUESTED,
        CLAIM_WAITING_TO_START, /* For JOB_START_DELAY. */
        CLAIM_ACTIVE,
        CLAIM_IDLE, /* Kept without a job, for keep_claim_idle. */
    } state;
    vtime_us renewed_us; /* The lease; or, while it is requested, the wait for a reply. */
    vtime_us lease_us;
    struct claim *next; /* In the schedd's list, as utlist names them. */
    double cpus;        /* Of the slot. */
    struct grant grant;
    const char *startd; /* Interned. */
    const struct ad *slot;
    struct job *job;
    vtime_us idle_until_us;
    vtime_us started_us; /* When its job's shadow did. */
    uint32_t failed_reconnects;
    struct claim *prev;
};

struct schedd_policy {
    vtime_us interval_us;
    vtime_us shortest_interval_us;
    vtime_us absent_update_us;
    vtime_us job_start_delay_us;
    vtime_us contact_timeout_us;
    vtime_us request_timeout_us;
    vtime_us usual_lease_us; /* For a job that names none. */
    int64_t job_start_count;
    int64_t most_jobs_running;
    uint32_t flock_increment;
    uint32_t lowest_flock_level;
    bool flock_by_default;
    bool claim_leftovers;
    bool considers_limits;
    bool request_each_job;
    bool reschedule_on_submit;
    bool send_reschedule;
};

/* One periodic expression: the job's own, or one of the system's. */
struct job_rule {
    Wire__JobStatusChanged__Change change;
    const char *knob; /* Interned. */
    const struct name
        *attribute; /* The job needs it for the rule to apply. NULL for the system's. */
    const struct expression *test;
    const struct expression *subcode; /* May be NULL. */
    int hold_code;
};

struct schedd {
    struct node node;
    struct schedd_policy policy;
    struct queue queue;
    ARRAY(struct pool) pools;    /* By flock level. */
    uint32_t highest_level_seen; /* RESCHEDULE goes this far. Only a restart lowers it. */
    bool wants_negotiation;
    vtime_us last_scan_us;
    uint32_t realm; /* Known once a job with a transfer has been submitted. */

    struct claim *claims; /* Oldest first. */
    struct id_map claims_by_id;
    size_t jobs_on_claims;
    ARRAY(uint64_t) waiting_to_start;
    int64_t starts_in_burst;

    struct transforms *transforms;
    ARRAY(struct job_rule) job_rules; /* In the order in which they are tried. */
    ARRAY(struct job *) watched;      /* The jobs that a rule could act on. */
};

/* ---- schedd.c ---- */

/* Enters the jobs of a Submit, whose ads are as they are to be queued. */
void enter_cluster(struct schedd *schedd, const struct mail *submission);
/* Does what condor_submit asks for when it has queued its jobs. */
input_handler on_jobs_submitted;

/* ---- standing.c ---- */

/* Asks for the claims of the submission's jobs that are to be running at time 0. */
void standing_claims_request(struct schedd *schedd, const struct mail *submission);
input_handler on_standing_claim;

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
/* The submitter has a job in that pool at time 0, so its level must have come so far. */
void flock_as_far_as(struct schedd *schedd, struct submitter *submitter, const char *tag);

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
/* A slot that a job is to be put on. */
struct offer {
    uint64_t claim;
    const struct ad *slot;
    Wire__JobPlaced__Via via;
    const Wire__Match *match; /* NULL for leftovers. */
};

/* Asks the slot's startd for it. False if that claim is already held. */
bool claim_request(struct schedd *schedd, const struct grant *grant, struct offer offer,
                   struct job *job);
struct claim *claim_add(struct schedd *schedd, uint64_t id, const struct grant *grant,
                        const struct ad *slot);
/* NULL if there is none. */
struct claim *claim_find(const struct schedd *schedd, uint64_t id);
/* Likewise, but the job must have been started on it. */
struct claim *claim_running(const struct schedd *schedd, uint64_t id, int32_t cluster,
                            int32_t proc);
void claim_attach_job(struct schedd *schedd, struct claim *claim, struct job *job);
/* Likewise, and records it. */
void claim_place_job(struct schedd *schedd, struct claim *claim, struct job *job,
                     Wire__JobPlaced__Via via);
/* The job's new state is for the caller to set. */
struct job *claim_detach_job(struct schedd *schedd, struct claim *claim);
void tell_startd(struct schedd *schedd, const struct claim *claim, struct mail mail);
/* Forgets the claim. Any job on it is idle again. */
void claim_lose(struct schedd *schedd, struct claim *claim, Wire__JobUnplaced__Reason reason);
/* Likewise, and tells the startd. */
void claim_release(struct schedd *schedd, struct claim *claim, Wire__JobUnplaced__Reason reason);
/* Finds another job for a claim that has none. Failing that, keeps it for so long. */
void claim_reuse(struct schedd *schedd, struct claim *claim, double keep_seconds);
void claims_offer_idle(struct schedd *schedd);
void claims_free(struct schedd *schedd);

input_handler on_claim_reply;
input_handler on_claim_undelivered;
input_handler on_claim_released;
input_handler on_claim_idle_too_long;

/* ---- shadow.c ---- */

/* Starts the claim's job, as soon as JOB_START_DELAY allows. */
void shadow_start(struct schedd *schedd, struct claim *claim);
/* Gives up the claim of a job that was started and has not completed. The job is idle again. */
void shadow_give_up(struct schedd *schedd, struct claim *claim, bool executed,
                    Wire__JobUnplaced__Reason reason);
/* A new ad: the claim's job as it is while it runs. */
struct ad *running_job_ad(const struct schedd *schedd, const struct claim *claim);
void job_ad_set_status(struct ad *ad, enum job_status status, int64_t unix_time);
void job_ad_count(struct ad *ad, const struct name *counter);

input_handler on_start_timer;
input_handler on_activation_refused;
input_handler on_activation_undelivered;
input_handler on_job_exited;

/* ---- leases.c ---- */

vtime_us lease_of(struct schedd *schedd, const struct job *job);
/* The claim is given up once that long has passed since its renewal. */
void lease_begin(struct schedd *schedd, struct claim *claim, vtime_us renewed_us,
                 vtime_us lease_us);
/* Asks the startd whether it still has the claim's job, until it answers or the lease ends. */
void lease_reconnect(struct schedd *schedd, struct claim *claim);

input_handler on_alive;
input_handler on_renewal_saved; /* From disk. */
input_handler on_claim_deadline;
input_handler on_startd_lost;
input_handler on_reconnect_reply;
input_handler on_reconnect_undelivered;
input_handler on_reconnect_alarm;

/* ---- periodic.c ---- */

void job_rules_configure(struct schedd *schedd);
void job_rules_free(struct schedd *schedd);
/* Has the rules look at a job that is new or has changed. */
void job_watch(struct schedd *schedd, struct job *job);
/* Holds or removes a job that has been stopped for that, and is idle. */
void job_after_stop(struct schedd *schedd, struct job *job, const Wire__JobExited *exited);
input_handler on_periodic_policy;

/* ---- disk.c ---- */

/* Writes the job as it now is. */
void disk_save_job(struct schedd *schedd, const struct job *job);
/* Takes the Boot input. */
void disk_restore(struct schedd *schedd, const struct node_input *input);
