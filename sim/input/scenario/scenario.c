/* Opens a scenario, reads its top-level settings, and runs the other steps of loading. */
#include "sim/input/scenario/loader.h"

#include "proto/base/random.h"
#include "sim/input/scenario/shipped.h"
#include "sim/input/scenario/slip.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    NEWEST_FORMAT = 1
};
static const int64_t DEFAULT_START_DATE = 1767571200; /* Monday 2026-01-05 00:00 UTC. */

static const struct shape SCENARIO = {
    .noun = "a scenario",
    .example = "the one that `flocksim show two-countries` prints.",
    .required = "hosts",
    .optional = "format title until seed start_time config config_files env realms links "
                "default_latency advertise_realm timing jobs events priorities htcondor_version "
                "assumed",
};

const struct field *top_field(const struct loader *loader, const char *key)
{
    return field_find(loader->document.root, key);
}

struct location flag_location(const char *flag, const char *value)
{
    struct text label = {0};
    text_format(&label, "%s '%.200s'", flag, value);
    struct location where = {.file = string_intern(text_string(&label))};
    text_free(&label);
    return where;
}

void loader_warn(struct loader *loader, struct location where, const char *remedy,
                 const char *format, ...)
{
    struct error warning = {.where = where};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    error_set_remedy(&warning, "%s", remedy);
    warnings_add(&loader->scenario->warnings, &warning);
}

const char *duration_text(vtime_us duration_us)
{
    struct text text = {0};
    duration_format(duration_us, &text);
    const char *interned = string_intern(text_string(&text));
    text_free(&text);
    return interned;
}

static bool open_source(struct scenario *scenario, struct error *error)
{
    struct stat status;
    bool exists = stat(scenario->name, &status) == 0;
    bool is_absent = !exists && errno == ENOENT;
    if (is_absent || (exists && S_ISDIR(status.st_mode))) {
        const struct shipped_scenario *shipped = shipped_find(scenario->name, error);
        if (shipped) {
            scenario->source = shipped_source(shipped);
            return true;
        }
    }
    if (is_absent) {
        snprintf(error->message, sizeof error->message,
                 "there is no file or shipped scenario \"%s\"", scenario->name);
        return false;
    }
    return source_read(&scenario->source, &scenario->storage, NULL, scenario->name, NOWHERE, error);
}

/* Comes before the keys are checked, since a newer format may have keys that this one lacks. */
static bool check_format(struct loader *loader)
{
    const struct field *field = top_field(loader, "format");
    int64_t format = NEWEST_FORMAT;
    if (!field_integer(field, 1, INT32_MAX, &format, loader->error)) {
        error_set_remedy(loader->error, "This flocksim reads `format: %d`.", NEWEST_FORMAT);
        return false;
    }
    return format <= NEWEST_FORMAT ||
           REFUSE(loader->error, field->value->where, "Use a newer flocksim.",
                  "the scenario is in format %" PRId64 ", but this flocksim reads only format %d",
                  format, NEWEST_FORMAT);
}

static bool check_top_level(struct loader *loader)
{
    const struct item *root = loader->document.root;
    if (root->kind == ITEM_NOTHING) {
        return REFUSE(loader->error, root->where, "Start from `flocksim show two-countries`.",
                      "the scenario is empty");
    }
    return check_format(loader) &&
           shape_check(&SCENARIO, &(struct field){"", root->where, .value = root}, loader->error);
}

static const struct field *flag_field(struct loader *loader, const char *flag, const char *value)
{
    return value ? field_make(&loader->scratch, flag + strlen("--"), value,
                              (struct location){.file = flag})
                 : NULL;
}

static bool read_clock(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    struct error *error = loader->error;
    const struct field *seed_flag = flag_field(loader, "--seed", loader->overrides->seed);
    const struct field *until_flag = flag_field(loader, "--until", loader->overrides->until);
    int64_t seed = 1;
    scenario->until_us = VTIME_NEVER;
    if (!field_integer(top_field(loader, "seed"), 0, INT64_MAX, &seed, error) ||
        !field_integer(seed_flag, 0, INT64_MAX, &seed, error) ||
        !field_duration(top_field(loader, "until"), &scenario->until_us, error) ||
        !field_duration(until_flag, &scenario->until_us, error)) {
        return false;
    }
    scenario->seed = (uint64_t)seed;
    struct random random = {random_derive(scenario->seed, "start_time", 0)};
    scenario->start_time = DEFAULT_START_DATE + (int64_t)random_below(&random, DAY_US / SECOND_US);
    return field_date(top_field(loader, "start_time"), &scenario->start_time, error);
}

