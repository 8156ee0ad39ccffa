/* Submits a description through `flocksim jobs`, from the host on which the references were made.
 */
#pragma once

#include "tests/support/testing.h"

static inline struct outcome run_jobs(const char *description, const char *config)
{
    scratch_write("job.sub", description);
    scratch_write("host.config", formatted("ARCH = X86_64\nOPSYS = LINUX\nUID_DOMAIN = example\n"
                                           "FILESYSTEM_DOMAIN = submit.example\n%s",
                                           config ? config : ""));
    return FLOCKSIM("jobs", "job.sub", "--config", "host.config", "--json");
}

/* The attribute in each job, set apart by semicolons; `-` where a job lacks it. */
static inline const char *column(json_t *jobs, const char *attribute)
{
    const char *joined = "";
    size_t index = 0;
    json_t *job = NULL;
    json_array_foreach (jobs, index, job) {
        const char *text = json_string_value(json_object_get(job, attribute));
        joined = formatted("%s%s%s", joined, index ? ";" : "", text ? text : "-");
    }
    return joined;
}

/* The lines follow an `executable` line, so the first of them is line 2. */
struct example {
    const char *lines;
    const char *attribute;
    const char *expected; /* As `column` gives it. */
    const char *config;
};

static inline struct outcome run_lines(const char *lines, const char *config)
{
    return run_jobs(formatted("executable = run\n%s\n", lines), config);
}

static inline void check_examples(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        json_t *jobs = outcome_json(run_lines(example->lines, example->config));
        const char *found = column(jobs, example->attribute);
        if (strcmp(found, example->expected) != 0) {
            fail_msg("%s\ngives %s = %s, not %s", example->lines, example->attribute, found,
                     example->expected);
        }
    }
}
