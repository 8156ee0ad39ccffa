/* condor_userprio's table: users by priority, under their groups if the pool has any. */
#include "sim/views/priorities.h"

#include "sim/report/phrases.h"
#include "sim/views/facts.h"

#include <strings.h>

static const char ROOT_GROUP[] = "<none>";
static const double SECONDS_PER_HOUR = 3600;
static const double BEST_REAL_PRIORITY = 0.5;

enum shown_for {
    FOR_USERS,
    FOR_GROUPS,
    FOR_BOTH,
};

struct priority_column {
    const char *upper_heading;
    const char *lower_heading;
    int width;
    unsigned details;
    enum shown_for shown_for;
    const char *attribute;
    const char *(*text)(const struct ad *account, const char *attribute);
    bool is_summed;
};

struct layout {
    ARRAY(const struct priority_column *) columns;
    int name_width;
    bool has_groups;
    FILE *stream;
};

static const char *decimal(const struct ad *account, const char *attribute)
{
    return string_format("%.2f", fact_number(account, attribute));
}

static const char *unless_zero(const struct ad *account, const char *attribute)
{
    return fact_number(account, attribute) > 0 ? decimal(account, attribute) : "";
}

static const char *whole(const struct ad *account, const char *attribute)
{
    return string_format("%.0f", fact_number(account, attribute));
}

static const char *hours(const struct ad *account, const char *attribute)
{
    return string_format("%.2f", fact_number(account, attribute) / SECONDS_PER_HOUR);
}

static const char *real_priority(const struct ad *account, const char *attribute)
{
    return string_format("%.2f",
                         fact_number(account, attribute) / fact_number(account, "PriorityFactor"));
}

static const char *surplus(const struct ad *account, const char *attribute)
{
    const char *policy = fact_text(account, attribute, "");
    bool is_root = strcmp(fact_text(account, "Name", ""), ROOT_GROUP) == 0;
    return is_root                          ? "yes    "
           : strcmp(policy, "byquota") == 0 ? "ByQuota"
           : strcmp(policy, "regroup") == 0 ? "Regroup"
                                            : "no     ";
}

static const char *date(const struct ad *account, const char *attribute)
{
    int64_t time = fact_integer(account, attribute);
    return time ? date_text("%_m/%d/%Y %R", time) : "";
}

/* For a user who has never held a slot, HTCondor counts from 1970; that is left blank here. */
static const char *time_since(const struct ad *account, const char *attribute)
{
    int64_t time = fact_integer(account, attribute);
    int64_t seconds = fact_integer(account, "LastUpdate") - time;
    if (!time || seconds <= 0) {
        return time ? "<now>" : "";
    }
    const char *elapsed = elapsed_text(seconds);
    return string_format("%.*s", (int)(strrchr(elapsed, ':') - elapsed), elapsed);
}

static const struct priority_column COLUMNS[] = {
    {"Effective", "Quota", 9, DETAIL_QUOTAS, FOR_GROUPS, "EffectiveQuota", decimal, false},
    {"Config", "Quota", 9, DETAIL_QUOTAS | DETAIL_MOST, FOR_GROUPS, "ConfigQuota", decimal, false},
    {"Use", "Surplus", 7, DETAIL_QUOTAS | DETAIL_MOST, FOR_GROUPS, "SurplusPolicy", surplus, false},
    {"Subtree", "Quota", 9, DETAIL_QUOTAS, FOR_GROUPS, "SubtreeQuota", decimal, false},
    {"Effective", "Priority", 12, DETAIL_PRIORITY | DETAIL_MOST, FOR_USERS, "Priority", decimal,
     false},
    {"Real", "Priority", 8, DETAIL_PRIORITY, FOR_USERS, "Priority", real_priority, false},
    {"Priority", "Factor", 9, DETAIL_PRIORITY | DETAIL_MOST, FOR_BOTH, "PriorityFactor",
     unless_zero, false},
    {"Wghted", "In Use", 6, DETAIL_USAGE | DETAIL_MOST | DETAIL_QUOTAS, FOR_BOTH,
     "WeightedResourcesUsed", whole, true},
    {"Total Usage", "(wghted-hrs)", 12, DETAIL_USAGE | DETAIL_MOST, FOR_BOTH,
     "WeightedAccumulatedUsage", hours, true},
    {"Usage", "Start Time", 16, DETAIL_USAGE, FOR_BOTH, "BeginUsageTime", date, false},
    {"Last", "Usage Time", 16, DETAIL_USAGE, FOR_BOTH, "LastUsageTime", date, false},
    {"Time Since", "Last Usage", 10, DETAIL_MOST, FOR_BOTH, "LastUsageTime", time_since, false},
    {"Submitter", "Floor", 9, DETAIL_MOST, FOR_USERS, "Floor", unless_zero, false},
    {"Submitter", "Ceiling", 9, DETAIL_MOST, FOR_USERS, "Ceiling", unless_zero, false},
};

static bool is_group(const struct ad *account)
{
    return fact_integer(account, "IsAccountingGroup");
}

