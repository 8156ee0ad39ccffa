/* Why one slot sorted before another. */
#pragma once

#include "sim/diagnosis/inquiry.h"

struct decision {
    enum sort_key key; /* SORT_KEY_COUNT if they tie on all three. */
    /* The addend of that key that did most for the winner. NULL if the key is a single term, or if
     * the ads were not kept. Interned. */
    const char *term;
    double winner_term;
    double loser_term;
};

/* The first on which they differ; SORT_KEY_COUNT if there is none. */
enum sort_key deciding_key(const struct sorted_slot *one, const struct sorted_slot *other);
struct decision decision_between(struct inquiry *inquiry, const struct sorting *sorting,
                                 const struct sorted_slot *winner, const struct sorted_slot *loser);
/* One sentence. Interned. */
const char *decision_sentence(const struct decision *decision, const struct sorted_slot *winner,
                              const struct sorted_slot *loser);
const char *sort_key_name(enum sort_key key);
