/* condor_status, with a row for each slot. */
#include "sim/views/status.h"

#include "sim/views/facts.h"
#include "sim/views/sheet.h"

#define SLOT_IDENTITY                                                                              \
    {"Name", 34, .grows = true}, {"OpSys", .width = 10},                                           \
    {                                                                                              \
        "Arch", .width = 8                                                                         \
    }

static void add_load(struct sheet *sheet, const struct ad *slot)
{
    sheet_add(sheet, "%6.6s", string_format("%.3f", fact_number(slot, "CondorLoadAvg")));
}

/* By the startd's clock when it sent the ad, so it stands still between updates. */
static const char *activity_time(const struct ad *slot)
{
    int64_t entered = fact_integer(slot, "EnteredCurrentActivity");
    return entered ? elapsed_text(fact_integer(slot, "MyCurrentTime") - entered) : "   [Unknown]";
}

static void add_usual(struct sheet *sheet, const struct ad *slot)
{
    sheet_add(sheet, "%s", fact_text(slot, "State", "[??]"));
    sheet_add(sheet, "%s", fact_text(slot, "Activity", "[??]"));
    add_load(sheet, slot);
    sheet_add(sheet, "%4.0f", fact_number(slot, "Memory"));
    sheet_add(sheet, "%s", activity_time(slot));
}

static void add_server(struct sheet *sheet, const struct ad *slot)
{
    add_load(sheet, slot);
    sheet_add(sheet, "%8.0f", fact_number(slot, "Memory"));
    sheet_add(sheet, "%9.0f", fact_number(slot, "Disk"));
    sheet_add(sheet, "%7.0f", fact_number(slot, "Mips"));
    sheet_add(sheet, "%9.0f", fact_number(slot, "KFlops"));
}

static void add_claimed(struct sheet *sheet, const struct ad *slot)
{
    add_load(sheet, slot);
    sheet_add(sheet, "%s", fact_text(slot, "RemoteUser", "[??]"));
    sheet_add(sheet, "%s", fact_text(slot, "ClientMachine", "[??]"));
}

static const struct {
    void (*add)(struct sheet *sheet, const struct ad *slot);
    struct column columns[9];
} LAYOUTS[] = {
    [SLOTS_USUAL] = {add_usual,
                     {SLOT_IDENTITY,
                      {"State", .grows = true},
                      {"Activity", .width = 8},
                      {"LoadAv", .width = 6},
                      {"Mem", .width = 4},
                      {"  ActvtyTime", .is_joined = true}}},
    [SLOTS_SERVER] = {add_server,
                      {SLOT_IDENTITY,
                       {"LoadAv", .width = 6},
                       {"Memory", .width = 8},
                       {"Disk", .width = 9},
                       {"Mips", .width = 7},
                       {"KFlops", .width = 9}}},
    [SLOTS_CLAIMED] = {add_claimed,
                       {SLOT_IDENTITY,
                        {"LoadAv", .width = 6},
                        {"RemoteUser", .width = 20},
                        {"ClientMachine", .width = 16}}},
};

void slot_table_print(const ad_list *slots, enum slot_columns columns, FILE *stream)
{
    struct sheet sheet = {.columns = LAYOUTS[columns].columns};
    ARRAY_EACH (slot, *slots) {
        sheet_add(&sheet, "%s", fact_text(*slot, "Name", "[??]"));
        sheet_add(&sheet, "%s", fact_text(*slot, "OpSys", "[??]"));
        sheet_add(&sheet, "%s", fact_text(*slot, "Arch", "[??]"));
        LAYOUTS[columns].add(&sheet, *slot);
    }
    sheet_print(&sheet, "\n", stream);
}
