/* The value of each kind of term. Each is out of line, which leaves term_value a mere jump. */
#include "proto/classad/builtin.h"
#include "proto/classad/layer.h"
#include "proto/classad/scope.h"

OUT_OF_LINE static struct value evaluate_reference(struct evaluator *evaluator,
                                                   const struct term *reference)
{
    struct definition found;
    scope_resolve(evaluator, reference, &found);
    return definition_evaluate(evaluator, &found);
}

static struct value attribute_value(struct evaluator *evaluator, const struct attribute *attribute,
                                    const struct nested_ad *side)
{
    if (!attribute || !attribute->expression) {
        return attribute ? attribute->value : UNDEFINED_VALUE;
    }
    const struct term *root = &attribute->expression->root;
    return evaluate_within(evaluator, root, side, attribute_home(root, side));
}

/* This and evaluate_selection are short cuts, for the references that matches are made of. */
OUT_OF_LINE static struct value evaluate_name(struct evaluator *evaluator, const struct term *term)
{
    const struct nested_ad *side = evaluator->current;
    if (!side->ad || term->word) {
        return evaluate_reference(evaluator, term);
    }
    const struct attribute *attribute = layers_find(side->ad, term->key);
    if (!attribute && side->fallback) {
        side = side->fallback;
        attribute = layers_find(side->ad, term->key);
    }
    return attribute_value(evaluator, attribute, side);
}

OUT_OF_LINE static struct value evaluate_selection(struct evaluator *evaluator,
                                                   const struct term *term)
{
    const struct nested_ad *side = evaluator->current;
    const struct term *base = term->children;
    if (base->kind != TERM_NAME || (base->word != WORD_MY && base->word != WORD_TARGET) ||
        term->word || !side->ad || side->ad->hides_scopes) {
        return evaluate_reference(evaluator, term);
    }
    side = base->word == WORD_MY ? side : side->fallback;
    return side ? attribute_value(evaluator, layers_find(side->ad, term->key), side)
                : UNDEFINED_VALUE;
}

static inline struct value evaluate_operand(struct evaluator *evaluator, const struct term *term)
{
    if (evaluator->witness) {
        return witness_term(evaluator, term);
    }
    if (term->kind == TERM_SELECTION) {
        return evaluate_selection(evaluator, term);
    }
    return term->kind == TERM_LITERAL ? term->literal : term_value(evaluator, term);
}

OUT_OF_LINE static struct value evaluate_logic(struct evaluator *evaluator,
                                               const struct term *chain)
{
    enum operation operation = chain->children[1].joined_by;
    bool deciding = operation == OPERATION_OR; /* The truth that ends the chain early. */
    struct value result = BOOLEAN_VALUE(!deciding);
    for (size_t i = 0; i < chain->count; i++) {
        struct value operand = evaluate_operand(evaluator, &chain->children[i]);
        result = result.type == VALUE_BOOLEAN && operand.type == VALUE_BOOLEAN
                     ? operand
                     : operation_apply(operation, result, operand);
        if (result.type == VALUE_BOOLEAN && result.boolean == deciding) {
            break;
        }
    }
    return result;
}

OUT_OF_LINE static struct value evaluate_chain(struct evaluator *evaluator,
                                               const struct term *chain)
{
    struct value left = evaluate_operand(evaluator, chain->children);
    for (size_t i = 1; i < chain->count; i++) {
        const struct term *term = &chain->children[i];
        struct value right = evaluate_operand(evaluator, term);
        if (left.type == VALUE_INTEGER && right.type == VALUE_INTEGER &&
            operation_is_comparison(term->joined_by)) {
            left = operation_compare(term->joined_by, COMPARE(left.integer, right.integer));
            continue;
        }
        /* Comparing long strings is work. A literal's length is in its weight already. */
        if (right.type == VALUE_STRING && term->kind != TERM_LITERAL &&
            !evaluator_spend(evaluator, strlen(right.string) / 16)) {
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
    return evaluate_operand(evaluator, &branches[!value_is_true(condition)]);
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
        return evaluate_name(evaluator, term);
    case TERM_SELECTION:
        return evaluate_selection(evaluator, term);
    case TERM_ROOT_NAME:
        return evaluate_reference(evaluator, term);
    case TERM_CHAIN:
        return term->children[1].joined_by <= OPERATION_AND ? evaluate_logic(evaluator, term)
                                                            : evaluate_chain(evaluator, term);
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
