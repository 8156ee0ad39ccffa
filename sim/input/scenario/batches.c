/* The entries of `jobs`, and the times at which each is submitted. */
#include "sim/input/scenario/loader.h"

#include "sim/input/scenario/block.h"

enum {
    MOST_SUBMISSIONS = 200000
};
static const char DEFAULT_OWNER[] = "user";
static const char RANGE_ADVICE[] = "Write a range as two durations with two dots: 10m..4h.";

static const struct shape BATCH = {
    .noun = "a batch of jobs",
    .example = "- {runtime: 5m, submit: queue 10}",
    .required = "runtime",
    .optional = "at schedd owner submit submit_file repeat runtime_at_mips",
    .unmodelled = "running keep_idle transfer",
};

static const struct shape REPEAT = {
    .noun = "repeat",
    .example = "repeat: {every: 1h, times: 24}",
    .required = "every times",
};

/* What the batches need to know of the hosts. */
struct survey {
    size_t schedd_count;
    size_t last_schedd;
    int64_t slowest_mips;
};

static struct survey survey_hosts(const struct scenario *scenario)
{
    struct survey survey = {.slowest_mips = INT64_MAX};
    ARRAY_EACH (host, scenario->hosts) {
        if (host_runs(host, DAEMON_SCHEDD)) {
            survey.schedd_count++;
            survey.last_schedd = (size_t)(host - scenario->hosts.items);
        }
        if (host_runs(host, DAEMON_STARTD) && host->mips < survey.slowest_mips) {
            survey.slowest_mips = host->mips;
        }
    }
    return survey;
}

static bool read_schedd(struct loader *loader, const struct field *entry,
                        const struct survey *survey, size_t *schedd)
{
    const struct scenario *scenario = loader->scenario;
    const struct field *field = field_find(entry->value, "schedd");
    if (!field && survey->schedd_count == 1) {
        *schedd = survey->last_schedd;
        return true;
    }
    if (!field) {
        error_set(loader->error, entry->where, "%s",
                  survey->schedd_count ? "a batch needs \"schedd\" when several hosts have one"
                                       : "there is no schedd to submit these jobs to");
    } else if (!host_read(loader, field, schedd)) {
        return false;
    } else if (host_runs(&scenario->hosts.items[*schedd], DAEMON_SCHEDD)) {
        return true;
    } else {
        error_set(loader->error, field->value->where, "%s has no schedd to submit these jobs to",
                  scenario->hosts.items[*schedd].name);
    }
    suggest_host(scenario, "", DAEMON_BIT(DAEMON_SCHEDD), loader->error);
    return false;
}

static bool read_runtime(const struct field *field, struct scenario_batch *batch,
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
    if (!duration_parse(shortest, where, &batch->shortest_runtime_us, error) ||
        !duration_parse(longest, where, &batch->longest_runtime_us, error)) {
        if (dots || strchr(text + 1, '-')) {
            error_set_remedy(error, "%s", RANGE_ADVICE);
        }
        return false;
    }
    /* `10..20m` reads as ten to twenty minutes, but a bare 10 is seconds. */
    bool has_one_unit = !shortest[strspn(shortest, "0123456789. ")] &&
                        longest[strspn(longest, "0123456789. ")] && batch->shortest_runtime_us;
    if (has_one_unit) {
        return REFUSE(error, where, "Give each end its unit, as in 10m..20m.",
                      "only one end of the range \"%.80s\" has a unit", text);
    }
    return batch->shortest_runtime_us <= batch->longest_runtime_us ||
           REFUSE(error, where, "Put the shorter duration first.",
                  "the range \"%.80s\" runs backwards", text);
}

static bool read_scaling(const struct field *field, const struct survey *survey,
                         struct scenario_batch *batch, struct error *error)
{
    if (!field || !field_integer(field, 1, INT32_MAX, &batch->runtime_at_mips, error)) {
        return !field;
    }
    double slowest_us = (double)batch->longest_runtime_us * (double)batch->runtime_at_mips /
                        (double)survey->slowest_mips;
    return slowest_us <= (double)LONGEST_DURATION_US ||
           REFUSE(error, field->value->where, "Give the Mips of a machine that takes `runtime`.",
                  "on the slowest machine a job would run for more than %s",
                  duration_text(LONGEST_DURATION_US));
}

