#include "sim/fix/comparison.h"

#include "proto/base/name.h"
#include "proto/base/word_list.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_OF_A_FAMILY = 12, /* More realms, machines or batches than this get no rows. */
};

struct comparison {
    const struct spread *sides[2];
    struct table *table;
};

typedef const char *phrase_maker(double number);

const char *mean_phrase(double amount)
{
    return string_format("%.*f", amount < 9.95 && amount != floor(amount), amount);
}

const char *figure_phrase(double figure)
{
    return string_format(figure < 1000 ? "%.3g" : "%.0f", figure);
}

const char *seconds_phrase(double seconds)
{
    return duration_phrase(llround(seconds) * SECOND_US);
}

static const char *hours_phrase(double seconds)
{
    return mean_phrase(seconds / vtime_seconds(HOUR_US));
}

const char *core_hours_phrase(double core_seconds)
{
    return string_format("%s core-hours", hours_phrase(core_seconds));
}

static const char *share_phrase(double share)
{
    static const size_t WHOLE = 1000000000;
    return percent_text((size_t)llround(share * (double)WHOLE), WHOLE);
}

const char *seeds_phrase(uint64_t first, size_t count)
{
    return count == 1 ? string_format("seed %" PRIu64, first)
                      : string_format("seeds %" PRIu64 " to %" PRIu64, first, first + count - 1);
}

static void add_row(const struct comparison *comparison, const char *label, phrase_maker *phrase,
                    const char *const *keys)
{
    table_add_cell(comparison->table, "%s", label);
    for (size_t i = 0; i < COUNT_OF(comparison->sides); i++) {
        const struct spread *side = comparison->sides[i];
        const char *least = phrase(figure_at(side->least, keys));
        const char *most = phrase(figure_at(side->most, keys));
        table_add_cell(comparison->table, "%s", phrase(figure_at(side->mean, keys)));
        table_add_cell(comparison->table, "%s",
                       least == most ? "" : string_format("(%s to %s)", least, most));
    }
}

static void add_row_if_any(const struct comparison *comparison, const char *label,
                           phrase_maker *phrase, const char *const *keys)
{
    if (figure_at(comparison->sides[0]->most, keys) > 0 ||
        figure_at(comparison->sides[1]->most, keys) > 0) {
        add_row(comparison, label, phrase, keys);
    }
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The names in a family on either side; none if there are too many for a table. */
static word_list names_in(const struct comparison *comparison, const char *family)
{
    word_list names = {0};
    for (size_t side = 0; side < COUNT_OF(comparison->sides); side++) {
        json_t *members = json_object_get(comparison->sides[side]->mean, family);
        for (void *at = json_object_iter(members); at && names.count <= MOST_OF_A_FAMILY;
             at = json_object_iter_next(members, at)) {
            if (!word_list_contains(&names, json_object_iter_key(at))) {
                ARRAY_PUSH(names, string_intern(json_object_iter_key(at)));
            }
        }
        while (names.count < json_array_size(members) && names.count <= MOST_OF_A_FAMILY) {
            const char *index = string_format("%zu", names.count);
            ARRAY_PUSH(names, index);
        }
    }
    names.count = names.count > MOST_OF_A_FAMILY ? 0 : names.count;
    return names;
}

static void add_places(const struct comparison *comparison, enum detail detail)
{
    word_list origins = names_in(comparison, "from");
    word_list realms = names_in(comparison, "starts_in");
    word_list machines = names_in(comparison, "starts_on");
    for (size_t i = 0; realms.count > 1 && i < origins.count; i++) {
        ARRAY_EACH (realm, realms) {
            add_row_if_any(comparison,
                           string_format("From %s, ran in %s", origins.items[i], *realm),
                           share_phrase, KEYS("from", origins.items[i], "share_in", *realm));
        }
    }
    for (size_t i = 0; (detail == DETAIL_FULL || realms.count == 1) && i < machines.count; i++) {
        add_row_if_any(comparison, string_format("Starts on %s", machines.items[i]), mean_phrase,
                       KEYS("starts_on", machines.items[i]));
    }
    ARRAY_FREE(origins);
    ARRAY_FREE(realms);
    ARRAY_FREE(machines);
}

static void add_totals(const struct comparison *comparison)
{
    static const struct {
        const char *label;
        const char *key;
        phrase_maker *phrase;
        bool even_if_none;
    } ROWS[] = {
        {"Starts that passed over a better machine", "passed_over", mean_phrase, true},
        {"Jobs started", "started", mean_phrase, true},
        {"Jobs completed", "completed", mean_phrase, true},
        {"Median wait", "median_wait", seconds_phrase, true},
        {"Longest wait", "longest_wait", seconds_phrase, true},
        {"Jobs that waited beside a free machine", "stalled", mean_phrase, false},
        {"Stranded core-hours", "stranded", hours_phrase, true},
        {"Evictions", "evictions", mean_phrase, false},
        {"Runs lost to faults", "lost_runs", mean_phrase, false},
        {"Core-hours of work lost", "lost_work", hours_phrase, false},
        {"Drains", "drains", mean_phrase, false},
        {"Core-hours idled by drains", "drain_idle", hours_phrase, false},
    };
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        (ROWS[i].even_if_none ? add_row : add_row_if_any)(comparison, ROWS[i].label, ROWS[i].phrase,
                                                          KEYS(ROWS[i].key));
    }
}

static void add_slices(const struct comparison *comparison, const char *family)
{
    word_list names = names_in(comparison, family);
    bool is_everyone = names.count == 1 && strcmp(family, "batch") == 0;
    for (size_t i = 0; !is_everyone && i < names.count; i++) {
        const char *name = names.items[i];
        const char *title = string_format("%c%s %s", family[0] - 'a' + 'A', family + 1, name);
        add_row(comparison, string_format("%s: completed", title), mean_phrase,
                KEYS(family, name, "completed"));
        add_row(comparison, string_format("%s: longest wait", title), seconds_phrase,
                KEYS(family, name, "longest_wait"));
        add_row_if_any(comparison, string_format("%s: evictions", title), mean_phrase,
                       KEYS(family, name, "evictions"));
    }
    ARRAY_FREE(names);
}

void print_comparison(const struct spread *before, const struct spread *after, enum detail detail,
                      FILE *stream)
{
    struct comparison comparison = {{before, after}, table_create()};
    table_add_column(comparison.table, "", ALIGN_LEFT);
    table_add_column(comparison.table, "Before", ALIGN_RIGHT);
    table_add_column(comparison.table, "", ALIGN_LEFT);
    table_add_column(comparison.table, "After", ALIGN_RIGHT);
    table_add_column(comparison.table, "", ALIGN_LEFT);
    add_places(&comparison, detail);
    add_totals(&comparison);
    if (detail == DETAIL_FULL) {
        add_slices(&comparison, "batch");
        add_slices(&comparison, "group");
    }
    table_print(comparison.table, stream);
}
