/* The sums under condor_status's tables. */
#include "sim/views/status.h"

#include "proto/classad/term.h"
#include "sim/report/phrases.h"
#include "sim/views/facts.h"

enum {
    MOST_SUMS = 9,
    USUAL_KEY_WIDTH = 14,
};

static const char *const STATES[] = {"Owner",      "Claimed", "Unclaimed", "Matched",
                                     "Preempting", "Drained", "Backfill"};

struct subtotal {
    const char *key; /* Interned. */
    double sums[MOST_SUMS];
};

struct summary {
    /* `state` is the slot's own, or that of a child that it stands for. */
    void (*add)(double *sums, const struct ad *ad, const char *state);
    const char *headings;
    int widths[MOST_SUMS + 1]; /* Each with the blank in front of it. */
    bool ends_with_average;
};

static void add_state(double *sums, const struct ad *slot, const char *state)
{
    (void)slot;
    sums[0]++;
    for (size_t i = 0; i < COUNT_OF(STATES); i++) {
        sums[i + 1] += strcmp(state, STATES[i]) == 0;
    }
}

static void add_each(double *sums, const struct ad *ad, const char *const *names)
{
    for (; *names; names++) {
        *sums++ += fact_number(ad, *names);
    }
}

static void add_server(double *sums, const struct ad *slot, const char *state)
{
    sums[0]++;
    sums[1] += strcmp(state, "Claimed") == 0 || strcmp(state, "Unclaimed") == 0;
    add_each(sums + 2, slot, (const char *[]){"Memory", "Disk", "Mips", "KFlops", NULL});
}

static void add_claimed(double *sums, const struct ad *slot, const char *state)
{
    (void)state;
    sums[0]++;
    add_each(sums + 1, slot, (const char *[]){"Mips", "KFlops", "LoadAvg", NULL});
}

static void add_schedd(double *sums, const struct ad *ad, const char *state)
{
    (void)state;
    add_each(sums, ad,
             (const char *[]){"TotalRunningJobs", "TotalIdleJobs", "TotalHeldJobs", NULL});
}

static void add_submitter(double *sums, const struct ad *ad, const char *state)
{
    (void)state;
    add_each(sums, ad, (const char *[]){"RunningJobs", "IdleJobs", "HeldJobs", NULL});
}

static const struct summary OF_SLOTS[] = {
    [SLOTS_USUAL] = {add_state,
                     " Total Owner Claimed Unclaimed Matched Preempting  Drain Backfill BkIdle",
                     .widths = {6, 6, 8, 10, 8, 11, 7, 9, 7}},
    [SLOTS_SERVER] = {add_server, " Machines Avail  Memory        Disk        MIPS      KFLOPS",
                      .widths = {9, 6, 12, 12, 12, 12}},
    [SLOTS_CLAIMED] = {add_claimed, " Machines         MIPS       KFLOPS   AvgLoadAvg",
                       .widths = {9, 13, 13, 8}, .ends_with_average = true},
};
static const struct summary OF_SCHEDDS = {
    add_schedd, "  TotalRunningJobs      TotalIdleJobs      TotalHeldJobs", .widths = {18, 19, 19}};
static const struct summary OF_SUBMITTERS = {add_submitter, "RunningJobs   IdleJobs   HeldJobs",
                                             .widths = {11, 11, 11}};

static const char *key_of(const struct ad *ad, struct status_choice choice)
{
    if (choice.type != ADS_OF_SLOTS) {
        return printable(choice.type == ADS_OF_SUBMITTERS ? fact_text(ad, "Name", "") : "");
    }
    return printable(choice.compact ? platform_of(ad)
                                    : string_format("%s/%s", fact_text(ad, "Arch", ""),
                                                    fact_text(ad, "OpSys", "")));
}

/* In a compact table a partitionable slot stands for its children, and for itself while it has
 * something left. */
static void add_ad(const struct summary *summary, double *sums, const struct ad *ad, bool compact)
{
    const struct attribute *children = compact ? ad_find(ad, NAME("ChildState")) : NULL;
    const struct term *list = children && children->expression ? &children->expression->root : NULL;
    bool stands_for_children = list && list->kind == TERM_LIST && summary->add == add_state;
    for (uint32_t i = 0; stands_for_children && i < list->count; i++) {
        if (list->children[i].kind == TERM_LITERAL) {
            summary->add(sums, ad, value_to_string(list->children[i].literal, ""));
        }
    }
    if (!stands_for_children || (fact_number(ad, "Cpus") > 0 && fact_number(ad, "Memory") > 0)) {
        summary->add(sums, ad, fact_text(ad, "State", ""));
    }
}

static void print_sums(const struct summary *summary, const struct subtotal *subtotal,
                       int key_width, FILE *stream)
{
    fprintf(stream, "%*s", key_width, subtotal->key);
    for (size_t i = 0; subtotal->key[0] && summary->widths[i]; i++) {
        bool is_average = summary->ends_with_average && !summary->widths[i + 1];
        fprintf(stream, "%s%*.*f", i ? " " : "", summary->widths[i] - (i > 0), is_average ? 3 : 0,
                subtotal->sums[i] / (is_average ? subtotal->sums[0] : 1));
    }
    fputs(subtotal->key[0] ? "\n" : "", stream);
}

static int compare_keys(const void *one, const void *other)
{
    return strcmp(((const struct subtotal *)one)->key, ((const struct subtotal *)other)->key);
}

void status_totals_print(const ad_list *ads, struct status_choice choice, FILE *stream)
{
    const struct summary *summary = choice.type == ADS_OF_SLOTS        ? &OF_SLOTS[choice.columns]
                                    : choice.type == ADS_OF_SCHEDDS    ? &OF_SCHEDDS
                                    : choice.type == ADS_OF_SUBMITTERS ? &OF_SUBMITTERS
                                                                       : NULL;
    if (!summary) {
        return;
    }
    ARRAY(struct subtotal) subtotals = {0};
    struct subtotal total = {.key = "Total"};
    int key_width = choice.type == ADS_OF_SUBMITTERS ? (int)strlen(total.key) : USUAL_KEY_WIDTH;
    ARRAY_EACH (ad, *ads) {
        const char *key = key_of(*ad, choice);
        size_t place = 0;
        while (place < subtotals.count && subtotals.items[place].key != key) {
            place++;
        }
        if (place == subtotals.count) {
            ARRAY_PUSH(subtotals, (struct subtotal){.key = key});
            key_width = (int)strlen(key) > key_width ? (int)strlen(key) : key_width;
        }
        add_ad(summary, subtotals.items[place].sums, *ad, choice.compact);
        add_ad(summary, total.sums, *ad, choice.compact);
    }
    ARRAY_SORT(subtotals, compare_keys);
    fprintf(stream, "\n%*s%s\n\n", key_width, "", summary->headings);
    ARRAY_EACH (subtotal, subtotals) {
        print_sums(summary, subtotal, key_width, stream);
    }
    fputc('\n', stream);
    print_sums(summary, &total, key_width, stream);
    ARRAY_FREE(subtotals);
}
