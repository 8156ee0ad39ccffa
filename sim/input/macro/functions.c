/* The macro functions. An argument is mostly a macro's name, and stands for itself if there is no
 * such macro. The arguments end at the first closing parenthesis, wherever that is. */
#include "proto/classad/unparse.h"
#include "sim/input/macro/call.h"
#include "sim/input/macro/format.h"

#include <inttypes.h>

static bool print(struct macro_call *call, const char *format, struct value value)
{
    return format_value(format, value, call->out) ||
           call_refuse(call, "the format does not suit it");
}

static bool function_int(struct macro_call *call)
{
    const char *format = cut_at(call->arguments, ',');
    struct value number;
    return call_load_number(call, call->arguments, VALUE_INTEGER, &number) &&
           print(call, format ? format : "%lld", number);
}

static bool function_real(struct macro_call *call)
{
    const char *format = cut_at(call->arguments, ',');
    size_t start = call->out->length;
    struct value number;
    if (!call_load_number(call, call->arguments, VALUE_REAL, &number) ||
        !print(call, format ? format : "%.16G", number)) {
        return false;
    }
    if (format && !strchr(text_string(call->out) + start, '.')) {
        text_append(call->out, ".0");
    }
    return true;
}

static bool function_string(struct macro_call *call)
{
    const char *format = cut_at(call->arguments, ',');
    if (!call_load(call, call->arguments)) {
        return false;
    }
    struct value result;
    if (!call_evaluate(call, &result) || result.type != VALUE_STRING) {
        result = STRING_VALUE(text_string(&call->value));
    }
    return print(call, format ? format : "%s", result);
}

static bool function_eval(struct macro_call *call)
{
    if (!call_load(call, call->arguments)) {
        return false;
    }
    struct value result;
    if (!call_evaluate(call, &result)) {
        /* What is no expression comes through only if it had a macro in it. */
        const char *raw = macro_lookup(call->expansion->scope, call->arguments);
        result =
            STRING_VALUE(strchr(raw ? raw : call->arguments, '$') ? text_string(&call->value) : "");
    }
    if (result.type == VALUE_STRING) {
        text_append(call->out, result.string);
    } else {
        value_unparse_in_style(result, STYLE_STRING, call->out);
    }
    return true;
}

static bool function_env(struct macro_call *call)
{
    const char *otherwise = cut_at(call->arguments, ':');
    const char *value = otherwise;
    const struct environment *environment = call->expansion->scope->environment;
    for (size_t index = 0; environment && index < environment->variables.count; index++) {
        if (strcmp(environment->variables.items[index].name, call->arguments) == 0) {
            value = environment->variables.items[index].value;
        }
    }
    if (!value && call->expansion->scope->uses) {
        call->expansion->scope->uses->unset_variable = string_intern(call->arguments);
    }
    text_append(call->out, value ? value : "UNDEFINED");
    return true;
}

/* A negative position counts from the end. The result lies between 0 and `length`. */
static size_t position_within(int64_t position, size_t length)
{
    position += position < 0 ? (int64_t)length : 0;
    if (position < 0) {
        return 0;
    }
    return (uint64_t)position < length ? (size_t)position : length;
}

static bool function_substr(struct macro_call *call)
{
    char *start_argument = cut_at(call->arguments, ',');
    const char *length_argument = cut_at(start_argument, ',');
    if (!start_argument) {
        return call_refuse(call, "the start is missing");
    }
    struct value start;
    struct value length = INTEGER_VALUE(INT64_MAX);
    if (!call_load_number(call, start_argument, VALUE_INTEGER, &start) ||
        (length_argument && !call_load_number(call, length_argument, VALUE_INTEGER, &length))) {
        return false;
    }
    if (!macro_lookup(call->expansion->scope, call->arguments)) {
        return true;
    }
    if (!call_load(call, call->arguments)) {
        return false;
    }
    size_t offset = position_within(start.integer, call->value.length);
    text_append_bytes(call->out, text_string(&call->value) + offset,
                      position_within(length.integer, call->value.length - offset));
    return true;
}

static struct span item_at(const char *list, const char *separators, uint64_t index)
{
    struct span item;
    while (span_next_item(&list, separators, &item) && index > 0) {
        index--;
    }
    return item;
}

/* The macro that a list of one item names; NULL if there is none. */
static const char *named_list(struct macro_call *call, const char *list)
{
    const char *name = count_items(list, ",") == 1 ? span_intern(item_at(list, ",", 0)) : NULL;
    return name && macro_lookup(call->expansion->scope, name) ? name : NULL;
}

static bool append_item(struct macro_call *call, struct span item)
{
    text_append_bytes(call->out, item.start, item.length);
    return true;
}

static const char NO_SUCH_ITEM[] = "the list has no item at that index";

static bool choose_from_macro(struct macro_call *call, const char *argument, uint64_t index)
{
    const char *name = named_list(call, argument);
    if (!name) {
        return call_refuse(call, "no macro has the name of the list");
    }
    if (!call_load(call, name)) {
        return false;
    }
    struct span item = item_at(text_string(&call->value), ",", index);
    return item.length ? append_item(call, item) : call_refuse(call, NO_SUCH_ITEM);
}

