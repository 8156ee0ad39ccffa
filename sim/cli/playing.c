#include "sim/cli/playing.h"

struct scenario_overrides overrides_given(const struct arguments *arguments)
{
    struct scenario_overrides overrides = {.seed = flag_value(arguments, "seed"),
                                           .until = flag_value(arguments, "until")};
    flag_values(arguments, "set", &overrides.knobs);
    flag_values(arguments, "set-job", &overrides.commands);
    flag_values(arguments, "event", &overrides.events);
    return overrides;
}

void overrides_free(struct scenario_overrides *overrides)
{
    ARRAY_FREE(overrides->knobs);
    ARRAY_FREE(overrides->commands);
    ARRAY_FREE(overrides->events);
}

struct scenario *load_given_scenario(const struct arguments *arguments, struct error *error)
{
    struct scenario_overrides overrides = overrides_given(arguments);
    struct scenario *scenario = scenario_load(arguments->operands.items[0], &overrides, error);
    overrides_free(&overrides);
    return scenario;
}
