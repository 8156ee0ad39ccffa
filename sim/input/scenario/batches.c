/* The entries of `jobs`. */
#include "sim/input/scenario/loader.h"

#include "sim/input/scenario/block.h"

enum {
    HIGHEST_CLUSTER = 2000000000, /* Leaves room for all that may follow. */
};
static const char DEFAULT_OWNER[] = "user";

static const struct shape BATCH = {
    .noun = "a batch of jobs",
    .example = "- {runtime: 5m, submit: queue 10}",
    .required = "runtime",
    .optional = "at schedd owner submit submit_file repeat runtime_at_mips cluster running "
                "keep_idle transfer observed",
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

static bool read_keep_idle(struct loader *loader, const struct field *field,
                           struct scenario_batch *batch)
{
    int64_t count = 0;
    if (!field_integer(field, 0, SUBMIT_MOST_JOBS, &count, loader->error)) {
        return false;
    }
    batch->keep_idle = (size_t)count;
    return !count || loader->scenario->until_us != VTIME_NEVER ||
           REFUSE(loader->error, field->where,
                  "Say when the run ends: add `until: 2h` at the top level, or give --until.",
                  "\"keep_idle\" needs \"until\", since the jobs would never run out");
}

static bool read_transfer(struct loader *loader, const struct field *field,
                          struct scenario_batch *batch)
{
    if (!field_size(field, &batch->transfer_kib, loader->error)) {
        return false;
    }
    if (batch->transfer_kib && !loader->scenario->bandwidths) {
        loader_warn(loader, field->where, "Give a link one, such as bandwidth: 100MB/s.",
                    "\"transfer\" has no effect, since no link has a bandwidth");
    }
    return true;
}

static bool read_observed(struct loader *loader, const struct field *field,
                          struct scenario_batch *batch)
{
    struct scenario *scenario = loader->scenario;
    if (!field) {
        return true;
    }
    if (field->value->kind != ITEM_MAPPING) {
        return REFUSE(loader->error, field->value->where,
                      "For example: observed: {NORTH: 20, SOUTH: 4}",
                      "\"observed\" must be made of `REALM: count` pairs");
    }
    size_t *counts = arena_allocate(&scenario->storage, scenario->realms.count, sizeof *counts);
    ARRAY_EACH (pair, field->value->fields) {
        size_t realm = 0;
        int64_t count = 0;
        if (!realm_read(loader, field_make(&loader->scratch, "observed", pair->key, pair->where),
                        &realm) ||
            !field_integer(pair, 0, INT32_MAX, &count, loader->error)) {
            return false;
        }
        counts[realm] += (size_t)count;
    }
    batch->observed = counts;
    return true;
}

static bool read_entry(struct loader *loader, const struct field *entry,
                       const struct survey *survey)
{
    struct scenario *scenario = loader->scenario;
    const struct item *keys = entry->value;
    struct error *error = loader->error;
    ARRAY_PUSH(scenario->batches, (struct scenario_batch){.where = entry->where,
                                                          .owner = string_intern(DEFAULT_OWNER)});
    struct scenario_batch *batch = &ARRAY_LAST(scenario->batches);
    int64_t cluster = 0;
    bool read = shape_check(&BATCH, entry, error) && schedule_read(loader, entry) &&
                read_schedd(loader, entry, survey, &batch->schedd) &&
                field_name(field_find(keys, "owner"), &batch->owner, error) &&
                runtime_read(field_find(keys, "runtime"), batch, error) &&
                read_scaling(field_find(keys, "runtime_at_mips"), survey, batch, error) &&
                read_description(loader, entry, &batch->description) &&
                field_integer(field_find(keys, "cluster"), 1, HIGHEST_CLUSTER, &cluster, error) &&
                running_read(loader, keys, batch) &&
                read_keep_idle(loader, field_find(keys, "keep_idle"), batch) &&
                read_transfer(loader, field_find(keys, "transfer"), batch) &&
                read_observed(loader, field_find(keys, "observed"), batch);
    batch->first_cluster = (int32_t)cluster;
    scenario->has_several_schedds |= batch->schedd != scenario->batches.items[0].schedd;
    return read;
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
