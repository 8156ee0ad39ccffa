/* condor_status -compact: the static and partitionable slots of a machine, folded into one row.
 * As in HTCondor, Cpus and TotalGb are those of the first slot alone, and S marks it as static. */
#include "sim/views/status.h"

#include "proto/classad/evaluate.h"
#include "sim/views/facts.h"
#include "sim/views/sheet.h"

#include <ctype.h>
#include <math.h>

#define MACHINE_IDENTITY                                                                           \
    {"Machine", .grows = true}, {"Platform", .grows = true},                                       \
    {                                                                                              \
        "Slots", .width = 5                                                                        \
    }
#define MACHINE_SIZE                                                                               \
    {"Cpus", .width = 4}, {"Gpus", .width = 4},                                                    \
    {                                                                                              \
        " TotalGb", .width = 8                                                                     \
    }
#define MACHINE_LOAD                                                                               \
    {"CpuLoad", .width = 7}, {"ST", .width = 2},                                                   \
    {                                                                                              \
        "Jobs/Min", .width = 8                                                                     \
    }

static const double MIB_PER_GIB = 1024;

struct machine {
    const struct ad *first;
    int64_t slots;
    double free_cpus;
    double free_memory;
    double largest_memory; /* Of a slot that runs jobs; negative if there is none. */
    double job_starts;
    char code[3]; /* The initials of the state and the activity, or `*` where slots differ. */
    word_list users;
};

struct child_lists {
    struct evaluator *evaluator;
    const struct expression *states;
    const struct expression *activities;
    const struct expression *users;
    const struct expression *largest;
};

const char *platform_of(const struct ad *slot)
{
    const char *arch = fact_text(slot, "Arch", "");
    bool is_windows = strcmp(fact_text(slot, "OpSys", ""), "WINDOWS") == 0;
    const char *system = fact_text(slot, is_windows ? "OpSysShortName" : "OpSysAndVer", NULL);
    arch = strcmp(arch, "X86_64") == 0 ? "x64" : strcmp(arch, "X86") == 0 ? "x86" : arch;
    return string_format("%s/%s", arch, system ? system : fact_text(slot, "OpSys", ""));
}

static void fold_letter(char *folded, int letter)
{
    *folded = (char)(!*folded || *folded == letter ? letter : '*');
}

static void split_children(const struct child_lists *lists, const struct expression *joined,
                           const struct ad *slot, word_list *words)
{
    word_list_split(words, value_to_string(evaluate(lists->evaluator, joined, slot, NULL), ""));
}

/* A partitionable slot with nothing left to give counts only through its children. */
static void fold_code(struct machine *machine, const struct child_lists *lists,
                      const struct ad *slot)
{
    word_list states = {0};
    word_list activities = {0};
    split_children(lists, lists->states, slot, &states);
    split_children(lists, lists->activities, slot, &activities);
    if (!states.count || (fact_number(slot, "Cpus") > 0 && fact_number(slot, "Memory") > 0)) {
        ARRAY_PUSH(states, fact_text(slot, "State", "?"));
        ARRAY_PUSH(activities, fact_text(slot, "Activity", "?"));
    }
    ARRAY_EACH (state, states) {
        fold_letter(&machine->code[0], **state);
    }
    ARRAY_EACH (activity, activities) {
        fold_letter(&machine->code[1], tolower((unsigned char)**activity));
    }
    ARRAY_FREE(states);
    ARRAY_FREE(activities);
}

static void fold_users(struct machine *machine, const struct child_lists *lists,
                       const struct ad *slot)
{
    word_list users = {0};
    split_children(lists, lists->users, slot, &users);
    word_list_split(&users, fact_text(slot, "RemoteUser", ""));
    ARRAY_EACH (user, users) {
        if (!word_list_contains(&machine->users, *user)) {
            ARRAY_PUSH(machine->users, *user);
        }
    }
    ARRAY_FREE(users);
}

static void fold(struct machine *machine, const struct child_lists *lists, const struct ad *slot)
{
    bool is_partitionable = fact_integer(slot, "PartitionableSlot");
    double memory = fact_number(slot, "Memory");
    double largest = is_partitionable
                         ? value_to_real(evaluate(lists->evaluator, lists->largest, slot, NULL), -1)
                         : memory;
    machine->slots += is_partitionable ? fact_integer(slot, "NumDynamicSlots") : 1;
    if (is_partitionable || strcmp(fact_text(slot, "State", ""), "Unclaimed") == 0) {
        machine->free_cpus += fact_number(slot, "Cpus");
        /* For a second partitionable slot, HTCondor adds its largest child instead. */
        machine->free_memory +=
            is_partitionable && slot != machine->first ? fmax(0, largest) : memory;
    }
    machine->largest_memory = fmax(machine->largest_memory, largest);
    machine->job_starts += fact_number(slot, "RecentJobStarts");
    fold_code(machine, lists, slot);
    fold_users(machine, lists, slot);
}

