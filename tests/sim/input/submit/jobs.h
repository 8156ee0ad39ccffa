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
