/* The parts of a diagnosis. Each looks for causes or notes of its own kind. */
#pragma once

#include "sim/diagnosis/diagnosis.h"
#include "sim/diagnosis/variant.h"

/* ---- diagnosis.c ---- */

/* The diagnosis's entry for that code, added if need be. Lent until another is added. */
struct cause *cause_for(struct diagnosis *diagnosis, enum cause_code code);

/* ---- passed_over.c ---- */

bool find_passing_over(struct diagnosis *diagnosis, const struct variant *variant,
                       struct error *error);

/* ---- hidden.c ---- */

/* The causes that act before Rank is compared. */
bool find_hidden_machines(struct diagnosis *diagnosis, const struct variant *variant,
                          struct error *error);

/* ---- busy.c ---- */

struct busy_watch *busy_watch_create(struct inquiry *inquiry);
void busy_watch_observe(struct busy_watch *watch, const struct observation *observation);
void find_busy_machines(struct diagnosis *diagnosis, const struct busy_watch *watch);
void busy_watch_destroy(struct busy_watch *watch);

/* ---- evictions.c, offline.c ---- */

void find_evictions(struct diagnosis *diagnosis);
void find_offline_matches(struct diagnosis *diagnosis);

/* ---- defrag.c ---- */

struct defrag_watch *defrag_watch_create(struct inquiry *inquiry);
void defrag_watch_observe(struct defrag_watch *watch, const struct observation *observation);
void find_idle_defrag(struct diagnosis *diagnosis, const struct defrag_watch *watch);
void defrag_watch_destroy(struct defrag_watch *watch);

/* ---- slow_fill.c ---- */

bool note_slow_fill(struct diagnosis *diagnosis, const struct variant *variant,
                    struct error *error);

/* ---- quotas.c ---- */

struct quota_watch *quota_watch_create(void);
void quota_watch_observe(struct quota_watch *watch, const struct observation *observation);
void note_groups_below_quota(struct diagnosis *diagnosis, const struct quota_watch *watch);
void quota_watch_destroy(struct quota_watch *watch);

/* ---- outages.c ---- */

void note_outages(struct diagnosis *diagnosis);
/* Starts zeroed. Follows the claim requests that came back undelivered. */
struct unanswered_claims {
    size_t count;
    vtime_us first_us;
    vtime_us last_us;
    size_t schedd; /* With `machine`, of the first. */
    const char *machine;
};

void unanswered_claims_observe(struct unanswered_claims *claims,
                               const struct observation *observation);
void note_stale_ads(struct diagnosis *diagnosis, const struct unanswered_claims *claims);
/* Takes an AccountsInherited record as it is made. */
void note_lost_usage(struct diagnosis *diagnosis, const struct observation *observation);

/* ---- standing.c ---- */

#define NOTE_RUNNING_BELOW_RANK "running-below-rank"

/* Call it at time 0, before any job has been placed. */
void note_standing_jobs(struct diagnosis *diagnosis);

/* ---- notes.c ---- */

#define NOTE_FLAT_RANK "flat-rank"

void note_waiting_jobs(struct diagnosis *diagnosis);
void note_flat_ranks(struct diagnosis *diagnosis);
