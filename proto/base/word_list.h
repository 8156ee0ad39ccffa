/* Lists as HTCondor writes them: words set apart by commas or white space. */
#pragma once

#include "proto/base/array.h"

#include <stdbool.h>

/* The words are interned, so only the array needs freeing. */
typedef ARRAY(const char *) word_list;

/* Appends the words of `text`, which may be NULL. */
void word_list_split(word_list *list, const char *text);
/* Ignores case. */
bool word_list_contains(const word_list *list, const char *word);

/* For sorting and searching a word_list. */
int compare_words(const void *one, const void *other);
int compare_words_ignoring_case(const void *one, const void *other);
