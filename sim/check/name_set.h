/* Sets of names, in which letter case does not count. A zeroed set is empty. */
#pragma once

#include "proto/base/word_list.h"

struct name_set {
    word_list members;       /* In the order in which they came, as first spelt. */
    ARRAY(size_t) positions; /* By a name's key: its place in `members`, from 1. */
};

/* Whether the name is new to the set. */
bool name_set_add(struct name_set *set, const char *name);
/* Adds every run of letters, digits and underscores in the text. */
void name_set_add_words(struct name_set *set, const char *text);
/* From 1; 0 if the set lacks it. */
size_t name_set_position(const struct name_set *set, const char *name);
void name_set_free(struct name_set *set);

static inline bool name_set_has(const struct name_set *set, const char *name)
{
    return name_set_position(set, name) != 0;
}

/* Whether the name fits one of the shell patterns, which blanks set apart. */
bool name_fits(const char *name, const char *patterns);
