/* The inside of the evaluator, shared with the built-in functions. */
#pragma once

#include "proto/base/random.h"
#include "proto/classad/evaluate.h"
#include "proto/classad/shortcut.h"

struct evaluator {
    const struct nested_ad *current; /* Where the search for a name starts. */
    const struct nested_ad *home;    /* Where the term in hand was written. */
    struct nested_ad my;
    struct nested_ad target;
    struct nested_ad match; /* The parent of both, when there is a target. */

    const char *failure; /* Once set, nothing more is looked up and the result is `error`. */
    int64_t steps_left;  /* A step is about one term visited or one byte made. */
    uint32_t nesting;    /* Of the attributes and list items now being evaluated. */
    uint32_t height;     /* Of all their trees together. */
    bool has_overrun;

    int64_t unix_time;    /* Read it with evaluator_now. */
    struct random random; /* Draw from it through evaluator_random. */
    uint64_t unrepeatable_count;
    struct arena scratch;
    bool scratch_is_used;
    struct pattern_cache *patterns;
    struct witness *witness; /* Only while an evaluation is being explained. */
};

static inline int64_t evaluator_now(struct evaluator *evaluator)
{
    evaluator->unrepeatable_count++;
    return evaluator->unix_time;
}

static inline struct random *evaluator_random(struct evaluator *evaluator)
{
    evaluator->unrepeatable_count++;
    return &evaluator->random;
}

/* The home of a list that belongs to no ad. No name is defined there. */
extern const struct nested_ad no_home;

/* Daemons pool the operations and calls that ads hold (ENABLE_CLASSAD_CACHING), and a list or ad
 * written inside a pooled one does not know its owner: `({Cpus})[0]` is undefined there. */
static inline const struct nested_ad *attribute_home(const struct term *root,
                                                     const struct nested_ad *owner)
{
    return root->is_pooled ? &no_home : owner;
}

/* Takes no shortcut for the term itself. */
struct value term_value(struct evaluator *evaluator, const struct term *term);
/* Likewise, and tells the evaluator's witness. */
struct value witness_term(struct evaluator *evaluator, const struct term *term);

/* Evaluates a part of the term in hand. */
static inline struct value evaluate_term(struct evaluator *evaluator, const struct term *term)
{
    return evaluator->witness ? witness_term(evaluator, term) : shortcut_take(evaluator, term);
}

/* Evaluates any other term, within the limits on depth and work. */
struct value evaluate_within(struct evaluator *evaluator, const struct term *term,
                             const struct nested_ad *current, const struct nested_ad *home);
/* Likewise, for the places where HTCondor turns a failure into an ordinary `error`. */
struct value evaluate_contained(struct evaluator *evaluator, const struct term *term,
                                const struct nested_ad *current, const struct nested_ad *home);
/* As functions do it: names are looked up from the caller's ad, not from the list's. */
struct value evaluate_item(struct evaluator *evaluator, const struct list *list, size_t index);
/* The branch that the condition picks, as `? :` and ifThenElse both do. */
struct value evaluate_branch(struct evaluator *evaluator, struct value condition,
                             const struct term branches[2]);
/* The rest of a chain of && or ||, given the value of the operands before `next`. */
struct value evaluate_logic_from(struct evaluator *evaluator, const struct term *chain,
                                 const struct term *next, struct value so_far);

/* For a walk that is not an evaluation. Call evaluator_leave only if this returns true. */
bool evaluator_enter(struct evaluator *evaluator, const struct term *term);
void evaluator_leave(struct evaluator *evaluator, const struct term *term);

/* Abandons the evaluation, and returns `error`. */
struct value evaluator_fail(struct evaluator *evaluator, const char *reason);

/* False if the evaluation has failed, for this or an earlier reason. */
static inline bool evaluator_spend(struct evaluator *evaluator, size_t steps)
{
    evaluator->steps_left -= (int64_t)steps;
    if (__builtin_expect(evaluator->steps_left < 0, false)) {
        evaluator->has_overrun = true;
        evaluator->failure = "it needs more work or memory than flocksim allows one expression";
    }
    return !evaluator->failure;
}

/* Comparing long strings is work. A literal's length is in its weight already. */
static inline bool evaluator_spend_on_operand(struct evaluator *evaluator, const struct term *term,
                                              struct value string)
{
    return term->kind == TERM_LITERAL || evaluator_spend(evaluator, strlen(string.string) / 16);
}

/* Scratch memory and results in it. They are counted as steps. */
void *evaluator_allocate(struct evaluator *evaluator, size_t count, size_t item_size);
struct value evaluator_string(struct evaluator *evaluator, const char *bytes, size_t length);
/* Frees the text. */
struct value evaluator_take_text(struct evaluator *evaluator, struct text *text);
struct value evaluator_list(struct evaluator *evaluator, struct list list);
struct value evaluator_ad(struct evaluator *evaluator, struct nested_ad ad);

typedef ARRAY(struct value) value_array;
/* Frees the array. */
struct value evaluator_take_list(struct evaluator *evaluator, value_array *items,
                                 bool from_function);
