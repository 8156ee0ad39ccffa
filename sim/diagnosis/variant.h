/* The user's scenario with causes taken out, to see what changes. These are probes, not fixes: some
 * would be bad advice. */
#pragma once

#include "sim/diagnosis/inquiry.h"

struct variant {
    const struct source *source; /* The scenario's text: its file may have been a pipe. */
    const struct scenario_overrides *overrides; /* May be NULL. */
    bool without[CAUSE_COUNT];
    bool without_distance;
    bool with_leftovers;
    const char
        *joined_pool; /* Without home-pool-first: the collectors that every machine reports to. */
    word_list padded_strings; /* Without padded-string: those to trim. Lent. */
};

/* What is done to take the cause out, as in "with ...". NULL if it cannot be. */
const char *removal_phrase(enum cause_code code);
/* Returns NULL on failure. */
struct scenario *variant_load(const struct variant *variant, struct error *error);
/* Loads and plays it. The trial starts zeroed, and needs freeing whatever the result. */
bool variant_play(struct trial *trial, const struct variant *variant, struct error *error);

/* Whether submitting added the clause, for the submit host's platform or for its file system. */
bool clause_is_cause(const struct requirement_clause *clause, enum cause_code code);
/* A layer over the job with those of its padded strings trimmed. A new reference. */
const struct ad *job_with_strings_trimmed(const struct ad *job, const word_list *strings);
