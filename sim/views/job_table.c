/* condor_q's tables. */
#include "sim/views/queue.h"

#include "proto/base/hash.h"
#include "sim/views/facts.h"
#include "sim/views/sheet.h"

// clang-format off
#define JOB_IDENTITY {" ID", .width = 8}, {"OWNER", .width = 14}
#define JOB_TIMES {"  SUBMITTED", .width = 11}, {"    RUN_TIME", .width = 12}
// clang-format on

static const double KIB_PER_MIB = 1024;

/* RUN_TIME is of the present run alone. */
static void add_times(struct sheet *sheet, const struct ad *job)
{
    int64_t born = fact_integer(job, "ShadowBday");
    int64_t seconds = born ? fact_integer(job, "ServerTime") - born : 0;
    sheet_add(sheet, "%s", short_date_text(fact_integer(job, "QDate")));
    sheet_add(sheet, "%s", elapsed_text(seconds > 0 ? seconds : 0));
}

static void add_usual(struct sheet *sheet, const struct ad *job)
{
    static const char STATUS_LETTERS[] = "?IRXCH>S";
    int64_t status = fact_integer(job, "JobStatus");
    const char *path = fact_text(job, "Cmd", "");
    const char *arguments = fact_text(job, "Args", fact_text(job, "Arguments", ""));
    const char *description = fact_text(job, "JobDescription", NULL);
    add_times(sheet, job);
    sheet_add(sheet, "%c",
              STATUS_LETTERS[status > 0 && status < (int64_t)strlen(STATUS_LETTERS) ? status : 0]);
    sheet_add(sheet, "%.0f", fact_number(job, "JobPrio"));
    sheet_add(sheet, "%4.1f",
              fact_is_known(job, "MemoryUsage") ? fact_number(job, "MemoryUsage")
                                                : fact_number(job, "ImageSize") / KIB_PER_MIB);
    if (description) {
        sheet_add(sheet, "(%s)", description);
    } else {
        sheet_add(sheet, "%s%s%s", basename(path), arguments[0] ? " " : "", arguments);
    }
}

static void add_running(struct sheet *sheet, const struct ad *job)
{
    add_times(sheet, job);
    sheet_add(sheet, "%s", fact_text(job, "RemoteHost", "[????????????????]"));
}

static void add_idle(struct sheet *sheet, const struct ad *job)
{
    static const char *const UNIVERSES[] = {
        [5] = "Vanilla",   [7] = "Scheduler", [9] = "Grid", [10] = "Java",
        [11] = "Parallel", [12] = "Local",    [13] = "VM"};
    size_t universe = (size_t)fact_integer(job, "JobUniverse");
    sheet_add(sheet, "%s",
              universe < COUNT_OF(UNIVERSES) && UNIVERSES[universe] ? UNIVERSES[universe]
                                                                    : "Unknown");
    sheet_add(sheet, "%4.0f", fact_number(job, "RequestCpus"));
    sheet_add(sheet, "%6.0f", fact_number(job, "RequestMemory"));
    sheet_add(sheet, "%6.0f", fact_number(job, "NumShadowStarts"));
    sheet_add(sheet, "%s", fact_text(job, "LastRemoteHost", "undefined"));
}

static void add_held(struct sheet *sheet, const struct ad *job)
{
    sheet_add(sheet, "%s", short_date_text(fact_integer(job, "EnteredCurrentStatus")));
    sheet_add(sheet, "%4.0f%s", fact_number(job, "HoldReasonCode"),
              fact_is_known(job, "HoldReasonSubCode")
                  ? string_format("/%.0f", fact_number(job, "HoldReasonSubCode"))
                  : "");
    sheet_add(sheet, "%s", fact_text(job, "HoldReason", "undefined"));
}

static const struct {
    void (*add)(struct sheet *sheet, const struct ad *job);
    struct column columns[9];
} LAYOUTS[] = {
    [JOBS_ONE_BY_ONE] = {add_usual,
                         {JOB_IDENTITY,
                          JOB_TIMES,
                          {"ST", .width = 2},
                          {"PRI", .grows = true},
                          {"SIZE", .width = 4},
                          {"CMD", .width = 0}}},
    [JOBS_RUNNING] = {add_running, {JOB_IDENTITY, JOB_TIMES, {"HOST(S)", .width = 0}}},
    [JOBS_IDLE] = {add_idle,
                   {JOB_IDENTITY,
                    {"UNIVERSE", .width = 9},
                    {"CPUS", .width = 4},
                    {"MEMORY", .width = 6},
                    {"STARTS", .width = 6},
                    {"LAST_HOST", .width = 0}}},
    [JOBS_HELD] = {add_held,
                   {JOB_IDENTITY,
                    {"HELD_SINCE", .width = 11},
                    {"CODE/SUB", .width = 8},
                    {"HOLD_REASON", .width = 0}}},
};

/* The jobs of one cluster, or of an owner's clusters that share a JobBatchName. */
struct batch {
    const char *key; /* Interned. */
    ARRAY(const struct ad *) jobs;
    size_t queued;     /* Those that are not shown too. */
    int64_t submitted; /* Those that have left the queue too. */
    UT_hash_handle hh;
};

static const char *batch_name(const struct ad *job)
{
    return fact_text(job, "JobBatchName", string_format("ID: %.0f", fact_number(job, "ClusterId")));
}

static const char *batch_key(const struct ad *job)
{
    return string_format("%s\n%s", fact_text(job, "Owner", ""), batch_name(job));
}

