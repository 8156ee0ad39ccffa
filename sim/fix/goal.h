/* What a fix must achieve: a ClassAd expression over a run's figures. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/word_list.h"
#include "sim/report/json.h"

/* A figure that the goal names. */
struct measure {
    /* As the figures spell them, and ended by NULL. A family is followed by a name in it. */
    const char *keys[5];
    const char *label; /* Interned: `group.physics.evictions`. */
};

struct goal {
    const struct expression *test;
    ARRAY(struct measure) measures;
};

/* Checks the text against `figures`. The goal starts zeroed, and needs freeing whatever the
 * result. */
bool goal_parse(struct goal *goal, const char *text, json_t *figures, struct error *error);
/* A zeroed goal always is. */
bool goal_is_met(const struct goal *goal, json_t *figures);
/* For a goal that is not met: the figures in the first of its parts that fails. Interned. */
const char *goal_missed_part(const struct goal *goal, json_t *figures);
void goal_free(struct goal *goal);

/* Appends the names that follow a family in its figures: for "group", the groups. */
void goal_names(const struct goal *goal, const char *key, word_list *names);
