#include "sim/report/placement_tables.h"

#include "sim/report/phrases.h"
#include "sim/report/table.h"

enum {
    MOST_ROWS = 6,
    MOST_REALM_COLUMNS = 4,
};

/* A realm, or an entry of `hosts`. */
struct group {
    size_t index; /* Of the realm, or of the entry's first host. */
    size_t starts;
    size_t other_hosts; /* Of an entry: those that its first name does not stand for. */
};

typedef ARRAY(struct group) group_list;

static int by_index(const void *one, const void *other)
{
    return COMPARE(((const struct group *)one)->index, ((const struct group *)other)->index);
}

static int by_starts(const void *one, const void *other)
{
    int order = COMPARE(((const struct group *)other)->starts, ((const struct group *)one)->starts);
    return order ? order : by_index(one, other);
}

/* Moves the busiest groups to the front, in the scenario's order, and returns how many to show. One
 * place is left for the others together. */
static size_t choose_shown(group_list *groups, size_t most)
{
    if (groups->count <= most) {
        return groups->count;
    }
    ARRAY_SORT(*groups, by_starts);
    qsort(groups->items, most - 1, sizeof *groups->items, by_index);
    return most - 1;
}

static size_t starts_between(const struct scenario *scenario, const struct totals *totals,
                             size_t from, size_t to)
{
    return totals->starts_by_realms[from * scenario->realms.count + to];
}

static void list_realms(const struct scenario *scenario, const struct totals *totals,
                        group_list *rows, group_list *columns)
{
    size_t *machines = memory_allocate(scenario->realms.count, sizeof *machines);
    ARRAY_EACH (host, scenario->hosts) {
        machines[host->realm] += (host->daemons & DAEMON_BIT(DAEMON_STARTD)) != 0;
    }
    for (size_t realm = 0; realm < scenario->realms.count; realm++) {
        struct group row = {.index = realm};
        struct group column = {.index = realm};
        for (size_t other = 0; other < scenario->realms.count; other++) {
            row.starts += starts_between(scenario, totals, realm, other);
            column.starts += starts_between(scenario, totals, other, realm);
        }
        if (row.starts) {
            ARRAY_PUSH(*rows, row);
        }
        if (machines[realm]) {
            ARRAY_PUSH(*columns, column);
        }
    }
    free(machines);
}

struct realm_table {
    const struct scenario *scenario;
    const struct totals *totals;
    struct table *table;
    group_list columns;
    size_t columns_shown;
};

/* One row, for `count` submit realms together. */
static void add_realm_row(const struct realm_table *view, const struct group *realms, size_t count)
{
    size_t starts = 0;
    size_t stayed = 0;
    for (size_t i = 0; i < count; i++) {
        starts += realms[i].starts;
        stayed += starts_between(view->scenario, view->totals, realms[i].index, realms[i].index);
    }
    table_add_cell(view->table, "%s",
                   count == 1 ? view->scenario->realms.items[realms->index]
                              : counted(count, "other"));
    size_t elsewhere = starts;
    for (size_t column = 0; column < view->columns_shown; column++) {
        size_t there = 0;
        for (size_t i = 0; i < count; i++) {
            there += starts_between(view->scenario, view->totals, realms[i].index,
                                    view->columns.items[column].index);
        }
        table_add_cell(view->table, "%zu", there);
        elsewhere -= there;
    }
    if (view->columns_shown < view->columns.count) {
        table_add_cell(view->table, "%zu", elsewhere);
    }
    table_add_cell(view->table, "%s", percent_text(stayed, starts));
}

void print_realm_table(const struct scenario *scenario, const struct totals *totals, FILE *stream)
{
    struct realm_table view = {.scenario = scenario, .totals = totals, .table = table_create()};
    group_list rows = {0};
    list_realms(scenario, totals, &rows, &view.columns);
    view.columns_shown = choose_shown(&view.columns, MOST_REALM_COLUMNS);

    table_add_column(view.table, "Submitted in", ALIGN_LEFT);
    for (size_t i = 0; i < view.columns_shown; i++) {
        table_add_column(
            view.table,
            string_format("Ran in %s", scenario->realms.items[view.columns.items[i].index]),
            ALIGN_RIGHT);
    }
    if (view.columns_shown < view.columns.count) {
        table_add_column(view.table, "Elsewhere", ALIGN_RIGHT);
    }
    table_add_column(view.table, "Stayed", ALIGN_RIGHT);

    size_t rows_shown = choose_shown(&rows, MOST_ROWS);
    for (size_t i = 0; i < rows_shown; i++) {
        add_realm_row(&view, &rows.items[i], 1);
    }
    if (rows_shown < rows.count) {
        add_realm_row(&view, &rows.items[rows_shown], rows.count - rows_shown);
    }
    table_print(view.table, stream);
    ARRAY_FREE(rows);
    ARRAY_FREE(view.columns);
}

static void list_machine_groups(const struct scenario *scenario, const struct totals *totals,
                                group_list *groups)
{
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        const struct scenario_host *host = &scenario->hosts.items[i];
        if (!(host->daemons & DAEMON_BIT(DAEMON_STARTD))) {
            continue;
        }
        if (!groups->count ||
            scenario->hosts.items[ARRAY_LAST(*groups).index].entry != host->entry) {
            ARRAY_PUSH(*groups, (struct group){.index = i});
        }
        ARRAY_LAST(*groups).other_hosts +=
            scenario->hosts.items[ARRAY_LAST(*groups).index].pattern != host->pattern;
        ARRAY_LAST(*groups).starts += totals->starts_by_host[i];
    }
}

void print_machine_table(const struct scenario *scenario, const struct totals *totals, FILE *stream)
{
    group_list groups = {0};
    list_machine_groups(scenario, totals, &groups);
    struct table *table = table_create();
    table_add_column(table, "Machines", ALIGN_LEFT);
    table_add_column(table, "Each has", ALIGN_LEFT);
    table_add_column(table, "Starts", ALIGN_RIGHT);
    size_t shown = choose_shown(&groups, MOST_ROWS);
    size_t other_starts = totals->starts;
    for (size_t i = 0; i < shown; i++) {
        const struct scenario_host *host = &scenario->hosts.items[groups.items[i].index];
        size_t others = groups.items[i].other_hosts;
        table_add_cell(table, "%s%s", host->pattern, others ? string_format(" +%zu", others) : "");
        table_add_cell(table, "%s, %s, %.4g GB, %lld Mips", host->opsys,
                       counted((size_t)host->cpus, "core"), (double)host->memory_mib / 1024,
                       (long long)host->mips);
        table_add_cell(table, "%zu", groups.items[i].starts);
        other_starts -= groups.items[i].starts;
    }
    if (shown < groups.count) {
        table_add_cell(table, "%s", counted(groups.count - shown, "other kind"));
        table_add_cell(table, " ");
        table_add_cell(table, "%zu", other_starts);
    }
    table_print(table, stream);
    ARRAY_FREE(groups);
}
