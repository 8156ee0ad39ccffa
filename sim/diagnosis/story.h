/* One job's story, from a single run. */
#pragma once

#include "sim/diagnosis/keys.h"

struct story_line {
    vtime_us at_us;
    const char *text; /* Interned, like every string here. */
    const char *gist; /* Lines with the same gist are told once, with a count. May be NULL. */
    size_t repeats;
    vtime_us last_us;
};

/* A machine that the job did not get, as it was when the job was placed. */
struct alternative {
    size_t host; /* NO_HOST if there is none. */
    const struct known_slot *slot;
    bool could_have_taken_it;
    double rank;
    const char *obstacle;
    setting_list settings;
};

/* Starts zeroed, and must stay where it is. */
struct story {
    struct inquiry inquiry;
    size_t job;
    bool is_told_alone; /* Then it repeats what the scenario assumes, as a diagnosis does. */
    ARRAY(struct story_line) lines;
    word_list pools_asked; /* By their tags, while the job last waited. */

    const struct run *run;         /* The last; NULL if the job is still waiting. */
    const struct handout *handout; /* The match that its claim descends from; may be NULL. */
    const struct sorted_slot
        *rival;               /* The slot in that list that it is compared with; may be NULL. */
    struct decision decision; /* Between the two. */
    struct note verdict;
    word_list remarks;

    double own_rank;
    struct alternative best;  /* The machine that the job ranks highest. */
    struct alternative asked; /* The one that --not names. */
    const char *why_not;
};

/* Takes the scenario over. `not_host` may be NULL. The story needs freeing whatever the result. */
bool story_tell(struct story *story, struct scenario *scenario, const char *job,
                const char *not_host, struct error *error);
/* The last step of story_tell: gives the verdict, once the run is over. */
bool story_conclude(struct story *story, struct error *error);
void story_free(struct story *story);

/* ---- narrator.c ---- */

/* Adds the story's lines as the run goes. */
struct narrator *narrator_create(struct story *story);
void narrator_observe(struct narrator *narrator, const struct observation *observation);
void narrator_destroy(struct narrator *narrator);

/* ---- job_choice.c ---- */

bool job_chosen(const struct scenario *scenario, const char *text, size_t *job,
                struct error *error);
/* A job of `keep_idle` can be chosen before the run, but only the run shows whether it exists. */
bool job_was_added(const struct results *results, size_t job, const char *text,
                   struct error *error);
bool machine_chosen(const struct scenario *scenario, const char *text, size_t *host,
                    struct error *error);

/* ---- why_not.c ---- */

/* Looks at the alternatives as they now are. `own` is NULL for a job that is still waiting. */
void alternatives_weigh(struct story *story, struct known_slot *own);
const char *why_not(struct story *story, struct alternative *alternative);
