/* A line typed in the shell: split into words, and read as flags in the style of HTCondor's tools.
 * No command is carried out. */
#include "sim/cli/tool_flags.h"
#include "sim/shell/line.h"
#include "tests/fuzz/harness.h"

/* It has each kind of flag, and two that start alike. */
static const struct command COMMAND = {
    .name = "q",
    .flags = (const struct flag[]){{.name = "long"},
                                   {.name = "compact"},
                                   {.name = "constraint", .value = "EXPR"},
                                   {.name = "autoformat", .value = "EXPR..."},
                                   {0}},
    .aliases = (const struct flag_alias[]){{"af", "autoformat"}, {0}},
};

static void read_flags(word_list *words)
{
    struct arguments arguments = {0};
    struct error error = {0};
    bool wants_help = false;
    if (!tool_flags_parse(&COMMAND, (int)words->count, (char **)words->items, &arguments,
                          &wants_help, &error)) {
        fuzz_check_refusal(&error);
    }
    if (arguments.flags.count + arguments.operands.count >= words->count) {
        fuzz_fail("%zu words made more arguments than that", words->count - 1);
    }
    ARRAY_EACH (word, *words) {
        tool_flag_awaiting(&COMMAND, *word);
    }
    ARRAY_FREE(arguments.flags);
    ARRAY_FREE(arguments.operands);
}

void fuzz_one(const char *text, const char *path)
{
    (void)path;
    if (strlen(line_unquoted(text)) > strlen(text)) {
        fuzz_fail("taking off the quotes made the line longer");
    }
    word_list words = {0};
    struct error error = {0};
    if (!line_split(text, &words, &error)) {
        fuzz_check_refusal(&error);
    } else if (words.count) {
        read_flags(&words);
    }
    ARRAY_FREE(words);
}
