/* Marking an answer: by playing it under the exercise's seeds, against its goals. */
#pragma once

#include "sim/lesson/measuring.h"

/* Starts zeroed. One serves a whole class. */
struct marker {
    const struct exercise *exercise;
    ARRAY(struct sample) starts; /* The starting point under each seed. */
};

enum grade {
    GRADE_PASSED,
    GRADE_FAILED,     /* It misses a goal. */
    GRADE_REFUSED,    /* It changes what it may not. */
    GRADE_UNREADABLE, /* It is no scenario, or a daemon refuses it. */
};

struct goal_result {
    size_t seeds_met;
    const char *shortfall; /* A sentence on the first run that missed it, or NULL. */
    uint64_t seed;
};

/* Starts zeroed. */
struct mark {
    const char *answer; /* Its file. */
    enum grade grade;
    struct goal_result goals[MOST_CHOICES];
    size_t seeds_passed;
    word_list breaches;
    struct error error; /* GRADE_UNREADABLE only. */
    struct warnings warnings;
};

/* Plays the starting point, and checks the goals' names against its figures. The marker needs
 * freeing whatever the result. */
bool marker_prepare(struct marker *marker, const struct exercise *exercise, struct error *error);
void marker_free(struct marker *marker);

void mark_source(struct mark *mark, const struct marker *marker, const struct source *answer);
void mark_file(struct mark *mark, const struct marker *marker, const char *path);
void mark_free(struct mark *mark);

/* passed, failed, refused or unreadable. */
const char *grade_name(enum grade grade);