/* Each group stands before its users, and the root last. */
static int compare_accounts(const void *left, const void *right, void *has_groups)
{
    const struct ad *one = *(const struct ad *const *)left;
    const struct ad *other = *(const struct ad *const *)right;
    const char *groups[] = {fact_text(one, "AccountingGroup", ""),
                            fact_text(other, "AccountingGroup", "")};
    int keys[] = {
        COMPARE(strcmp(groups[0], ROOT_GROUP) == 0, strcmp(groups[1], ROOT_GROUP) == 0),
        strcasecmp(groups[0], groups[1]),
        COMPARE(is_group(other), is_group(one)),
        COMPARE(fact_number(one, "Priority"), fact_number(other, "Priority")),
        strcmp(fact_text(one, "Name", ""), fact_text(other, "Name", "")),
    };
    size_t key = *(bool *)has_groups ? 0 : 2;
    while (key + 1 < COUNT_OF(keys) && !keys[key]) {
        key++;
    }
    return keys[key];
}

static const char *shown_name(const struct layout *layout, const struct ad *account)
{
    const char *name = fact_text(account, "Name", "");
    const char *prefix = string_format("%s.", fact_text(account, "AccountingGroup", ""));
    if (!layout->has_groups || is_group(account)) {
        return printable(name);
    }
    size_t skipped = strncasecmp(name, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    return printable(string_format("  %s", name + skipped));
}

static void print_headings(const struct layout *layout, const char *first, bool upper)
{
    fprintf(layout->stream, "%-*s", layout->name_width, first);
    ARRAY_EACH (column, layout->columns) {
        const char *heading = upper ? (*column)->upper_heading : (*column)->lower_heading;
        int before = ((*column)->width - (int)strlen(heading)) / 2;
        fprintf(layout->stream, " %*s%-*s", before, "", (*column)->width - before, heading);
    }
    fputc('\n', layout->stream);
}

static void print_rule(const struct layout *layout)
{
    for (size_t i = 0; i <= layout->columns.count; i++) {
        fputs(i ? " " : "", layout->stream);
        for (int dash = i ? layout->columns.items[i - 1]->width : layout->name_width; dash;
             dash--) {
            fputc('-', layout->stream);
        }
    }
    fputc('\n', layout->stream);
}

static void print_row(const struct layout *layout, const char *name, const struct ad *account)
{
    enum shown_for other_kind = is_group(account) ? FOR_USERS : FOR_GROUPS;
    fprintf(layout->stream, "%-*s", layout->name_width, name);
    ARRAY_EACH (each, layout->columns) {
        const struct priority_column *column = *each;
        bool is_shown = column->shown_for != other_kind &&
                        (column->is_summed || fact_is_known(account, column->attribute));
        fprintf(layout->stream, " %*s", column->width,
                is_shown ? column->text(account, column->attribute) : "");
    }
    fputc('\n', layout->stream);
}

static void print_rows(const struct layout *layout, const ad_list *rows, const char *last_label)
{
    struct ad *totals = ad_create(NULL);
    ARRAY_EACH (column, layout->columns) {
        double sum = 0;
        ARRAY_EACH (account, *rows) {
            sum += is_group(*account) ? 0 : fact_number(*account, (*column)->attribute);
        }
        if ((*column)->is_summed) {
            ad_set(totals, name_intern((*column)->attribute), REAL_VALUE(sum));
        }
    }
    print_headings(layout, layout->has_groups ? "Group" : "", true);
    print_headings(layout, layout->has_groups ? "  User Name" : "User Name", false);
    print_rule(layout);
    ARRAY_EACH (account, *rows) {
        print_row(layout, shown_name(layout, *account), *account);
    }
    print_rule(layout);
    print_row(layout, last_label, totals);
    ad_release(totals);
}

/* A priority that the scenario gave has no date, but shows past use unless it is the best. */
static bool was_active_lately(const struct ad *account, int64_t last_update)
{
    bool has_undated_use = !fact_integer(account, "LastUsageTime") &&
                           fact_number(account, "Priority") >
                               BEST_REAL_PRIORITY * fact_number(account, "PriorityFactor");
    return has_undated_use || fact_number(account, "WeightedResourcesUsed") > 0 ||
           last_update - fact_integer(account, "LastUsageTime") <= DAY_US / SECOND_US;
}

void priority_table_print(const ad_list *accounts, int64_t last_update,
                          const struct priority_choice *choice, FILE *stream)
{
    struct layout layout = {.stream = stream};
    ARRAY_EACH (account, *accounts) {
        bool is_in_group =
            strcmp(fact_text(*account, "AccountingGroup", ROOT_GROUP), ROOT_GROUP) != 0;
        layout.has_groups = layout.has_groups || (is_in_group && !choice->flat);
    }
    ad_list rows = {0};
    size_t users = 0;
    ARRAY_EACH (account, *accounts) {
        if (is_group(*account) ? layout.has_groups
                               : choice->all_users || was_active_lately(*account, last_update)) {
            ARRAY_PUSH(rows, *account);
            users += !is_group(*account);
        }
    }
    if (rows.count) {
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_accounts, &layout.has_groups);
    }
    const char *last_label = string_format("Number of users: %zu", users);
    layout.name_width = (int)strlen(last_label);
    ARRAY_EACH (account, rows) {
        int width = (int)strlen(shown_name(&layout, *account));
        layout.name_width = width > layout.name_width ? width : layout.name_width;
    }
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        if ((COLUMNS[i].details & (choice->details ? choice->details : DETAIL_MOST)) &&
            (layout.has_groups || COLUMNS[i].shown_for != FOR_GROUPS)) {
            ARRAY_PUSH(layout.columns, &COLUMNS[i]);
        }
    }
    fprintf(stream, "Last Priority Update: %s\n", short_date_text(last_update));
    print_rows(&layout, &rows, last_label);
    ARRAY_FREE(layout.columns);
    ARRAY_FREE(rows);
}
