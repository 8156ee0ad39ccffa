/* Functions that make, cut and compare strings. */
#include "proto/classad/builtin.h"

#include <ctype.h>
#include <strings.h>

/* False if there is nothing to append: `piece` is then undefined or error. */
static bool append_piece(struct evaluator *evaluator, struct value *piece, const char *separator,
                         struct text *out)
{
    *piece = convert_to_string(evaluator, *piece);
    if (piece->type != VALUE_STRING) {
        return false;
    }
    if (!evaluator_spend(evaluator, strlen(separator) + strlen(piece->string))) {
        *piece = ERROR_VALUE;
        return false;
    }
    text_append(out, separator);
    text_append(out, piece->string);
    return true;
}

static struct value concatenate(const struct call *call)
{
    struct text result = {0};
    for (size_t i = 0; i < call->count; i++) {
        struct value piece = evaluate_term(call->evaluator, &call->term->children[i]);
        if (!append_piece(call->evaluator, &piece, "", &result)) {
            text_free(&result);
            return piece;
        }
    }
    return evaluator_take_text(call->evaluator, &result);
}

/* Skips undefined pieces, and is undefined if they were all that it had. The separator comes only
 * after some text, so empty strings at the start vanish. */
static struct value join_items(struct evaluator *evaluator, struct value separator,
                               const struct list *items)
{
    separator = convert_to_string(evaluator, separator);
    if (separator.type == VALUE_ERROR) {
        return separator;
    }
    bool any_undefined = separator.type == VALUE_UNDEFINED;
    bool any_defined = false;
    struct text result = {0};
    for (size_t i = 0; i < items->count; i++) {
        struct value piece = evaluate_item(evaluator, items, i);
        if (append_piece(evaluator, &piece, result.length ? value_to_string(separator, "") : "",
                         &result)) {
            any_defined = true;
        } else if (piece.type == VALUE_UNDEFINED) {
            any_undefined = true;
        } else {
            text_free(&result);
            return piece;
        }
    }
    return any_undefined && !any_defined ? UNDEFINED_VALUE
                                         : evaluator_take_text(evaluator, &result);
}

/* join(list), join(separator, list) or join(separator, piece, ...). */
static struct value join(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    const struct term *arguments = call->term->children;
    if (call->count == 0) {
        return STRING_VALUE("");
    }
    struct value first = evaluate_term(evaluator, arguments);
    if (call->count == 1 && first.type == VALUE_LIST) {
        return join_items(evaluator, STRING_VALUE(""), first.list);
    }
    struct list pieces = {arguments + 1, call->count - 1, .home = evaluator->home};
    struct term evaluated;
    if (call->count == 2) {
        evaluated = (struct term){TERM_LITERAL, .literal = evaluate_term(evaluator, &arguments[1])};
        pieces.items = &evaluated;
        if (evaluated.literal.type == VALUE_LIST) {
            pieces = *evaluated.literal.list;
        }
    }
    return join_items(evaluator, first, &pieces);
}

static struct value change_case(const struct call *call)
{
    struct value string = convert_to_string(call->evaluator, call->arguments[0]);
    if (string.type != VALUE_STRING) {
        return string;
    }
    size_t length = strlen(string.string);
    char *changed = evaluator_allocate(call->evaluator, length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)string.string[i];
        changed[i] = (char)(call->variant ? toupper(byte) : tolower(byte));
    }
    return STRING_VALUE(changed);
}

static int64_t clamp(int64_t number, int64_t lowest, int64_t highest)
{
    if (number < lowest) {
        return lowest;
    }
    return number > highest ? highest : number;
}

/* A negative offset counts from the end; a negative length leaves that many off the end. */
static struct value substring(const struct call *call)
{
    const char *string = call->arguments[0].string;
    int64_t size = (int64_t)strlen(string);
    int64_t offset = (int32_t)call->arguments[1].integer;
    int64_t start = clamp(offset < 0 ? size + offset : offset, 0, size);
    int64_t length = call->count > 2 ? (int32_t)call->arguments[2].integer : size;
    int64_t end = clamp(length < 0 ? size + length : start + length, start, size);
    return evaluator_string(call->evaluator, string + start, (size_t)(end - start));
}

/* False unless every argument converts. */
static bool arguments_as_strings(const struct call *call, const char **strings)
{
    bool converted = true;
    for (size_t i = 0; i < call->count; i++) {
        struct value string = convert_to_string(call->evaluator, call->arguments[i]);
        strings[i] = value_to_string(string, "");
        converted &= string.type == VALUE_STRING;
    }
    return converted;
}

