/* condor_status for ads that are not slots'. */
#include "sim/views/status.h"

#include "sim/views/facts.h"
#include "sim/views/sheet.h"

#define NAME_COLUMN                                                                                \
    {                                                                                              \
        "Name", .grows = true                                                                      \
    }
#define JOB_COLUMNS                                                                                \
    {"RunningJobs", .width = 11},                                                                  \
    {                                                                                              \
        "  IdleJobs", .width = 10                                                                  \
    }

static const double MIB_PER_GIB = 1024;

/* Fills the rest of the row with these attributes, each as wide as its column. */
static void add_counts(struct sheet *sheet, size_t column, const struct ad *ad,
                       const char *const *names)
{
    for (; sheet->columns[column].heading; column++, names++) {
        sheet_add(sheet, "%*s", sheet->columns[column].width,
                  fact_is_known(ad, *names) ? string_format("%.0f", fact_number(ad, *names)) : "");
    }
}

static void add_host_and_counts(struct sheet *sheet, const struct ad *ad, const char *const *names)
{
    sheet_add(sheet, "%s", fact_text(ad, "Name", ""));
    sheet_add(sheet, "%s", fact_text(ad, "Machine", ""));
    add_counts(sheet, 2, ad, names);
}

static void add_submitter(struct sheet *sheet, const struct ad *ad)
{
    add_host_and_counts(sheet, ad, (const char *[]){"RunningJobs", "IdleJobs", "HeldJobs"});
}

static void add_schedd(struct sheet *sheet, const struct ad *ad)
{
    add_host_and_counts(sheet, ad,
                        (const char *[]){"TotalRunningJobs", "TotalIdleJobs", "TotalHeldJobs"});
}

static void add_collector(struct sheet *sheet, const struct ad *ad)
{
    add_host_and_counts(sheet, ad, (const char *[]){"RunningJobs", "IdleJobs", "HostsTotal"});
}

static void add_negotiator(struct sheet *sheet, const struct ad *ad)
{
    int64_t end = fact_integer(ad, "LastNegotiationCycleEnd0");
    sheet_add(sheet, "%s", fact_text(ad, "Name", ""));
    sheet_add(sheet, "%12s", end ? short_date_text(end) : "");
    add_counts(
        sheet, 2, ad,
        (const char *[]){"LastNegotiationCycleDuration0", "LastNegotiationCycleCandidateSlots0",
                         "LastNegotiationCycleActiveSubmitterCount0",
                         "LastNegotiationCycleNumSchedulers0", "LastNegotiationCycleNumIdleJobs0",
                         "LastNegotiationCycleMatches0", "LastNegotiationCycleRejections0"});
}

static void add_master(struct sheet *sheet, const struct ad *ad)
{
    const char *version = strchrnul(fact_text(ad, "CondorVersion", ""), ' ');
    version += strspn(version, " ");
    sheet_add(sheet, "%s", fact_text(ad, "Name", ""));
    sheet_add(sheet, "%.*s", (int)strcspn(version, " "), version);
    sheet_add(sheet, "%4.0f", fact_number(ad, "DetectedCpus"));
    sheet_add(sheet, "%7.1f GB", fact_number(ad, "DetectedMemory") / MIB_PER_GIB);
    sheet_add(
        sheet, "%13s",
        elapsed_text(fact_integer(ad, "LastHeardFrom") - fact_integer(ad, "DaemonStartTime")));
}

static void add_any(struct sheet *sheet, const struct ad *ad)
{
    sheet_add(sheet, "%s", fact_text(ad, "MyType", "None"));
    sheet_add(sheet, "%s", fact_text(ad, "TargetType", "None"));
    sheet_add(sheet, "%s", fact_text(ad, "Name", ""));
}

static const struct {
    void (*add)(struct sheet *sheet, const struct ad *ad);
    struct column columns[10];
} LAYOUTS[] = {
    [ADS_OF_SUBMITTERS] =
        {add_submitter,
         {NAME_COLUMN, {"Machine", .grows = true}, JOB_COLUMNS, {"  HeldJobs", .width = 10}}},
    [ADS_OF_SCHEDDS] =
        {add_schedd,
         {NAME_COLUMN, {"Machine", .grows = true}, JOB_COLUMNS, {"  HeldJobs", .width = 10}}},
    [ADS_OF_COLLECTORS] =
        {add_collector,
         {NAME_COLUMN, {"Machine", 18, .grows = true}, JOB_COLUMNS, {"HostsTotal", .width = 10}}},
    [ADS_OF_NEGOTIATORS] = {add_negotiator,
                            {{"Name", 12, .grows = true},
                             {"LastCycleEnd", .width = 12},
                             {"(Sec)", .width = 5},
                             {"  Slots", .width = 7},
                             {"Submitrs", .width = 8},
                             {"Schedds", .width = 7},
                             {"   Jobs", .width = 7},
                             {"Matches", .width = 7},
                             {"Rejections", .width = 10}}},
    [ADS_OF_MASTERS] = {add_master,
                        {NAME_COLUMN,
                         {"Version", .width = 14},
                         {"Cpus", .width = 4},
                         {"  Memory", .width = 10},
                         {"   Uptime", .width = 13}}},
    [ADS_OF_ANY_TYPE] =
        {add_any, {{"MyType", .width = 18}, {"TargetType", .width = 18}, {"Name", .width = 41}}},
};

void daemon_table_print(const ad_list *ads, enum ad_type type, FILE *stream)
{
    struct sheet sheet = {.columns = LAYOUTS[type].columns};
    ARRAY_EACH (ad, *ads) {
        LAYOUTS[type].add(&sheet, *ad);
    }
    sheet_print(&sheet, "\n", stream);
}
