#include "sim/analysis/trial.h"

#include "sim/engine/engine.h"
#include "sim/engine/whole_ads.h"

static struct observer bystander;

void trial_set_bystander(struct observer observer)
{
    bystander = observer;
}

static bool play_out(struct trial *trial, const struct observer *observer, bool explains,
                     struct error *error)
{
    struct observer observers[3] = {results_observer(trial->results)};
    size_t count = 1;
    if (observer) {
        observers[count++] = *observer;
    }
    if (bystander.observe) {
        observers[count++] = bystander;
    }
    const struct results *standard = trial->results->standard;
    struct play play = {.scenario = trial->scenario,
                        .driver = direct_driver_create(),
                        .observers = observers,
                        .observer_count = count,
                        .explains = explains,
                        .allows_lean_ads =
                            !standard || !scenario_needs_whole_ads(standard->scenario),
                        .warnings = &trial->scenario->warnings};
    bool played = engine_play(&play, error);
    play.driver->destroy(play.driver);
    results_finish(trial->results, play.end_us);
    return played;
}

bool trial_play(struct trial *trial, struct scenario *scenario, const struct observer *explainer,
                struct error *error)
{
    *trial = (struct trial){scenario, results_create(scenario)};
    return play_out(trial, explainer, explainer != NULL, error);
}

bool trial_play_against(struct trial *trial, struct scenario *scenario,
                        const struct results *standard, const struct observer *observer,
                        struct error *error)
{
    *trial = (struct trial){scenario, results_create(scenario)};
    trial->results->standard = standard;
    return play_out(trial, observer, false, error);
}

void trial_free(struct trial *trial)
{
    results_destroy(trial->results);
    scenario_destroy(trial->scenario);
    *trial = (struct trial){0};
}
