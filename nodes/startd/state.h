/* What the startd's files share. Its slots (slots.c) are described by ads (base_ad.c, slot_ad.c)
 * that go to the collectors (updates.c). Schedds claim them (claims.c, preemption.c) under leases
 * (leases.c) and run jobs (runs.c), until the machine's policy (policy.c, retirement.c), a drain
 * (drain.c) or sleep (power.c) says otherwise. */
#pragma once

#include "nodes/node/collectors.h"
#include "nodes/startd/layout.h"
#include "proto/base/word_list.h"

enum startd_alarm {
    TIMER_SEND_UPDATES,
    TIMER_PERIODIC_UPDATE,
    TIMER_POLL,
    TIMER_LEASES,
    TIMER_POWER, /* The next look at HIBERNATE or, while asleep, the end of waking up. */
    ALARM_STARTER,
};

enum slot_kind {
    SLOT_STATIC,
    SLOT_PARTITIONABLE,
    SLOT_DYNAMIC,
};

enum slot_state {
    STATE_OWNER,
    STATE_UNCLAIMED, /* A partitionable slot stays so, even when it is full. */
    STATE_CLAIMED,
    STATE_PREEMPTING,
    STATE_DRAINED,
};

enum slot_activity {
    ACTIVITY_IDLE,
    ACTIVITY_BUSY,
    ACTIVITY_RETIRING,
    ACTIVITY_SUSPENDED,
    ACTIVITY_VACATING,
    ACTIVITY_KILLING,
};

/* The expressions that are evaluated with the slot as MY and its job as TARGET. */
enum policy {
    POLICY_IS_OWNER,
    POLICY_HIBERNATE,
    POLICY_WANT_HOLD,
    POLICY_WANT_HOLD_SUBCODE,
    POLICY_PREEMPT, /* From here on, <KNOB>_VANILLA comes first. */
    POLICY_WANT_SUSPEND,
    POLICY_SUSPEND,
    POLICY_CONTINUE,
    POLICY_WANT_VACATE,
    POLICY_KILL,
    POLICY_COUNT,
};

/* What the configuration says of one slot and of the dynamic slots carved from it. */
struct slot_rules {
    const struct ad *base_ad;
    const struct expression *rounding[FIRST_CUSTOM_RESOURCE]; /* MODIFY_REQUEST_EXPR_REQUEST<X> */
    const struct expression *policies[POLICY_COUNT];
    const struct expression *vanilla_policies[POLICY_COUNT];
    bool has_rank;
    bool must_round;
    bool has_consumption_policy;
    bool has_lean_ads;      /* Unless the slot could be preempted: see nodes/node/lean_ads.h. */
    bool leaves_jobs_alone; /* With lean ads only: its policies never suspend or preempt one. */
};

/* How a run ends. Zeroed, it completes. */
struct ending {
    Wire__Outcome outcome;
    Wire__Rule rule;
    const char *knob; /* Interned, as are the other strings; any may be NULL. */
    int32_t hold_subcode;
    const char *by_submitter;
    const char *by_schedd;
    int32_t by_cluster;
    int32_t by_proc;
};

enum starter_phase {
    STARTER_ABSENT,
    STARTER_SETTING_UP,
    STARTER_EXECUTING,
    STARTER_STOPPING, /* The job has been asked to exit. */
    STARTER_EXITING,
};

/* The job on a claim. Zeroed, there is none. */
struct starter {
    enum starter_phase phase;
    vtime_us phase_ends_us;
    vtime_us runtime_us;
    bool executed;
    struct ending ending;

    int64_t start;              /* Unix time. */
    vtime_us suspended_at_us;   /* While it is suspended. */
    vtime_us suspended_us;      /* In all, before that. */
    int64_t retirement_seconds; /* From its start. These two are as the slot's last ad had them. */
    int64_t vacate_seconds;
};

