/* The value of each kind of term. Each is out of line, which leaves term_value a mere jump.
 * This is the definition of the language, which shortcut.c must agree with. */
#include "proto/classad/builtin.h"
#include "proto/classad/scope.h"

OUT_OF_LINE static struct value evaluate_reference(struct evaluator *evaluator,
                                                   const struct term *reference)
{
    struct definition found;
    scope_resolve(evaluator, reference, &found);
    return definition_evaluate(evaluator, &found);
}

struct value evaluate_logic_from(struct evaluator *evaluator, const struct term *chain,
                                 const struct term *next, struct value so_far)
{
    enum operation operation = chain->children[1].joined_by;
    bool deciding = operation == OPERATION_OR; /* The truth that ends the chain early. */
    for (; next < chain->children + chain->count; next++) {
        if (so_far.type == VALUE_BOOLEAN && so_far.boolean == deciding) {
            break;
        }
        so_far = operation_apply(operation, so_far, evaluate_term(evaluator, next));
    }
    return so_far;
}

OUT_OF_LINE static struct value evaluate_chain(struct evaluator *evaluator,
                                               const struct term *chain)
{
    enum operation first = chain->children[1].joined_by;
    if (first <= OPERATION_AND) {
        return evaluate_logic_from(evaluator, chain, chain->children,
                                   BOOLEAN_VALUE(first == OPERATION_AND));
    }
    struct value left = evaluate_term(evaluator, chain->children);
    for (size_t i = 1; i < chain->count; i++) {
        const struct term *term = &chain->children[i];
        struct value right = evaluate_term(evaluator, term);
        if (right.type == VALUE_STRING && !evaluator_spend_on_operand(evaluator, term, right)) {
            return ERROR_VALUE;
        }
        left = operation_apply(term->joined_by, left, right);
    }
    return left;
}

struct value evaluate_branch(struct evaluator *evaluator, struct value condition,
                             const struct term branches[2])
{
    if (!value_is_number(condition)) {
        return condition.type == VALUE_UNDEFINED ? condition : ERROR_VALUE;
    }
    return evaluate_term(evaluator, &branches[!value_is_true(condition)]);
}

OUT_OF_LINE static struct value evaluate_conditional(struct evaluator *evaluator,
                                                     const struct term *term)
{
    struct value condition = evaluate_term(evaluator, term->children);
    if (term->count == 2) {
        return condition.type == VALUE_UNDEFINED ? evaluate_term(evaluator, &term->children[1])
                                                 : condition;
    }
    if (!value_is_number(condition)) {
        /* HTCondor then evaluates both branches, so a circle in either fails the evaluation. */
        evaluate_term(evaluator, &term->children[1]);
        evaluate_term(evaluator, &term->children[2]);
    }
    return evaluate_branch(evaluator, condition, &term->children[1]);
}

static struct value subscript_ad(struct evaluator *evaluator, const struct nested_ad *ad,
                                 const char *name)
{
    struct definition found;
    if (!evaluator_spend(evaluator, 8 * strlen(name)) ||
        !scope_find_own(evaluator, ad, name_intern(name)->key, &found)) {
        return UNDEFINED_VALUE;
    }
    return found.term ? scope_detach(evaluator,
                                     evaluate_contained(evaluator, found.term, ad,
                                                        attribute_home(found.term, ad)),
                                     true)
                      : found.value;
}

OUT_OF_LINE static struct value evaluate_subscript(struct evaluator *evaluator,
                                                   const struct term *term)
{
    struct value base = evaluate_term(evaluator, &term->children[0]);
    struct value index = evaluate_term(evaluator, &term->children[1]);
    if (base.type == VALUE_CLASSAD && index.type == VALUE_STRING) {
        return subscript_ad(evaluator, base.classad, index.string);
    }
    if (base.type == VALUE_LIST && index.type == VALUE_INTEGER) {
        const struct list *list = base.list;
        int32_t position = (int32_t)index.integer;
        return position >= 0 && (size_t)position < list->count
                   ? evaluate_contained(evaluator, &list->items[position], list->home, list->home)
                   : ERROR_VALUE;
    }
    bool is_undefined = (base.type == VALUE_UNDEFINED && index.type != VALUE_ERROR) ||
                        (index.type == VALUE_UNDEFINED && base.type != VALUE_ERROR);
    return is_undefined ? UNDEFINED_VALUE : ERROR_VALUE;
}

OUT_OF_LINE static struct value make_list(struct evaluator *evaluator, const struct term *term)
{
    return evaluator_list(evaluator,
                          (struct list){term->children, term->count, .home = evaluator->home});
}

OUT_OF_LINE static struct value make_ad(struct evaluator *evaluator, const struct term *term)
{
    return evaluator_ad(evaluator, (struct nested_ad){.record = term, .parent = evaluator->home});
}

struct value term_value(struct evaluator *evaluator, const struct term *term)
{
    term = term_unwrapped(term);
    switch ((enum term_kind)term->kind) {
    case TERM_LITERAL:
        return term->literal;
    case TERM_DURATION:
        return REAL_VALUE(term->literal.real);
    case TERM_NAME:
    case TERM_SELECTION:
    case TERM_ROOT_NAME:
        return evaluate_reference(evaluator, term);
    case TERM_CHAIN:
        return evaluate_chain(evaluator, term);
    case TERM_PREFIX:
        return operation_apply_prefix(term->operation, evaluate_term(evaluator, term->children));
    case TERM_CONDITIONAL:
    case TERM_DEFAULT:
        return evaluate_conditional(evaluator, term);
    case TERM_SUBSCRIPT:
        return evaluate_subscript(evaluator, term);
    case TERM_CALL:
        return builtin_call(evaluator, term);
    case TERM_LIST:
        return make_list(evaluator, term);
    case TERM_RECORD:
        return make_ad(evaluator, term);
    default:
        return ERROR_VALUE;
    }
}