static bool read_timing(struct loader *loader)
{
    struct timing *timing = &loader->scenario->timing;
    *timing = timing_defaults();
    const struct field *field = top_field(loader, "timing");
    if (!field) {
        return true;
    }
    struct text keys = {0};
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        text_format(&keys, "%s ", cost_name(cost));
    }
    struct shape shape = {"timing", "timing: {job_start: 2s}", .optional = text_string(&keys)};
    bool read = shape_check(&shape, field, loader->error);
    text_free(&keys);
    for (enum cost cost = 0; read && cost < COST_COUNT; cost++) {
        const struct field *given = field_find(field->value, cost_name(cost));
        read = field_duration(given, &timing->costs_us[cost], loader->error);
        /* A cost is paid for each job, so millions of them must still add up safely. */
        if (read && given && timing->costs_us[cost] > HOUR_US) {
            read = REFUSE(loader->error, given->value->where, "The most is 1h.",
                          "\"%s\" is too long", given->key);
        }
    }
    return read;
}

static bool read_environment(struct loader *loader)
{
    const struct field *field = top_field(loader, "env");
    if (!field) {
        return true;
    }
    if (field->value->kind == ITEM_TEXT || field->value->kind == ITEM_LIST) {
        return REFUSE(loader->error, field->value->where, "For example: env: {SITE: north}",
                      "\"env\" must be made of `NAME: value` pairs");
    }
    ARRAY_EACH (variable, field->value->fields) {
        if (variable->value->kind == ITEM_LIST || variable->value->kind == ITEM_MAPPING) {
            return REFUSE(loader->error, variable->value->where, "Put the value in quotes.",
                          "the value of \"%s\" must be text", variable->key);
        }
        ARRAY_PUSH(
            loader->scenario->environment.variables,
            (struct environment_variable){variable->key, string_intern(variable->value->text)});
    }
    return true;
}

static bool read_settings(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    scenario->title = scenario->name;
    scenario->advertise_realm = true;
    return field_text(top_field(loader, "title"), &scenario->title, loader->error) &&
           field_boolean(top_field(loader, "advertise_realm"), &scenario->advertise_realm,
                         loader->error) &&
           read_clock(loader) && read_timing(loader) && read_environment(loader) &&
           notes_load(loader);
}

static bool load(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    if (!scenario->source.text && !open_source(scenario, loader->error)) {
        return false;
    }
    bool loaded =
        document_parse(&loader->document, &scenario->source, &scenario->storage, loader->error) &&
        check_top_level(loader) && read_settings(loader) && realms_load(loader) &&
        hosts_load(loader) && setups_load(loader) && events_load(loader) && batches_load(loader) &&
        submissions_make(loader) && wiring_check_pools(loader) && priorities_load(loader);
    if (!loaded) {
        slip_improve_remedy(&loader->document, loader->error);
    }
    return loaded;
}

static struct scenario *fill(struct scenario *scenario, const struct scenario_overrides *overrides,
                             struct error *error)
{
    static const struct scenario_overrides NO_OVERRIDES = {0};
    struct loader loader = {
        .scenario = scenario,
        .overrides = overrides ? overrides : &NO_OVERRIDES,
        .error = error,
    };
    bool loaded = load(&loader);
    ARRAY_FREE(loader.realm_layers);
    ARRAY_FREE(loader.host_layers);
    arena_free(&loader.scratch);
    if (!loaded) {
        scenario_destroy(scenario);
        return NULL;
    }
    return scenario;
}

struct scenario *scenario_load(const char *name, const struct scenario_overrides *overrides,
                               struct error *error)
{
    struct scenario *scenario = memory_allocate(1, sizeof *scenario);
    scenario->name = string_intern(name);
    return fill(scenario, overrides, error);
}

struct scenario *scenario_load_source(const struct source *source,
                                      const struct scenario_overrides *overrides,
                                      struct error *error)
{
    struct scenario *scenario = memory_allocate(1, sizeof *scenario);
    scenario->name = string_intern(source->start.file);
    scenario->source = *source;
    scenario->source.text = arena_copy_string(&scenario->storage, source->text);
    return fill(scenario, overrides, error);
}

void scenario_destroy(struct scenario *scenario)
{
    if (!scenario) {
        return;
    }
    ARRAY_EACH (submission, scenario->submissions) {
        submission_free(&submission->submitted);
    }
    ARRAY_EACH (event, scenario->events) {
        setup_free(&event->setup);
    }
    ARRAY_EACH (host, scenario->hosts) {
        setup_free(&host->setup);
    }
    ARRAY_EACH (batch, scenario->batches) {
        ARRAY_FREE(batch->runtimes_us);
        ARRAY_FREE(batch->running);
    }
    host_index_destroy(scenario);
    ARRAY_FREE(scenario->priorities);
    ARRAY_FREE(scenario->assumed);
    ARRAY_FREE(scenario->submissions);
    ARRAY_FREE(scenario->events);
    ARRAY_FREE(scenario->batches);
    ARRAY_FREE(scenario->hosts);
    ARRAY_FREE(scenario->realms);
    ARRAY_FREE(scenario->environment.variables);
    free(scenario->latencies_us);
    free(scenario->bandwidths);
    warnings_free(&scenario->warnings);
    arena_free(&scenario->storage);
    free(scenario);
}
