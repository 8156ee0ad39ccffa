/* Finding a function, and checking its arguments. */
#include "proto/classad/builtin.h"

#include "proto/base/spelling.h"

#include <strings.h>

static const struct builtin *const families[] = {
    context_builtins, type_builtins,   number_builtins, string_builtins, string_list_builtins,
    list_builtins,    regexp_builtins, time_builtins,   job_builtins,
};

const struct builtin *builtin_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct builtin *builtin = families[i]; builtin->name; builtin++) {
            if (strcasecmp(builtin->name, name) == 0) {
                return builtin;
            }
        }
    }
    return NULL;
}

bool builtin_accepts(const struct builtin *builtin, size_t argument_count)
{
    return builtin && argument_count >= (size_t)builtin->fewest &&
           (builtin->most == ANY_NUMBER || argument_count <= (size_t)builtin->most);
}

bool builtin_is_volatile(const struct builtin *builtin, size_t argument_count)
{
    return builtin->volatility == VOLATILE || builtin->volatility == OPAQUE ||
           (builtin->volatility == VOLATILE_WITHOUT_ARGUMENTS && argument_count == 0);
}

static const char *nearest_name(const char *typed)
{
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const struct builtin *builtin = families[i]; builtin->name; builtin++) {
            suggestion_offer(&suggestion, builtin->name);
        }
    }
    return suggestion.best;
}

void builtin_describe_bad_call(const struct term *call, struct location where, struct error *error)
{
    const struct builtin *builtin = call->builtin;
    if (!builtin) {
        error_set(error, where, "there is no function %.60s(), so its value is error",
                  call->name->text);
        const char *nearest = nearest_name(call->name->text);
        if (nearest) {
            error_set_remedy(error, "Did you mean %s()?", nearest);
        }
        return;
    }
    error_set(error, where, "%s() cannot take %u argument%s, so its value is error", builtin->name,
              call->count, call->count == 1 ? "" : "s");
    if (builtin->fewest == builtin->most) {
        error_set_remedy(error, "Give it %d.", builtin->most);
    } else {
        error_set_remedy(error, "Give it from %d to %d.", builtin->fewest, builtin->most);
    }
}

static bool has_type(struct value value, char letter)
{
    return letter == '.' || (letter == 's' && value.type == VALUE_STRING) ||
           (letter == 'i' && value.type == VALUE_INTEGER) ||
           (letter == 'l' && value.type == VALUE_LIST);
}

struct value builtin_call(struct evaluator *evaluator, const struct term *term)
{
    const struct builtin *builtin = term->builtin;
    if (!builtin_accepts(builtin, term->count)) {
        return ERROR_VALUE;
    }
    struct call call = {evaluator, term, term->count, .variant = builtin->variant};
    bool any_undefined = false;
    bool any_error = false;
    bool any_wrong = false;
    for (size_t i = 0; i < call.count && builtin->rule != UNEVALUATED; i++) {
        struct value argument = evaluate_term(evaluator, &term->children[i]);
        call.arguments[i] = argument;
        any_undefined |= argument.type == VALUE_UNDEFINED;
        any_error |= argument.type == VALUE_ERROR;
        any_wrong |= !has_type(argument, builtin->types[i]);
        if (argument.type == VALUE_STRING && !evaluator->failure) {
            evaluator_spend(evaluator, strlen(argument.string));
        }
    }
    if (evaluator->failure || (any_error && builtin->rule == ERROR_WINS)) {
        return ERROR_VALUE;
    }
    if (any_undefined && builtin->rule != UNDEFINED_IS_WRONG) {
        return UNDEFINED_VALUE;
    }
    return any_wrong ? ERROR_VALUE : builtin->apply(&call);
}
