/* An answer must solve the exercise that was set: it is held to the starting point in all but
 * what the lesson lets it change. What is compared is what was loaded, never the text. */
#pragma once

#include "sim/analysis/results.h"
#include "sim/lesson/lesson.h"

/* Both append a sentence for each kind of breach. This one needs no run, so it comes first... */
void rules_check_scenario(const struct freedom *freedom, const struct scenario *start,
                          const struct scenario *answer, word_list *breaches);
/* ...and only if it finds none, this one sees the jobs as the schedd's transforms left them. */
void rules_check_jobs(const struct freedom *freedom, const struct results *start,
                      const struct results *answer, word_list *breaches);

/* The rules, for the student. Interned. */
const char *freedom_phrase(const struct freedom *freedom);

/* ---- rules_settings.c ---- */

/* For scenarios with the same hosts and events. NULL if there is no breach. */
const char *breach_of_knobs(const struct freedom *freedom, const struct scenario *start,
                            const struct scenario *answer);
