/* Why a run's jobs went where they did: causes, each shown at work in the trace or proved by a run
 * without it. */
#pragma once

#include "sim/analysis/trial.h"

enum cause_code {
    CAUSE_HOME_POOL_FIRST,
    CAUSE_CLAIM_REUSE,
    CAUSE_PRE_JOB_RANK,
    CAUSE_LEFTOVER_RACE,
    CAUSE_ONE_MATCH_PER_MACHINE,
    CAUSE_PADDED_STRING,
    CAUSE_SUBMIT_HOST_PLATFORM,
    CAUSE_SUBMIT_HOST_FILESYSTEM,
    CAUSE_MACHINES_BUSY,
    CAUSE_COUNT,
};

/* As JSON spells it: "leftover-race". */
const char *cause_name(enum cause_code code);

/* A knob, a submit command or a part of the scenario that a cause rests on. */
struct setting_behind {
    const char *name; /* Interned, like every string here. */
    const char *value;
    const char *host; /* Where it is read; may be NULL. */
    struct origin origin;
};

struct cause {
    enum cause_code code;
    size_t jobs;
    const char *summary; /* One sentence. */
    word_list evidence;  /* Sentences. */
    ARRAY(struct setting_behind) settings;
    ARRAY(size_t) batches; /* Those whose jobs it displaced. */
};

struct diagnosis {
    struct trial trial;
    ARRAY(struct cause) causes; /* Most jobs first; machines-busy last. */
};

/* Loads and plays the scenario, and variants of it. The diagnosis starts zeroed, and needs freeing
 * whatever the result. */
bool diagnose(struct diagnosis *diagnosis, const char *scenario,
              const struct scenario_overrides *overrides, struct error *error);
void diagnosis_free(struct diagnosis *diagnosis);