static bool read_description(struct loader *loader, const struct field *entry,
                             struct source *description)
{
    struct scenario *scenario = loader->scenario;
    const struct field *block = field_find(entry->value, "submit");
    const struct field *file = field_find(entry->value, "submit_file");
    if (block && file) {
        return REFUSE(loader->error, file->where, "Keep one of them.",
                      "a batch cannot have both \"submit\" and \"submit_file\"");
    }
    if (block) {
        return block_read(&loader->document, block, description, loader->error);
    }
    if (!file) {
        return REFUSE(loader->error, entry->where, "The shortest is `submit: queue`.",
                      "a batch of jobs needs \"submit\" or \"submit_file\"");
    }
    const char *path = NULL;
    return field_text(file, &path, loader->error) &&
           source_read(description, &scenario->storage, scenario->source.folder, path,
                       file->value->where, loader->error);
}

struct schedule {
    vtime_us first_us;
    vtime_us every_us;
    int64_t times;
};

static bool read_schedule(const struct item *keys, struct schedule *schedule, struct error *error)
{
    *schedule = (struct schedule){.times = 1};
    if (!field_duration(field_find(keys, "at"), &schedule->first_us, error)) {
        return false;
    }
    const struct field *repeat = field_find(keys, "repeat");
    if (!repeat) {
        return true;
    }
    if (!shape_check(&REPEAT, repeat, error) ||
        !field_duration(field_find(repeat->value, "every"), &schedule->every_us, error) ||
        !field_integer(field_find(repeat->value, "times"), 1, MOST_SUBMISSIONS, &schedule->times,
                       error)) {
        return false;
    }
    vtime_us room_us = LONGEST_DURATION_US - schedule->first_us;
    return !schedule->every_us || schedule->times - 1 <= room_us / schedule->every_us ||
           REFUSE(error, repeat->where, "Repeat it fewer times, or sooner.",
                  "the last repeat would come after more than %s",
                  duration_text(LONGEST_DURATION_US));
}

static bool plan_submissions(struct loader *loader, const struct field *entry,
                             const struct schedule *schedule)
{
    struct scenario *scenario = loader->scenario;
    if (scenario->submissions.count + (size_t)schedule->times > MOST_SUBMISSIONS) {
        return REFUSE(loader->error, entry->where, "Queue more jobs in each, less often.",
                      "a scenario may submit at most %d times", MOST_SUBMISSIONS);
    }
    for (int64_t i = 0; i < schedule->times; i++) {
        ARRAY_PUSH(scenario->submissions, (struct scenario_submission){
                                              .at_us = schedule->first_us + i * schedule->every_us,
                                              .batch = scenario->batches.count - 1});
    }
    return true;
}

static bool read_entry(struct loader *loader, const struct field *entry,
                       const struct survey *survey)
{
    const struct item *keys = entry->value;
    struct error *error = loader->error;
    struct scenario_batch batch = {.where = entry->where, .owner = string_intern(DEFAULT_OWNER)};
    struct schedule schedule;
    if (!shape_check(&BATCH, entry, error) || !read_schedule(keys, &schedule, error) ||
        !read_schedd(loader, entry, survey, &batch.schedd) ||
        !field_name(field_find(keys, "owner"), &batch.owner, error) ||
        !read_runtime(field_find(keys, "runtime"), &batch, error) ||
        !read_scaling(field_find(keys, "runtime_at_mips"), survey, &batch, error) ||
        !read_description(loader, entry, &batch.description)) {
        return false;
    }
    ARRAY_PUSH(loader->scenario->batches, batch);
    return plan_submissions(loader, entry, &schedule);
}

bool batches_load(struct loader *loader)
{
    struct survey survey = survey_hosts(loader->scenario);
    const struct item *entries = NULL;
    if (!field_list(top_field(loader, "jobs"), &entries, loader->error)) {
        return false;
    }
    ARRAY_EACH (entry, entries->fields) {
        if (!read_entry(loader, entry, &survey)) {
            return false;
        }
    }
    return true;
}
