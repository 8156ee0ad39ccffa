/* Lines that do not do what their writer expects: here, or in HTCondor too. */
#include "proto/base/spelling.h"
#include "sim/input/macro/slip.h"
#include "sim/input/submit/steps.h"

#include <strings.h>

enum harmless_value {
    NO_HARMLESS_VALUE,
    HARMLESS_IF_FALSE, /* Or 0. */
    HARMLESS_IF_TRUE,
};

#define RUNS_TO_THE_END "the job runs once, to its end"
#define ALL_QUEUED "every job is queued at once"
#define NO_WAITING "nothing waits for the start time, though the Requirements still test it"
#define AS_VANILLA "the job is matched to one slot, like a vanilla job"
static const char STAYS_HELD[] = "in a scenario its jobs stay held, and take no slot";

/* What would change where or when a job runs, and is not emulated. Once one is, delete its row.
 * Rows go by attribute, so `+OnExitHold` is caught as well as `on_exit_hold`. */
static const struct unmodelled {
    const char *attribute;
    const char *instead;
    enum harmless_value harmless;
    enum universe universe; /* For JobUniverse: the value that the row is about. */
} UNMODELLED[] = {
    {"PeriodicVacate", "the job keeps running as if it were not set", HARMLESS_IF_FALSE, 0},
    {"OnExitHold", RUNS_TO_THE_END, HARMLESS_IF_FALSE, 0},
    {"OnExitRemove", RUNS_TO_THE_END, HARMLESS_IF_TRUE, 0},
    {"SuccessCheckpointExitCode", "an evicted job starts afresh", NO_HARMLESS_VALUE, 0},
    {"IsNoopJob", RUNS_TO_THE_END, HARMLESS_IF_FALSE, 0},
    {"SkipIfDataflow", RUNS_TO_THE_END, HARMLESS_IF_FALSE, 0},
    {"JobMaterializeLimit", ALL_QUEUED, NO_HARMLESS_VALUE, 0},
    {"JobMaterializeMaxIdle", ALL_QUEUED, NO_HARMLESS_VALUE, 0},
    {"NextJobStartDelay", "the next job starts without delay", HARMLESS_IF_FALSE, 0},
    {"DeferralTime", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"CronMinute", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"CronHour", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"CronDayOfMonth", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"CronMonth", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"CronDayOfWeek", NO_WAITING, NO_HARMLESS_VALUE, 0},
    {"LastMatchListLength", "the LastMatchName attributes stay undefined", HARMLESS_IF_FALSE, 0},
    {"JobMachineAttrs", "its MachineAttr attributes stay undefined", NO_HARMLESS_VALUE, 0},
    {"OCUWanted", "no owned capacity unit is ever claimed", HARMLESS_IF_FALSE, 0},
    {"WantParallelScheduling", STAYS_HELD, HARMLESS_IF_FALSE, 0},
    {"JobUniverse", STAYS_HELD, NO_HARMLESS_VALUE, UNIVERSE_PARALLEL},
    {"JobUniverse", STAYS_HELD, NO_HARMLESS_VALUE, UNIVERSE_MPI},
    {"JobUniverse", STAYS_HELD, NO_HARMLESS_VALUE, UNIVERSE_GRID},
    {"JobUniverse", STAYS_HELD, NO_HARMLESS_VALUE, UNIVERSE_LOCAL},
    {"JobUniverse", STAYS_HELD, NO_HARMLESS_VALUE, UNIVERSE_SCHEDULER},
    {"JobUniverse", AS_VANILLA, NO_HARMLESS_VALUE, UNIVERSE_VM},
};

#define NEEDS_GPUS "has no effect without request_gpus"
#define GPU_MEMORY "asks for nothing; to choose GPUs by their memory, write gpus_minimum_memory"
#define NOT_OUTGROWN "is not modelled: no emulated job outgrows its request"

/* What to say of a macro that nothing read. */
static const struct {
    const char *command;
    const char *remark;
} UNUSED[] = {
    {"flock_to", "is only a macro here; write +FlockTo = \"HOST\""},
    {"request_gpu_memory", GPU_MEMORY},
    {"request_gpus_memory", GPU_MEMORY},
    {"require_gpus", NEEDS_GPUS},
    {"gpus_minimum_capability", NEEDS_GPUS},
    {"gpus_maximum_capability", NEEDS_GPUS},
    {"gpus_minimum_memory", NEEDS_GPUS},
    {"gpus_minimum_runtime", NEEDS_GPUS},
    {"retry_request_memory", NOT_OUTGROWN},
    {"retry_request_memory_max", NOT_OUTGROWN},
    {"retry_request_memory_increase", NOT_OUTGROWN},
    {"on_evict_checks", "is not modelled: an evicted job is queued again unchanged"},
};

