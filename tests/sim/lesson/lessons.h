/* What the tests of lessons share. */
#pragma once

#include "tests/support/runs.h"

static const char SAMPLE[] = FLOCKSIM_SOURCE "/tests/sim/lesson/format-1.yaml";

static inline json_t *lesson_json(const char *lesson)
{
    return outcome_json(FLOCKSIM("lesson", lesson, "--json"));
}

static inline struct outcome marked(const char *lesson, const char *answer)
{
    return FLOCKSIM("lesson", lesson, "--json", "--answer", scratch_write("answer.yaml", answer));
}

static inline void assert_mark(struct outcome outcome, const char *mark, const char *reason)
{
    assert_contains(outcome.output, formatted("\"mark\": \"%s\"", mark));
    assert_status(outcome, strcmp(mark, "passed") == 0 ? 0 : 1);
    assert_contains(outcome.output, reason);
}
