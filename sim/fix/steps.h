/* The steps of a repair. For this folder only. */
#pragma once

#include "sim/fix/fix.h"

/* concerns.c */
#define OUTAGE_NOTES "no-negotiator cut-off stale-ads"
#define QUOTA_NOTES "group-below-quota"
void concerns_find(struct repair *repair);
void concerns_follow_goal(struct repair *repair);

/* aim.c */
/* Needs the runs of the unchanged scenario. */
bool aim_set(struct repair *repair, struct error *error);
/* Whether a candidate that missed the default goal still removed most of the passing over. */
bool aim_may_ease(const struct repair *repair);
double symptom_in(const struct symptom *symptom, json_t *figures);

/* proposal.c */
/* Appends the scenario with these remedies, as it would be saved in `folder`. */
bool proposal_text(const struct repair *repair, const struct proposal *proposal, const char *folder,
                   struct text *out, struct error *error);
/* Plays it under each seed until one fails, and fills in the verdict. Only an internal failure is
 * an error. */
bool proposal_judge(const struct repair *repair, struct proposal *proposal, const char *folder,
                    struct error *error);
void proposal_free(struct proposal *proposal);

/* search.c */
bool search(struct repair *repair, struct error *error);

/* costs.c */
/* Appends a sentence for each way in which someone is worse off. */
void costs_list(const struct repair *repair, const struct proposal *fix, word_list *costs);

enum toll {
    TOLL_NONE,
    TOLL_TIME, /* Someone waits longer. */
    TOLL_WORK, /* Someone loses more work. */
};

/* The worst that its runs show. */
enum toll costs_toll(const struct repair *repair, const struct proposal *fix);
