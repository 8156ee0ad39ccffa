/* Mistakes that can be seen without a run. */
#pragma once

#include "sim/input/scenario/scenario.h"

struct finding {
    const char *code; /* Stable; docs/check.md lists them. */
    struct error problem;
};

/* By file, then by line. Free it with ARRAY_FREE. */
typedef ARRAY(struct finding) finding_list;

/* Each fails only on input that cannot be read. What a daemon would refuse is a finding. */
bool check_scenario(const char *name, const struct scenario_overrides *overrides,
                    finding_list *findings, struct error *error);
/* The configuration paths are one host's, read in order, and the submit files are submitted there.
 * `gaps` receives what kept the check from being complete. */
bool check_files(const word_list *config_paths, const word_list *submit_paths,
                 finding_list *findings, struct warnings *gaps, struct error *error);
