/* glob(), with a limit on its work: wildcards in a row multiply. */
#pragma once

#include "proto/base/word_list.h"
#include "proto/base/work_limit.h"

enum {
    MOST_FOLDERS_LISTED = WORK_LIMIT(100000, 100)
};

/* Appends the paths that fit the pattern, sorted; a folder's ends in a slash. False, with errno
 * E2BIG, if finding them would list more than MOST_FOLDERS_LISTED folders. */
bool wildcards_match(const char *pattern, word_list *paths);
