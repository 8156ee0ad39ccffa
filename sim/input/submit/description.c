#include "sim/input/submit/description.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <time.h>

/* The only knobs that a submit file can see with $(). */
static const char *const VISIBLE_KNOBS[] = {
    "ARCH", "OPSYS", "OPSYSANDVER", "OPSYSMAJORVER", "OPSYSVER", "SPOOL",
};

static const struct {
    const char *name;
    const char *value;
} ALIASES[] = {
    {"JobId", "$(ClusterId).$(ProcId)"},    {"request_cpus", "$(RequestCpus)"},
    {"request_memory", "$(RequestMemory)"}, {"vm_memory", "$(request_memory)"},
    {"vm_vcpus", "$(request_cpus)"},
};

/* COUNTER_COUNT if the name is not a counter's. */
static enum counter counter_named(const struct name *name)
{
    if (name->key == NAME("Process")->key || name->key == NAME("ProcId")->key) {
        return COUNTER_PROCESS;
    }
    if (name->key == NAME("Row")->key || name->key == NAME("ItemIndex")->key) {
        return COUNTER_ROW;
    }
    if (name->key == NAME("Cluster")->key || name->key == NAME("ClusterId")->key) {
        return COUNTER_CLUSTER;
    }
    return name->key == NAME("Step")->key ? COUNTER_STEP : COUNTER_COUNT;
}

static const char *built_in_value(const struct macro_scope *scope, const struct name *name)
{
    const struct description *description = scope->context;
    enum counter counter = counter_named(name);
    if (counter != COUNTER_COUNT) {
        return description->counters[counter];
    }
    if (name->key == NAME("Node")->key) {
        return description->node;
    }
    const struct macro *macro = macro_find_name(&description->built_in, name);
    return macro ? macro->value : NULL;
}

static void define_date(struct macro_table *built_in, int64_t unix_time)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, unix_time);
    macro_set(built_in, "SUBMIT_TIME", text, NOWHERE);
    time_t moment = (time_t)unix_time;
    struct tm date = {0};
    gmtime_r(&moment, &date);
    const int parts[] = {date.tm_year + 1900, date.tm_mon + 1, date.tm_mday};
    const char *const names[] = {"Year", "Month", "Day"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        snprintf(text, sizeof text, "%02d", parts[i]);
        macro_set(built_in, names[i], text, NOWHERE);
    }
}

static bool define_host(struct macro_table *built_in, const struct config *config,
                        struct error *error)
{
    struct text value = {0};
    bool expanded = true;
    for (size_t i = 0; expanded && i < COUNT_OF(VISIBLE_KNOBS); i++) {
        text_truncate(&value, 0);
        expanded = config_value(config, "SUBMIT", VISIBLE_KNOBS[i], &value, error);
        macro_set(built_in, VISIBLE_KNOBS[i], text_string(&value), NOWHERE);
    }
    text_free(&value);
    const char *opsys = expanded ? macro_find(built_in, "OPSYS")->value : "";
    bool is_linux = strcasecmp(opsys, "LINUX") == 0;
    bool is_windows = strcasecmp(opsys, "WINDOWS") == 0;
    macro_set(built_in, "IsLinux", is_linux ? "1" : "0", NOWHERE);
    macro_set(built_in, "IsWindows", is_windows ? "1" : "0", NOWHERE);
    return expanded;
}

bool description_init(struct description *description, const struct submit_request *request,
                      struct error *error)
{
    *description = (struct description){
        .request = request,
        .scope = {.table = &description->table,
                  .fallback = built_in_value,
                  .context = description,
                  .environment = request->environment,
                  .random = &description->random,
                  .folder = request->description->folder,
                  .uses = &description->uses,
                  .effort_spent = &description->effort_spent},
        .random = {request->seed},
        .counters = {"0", "0", "0"},
        .node = "",
    };
    description_set_counter(description, COUNTER_CLUSTER, (size_t)request->cluster);
    struct macro_table *built_in = &description->built_in;
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        macro_set(built_in, ALIASES[i].name, ALIASES[i].value, NOWHERE);
    }
    const char *file = request->description->start.file;
    macro_set(built_in, "SUBMIT_FILE", file ? file : "", NOWHERE);
    define_date(built_in, request->unix_time);
    return define_host(built_in, request->config, error);
}

void description_free(struct description *description)
{
    ARRAY_EACH (expansion, description->expansions) {
        text_free(&expansion->text);
    }
    ARRAY_FREE(description->expansions);
    ARRAY_FREE(description->uses.names);
    macro_table_free(&description->table);
    macro_table_free(&description->built_in);
}

static struct expansion *expansion_of(struct description *description, const struct macro *macro)
{
    return &description->expansions.items[macro - description->table.macros.items];
}

/* Returns whether any of the uses can differ from job to job. */
static bool take_uses(struct description *description)
{
    bool live = description->uses.chance;
    ARRAY_EACH (name, description->uses.names) {
        const struct macro *macro = macro_find_name(&description->table, *name);
        if (macro) {
            expansion_of(description, macro)->ever_used = true;
            live = live || expansion_of(description, macro)->iterated;
        } else {
            live = live || counter_named(*name) < COUNTER_CLUSTER;
        }
    }
    description->uses.names.count = 0;
    description->uses.chance = false;
    return live;
}

void description_settle_uses(struct description *description)
{
    while (description->expansions.count < description->table.macros.count) {
        ARRAY_PUSH(description->expansions, (struct expansion){0});
    }
    take_uses(description);
}

void description_begin_statement(struct description *description, const word_list *variables,
                                 struct location where)
{
    ARRAY_EACH (variable, *variables) {
        macro_set(&description->table, *variable, "", where);
    }
    description_settle_uses(description);
    ARRAY_EACH (expansion, description->expansions) {
        expansion->job = 0;
        expansion->iterated = false;
    }
    ARRAY_EACH (variable, *variables) {
        expansion_of(description, macro_find(&description->table, *variable))->iterated = true;
    }
}

void description_set_counter(struct description *description, enum counter counter, size_t value)
{
    snprintf(description->counters[counter], sizeof description->counters[counter], "%zu", value);
}

void description_begin_job(struct description *description)
{
    /* A thousand replacements, so that the limit is on heavy jobs and not on many. */
    static const size_t EFFORT_PER_JOB = 1 << 20;
    size_t *spent = &description->effort_spent;
    *spent -= *spent < EFFORT_PER_JOB ? *spent : EFFORT_PER_JOB;
    description->job++;
}

const struct expansion *description_expand(struct description *description, size_t position,
                                           struct error *error)
{
    struct expansion *expansion = &description->expansions.items[position];
    if (expansion->job && (!expansion->live || expansion->job == description->job)) {
        return expansion;
    }
    const struct macro *macro = &description->table.macros.items[position];
    text_truncate(&expansion->text, 0);
    if (!macro_expand(&description->scope, macro->value, macro->where, &expansion->text, error)) {
        return NULL;
    }
    expansion->live = take_uses(description) || expansion->iterated;
    expansion->job = description->job;
    expansion->ever_used = true;
    return expansion;
}

bool description_sign(struct description *description, const dependencies *needs,
                      struct text *signature, struct error *error)
{
    text_truncate(signature, 0);
    ARRAY_EACH (position, *needs) {
        const struct expansion *expansion = description_expand(description, *position, error);
        if (!expansion) {
            return false;
        }
        text_append_bytes(signature, text_string(&expansion->text), expansion->text.length + 1);
    }
    return true;
}
