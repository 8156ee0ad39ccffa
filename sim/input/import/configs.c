/* The sources of --config: reading them, and finding the hosts that each is for. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/scenario/loader.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>
#include <sys/stat.h>

const char *knob_text(const struct config *config, const char *subsystem, const char *knob)
{
    struct text value = {0};
    struct error ignored;
    bool expanded = config_value(config, subsystem, knob, &value, &ignored);
    const char *text = span_intern(span_trim(span_of(expanded ? text_string(&value) : "")));
    text_free(&value);
    return text;
}

bool config_source_read(struct survey *survey, struct config_source *source, struct config *config)
{
    return source->source.text
               ? config_read(config, &source->source, survey->error)
               : config_read_path(config, NULL, source->path, NOWHERE, survey->error);
}

static bool expand_range(struct survey *survey, struct config_source *source)
{
    word_list names = {0};
    bool expanded = !source->where || !strchr(source->where, '{') ||
                    host_pattern_expand(source->where, NOWHERE, MOST_HOSTS, &names, survey->error);
    ARRAY_EACH (name, names) {
        name_set_add(&source->range, *name);
    }
    ARRAY_FREE(names);
    return expanded;
}

static bool add_source(struct survey *survey, const struct config_source *given,
                       struct config *for_all)
{
    ARRAY_PUSH(survey->configs, *given);
    struct config_source *source = &ARRAY_LAST(survey->configs);
    if (!expand_range(survey, source)) {
        return false;
    }
    if (source->is_dump) {
        return config_dump_identify(survey, source);
    }
    return source->where || config_source_read(survey, source, for_all);
}

/* A file may hold the dumps of several hosts, one after another. */
static bool read_one(struct survey *survey, const char *value, struct config *for_all)
{
    struct config_source file = {0};
    file.path = string_intern(split_scope(value, &file.where));
    struct stat status;
    if (stat(file.path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return add_source(survey, &file, for_all);
    }
    if (!read_text_file(survey, file.path, &file.source)) {
        return false;
    }
    struct source rest = file.source;
    struct config_source dump = file;
    while (config_dump_cut(survey, &rest, &dump)) {
        if (!add_source(survey, &dump, for_all)) {
            return false;
        }
    }
    return dump.is_dump || add_source(survey, &file, for_all);
}

bool configs_read(struct survey *survey)
{
    struct config *for_all = config_create(NULL, 1, NULL);
    config_set_fact(for_all, "FULL_HOSTNAME", "localhost"); /* Which names no pool. */
    bool read = true;
    ARRAY_EACH (value, survey->request->config) {
        read = read && read_one(survey, *value, for_all);
    }
    survey->configured_collectors = read ? knob_text(for_all, "MASTER", "COLLECTOR_HOST") : NULL;
    config_destroy(for_all);
    return read;
}

bool config_applies(const struct config_source *source, const struct host *host)
{
    const char *where = source->where;
    if (source->machine) {
        return address_names_host(source->machine, host->machine);
    }
    if (!where || daemon_named(where) == DAEMON_MASTER) {
        return true;
    }
    if (daemon_named(where) != DAEMON_COUNT) {
        return host_has(host, daemon_named(where));
    }
    return address_names_host(where, host->machine) ||
           fnmatch(where, host->machine, FNM_CASEFOLD) == 0 ||
           name_set_has(&source->range, host->machine) ||
           (host->realm && strcasecmp(where, host->realm) == 0);
}

static void set_facts(struct config *config, const struct host *host)
{
    const struct hardware *hardware = &host->hardware;
    config_set_fact(config, "FULL_HOSTNAME", host->machine);
    if (!host->slots.count) {
        return;
    }
    config_set_fact(config, "OPSYS", hardware->opsys ? hardware->opsys : "LINUX");
    config_set_fact(config, "ARCH", hardware->arch ? hardware->arch : "X86_64");
    config_set_fact(config, "DETECTED_CPUS", string_format("%.0f", ceil(hardware->size.cpus)));
    config_set_fact(config, "DETECTED_MEMORY", string_format("%.0f", hardware->size.memory));
}

struct config *config_of_host(struct survey *survey, const struct host *host,
                              const struct inspector *inspector)
{
    struct config *config = config_create(NULL, 1, &survey->config_warnings);
    config_set_inspector(config, inspector);
    set_facts(config, host);
    ARRAY_EACH (source, survey->configs) {
        if (config_applies(source, host) && !config_source_read(survey, source, config)) {
            config_destroy(config);
            return NULL;
        }
    }
    return config;
}

bool configs_check_used(struct survey *survey)
{
    ARRAY_EACH (source, survey->configs) {
        if (!source->is_used && !source->machine) {
            error_set(survey->error, NOWHERE, "--config: no host, realm or daemon is called %s",
                      source->where);
            error_set_remedy(survey->error,
                             "Before the colon, give a host such as %s, a pattern, a realm such "
                             "as %s, or a daemon such as negotiator.",
                             survey->hosts.items[0]->machine, survey->hosts.items[0]->realm);
            return false;
        }
        if (!source->is_used) {
            note_name(survey, NOTE_IGNORED, "the configuration of ",
                      shown_address(survey, source->machine), ", which no dump of slots lists");
        }
    }
    return true;
}

void configs_free(struct survey *survey)
{
    ARRAY_EACH (source, survey->configs) {
        name_set_free(&source->range);
    }
    ARRAY_FREE(survey->configs);
    warnings_free(&survey->config_warnings);
}
