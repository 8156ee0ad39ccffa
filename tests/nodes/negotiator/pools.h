/* Small pools for the negotiator's tests, and what happened in them as lines of text. */
#pragma once

#include "tests/support/runs.h"

#include <string.h>

/* Hosts. Configuration is given as lines joined by `\\n`. */
#define MACHINE(name, facts) "  - {name: '" name "', realm: A, daemons: [startd], " facts "}\n"
#define STATIC_CONFIG(count)                                                                       \
    "NUM_SLOTS_TYPE_1 = " #count "\\nSLOT_TYPE_1 = cpus=1\\nSLOT_TYPE_1_PARTITIONABLE = false\\n"
#define STATIC_SLOTS(name, count, config)                                                          \
    MACHINE(name, "cpus: " #count ", config: \"" STATIC_CONFIG(count) config "\"")

/* Batches of jobs. JOBS outlast any test. */
#define TIMED_JOBS(at, owner, runtime, submit)                                                     \
    "  - {at: " at ", schedd: submit.example, owner: " owner ", runtime: " runtime                 \
    ", submit: \"" submit "\"}\n"
#define JOBS(at, owner, submit) TIMED_JOBS(at, owner, "30d", submit)

struct pool {
    const char *config; /* For every host; lines end in `\n`. */
    const char *machines;
    const char *jobs;
    const char *events;
    const char *until; /* 5m by default. */
    /* The negotiator sees no slots for 30 seconds, so that early batches meet in one cycle. */
    bool opens_late;
};

static inline const char *pool_file(struct pool pool)
{
    const char *config = formatted("UID_DOMAIN = x\n%s%s", pool.config ? pool.config : "",
                                   pool.opens_late ? "NEGOTIATOR_SLOT_CONSTRAINT = false\n" : "");
    const char *events = formatted(
        "%s%s", pool.events ? pool.events : "",
        pool.opens_late
            ? "  - {at: 30s, reconfig: cm.example, config: NEGOTIATOR_SLOT_CONSTRAINT = true}\n"
            : "");
    return scenario_file(formatted(ONE_POOL "%suntil: %s\nconfig: |\n  %s\njobs:\n%s%s%s",
                                   pool.machines, pool.until ? pool.until : "5m",
                                   replaced(config, "\n", "\n  "), pool.jobs,
                                   *events ? "events:\n" : "", events));
}

static inline void append_value(struct text *out, json_t *value)
{
    if (json_is_string(value)) {
        text_append(out, json_string_value(value));
    } else if (json_is_number(value)) {
        text_format(out, "%.6g", json_number_value(value));
    } else {
        text_append(out, json_is_true(value) ? "true" : "false");
    }
}

/* One line for each record: the values at `paths`, which are set apart by blanks. */
static inline const char *told(json_t *lines, const char *paths)
{
    struct text out = {0};
    for (size_t i = 0; i < json_array_size(lines); i++) {
        for (const char *path = paths; *path;) {
            int length = (int)strcspn(path, " ");
            append_value(&out, member(lines, formatted("%zu.body.%.*s", i, length, path)));
            text_append_character(&out, path[length] ? ' ' : '\n');
            path += length + (path[length] == ' ');
        }
    }
    const char *kept = formatted("%s", text_string(&out));
    text_free(&out);
    return kept;
}

/* The records of a type that were made in the `nth` cycle, from 0, in which a slot was matched. */
static inline json_t *in_matching_cycle(json_t *trace, size_t nth, const char *type)
{
    json_t *matches = lines_of_type(trace, "SlotMatched");
    double cycle = 0;
    for (size_t i = 0, seen = 0; seen <= nth; i++) {
        double next = number_at(matches, formatted("%zu.body.cycle", i));
        seen += next != cycle;
        cycle = next;
    }
    json_t *all = lines_of_type(trace, type);
    json_t *found = parse_json("[]");
    for (size_t i = 0; i < json_array_size(all); i++) {
        if (number_at(all, formatted("%zu.body.cycle", i)) == cycle) {
            json_array_append(found, json_array_get(all, i));
        }
    }
    return found;
}

static inline json_t *last_of_type(json_t *trace, const char *type)
{
    json_t *all = lines_of_type(trace, type);
    json_t *found = parse_json("[]");
    json_array_append(found, member(all, formatted("%zu", json_array_size(all) - 1)));
    return found;
}

/* How many runs of each batch had the outcome, as "3 0 4". */
static inline const char *by_batch(struct pool pool, const char *outcome)
{
    json_t *result = RUN(pool_file(pool));
    const char *counts = "";
    int batch = 0;
    for (const char *line = pool.jobs; (line = strchr(line, '\n')); line++, batch++) {
        counts = formatted("%s%s%zu", counts, batch ? " " : "",
                           count_runs(result, batch, "outcome", outcome));
    }
    return counts;
}

#define assert_running(pool, counts) assert_string_equal(by_batch(pool, "running"), counts)
#define assert_evicted(pool, counts) assert_string_equal(by_batch(pool, "evicted"), counts)
