#include "sim/packaging/describe.h"

#include "sim/lesson/lesson.h"

/* So that commands can be copied from the page: roff would curl quotes and shorten dashes. */
static const char *roff(const char *text)
{
    static const char *const ESCAPES[] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['`'] = "\\(ga", ['"'] = "\\(dq"};
    struct text escaped = {0};
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte == '.' && (at == text || at[-1] == '\n')) {
            text_append(&escaped, "\\&");
        }
        if (byte < COUNT_OF(ESCAPES) && ESCAPES[byte]) {
            text_append(&escaped, ESCAPES[byte]);
        } else {
            text_append_character(&escaped, *at);
        }
    }
    const char *interned = string_intern(text_string(&escaped));
    text_free(&escaped);
    return interned;
}

static void print_title(void)
{
    puts(".TH FLOCKSIM 1 \"\" \"flocksim " FLOCKSIM_VERSION "\" \"User Commands\"");
}

static void print_flag(const struct command *command, const struct flag *flag)
{
    puts(".TP");
    if (flag->letter) {
        printf("\\fB\\-%c\\fR, ", flag->letter);
    }
    printf("\\fB%s\\fR", roff(flag_as_typed(command, flag)));
    if (flag->value) {
        printf(" \\fI%s\\fR", roff(flag->value));
    }
    printf("\n%s\n", roff(flag->help));
}

static void print_commands(void)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        const struct command *command = COMMANDS[i];
        printf(".SS \"flocksim %s%s%s%s\"\n%s.\n", roff(command->name),
               command->flags ? " [FLAGS]" : "", *command->operands ? " " : "",
               roff(command->operands), roff(command->summary));
        for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
            print_flag(command, flag);
        }
        printf(".PP\nExamples:\n.EX\n%s.EE\n", roff(command->examples));
    }
}

static void print_titles(const struct shipped_scenario *shipped)
{
    for (; shipped->name; shipped++) {
        struct error error;
        const char *title = shipped_title(shipped, &error);
        printf(".TP\n.B %s\n%s.\n", roff(shipped->name), roff(title ? title : error.message));
    }
}

static void print_scenarios(void)
{
    print_titles(SHIPPED_SCENARIOS);
}

static void print_lessons(void)
{
    print_titles(SHIPPED_LESSONS);
}

void print_manual(void)
{
    print_template("manual", (const struct insertion[]){{".\\\" @TITLE@\n", print_title},
                                                        {".\\\" @COMMANDS@\n", print_commands},
                                                        {".\\\" @SCENARIOS@\n", print_scenarios},
                                                        {".\\\" @LESSONS@\n", print_lessons},
                                                        {0}});
}
