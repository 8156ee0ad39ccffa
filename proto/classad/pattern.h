/* Regular expressions, compiled once and matched within an evaluation's limit on work. */
#pragma once

#include "proto/classad/evaluator.h"

#include <pcre2.h>

struct pattern;

/* `options` holds any of the letters i, m, s and x; others are ignored. Returns NULL if the
 * pattern is malformed. The result lasts until the next call, so evaluate nothing meanwhile. */
struct pattern *pattern_compile(struct evaluator *evaluator, const char *source,
                                const char *options);
/* Returns what pcre2_match does: the number of groups set, or a negative code. */
int pattern_search(struct pattern *pattern, const char *subject, size_t length, size_t start,
                   uint32_t match_options);
/* Where the groups of the last match start and end. */
const size_t *pattern_groups(const struct pattern *pattern);

/* Accepts NULL. */
void pattern_cache_destroy(struct pattern_cache *cache);
