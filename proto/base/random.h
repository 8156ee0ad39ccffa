/* Seeded random numbers (SplitMix64): the same on every machine. */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state; /* Start it at the seed. */
};

/* A seed for an independent stream, named by `label` and `number`. */
uint64_t random_derive(uint64_t seed, const char *label, uint64_t number);

uint64_t random_next(struct random *random);
/* Evenly from 0 to `bound` - 1; 0 if `bound` is 0. */
uint64_t random_below(struct random *random, uint64_t bound);
/* Evenly from 0 up to, but not including, 1. */
double random_fraction(struct random *random);
