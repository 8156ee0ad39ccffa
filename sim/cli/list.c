/* `flocksim list`: the shipped scenarios. */
#include "sim/cli/commands.h"
#include "sim/input/scenario/shipped.h"

#include <stdio.h>

static void print_table(const word_list *titles)
{
    int width = 0;
    for (size_t i = 0; i < titles->count; i++) {
        int length = (int)strlen(SHIPPED_SCENARIOS[i].name);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < titles->count; i++) {
        printf("%-*s  %s\n", width, SHIPPED_SCENARIOS[i].name, titles->items[i]);
    }
}

static void print_document(const word_list *titles)
{
    json_t *scenarios = json_array();
    for (size_t i = 0; i < titles->count; i++) {
        json_array_append_new(scenarios, json_pack("{ss, so}", "name", SHIPPED_SCENARIOS[i].name,
                                                   "title", json_text(titles->items[i])));
    }
    print_json(json_pack("{so}", "scenarios", scenarios));
}

static enum exit_status list(const struct arguments *arguments)
{
    word_list titles = {0};
    for (const struct shipped_scenario *shipped = SHIPPED_SCENARIOS; shipped->name; shipped++) {
        struct error error;
        const char *title = shipped_title(shipped, &error);
        if (!title) {
            ARRAY_FREE(titles);
            return report_error(&error);
        }
        ARRAY_PUSH(titles, title);
    }
    if (flag_given(arguments, "json")) {
        print_document(&titles);
    } else {
        print_table(&titles);
    }
    ARRAY_FREE(titles);
    return EXIT_DONE;
}

const struct command list_command = {
    .name = "list",
    .operands = "",
    .summary = "List the shipped scenarios",
    .examples = "  flocksim list\n"
                "  flocksim list --json\n",
    .flags = (const struct flag[]){{.name = "json", .help = "Print JSON"}, {0}},
    .run = list,
};
