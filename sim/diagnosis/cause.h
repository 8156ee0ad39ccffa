/* What a diagnosis is made of. Every string here is interned. */
#pragma once

#include "proto/base/word_list.h"
#include "sim/input/config/config.h"

enum cause_code {
    /* A start that passed over a better machine is charged to the first of these that applies. */
    CAUSE_HOME_POOL_FIRST,
    CAUSE_CLAIM_REUSE,
    CAUSE_PRE_JOB_RANK,
    CAUSE_LEFTOVER_RACE,
    CAUSE_NOT_OFFERED,
    CAUSE_ONE_MATCH_PER_MACHINE,
    /* These act before Rank is compared. They count the jobs that move when they are removed. */
    CAUSE_PADDED_STRING,
    CAUSE_SUBMIT_HOST_PLATFORM,
    CAUSE_SUBMIT_HOST_FILESYSTEM,
    /* These count the jobs that waited or were evicted. */
    CAUSE_OFFLINE_RANKED_FIRST,
    CAUSE_DEFRAG_RATE_ROUNDS_TO_ZERO,
    CAUSE_DEFRAG_SMALL_MACHINES_COUNT,
    CAUSE_EVICTED_BY_PRIORITY,
    CAUSE_EVICTED_BY_MACHINE_RANK,
    CAUSE_EVICTED_BY_DRAIN,
    CAUSE_EVICTED_BY_MACHINE_POLICY,
    CAUSE_MACHINES_BUSY,
    CAUSE_COUNT,
};

/* As JSON spells it: "leftover-race". */
const char *cause_name(enum cause_code code);
/* The mechanism, in a sentence or two that need no knowledge of HTCondor's insides. */
const char *cause_in_plain_words(enum cause_code code);

/* A real HTCondor command that shows the cause on a live pool. */
struct confirmation {
    const char *command; /* NULL ends a list. */
    const char *shows;
};

const struct confirmation *cause_confirmations(enum cause_code code);

/* A knob, a submit command or a part of the scenario that something rests on. */
struct setting_behind {
    const char *name;
    const char *value;
    const char *host; /* Where it is read; may be NULL. */
    struct origin origin;
    bool adds_clause; /* `value` is not its own, but a clause that it adds to Requirements. */
};

typedef ARRAY(struct setting_behind) setting_list;

/* Drops a repeat: the same setting from the same place, on whichever host. */
void settings_add(setting_list *settings, struct setting_behind setting);
/* `file:line`, "HTCondor default", or the like. */
const char *origin_phrase(struct origin origin);

struct cause {
    enum cause_code code;
    size_t jobs;
    const char *summary; /* One sentence. */
    bool tilted_by_distance;
    word_list evidence; /* Sentences. */
    setting_list settings;
    ARRAY(size_t) batches; /* Those whose jobs it displaced. */
};

void cause_add_batch(struct cause *cause, size_t batch);
void cause_free(struct cause *cause);

/* Something that the user should know but that displaced no job: why jobs wait, mostly. */
struct note {
    const char *code;
    size_t jobs;
    const char *summary;
    setting_list settings;
};
