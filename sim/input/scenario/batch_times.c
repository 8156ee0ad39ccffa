/* When a batch is submitted, and how long its jobs take. */
#include "sim/input/scenario/loader.h"

enum {
    MOST_SUBMISSIONS = WORK_LIMIT(200000, 50)
};
static const char RANGE_ADVICE[] = "Write a range as two durations with two dots: 10m..4h.";

static const struct shape REPEAT = {
    .noun = "repeat",
    .example = "repeat: {every: 1h, times: 24}",
    .required = "every times",
};

bool duration_range_read(const struct field *field, vtime_us *shortest_us, vtime_us *longest_us,
                         struct error *error)
{
    const char *text = NULL;
    if (!field_text(field, &text, error)) {
        return false;
    }
    struct location where = field->value->where;
    const char *dots = strstr(text, "..");
    const char *shortest = dots ? name_intern_bytes(text, (size_t)(dots - text))->text : text;
    const char *longest = dots ? dots + strlen("..") : text;
    if (longest[0] == '.') {
        return REFUSE(error, where, RANGE_ADVICE, "\"%.80s\" is not a duration or a range", text);
    }
    if (!duration_parse(shortest, where, shortest_us, error) ||
        !duration_parse(longest, where, longest_us, error)) {
        if (dots || strchr(text + 1, '-')) {
            error_set_remedy(error, "%s", RANGE_ADVICE);
        }
        return false;
    }
    /* `10..20m` reads as ten to twenty minutes, but a bare 10 is seconds. */
    bool has_one_unit = !shortest[strspn(shortest, "0123456789. ")] &&
                        longest[strspn(longest, "0123456789. ")] && *shortest_us;
    if (has_one_unit) {
        return REFUSE(error, where, "Give each end its unit, as in 10m..20m.",
                      "only one end of the range \"%.80s\" has a unit", text);
    }
    return *shortest_us <= *longest_us || REFUSE(error, where, "Put the shorter duration first.",
                                                 "the range \"%.80s\" runs backwards", text);
}

static bool is_list(const struct field *field)
{
    return field && field->value->kind == ITEM_LIST && field->value->fields.count;
}

bool runtime_read(const struct field *field, struct scenario_batch *batch, struct error *error)
{
    if (!is_list(field)) {
        return duration_range_read(field, &batch->shortest_runtime_us, &batch->longest_runtime_us,
                                   error);
    }
    batch->shortest_runtime_us = LONGEST_DURATION_US;
    ARRAY_EACH (member, field->value->fields) {
        vtime_us runtime_us = 0;
        if (!field_duration(member, &runtime_us, error)) {
            return false;
        }
        ARRAY_PUSH(batch->runtimes_us, runtime_us);
        batch->shortest_runtime_us = vtime_earlier(batch->shortest_runtime_us, runtime_us);
        batch->longest_runtime_us = vtime_later(batch->longest_runtime_us, runtime_us);
    }
    return true;
}

static bool check_room(struct loader *loader, const struct field *entry, size_t times)
{
    return loader->scenario->submissions.count + times <= MOST_SUBMISSIONS ||
           REFUSE(loader->error, entry->where, "Queue more jobs in each, less often.",
                  "a scenario may submit at most %d times", MOST_SUBMISSIONS);
}

static void plan_submission(struct scenario *scenario, vtime_us at_us)
{
    ARRAY_PUSH(scenario->submissions,
               (struct scenario_submission){.at_us = at_us, .batch = scenario->batches.count - 1});
}

static bool plan_listed(struct loader *loader, const struct item *times)
{
    vtime_us last_us = 0;
    ARRAY_EACH (member, times->fields) {
        vtime_us at_us = 0;
        if (!field_duration(member, &at_us, loader->error)) {
            return false;
        }
        if (at_us < last_us) {
            return REFUSE(loader->error, member->where, "List the times from first to last.",
                          "this time comes before the one ahead of it");
        }
        plan_submission(loader->scenario, at_us);
        last_us = at_us;
    }
    return true;
}

static bool read_repeat(const struct field *repeat, vtime_us first_us, vtime_us *every_us,
                        int64_t *times, struct error *error)
{
    if (!shape_check(&REPEAT, repeat, error) ||
        !field_duration(field_find(repeat->value, "every"), every_us, error) ||
        !field_integer(field_find(repeat->value, "times"), 1, MOST_SUBMISSIONS, times, error)) {
        return false;
    }
    return !*every_us || *times - 1 <= (LONGEST_DURATION_US - first_us) / *every_us ||
           REFUSE(error, repeat->where, "Repeat it fewer times, or sooner.",
                  "the last repeat would come after more than %s",
                  duration_text(LONGEST_DURATION_US));
}

bool schedule_read(struct loader *loader, const struct field *entry)
{
    const struct field *at = field_find(entry->value, "at");
    const struct field *repeat = field_find(entry->value, "repeat");
    if (is_list(at) && repeat) {
        return REFUSE(loader->error, repeat->where, "Keep one of them.",
                      "a batch cannot have both a list of times and \"repeat\"");
    }
    if (is_list(at)) {
        return check_room(loader, entry, at->value->fields.count) && plan_listed(loader, at->value);
    }
    vtime_us first_us = 0;
    vtime_us every_us = 0;
    int64_t times = 1;
    if (!field_duration(at, &first_us, loader->error) ||
        (repeat && !read_repeat(repeat, first_us, &every_us, &times, loader->error)) ||
        !check_room(loader, entry, (size_t)times)) {
        return false;
    }
    for (int64_t i = 0; i < times; i++) {
        plan_submission(loader->scenario, first_us + i * every_us);
    }
    return true;
}
