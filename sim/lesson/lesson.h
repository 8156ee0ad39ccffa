/* A lesson as its file has it. docs/lessons.md describes the format, which may only ever grow. */
#pragma once

#include "proto/base/word_list.h"
#include "sim/input/scenario/shipped.h"

enum {
    MOST_CHOICES = 9,  /* Or goals. */
    MOST_ENTRIES = 50, /* Of any other list. */
};

/* Words for the student, or an expression over a run's figures, with its place for errors. */
struct passage {
    const char *text; /* Interned, like every string here. Empty if the key is absent. */
    struct location where;
};

/* A statement about a run: in words, and as a test of its figures. */
struct claim {
    struct passage says;
    struct passage when;
    struct passage otherwise; /* A goal's: what to tell a student who misses it. */
};

typedef ARRAY(struct passage) passage_list;
typedef ARRAY(struct claim) claim_list;

/* The whole lines that a change touched, without the first one's indentation. */
struct change {
    const char *before;
    const char *after;
};

/* A scenario inside a lesson. */
struct staging {
    const char *text;
    struct location start;
    ARRAY(struct change) changes; /* Those that made it out of an earlier one. */
};

/* One prediction, run and explanation. */
struct round {
    struct passage setting;
    struct staging scenario;
    bool has_new_scenario;
    struct passage question;
    claim_list choices;
    passage_list exhibits;
    struct passage explanation;
};

/* What HTCondor calls something. */
struct term_of_art {
    const char *name;
    const char *meaning;
};

/* What an answer may differ in. Each list holds shell patterns, which ignore case. */
struct freedom {
    word_list knobs;
    word_list fixed_knobs;
    word_list job_attributes;
};

struct exercise {
    struct passage task;
    struct staging start;
    claim_list goals;
    struct freedom freedom;
    size_t seed_count;
    passage_list hints;
    struct staging solution; /* Its text is NULL if the teacher withholds it. */
    struct passage solution_reason;
};

/* Starts zeroed, and needs freeing whatever the result of loading. */
struct lesson {
    const char *given; /* How to name it in a command. */
    const char *name;  /* Without folder and extension. */
    const char *title;
    const char *text; /* Of its file. */
    size_t number;    /* In the shipped course, from 1; 0 for a file. */
    ARRAY(struct round) rounds;
    ARRAY(struct term_of_art) terms;
    struct exercise exercise;
};

/* In the order of the course, and ended by a NULL name. */
extern const struct shipped_scenario SHIPPED_LESSONS[];

/* `given` is a file or, if there is no such file, a shipped lesson's name or number. */
bool lesson_load(struct lesson *lesson, const char *given, struct error *error);
/* `number` is from 1. */
bool lesson_load_shipped(struct lesson *lesson, size_t number, struct error *error);
/* Reads the text, but plays nothing and leaves `given`, `name` and `number` alone. */
bool lesson_parse(struct lesson *lesson, const struct source *source, struct error *error);
void lesson_free(struct lesson *lesson);