struct claim {
    uint64_t id;        /* 0 if there is none. */
    const char *schedd; /* Interned. */
    vtime_us lease_us;
    vtime_us renewed_us;
    vtime_us alive_due_us;
    uint32_t failed_alives;
    bool was_activated;
    bool is_backfill; /* Accepted during a drain. */
    bool must_retire; /* PREEMPT has been true, which cannot be taken back. */
    double rank;
    struct starter starter;

    const struct ad *request;   /* The job that it was asked for, with the negotiator's notes. */
    const struct ad *job;       /* The one that runs, or the last to ask. */
    const char *limits;         /* Interned: the request's ConcurrencyLimits. */
    int64_t start;              /* Unix time. */
    vtime_us standing_since_us; /* When its job started, if that is running at time 0. */
};

/* What the periodic walks over every slot read comes first, so that it shares cache lines. */
struct slot {
    enum slot_kind kind;
    enum slot_state state;
    enum slot_activity activity;
    bool needs_update;
    const char *name; /* Interned. */
    struct slot *parent;
    vtime_us review_us; /* When its policy could next change something. */

    /* Its ad, in layers from the bottom up. Each is NULL once it is out of date. */
    const struct ad *status;  /* What only a change of the slot alters. */
    const struct ad *roll_up; /* The Child* lists of a partitionable slot. */
    const struct ad *ad;      /* What time alone alters. A lean ad has neither of these two. */
    int64_t ad_time;

    /* On offer: one, except under a consumption policy. A claimed slot's is for preempting it. */
    ARRAY(uint64_t) claim_ids;
    struct claim claim;
    struct claim waiting; /* A preempting claim. */

    uint32_t id;
    uint32_t dynamic_id;
    int64_t type;
    ARRAY(struct slot *) children; /* By dynamic id. */
    struct slot_rules rules;       /* A dynamic slot uses its parent's. */
    int64_t entered_state;
    int64_t entered_activity;
    struct amounts size;
    struct amounts free; /* Differs from the size only in a partitionable slot. */
};

struct drain_state {
    struct mail *request;           /* NULL unless the machine is draining. */
    const struct expression *start; /* In place of START; NULL if nothing may start. */
    int64_t last_start;             /* Unix times; 0 before the first. */
    int64_t last_stop;
    double total_badput; /* Core-seconds, over all drains. */
    double total_unclaimed;
    double unclaimed_cpus; /* Since `counted_us`. */
    vtime_us counted_us;
};

/* What a drain that began now would take, if no job finished by itself. */
struct drain_estimate {
    int64_t time;               /* When it was made; 0 once a slot has changed. */
    int64_t retirement_seconds; /* The longest that is left, backfill aside. */
    int64_t graceful_seconds;
    int64_t quick_seconds;
    double graceful_badput;
    double quick_badput;
};

/* The report of a job's exit, kept in case its schedd has missed it. */
struct exit_report {
    Wire__JobExited message;
    vtime_us lease_ends_us;
};

struct startd {
    struct node node;
    struct mail *boot; /* For the hardware. */
    struct inventory inventory;
    struct collectors collectors;
    ARRAY(struct slot *) slots;      /* Static and partitionable ones. */
    ARRAY(struct slot *) every_slot; /* Dynamic ones too, oldest first. */
    ARRAY(struct exit_report) exits;
    struct drain_state drain;
    struct drain_estimate estimate;
    bool asleep;

    vtime_us update_interval_us;
    vtime_us polling_interval_us;
    vtime_us alive_interval_us;
    int64_t claim_worklife;
    bool offers_leftovers;
    bool publishes_children;
    word_list job_attributes; /* Copied from a running job to its slot's ad. */
};

static inline const Wire__Hardware *hardware_of(const struct startd *startd)
{
    return ((const Wire__Boot *)startd->boot->body)->hardware;
}

static inline bool is_draining(const struct startd *startd)
{
    return startd->drain.request != NULL;
}

static inline bool has_job(const struct slot *slot)
{
    return slot->claim.starter.phase != STARTER_ABSENT;
}

/* ---- slots.c ---- */

