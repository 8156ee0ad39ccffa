/* Functions of strings that hold lists, such as "a, b, c". */
#include "proto/classad/builtin.h"
#include "proto/classad/pattern.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <strings.h>

#define USUAL_DELIMITERS ", "
#define MEMBER_DELIMITERS ", \t\r\n"

/* Walks the items of a list without copying them. Empty items are skipped. */
struct items {
    const char *rest;
    bool trims; /* Whether white space around an item is left out. */
    bool is_delimiter[UCHAR_MAX + 1];
    const char *start; /* Of the item in hand. */
    size_t length;
};

static struct items items_of(const char *list, const char *delimiters, bool trims)
{
    struct items items = {.rest = list, .trims = trims};
    for (; *delimiters; delimiters++) {
        items.is_delimiter[(unsigned char)*delimiters] = true;
    }
    return items;
}

static bool next_item(struct items *items)
{
    const unsigned char *at = (const unsigned char *)items->rest;
    while (items->is_delimiter[*at] || (items->trims && isspace(*at))) {
        at++;
    }
    const unsigned char *start = at;
    while (*at && !items->is_delimiter[*at]) {
        at++;
    }
    items->rest = (const char *)at;
    while (items->trims && at > start && isspace(at[-1])) {
        at--;
    }
    items->start = (const char *)start;
    items->length = (size_t)(at - start);
    return items->length > 0;
}

/* Searches a copy of `list`, so that the caller's stays at its start. */
static bool holds(struct items list, const char *wanted, size_t length, bool ignores_case)
{
    while (next_item(&list)) {
        if (list.length == length && (ignores_case ? strncasecmp(list.start, wanted, length)
                                                   : strncmp(list.start, wanted, length)) == 0) {
            return true;
        }
    }
    return false;
}

static struct value count_items(const struct call *call)
{
    struct items items = items_of(call->arguments[0].string,
                                  value_to_string(call->arguments[1], USUAL_DELIMITERS), true);
    int64_t count = 0;
    while (next_item(&items)) {
        count++;
    }
    return INTEGER_VALUE(count);
}

/* False unless the item starts with a number. */
static bool read_number(const struct items *items, double *number, bool *is_real)
{
    char *item = strndup(items->start, items->length);
    if (!item) {
        memory_exhausted();
    }
    struct value real = convert_to_real(STRING_VALUE(item));
    *number = real.real;
    *is_real |= strspn(item, "+-0123456789") < items->length;
    free(item);
    return real.type == VALUE_REAL;
}

/* HTCondor starts a minimum at the largest float, and a maximum at the smallest one above 0. */
static struct value summarize(const struct call *call)
{
    static const double starts[] = {[SUMMARY_LEAST] = FLT_MAX, [SUMMARY_GREATEST] = FLT_MIN};
    struct items items = items_of(call->arguments[0].string,
                                  value_to_string(call->arguments[1], USUAL_DELIMITERS), true);
    bool adds = call->variant == SUMMARY_SUM || call->variant == SUMMARY_AVERAGE;
    double result = starts[call->variant];
    bool is_real = false;
    size_t count = 0;
    for (; next_item(&items); count++) {
        double number = 0;
        if (!read_number(&items, &number, &is_real)) {
            return ERROR_VALUE;
        }
        if (adds) {
            result += number;
        } else if (call->variant == SUMMARY_LEAST ? number < result : number > result) {
            result = number;
        }
    }
    if (count == 0) {
        return adds ? REAL_VALUE(0) : UNDEFINED_VALUE;
    }
    result /= call->variant == SUMMARY_AVERAGE ? (double)count : 1;
    return is_real ? REAL_VALUE(result) : INTEGER_VALUE(real_to_int64(result));
}

/* For membership, one undefined string counts as empty. Returns true, undefined or error. */
static struct value check_membership_arguments(const struct call *call)
{
    for (size_t i = 0; i < call->count; i++) {
        if (call->arguments[i].type != VALUE_STRING && call->arguments[i].type != VALUE_UNDEFINED) {
            return ERROR_VALUE;
        }
    }
    return call->arguments[0].type == VALUE_STRING || call->arguments[1].type == VALUE_STRING
               ? BOOLEAN_VALUE(true)
               : UNDEFINED_VALUE;
}

static struct items membership_items(const struct call *call, size_t index)
{
    return items_of(value_to_string(call->arguments[index], ""),
                    value_to_string(call->arguments[2], MEMBER_DELIMITERS), true);
}

static struct value member(const struct call *call)
{
    struct value usable = check_membership_arguments(call);
    if (usable.type != VALUE_BOOLEAN) {
        return usable;
    }
    const char *wanted = value_to_string(call->arguments[0], "");
    return BOOLEAN_VALUE(holds(membership_items(call, 1), wanted, strlen(wanted), call->variant));
}

