/* A scenario played under one of several seeds, with its figures. */
#pragma once

#include "sim/analysis/trial.h"
#include "sim/fix/figures.h"

struct sample {
    struct trial trial;
    struct census *census;
    json_t *figures;
};

/* The seeds of a series count up from the scenario's own. */
uint64_t seed_at(const struct scenario *scenario, size_t index);

/* `overrides` and `standard` may be NULL. The sample needs freeing whatever the result. */
bool sample_play(struct sample *sample, const struct source *source,
                 const struct scenario_overrides *overrides, uint64_t seed,
                 const struct results *standard, struct error *error);
void sample_free(struct sample *sample);
