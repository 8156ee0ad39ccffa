/* Reading a trace as a timeline. */
#pragma once

#include "tests/support/runs.h"

/* The lines of one type on the hosts that match the shell pattern, but for undelivered mail. */
json_t *lines_on(json_t *trace, const char *host, const char *type);
/* Likewise, of undelivered mail alone. */
json_t *undelivered_on(json_t *trace, const char *host, const char *type);
/* Those of the lines that have this text at `path`. */
json_t *lines_with(json_t *lines, const char *path, const char *text);
/* Those from the first time up to, but not including, the second. */
json_t *lines_during(json_t *lines, double from_s, double to_s);
/* The test fails if there are none. */
double first_time(json_t *lines);

#define assert_count(lines, count) assert_int_equal(json_array_size(lines), count)
