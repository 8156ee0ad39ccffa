#include "sim/sweep/gaps.h"

enum {
    MOST_DESCRIBED = 20,
    LONGEST_NUMBERING = 400
};

static void describe_gap(const struct sweep *sweep, size_t run, struct error *gap)
{
    const char *settings = plan_describe_run(&sweep->plan, run);
    if (record_status(sweep->records[run]) == RUN_HAS_FAILED) {
        record_failure(sweep->records[run], gap);
        error_prefix(gap, "run %zu (%.200s) failed: ", run + 1, settings);
    } else {
        error_set(gap, NOWHERE, "run %zu (%.400s) is missing", run + 1, settings);
    }
}

static bool has_status(const struct sweep *sweep, size_t run, enum run_status status)
{
    return run < sweep->plan.run_count && record_status(sweep->records[run]) == status;
}

/* `21-40, 47`, in as many problems as that takes. */
static void number_gaps(const struct sweep *sweep, size_t run, enum run_status status,
                        struct warnings *gaps)
{
    struct text numbers = {0};
    for (; run <= sweep->plan.run_count; run++) {
        size_t first = run;
        while (has_status(sweep, run, status)) {
            run++;
        }
        if (run > first) {
            text_format(&numbers, "%s%zu", numbers.length ? ", " : "", first + 1);
        }
        if (run > first + 1) {
            text_format(&numbers, "-%zu", run);
        }
        if (numbers.length > (run == sweep->plan.run_count ? 0 : LONGEST_NUMBERING)) {
            warnings_format(gaps, NOWHERE, "also %s: runs %s",
                            status == RUN_HAS_FAILED ? "failed" : "missing", text_string(&numbers));
            text_truncate(&numbers, 0);
        }
    }
    text_free(&numbers);
}

void sweep_list_gaps(const struct sweep *sweep, enum run_status status, struct warnings *gaps)
{
    size_t run = 0;
    for (size_t described = 0; run < sweep->plan.run_count && described < MOST_DESCRIBED; run++) {
        if (has_status(sweep, run, status)) {
            struct error gap;
            describe_gap(sweep, run, &gap);
            warnings_add(gaps, &gap);
            described++;
        }
    }
    number_gaps(sweep, run, status, gaps);
}
