/* A run played for explaining, and all that was seen of it. */
#pragma once

#include "sim/analysis/trial.h"
#include "sim/diagnosis/cycles.h"
#include "sim/diagnosis/machines.h"

struct inquiry {
    struct trial trial;
    struct machines machines; /* Once it has been played: as at the end of the run. */
    struct cycles cycles;
    struct evaluator *evaluator;
    struct observer watcher; /* Sees each observation last. May be zeroed. */
};

/* Takes the scenario over. The inquiry must stay where it is, and needs freeing whatever the
 * result. */
bool inquiry_play(struct inquiry *inquiry, struct scenario *scenario, struct observer watcher,
                  struct error *error);
/* Accepts a zeroed inquiry. */
void inquiry_free(struct inquiry *inquiry);

/* The submitted job behind a result. */
struct job_source {
    const struct scenario_submission *submission;
    const struct requirement_clause *clauses;
    size_t clause_count;
};

struct job_source job_source(const struct scenario *scenario, const struct job_result *job);
struct setting_behind clause_behind(const struct requirement_clause *clause);
/* The knob that sets the group's quota. Interned. */
const char *quota_knob(const struct inquiry *inquiry, size_t negotiator, const char *group);
/* `CLUSTER.PROC`, with `SCHEDD#` in front if several schedds have jobs. Interned. */
const char *job_label(const struct scenario *scenario, const struct job_result *job);
/* The name of the static or partitionable slot. Interned. */
const char *top_slot_name(const struct scenario *scenario, size_t host, uint32_t slot_id);
/* As HTCondor prints it. Interned. */
const char *expression_phrase(const struct expression *expression);
const char *attribute_phrase(const struct ad *ad, const struct name *name);
/* A rank or an amount, without needless digits. Interned. */
const char *number_phrase(double number);
/* "a, b and c", cut short if it is long. Interned. */
const char *list_phrase(const word_list *words);

/* Whether the job differs from the one before it in anything that matching reads first: its batch,
 * Rank, Requirements or requests. The first of each such run can stand for the rest. */
bool opens_run_of_like_jobs(const struct results *results, size_t job);
/* Whether the slot, as it now is, could take the job. */
bool slot_has_room(struct inquiry *inquiry, const struct known_slot *slot, const struct ad *job);