/* The empty string is a subset of anything, but a string of nothing but delimiters is not. */
static struct value subset(const struct call *call)
{
    struct value usable = check_membership_arguments(call);
    if (usable.type != VALUE_BOOLEAN) {
        return usable;
    }
    struct items wanted = membership_items(call, 0);
    struct items list = membership_items(call, 1);
    size_t search_steps = strlen(list.rest) / 4;
    bool found = !wanted.rest[0];
    while (next_item(&wanted) && evaluator_spend(call->evaluator, search_steps)) {
        found = holds(list, wanted.start, wanted.length, call->variant);
        if (!found) {
            break;
        }
    }
    return BOOLEAN_VALUE(found);
}

static struct value intersect(const struct call *call)
{
    const char *delimiters = value_to_string(call->arguments[2], "");
    delimiters = delimiters[0] ? delimiters : USUAL_DELIMITERS;
    struct items wanted = items_of(call->arguments[0].string, delimiters, false);
    struct items list = items_of(call->arguments[1].string, delimiters, false);
    size_t search_steps = strlen(list.rest) / 4;
    while (next_item(&wanted) && evaluator_spend(call->evaluator, search_steps)) {
        if (holds(list, wanted.start, wanted.length, false)) {
            return BOOLEAN_VALUE(true);
        }
    }
    return BOOLEAN_VALUE(false);
}

/* Unlike regexp(), this takes its options in either case. */
static struct value match_member(const struct call *call)
{
    const char *given = value_to_string(call->arguments[3], "");
    char options[] = "imsx";
    for (char *letter = options; *letter; letter++) {
        if (!strchr(given, *letter) && !strchr(given, toupper(*letter))) {
            *letter = ' ';
        }
    }
    struct pattern *pattern = pattern_compile(call->evaluator, call->arguments[0].string, options);
    if (!pattern) {
        return ERROR_VALUE;
    }
    struct items items = items_of(call->arguments[1].string,
                                  value_to_string(call->arguments[2], USUAL_DELIMITERS), true);
    struct value result = UNDEFINED_VALUE;
    while (!value_is_true(result) && next_item(&items)) {
        result = BOOLEAN_VALUE(pattern_search(pattern, items.start, items.length, 0, 0) > 0);
    }
    return result;
}

/* An empty item is kept only where a delimiter repeats the last one that was not white space. */
static struct value split(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    const char *start = call->arguments[0].string;
    struct items delimiters = items_of("", value_to_string(call->arguments[1], ", \t"), false);
    value_array pieces = {0};
    unsigned char last_delimiter = 0;
    for (const char *at = start; !evaluator->failure; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte && !delimiters.is_delimiter[byte]) {
            continue;
        }
        if (at > start || (byte && byte == last_delimiter)) {
            ARRAY_PUSH(pieces, evaluator_string(evaluator, start, (size_t)(at - start)));
        }
        if (!byte) {
            break;
        }
        last_delimiter = isspace(byte) ? last_delimiter : byte;
        start = at + 1;
    }
    return evaluator_take_list(evaluator, &pieces, true);
}

/* The variant is the half that gets a name with no @ in it. */
static struct value split_name(const struct call *call)
{
    const char *name = call->arguments[0].string;
    const char *sign = strchr(name, '@');
    value_array halves = {0};
    ARRAY_PUSH(halves, STRING_VALUE(""));
    ARRAY_PUSH(halves, STRING_VALUE(""));
    if (sign) {
        halves.items[0] = evaluator_string(call->evaluator, name, (size_t)(sign - name));
        halves.items[1].string = sign + 1;
    } else {
        halves.items[call->variant].string = name;
    }
    return evaluator_take_list(call->evaluator, &halves, true);
}

const struct builtin string_list_builtins[] = {
    {"stringListMember", member, 2, 3, .types = "...", .variant = false},
    {"stringListIMember", member, 2, 3, .types = "...", .variant = true},
    {"stringListSubsetMatch", subset, 2, 3, .types = "...", .variant = false},
    {"stringListISubsetMatch", subset, 2, 3, .types = "...", .variant = true},
    {"stringListsIntersect", intersect, 2, 3, ERROR_WINS, .types = "sss"},
    {"stringList_regexpMember", match_member, 2, 4, .types = "ssss"},
    {"stringListSize", count_items, 1, 2, .types = "ss"},
    {"stringListSum", summarize, 1, 2, .types = "ss", .variant = SUMMARY_SUM},
    {"stringListAvg", summarize, 1, 2, .types = "ss", .variant = SUMMARY_AVERAGE},
    {"stringListMin", summarize, 1, 2, .types = "ss", .variant = SUMMARY_LEAST},
    {"stringListMax", summarize, 1, 2, .types = "ss", .variant = SUMMARY_GREATEST},
    {"split", split, 1, 2, .types = "ss"},
    {"splitUserName", split_name, 1, 1, .types = "s", .variant = 0},
    {"splitSlotName", split_name, 1, 1, .types = "s", .variant = 1},
    {0},
};
