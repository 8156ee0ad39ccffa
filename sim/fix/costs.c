/* Who pays for a fix: what its runs show, and what its remedies are known to cost. */
#include "sim/fix/steps.h"

#include "sim/fix/comparison.h"

struct harm {
    const char *figure;
    const char *words;
    const char *(*phrase)(double number);
    double least_rise; /* Less than this, or than a tenth, is noise. */
    enum toll toll;
};

static const struct harm OWNER_HARMS[] = {
    {"mean_wait", "the mean wait", seconds_phrase, 15, TOLL_TIME},
    {"longest_wait", "the longest wait", seconds_phrase, 30, TOLL_TIME},
    {"unfinished", "the number of jobs unfinished at the end", mean_phrase, 0.5, TOLL_TIME},
    {"evictions", "the number of evictions", mean_phrase, 0.5, TOLL_WORK},
    {"lost_work", "the work lost", core_hours_phrase, 360, TOLL_WORK},
};

static const struct harm POOL_HARMS[] = {
    {"stranded", "the time that cores stand free while jobs wait", core_hours_phrase, 3600,
     TOLL_NONE},
    {"drain_idle", "the time that cores stand idle in drains", core_hours_phrase, 360, TOLL_NONE},
};

static enum toll list_harms(const struct harm *harms, size_t count, const char *who, json_t *before,
                            json_t *after, word_list *costs)
{
    struct text sentence = {0};
    enum toll toll = TOLL_NONE;
    for (const struct harm *harm = harms; harm < harms + count; harm++) {
        double was = FIGURE(before, harm->figure);
        double now = FIGURE(after, harm->figure);
        if (now - was >= harm->least_rise && now > was * 1.1) {
            text_format(&sentence, "%s%s %sfrom %s to %s", sentence.length ? "; " : "", harm->words,
                        sentence.length ? "" : "rises ", harm->phrase(was), harm->phrase(now));
            toll = harm->toll > toll ? harm->toll : toll;
        }
    }
    if (sentence.length) {
        ARRAY_PUSH(*costs, string_format("For %s, %s.", who, sentence.bytes));
    }
    text_free(&sentence);
    return toll;
}

static enum toll list_owners(const struct repair *repair, const struct proposal *fix,
                             word_list *costs)
{
    const char *owner = NULL;
    json_t *before = NULL;
    enum toll toll = TOLL_NONE;
    json_object_foreach (json_object_get(repair->before.mean, "owner"), owner, before) {
        json_t *after = json_object_get(json_object_get(fix->after.mean, "owner"), owner);
        enum toll own = list_harms(OWNER_HARMS, COUNT_OF(OWNER_HARMS), owner, before, after, costs);
        toll = own > toll ? own : toll;
    }
    return toll;
}

/* `to` points into the scenario's realms. */
static const char *transfer_remark(const struct scenario *scenario, const char *from,
                                   const char *const *to)
{
    ARRAY_EACH (batch, scenario->batches) {
        size_t realm = scenario->hosts.items[batch->schedd].realm;
        size_t link = realm * scenario->realms.count + (size_t)(to - scenario->realms.items);
        if (batch->transfer_kib && scenario->bandwidths && scenario->bandwidths[link] &&
            strcmp(scenario->realms.items[realm], from) == 0) {
            return "The time that their `transfer` takes is in the figures.";
        }
    }
    return "What it costs to transfer their files is unknown.";
}

static void list_crossings(const struct repair *repair, const struct proposal *fix,
                           word_list *costs)
{
    const char *from = NULL;
    json_t *figures = NULL;
    json_object_foreach (json_object_get(fix->after.mean, "from"), from, figures) {
        ARRAY_EACH (to, repair->scenario->realms) {
            double more = FIGURE(figures, "starts_in", *to) -
                          FIGURE(repair->before.mean, "from", from, "starts_in", *to);
            if (more > 0 && strcmp(from, *to) != 0) {
                ARRAY_PUSH(*costs, string_format("%s more of the starts from %s cross the link to "
                                                 "%s. %s",
                                                 mean_phrase(more), from, *to,
                                                 transfer_remark(repair->scenario, from, to)));
            }
        }
    }
}

void costs_list(const struct repair *repair, const struct proposal *fix, word_list *costs)
{
    list_owners(repair, fix, costs);
    list_harms(POOL_HARMS, COUNT_OF(POOL_HARMS), "the pool", repair->before.mean, fix->after.mean,
               costs);
    double displaced = FIGURE(repair->before.mean, "started") - FIGURE(fix->after.mean, "started");
    if (displaced > 0) {
        ARRAY_PUSH(*costs,
                   string_format("%s fewer jobs have started by the end.", mean_phrase(displaced)));
    }
    list_crossings(repair, fix, costs);
    ARRAY_EACH (remedy, fix->remedies) {
        if (repair->remedies.items[*remedy].price) {
            ARRAY_PUSH(*costs, repair->remedies.items[*remedy].price);
        }
    }
}

enum toll costs_toll(const struct repair *repair, const struct proposal *fix)
{
    word_list costs = {0};
    enum toll toll = list_owners(repair, fix, &costs);
    ARRAY_FREE(costs);
    return toll;
}