void slots_create(struct startd *startd, const slot_plans *plans);
void slots_free(struct startd *startd);
/* Calls `visit` on each slot, parents before their children. It may delete a dynamic slot. */
void slots_visit(struct startd *startd, void (*visit)(struct startd *startd, struct slot *slot));
/* The slot that offers the id, or has a claim or a waiting claim of that id. NULL if none has. */
struct slot *slot_with_claim_id(const struct startd *startd, uint64_t id);
/* Only a claim that has been granted counts. */
struct slot *slot_claimed_as(const struct startd *startd, uint64_t id);
const struct slot_rules *rules_of(const struct slot *slot);
/* Voids the ids on offer. */
void slot_renew_claim_ids(struct startd *startd, struct slot *slot);

/* The parent's claim id is spent on the new slot, and the parent gets a fresh one. */
struct slot *slot_carve(struct startd *startd, struct slot *parent, const struct amounts *size,
                        uint64_t claim_id);
void slot_enter(struct startd *startd, struct slot *slot, enum slot_state state,
                enum slot_activity activity);
/* Forgets any claim. A dynamic slot is deleted; another gets new claim ids, and is free again. */
void slot_vacate(struct startd *startd, struct slot *slot);
/* Makes a slot that has no claim Drained, Owner or Unclaimed, and records it. */
void slot_settle(struct startd *startd, struct slot *slot);
/* Records a static or partitionable slot as it truly is. */
void slot_record(struct startd *startd, struct slot *slot);

/* ---- rules.c ---- */

/* Reads every slot's rules from the configuration. */
void rules_configure(struct startd *startd);
void rules_free(struct slot_rules *rules);

/* ---- base_ad.c, slot_ad.c, claim_ad.c ---- */

/* Both return a new reference. The first is only for making the second. */
struct ad *machine_ad(const struct startd *startd);
const struct ad *base_ad(struct startd *startd, const struct ad *machine, const struct slot *slot);
/* Lent until the slot changes or time moves on. */
const struct ad *slot_ad(struct startd *startd, struct slot *slot);
/* Call the first when the slot has changed, and the second when only time has passed. */
void slot_forget_status(struct slot *slot);
void slot_forget_ad(struct slot *slot);
void publish_claims(struct ad *ad, const struct startd *startd, const struct slot *slot);
/* Adds the clocks of the slot's job to an ad that has all that they may depend on. */
void publish_job_times(struct ad *ad, struct startd *startd, struct slot *slot);
/* The name under which the job's use is counted. Interned. */
const char *submitter_name(const struct ad *job);

/* ---- updates.c ---- */

/* The collectors hear within a second. */
void slot_changed(struct startd *startd, struct slot *slot);
/* Likewise for a slot that has not changed. */
void slot_advertise_again(struct startd *startd, struct slot *slot);
/* They hear of this at once. */
void slot_withdraw(struct startd *startd, const struct slot *slot);
input_handler on_send_updates;

/* ---- claims.c ---- */

input_handler on_request_claim;
input_handler on_release_claim;
bool slot_accepts(struct startd *startd, struct slot *slot, const struct ad *job);
/* The claim that a RequestClaim asks for. */
struct claim claim_asked_for(struct startd *startd, struct slot *slot,
                             const struct node_input *input);
void claim_free(struct claim *claim);
void claim_set_job(struct startd *startd, struct slot *slot, const struct ad *job);
/* On the connection that the schedd opened. */
void post_to_schedd(struct startd *startd, const char *schedd, struct mail mail);
void claim_refuse(struct startd *startd, const char *schedd, uint64_t id);
/* Ends a claim that has no job, and passes the slot to a waiting one. It may delete the slot. */
void claim_end(struct startd *startd, struct slot *slot);
/* Likewise, but first kills any job, and tells the schedd. */
void claim_kill(struct startd *startd, struct slot *slot, struct ending ending);

/* The job with its requests rounded up by MODIFY_REQUEST_EXPR_REQUEST<X>. A new reference. */
const struct ad *with_rounded_requests(struct startd *startd, struct slot *slot,
                                       const struct ad *job);
/* The dynamic slot that the job's requests call for. */
struct amounts dynamic_size(struct startd *startd, struct slot *parent, const struct ad *job);

