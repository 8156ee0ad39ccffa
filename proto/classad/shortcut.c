#include "proto/classad/shortcut.h"

#include "proto/base/shortcuts.h"
#include "proto/classad/builtin.h"
#include "proto/classad/layer.h"

#include <math.h>
#include <strings.h>

/* For a function whose operation is a constant in each caller, which removes the choice of it. */
#define SPECIALISED static inline __attribute__((always_inline))

enum shortcut {
    SHORTCUT_NONE,
    SHORTCUT_LITERAL,
    SHORTCUT_PARENTHESES,
    SHORTCUT_NAME,
    SHORTCUT_MY,
    SHORTCUT_TARGET,
    SHORTCUT_NOT,
    SHORTCUT_IF_THEN_ELSE,
    SHORTCUT_SUMMARY,
    SHORTCUT_OPERATION, /* The first of them: add an enum operation. */
    SHORTCUT_COUNT = SHORTCUT_OPERATION + OPERATION_COUNT
};

static struct value literal(struct evaluator *evaluator, const struct term *term)
{
    (void)evaluator;
    return term->literal;
}

static struct value parentheses(struct evaluator *evaluator, const struct term *term)
{
    return shortcut_take(evaluator, term->children);
}

/* `attribute` belongs to `side`. */
static inline struct value value_of(struct evaluator *evaluator, const struct attribute *attribute,
                                    const struct nested_ad *side)
{
    if (!attribute->expression) {
        return attribute->value;
    }
    const struct term *root = &attribute->expression->root;
    return evaluate_within(evaluator, root, side, attribute_home(root, side));
}

OUT_OF_LINE static struct value value_in(struct evaluator *evaluator, uint32_t key,
                                         const struct nested_ad *side)
{
    const struct attribute *attribute = side ? layers_find(side->ad, key) : NULL;
    return attribute ? value_of(evaluator, attribute, side) : UNDEFINED_VALUE;
}

static struct value bare_name(struct evaluator *evaluator, const struct term *term)
{
    const struct nested_ad *side = evaluator->current;
    if (!side->ad) {
        return term_value(evaluator, term);
    }
    const struct attribute *attribute = layers_find(side->ad, term->key);
    return attribute ? value_of(evaluator, attribute, side)
                     : value_in(evaluator, term->key, side->fallback);
}

static struct value my_name(struct evaluator *evaluator, const struct term *term)
{
    const struct nested_ad *side = evaluator->current;
    return side->ad && !side->ad->hides_scopes ? value_in(evaluator, term->key, side)
                                               : term_value(evaluator, term);
}

static struct value target_name(struct evaluator *evaluator, const struct term *term)
{
    const struct nested_ad *side = evaluator->current;
    return side->ad && !side->ad->hides_scopes ? value_in(evaluator, term->key, side->fallback)
                                               : term_value(evaluator, term);
}

static struct value negation(struct evaluator *evaluator, const struct term *term)
{
    struct value operand = shortcut_take(evaluator, term->children);
    return operand.type == VALUE_BOOLEAN ? BOOLEAN_VALUE(!operand.boolean)
                                         : operation_apply_prefix(OPERATION_NOT, operand);
}

static struct value if_then_else(struct evaluator *evaluator, const struct term *call)
{
    if (evaluator->failure) {
        return ERROR_VALUE;
    }
    struct value condition = shortcut_take(evaluator, call->children);
    return condition.type == VALUE_BOOLEAN
               ? shortcut_take(evaluator, &call->children[condition.boolean ? 1 : 2])
               : evaluate_branch(evaluator, condition, &call->children[1]);
}

/* max({...}) and its kin, with the list written in place: the list is counted but not made. */
static struct value summary(struct evaluator *evaluator, const struct term *call)
{
    struct list list = {call->children->children, call->children->count, .home = evaluator->home};
    return evaluator_spend(evaluator, sizeof list)
               ? list_summarize(evaluator, &list, call->builtin->variant)
               : ERROR_VALUE;
}

