/* Functions that match regular expressions, and replace what they match. */
#include "proto/classad/builtin.h"
#include "proto/classad/pattern.h"

#include <ctype.h>

enum {
    KEEP_UNMATCHED = 1, /* The option f. */
    EVERY_MATCH = 2,    /* The option g. */
};

static struct value test_subject(const struct call *call, const char *subject)
{
    struct pattern *pattern = pattern_compile(call->evaluator, call->arguments[0].string,
                                              value_to_string(call->arguments[2], ""));
    if (!pattern) {
        return ERROR_VALUE;
    }
    int groups = pattern_search(pattern, subject, strlen(subject), 0, 0);
    return groups > 0 || groups == PCRE2_ERROR_NOMATCH ? BOOLEAN_VALUE(groups > 0) : ERROR_VALUE;
}

static struct value match(const struct call *call)
{
    return test_subject(call, call->arguments[1].string);
}

static struct value match_member(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    const struct list *list = call->arguments[1].list;
    struct value result = BOOLEAN_VALUE(false);
    for (size_t i = 0; i < list->count; i++) {
        struct value item =
            evaluate_contained(evaluator, &list->items[i], evaluator->current, list->home);
        if (item.type == VALUE_UNDEFINED) {
            result = item;
        } else if (item.type != VALUE_STRING || !evaluator_spend(evaluator, strlen(item.string))) {
            return ERROR_VALUE;
        } else if (value_is_true(test_subject(call, item.string))) {
            return BOOLEAN_VALUE(true);
        }
    }
    return result;
}

/* False if it names a group beyond the last that matched. */
static bool append_replacement(const struct call *call, const size_t *groups, int group_count,
                               struct text *out)
{
    const char *subject = call->arguments[1].string;
    for (const char *at = call->arguments[2].string; *at; at++) {
        const char *piece = at;
        size_t length = 1;
        if (at[0] == '\\' && isdigit((unsigned char)at[1])) {
            size_t group = (size_t)(*++at - '0');
            if (group >= (size_t)group_count) {
                return false;
            }
            size_t start = groups[2 * group];
            size_t end = groups[2 * group + 1];
            length = start < end ? end - start : 0;
            piece = length ? subject + start : "";
        }
        if (!evaluator_spend(call->evaluator, length + 1)) {
            return false;
        }
        text_append_bytes(out, piece, length);
    }
    return true;
}

static bool replace_matches(const struct call *call, struct pattern *pattern, int mode,
                            struct text *out)
{
    const char *subject = call->arguments[1].string;
    size_t length = strlen(subject);
    size_t done = 0;
    bool after_empty_match = false;
    do {
        uint32_t options = after_empty_match ? PCRE2_NOTEMPTY_ATSTART | PCRE2_ANCHORED : 0;
        int group_count = pattern_search(pattern, subject, length, done, options);
        if (group_count == PCRE2_ERROR_NOMATCH && after_empty_match) {
            /* HTCondor steps over a character here, and fails if there is none left. */
            if (done == length) {
                return false;
            }
            text_append_character(out, subject[done++]);
            after_empty_match = false;
            continue;
        }
        if (group_count == PCRE2_ERROR_NOMATCH) {
            break;
        }
        const size_t *groups = pattern_groups(pattern);
        if (group_count < 0 || groups[0] < done || groups[1] < groups[0]) {
            return false;
        }
        text_append_bytes(out, subject + done, mode & KEEP_UNMATCHED ? groups[0] - done : 0);
        if (!append_replacement(call, groups, group_count, out)) {
            return false;
        }
        done = groups[1];
        after_empty_match |= groups[0] == groups[1];
    } while (mode & EVERY_MATCH);
    text_append(out, mode & KEEP_UNMATCHED ? subject + done : "");
    return true;
}

static struct value substitute(const struct call *call)
{
    const char *options = value_to_string(call->arguments[3], "");
    int mode = call->variant | (strchr(options, 'f') ? KEEP_UNMATCHED : 0) |
               (strchr(options, 'g') ? EVERY_MATCH : 0);
    struct pattern *pattern = pattern_compile(call->evaluator, call->arguments[0].string, options);
    struct text result = {0};
    if (pattern && replace_matches(call, pattern, mode, &result)) {
        return evaluator_take_text(call->evaluator, &result);
    }
    text_free(&result);
    return ERROR_VALUE;
}

const struct builtin regexp_builtins[] = {
    {"regexp", match, 2, 3, ERROR_WINS, .types = "sss"},
    {"regexpMember", match_member, 2, 3, ERROR_WINS, .types = "sls"},
    {"regexps", substitute, 3, 4, ERROR_WINS, .types = "ssss"},
    {"replace", substitute, 3, 4, ERROR_WINS, "ssss", .variant = KEEP_UNMATCHED},
    {"replaceAll", substitute, 3, 4, ERROR_WINS, "ssss", .variant = KEEP_UNMATCHED | EVERY_MATCH},
    {0},
};
