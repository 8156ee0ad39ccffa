/* The steps of revision_write, and what they share. For this folder only. */
#pragma once

#include "sim/input/scenario/revision.h"
#include "sim/input/scenario/rewrite.h"

struct reviser {
    const struct scenario *scenario;
    const char *folder;
    edit_list edits; /* The overrides, and then the revision's own. */
    size_t override_count;
    const struct item *root;
    struct arena *arena;
};

/* revise_config.c */
void revise_configs(struct reviser *reviser);

/* revise_paths.c */
/* HTCondor's text, with the files that it names in `folder` named from the new folder. */
const char *statements_moved(const struct reviser *reviser, const char *text, const char *folder);
/* Does the same for every path and block under `item`. */
const struct item *item_moved(const struct reviser *reviser, const struct item *item);
/* Whether the line's first word is this one, in any letter case. */
bool line_starts_with(const char *line, const char *word);
