/* What the commands that play a scenario share. */
#pragma once

#include "sim/analysis/results.h"
#include "sim/cli/command.h"

// clang-format off
#define PLAYING_FLAGS \
    {"seed", "N", "Draw timer phases and races from this seed", 0}, \
    {"until", "TIME", "Stop at this time, such as 20m", 0}, \
    {"set", "[WHERE:]KNOB=VALUE", "Set a knob everywhere, or on a host or realm", 0}, \
    {"set-job", "COMMAND=VALUE", "Set a submit command in every batch", 0}, \
    {"event", "'TIME WHAT'", "Add an event, such as '10m crash HOST'", 0}, \
    {"in-process", NULL, "Call the daemons directly: faster, same result", 0}, \
    {"json", NULL, "Print JSON", 0}
// clang-format on

/* Lent from the arguments. Free it with overrides_free. */
struct scenario_overrides overrides_given(const struct arguments *arguments);
void overrides_free(struct scenario_overrides *overrides);

/* Loads the first operand with the overrides given. Returns NULL on failure. */
struct scenario *load_given_scenario(const struct arguments *arguments, struct error *error);

/* As print_json, but with reals rounded to the digits that mean something. */
void print_figures(json_t *document);

/* Reads --seeds, and leaves `count` alone if it was not given. */
bool seeds_given(const struct arguments *arguments, size_t *count, struct error *error);

/* For a command that plays trials, however many. It ends with progress_end. */
void show_progress_of_trials(const char *task);
