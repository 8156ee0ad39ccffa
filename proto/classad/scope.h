/* Finds what a name refers to. */
#pragma once

#include "proto/classad/evaluator.h"

struct definition {
    const struct term *term; /* NULL for a plain value. */
    struct value value;
    /* Where it was found; if it was not, where the search ended. */
    const struct nested_ad *scope;
};

/* Searches this ad alone. */
bool scope_find_own(struct evaluator *evaluator, const struct nested_ad *scope, uint32_t key,
                    struct definition *found);
/* Searches the ad and the ads around it, for the name in `reference`. */
bool scope_find(struct evaluator *evaluator, const struct nested_ad *scope,
                const struct term *reference, struct definition *found);
/* Resolves a name, a root name or a selection. On false, `found->value` is the reference's value:
 * undefined, or error. */
bool scope_resolve(struct evaluator *evaluator, const struct term *reference,
                   struct definition *found);

/* A list or an ad as a copy that no longer sees the ads around it; any other value as it is.
 * HTCondor makes such copies for `list.name` and `ad["name"]`. */
struct value scope_detach(struct evaluator *evaluator, struct value value, bool from_function);

const struct nested_ad *scope_root(const struct evaluator *evaluator);
struct value definition_evaluate(struct evaluator *evaluator, const struct definition *definition);

static inline bool term_is_reference(const struct term *term)
{
    return term->kind == TERM_NAME || term->kind == TERM_ROOT_NAME || term->kind == TERM_SELECTION;
}
