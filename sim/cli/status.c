/* flocksim status */
#include "sim/cli/commands.h"

#include "sim/cli/viewing.h"
#include "sim/views/status.h"

bool print_status(const struct arguments *arguments, const struct moment *moment, struct view *view,
                  struct error *error)
{
    static const char *const TYPES[] = {
        [ADS_OF_SLOTS] = "slots",          [ADS_OF_SUBMITTERS] = "submitters",
        [ADS_OF_SCHEDDS] = "schedd",       [ADS_OF_NEGOTIATORS] = "negotiator",
        [ADS_OF_COLLECTORS] = "collector", [ADS_OF_MASTERS] = "master",
        [ADS_OF_ANY_TYPE] = "any"};
    static const char *const COLUMNS[] = {[SLOTS_SERVER] = "server", [SLOTS_CLAIMED] = "claimed"};
    unsigned type = ADS_OF_SLOTS;
    unsigned columns = SLOTS_USUAL;
    if (!one_flag_of(arguments, TYPES, COUNT_OF(TYPES), &type, error) ||
        !one_flag_of(arguments, COLUMNS, COUNT_OF(COLUMNS), &columns, error)) {
        return false;
    }
    struct status_choice choice = {type, columns, flag_given(arguments, "avail"),
                                   flag_given(arguments, "compact")};
    if (type != ADS_OF_SLOTS && (columns != SLOTS_USUAL || choice.only_available)) {
        return FAIL(error, NOWHERE, "-%s shows no slots, so it does not go with -%s", TYPES[type],
                    choice.only_available ? "avail" : COLUMNS[columns]);
    }
    return status_print(moment, view, choice, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    return view_scenario(arguments, print_status);
}

const struct command status_command = {
    .name = "status",
    .operands = "SCENARIO [NAME...]",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Show a pool's slots at a moment, as condor_status does",
    .examples = "  flocksim status two-countries --at 10m -compact\n"
                "  flocksim status two-countries --at 10m -af:h Name Cpus Realm\n"
                "  flocksim status two-countries-flocked -pool cm1.b.example -server\n"
                "  flocksim status had-failover --at end -any -long\n",
    .flags =
        (const struct flag[]){
            VIEWING_FLAGS,
            {"compact", NULL, "A row for each machine", 0},
            {"server", NULL, "Show memory, disk and speed", 0},
            {"claimed", NULL, "Or -run: only claimed slots, with their users", 0},
            {"avail", NULL, "Only slots that have room", 0},
            {"totals", NULL, "Only the totals", 0},
            {"slots", NULL, "The ads of slots, as by default", 0},
            {"schedd", NULL, "The ads of schedds", 0},
            {"submitters", NULL, "The ads of submitters", 0},
            {"negotiator", NULL, "The ads of negotiators", 0},
            {"collector", NULL, "The ads of collectors", 0},
            {"master", NULL, "The ads of masters", 0},
            {"any", NULL, "Ads of every kind", 0},
            {0},
        },
    .in_tool_style = true,
    .aliases = (const struct flag_alias[]){VIEWING_ALIASES,
                                           {"r", "claimed"},
                                           {"ru", "claimed"},
                                           {"run", "claimed"},
                                           {"se", "server"},
                                           {0}},
    .run = run,
};
