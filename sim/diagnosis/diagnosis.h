/* Why a run's jobs went where they did: causes, each shown at work in the trace or proved by a run
 * without it. */
#pragma once

#include "sim/diagnosis/inquiry.h"

/* What a run without the leading causes showed. */
struct uncovered {
    const char *change; /* What was done to remove `removed`, on top of the earlier changes. */
    enum cause_code removed;
    enum cause_code next;
    size_t jobs;
};

/* Starts zeroed, and must stay where it is. */
struct diagnosis {
    union {
        struct inquiry inquiry;
        struct trial trial; /* The run as it is. */
    };
    ARRAY(struct cause) causes; /* Most jobs first; machines-busy last. */
    ARRAY(struct note) notes;
    ARRAY(struct uncovered) stack;
    const char *starved_group; /* The note on a group that was mostly below quota; or NULL. */
    word_list padded_strings;  /* As the jobs have them. */
};

/* Loads and plays the scenario, and variants of it. The diagnosis needs freeing whatever the
 * result. */
bool diagnose(struct diagnosis *diagnosis, const char *scenario,
              const struct scenario_overrides *overrides, struct error *error);
/* Likewise from a scenario's text, as scenario_load_source reads it. */
bool diagnose_source(struct diagnosis *diagnosis, const struct source *source,
                     const struct scenario_overrides *overrides, struct error *error);
/* Fills `stack`: takes the leading cause away, plays again, and so on while another takes its
 * place. Also notes the waits that only another run can explain. */
bool diagnosis_uncover(struct diagnosis *diagnosis, const struct scenario_overrides *overrides,
                       struct error *error);
/* Two or three sentences for the user who asked. Interned. */
const char *diagnosis_opening(const struct diagnosis *diagnosis);
/* That jobs which ran at time 0, or a flocked pool with no machines, could not be examined; NULL if
 * there is neither. Interned. */
const char *what_is_left_out(const struct diagnosis *diagnosis);
void diagnosis_free(struct diagnosis *diagnosis);
