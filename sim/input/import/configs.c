/* The sources of --config: reading them, and finding the hosts that each is for. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/scenario/loader.h"

#include <fnmatch.h>
#include <math.h>
#include <strings.h>
#include <sys/stat.h>

enum {
    MOST_BANNER_LINES = 1000
};

const char *knob_text(const struct config *config, const char *subsystem, const char *knob)
{
    struct text value = {0};
    struct error ignored;
    bool expanded = config_value(config, subsystem, knob, &value, &ignored);
    const char *text = span_intern(span_trim(span_of(expanded ? text_string(&value) : "")));
    text_free(&value);
    return text;
}

static struct span line_at(const char *start)
{
    return (struct span){start, strcspn(start, "\n")};
}

/* Cuts a dump out of what a terminal showed around it. */
static void find_dump(struct survey *survey, struct config_source *config)
{
    const char *start = config->source.text;
    int line = 1;
    for (; !is_config_heading(line_at(start)); line++) {
        start = strchr(start, '\n');
        if (!start++ || line > MOST_BANNER_LINES) {
            return;
        }
    }
    struct span dump = span_trim(span_of(start));
    const char *last = memrchr(dump.start, '\n', dump.length);
    if (last && is_shell_prompt(line_at(last + 1))) {
        dump = span_between(start, last);
    }
    config->is_dump = true;
    config->source.text = arena_copy_bytes(&survey->storage, dump.start, dump.length);
    config->source.start.line = line;
}

static bool read_source(struct survey *survey, struct config_source *source, struct config *config)
{
    return source->source.text
               ? config_read(config, &source->source, survey->error)
               : config_read_path(config, NULL, source->path, NOWHERE, survey->error);
}

static daemon_set daemons_listed(const struct config *config)
{
    word_list names = {0};
    word_list_split(&names, knob_text(config, "MASTER", "DAEMON_LIST"));
    daemon_set daemons = 0;
    ARRAY_EACH (name, names) {
        daemons |= DAEMON_BIT(daemon_named(*name));
    }
    ARRAY_FREE(names);
    return daemons & ~(DAEMON_BIT(DAEMON_MASTER) | DAEMON_BIT(DAEMON_COUNT));
}

/* A realm that goes by domain looks like a host's name too. */
static bool names_one_host(const struct survey *survey, const char *where)
{
    bool is_realm = survey->request->realm_attribute || !strchr(where, '.');
    ARRAY_EACH (host, survey->hosts) {
        if (address_names_host(where, (*host)->machine)) {
            return daemon_named(where) == DAEMON_COUNT;
        }
        is_realm = is_realm || strcasecmp(where, domain_of(*host)) == 0;
    }
    return !is_realm && !strpbrk(where, "*?[{");
}

/* -summary does not name its host, so it has to be the only one that fits. */
static const char *guess_machine(struct survey *survey, const struct config_source *source,
                                 const struct config *config)
{
    daemon_set daemons = daemons_listed(config);
    const char *collectors = knob_text(config, "MASTER", "COLLECTOR_HOST");
    const char *in_path = NULL;
    const char *fitting = NULL;
    size_t fitting_count = 0;
    ARRAY_EACH (each, survey->hosts) {
        const struct host *host = *each;
        if (!(host->daemons & daemons)) {
            continue;
        }
        if (strchr(host->machine, '.') && strcasestr(source->path, host->machine) &&
            (!in_path || strlen(host->machine) > strlen(in_path))) {
            in_path = host->machine;
        }
        if ((host->daemons & daemons) == daemons &&
            (!host->stated_collectors || strcasecmp(host->stated_collectors, collectors) == 0)) {
            fitting = host->machine;
            fitting_count++;
        }
    }
    if (!in_path && !fitting_count && daemons & DAEMON_BIT(DAEMON_COLLECTOR) && *collectors &&
        !strpbrk(collectors, ", ") &&
        strcmp(collectors, knob_text(config, NULL, "FULL_HOSTNAME")) != 0) {
        return address_host(collectors);
    }
    return in_path ? in_path : fitting_count == 1 ? fitting : NULL;
}

static const char *machine_in_dump(const struct config_source *source, const struct config *config)
{
    const char *colon = span_starts(span_of(source->source.text), "# Configuration from")
                            ? strchr(source->source.text, ':')
                            : NULL;
    const char *name = colon ? span_intern(span_trim(line_at(colon + 1)))
                             : knob_text(config, NULL, "NETWORK_HOSTNAME");
    return *name ? name : NULL;
}

/* The dump's daemons exist, whether or not another dump shows them. A startd needs its slots. */
static void add_daemons(struct survey *survey, const struct config_source *source,
                        const struct config *config)
{
    daemon_set missing = daemons_listed(config) & ~DAEMON_BIT(DAEMON_STARTD);
    ARRAY_EACH (host, survey->hosts) {
        missing &= config_applies(source, *host) ? ~(*host)->daemons : missing;
    }
    if (missing) {
        survey_host(survey, source->machine, NULL)->daemons |= missing;
    }
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (!config_applies(source, host)) {
            continue;
        }
        host->has_config_dump = true;
        host->had_list = knob_text(config, "HAD", "HAD_LIST");
        if (!host->stated_collectors) {
            host->stated_collectors = knob_text(config, "MASTER", "COLLECTOR_HOST");
        }
        host->flock_to.count = 0;
        word_list_split(&host->flock_to, knob_text(config, "SCHEDD", "FLOCK_COLLECTOR_HOSTS"));
    }
}

static bool identify_dump(struct survey *survey, struct config_source *source)
{
    if (source->where && !names_one_host(survey, source->where)) {
        return true;
    }
    struct config *config = config_create(NULL, 1, NULL);
    bool read = read_source(survey, source, config);
    if (read) {
        source->machine = source->where ? source->where : machine_in_dump(source, config);
        source->machine = source->machine ? source->machine : guess_machine(survey, source, config);
    }
    if (read && !source->machine) {
        read = FAIL(survey->error, source->source.start,
                    "this summary does not say which host it describes");
        error_set_remedy(survey->error, "Name the host, as in --config HOST:%s", source->path);
    }
    if (read) {
        const struct host *known = survey_find_host(survey, source->machine);
        config_set_fact(config, "FULL_HOSTNAME", known ? known->machine : source->machine);
        add_daemons(survey, source, config);
    }
    config_destroy(config);
    return read;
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

static bool read_one(struct survey *survey, const char *value, struct config *for_all)
{
    ARRAY_PUSH(survey->configs, (struct config_source){0});
    struct config_source *source = &ARRAY_LAST(survey->configs);
    source->path = string_intern(split_scope(value, &source->where));
    struct stat status;
    if (stat(source->path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        if (!read_text_file(survey, source->path, &source->source)) {
            return false;
        }
        find_dump(survey, source);
    }
    if (!expand_range(survey, source)) {
        return false;
    }
    if (source->is_dump) {
        return identify_dump(survey, source);
    }
    return source->where || read_source(survey, source, for_all);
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
        if (config_applies(source, host) && !read_source(survey, source, config)) {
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
