#include "sim/input/macro/call.h"

bool call_refuse(struct macro_call *call, const char *problem)
{
    const char *usage = call->usage;
    if (memchr(call->reference->body.start, '(', call->reference->body.length)) {
        usage = "A function's arguments end at the first ')'. Put the expression in a macro of its "
                "own, and give that macro's name.";
    }
    return expansion_fail(call->expansion, usage, "%.*s: %s", SPAN_FORMAT(call->reference->whole),
                          problem);
}

static bool refuse_value(struct macro_call *call, const char *wanted)
{
    struct text problem = {0};
    text_format(&problem, "'%s' is not %s", text_string(&call->value), wanted);
    call_refuse(call, text_string(&problem));
    text_free(&problem);
    return false;
}

char *cut_at(char *text, char separator)
{
    char *found = text ? strchr(text, separator) : NULL;
    if (found) {
        *found++ = '\0';
    }
    return found;
}

bool call_load(struct macro_call *call, const char *argument)
{
    text_truncate(&call->value, 0);
    return expand_argument(call->expansion, argument, &call->value);
}

uint64_t call_draw(struct macro_call *call, uint64_t bound)
{
    const struct macro_scope *scope = call->expansion->scope;
    if (scope->uses) {
        scope->uses->chance = true;
    }
    return scope->random ? random_below(scope->random, bound) : 0;
}

bool call_evaluate(struct macro_call *call, struct value *result)
{
    struct error ignored;
    expression_release(call->expression);
    call->expression = expression_parse(text_string(&call->value), NOWHERE, &ignored);
    if (!call->expression) {
        return false;
    }
    if (!call->evaluator) {
        bool by_chance = expression_is_volatile(call->expression);
        call->evaluator = evaluator_create(by_chance ? call_draw(call, UINT64_MAX) : 0);
        evaluator_set_time(call->evaluator, call->expansion->scope->unix_time);
    }
    *result = evaluate(call->evaluator, call->expression, NULL, NULL);
    if (evaluator_failure(call->evaluator)) { /* It may have used up a limit of its own. */
        call->expansion->effort += MOST_EFFORT / 4;
    }
    return true;
}

bool call_load_number(struct macro_call *call, const char *argument, enum value_type type,
                      struct value *number)
{
    if (!call_load(call, argument)) {
        return false;
    }
    const char *text = text_string(&call->value);
    char *end = NULL;
    *number = type == VALUE_INTEGER ? INTEGER_VALUE(strtoll(text, &end, 10))
                                    : REAL_VALUE(strtod(text, &end));
    if (end > text && !*skip_blanks(end)) {
        return true;
    }
    struct value result;
    if (!call_evaluate(call, &result) ||
        (result.type != VALUE_INTEGER && result.type != VALUE_REAL &&
         result.type != VALUE_BOOLEAN)) {
        return refuse_value(call, "a number");
    }
    *number = type == VALUE_INTEGER ? INTEGER_VALUE(value_to_integer(result, 0))
                                    : REAL_VALUE(value_to_real(result, 0));
    return true;
}
