#include "sim/engine/job_index.h"

void job_index_build(struct job_index *index, const struct scenario *scenario)
{
    *index = (struct job_index){.scenario = scenario};
    index->first_jobs = memory_allocate(scenario->hosts.count, sizeof *index->first_jobs);
    ARRAY_EACH (submission, scenario->submissions) {
        size_t schedd = scenario->batches.items[submission->batch].schedd;
        ARRAY_PUSH(index->first_jobs[schedd], index->job_count);
        index->job_count += submission->submitted.jobs.count;
    }
}

void job_index_free(struct job_index *index)
{
    for (size_t host = 0; host < index->scenario->hosts.count; host++) {
        ARRAY_FREE(index->first_jobs[host]);
    }
    free(index->first_jobs);
}

size_t job_number(const struct job_index *index, size_t schedd, int32_t cluster, int32_t proc)
{
    return index->first_jobs[schedd].items[cluster - 1] + (size_t)proc;
}

size_t job_number_at(const struct job_index *index, const char *schedd, int32_t cluster,
                     int32_t proc)
{
    const struct scenario_host *host = scenario_find_host(index->scenario, schedd);
    return job_number(index, (size_t)(host - index->scenario->hosts.items), cluster, proc);
}