/* A chain of && or of ||. */
SPECIALISED struct value logic(struct evaluator *evaluator, const struct term *chain,
                               enum operation operation)
{
    bool deciding = operation == OPERATION_OR;
    const struct term *end = chain->children + chain->count;
    for (const struct term *term = chain->children; term < end; term++) {
        struct value operand = shortcut_take(evaluator, term);
        if (operand.type != VALUE_BOOLEAN) {
            return evaluate_logic_from(
                evaluator, chain, term + 1,
                operation_apply(operation, BOOLEAN_VALUE(!deciding), operand));
        }
        if (operand.boolean == deciding) {
            return BOOLEAN_VALUE(deciding);
        }
    }
    return BOOLEAN_VALUE(!deciding);
}

/* The long way, for a chain of two whose operands have been evaluated. */
OUT_OF_LINE static struct value apply(struct evaluator *evaluator, const struct term *second,
                                      struct value left, struct value right)
{
    return right.type != VALUE_STRING || evaluator_spend_on_operand(evaluator, second, right)
               ? operation_apply(second->joined_by, left, right)
               : ERROR_VALUE;
}

#define COMPARISON(operation, left, right)                                                         \
    ((operation) == OPERATION_EQUAL || (operation) == OPERATION_IS ? (left) == (right)             \
     : (operation) == OPERATION_LESS                               ? (left) < (right)              \
     : (operation) == OPERATION_LESS_OR_EQUAL                      ? (left) <= (right)             \
     : (operation) == OPERATION_GREATER                            ? (left) > (right)              \
     : (operation) == OPERATION_GREATER_OR_EQUAL                   ? (left) >= (right)             \
                                                                   : (left) != (right))

static inline struct value second_operand(struct evaluator *evaluator, const struct term *term)
{
    return term->shortcut == SHORTCUT_LITERAL ? term->literal : shortcut_take(evaluator, term);
}

static inline bool is_integer_or_real(struct value value)
{
    return value.type == VALUE_INTEGER || value.type == VALUE_REAL;
}

static inline double as_real(struct value number)
{
    return number.type == VALUE_REAL ? number.real : (double)number.integer;
}

/* Two operands and any comparison, =?= and =!= included. */
SPECIALISED struct value comparison(struct evaluator *evaluator, const struct term *chain,
                                    enum operation operation)
{
    const struct term *second = &chain->children[1];
    struct value left = shortcut_take(evaluator, chain->children);
    struct value right = second_operand(evaluator, second);
    if (left.type == VALUE_INTEGER && right.type == VALUE_INTEGER) {
        return BOOLEAN_VALUE(COMPARISON(operation, left.integer, right.integer));
    }
    bool is_loose = operation_is_comparison(operation);
    if (left.type == VALUE_STRING && right.type == VALUE_STRING) {
        if (!evaluator_spend_on_operand(evaluator, second, right)) {
            return ERROR_VALUE;
        }
        int order = (is_loose ? strcasecmp : strcmp)(left.string, right.string);
        return BOOLEAN_VALUE(COMPARISON(operation, order, 0));
    }
    if (is_loose && is_integer_or_real(left) && is_integer_or_real(right)) {
        return BOOLEAN_VALUE(COMPARISON(operation, as_real(left), as_real(right)));
    }
    return apply(evaluator, second, left, right);
}

#define ARITHMETIC(operation, left, right)                                                         \
    ((operation) == OPERATION_PLUS    ? (left) + (right)                                           \
     : (operation) == OPERATION_MINUS ? (left) - (right)                                           \
                                      : (left) * (right))

/* Two operands and +, - or *. */
SPECIALISED struct value arithmetic(struct evaluator *evaluator, const struct term *chain,
                                    enum operation operation)
{
    const struct term *second = &chain->children[1];
    struct value left = shortcut_take(evaluator, chain->children);
    struct value right = second_operand(evaluator, second);
    if (left.type == VALUE_INTEGER && right.type == VALUE_INTEGER) {
        return INTEGER_VALUE(
            (int64_t)ARITHMETIC(operation, (uint64_t)left.integer, (uint64_t)right.integer));
    }
    if (is_integer_or_real(left) && is_integer_or_real(right)) {
        double result = ARITHMETIC(operation, as_real(left), as_real(right));
        if (isfinite(result)) {
            return REAL_VALUE(result);
        }
    }
    return apply(evaluator, second, left, right);
}

