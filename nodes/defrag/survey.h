/* What one poll makes of the collector's slot ads, stale as they may be. */
#pragma once

#include "nodes/node/ad_table.h"
#include "nodes/node/node.h"
#include "proto/base/word_list.h"

struct candidate {
    Wire__DrainCandidate told;
    const struct ad *slot;
};

struct survey {
    uint32_t draining;
    uint32_t whole;
    uint32_t whole_but_unwanted;
    word_list to_cancel;
    ARRAY(struct candidate) candidates; /* Best first. */
};

/* What marks a drain as this daemon's. Interned. */
const char *drain_reason(const struct node *defrag);
struct survey survey_take(struct node *defrag, const struct ad_table *slots);
void survey_free(struct survey *survey);
