/* Functions of lists. */
#include "proto/classad/builtin.h"

static struct value compare_item(struct evaluator *evaluator, const struct list *list, size_t index,
                                 enum operation operation, struct value other)
{
    struct value item = evaluate_item(evaluator, list, index);
    if (item.type == VALUE_STRING) {
        evaluator_spend(evaluator, strlen(item.string) / 16);
    }
    return operation_apply(operation, item, other);
}

static struct value member(const struct call *call)
{
    struct value wanted = call->arguments[0];
    struct value list = call->arguments[1];
    bool is_loose = call->variant == OPERATION_EQUAL;
    if (list.type == VALUE_UNDEFINED || (is_loose && wanted.type == VALUE_UNDEFINED)) {
        return UNDEFINED_VALUE;
    }
    if (list.type != VALUE_LIST || wanted.type == VALUE_LIST || wanted.type == VALUE_CLASSAD ||
        (is_loose && wanted.type == VALUE_ERROR)) {
        return ERROR_VALUE;
    }
    for (size_t i = 0; i < list.list->count; i++) {
        if (value_is_true(compare_item(call->evaluator, list.list, i, call->variant, wanted))) {
            return BOOLEAN_VALUE(true);
        }
    }
    return BOOLEAN_VALUE(false);
}

static struct value size(const struct call *call)
{
    struct value value = call->arguments[0];
    if (value.type == VALUE_STRING) {
        return INTEGER_VALUE((int64_t)strlen(value.string));
    }
    if (value.type == VALUE_LIST) {
        return INTEGER_VALUE((int64_t)value.list->count);
    }
    if (value.type != VALUE_CLASSAD) {
        return ERROR_VALUE;
    }
    attribute_list attributes = {0};
    ad_list_attributes(value.classad->ad, &attributes);
    size_t count = value.classad->record ? value.classad->record->count : attributes.count;
    evaluator_spend(call->evaluator, attributes.count);
    ARRAY_FREE(attributes);
    return INTEGER_VALUE((int64_t)count);
}

static struct value fold(enum summary summary, struct value so_far, struct value item)
{
    if (summary == SUMMARY_SUM || summary == SUMMARY_AVERAGE) {
        return operation_apply(OPERATION_PLUS, so_far, item);
    }
    bool wants_least = summary == SUMMARY_LEAST;
    /* The comparison brings both to one type, and the result keeps it. */
    if (item.type == VALUE_REAL || so_far.type == VALUE_REAL) {
        double next = value_to_real(item, 0);
        double best = value_to_real(so_far, 0);
        return REAL_VALUE((wants_least ? next < best : next > best) ? next : best);
    }
    int64_t next = value_to_integer(item, 0);
    int64_t best = value_to_integer(so_far, 0);
    return INTEGER_VALUE((wants_least ? next < best : next > best) ? next : best);
}

struct value list_summarize(struct evaluator *evaluator, const struct list *list,
                            enum summary summary)
{
    struct value result = summary >= SUMMARY_LEAST ? UNDEFINED_VALUE : INTEGER_VALUE(0);
    size_t counted = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct value item = evaluate_item(evaluator, list, i);
        if (value_is_number(item)) {
            result = counted++ ? fold(summary, result, item) : item;
        } else if (item.type != VALUE_UNDEFINED) {
            return ERROR_VALUE;
        }
    }
    return summary == SUMMARY_AVERAGE && counted
               ? operation_apply(OPERATION_DIVIDE, result, REAL_VALUE((double)counted))
               : result;
}

static struct value summarize(const struct call *call)
{
    return list_summarize(call->evaluator, call->arguments[0].list, call->variant);
}

bool builtin_is_summary(const struct builtin *builtin)
{
    return builtin->apply == summarize;
}

/* OPERATION_COUNT if the text names no comparison. `=?=` must be spelt `is` here. */
static enum operation comparison_named(const char *text)
{
    for (enum operation operation = OPERATION_IS; operation <= OPERATION_GREATER_OR_EQUAL;
         operation++) {
        const struct operation_syntax *syntax = &operation_syntax[operation];
        if (strcmp(text, syntax->word ? syntax->word : syntax->symbol) == 0) {
            return operation;
        }
    }
    return OPERATION_COUNT;
}

/* The variant says whether every item must pass. Each argument is checked before the next is
 * evaluated, and the first undefined comparison ends the search with false. */
static struct value compare_items(const struct call *call)
{
    const struct term *arguments = call->term->children;
    struct value name = evaluate_term(call->evaluator, &arguments[0]);
    enum operation operation = comparison_named(value_to_string(name, ""));
    if (operation == OPERATION_COUNT) {
        return name.type == VALUE_UNDEFINED ? name : ERROR_VALUE;
    }
    struct value list = evaluate_term(call->evaluator, &arguments[1]);
    if (list.type != VALUE_LIST) {
        return list.type == VALUE_UNDEFINED ? list : ERROR_VALUE;
    }
    struct value other = evaluate_term(call->evaluator, &arguments[2]);
    for (size_t i = 0; i < list.list->count; i++) {
        struct value passes = compare_item(call->evaluator, list.list, i, operation, other);
        if (passes.type == VALUE_UNDEFINED) {
            return BOOLEAN_VALUE(false);
        }
        if (passes.type == VALUE_ERROR || passes.boolean != call->variant) {
            return passes;
        }
    }
    return BOOLEAN_VALUE(call->variant);
}

const struct builtin list_builtins[] = {
    {"member", member, 2, 2, .types = "..", .variant = OPERATION_EQUAL},
    {"identicalMember", member, 2, 2, .types = "..", .variant = OPERATION_IS},
    {"size", size, 1, 1, UNDEFINED_WINS, .types = "."},
    {"sum", summarize, 1, 1, UNDEFINED_WINS, "l", .variant = SUMMARY_SUM},
    {"avg", summarize, 1, 1, UNDEFINED_WINS, "l", .variant = SUMMARY_AVERAGE},
    {"min", summarize, 1, 1, UNDEFINED_WINS, "l", .variant = SUMMARY_LEAST},
    {"max", summarize, 1, 1, UNDEFINED_WINS, "l", .variant = SUMMARY_GREATEST},
    {"anyCompare", compare_items, 3, 3, UNEVALUATED, .variant = false},
    {"allCompare", compare_items, 3, 3, UNEVALUATED, .variant = true},
    {0},
};