#define EACH_OPERATION(DO)                                                                         \
    DO(logic, OPERATION_OR)                                                                        \
    DO(logic, OPERATION_AND)                                                                       \
    DO(comparison, OPERATION_IS)                                                                   \
    DO(comparison, OPERATION_ISNT)                                                                 \
    DO(comparison, OPERATION_EQUAL)                                                                \
    DO(comparison, OPERATION_NOT_EQUAL)                                                            \
    DO(comparison, OPERATION_LESS)                                                                 \
    DO(comparison, OPERATION_LESS_OR_EQUAL)                                                        \
    DO(comparison, OPERATION_GREATER)                                                              \
    DO(comparison, OPERATION_GREATER_OR_EQUAL)                                                     \
    DO(arithmetic, OPERATION_PLUS)                                                                 \
    DO(arithmetic, OPERATION_MINUS)                                                                \
    DO(arithmetic, OPERATION_TIMES)

#define DEFINE_SHORTCUT(family, operation)                                                         \
    static struct value family##_##operation(struct evaluator *evaluator,                          \
                                             const struct term *chain)                             \
    {                                                                                              \
        return family(evaluator, chain, operation);                                                \
    }
#define LIST_SHORTCUT(family, operation) [SHORTCUT_OPERATION + (operation)] = family##_##operation,

EACH_OPERATION(DEFINE_SHORTCUT)

struct value (*const shortcuts[SHORTCUT_COUNT])(struct evaluator *, const struct term *) = {
    [SHORTCUT_NONE] = term_value,
    [SHORTCUT_LITERAL] = literal,
    [SHORTCUT_PARENTHESES] = parentheses,
    [SHORTCUT_NAME] = bare_name,
    [SHORTCUT_MY] = my_name,
    [SHORTCUT_TARGET] = target_name,
    [SHORTCUT_NOT] = negation,
    [SHORTCUT_IF_THEN_ELSE] = if_then_else,
    [SHORTCUT_SUMMARY] = summary,
    EACH_OPERATION(LIST_SHORTCUT)};

static enum shortcut choose_for_selection(const struct term *term)
{
    if (term->word || term->children->kind != TERM_NAME) {
        return SHORTCUT_NONE;
    }
    if (term->children->word == WORD_MY) {
        return SHORTCUT_MY;
    }
    return term->children->word == WORD_TARGET ? SHORTCUT_TARGET : SHORTCUT_NONE;
}

static enum shortcut choose_for_chain(const struct term *chain)
{
    enum operation operation = chain->children[1].joined_by;
    enum shortcut shortcut = SHORTCUT_OPERATION + operation;
    bool fits = chain->count == 2 || operation <= OPERATION_AND;
    return fits && shortcuts[shortcut] ? shortcut : SHORTCUT_NONE;
}

static enum shortcut choose_for_call(const struct term *call)
{
    if (!builtin_accepts(call->builtin, call->count)) {
        return SHORTCUT_NONE;
    }
    if (call->key == NAME("ifThenElse")->key) {
        return SHORTCUT_IF_THEN_ELSE;
    }
    bool is_summary = builtin_is_summary(call->builtin) && call->children->kind == TERM_LIST;
    return is_summary ? SHORTCUT_SUMMARY : SHORTCUT_NONE;
}

static enum shortcut choose(const struct term *term)
{
    switch (term->kind) {
    case TERM_LITERAL:
        return SHORTCUT_LITERAL;
    case TERM_PARENTHESES:
        return SHORTCUT_PARENTHESES;
    case TERM_NAME:
        return term->word ? SHORTCUT_NONE : SHORTCUT_NAME;
    case TERM_SELECTION:
        return choose_for_selection(term);
    case TERM_PREFIX:
        return term->operation == OPERATION_NOT ? SHORTCUT_NOT : SHORTCUT_NONE;
    case TERM_CHAIN:
        return choose_for_chain(term);
    case TERM_CALL:
        return choose_for_call(term);
    default:
        return SHORTCUT_NONE;
    }
}

void shortcut_choose(struct term *term)
{
    term->shortcut = takes_shortcuts ? choose(term) : SHORTCUT_NONE;
}
