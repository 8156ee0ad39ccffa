/* Scenarios for tests, and ways to load them. */
#pragma once

#include "sim/input/scenario/scenario.h"
#include "tests/support/testing.h"

#define CONFIG "config: |\n  CONDOR_HOST = cm.a.example\n"
#define REALMS "realms: {NORTH: {}, SOUTH: {}}\n"
#define HOSTS                                                                                      \
    "hosts:\n"                                                                                     \
    "  - {name: cm.a.example, realm: NORTH, daemons: [collector, negotiator]}\n"                   \
    "  - {name: submit.a.example, realm: NORTH, daemons: [schedd]}\n"                              \
    "  - {name: 'exec{1..2}.b.example', realm: SOUTH, daemons: [startd], cpus: 4}\n"
/* More hosts may follow it, and then more keys. */
#define POOL CONFIG REALMS HOSTS
#define BATCH "jobs:\n  - runtime: 5m\n"

#define WORDS(...)                                                                                 \
    ((word_list){.items = (const char *[]){__VA_ARGS__},                                           \
                 .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})

static inline const char *problem_text(const struct error *problem, const char *severity)
{
    struct text text = {0};
    error_format(problem, severity, &text);
    const char *kept = formatted("%s", text_string(&text));
    text_free(&text);
    return kept;
}

static inline const char *warnings_text(const struct scenario *scenario)
{
    const char *text = "";
    ARRAY_EACH (warning, scenario->warnings.list) {
        text = formatted("%s%s", text, problem_text(warning, "warning"));
    }
    return text;
}

static inline struct scenario *load_path(const char *path,
                                         const struct scenario_overrides *overrides)
{
    struct error error;
    struct scenario *scenario = scenario_load(path, overrides, &error);
    if (!scenario) {
        fail_msg("%s", problem_text(&error, "error"));
        abort(); /* Not reached, which the analyzer cannot tell from cmocka's header. */
    }
    return scenario;
}

static inline struct scenario *load(const char *text, const struct scenario_overrides *overrides)
{
    return load_path(scratch_write("s.yaml", text), overrides);
}

/* The error as a user sees it; empty if the scenario loads. */
static inline const char *refusal_of_path(const char *path,
                                          const struct scenario_overrides *overrides)
{
    struct error error;
    struct scenario *scenario = scenario_load(path, overrides, &error);
    const char *text = scenario ? "" : problem_text(&error, "error");
    scenario_destroy(scenario);
    return text;
}

static inline const char *refusal(const char *text, const struct scenario_overrides *overrides)
{
    return refusal_of_path(scratch_write("s.yaml", text), overrides);
}
