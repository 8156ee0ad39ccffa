#include "sim/packaging/describe.h"

#include "sim/lesson/lesson.h"

#include <ctype.h>

/* What the script should offer for a placeholder of the help, such as `SCENARIO` or `user|admin`.
 */
static const char *offer_for(const char *placeholder)
{
    static const struct {
        const char *part;
        const char *offer;
    } KINDS[] = {
        {"NAME_OR_FILE", "@lessons @files"},
        {"SCENARIO", "@scenarios @files"},
        {"OTHER", "@scenarios @files"},
        {"FILE", "@files"},
        {"PATH", "@files"},
    };
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strstr(placeholder, KINDS[i].part)) {
            return KINDS[i].offer;
        }
    }
    struct text words = {0};
    for (const char *at = placeholder; *at; at++) {
        if (*at != '|' && *at != '-' && !islower((unsigned char)*at)) {
            text_truncate(&words, 0);
            break;
        }
        text_append_character(&words, (char)(*at == '|' ? ' ' : *at));
    }
    const char *offer = string_intern(text_string(&words));
    text_free(&words);
    return offer;
}

static void print_names(const char *key, const struct shipped_scenario *shipped)
{
    printf("        [%s]='", key);
    for (; shipped->name; shipped++) {
        printf("%s%s", shipped->name, shipped[1].name ? " " : "");
    }
    puts("'");
}

static void print_command(const struct command *command)
{
    printf("        ['%s flags']='--help", command->name);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        printf(" %s", flag_as_typed(command, flag));
    }
    puts("'");
    for (const struct flag *flag = command->flags; flag && flag->name; flag++) {
        const char *offer = flag->value ? offer_for(flag->value) : NULL;
        if (offer) {
            /* An answer is a student's file, never a shipped scenario. */
            offer = command == &lesson_command && strstr(offer, "@files") ? "@files" : offer;
            printf("        ['%s --%s']='%s'\n", command->name, flag->name, offer);
        }
        if (offer && command->in_tool_style) {
            printf("        ['%s -%s']='%s'\n", command->name, flag->name, offer);
        }
        if (offer && flag->letter) {
            printf("        ['%s -%c']='%s'\n", command->name, flag->letter, offer);
        }
    }
    word_list operands = {0};
    word_list_split(&operands, command->operands);
    for (size_t i = 0; i < operands.count; i++) {
        printf("        ['%s %zu']='%s'\n", command->name, i + 1,
               command == &show_command ? "@scenarios" : offer_for(operands.items[i]));
    }
    if (command == &lesson_command) { /* A class's answers. */
        puts("        ['lesson more']='@files'");
    }
    ARRAY_FREE(operands);
}

static void print_offers(void)
{
    printf("        [@commands]='");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        printf("%s ", COMMANDS[i]->name);
    }
    puts("help'");
    print_names("@scenarios", SHIPPED_SCENARIOS);
    print_names("@lessons", SHIPPED_LESSONS);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        print_command(COMMANDS[i]);
    }
}

void print_completion(void)
{
    print_template("completion",
                   (const struct insertion[]){{"        # @OFFERS@\n", print_offers}, {0}});
}
