/* Each host's configuration: its facts, then the layers of the scenario, then --set. */
#include "sim/input/scenario/loader.h"

#include "proto/base/random.h"
#include "sim/input/scenario/block.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* One --set. With no scope it is for every host. */
struct knob_flag {
    const char *scope;
    struct layer layer;
};

bool layer_read(struct loader *loader, const struct item *entry, struct layer *layer)
{
    const struct field *config = field_find(entry, "config");
    *layer = (struct layer){.files = field_find(entry, "config_files")};
    return !config || block_read(&loader->document, config, &layer->text, loader->error);
}

bool layer_from_flag(struct loader *loader, const char *assignment, struct location where,
                     struct layer *layer)
{
    const char *knob = assignment + strspn(assignment, " \t");
    const char *end = knob;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.') {
        end++;
    }
    *layer = (struct layer){.text = {string_intern(knob), where, "."}};
    return (end > knob && end[strspn(end, " \t")] == '=') ||
           REFUSE(loader->error, where, "For example: NEGOTIATOR_DEPTH_FIRST=true",
                  "expected KNOB=VALUE");
}

static bool apply_layer(struct loader *loader, const struct layer *layer, struct config *config)
{
    struct item single;
    const struct item *files = NULL;
    if (!field_list_or_one(layer->files, &single, &files, loader->error)) {
        return false;
    }
    ARRAY_EACH (file, files->fields) {
        const char *path = NULL;
        if (!field_text(file, &path, loader->error) ||
            !config_read_path(config, loader->scenario->source.folder, path, file->value->where,
                              loader->error)) {
            return false;
        }
    }
    return !layer->text.text || config_read(config, &layer->text, loader->error);
}

bool scope_covers(const struct scenario *scenario, const char *scope,
                  const struct scenario_host *host)
{
    return !scope || strcasecmp(scope, host->name) == 0 || strcasecmp(scope, host->pattern) == 0 ||
           strcasecmp(scope, scenario->realms.items[host->realm]) == 0;
}

/* Spells out a host that is named by its first label alone. */
static bool resolve_scope(struct loader *loader, const char **scope, struct location where)
{
    const struct scenario *scenario = loader->scenario;
    word_list known = {0};
    ARRAY_EACH (realm, scenario->realms) {
        ARRAY_PUSH(known, *realm);
    }
    ARRAY_EACH (host, scenario->hosts) {
        if (!known.count || ARRAY_LAST(known) != host->pattern) {
            ARRAY_PUSH(known, host->pattern);
        }
    }
    const struct scenario_host *host = scenario_find_host(scenario, *scope);
    bool resolved = word_list_contains(&known, *scope);
    if (!resolved && host) {
        *scope = host->name;
        resolved = true;
    } else if (!resolved) {
        error_set(loader->error, where, "unknown host or realm \"%s\"", *scope);
        if (!suggest_completions(scenario, *scope, 0, loader->error)) {
            suggest_word(loader->error, *scope, &known, "realms and hosts");
        }
    }
    ARRAY_FREE(known);
    return resolved;
}

static bool read_knob_flag(struct loader *loader, const char *text, struct knob_flag *flag)
{
    struct location where = flag_location("--set", text);
    const char *colon = memrchr(text, ':', strcspn(text, "="));
    flag->scope = colon ? name_intern_bytes(text, (size_t)(colon - text))->text : NULL;
    return layer_from_flag(loader, colon ? colon + 1 : text, where, &flag->layer) &&
           (!colon || resolve_scope(loader, &flag->scope, where));
}

static void set_number_fact(struct config *config, const char *knob, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    config_set_fact(config, knob, string_intern(digits));
}

static void set_facts(struct config *config, const struct scenario_host *host)
{
    config_set_fact(config, "FULL_HOSTNAME", host->name);
    config_set_fact(config, "HOSTNAME",
                    name_intern_bytes(host->name, strcspn(host->name, "."))->text);
    config_set_fact(config, "OPSYS", host->opsys);
    config_set_fact(config, "ARCH", host->arch);
    set_number_fact(config, "DETECTED_CPUS", host->cpus);
    set_number_fact(config, "DETECTED_CORES", host->cpus);
    set_number_fact(config, "DETECTED_PHYSICAL_CPUS", host->cpus);
    set_number_fact(config, "DETECTED_MEMORY", host->memory_mib);
    struct text daemons = {0};
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (host_runs(host, daemon)) {
            text_format(&daemons, "%s%s", daemons.length ? ", " : "", daemon_subsystem(daemon));
        }
    }
    config_set_fact(config, "DAEMON_LIST", string_intern(text_string(&daemons)));
    text_free(&daemons);
}

static bool finish_setup(struct loader *loader, const struct scenario_host *host,
                         struct host_setup *setup)
{
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (host_runs(host, daemon)) {
            setup->settings[daemon] = config_settings(setup->config, daemon, loader->error);
            if (!setup->settings[daemon]) {
                return false;
            }
        }
    }
    return wiring_check_host(loader, host, setup->config);
}

static bool set_up_host(struct loader *loader, size_t index, const struct layer *top,
                        const struct knob_flag *flags)
{
    struct scenario *scenario = loader->scenario;
    struct scenario_host *host = &scenario->hosts.items[index];
    struct config *config = config_create(
        &scenario->environment, random_derive(scenario->seed, host->name, 0), &scenario->warnings);
    host->setup.config = config;
    config_set_inspector(config, loader->overrides->inspector);
    set_facts(config, host);
    bool read = apply_layer(loader, top, config) &&
                apply_layer(loader, &loader->realm_layers.items[host->realm], config) &&
                apply_layer(loader, &loader->host_layers.items[index], config);
    for (size_t i = 0; read && i < loader->overrides->knobs.count; i++) {
        read = !scope_covers(scenario, flags[i].scope, host) ||
               apply_layer(loader, &flags[i].layer, config);
    }
    return read && finish_setup(loader, host, &host->setup);
}

bool setups_load(struct loader *loader)
{
    const word_list *knobs = &loader->overrides->knobs;
    struct knob_flag *flags = arena_allocate(&loader->scratch, knobs->count, sizeof *flags);
    struct layer top;
    bool loaded = layer_read(loader, loader->document.root, &top);
    for (size_t i = 0; loaded && i < knobs->count; i++) {
        loaded = read_knob_flag(loader, knobs->items[i], &flags[i]);
    }
    for (size_t i = 0; loaded && i < loader->scenario->hosts.count; i++) {
        loaded = set_up_host(loader, i, &top, flags);
    }
    return loaded;
}

bool setup_change(struct loader *loader, const struct scenario_host *host,
                  const struct host_setup *previous, const struct layer *layer,
                  struct host_setup *setup)
{
    setup->config = config_copy(previous->config);
    return apply_layer(loader, layer, setup->config) && finish_setup(loader, host, setup);
}

void setup_free(struct host_setup *setup)
{
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        ad_release(setup->settings[daemon]);
    }
    if (setup->config) {
        config_destroy(setup->config);
    }
}