/* ---- standing.c ---- */

input_handler on_standing_claim_asked;

/* ---- preemption.c ---- */

/* Takes a request for a claimed slot. */
void preemption_request(struct startd *startd, struct slot *slot, const struct node_input *input);
/* Refuses any waiting claim. */
void preemption_cancel(struct startd *startd, struct slot *slot);
/* Kills the dynamic slots that a request names. False, with none killed, if one may not be. */
bool preemption_make_way(struct startd *startd, struct slot *parent,
                         const struct node_input *input);
/* The eviction of the slot's job in favour of that schedd's job. */
struct ending preemption_ending(struct startd *startd, struct slot *slot, const char *schedd,
                                const struct ad *job);

/* ---- policy.c ---- */

struct value policy_value(struct startd *startd, struct slot *slot, enum policy policy);
/* Whether the claim has to end as soon as it has no job. */
bool claim_is_over(struct startd *startd, struct slot *slot);
/* Applies the policy to a claimed slot, and plans when to do so again. It may delete the slot. */
void slot_review(struct startd *startd, struct slot *slot);
void poll_at(struct startd *startd, vtime_us due_us);
input_handler on_poll;

/* ---- retirement.c ---- */

/* Evaluates the job's retirement and vacate times against its slot's ad. */
void retirement_evaluate(struct startd *startd, struct slot *slot, const struct ad *ad);
/* Makes sure that they are as of now. Making a whole ad sees to that, but a lean one does not. */
void retirement_catch_up(struct startd *startd, struct slot *slot);
/* These are in seconds, and 0 for a slot with no job. */
int64_t job_run_time(const struct startd *startd, const struct slot *slot);
int64_t retirement_left(const struct startd *startd, const struct slot *slot);
/* How long until the job may be asked to exit; 0 once it may. */
int64_t retirement_wait(struct startd *startd, struct slot *slot);
const struct drain_estimate *drain_estimate(struct startd *startd);
/* How long the jobs that a graceful drain found may still run; 0 in any other drain. */
int64_t graceful_time_left(struct startd *startd);

/* ---- runs.c ---- */

input_handler on_activate;
input_handler on_stop_job;
input_handler on_starter_alarm;
/* Whether the slot's starter has that job. */
bool slot_runs(const struct slot *slot, int32_t cluster, int32_t proc);
/* Each of these two also enters the activity. */
void run_suspend(struct startd *startd, struct slot *slot);
void run_continue(struct startd *startd, struct slot *slot, enum slot_activity activity);
/* Enters Preempting: Vacating asks the job to exit, and Killing makes it. The first ending stands.
 */
void run_stop(struct startd *startd, struct slot *slot, enum slot_activity activity,
              struct ending ending);
/* Ends the run here and now, and tells the schedd that the claim is closing. */
void run_abort(struct startd *startd, struct slot *slot, struct ending ending);

/* ---- leases.c ---- */

void lease_renew(struct startd *startd, struct claim *claim, vtime_us renewed_us);
void exit_report_send(struct startd *startd, const struct claim *claim, Wire__JobExited message);
input_handler on_lease_timer;
input_handler on_leases_renewed;
input_handler on_alive_undelivered;
input_handler on_reconnect;

/* ---- drain.c ---- */

input_handler on_drain;
input_handler on_cancel_drain;
extern const struct ending DRAIN_ENDING;
/* Brings the unclaimed time up to date. Call it when a draining machine has changed. */
void drain_count(struct startd *startd);
void drain_end_if_complete(struct startd *startd);
void publish_drain(struct ad *status, const struct startd *startd);
void publish_drain_costs(struct ad *ad, struct startd *startd);
void drain_free(struct drain_state *drain);

/* ---- power.c ---- */

/* Starts looking at HIBERNATE, if the configuration asks for that. */
void power_configure(struct startd *startd);
/* For a machine that is asleep at time 0. */
void power_start_asleep(struct startd *startd);
input_handler on_power_timer;
input_handler on_wake;
