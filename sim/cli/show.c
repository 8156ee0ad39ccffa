/* `flocksim show NAME`: the text of a shipped scenario. */
#include "sim/cli/commands.h"
#include "sim/input/scenario/shipped.h"

#include <stdio.h>

static enum exit_status show(const struct arguments *arguments)
{
    struct error error;
    const struct shipped_scenario *shipped = shipped_find(arguments->operands.items[0], &error);
    const char *title = shipped ? shipped_title(shipped, &error) : NULL;
    if (!title) {
        return report_error(&error);
    }
    if (flag_given(arguments, "json")) {
        print_json(json_pack("{ss, so, so}", "name", shipped->name, "title", json_text(title),
                             "text", json_text(shipped->text)));
    } else {
        fputs(shipped->text, stdout);
    }
    return EXIT_DONE;
}

const struct command show_command = {
    .name = "show",
    .operands = "NAME",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Print a shipped scenario, to start your own from",
    .examples = "  flocksim show two-countries\n"
                "  flocksim show two-countries > mine.yaml\n",
    .flags = (const struct flag[]){{.name = "json", .help = "Print JSON"}, {0}},
    .run = show,
};
