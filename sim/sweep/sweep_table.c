#include "sim/sweep/sweep_report.h"

#include "nodes/knob/knob.h"
#include "proto/base/spelling.h"
#include "sim/fix/comparison.h"
#include "sim/fix/goal.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"

#include <math.h>

typedef ARRAY(struct measure) column_list;
typedef const char *phrase_maker(double number);

struct spread sweep_spread(const struct sweep *sweep, size_t combination)
{
    struct spread spread = {0};
    size_t seed_count = sweep->plan.seed_count;
    for (size_t seed = 0; seed < seed_count; seed++) {
        json_t *figures = record_figures(sweep->records[combination * seed_count + seed]);
        if (figures) {
            spread_add(&spread, figures);
        }
    }
    return spread;
}

static bool is_ever_above_zero(const struct sweep *sweep, const struct measure *measure)
{
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        if (figure_at(record_figures(sweep->records[run]), measure->keys) > 0) {
            return true;
        }
    }
    return false;
}

static void add_usual_columns(const struct sweep *sweep, column_list *columns)
{
    static const struct {
        struct measure measure;
        bool even_if_none;
    } USUAL[] = {
        {{{"passed_over"}, "Passed over"}, true}, {{{"completed"}, "Completed"}, true},
        {{{"median_wait"}, "Median wait"}, true}, {{{"longest_wait"}, "Longest wait"}, true},
        {{{"evictions"}, "Evictions"}, false},    {{{"lost_runs"}, "Runs lost"}, false},
    };
    for (size_t i = 0; i < COUNT_OF(USUAL); i++) {
        if (USUAL[i].even_if_none || is_ever_above_zero(sweep, &USUAL[i].measure)) {
            ARRAY_PUSH(*columns, USUAL[i].measure);
        }
    }
}

/* A goal's reader knows the names. A figure may be in only some runs: that of a varied group, say.
 */
static bool add_named_column(const struct sweep *sweep, const char *name, column_list *columns,
                             struct error *error)
{
    const char *test = string_format("%s > 0", name);
    bool is_added = false;
    for (size_t run = 0; !is_added && run < sweep->plan.run_count; run++) {
        json_t *figures = record_figures(sweep->records[run]);
        struct goal goal = {0};
        if (figures && goal_parse(&goal, test, figures, error)) {
            is_added = goal.measures.count == 1 ||
                       FAIL(error, NOWHERE, "name one figure, such as owner.ana.mean_wait");
        }
        if (is_added) {
            ARRAY_PUSH(*columns, goal.measures.items[0]);
        }
        goal_free(&goal);
    }
    error->where = (struct location){.file = string_format("--figure '%.200s'", name)};
    return is_added;
}

static const char *share_phrase(double share)
{
    static const size_t WHOLE = 1000000000;
    return percent_text((size_t)llround(share * (double)WHOLE), WHOLE);
}

static phrase_maker *phrase_for(const struct measure *measure)
{
    /* After a family and a name in it, or else first. */
    const char *name = measure->keys[2] ? measure->keys[2] : measure->keys[0];
    static const char *const IN_CORE_SECONDS[] = {"lost_work", "usage", "stranded", "drain_idle"};
    for (size_t i = 0; i < COUNT_OF(IN_CORE_SECONDS); i++) {
        if (strcmp(name, IN_CORE_SECONDS[i]) == 0) {
            return core_hours_phrase;
        }
    }
    if (strstr(name, "share")) {
        return share_phrase;
    }
    return strstr(name, "wait") ? seconds_phrase : mean_phrase;
}

static const char *range_phrase(const struct spread *spread, const struct measure *measure)
{
    phrase_maker *phrase = phrase_for(measure);
    const char *least = phrase(figure_at(spread->least, measure->keys));
    const char *most = phrase(figure_at(spread->most, measure->keys));
    return least == most ? "" : string_format("(%s to %s)", least, most);
}

struct layout {
    const struct sweep *sweep;
    column_list columns;
    bool counts_runs;
    struct table *table;
};

