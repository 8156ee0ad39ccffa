/* "Did you mean ...?": the known word nearest to a misspelt one. */
#pragma once

#include <stddef.h>

/* Start with only `typed` set, and offer each known word. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while no word is close enough. */
    size_t distance;
};

/* Ignores case. The word must outlive the suggestion. */
void suggestion_offer(struct suggestion *suggestion, const char *known);
