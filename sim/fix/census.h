/* What the machines of a run were, and when they had room. */
#pragma once

#include "sim/analysis/results.h"

struct census;

struct census *census_create(const struct scenario *scenario);
struct observer census_observer(struct census *census);
void census_finish(struct census *census, vtime_us end_us);
void census_destroy(struct census *census);

/* A slot before any job ran on it. */
struct idle_slot {
    size_t host;
    const struct ad *ad;
    bool suits; /* The job can reach it, and they match. */
    double rank;
};

typedef ARRAY(struct idle_slot) idle_slot_list;

/* Replaces the list with every slot that was ever up, as this job of `results` sees it. */
void census_survey(const struct census *census, const struct results *results,
                   const struct job_result *job, idle_slot_list *slots);

/* The cores that stood free while jobs waited, up to the number that those jobs asked for. */
double census_stranded_core_seconds(const struct census *census, const struct results *results);

/* Marks, by job number, each job that went on waiting for its first start although a machine that
 * suited it, by the ads and pools of `standard`, had room for two negotiation intervals. */
void census_find_stalled(const struct census *census, const struct results *results,
                         const struct results *standard, bool *stalled);

/* The cores that the job asks for: at least 1. */
double job_cores(const struct job_result *job);
/* Its first start, or the end of the run. A job that was held or removed unstarted never waited. */
vtime_us job_wait_end(const struct results *results, const struct job_result *job);
/* The longest NEGOTIATOR_INTERVAL of the scenario. */
vtime_us negotiation_interval(const struct scenario *scenario);
