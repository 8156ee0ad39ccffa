/* The queue statement: `queue [COUNT] [VARIABLES] [in|from|matching [OPTIONS] [SLICE] ITEMS]`. */
#pragma once

#include "sim/input/submit/draft.h"

enum queue_form {
    QUEUE_COUNT,
    QUEUE_IN,
    QUEUE_FROM,
    QUEUE_MATCHING,
};

enum match_kind {
    MATCH_DEFAULT,
    MATCH_ANY,
    MATCH_FILES,
    MATCH_FOLDERS,
};

/* As in Python; a negative bound counts from the end. */
struct slice {
    int64_t start;
    int64_t end;
    int64_t step;
};

/* How an item is cut into the values of the variables. */
struct table_format {
    int64_t header_row; /* Names the variables; -1 if none does. */
    int64_t skipped_rows;
    char separator; /* Or 0. */
    bool blanks_separate;
    bool trimmed;
};

struct item {
    const char *text;
    struct location where;
};

struct queue {
    struct setting statement; /* For messages. */
    enum queue_form form;
    int64_t count; /* Of jobs for each item. */
    word_list variables;
    enum match_kind match;
    struct slice slice;
    struct table_format format;
    const char *rest; /* The items, or the name of their file. */
    ARRAY(struct item) items;
    struct arena arena;
};

/* What follows the word `queue`; NULL if the line is not a queue statement. */
const char *queue_arguments(const char *line);

/* Both report through the draft. `queue` starts zeroed, and needs freeing whatever happens. */
void queue_parse(struct queue *queue, struct draft *draft, const char *arguments,
                 struct location where);
/* A list that is left open on the statement's line goes on in `lines`. */
void queue_load_items(struct queue *queue, struct draft *draft, struct line_reader *lines);
void queue_free(struct queue *queue);

/* The rows that the slice selects, with both bounds inside the list. */
struct slice queue_rows(const struct queue *queue);
/* Gives each variable its part of an item. */
void queue_set_variables(const struct queue *queue, const struct item *item,
                         struct description *description);

/* For items.c and matching.c. The text must last as long as the queue. */
void queue_add_item(struct queue *queue, struct draft *draft, const char *text,
                    struct location where);
/* Replaces the items, which are patterns, by the names that they match. */
void queue_match_files(struct queue *queue, struct draft *draft);
