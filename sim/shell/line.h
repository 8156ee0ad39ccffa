/* The words of a typed line. As in a Unix shell, quotes keep blanks within a word, and a word that
 * starts with # begins a comment. But double quotes that do not start a word stay in it, so that
 * `Realm=="B"` is still a comparison with a string. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/word_list.h"

/* Moves the cursor to the next word; false if there is none. */
bool line_has_word(const char **cursor);
/* Moves the cursor past the word at it, and returns that, interned. NULL on an error. */
const char *line_take_word(const char **cursor, struct error *error);
/* The text without the single quotes around it, if it has such; a habit from the command line. */
const char *line_unquoted(const char *text);
/* Appends every word of the line. */
bool line_split(const char *line, word_list *words, struct error *error);
