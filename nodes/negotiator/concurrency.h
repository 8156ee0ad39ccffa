/* Concurrency limits, counted afresh in each cycle. A list of them is `name[:amount], ...`. */
#pragma once

#include "nodes/node/node.h"
#include "proto/base/hash.h"

struct limit {
    const char *name; /* Interned, in lower case. */
    double used;
    double size;
    UT_hash_handle hh;
};

/* Starts zeroed but for the first two fields, which are lent. */
struct limits {
    struct node *node;
    const struct ad *settings;
    struct limit *table;
};

/* The list in lower case, interned. */
const char *limits_normalised(const char *list);
void limits_take(struct limits *limits, const char *list);
/* The first limit of the list that has no room for its amount; NULL if all have. */
const struct limit *limits_first_full(struct limits *limits, const char *list);
void limits_free(struct limits *limits);
