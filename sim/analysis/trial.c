#include "sim/analysis/trial.h"

#include "sim/engine/engine.h"

bool trial_play(struct trial *trial, struct scenario *scenario, const struct observer *explainer,
                struct error *error)
{
    *trial = (struct trial){scenario, results_create(scenario)};
    struct observer observers[2] = {results_observer(trial->results)};
    if (explainer) {
        observers[1] = *explainer;
    }
    struct play play = {.scenario = scenario,
                        .driver = direct_driver_create(),
                        .observers = observers,
                        .observer_count = explainer ? 2 : 1,
                        .explains = explainer != NULL,
                        .warnings = &scenario->warnings};
    bool played = engine_play(&play, error);
    play.driver->destroy(play.driver);
    results_finish(trial->results, play.end_us);
    return played;
}

void trial_free(struct trial *trial)
{
    results_destroy(trial->results);
    scenario_destroy(trial->scenario);
    *trial = (struct trial){0};
}
