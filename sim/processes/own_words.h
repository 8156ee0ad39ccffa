/* The words that start this program once more, through /proc/self/exe. */
#pragma once

#include "proto/base/word_list.h"

/* Fills the empty list with `words`, up to and with their NULL. The tarball starts flocksim as
 * `LOADER FLAGS PROGRAM`, which makes /proc/self/exe the loader; those replace the first word. */
void own_words(const char *const *words, word_list *all);
