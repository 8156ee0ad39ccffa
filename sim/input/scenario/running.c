/* `running`: the jobs of a batch that are on a machine at time 0. */
#include "sim/input/scenario/loader.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"

static const struct shape RUNNING = {
    .noun = "running",
    .example = "running: {host: exec1.example, for: 3h}",
    .required = "host",
    .optional = "for jobs slot",
};

static bool add_host(struct loader *loader, const struct field *name, struct running_jobs jobs,
                     struct scenario_batch *batch)
{
    if (!host_read(loader, name, &jobs.host)) {
        return false;
    }
    const struct scenario_host *host = &loader->scenario->hosts.items[jobs.host];
    if (!host_runs(host, DAEMON_STARTD)) {
        error_set(loader->error, name->where, "%s has no startd to run these jobs", host->name);
        suggest_host(loader->scenario, "", DAEMON_BIT(DAEMON_STARTD), loader->error);
        return false;
    }
    if (host->asleep) {
        return REFUSE(loader->error, name->where, "Remove its `power: offline`.",
                      "%s is offline, so no job can be running there", host->name);
    }
    if (batch->running.count == SUBMIT_MOST_JOBS) {
        return FAIL(loader->error, name->where, "a batch has at most %d jobs", SUBMIT_MOST_JOBS);
    }
    jobs.where = name->where;
    ARRAY_PUSH(batch->running, jobs);
    return true;
}

static bool add_pattern(struct loader *loader, const struct field *field, struct running_jobs jobs,
                        struct scenario_batch *batch)
{
    const char *pattern = NULL;
    word_list names = {0};
    struct location where = field->value->where;
    bool added = field_text(field, &pattern, loader->error) &&
                 host_pattern_expand(pattern, where, MOST_HOSTS, &names, loader->error);
    for (size_t i = 0; added && i < names.count; i++) {
        added = add_host(loader, field_make(&loader->scratch, "host", names.items[i], where), jobs,
                         batch);
    }
    ARRAY_FREE(names);
    return added;
}

/* A count of 0 stands for a share of all the batch's jobs. */
static bool read_group(struct loader *loader, const struct field *entry, int64_t count,
                       struct scenario_batch *batch)
{
    struct error *error = loader->error;
    const struct field *age = field_find(entry->value, "for");
    const struct field *host = field_find(entry->value, "host");
    struct running_jobs jobs = {0};
    int64_t slot_id = 0;
    struct item single;
    const struct item *patterns = NULL;
    if (!shape_check(&RUNNING, entry, error) ||
        (age && !duration_range_read(age, &jobs.youngest_us, &jobs.oldest_us, error)) ||
        !field_integer(field_find(entry->value, "jobs"), 1, SUBMIT_MOST_JOBS, &count, error) ||
        !field_integer(field_find(entry->value, "slot"), 1, INT32_MAX, &slot_id, error) ||
        !field_list_or_one(host, &single, &patterns, error)) {
        return false;
    }
    jobs.count = (size_t)count;
    jobs.slot_id = (uint32_t)slot_id;
    ARRAY_EACH (pattern, patterns->fields) {
        if (!add_pattern(loader, pattern, jobs, batch)) {
            return false;
        }
    }
    return patterns->fields.count ||
           REFUSE(error, host->where, "Name the machine.", "\"host\" has no value");
}

bool running_read(struct loader *loader, const struct item *entry, struct scenario_batch *batch)
{
    const struct scenario *scenario = loader->scenario;
    const struct field *field = field_find(entry, "running");
    if (!field) {
        return true;
    }
    const struct scenario_submission *last = &ARRAY_LAST(scenario->submissions);
    if (last->at_us || (scenario->submissions.count > 1 && last[-1].batch == last->batch)) {
        return REFUSE(loader->error, field->where,
                      "Leave out `at` and `repeat`, and give later jobs a batch of their own.",
                      "a batch with \"running\" is submitted once, and is in the queue at time 0");
    }
    if (field->value->kind != ITEM_LIST) {
        return read_group(loader, field, 0, batch);
    }
    ARRAY_EACH (member, field->value->fields) {
        if (!read_group(loader, member, 1, batch)) {
            return false;
        }
    }
    return true;
}

vtime_us running_oldest(const struct scenario_batch *batch)
{
    vtime_us oldest_us = 0;
    ARRAY_EACH (jobs, batch->running) {
        oldest_us = vtime_later(oldest_us, jobs->oldest_us);
    }
    return oldest_us;
}

/* A claim outlasts a change of FLOCK_TO, so one in a pool out of reach is odd but possible. */
static const char *pool_tag(struct loader *loader, const struct scenario_batch *batch,
                            const struct running_jobs *jobs)
{
    const struct scenario *scenario = loader->scenario;
    const struct scenario_host *schedd = &scenario->hosts.items[batch->schedd];
    word_list collectors = {0};
    word_list_split(&collectors,
                    setting_text(scenario->hosts.items[jobs->host].setup.settings[DAEMON_STARTD],
                                 "COLLECTOR_HOST"));
    const char *tag = NULL;
    ARRAY_EACH (address, collectors) {
        const struct scenario_host *collector = scenario_find_host(scenario, *address);
        if (wiring_address_of(scenario, schedd, DAEMON_SCHEDD, "COLLECTOR_HOST", collector)) {
            tag = "";
        } else if (!tag) {
            tag = wiring_address_of(scenario, schedd, DAEMON_SCHEDD, "FLOCK_COLLECTOR_HOSTS",
                                    collector);
        }
    }
    if (!tag) {
        tag = collectors.count ? collectors.items[0] : "";
        loader_warn(loader, batch->where, "If it flocks there, add that pool to its FLOCK_TO.",
                    "some of these jobs run in the pool of %s, which %s does not flock to", tag,
                    schedd->name);
    }
    ARRAY_FREE(collectors);
    return tag;
}

static bool check_job(struct loader *loader, const struct scenario_batch *batch,
                      const struct running_jobs *jobs, const struct submission *made, size_t proc)
{
    if (proc >= made->jobs.count) {
        return REFUSE(loader->error, jobs->where, "Queue more jobs, or list fewer here.",
                      "\"running\" places more jobs than the batch's %zu", made->jobs.count);
    }
    if (job_is_held(made->jobs.items[proc].ad)) {
        return REFUSE(loader->error, jobs->where, "Remove `hold`, or `running`.",
                      "a job that is submitted on hold cannot be running");
    }
    vtime_us runtime_us = batch->runtimes_us.count
                              ? batch->runtimes_us.items[proc % batch->runtimes_us.count]
                              : batch->longest_runtime_us;
    return runtime_us > jobs->oldest_us ||
           REFUSE(loader->error, jobs->where,
                  "`runtime` is a job's whole run, the time before the start of the scenario "
                  "included. Make it longer than `for`.",
                  "a job that takes %s cannot still be running after %s", duration_text(runtime_us),
                  duration_text(jobs->oldest_us));
}

bool running_settle(struct loader *loader, struct scenario_batch *batch,
                    const struct submission *jobs)
{
    size_t proc = 0;
    size_t hosts_left = batch->running.count;
    ARRAY_EACH (group, batch->running) {
        if (!group->count) {
            group->count = (jobs->jobs.count - proc + hosts_left - 1) / hosts_left;
        }
        hosts_left--;
        group->pool = pool_tag(loader, batch, group);
        for (size_t i = 0; i < group->count; i++) {
            if (!check_job(loader, batch, group, jobs, proc++)) {
                return false;
            }
        }
    }
    return true;
}
