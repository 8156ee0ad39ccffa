#include "sim/fix/sample.h"

#include <inttypes.h>

uint64_t seed_at(const struct scenario *scenario, size_t index)
{
    return (scenario->seed + index) & INT64_MAX;
}

bool sample_play(struct sample *sample, const struct source *source,
                 const struct scenario_overrides *overrides, uint64_t seed,
                 const struct results *standard, struct error *error)
{
    *sample = (struct sample){0};
    struct scenario_overrides seeded = overrides ? *overrides : (struct scenario_overrides){0};
    seeded.seed = string_format("%" PRIu64, seed);
    struct scenario *scenario = scenario_load_source(source, &seeded, error);
    if (!scenario) {
        return false;
    }
    sample->census = census_create(scenario);
    struct observer observer = census_observer(sample->census);
    bool played = trial_play_against(&sample->trial, scenario, standard, &observer, error);
    census_finish(sample->census, sample->trial.results->end_us);
    if (played) {
        sample->figures = figures_of(sample->trial.results, sample->census);
    }
    return played;
}

void sample_free(struct sample *sample)
{
    json_decref(sample->figures);
    census_destroy(sample->census);
    trial_free(&sample->trial);
    *sample = (struct sample){0};
}
