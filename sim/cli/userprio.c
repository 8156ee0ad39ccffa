/* flocksim userprio */
#include "sim/cli/commands.h"

#include "sim/cli/viewing.h"
#include "sim/views/priorities.h"

bool print_priorities(const struct arguments *arguments, const struct moment *moment,
                      struct view *view, struct error *error)
{
    static const struct {
        const char *flag;
        unsigned details;
    } DETAILS[] = {
        {"most", DETAIL_MOST},
        {"priority", DETAIL_PRIORITY},
        {"usage", DETAIL_USAGE},
        {"quotas", DETAIL_QUOTAS},
        {"all", DETAIL_MOST | DETAIL_PRIORITY | DETAIL_USAGE | DETAIL_QUOTAS},
    };
    struct priority_choice choice = {.negotiator = flag_value(arguments, "name"),
                                     .all_users = flag_given(arguments, "allusers"),
                                     .flat = flag_given(arguments, "flat"),
                                     .modular = flag_given(arguments, "modular")};
    for (size_t i = 0; i < COUNT_OF(DETAILS); i++) {
        choice.details |= flag_given(arguments, DETAILS[i].flag) ? DETAILS[i].details : 0;
    }
    return priorities_print(moment, view, &choice, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    return view_scenario(arguments, print_priorities);
}

const struct command userprio_command = {
    .name = "userprio",
    .operands = "SCENARIO [USER...]",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Show users' priorities at a moment, as condor_userprio does",
    .examples = "  flocksim userprio two-countries --at 10m\n"
                "  flocksim userprio group-quotas --at end -quotas\n"
                "  flocksim userprio two-countries --at 10m -af Name Priority\n",
    .flags =
        (const struct flag[]){
            VIEWING_FLAGS,
            {"name", "HOST", "Ask the negotiator on this host", 0},
            {"allusers", NULL, "Also users who have held no slot for a day", 0},
            {"most", NULL, "The usual columns", 0},
            {"priority", NULL, "The columns of priority, with the real one", 0},
            {"usage", NULL, "The columns of usage", 0},
            {"quotas", NULL, "The columns of groups' quotas", 0},
            {"all", NULL, "Every column", 0},
            {"flat", NULL, "List users after the groups, not under them", 0},
            {"modular", NULL, "With -long: an ad for each account", 0},
            {0},
        },
    .in_tool_style = true,
    .aliases = (const struct flag_alias[]){VIEWING_ALIASES, {0}},
    .run = run,
};