/* HTCondor takes a misspelt command for a macro. These are the ones that it hurts to lose. */
static const char *const PLACEMENT_COMMANDS[] = {
    "requirements",
    "rank",
    "priority",
    "universe",
    "request_cpus",
    "request_memory",
    "request_disk",
    "request_gpus",
    "require_gpus",
    "gpus_minimum_capability",
    "gpus_minimum_memory",
    "gpus_minimum_runtime",
    "accounting_group",
    "accounting_group_user",
    "concurrency_limits",
    "should_transfer_files",
    "container_image",
    "docker_image",
    "nice_user",
    "keep_claim_idle",
};

static bool applies(const struct unmodelled *row, const struct attribute *attribute)
{
    if (row->universe) {
        return !attribute->expression && value_to_integer(attribute->value, 0) == row->universe;
    }
    return attribute->expression || row->harmless == NO_HARMLESS_VALUE ||
           value_is_true(attribute->value) != (row->harmless == HARMLESS_IF_TRUE);
}

void warn_of_unmodelled(struct draft *draft)
{
    for (size_t i = 0; draft_warnings(draft) && i < COUNT_OF(UNMODELLED); i++) {
        const struct unmodelled *row = &UNMODELLED[i];
        const struct attribute *attribute = draft_find(draft, row->attribute);
        if (attribute && applies(row, attribute)) {
            struct setting cause = draft_cause(draft, row->attribute, row->attribute);
            draft_warn(draft, cause, "%s is not modelled: %s",
                       row->universe ? "this universe" : cause.name, row->instead);
        }
    }
}

/* The negotiator never sees such a job, so it must not be placed. A held job takes no part in
 * matching or flocking, and no periodic rule releases a hold with this code. */
void hold_if_unmodelled(struct draft *draft)
{
    static const int HELD_BY_USER = 1;
    for (size_t i = 0; !draft->request->as_condor_submit && i < COUNT_OF(UNMODELLED); i++) {
        const struct unmodelled *row = &UNMODELLED[i];
        const struct attribute *attribute =
            row->instead == STAYS_HELD ? ad_find(draft->ad, name_intern(row->attribute)) : NULL;
        if (attribute && applies(row, attribute)) {
            set_hold(draft, HELD_BY_USER, "flocksim does not model its universe");
        }
    }
}

static void warn_of_macro(struct warnings *warnings, const struct macro *macro)
{
    const char *name = macro->name->text;
    for (size_t i = 0; i < COUNT_OF(UNUSED); i++) {
        if (strcasecmp(name, UNUSED[i].command) == 0) {
            warnings_format(warnings, macro->where, "%s %s", name, UNUSED[i].remark);
            return;
        }
    }
    if (has_prefix(name, "SUBMIT.")) {
        warnings_format(warnings, macro->where,
                        "%s is ignored here, though not by HTCondor; leave out the prefix", name);
        return;
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(PLACEMENT_COMMANDS); i++) {
        suggestion_offer(&suggestion, PLACEMENT_COMMANDS[i]);
    }
    if (suggestion.best && strcasecmp(suggestion.best, name) != 0) {
        warnings_format(warnings, macro->where, "nothing reads %s; did you mean %s?", name,
                        suggestion.best);
    } else if (suggestion.best) {
        warnings_format(warnings, macro->where,
                        "%s has no effect: no job is queued after it, or none of this kind", name);
    }
}

/* In a path or an argument, an unset variable changes no placement. */
void warn_of_unset_variables(struct draft *draft)
{
    struct description *description = draft->description;
    for (size_t i = 0; i < COUNT_OF(PLACEMENT_COMMANDS); i++) {
        const struct macro *macro = macro_find(&description->table, PLACEMENT_COMMANDS[i]);
        if (macro) {
            warn_of_unset_variable(draft_warnings(draft), &description->scope, macro->value,
                                   macro->where);
        }
    }
}

void warn_of_unused(struct draft *draft)
{
    struct description *description = draft->description;
    description_settle_uses(description);
    for (size_t i = 0; i < description->table.macros.count; i++) {
        if (!description->expansions.items[i].ever_used) {
            warn_of_macro(draft_warnings(draft), &description->table.macros.items[i]);
        }
    }
}
