/* Playing scenarios through the command, and reading what came of them. */
#pragma once

#include "tests/support/testing.h"

/* The top of a scenario with one manager, cm.example, and one schedd, submit.example, in realm A.
 * It ends inside `hosts`: add the machines, and then any other keys. */
#define ONE_POOL                                                                                   \
    "format: 1\n"                                                                                  \
    "realms:\n"                                                                                    \
    "  A: {config: CONDOR_HOST = cm.example}\n"                                                    \
    "  B: {config: CONDOR_HOST = cm.example}\n"                                                    \
    "hosts:\n"                                                                                     \
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator]}\n"                         \
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"

/* Writes the scenario's text to a file of its own, and returns the path. */
const char *scenario_file(const char *text);
/* The path of one of tests/reference/pools. */
const char *recorded_scenario(const char *name);
/* `text` with every `from` replaced. The test fails if there is none. */
const char *replaced(const char *text, const char *from, const char *to);

/* `run --json` of a file or a shipped scenario, with any further flags: RUN(path, "--seed", "2").
 */
#define RUN(...) outcome_json(FLOCKSIM("run", "--in-process", "--json", __VA_ARGS__))
/* Likewise, but returns the lines of the trace. */
#define TRACE(...) trace_lines(FLOCKSIM("run", "--in-process", "--trace", "-", __VA_ARGS__))
json_t *trace_lines(struct outcome outcome);
/* The lines about one type of message or record, such as "FlockLevelChanged". */
json_t *lines_of_type(json_t *trace, const char *type);

/* Follows a path such as "jobs.0.runs.0.host". The test fails if there is nothing there. */
json_t *member(json_t *document, const char *path);
const char *text_at(json_t *document, const char *path);
double number_at(json_t *document, const char *path);

enum {
    ANY_BATCH = -1
};

/* The runs of a batch, from `run --json`, whose `field` matches the shell pattern. A null field
 * matches nothing, and a NULL `field` takes every run. */
json_t *runs_where(json_t *result, int batch, const char *field, const char *pattern);
#define count_runs(...) json_array_size(runs_where(__VA_ARGS__))

#define assert_between(value, low, high) check_between(value, low, high, __FILE__, __LINE__)
void check_between(double value, double low, double high, const char *file, int line);
