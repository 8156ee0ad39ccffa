/* Functions of a job's arguments, environment and user.
 * Version 1 of the arguments has no quoting; version 2 quotes with ' and doubles one inside. */
#include "proto/classad/builtin.h"

#define BLANKS " \t\n\r"

/* False if a quote is never closed. */
static bool split_words(struct evaluator *evaluator, const char *at, bool quoting,
                        value_array *words)
{
    bool quoted = false;
    for (at += strspn(at, BLANKS); *at && !evaluator->failure; at += strspn(at, BLANKS)) {
        struct text word = {0};
        for (; *at && (quoted || !strchr(BLANKS, *at)); at++) {
            if (!quoting || *at != '\'') {
                text_append_character(&word, *at);
            } else if (quoted && at[1] == '\'') {
                text_append_character(&word, *at++);
            } else {
                quoted = !quoted;
            }
        }
        ARRAY_PUSH(*words, evaluator_take_text(evaluator, &word));
    }
    return !quoted && !evaluator->failure;
}

/* Quotes only the runs of characters that need it. */
static void append_quoted_word(const char *word, struct text *out)
{
    text_append(out, out->length ? " " : "");
    text_append(out, word[0] ? "" : "''");
    bool quoted = false;
    for (; *word; word++) {
        if (quoted != (strchr(BLANKS "'", *word) != NULL)) {
            quoted = !quoted;
            text_append(out, "'");
        }
        text_append(out, *word == '\'' ? "'" : "");
        text_append_character(out, *word);
    }
    text_append(out, quoted ? "'" : "");
}

static int version_asked(const struct call *call)
{
    return call->count > 1 ? (int32_t)call->arguments[1].integer : 2;
}

static struct value arguments_to_list(const struct call *call)
{
    int version = version_asked(call);
    value_array words = {0};
    if ((version == 1 || version == 2) &&
        split_words(call->evaluator, call->arguments[0].string, version == 2, &words)) {
        return evaluator_take_list(call->evaluator, &words, true);
    }
    ARRAY_FREE(words);
    return ERROR_VALUE;
}

static struct value list_to_arguments(const struct call *call)
{
    int version = version_asked(call);
    if (version != 1 && version != 2) {
        return ERROR_VALUE;
    }
    const struct list *list = call->arguments[0].list;
    struct text line = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *word = value_to_string(evaluate_item(call->evaluator, list, i), NULL);
        if (!word || !evaluator_spend(call->evaluator, strlen(word)) ||
            (version == 1 && strpbrk(word, BLANKS))) {
            text_free(&line);
            return ERROR_VALUE;
        }
        if (version == 1) {
            text_format(&line, "%s%s", line.length ? " " : "", word);
        } else {
            append_quoted_word(word, &line);
        }
    }
    return evaluator_take_text(call->evaluator, &line);
}

struct variable {
    const char *setting; /* NAME=value */
    size_t name_length;
    size_t place;
};

static int compare_variable_names(const struct variable *one, const struct variable *other)
{
    size_t shorter = one->name_length < other->name_length ? one->name_length : other->name_length;
    int order = strncmp(one->setting, other->setting, shorter);
    return order ? order : COMPARE(one->name_length, other->name_length);
}

static int compare_latest_first(const void *one, const void *other)
{
    const struct variable *left = one;
    const struct variable *right = other;
    int order = compare_variable_names(left, right);
    return order ? order : COMPARE(right->place, left->place);
}

/* Sorted by name, with the last setting of each. A $$() macro may stand in for a setting.
 * Frees the settings. */
static struct value take_environment(struct evaluator *evaluator, value_array *settings, bool valid)
{
    ARRAY(struct variable) variables = {0};
    ARRAY_EACH (item, *settings) {
        const char *setting = value_to_string(*item, "");
        size_t length = strcspn(setting, "=");
        valid &= length > 0 && (setting[length] || strstr(setting, "$$"));
        ARRAY_PUSH(variables, (struct variable){setting, length, variables.count});
    }
    ARRAY_SORT(variables, compare_latest_first);
    struct text line = {0};
    ARRAY_EACH (variable, variables) {
        if (variable == variables.items || compare_variable_names(variable - 1, variable) != 0) {
            append_quoted_word(variable->setting, &line);
        }
    }
    ARRAY_FREE(variables);
    ARRAY_FREE(*settings);
    struct value environment = evaluator_take_text(evaluator, &line);
    return valid ? environment : ERROR_VALUE;
}

/* Settings end at a semicolon, or at a mark that the text names by starting with it. */
static struct value upgrade_environment(const struct call *call)
{
    const char *at = call->arguments[0].string;
    char ends[] = ";\n";
    if (*at && strchr("!#$%&*+,-/:;<>?@^`|~\x1f", *at)) {
        ends[0] = *at++;
    }
    value_array settings = {0};
    while (*at && !call->evaluator->failure) {
        at += strspn(at, BLANKS);
        size_t length = strcspn(at, ends);
        if (length) {
            ARRAY_PUSH(settings, evaluator_string(call->evaluator, at, length));
        }
        at += length + (at[length] != '\0');
    }
    return take_environment(call->evaluator, &settings, true);
}

static struct value merge_environments(const struct call *call)
{
    value_array settings = {0};
    bool valid = true;
    for (size_t i = 0; i < call->count && valid; i++) {
        struct value given = evaluate_term(call->evaluator, &call->term->children[i]);
        valid =
            given.type == VALUE_UNDEFINED ||
            (given.type == VALUE_STRING && evaluator_spend(call->evaluator, strlen(given.string)) &&
             split_words(call->evaluator, given.string, true, &settings));
    }
    return take_environment(call->evaluator, &settings, valid);
}

/* As in a pool with no CLASSAD_USER_MAP knobs: no user is in any map. */
static struct value map_user(const struct call *call)
{
    bool any_error =
        call->arguments[0].type == VALUE_ERROR || call->arguments[1].type == VALUE_ERROR;
    return any_error ? ERROR_VALUE : call->arguments[3];
}

/* As in a pool where CLASSAD_ENABLE_USER_HOME is off, which is the default. */
static struct value user_home(const struct call *call)
{
    if (value_to_string(call->arguments[1], "")[0]) {
        return call->arguments[1];
    }
    enum value_type user = call->arguments[0].type;
    return user == VALUE_STRING || user == VALUE_UNDEFINED ? UNDEFINED_VALUE : ERROR_VALUE;
}

const struct builtin job_builtins[] = {
    {"argsToList", arguments_to_list, 1, 2, .types = "si"},
    {"listToArgs", list_to_arguments, 1, 2, .types = "li"},
    {"envV1ToV2", upgrade_environment, 1, 1, UNDEFINED_WINS, .types = "s"},
    {"mergeEnvironment", merge_environments, 0, ANY_NUMBER, .rule = UNEVALUATED},
    {"userMap", map_user, 2, 4, .types = "...."},
    {"userHome", user_home, 1, 2, .types = ".."},
    {0},
};
