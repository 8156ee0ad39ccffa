/* Lessons and marks, for people and as JSON. */
#pragma once

#include "sim/lesson/rehearsal.h"

#include <stdio.h>

/* ---- prose.c ---- */

/* Wraps each paragraph afresh. A line that starts with a blank is left as it is. */
void print_prose(const char *indent, const char *text, FILE *stream);
/* Each line after `lead`, safe for a terminal. */
void print_verbatim(const char *lead, const char *text, FILE *stream);
/* The text on one line. Interned. */
const char *joined_lines(const char *text);
/* The path as a shell would need it. Interned. */
const char *shell_word(const char *path);

/* ---- telling.c ---- */

void print_question(const struct rehearsal *rehearsal, size_t round, FILE *stream);
/* `prediction` is the index of a choice, or MOST_CHOICES for none. */
void print_outcome(const struct played_round *round, size_t prediction, FILE *stream);
void print_terms_of_art(const struct lesson *lesson, FILE *stream);
/* The task, the goals and the rules. */
void print_exercise(const struct rehearsal *rehearsal, FILE *stream);
void print_hint(const struct rehearsal *rehearsal, size_t index, FILE *stream);
void print_solution(const struct rehearsal *rehearsal, FILE *stream);
/* The file that a student edits: the starting point, under the task as a comment. */
void print_exercise_file(const struct rehearsal *rehearsal, FILE *stream);
json_t *rehearsal_json(const struct rehearsal *rehearsal);

/* ---- telling_mark.c ---- */

void print_mark(const struct mark *mark, const struct marker *marker, FILE *stream);
/* One line for each, and a count. */
void print_class(const struct mark *marks, size_t count, const struct marker *marker, FILE *stream);
json_t *mark_json(const struct mark *mark, const struct marker *marker);
