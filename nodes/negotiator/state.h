/* What the negotiator's files share. A cycle takes a snapshot of one collector (snapshot.c,
 * digest.c) and
 * serves the accounting groups one after another (rounds.c). What a group may have, or the whole
 * pool if there are none, is divided in spins (pie.c). In a spin each submitter has a turn
 * (turn.c), in which each of its requests takes the best slots (match_list.c, candidates.c and
 * preemption.c) and the schedd is told (match.c). */
#pragma once

#include "nodes/negotiator/accountant.h"
#include "nodes/negotiator/concurrency.h"
#include "nodes/negotiator/policy.h"
#include "nodes/negotiator/significant.h"
#include "nodes/node/collectors.h"

enum {
    TIMER_CYCLE,
    TIMER_ADVERTISE,
    TIMER_GIVE_UP_ON_SCHEDDS,
};

/* What a cycle needs of a slot's ad. */
struct digest {
    uint64_t serial; /* Of the listing for which it holds; 0 if for none. */
    double weight;
    double quota;           /* Its part in what groups divide. */
    struct customer *payer; /* NULL if nobody is billed for it. */
    uint32_t holding;       /* For accountant_confirm. */
    bool counts_in_pool;
    bool claimed;
    bool holds_limits;
    bool within_reach; /* Idle, or busy with a job that the negotiator can see. */
    bool on_offer;
    bool offline;
    bool has_consumption_policy;
};

typedef ARRAY(struct digest) digest_list;

/* A slot that could be given to someone in this cycle. */
struct offer {
    const struct listing *listing;
    /* Retained. It shrinks under a consumption policy, and shows its user's standing. */
    const struct ad *ad;
    double weight;
    size_t matches;
    bool taken;
    bool has_consumption_policy;

    bool offline;
    int64_t jobs_asking; /* For the offline slot, in this cycle. */

    struct customer *user; /* Whom a match would preempt; NULL if the slot is idle. */
    double current_rank;
    double user_usage_shown; /* In `ad`; not a number until it is first looked at. */
    double group_usage_shown;

    /* With ALLOW_PSLOT_PREEMPTION a dynamic slot is preempted only through its parent. */
    bool rolled_up;
    ARRAY(void *) children; /* Offers, from the lowest CurrentRank up. */
};

/* One submitter's ad from one schedd. */
struct submitter {
    const struct ad *ad;
    struct customer *customer;
    const char *schedd;
    const char *pool; /* The schedd's name for this pool; empty if it is at home here. */
    bool has_idle_jobs;
    double starvation; /* The part of its share that it already holds. */

    bool awaited;
    struct mail *requests; /* NULL if the schedd could not be asked. */
    vtime_us round_trip_us;

    bool had_turn;
    Wire__TurnMissed__Reason why_no_turn;
};

typedef ARRAY(void *) submitter_list;

enum sort_key {
    KEY_PRE_JOB_RANK,
    KEY_RANK,
    KEY_POST_JOB_RANK,
    KEY_GENTLENESS, /* No preemption, then by the machine's RANK, then by priority. */
    KEY_PREEMPTION_RANK,
    KEY_COUNT,
};

typedef Wire__SlotMatched__Preemption preemption_rule;
#define NO_PREEMPTION WIRE__SLOT_MATCHED__PREEMPTION__NO_PREEMPTION
#define BY_MACHINE_RANK WIRE__SLOT_MATCHED__PREEMPTION__BY_MACHINE_RANK
#define BY_PRIORITY WIRE__SLOT_MATCHED__PREEMPTION__BY_PRIORITY

struct candidate {
    struct offer *offer;
    double keys[KEY_COUNT];
    double cost; /* The weight that a match would take. */
    preemption_rule preemption;
    /* For a partitionable slot that fits only if these children make way: its ad with their
     * resources added. Owned. */
    const struct ad *joined;
    ARRAY(struct offer *) joined_children;
};

static inline const struct ad *candidate_ad(const struct candidate *candidate)
{
    return candidate->joined ? candidate->joined : candidate->offer->ad;
}

/* The slots that suit one autocluster, best first. It is not evaluated again as it is used up. */
struct match_list {
    const struct submitter *submitter; /* NULL when there is no list. */
    uint32_t autocluster;
    bool rank_only;
    ARRAY(struct candidate) candidates;
    ARRAY(void *) order;
    size_t next;

    /* What kept out slots that matched. */
    ARRAY(const char *) beyond_share;
    ARRAY(const char *) spared; /* By PREEMPTION_REQUIREMENTS. Unless explaining, only the first. */
    const struct limit *full_limit;
};

/* The division of one group's limit, or of the pool. */
struct pie {
    submitter_list *submitters; /* Those still in play, in the order of their turns. */
    const struct group *group;  /* Whose usage may not pass `size`; NULL if there is no such cap. */
    double size;

    uint32_t spin;
    double group_usage; /* As the spin began. */
    double worst_priority;
    double share_total;
    double left;

    ARRAY(struct submitter *) asked; /* Their Negotiate messages have ids from first_id on. */
    uint64_t first_id;
    size_t replies_awaited;
};

/* A group's part in the cycle. */
struct team {
    struct group *group;
    submitter_list submitters;
    double usage; /* As the round began. */
    double sort_key;
    Wire__GroupServed report;
};

/* A round allocates the pool to the groups, and then serves them all, in one pass or several. */
struct rounds {
    ARRAY(struct team) teams; /* In the order of groups.all. */
    ARRAY(void *) order;
    size_t next;
    int64_t round;
    double widest_gap; /* Between any group's usage and what it is due. */
    double gap_opened; /* How much of that the passes so far have let it close. */
    bool pass_served_anyone;
};

