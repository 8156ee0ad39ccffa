#include "sim/cli/playing.h"

#include "sim/analysis/trial.h"
#include "sim/report/progress.h"

enum {
    MOST_SEEDS = 1000
};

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

void print_figures(json_t *document)
{
    json_write(document, stdout, JSON_INDENT(2) | JSON_TIDY_REALS);
    putchar('\n');
    json_decref(document);
}

bool seeds_given(const struct arguments *arguments, size_t *count, struct error *error)
{
    const char *text = flag_value(arguments, "seeds");
    if (!text) {
        return true;
    }
    char *end = NULL;
    long number = strtol(text, &end, 10);
    *count = (size_t)number;
    return (!*end && number >= 1 && number <= MOST_SEEDS) ||
           FAIL(error, NOWHERE, "--seeds needs a whole number from 1 to %d, not \"%s\"", MOST_SEEDS,
                text);
}

void show_progress_of_trials(const char *task)
{
    progress_begin((struct progress_plan){.task = task});
    trial_set_bystander(progress_observer());
}
