/* The attributes of an ad that are worth keeping. Like ads share one list, and equal values one
 * copy, so that memory follows the variety in a dump and not its length. */
#pragma once

#include "proto/base/hash.h"
#include "proto/classad/expression.h"
#include "sim/input/import/dump.h"

struct trait_value {
    const char *text; /* As -long prints it, whatever the form of the dump. Interned. */
    const struct expression *expression;
    struct value literal; /* Undefined for anything else. */
};

struct trait {
    const struct name *name;
    const struct trait_value *value;
};

typedef ARRAY(struct trait) trait_list;

struct traits {
    const struct trait *items;
    size_t count;
    bool is_surveyed;        /* So that work on a shared list is done once. */
    const char *description; /* Likewise: a job's, as the lines of a submit file. */
    UT_hash_handle hh;
};

/* A zeroed store is empty and ready for use. */
struct trait_store {
    struct spelt_value *values[2]; /* For each syntax of strings. */
    struct traits *lists;
    struct traits empty;
    trait_list pending;
    struct arena storage;
};

/* A mistake in the field fails the ad's stream, and gives `undefined`. */
const struct trait_value *trait_value_of(struct trait_store *store, struct dump_ad *ad,
                                         const struct dump_field *field);
/* For an expression that this program wrote. */
const struct trait_value *trait_value_from(struct trait_store *store, const char *text);

/* Adds to the list that traits_finish will return. */
void traits_add(struct trait_store *store, const struct name *name,
                const struct trait_value *value);
/* Lists with the same items in the same order give the same pointer. */
struct traits *traits_finish(struct trait_store *store);
void trait_store_free(struct trait_store *store);

/* NULL if there is none. */
const struct trait_value *traits_find(const struct traits *traits, const struct name *name);
/* NULL unless it is a string. */
const char *traits_string(const struct traits *traits, const struct name *name);
/* Appends them in the order of their names. */
void traits_sorted(const struct traits *traits, trait_list *out);
