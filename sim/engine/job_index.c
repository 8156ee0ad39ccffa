#include "sim/engine/job_index.h"

#include "nodes/knob/settings.h"
#include "proto/base/work_limit.h"

#include <math.h>

enum {
    MOST_TOP_UPS = WORK_LIMIT(10000000, 1000),
    /* For chance in drawn runtimes, and for jobs that are removed before they have run. */
    SPARE_TURNS = 16,
};

bool keeps_jobs_idle(const struct scenario *scenario)
{
    ARRAY_EACH (batch, scenario->batches) {
        if (batch->keep_idle) {
            return true;
        }
    }
    return false;
}

/* At most half of what the batch's jobs take on average, on the fastest machine. */
static double brisk_runtime_us(const struct scenario_batch *batch, double fastest_mips)
{
    double sum_us = 0;
    ARRAY_EACH (runtime_us, batch->runtimes_us) {
        sum_us += (double)*runtime_us;
    }
    double mean_us = batch->runtimes_us.count
                         ? sum_us / (double)batch->runtimes_us.count
                         : (double)(batch->shortest_runtime_us + batch->longest_runtime_us) / 2;
    return mean_us / 2 *
           (batch->runtime_at_mips ? (double)batch->runtime_at_mips / fastest_mips : 1);
}

/* More jobs than the pool can start by `until`. Memory that no job reaches is never touched. */
static size_t room_for_top_ups(const struct scenario *scenario)
{
    double cores = 0;
    double fastest_mips = 1;
    ARRAY_EACH (host, scenario->hosts) {
        const struct ad *settings = host->setup.settings[DAEMON_STARTD];
        if (settings) {
            cores += fmax((double)host->cpus, (double)setting_integer(settings, "NUM_CPUS"));
            fastest_mips = fmax(fastest_mips, (double)host->mips);
        }
    }
    double briefest_us = INFINITY;
    double kept_idle = 0;
    ARRAY_EACH (batch, scenario->batches) {
        if (batch->keep_idle) {
            briefest_us = fmin(briefest_us, brisk_runtime_us(batch, fastest_mips));
            kept_idle += (double)batch->keep_idle;
        }
    }
    double turns = (double)scenario->until_us / fmax(briefest_us, (double)SECOND_US);
    return (size_t)fmin(MOST_TOP_UPS, cores * turns + (cores + kept_idle) * SPARE_TURNS);
}

void job_index_build(struct job_index *index, const struct scenario *scenario)
{
    *index = (struct job_index){
        .scenario = scenario,
        .clusters = memory_allocate(scenario->hosts.count, sizeof *index->clusters),
        .top_up_room = keeps_jobs_idle(scenario) ? room_for_top_ups(scenario) : 0};
    int32_t last_cluster = 0;
    ARRAY_EACH (submission, scenario->submissions) {
        size_t schedd = scenario->batches.items[submission->batch].schedd;
        bool is_late = submission->at_us > scenario->until_us;
        ARRAY_PUSH(index->clusters[schedd],
                   (struct indexed_cluster){submission->cluster,
                                            index->job_count + (is_late ? index->top_up_room : 0)});
        index->job_count += submission->submitted.jobs.count;
        index->first_top_up = is_late ? index->first_top_up : index->job_count;
        last_cluster = submission->cluster > last_cluster ? submission->cluster : last_cluster;
    }
    index->job_count += index->top_up_room;
    index->first_top_up_cluster = last_cluster + 1;
}

void job_index_free(struct job_index *index)
{
    for (size_t host = 0; host < index->scenario->hosts.count; host++) {
        ARRAY_FREE(index->clusters[host]);
    }
    free(index->clusters);
}

static int compare_with_cluster(const void *id, const void *cluster)
{
    return COMPARE(*(const int32_t *)id, ((const struct indexed_cluster *)cluster)->id);
}

size_t job_number(const struct job_index *index, size_t schedd, int32_t cluster, int32_t proc)
{
    if (cluster >= index->first_top_up_cluster) {
        return index->first_top_up + (size_t)(cluster - index->first_top_up_cluster) + (size_t)proc;
    }
    const struct indexed_cluster *clusters = index->clusters[schedd].items;
    size_t count = index->clusters[schedd].count;
    size_t place = (size_t)(cluster - clusters[0].id); /* Right, unless the ids have gaps. */
    const struct indexed_cluster *found =
        place < count && clusters[place].id == cluster
            ? &clusters[place]
            : bsearch(&cluster, clusters, count, sizeof *clusters, compare_with_cluster);
    return found->first_job + (size_t)proc;
}

size_t job_number_at(const struct job_index *index, const char *schedd, int32_t cluster,
                     int32_t proc)
{
    const struct scenario_host *host = scenario_find_host(index->scenario, schedd);
    return job_number(index, (size_t)(host - index->scenario->hosts.items), cluster, proc);
}

size_t first_job_of(const struct job_index *index, const struct scenario_submission *submission)
{
    return job_number(index, index->scenario->batches.items[submission->batch].schedd,
                      submission->cluster, 0);
}
