#include "proto/base/random.h"

uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static uint64_t stir(uint64_t seed, uint64_t ingredient)
{
    struct random random = {seed};
    random.state = random_next(&random) ^ ingredient;
    return random_next(&random);
}

uint64_t random_derive(uint64_t seed, const char *label, uint64_t number)
{
    for (; *label; label++) {
        seed = stir(seed, (unsigned char)*label);
    }
    return stir(seed, number);
}

uint64_t random_below(struct random *random, uint64_t bound)
{
    return bound ? random_next(random) % bound : 0;
}

double random_fraction(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
