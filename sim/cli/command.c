#include "sim/cli/command.h"

#include "proto/base/spelling.h"
#include "sim/cli/tool_flags.h"

#include <getopt.h>
#include <stdio.h>

/* getopt_long returns this plus a flag's index, clear of every letter. */
enum {
    FIRST_FLAG_CODE = 256,
    OPERAND_CODE = 1
};

void command_print_help(const struct command *command, const char *prefix)
{
    printf("Usage: %s%s%s%s%s\n\n%s.\n\n", prefix, command->name, command->flags ? " [FLAGS]" : "",
           command->operands[0] ? " " : "", command->operands, command->summary);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        struct text label = {0};
        if (flag->letter) {
            text_format(&label, "-%c, ", flag->letter);
        }
        text_format(&label, "%s%s %s", command->in_tool_style ? "-" : "--", flag->name,
                    flag->value ? flag->value : "");
        printf("  %-26s %s\n", text_string(&label), flag->help);
        text_free(&label);
    }
    if (command->in_tool_style && command->flags) {
        puts("\nA flag takes one dash or two, and may be cut short.");
    }
    printf("%sExamples:\n%s", command->flags ? "\n" : "", command->examples);
}

struct getopt_tables {
    ARRAY(struct option) options;
    struct text letters;
};

static void make_tables(const struct command *command, struct getopt_tables *tables)
{
    /* `-` keeps operands in order whatever the environment says; `:` tells a missing value apart.
     */
    text_append(&tables->letters, "-:h");
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        int code = FIRST_FLAG_CODE + (int)(flag - command->flags);
        ARRAY_PUSH(tables->options, (struct option){flag->name, flag->value != NULL, NULL, code});
        if (flag->letter) {
            text_format(&tables->letters, "%c%s", flag->letter, flag->value ? ":" : "");
        }
    }
    ARRAY_PUSH(tables->options, (struct option){"help", no_argument, NULL, 'h'});
    ARRAY_PUSH(tables->options, (struct option){0});
}

static const struct flag *flag_for_code(const struct command *command, int code)
{
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        if (code == flag->letter || code == FIRST_FLAG_CODE + (flag - command->flags)) {
            return flag;
        }
    }
    return NULL;
}

static void describe_bad_flag(const struct command *command, int code, const char *word,
                              struct error *error)
{
    const struct flag *known = optopt ? flag_for_code(command, optopt) : NULL;
    if (known) {
        error_set(error, NOWHERE, "--%s %s value", known->name,
                  code == ':' ? "needs a" : "takes no");
        return;
    }
    error_set(error, NOWHERE, "%s has no flag %s", command->name, word);
    struct suggestion suggestion = {.typed = word + strspn(word, "-")};
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        suggestion_offer(&suggestion, flag->name);
    }
    if (suggestion.best) {
        error_set_remedy(error, "Did you mean --%s?", suggestion.best);
    }
}

static bool check_operand_count(const struct command *command, const word_list *operands,
                                struct error *error)
{
    if (operands->count < command->fewest_operands) {
        return FAIL(error, NOWHERE, "%s needs %s", command->name, command->operands);
    }
    if (operands->count > command->most_operands) {
        return FAIL(error, NOWHERE, "%s did not expect \"%s\"", command->name,
                    operands->items[command->most_operands]);
    }
    return true;
}

static bool parse_with_getopt(const struct command *command, int count, char **words,
                              struct arguments *arguments, bool *wants_help, struct error *error)
{
    struct getopt_tables tables = {0};
    make_tables(command, &tables);
    bool parsed = true;
    optind = 0; /* Has getopt forget any earlier line. */
    while (parsed) {
        int next = optind ? optind : 1;
        const char *word = next < count ? words[next] : "";
        int code = getopt_long(count, words, tables.letters.bytes, tables.options.items, NULL);
        const struct flag *flag = flag_for_code(command, code);
        if (code == -1) {
            break;
        }
        if (flag) {
            ARRAY_PUSH(arguments->flags, (struct given_flag){flag, optarg ? optarg : "", NULL});
        } else if (code == OPERAND_CODE) {
            ARRAY_PUSH(arguments->operands, optarg);
        } else if (code == 'h') {
            *wants_help = true;
        } else {
            describe_bad_flag(command, code, word, error);
            parsed = false;
        }
    }
    for (; optind < count; optind++) {
        ARRAY_PUSH(arguments->operands, words[optind]);
    }
    ARRAY_FREE(tables.options);
    text_free(&tables.letters);
    return parsed;
}

bool command_parse(const struct command *command, int count, char **words,
                   struct arguments *arguments, bool *wants_help, struct error *error)
{
    arguments->command = command;
    bool parsed = command->in_tool_style
                      ? tool_flags_parse(command, count, words, arguments, wants_help, error)
                      : parse_with_getopt(command, count, words, arguments, wants_help, error);
    return parsed && (*wants_help || check_operand_count(command, &arguments->operands, error));
}

void arguments_free(struct arguments *arguments)
{
    ARRAY_FREE(arguments->flags);
    ARRAY_FREE(arguments->operands);
}

enum exit_status command_invoke(const struct command *command, int count, char **words)
{
    struct arguments arguments = {0};
    struct error error = {0};
    bool wants_help = false;
    enum exit_status status = EXIT_DONE;
    if (!command_parse(command, count, words, &arguments, &wants_help, &error)) {
        if (!error.remedy[0]) {
            error_set_remedy(&error, "See `flocksim %s --help`.", command->name);
        }
        status = report_error(&error);
    } else if (wants_help) {
        command_print_help(command, "flocksim ");
    } else {
        status = command->run(&arguments);
    }
    arguments_free(&arguments);
    return status;
}

void flag_values(const struct arguments *arguments, const char *name, word_list *values)
{
    ARRAY_EACH (given, arguments->flags) {
        if (strcmp(given->flag->name, name) == 0) {
            ARRAY_PUSH(*values, given->value);
        }
    }
}

const char *flag_value(const struct arguments *arguments, const char *name)
{
    word_list values = {0};
    flag_values(arguments, name, &values);
    const char *last = values.count ? ARRAY_LAST(values) : NULL;
    ARRAY_FREE(values);
    return last;
}

bool flag_given(const struct arguments *arguments, const char *name)
{
    return flag_value(arguments, name) != NULL;
}