static void add_headings(const struct layout *layout)
{
    ARRAY_EACH (axis, layout->sweep->plan.axes) {
        table_add_column(layout->table, axis->label, ALIGN_LEFT);
    }
    if (layout->counts_runs) {
        table_add_column(layout->table, "Runs", ALIGN_RIGHT);
    }
    ARRAY_EACH (column, layout->columns) {
        table_add_column(layout->table, column->label, ALIGN_LEFT);
    }
}

static void add_row(const struct layout *layout, size_t combination)
{
    const struct plan *plan = &layout->sweep->plan;
    struct spread spread = sweep_spread(layout->sweep, combination);
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        const char *value = plan_value(plan, combination, axis);
        table_add_cell(layout->table, "%s", *value ? value : "(empty)");
    }
    if (layout->counts_runs) {
        table_add_cell(layout->table, "%zu of %zu", spread.count, plan->seed_count);
    }
    ARRAY_EACH (column, layout->columns) {
        const char *mean = phrase_for(column)(figure_at(spread.mean, column->keys));
        const char *range = range_phrase(&spread, column);
        table_add_cell(layout->table, "%s%s%s", spread.count ? mean : "-", *range ? " " : "",
                       range);
    }
    spread_free(&spread);
}

/* Whether every run has the very figures of the run that differs from it in this setting alone. */
static bool makes_no_difference(const struct sweep *sweep, size_t axis)
{
    const struct plan *plan = &sweep->plan;
    size_t stride = plan_stride(plan, axis) * plan->seed_count;
    size_t value_count = plan->axes.items[axis].values.count;
    for (size_t run = 0; run < plan->run_count; run++) {
        size_t with_first_value = run - run / stride % value_count * stride;
        if (!json_equal(record_figures(sweep->records[run]),
                        record_figures(sweep->records[with_first_value]))) {
            return false;
        }
    }
    return value_count > 1;
}

/* Interned; empty unless the name is near that of a knob without being one. */
static const char *spelling_hint(const struct axis *axis)
{
    const char *colon = strrchr(axis->name, ':');
    struct suggestion suggestion = {.typed = colon ? colon + 1 : axis->name};
    if (axis->is_of_jobs || knob_describe(name_intern(suggestion.typed))) {
        return "";
    }
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&suggestion, knobs[i].name);
    }
    return suggestion.best ? string_format(" Did you mean %s?", suggestion.best) : "";
}

static void print_layout(struct layout *layout, FILE *stream)
{
    const struct plan *plan = &layout->sweep->plan;
    fprintf(stream, "%s: %s under %s.%s\n\n", printable(plan->source.start.file),
            counted(plan->combination_count, "combination"),
            seeds_phrase(plan->first_seed, plan->seed_count),
            plan->seed_count > 1 ? " Means, with the range where seeds differ." : "");
    layout->table = table_create();
    add_headings(layout);
    for (size_t combination = 0; combination < plan->combination_count; combination++) {
        add_row(layout, combination);
    }
    table_print(layout->table, stream);
    const char *gap = "\n";
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        if (makes_no_difference(layout->sweep, axis)) {
            fprintf(stream, "%s%s made no difference to any figure of any run.%s\n", gap,
                    printable(plan->axes.items[axis].name), spelling_hint(&plan->axes.items[axis]));
            gap = "";
        }
    }
}

bool sweep_print_table(const struct sweep *sweep, const word_list *figures, FILE *stream,
                       struct error *error)
{
    size_t played_count = sweep_count(sweep, RUN_IS_PLAYED);
    struct layout layout = {sweep, .counts_runs = played_count < sweep->plan.run_count};
    bool are_known = true;
    for (size_t i = 0; are_known && played_count && i < figures->count; i++) {
        are_known = add_named_column(sweep, figures->items[i], &layout.columns, error);
    }
    if (!layout.columns.count) {
        add_usual_columns(sweep, &layout.columns);
    }
    if (are_known) {
        print_layout(&layout, stream);
    }
    ARRAY_FREE(layout.columns);
    return are_known;
}
