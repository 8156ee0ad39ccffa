/* What the negotiator's files share. A cycle takes a snapshot of one collector (snapshot.c) and
 * divides the pool in spins (pie.c). In a spin each submitter has a turn (turn.c), in which each
 * of its requests takes the best slots (match_list.c). */
#pragma once

#include "nodes/negotiator/accountant.h"
#include "nodes/negotiator/policy.h"
#include "nodes/negotiator/significant.h"
#include "nodes/node/collectors.h"

/* A slot that has no user, as this cycle sees it. */
struct offer {
    const struct listing *listing;
    const struct ad *ad; /* Retained. It shrinks as a consumption policy divides the slot. */
    double weight;
    size_t claims_spent;
    bool taken;
};

/* One submitter's ad from one schedd. */
struct submitter {
    const struct ad *ad;
    struct customer *customer;
    const char *schedd;
    const char *pool; /* The schedd's name for this pool; empty if it is at home here. */
    bool has_idle_jobs;
    double starvation; /* The part of its share that it already holds. */

    uint64_t awaited_id;   /* Of the Negotiate that is still unanswered, or 0. */
    struct mail *requests; /* NULL if the schedd could not be asked. */
    vtime_us round_trip_us;
};

enum sort_key {
    KEY_PRE_JOB_RANK,
    KEY_RANK,
    KEY_POST_JOB_RANK,
    KEY_COUNT,
};

struct candidate {
    struct offer *offer;
    double keys[KEY_COUNT];
    double cost; /* The weight that a match would take. */
};

/* The slots that suit one autocluster, best first. It is not evaluated again as it is used up. */
struct match_list {
    const struct submitter *submitter; /* NULL when there is no list. */
    uint32_t autocluster;
    ARRAY(struct candidate) candidates;
    ARRAY(void *) order;
    size_t next;
    ARRAY(const char *) beyond_share; /* Slots that matched, but that the limit refused. */
};

struct cycle {
    ARRAY(struct offer) offers; /* In the collector's order. */
    size_t slots_left;          /* Also counts those with users, if preemption is considered. */
    double pool_weight;
    double smallest_weight;

    struct submitter *all_submitters;
    ARRAY(void *) submitters; /* Those still in play, in the order of their turns. */
    size_t replies_awaited;
    uint32_t spin;
    double worst_priority;
    double share_total;
    double pie_left;
    struct match_list match_list;
};

struct negotiator {
    struct node node;
    struct policy policy;
    struct collectors collectors;
    struct accountant accountant;
    struct significant significant;

    bool in_cycle;
    uint32_t cycle_number;
    struct cycle cycle;
    vtime_us cycle_start_us;
    vtime_us last_start_us;
    vtime_us last_end_us;
    bool reschedule_pending;
    bool reschedule_unread; /* It came during the cycle, and no turn has served commands since. */
    bool reconfig_pending;
};

/* ---- snapshot.c ---- */

/* Fills the cycle from the collector's answer, and brings the accountant up to date. */
void snapshot_take(struct negotiator *negotiator, const struct collector_view *view);
void snapshot_free(struct cycle *cycle);
double slot_weight(struct negotiator *negotiator, const struct ad *slot);

/* ---- pie.c: each returns whether the cycle goes on, waiting for a schedd ---- */

bool pie_begin(struct negotiator *negotiator);
/* Takes a schedd's Requests, or a Negotiate that came back undelivered. */
bool pie_receive(struct negotiator *negotiator, const struct node_input *input);

/* ---- turn.c ---- */

struct turn {
    struct submitter *submitter;
    double limit;      /* Its share, less what it holds, but no more than the pie left. */
    double idle_limit; /* The same without the cap: what each slot is tested against. */
    double used;
};

/* Returns whether the submitter stays for another spin. */
bool turn_take(struct negotiator *negotiator, struct turn *turn);

/* ---- match_list.c ---- */

/* The best slot left for the job. NULL if there is none; the list then says why. */
struct candidate *match_list_next(struct negotiator *negotiator, const struct turn *turn,
                                  const Wire__Request *request, const struct ad *job);
/* Takes the candidate that match_list_next gave: the whole slot or, under a consumption policy,
 * the job's part of it. */
void match_list_take(struct negotiator *negotiator, struct candidate *candidate,
                     const struct ad *job);