static void add_size(struct sheet *sheet, const struct ad *first)
{
    sheet_add(sheet, "%4.0f", fact_number(first, "TotalSlotCpus"));
    sheet_add(sheet, "%4s",
              fact_is_known(first, "TotalSlotGPUs")
                  ? string_format("%.0f", fact_number(first, "TotalSlotGPUs"))
                  : "");
    sheet_add(sheet, "%8.2f", fact_number(first, "TotalSlotMemory") / MIB_PER_GIB);
}

static void add_load(struct sheet *sheet, const struct machine *machine)
{
    sheet_add(sheet, "%7.2f",
              fact_number(machine->first, "TotalLoadAvg") /
                  fmax(1, fact_number(machine->first, "TotalCpus")));
    sheet_add(sheet, "%s", machine->code);
    sheet_add(sheet, "%8.2f", machine->job_starts * (double)MINUTE_US / (double)RECENT_WINDOW_US);
}

static void add_usual(struct sheet *sheet, const struct machine *machine)
{
    add_size(sheet, machine->first);
    sheet_add(sheet, "%6.0f", machine->free_cpus);
    sheet_add(sheet, "%8.2f", machine->free_memory / MIB_PER_GIB);
    add_load(sheet, machine);
    if (machine->largest_memory < 0) {
        sheet_add(sheet, "*");
    } else {
        sheet_add(sheet, "%9.2f", machine->largest_memory / MIB_PER_GIB);
    }
}

static void add_server(struct sheet *sheet, const struct machine *machine)
{
    add_size(sheet, machine->first);
    sheet_add(sheet, "%7.0f", fact_number(machine->first, "Mips"));
    sheet_add(sheet, "%9.0f", fact_number(machine->first, "KFlops"));
    add_load(sheet, machine);
}

static void add_claimed(struct sheet *sheet, const struct machine *machine)
{
    struct text users = {0};
    ARRAY_EACH (user, machine->users) {
        text_format(&users, "%s%s", users.length ? ", " : "", *user);
    }
    sheet_add(sheet, "%s", text_string(&users));
    text_free(&users);
}

static const struct {
    void (*add)(struct sheet *sheet, const struct machine *machine);
    struct column columns[13];
} LAYOUTS[] = {
    [SLOTS_USUAL] = {add_usual,
                     {MACHINE_IDENTITY,
                      MACHINE_SIZE,
                      {"FreCpu", .width = 6},
                      {" FreeGb", .width = 8},
                      MACHINE_LOAD,
                      {"MaxSlotGb", .width = 9}}},
    [SLOTS_SERVER] = {add_server,
                      {MACHINE_IDENTITY,
                       MACHINE_SIZE,
                       {" Mips", .width = 7},
                       {" KFlops", .width = 9},
                       MACHINE_LOAD}},
    [SLOTS_CLAIMED] = {add_claimed, {MACHINE_IDENTITY, {"Users", .grows = true}}},
};

void machine_table_print(const ad_list *slots, enum slot_columns columns, FILE *stream)
{
    struct child_lists lists = {evaluator_create(0),
                                expression_parse_trusted("join(\",\", ChildState)"),
                                expression_parse_trusted("join(\",\", ChildActivity)"),
                                expression_parse_trusted("join(\",\", ChildRemoteUser)"),
                                expression_parse_trusted("max(ChildMemory)")};
    struct sheet sheet = {.columns = LAYOUTS[columns].columns};
    for (size_t next = 0; next < slots->count;) {
        struct machine machine = {.first = slots->items[next], .largest_memory = -1};
        const char *name = fact_text(machine.first, "Machine", "");
        while (next < slots->count &&
               strcmp(fact_text(slots->items[next], "Machine", ""), name) == 0) {
            fold(&machine, &lists, slots->items[next++]);
        }
        sheet_add(&sheet, "%s", name);
        sheet_add(&sheet, "%s", platform_of(machine.first));
        sheet_add(&sheet, "%4lld%s", (long long)machine.slots,
                  fact_integer(machine.first, "PartitionableSlot") ? "" : "S");
        LAYOUTS[columns].add(&sheet, &machine);
        ARRAY_FREE(machine.users);
    }
    sheet_print(&sheet, "\n", stream);
    expression_release(lists.states);
    expression_release(lists.activities);
    expression_release(lists.users);
    expression_release(lists.largest);
    evaluator_destroy(lists.evaluator);
}