static void join_batch(struct batch **batches, const struct ad *job)
{
    int64_t cluster = fact_integer(job, "ClusterId");
    const char *key = batch_key(job);
    struct batch *batch = NULL;
    HASH_FIND_PTR(*batches, &key, batch);
    if (!batch) {
        batch = memory_allocate(1, sizeof *batch);
        batch->key = key;
        HASH_ADD_PTR(*batches, key, batch);
    }
    if (!batch->jobs.count || fact_integer(ARRAY_LAST(batch->jobs), "ClusterId") != cluster) {
        batch->submitted += fact_integer(job, "TotalSubmitProcs");
    }
    ARRAY_PUSH(batch->jobs, job);
}

static void batch_destroy(struct batch *batch)
{
    ARRAY_FREE(batch->jobs);
    free(batch);
}

static void add_count(struct sheet *sheet, int64_t count)
{
    sheet_add(sheet, "%6s", count > 0 ? string_format("%lld", (long long)count) : "_");
}

static void add_ids(struct sheet *sheet, const struct ad *first, const struct ad *last)
{
    double clusters[] = {fact_number(first, "ClusterId"), fact_number(last, "ClusterId")};
    const char *from = string_format("%.0f.%.0f", clusters[0], fact_number(first, "ProcId"));
    if (first == last) {
        sheet_add(sheet, "%s", from);
    } else if (clusters[0] == clusters[1]) {
        sheet_add(sheet, "%s-%.0f", from, fact_number(last, "ProcId"));
    } else {
        sheet_add(sheet, "%s ... %.0f.%.0f", from, clusters[1], fact_number(last, "ProcId"));
    }
}

static void add_batch(struct sheet *sheet, const struct batch *batch, bool shows_held)
{
    const struct ad *first = batch->jobs.items[0];
    struct job_counts counts = jobs_counted(batch->jobs.items, batch->jobs.count);
    sheet_add(sheet, "%s", fact_text(first, "Owner", ""));
    sheet_add(sheet, "%s", batch_name(first));
    sheet_add(sheet, "%12s", short_date_text(fact_integer(first, "QDate")));
    /* As in HTCondor, DONE is blank for a batch of which only a part was asked for. */
    bool is_whole = batch->jobs.count == batch->queued;
    add_count(sheet, is_whole ? batch->submitted - (int64_t)batch->queued : 0);
    add_count(sheet, (int64_t)counts.running);
    add_count(sheet, (int64_t)counts.idle);
    if (shows_held) {
        add_count(sheet, (int64_t)counts.held);
    }
    add_count(sheet, batch->submitted);
    add_ids(sheet, first, ARRAY_LAST(batch->jobs));
}

static struct batch *batches_of(const ad_list *jobs, const ad_list *all)
{
    struct batch *batches = NULL;
    ARRAY_EACH (job, *jobs) {
        join_batch(&batches, *job);
    }
    ARRAY_EACH (job, *all) {
        const char *key = batch_key(*job);
        struct batch *batch = NULL;
        HASH_FIND_PTR(batches, &key, batch);
        if (batch) {
            batch->queued++;
        }
    }
    return batches;
}

static void print_batches(const ad_list *jobs, const ad_list *all, FILE *stream)
{
    bool shows_held = !jobs->count || jobs_counted(jobs->items, jobs->count).held;
    struct column columns[] = {{"OWNER", jobs->count ? 8 : 0, .grows = true},
                               {"BATCH_NAME", jobs->count ? 10 : 12, .grows = true},
                               {"   SUBMITTED", .width = 12},
                               {"  DONE", .grows = true},
                               {"  RUN ", .grows = true},
                               {"  IDLE", .grows = true},
                               {"  HOLD", .grows = true},
                               {" TOTAL", .grows = true},
                               {"JOB_IDS", .width = 0},
                               {0}};
    const size_t held_column = 6;
    if (!shows_held) {
        memmove(columns + held_column, columns + held_column + 1,
                sizeof columns - (held_column + 1) * sizeof *columns);
    }
    struct batch *batches = batches_of(jobs, all);
    struct sheet sheet = {.columns = columns};
    for (const struct batch *batch = batches; batch; batch = batch->hh.next) {
        add_batch(&sheet, batch, shows_held);
    }
    sheet_print(&sheet, "", stream);
    HASH_DESTROY(batches, batch_destroy);
}

void job_table_print(const ad_list *jobs, const ad_list *all, enum job_columns columns,
                     FILE *stream)
{
    if (columns == JOBS_IN_BATCHES) {
        print_batches(jobs, all, stream);
        return;
    }
    struct sheet sheet = {.columns = LAYOUTS[columns].columns};
    ARRAY_EACH (job, *jobs) {
        sheet_add(&sheet, "%4.0f.%.0f", fact_number(*job, "ClusterId"),
                  fact_number(*job, "ProcId"));
        sheet_add(&sheet, "%s", fact_text(*job, "Owner", "[??]"));
        LAYOUTS[columns].add(&sheet, *job);
    }
    sheet_print(&sheet, "", stream);
}

static void print_counts(const char *label, const ad_list *jobs, FILE *stream)
{
    struct job_counts counts = jobs_counted(jobs->items, jobs->count);
    fprintf(stream,
            "Total for %s: %zu jobs; 0 completed, 0 removed, %zu idle, %zu running, %zu held, "
            "0 suspended",
            label, jobs->count, counts.idle, counts.running, counts.held);
}

void job_totals_print(const ad_list *chosen, const ad_list *all, FILE *stream)
{
    print_counts("query", chosen, stream);
    fputs(" \n", stream);
    print_counts("all users", all, stream);
    fputs("\n\n", stream);
}
