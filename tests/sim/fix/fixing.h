/* Asking for fixes, and reading the answer. */
#pragma once

#include "tests/support/runs.h"

/* `fix --json` under two seeds, with the best fix written to fixed.yaml. */
#define FIX(...)                                                                                   \
    outcome_json(FLOCKSIM("fix", "--json", "--seeds", "2", "--write", "fixed.yaml", __VA_ARGS__))

static inline json_t *best_fix(json_t *answer)
{
    size_t index = 0;
    json_t *fix = NULL;
    json_array_foreach (member(answer, "fixes"), index, fix) {
        if (json_is_true(member(fix, "best"))) {
            return fix;
        }
    }
    fail_msg("no fix is the best");
    return NULL;
}

/* One to a line. */
static inline const char *lines_of(json_t *fix)
{
    const char *lines = "";
    size_t index = 0;
    json_t *change = NULL;
    json_array_foreach (member(fix, "changes"), index, change) {
        lines = formatted("%s%s\n", lines, text_at(change, "line"));
    }
    return lines;
}

static inline const char *joined(json_t *sentences)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        text = formatted("%s%s\n", text, json_string_value(json_array_get(sentences, i)));
    }
    return text;
}

static inline const char *shipped(const char *name)
{
    return read_file(formatted(FLOCKSIM_SOURCE "/scenarios/%s.yaml", name));
}
