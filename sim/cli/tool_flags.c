#include "sim/cli/tool_flags.h"

#include "proto/base/name.h"
#include "proto/base/spelling.h"

#include <ctype.h>

struct words_left {
    char **next;
    char **end;
};

bool is_tool_flag(const char *text)
{
    return text[0] == '-' && (isalpha((unsigned char)text[1]) || text[1] == '-');
}

static bool starts_with(const char *name, const char *typed)
{
    return typed[0] && strncmp(name, typed, strlen(typed)) == 0;
}

static const char *without_alias(const struct command *command, const char *typed)
{
    for (const struct flag_alias *alias = command->aliases; alias && alias->typed; alias++) {
        if (strcmp(alias->typed, typed) == 0) {
            return alias->name;
        }
    }
    return typed;
}

/* What to do about a flag that only the real tool has; NULL if it is none of those. */
static const char *stand_in_for(const char *typed)
{
    static const char *const STAND_INS[][2] = {
        {"better-analyze", "`why` explains a job, or a whole run."},
        {"analyze", "`why` explains a job, or a whole run."},
        {"format", "Choose the values with -af, as in -af:h Name Cpus."},
        {"print-format", "Choose the values with -af, as in -af:h Name Cpus."},
        {"state", "Use -af:h Name State Activity EnteredCurrentState."},
        {"offline", "Use -constraint Offline."},
        {"jsonl", "Use -json."},
    };
    const size_t fewest_letters = 3;
    for (size_t i = 0; strlen(typed) >= fewest_letters && i < COUNT_OF(STAND_INS); i++) {
        if (starts_with(STAND_INS[i][0], typed)) {
            return STAND_INS[i][1];
        }
    }
    return NULL;
}

static const struct flag *find_flag(const struct command *command, const char *typed,
                                    struct error *error)
{
    const struct flag *found = NULL;
    size_t fitting = 0;
    struct text candidates = {0};
    struct suggestion suggestion = {.typed = typed};
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        if (strcmp(flag->name, typed) == 0) {
            text_free(&candidates);
            return flag;
        }
        if (starts_with(flag->name, typed)) {
            text_format(&candidates, "%s-%s", fitting++ ? " or " : "", flag->name);
            found = flag;
        }
        suggestion_offer(&suggestion, flag->name);
    }
    if (fitting > 1) {
        error_set(error, NOWHERE, "-%s could be %s", typed, text_string(&candidates));
    } else if (!fitting) {
        error_set(error, NOWHERE, "%s has no flag -%s", command->name, typed);
        if (command->aliases && stand_in_for(typed)) {
            error_set_remedy(error, "%s", stand_in_for(typed));
        } else if (suggestion.best) {
            error_set_remedy(error, "Did you mean -%s?", suggestion.best);
        }
    }
    text_free(&candidates);
    return fitting == 1 ? found : NULL;
}

const struct flag *tool_flag_awaiting(const struct command *command, const char *word)
{
    struct error unknown;
    const char *typed = without_alias(command, word + strspn(word, "-"));
    const struct flag *flag = is_tool_flag(word) ? find_flag(command, typed, &unknown) : NULL;
    return flag && flag->value ? flag : NULL;
}

static bool takes_many(const struct flag *flag)
{
    return flag->value && strstr(flag->value, "...");
}

/* `attached` is what follows the name in the same word: nothing, `=VALUE` or `:MODIFIERS`. */
static bool take_values(const struct flag *flag, const char *attached, struct words_left *words,
                        struct arguments *arguments, struct error *error)
{
    struct given_flag given = {flag, "", *attached == ':' ? attached + 1 : NULL};
    if (given.modifiers && !takes_many(flag)) {
        return FAIL(error, NOWHERE, "-%s takes nothing after a colon", flag->name);
    }
    if (*attached == '=' || !flag->value) {
        given.value = *attached ? attached + 1 : "";
        ARRAY_PUSH(arguments->flags, given);
        return flag->value || !*attached || FAIL(error, NOWHERE, "-%s takes no value", flag->name);
    }
    size_t taken = 0;
    while (words->next < words->end && (takes_many(flag) ? !is_tool_flag(*words->next) : !taken)) {
        given.value = *words->next++;
        ARRAY_PUSH(arguments->flags, given);
        taken++;
    }
    return taken || FAIL(error, NOWHERE, "-%s needs %s", flag->name, flag->value);
}

bool tool_flags_parse(const struct command *command, int count, char **words,
                      struct arguments *arguments, bool *wants_help, struct error *error)
{
    struct words_left left = {words + 1, words + count};
    bool flags_ended = false;
    while (left.next < left.end) {
        const char *word = *left.next++;
        if (flags_ended || !is_tool_flag(word)) {
            ARRAY_PUSH(arguments->operands, word);
            continue;
        }
        const char *name = word + (word[1] == '-' ? 2 : 1);
        size_t length = strcspn(name, ":=");
        const char *typed = without_alias(command, name_intern_bytes(name, length)->text);
        if (!*name) {
            flags_ended = true;
        } else if (starts_with("help", typed)) {
            *wants_help = true;
        } else {
            const struct flag *flag = find_flag(command, typed, error);
            if (!flag || !take_values(flag, name + length, &left, arguments, error)) {
                return false;
            }
        }
    }
    return true;
}
