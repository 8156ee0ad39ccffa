#include "sim/report/run_losses.h"

#include "sim/report/phrases.h"
#include "sim/report/table.h"

static const char *const RULE_MEANINGS[RULE_COUNT] = {
    [WIRE__RULE__PRIORITY] = "evicted for a user of better priority",
    [WIRE__RULE__MACHINE_RANK] = "evicted for a job that the machine's RANK prefers",
    [WIRE__RULE__DRAIN] = "evicted to empty the machine",
    [WIRE__RULE__MACHINE_POLICY] = "evicted by the machine's PREEMPT or HIBERNATE",
};

/* Something never shows as nothing. */
static const char *core_hours(double core_seconds)
{
    double hours = core_seconds / vtime_seconds(HOUR_US);
    return hours > 0 && hours < 0.1 ? "<0.1" : string_format("%.1f", hours);
}

static void add_loss(struct table *table, const char *cause, struct loss loss, const char *meaning)
{
    if (loss.runs) {
        table_add_cell(table, "%s", cause);
        table_add_cell(table, "%zu", loss.runs);
        table_add_cell(table, "%s", core_hours(loss.core_seconds));
        table_add_cell(table, "%s", meaning);
    }
}

static bool any_loss(const struct totals *totals)
{
    size_t runs = totals->lost.runs + totals->stopped.runs;
    for (Wire__Rule rule = 0; rule < RULE_COUNT; rule++) {
        runs += totals->evicted[rule].runs;
    }
    return runs > 0;
}

void print_losses(const struct totals *totals, FILE *stream)
{
    if (!any_loss(totals)) {
        return;
    }
    struct table *table = table_create();
    table_add_column(table, "Cut short by", ALIGN_LEFT);
    table_add_column(table, "Runs", ALIGN_RIGHT);
    table_add_column(table, "Core-hours lost", ALIGN_RIGHT);
    table_add_column(table, "", ALIGN_LEFT);
    for (Wire__Rule rule = 0; rule < RULE_COUNT; rule++) {
        add_loss(table, rule_name(rule), totals->evicted[rule], RULE_MEANINGS[rule]);
    }
    add_loss(table, "fault", totals->lost, "a machine crashed, or a lease ran out");
    add_loss(table, "job policy", totals->stopped, "held or removed by the schedd");
    fputc('\n', stream);
    table_print(table, stream);
}

void print_drains(const struct results *results, FILE *stream)
{
    if (!results->drains.count) {
        return;
    }
    size_t first_host = results->drains.items[0].host;
    size_t host_count = 0;
    double idle_core_seconds = 0;
    bool *drained = memory_allocate(results->scenario->hosts.count, sizeof *drained);
    ARRAY_EACH (drain, results->drains) {
        host_count += !drained[drain->host];
        drained[drain->host] = true;
        idle_core_seconds += drain->idle_core_seconds;
    }
    free(drained);
    fprintf(stream, "%s of %s left cores idle for %s core-hours.\n",
            counted(results->drains.count, "drain"),
            host_count == 1 ? printable(results->scenario->hosts.items[first_host].name)
                            : counted(host_count, "machine"),
            core_hours(idle_core_seconds));
}