static bool function_choice(struct macro_call *call)
{
    char *list = cut_at(call->arguments, ',');
    struct value index;
    if (!list) {
        return call_refuse(call, "the list is missing");
    }
    if (!call_load_number(call, span_intern(span_trim(span_of(call->arguments))), VALUE_INTEGER,
                          &index)) {
        return false;
    }
    if (!strchr(list, ',') || count_items(list, ",") == 1) {
        return choose_from_macro(call, list, (uint64_t)index.integer);
    }
    /* In a list that is written out, a blank item counts. */
    char *rest = NULL;
    char *item = strtok_r(list, ",", &rest);
    for (uint64_t passed = 0; item && passed < (uint64_t)index.integer; passed++) {
        item = strtok_r(NULL, ",", &rest);
    }
    return item ? append_item(call, span_trim(span_of(item))) : call_refuse(call, NO_SUCH_ITEM);
}

static bool function_random_choice(struct macro_call *call)
{
    const char *name = named_list(call, call->arguments);
    if (name && !call_load(call, name)) {
        return false;
    }
    const char *list = name ? text_string(&call->value) : call->arguments;
    const char *separators = name ? "," BLANKS : ",";
    size_t count = count_items(list, separators);
    if (count == 0) {
        return call_refuse(call, "there is nothing to choose from");
    }
    return append_item(call, item_at(list, separators, call_draw(call, count)));
}

static bool function_random_integer(struct macro_call *call)
{
    int64_t numbers[] = {0, 0, 1}; /* Lowest, highest and step. */
    const char *rest = call->arguments;
    size_t count = 0;
    for (struct span item; count < COUNT_OF(numbers) && span_next_item(&rest, ",", &item);) {
        char *end = NULL;
        numbers[count++] = strtoll(item.start, &end, 10);
        if (end == item.start) {
            return call_refuse(call, "it takes whole numbers, written out");
        }
    }
    if (count < 2 || numbers[0] > numbers[1] || numbers[2] < 1) {
        return call_refuse(call, "no number lies in that range");
    }
    uint64_t step = (uint64_t)numbers[2];
    uint64_t steps = ((uint64_t)numbers[1] - (uint64_t)numbers[0]) / step;
    text_format(call->out, "%" PRId64,
                (int64_t)((uint64_t)numbers[0] + call_draw(call, steps + 1) * step));
    return true;
}

static bool append_part(struct macro_call *call, struct span options, const char *suffix)
{
    if (!call_load(call, call->arguments)) {
        return false;
    }
    append_filename_part(text_string(&call->value), options, suffix, call->expansion->scope->folder,
                         call->out);
    return true;
}

static bool function_filename(struct macro_call *call)
{
    struct span name = call->reference->function;
    return append_part(call, (struct span){name.start + 1, name.length - 1}, NULL);
}

static bool function_basename(struct macro_call *call)
{
    const char *suffix = cut_at(strrchr(call->arguments, ','), ',');
    return append_part(call, span_of("nx"), suffix ? skip_blanks(suffix) : NULL);
}

static bool function_dirname(struct macro_call *call)
{
    return append_part(call, span_of("p"), NULL);
}

static const struct function {
    const char *name; /* In capitals only. */
    bool (*run)(struct macro_call *call);
    const char *usage;
} FUNCTIONS[] = {
    {"F", function_filename, ""},
    {"BASENAME", function_basename, ""},
    {"DIRNAME", function_dirname, ""},
    {"ENV", function_env, ""},
    {"EVAL", function_eval, ""},
    {"INT", function_int,
     "Write $INT(NAME) or $INT(NAME,%d). In NAME, refer to other macros as $(X)."},
    {"REAL", function_real,
     "Write $REAL(NAME) or $REAL(NAME,%.2f). In NAME, refer to other macros as $(X)."},
    {"STRING", function_string, "Write $STRING(NAME) or $STRING(NAME,%s)."},
    {"SUBSTR", function_substr, "Write $SUBSTR(NAME,START) or $SUBSTR(NAME,START,LENGTH)."},
    {"CHOICE", function_choice,
     "Write $CHOICE(INDEX,A,B,...) or $CHOICE(INDEX,LIST). The first is 0."},
    {"RANDOM_CHOICE", function_random_choice, "Write $RANDOM_CHOICE(A,B,...)."},
    {"RANDOM_INTEGER", function_random_integer, "Write $RANDOM_INTEGER(LOWEST,HIGHEST[,STEP])."},
};

static const struct function *find_function(struct span name)
{
    name.length = is_filename_function(name) ? 1 : name.length;
    for (size_t index = 0; index < COUNT_OF(FUNCTIONS); index++) {
        if (strncmp(FUNCTIONS[index].name, name.start, name.length) == 0 &&
            FUNCTIONS[index].name[name.length] == '\0') {
            return &FUNCTIONS[index];
        }
    }
    return NULL;
}

bool is_macro_function(struct span name)
{
    return find_function(name) != NULL;
}

bool call_macro_function(struct expansion *expansion, const struct macro_reference *reference,
                         struct text *out)
{
    const struct function *function = find_function(reference->function);
    struct text arguments = {0};
    text_append_bytes(&arguments, reference->body.start, reference->body.length);
    struct macro_call call = {.expansion = expansion,
                              .reference = reference,
                              .usage = function->usage,
                              .arguments = text_take(&arguments),
                              .out = out};
    bool fine = function->run(&call);
    if (call.evaluator) {
        evaluator_destroy(call.evaluator);
    }
    expression_release(call.expression);
    text_free(&call.value);
    free(call.arguments);
    return fine;
}
