/* What the startd's files share. Its slots (slots.c) are described by ads (base_ad.c, slot_ad.c)
 * that go to the collectors (updates.c). Schedds claim them (claims.c) and run jobs (runs.c). */
#pragma once

#include "nodes/node/collectors.h"
#include "nodes/startd/layout.h"
#include "proto/base/word_list.h"

enum startd_alarm {
    TIMER_SEND_UPDATES,
    TIMER_PERIODIC_UPDATE,
    TIMER_POLL,
    ALARM_JOB_BEGINS,
    ALARM_JOB_ENDS,
    ALARM_EXIT_HANDLED,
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
};

enum slot_activity {
    ACTIVITY_IDLE,
    ACTIVITY_BUSY,
};

/* What the configuration says of one slot and of the dynamic slots carved from it. */
struct slot_rules {
    const struct ad *base_ad;
    const struct expression *rounding[FIRST_CUSTOM_RESOURCE]; /* MODIFY_REQUEST_EXPR_REQUEST<X> */
    const struct expression *is_owner;
    bool must_round;
    bool has_consumption_policy;
};

struct claim {
    const char *schedd;   /* Interned. */
    const struct ad *job; /* The one that runs, or the last to ask. */
    double rank;
    int64_t start; /* Unix times. */
    int64_t job_start;
    bool was_activated;
    vtime_us runtime_us;
};

struct slot {
    enum slot_kind kind;
    const char *name; /* Interned. */
    uint32_t id;
    uint32_t dynamic_id;
    int64_t type;
    struct slot *parent;
    ARRAY(struct slot *) children; /* By dynamic id. */
    struct slot_rules rules;       /* A dynamic slot uses its parent's. */

    struct amounts size;
    struct amounts free; /* Differs from the size only in a partitionable slot. */
    enum slot_state state;
    enum slot_activity activity;
    int64_t entered_state;
    int64_t entered_activity;
    ARRAY(uint64_t) claim_ids; /* One, except under a consumption policy. */
    struct claim claim;        /* While it is claimed. */

    const struct ad *ad; /* NULL once the slot has changed. */
    int64_t ad_time;
    bool needs_update;
};

struct startd {
    struct node node;
    struct mail *boot; /* For the hardware. */
    struct inventory inventory;
    struct collectors collectors;
    ARRAY(struct slot *) slots; /* Static and partitionable ones. */
    size_t slot_count;          /* Dynamic ones too. */

    vtime_us update_interval_us;
    vtime_us polling_interval_us;
    int64_t claim_worklife;
    bool offers_leftovers;
    bool publishes_children;
    word_list job_attributes; /* Copied from a running job to its slot's ad. */
};

/* ---- slots.c ---- */

void slots_create(struct startd *startd, const slot_plans *plans);
void slots_free(struct startd *startd);
/* Calls `visit` on each slot, parents before their children. It may delete a dynamic slot. */
void slots_visit(struct startd *startd, void (*visit)(struct startd *startd, struct slot *slot));
/* NULL if the id is unknown or spent. */
struct slot *slot_with_claim_id(const struct startd *startd, uint64_t id);
const struct slot_rules *rules_of(const struct slot *slot);

/* The new slot takes over the parent's claim id, and the parent gets a fresh one. */
struct slot *slot_carve(struct startd *startd, struct slot *parent, const struct amounts *size,
                        uint64_t claim_id);
void slot_enter(struct startd *startd, struct slot *slot, enum slot_state state,
                enum slot_activity activity);
/* Ends any claim. A dynamic slot is deleted; another gets new claim ids, and is free again. */
void slot_vacate(struct startd *startd, struct slot *slot);
/* Moves an unclaimed slot to or from its owner, as IS_OWNER says. Returns what IS_OWNER said. */
bool slot_check_owner(struct startd *startd, struct slot *slot);
/* Records a static or partitionable slot as it truly is. */
void slot_record(struct startd *startd, struct slot *slot);

/* ---- base_ad.c, slot_ad.c ---- */

/* Reads every slot's rules from the configuration. */
void rules_configure(struct startd *startd);
void rules_free(struct slot_rules *rules);
/* Lent until the slot changes or time moves on. */
const struct ad *slot_ad(struct startd *startd, struct slot *slot);

/* ---- updates.c ---- */

/* The collectors hear within a second. */
void slot_changed(struct startd *startd, struct slot *slot);
/* They hear of this at once. */
void slot_withdraw(struct startd *startd, const struct slot *slot);
input_handler on_send_updates;

/* ---- claims.c ---- */

input_handler on_request_claim;
input_handler on_release_claim;
bool slot_accepts(struct startd *startd, struct slot *slot, const struct ad *job);
void claim_set_job(struct startd *startd, struct slot *slot, const struct ad *job);
/* Whether a claim that has no job running has to end. */
bool claim_is_over(struct startd *startd, struct slot *slot);
/* Polls the policy until the claim has a job again. */
void claim_watch(struct startd *startd);
input_handler on_poll;

/* ---- runs.c ---- */

input_handler on_activate;
input_handler on_job_begins;
input_handler on_job_ends;
input_handler on_exit_handled;
