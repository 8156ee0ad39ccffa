/* Where the jobs of a replayed history really ran, against where they run in the emulation. */
#pragma once

#include "sim/analysis/results.h"

/* The jobs that were submitted in one realm and last ran in another, or the same. */
struct flow {
    size_t from;
    size_t to;
    size_t real;
    size_t emulated;
};

struct reproduction {
    size_t jobs;              /* That `observed` accounts for. If 0, there is nothing to compare. */
    ARRAY(struct flow) flows; /* Those with any job, in the order of the realms. */
    size_t not_started;       /* In the emulation. */
    size_t differing;         /* The fewest jobs that would have to run elsewhere, or at all. */
    size_t tolerated;
};

struct reproduction reproduction_of(const struct results *results);
void reproduction_free(struct reproduction *reproduction);

static inline bool reproduction_agrees(const struct reproduction *reproduction)
{
    return reproduction->differing <= reproduction->tolerated;
}
