/* What `condor_config_val -dump` and `-summary` print, and the one host that it describes. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"

#include <strings.h>

static struct span line_at(const char *start)
{
    return (struct span){start, strcspn(start, "\n")};
}

static void pass_line(struct source *text)
{
    text->text += strcspn(text->text, "\n");
    text->text += *text->text == '\n';
    text->start.line++;
}

static void pass_to_heading(struct source *text)
{
    while (*text->text && !is_config_heading(line_at(text->text))) {
        pass_line(text);
    }
}

bool config_dump_cut(struct survey *survey, struct source *rest, struct config_source *dump)
{
    pass_to_heading(rest);
    if (!*rest->text) {
        return false;
    }
    dump->source = *rest;
    pass_line(rest);
    pass_to_heading(rest);
    struct span text = span_trim(span_between(dump->source.text, rest->text));
    const char *last = memrchr(text.start, '\n', text.length);
    if (last && is_shell_prompt(line_at(last + 1))) {
        text = span_between(text.start, last);
    }
    dump->source.text = arena_copy_bytes(&survey->storage, text.start, text.length);
    dump->is_dump = true;
    dump->is_whole = !strstr(dump->source.text, "\n# Parameters with names that match ");
    return true;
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

/* The heading has `machine: HOST`. One that a daemon sent has `on NAME <address>` instead or, in
 * a summary, `at NAME <address>` on the next line. */
static const char *machine_in_dump(const struct config_source *source, const struct config *config)
{
    static const char *const MARKS[] = {" machine: ", " on ", "\n#  at "};
    const char *text = source->source.text;
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *mark = strstr(text, MARKS[i]);
        if (mark && mark <= text + line_at(text).length) {
            const char *start = mark + strlen(MARKS[i]);
            const char *name = span_intern(span_trim((struct span){start, strcspn(start, "<\n")}));
            const char *at = strrchr(name, '@');
            if (*name) {
                return at && at[1] ? string_intern(at + 1) : name;
            }
        }
    }
    const char *name = knob_text(config, NULL, "NETWORK_HOSTNAME");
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
        if (!source->is_whole || !config_applies(source, host)) {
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

bool config_dump_identify(struct survey *survey, struct config_source *source)
{
    if (source->where && !names_one_host(survey, source->where)) {
        return true;
    }
    struct config *config = config_create(NULL, 1, NULL);
    bool read = config_source_read(survey, source, config);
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