struct cycle {
    ARRAY(struct offer) offers; /* In the collector's order. */
    size_t slots_left;          /* Also counts busy slots that nothing could preempt. */
    double pool_weight;
    double pool_quota; /* What groups divide: without weights, a partitionable slot is its Cpus. */
    double smallest_weight;
    ARRAY(struct submitter) submitters;
    struct limits limits;

    struct rounds rounds;
    struct pie pie;
    struct match_list match_list;
};

struct negotiator {
    struct node node;
    struct policy policy;
    struct collectors collectors;
    struct accountant accountant;
    struct significant significant;
    ARRAY(digest_list) digests; /* By collector, then by row of its table. */

    bool in_cycle;
    uint32_t cycle_number;
    struct cycle cycle;
    vtime_us cycle_start_us;
    vtime_us last_start_us;
    vtime_us last_end_us;
    bool reschedule_pending;
    bool reschedule_unread; /* It came during the cycle, and no turn has served commands since. */
    unsigned warned_of;     /* A bit for each slot attribute that is not modelled. */
    bool reconfig_pending;
};

/* ---- snapshot.c ---- */

/* Fills the cycle from the collector's answer, and brings the accountant up to date. */
void snapshot_take(struct negotiator *negotiator, const struct collector_view *view);
void snapshot_free(struct cycle *cycle);

/* ---- digest.c ---- */

double slot_weight(struct negotiator *negotiator, const struct ad *slot);
/* One for each row of the collector's table of slots. */
struct digest *digests_for(struct negotiator *negotiator, const struct collector_view *view);
void digest_refresh(struct negotiator *negotiator, struct digest *digest,
                    const struct table_row *row);
void digests_free(struct negotiator *negotiator);

/* ---- rounds.c and pie.c: each bool is whether it now waits for a schedd ---- */

bool rounds_begin(struct negotiator *negotiator);
/* Once a pie has ended. */
bool rounds_continue(struct negotiator *negotiator);
void rounds_free(struct rounds *rounds);

/* `group` may be NULL. */
bool pie_begin(struct negotiator *negotiator, submitter_list *submitters, const struct group *group,
               double size);
/* Takes a schedd's Requests, a Negotiate that came back, or the alarm to give up on the rest. */
bool pie_receive(struct negotiator *negotiator, const struct node_input *input);
/* Notes why these get no turn, unless they already have a reason. */
void pie_pass_over(const submitter_list *submitters, Wire__TurnMissed__Reason reason);

/* ---- turn.c ---- */

struct turn {
    struct submitter *submitter;
    double share;
    double limit;      /* Its share, less what it holds, but no more than the pie left. */
    double idle_limit; /* For idle slots: not capped by the pie left, but by its group's room. */
    double used;
    double used_idle;
};

/* Past its limit, a submitter can still have slots whose RANK prefers its jobs. */
static inline bool turn_is_rank_only(const struct turn *turn)
{
    return turn->used >= turn->limit;
}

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
void match_list_free(struct match_list *list);

/* ---- candidates.c ---- */

/* Adds to the match list each offer that the job could have, and notes what keeps others out. */
void candidates_gather(struct negotiator *negotiator, const struct turn *turn,
                       const struct ad *job);
/* Fills in the cost. False if the slot and the job do not match. */
bool candidate_fits(struct negotiator *negotiator, struct candidate *candidate,
                    const struct ad *job);
void candidate_rank(struct negotiator *negotiator, struct candidate *candidate,
                    const struct ad *job);
void candidate_free(struct candidate *candidate);
/* Whether the job's concurrency limits have room on `slot`, or whatever the slot if that is NULL.
 */
bool limits_permit(struct negotiator *negotiator, const struct ad *job, const struct ad *slot);
/* What a consumption policy leaves of the slot. NULL if the job does not match it. */
const struct ad *slot_after_consumption(struct evaluator *evaluator, const struct ad *slot,
                                        const struct ad *job);

/* The only rounding of a share: a turn's first match may overshoot it, and later ones must fit. */
static inline bool share_permits(double used, double limit, double cost)
{
    return used + cost <= limit || (used <= 0 && limit > 0);
}

/* ---- preemption.c ---- */

/* False if no job at all could preempt the claimed slot. */
bool preemption_is_possible(const struct negotiator *negotiator, const struct ad *slot);
/* Fills in who uses such a slot. */
void preemption_prepare(struct negotiator *negotiator, struct offer *offer);
/* Gives each partitionable slot its children, once all the offers are made. */
void preemption_link_children(struct cycle *cycle);
/* Puts the user's priority and present usage into the offer's ad. */
void preemption_show_standing(struct offer *offer);
/* Whether PREEMPTION_REQUIREMENTS lets the job have the busy slot. */
bool preemption_is_permitted(struct negotiator *negotiator, struct offer *offer,
                             const struct ad *job);
/* The rule by which the job could take the busy slot, if they match; NO_PREEMPTION if none.
 * Sets `spared` if PREEMPTION_REQUIREMENTS is what forbids it. */
preemption_rule preemption_judge(struct negotiator *negotiator, const struct turn *turn,
                                 struct offer *offer, const struct ad *job, bool *spared);
/* Tries to make the job fit a partitionable slot by preempting its children. */
bool preemption_join(struct negotiator *negotiator, const struct turn *turn,
                     struct candidate *candidate, const struct ad *job);

/* ---- match.c ---- */

/* Tells the schedd, makes the record, and charges the submitter. */
void match_make(struct negotiator *negotiator, struct turn *turn, const Wire__Request *request,
                const struct candidate *candidate, const struct ad *job);
void tell_schedd(struct negotiator *negotiator, const struct submitter *submitter,
                 struct mail mail);