static struct value compare_strings(const struct call *call)
{
    const char *strings[2] = {"", ""};
    if (!arguments_as_strings(call, strings)) {
        return ERROR_VALUE;
    }
    int order = call->variant ? strcasecmp(strings[0], strings[1]) : strcmp(strings[0], strings[1]);
    return INTEGER_VALUE(COMPARE(order, 0));
}

static int count_digits(const char *text)
{
    return (int)strspn(text, "0123456789");
}

/* The zeros that pad a number; the last digit of 000 is not one of them. */
static int count_padding(const char *number)
{
    int zeros = (int)strspn(number, "0");
    return zeros - (zeros && zeros == count_digits(number));
}

/* Alphabetical order, except where the strings part inside a number. There, more padding comes
 * first, and of two unpadded numbers the shorter. HTCondor shows the size of the difference. */
static int version_order(const char *one, const char *other)
{
    size_t at = 0;
    size_t number = 0;
    for (; one[at] && one[at] == other[at]; at++) {
        number = isdigit((unsigned char)one[at]) ? number : at + 1;
    }
    int alphabetical = (signed char)one[at] - (signed char)other[at];
    int lengths[] = {count_digits(one + number), count_digits(other + number)};
    if (!lengths[0] || !lengths[1]) {
        return alphabetical;
    }
    int paddings[] = {count_padding(one + number), count_padding(other + number)};
    if (paddings[0] != paddings[1]) {
        return paddings[1] - paddings[0];
    }
    return paddings[0] || lengths[0] == lengths[1] ? alphabetical : lengths[0] - lengths[1];
}

static struct value compare_versions(const struct call *call)
{
    const char *versions[2] = {"", ""};
    return arguments_as_strings(call, versions)
               ? INTEGER_VALUE(version_order(versions[0], versions[1]))
               : ERROR_VALUE;
}

/* Alone among the functions, these give error unless their names are in the right case. */
static struct value test_versions(const struct call *call)
{
    if (strcmp(call->term->name->text, call->term->builtin->name) != 0) {
        return ERROR_VALUE;
    }
    return operation_apply(call->variant, compare_versions(call), INTEGER_VALUE(0));
}

static struct value version_in_range(const struct call *call)
{
    const char *versions[3] = {"", "", ""};
    if (call->arguments[1].type == VALUE_UNDEFINED || call->arguments[2].type == VALUE_UNDEFINED) {
        return UNDEFINED_VALUE;
    }
    if (!arguments_as_strings(call, versions)) {
        return ERROR_VALUE;
    }
    return BOOLEAN_VALUE(version_order(versions[1], versions[0]) <= 0 &&
                         version_order(versions[0], versions[2]) <= 0);
}

const struct builtin string_builtins[] = {
    {"strcat", concatenate, 0, ANY_NUMBER, .rule = UNEVALUATED},
    {"join", join, 0, ANY_NUMBER, .rule = UNEVALUATED},
    {"toLower", change_case, 1, 1, .types = ".", .variant = false},
    {"toUpper", change_case, 1, 1, .types = ".", .variant = true},
    {"substr", substring, 2, 3, UNDEFINED_WINS, .types = "sii"},
    {"strcmp", compare_strings, 2, 2, UNDEFINED_WINS, "..", .variant = false},
    {"stricmp", compare_strings, 2, 2, UNDEFINED_WINS, "..", .variant = true},
    {"versioncmp", compare_versions, 2, 2, UNDEFINED_WINS, .types = ".."},
    {"versionLT", test_versions, 2, 2, UNDEFINED_WINS, "..", .variant = OPERATION_LESS},
    {"versionLE", test_versions, 2, 2, UNDEFINED_WINS, "..", .variant = OPERATION_LESS_OR_EQUAL},
    {"versionEQ", test_versions, 2, 2, UNDEFINED_WINS, "..", .variant = OPERATION_EQUAL},
    {"versionGE", test_versions, 2, 2, UNDEFINED_WINS, "..", .variant = OPERATION_GREATER_OR_EQUAL},
    {"versionGT", test_versions, 2, 2, UNDEFINED_WINS, "..", .variant = OPERATION_GREATER},
    {"version_in_range", version_in_range, 3, 3, .types = "..."},
    {0},
};
