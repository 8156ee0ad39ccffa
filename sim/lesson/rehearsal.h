/* A lesson with every run played and every figure filled in, so that a mistake in its file shows
 * before the student has begun. */
#pragma once

#include "sim/lesson/marking.h"

struct played_round {
    const char *setting; /* Interned, like every string here. */
    const char *question;
    word_list choices;
    bool came_true[MOST_CHOICES];
    const char *exhibits; /* Whole lines, safe for a terminal. */
    const char *explanation;
};

/* Starts zeroed, and needs freeing whatever the result. */
struct rehearsal {
    const struct lesson *lesson;
    ARRAY(struct played_round) rounds;
    struct marker marker;
    const char *task;
    word_list hints;
    const char *solution_reason;
    struct warnings warnings; /* Of the rounds' runs. The exercise's might give its fault away. */
};

bool rehearse(struct rehearsal *rehearsal, const struct lesson *lesson, struct error *error);
void rehearsal_free(struct rehearsal *rehearsal);

/* Adds what keeps the lesson from being a sound one, under each of its exercise's seeds. */
bool rehearsal_find_flaws(const struct rehearsal *rehearsal, struct warnings *flaws,
                          struct error *error);
