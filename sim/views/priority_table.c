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
    bool is_summed;
    const char *attribute;
    const char *(*text)(const struct ad *account, const char *attribute);
};

struct layout {
    ARRAY(const struct priority_column *) columns;
    int name_width;
    bool shows_groups;
    bool shows_users;
    bool is_nested;       /* Users stand under their groups. */
    const char *order_by; /* An attribute, or NULL for the names. */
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

static const char *demand(const struct ad *account, const char *attribute)
{
    return fact_is_known(account, attribute) ? whole(account, attribute) : "n/d";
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
    {"Effective", "Quota", 9, DETAIL_QUOTAS, FOR_GROUPS, false, "EffectiveQuota", decimal},
    {"Config", "Quota", 9, DETAIL_QUOTAS | DETAIL_MOST, FOR_GROUPS, false, "ConfigQuota", decimal},
    {"Use", "Surplus", 7, DETAIL_QUOTAS | DETAIL_MOST, FOR_GROUPS, false, "SurplusPolicy", surplus},
    {"Subtree", "Quota", 9, DETAIL_QUOTAS, FOR_GROUPS, false, "SubtreeQuota", decimal},
    {"Effective", "Priority", 12, DETAIL_PRIORITY | DETAIL_MOST, FOR_USERS, false, "Priority",
     decimal},
    {"Real", "Priority", 8, DETAIL_PRIORITY, FOR_USERS, false, "Priority", real_priority},
    {"Priority", "Factor", 9, DETAIL_PRIORITY | DETAIL_MOST, FOR_BOTH, false, "PriorityFactor",
     unless_zero},
    {"Wghted", "In Use", 6, DETAIL_USAGE | DETAIL_MOST, FOR_BOTH, true, "WeightedResourcesUsed",
     whole},
    {"Total Usage", "(wghted-hrs)", 12, DETAIL_USAGE | DETAIL_MOST, FOR_BOTH, true,
     "WeightedAccumulatedUsage", hours},
    {"Usage", "Start Time", 16, DETAIL_USAGE, FOR_BOTH, false, "BeginUsageTime", date},
    {"Last", "Usage Time", 16, DETAIL_USAGE, FOR_BOTH, false, "LastUsageTime", date},
    {"Time Since", "Last Usage", 10, DETAIL_MOST, FOR_BOTH, false, "LastUsageTime", time_since},
    {"Weighted", "Requested", 10, DETAIL_QUOTAS | DETAIL_MOST, FOR_GROUPS, false, "Requested",
     demand},
    {"Submitter", "Floor", 9, DETAIL_MOST, FOR_USERS, false, "Floor", unless_zero},
    {"Submitter", "Ceiling", 9, DETAIL_MOST, FOR_USERS, false, "Ceiling", unless_zero},
};

static bool is_group(const struct ad *account)
{
    return fact_integer(account, "IsAccountingGroup");
}

static bool is_in_root(const struct ad *account)
{
    return strcmp(fact_text(account, "AccountingGroup", ROOT_GROUP), ROOT_GROUP) == 0;
}

/* An account, with the group that it stands under; a group stands under itself. */
struct row {
    const struct ad *account;
    const struct ad *group;
};

typedef ARRAY(struct row) row_list;

/* The root has no priority to be sorted by, and comes last. */
static int compare_accounts(const struct layout *layout, const struct ad *one,
                            const struct ad *other)
{
    const char *key = layout->order_by;
    int order = key ? COMPARE(fact_number(one, key), fact_number(other, key)) : 0;
    if (is_group(one) && is_group(other) && key && strcmp(key, "Priority") == 0) {
        order = COMPARE(is_in_root(one), is_in_root(other));
    }
    return order ? order : strcasecmp(fact_text(one, "Name", ""), fact_text(other, "Name", ""));
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const struct layout *layout = context;
    const struct row *one = left;
    const struct row *other = right;
    if (layout->is_nested && one->group != other->group) {
        return compare_accounts(layout, one->group, other->group);
    }
    int order = COMPARE(is_group(other->account), is_group(one->account));
    return order ? order : compare_accounts(layout, one->account, other->account);
}

static const char *shown_name(const struct layout *layout, const struct ad *account)
{
    const char *name = fact_text(account, "Name", "");
    const char *prefix = string_format("%s.", fact_text(account, "AccountingGroup", ""));
    if (!layout->is_nested || is_group(account)) {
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
        bool is_shown =
            column->shown_for != other_kind && (column->is_summed || column->text == demand ||
                                                fact_is_known(account, column->attribute));
        fprintf(layout->stream, " %*s", column->width,
                is_shown ? column->text(account, column->attribute) : "");
    }
    fputc('\n', layout->stream);
}

/* Under the surplus stands the pool's policy, which is the root's. */
static const char *total_text(const struct priority_column *column, const row_list *rows)
{
    struct ad *total = ad_create(NULL);
    double sum = 0;
    ARRAY_EACH (row, *rows) {
        if (!is_group(row->account)) {
            sum += fact_number(row->account, column->attribute);
        } else if (is_in_root(row->account)) {
            ad_set(total, NAME("SurplusPolicy"),
                   STRING_VALUE(fact_text(row->account, "SurplusPolicy", "")));
        }
    }
    if (column->is_summed) {
        ad_set(total, name_intern(column->attribute), REAL_VALUE(sum));
    }
    const char *text =
        fact_is_known(total, column->attribute) ? column->text(total, column->attribute) : "";
    ad_release(total);
    return text;
}

static void print_table(const struct layout *layout, const row_list *rows, const char *last_label)
{
    const char *users_heading = layout->is_nested ? "  User Name" : "User Name";
    const char *groups_heading = layout->is_nested ? "Name" : "Group Name";
    print_headings(layout, layout->is_nested ? "Group" : "", true);
    print_headings(layout, layout->shows_users ? users_heading : groups_heading, false);
    print_rule(layout);
    ARRAY_EACH (row, *rows) {
        if (is_group(row->account) ? layout->shows_groups : layout->shows_users) {
            print_row(layout, shown_name(layout, row->account), row->account);
        }
    }
    print_rule(layout);
    fprintf(layout->stream, "%-*s", layout->name_width, last_label);
    ARRAY_EACH (column, layout->columns) {
        fprintf(layout->stream, " %*s", (*column)->width, total_text(*column, rows));
    }
    fputc('\n', layout->stream);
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

/* As in HTCondor, -priority alone leaves out the groups, and -quotas alone the users. */
static struct layout layout_for(const ad_list *accounts, const struct priority_choice *choice)
{
    unsigned details = choice->details ? choice->details : DETAIL_MOST;
    struct layout layout = {.shows_users = details != DETAIL_QUOTAS};
    ARRAY_EACH (account, *accounts) {
        layout.shows_groups |=
            is_group(*account) && !is_in_root(*account) && details != DETAIL_PRIORITY;
    }
    layout.is_nested = layout.shows_groups && !choice->flat;
    if (details & (DETAIL_MOST | DETAIL_PRIORITY)) {
        layout.order_by = "Priority";
    } else if (details & DETAIL_USAGE) {
        layout.order_by = "WeightedAccumulatedUsage";
    }
    for (const struct priority_column *column = COLUMNS; column < COLUMNS + COUNT_OF(COLUMNS);
         column++) {
        bool applies =
            column->shown_for != FOR_GROUPS || layout.shows_groups || !layout.shows_users;
        if (applies && (column->details & details)) {
            ARRAY_PUSH(layout.columns, column);
        }
    }
    return layout;
}

/* The account itself, if its group is not among those shown. */
static const struct ad *group_of(const struct ad *account, const ad_list *accounts)
{
    ARRAY_EACH (group, *accounts) {
        if (is_group(*group) &&
            strcasecmp(fact_text(*group, "Name", ""),
                       fact_text(account, "AccountingGroup", ROOT_GROUP)) == 0) {
            return *group;
        }
    }
    return account;
}

/* HTCondor counts the dot of a group's prefix, and the indent twice. */
static int name_width(const struct layout *layout, const row_list *rows, const char *last_label)
{
    size_t widest = strlen(last_label);
    ARRAY_EACH (row, *rows) {
        bool has_dot = layout->is_nested && !is_group(row->account) && !is_in_root(row->account);
        size_t width = strlen(shown_name(layout, row->account)) + has_dot;
        widest = width > widest ? width : widest;
    }
    return (int)widest + (layout->is_nested ? 2 : 0);
}

void priority_table_print(const ad_list *accounts, int64_t last_update,
                          const struct priority_choice *choice, FILE *stream)
{
    struct layout layout = layout_for(accounts, choice);
    row_list rows = {0};
    size_t users = 0;
    ARRAY_EACH (account, *accounts) {
        if (is_group(*account) || choice->all_users || was_active_lately(*account, last_update)) {
            ARRAY_PUSH(rows, (struct row){*account, group_of(*account, accounts)});
            users += !is_group(*account);
        }
    }
    if (rows.count) {
        qsort_r(rows.items, rows.count, sizeof *rows.items, compare_rows, &layout);
    }
    const char *last_label = string_format("Number of users: %zu", users);
    layout.stream = stream;
    layout.name_width = name_width(&layout, &rows, last_label);
    fprintf(stream, "Last Priority Update: %s\n", short_date_text(last_update));
    print_table(&layout, &rows, last_label);
    ARRAY_FREE(layout.columns);
    ARRAY_FREE(rows);
}
