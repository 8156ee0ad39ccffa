/* Playing a lesson's scenarios, and holding its words and tests to their figures. */
#pragma once

#include "sim/fix/sample.h"
#include "sim/lesson/lesson.h"

/* As sample_play, with the figures that only lessons have. */
bool lesson_sample_play(struct sample *sample, const struct source *source, uint64_t seed,
                        const struct results *standard, struct error *error);
/* The seed that the scenario has of its own. Fails if it does not load. */
bool staging_seed(const struct staging *staging, uint64_t *seed, struct error *error);

/* `*shortfall` becomes NULL if the claim holds, and otherwise the figures that refute it. */
bool claim_judge(const struct claim *claim, json_t *figures, const char **shortfall,
                 struct error *error);
/* The passage with a figure in place of each `{{NAME}}`. Interned; NULL on failure. */
const char *passage_fill(const struct passage *passage, json_t *figures, struct error *error);
