/* Gives each host its knobs. Machines that read the same files on the same hardware share them. */
#include "sim/input/import/steps.h"

static void find_limits(const struct survey *survey, struct name_set *limits)
{
    const struct traits *last = NULL;
    ARRAY_EACH (job, survey->jobs) {
        const struct trait_value *value =
            job->traits == last ? NULL : traits_find(job->traits, NAME("ConcurrencyLimits"));
        name_set_add_words(limits, value ? value->text : "");
        last = job->traits;
    }
}

/* Giving files for defrag or rooster says that there is one. */
static void add_named_daemons(struct survey *survey)
{
    ARRAY_EACH (source, survey->configs) {
        enum daemon daemon = source->where ? daemon_named(source->where) : DAEMON_COUNT;
        if (daemon == DAEMON_DEFRAG || daemon == DAEMON_ROOSTER) {
            pool_add_daemon(largest_pool(survey), daemon);
        }
    }
}

/* Empty if no source applies. */
static const char *signature_of(struct survey *survey, struct host *host)
{
    struct text signature = {0};
    ARRAY_EACH (source, survey->configs) {
        if (config_applies(source, host)) {
            source->is_used = host->has_config = true;
            host->has_config_dump |= source->is_whole;
            text_format(&signature, "%td ", source - survey->configs.items);
        }
    }
    const struct hardware *hardware = &host->hardware;
    if (signature.length) {
        text_format(&signature, "%g %g %s %s", hardware->size.cpus, hardware->size.memory,
                    hardware->opsys ? hardware->opsys : "", hardware->arch ? hardware->arch : "");
    }
    const char *interned = string_intern(text_string(&signature));
    text_free(&signature);
    return interned;
}

static bool take_for_host(struct survey *survey, struct host *host, const struct name_set *limits,
                          struct word_map *models)
{
    const char *signature = signature_of(survey, host);
    if (!*signature) {
        return true;
    }
    bool may_share = host->daemons == DAEMON_BIT(DAEMON_STARTD);
    const struct host *model = may_share ? word_map_entry(models, signature)->pointer : NULL;
    if (model) {
        ARRAY_EACH (line, model->lines) {
            ARRAY_PUSH(host->lines, *line);
        }
        return true;
    }
    bool depends_on_name = false;
    if (!knobs_take_from_files(survey, host, limits, &depends_on_name)) {
        return false;
    }
    if (may_share && !depends_on_name) {
        word_map_entry(models, signature)->pointer = host;
    }
    return true;
}

static void note_gaps(struct survey *survey, const struct host *host)
{
    bool matters = host_has(host, DAEMON_NEGOTIATOR) || host_has(host, DAEMON_DEFRAG) ||
                   host_has(host, DAEMON_ROOSTER);
    if (host->has_config_dump) {
        note_name(survey, NOTE_FOUND, "the whole configuration of ", shown_host(survey, host), "");
    } else if (host->has_config) {
        note_name(survey, NOTE_FOUND, "configuration files for ", shown_host(survey, host), "");
    }
    if (!host->has_config_dump && ((matters && host->pool->machine_count) ||
                                   host->has_listed_jobs || host->has_submit_file)) {
        note_name(survey, NOTE_ASSUMED, "What no file sets has HTCondor's default on ",
                  shown_host(survey, host), ". Settle it there with: condor_config_val -dump");
    }
    if (!host->has_config && host->slots.count) {
        note_count(survey, NOTE_ASSUMED, "machine",
                   "got HTCondor's defaults for what slots do not advertise, such as PREEMPT and "
                   "CLAIM_WORKLIFE. Settle it on one with: condor_config_val -dump");
    }
}

/* The rest of what reading has to say is about knobs that the scenario leaves out, or repeats. */
static void pass_on_warnings(struct survey *survey)
{
    ARRAY_EACH (warning, survey->config_warnings.list) {
        bool is_about_dump = false;
        ARRAY_EACH (source, survey->configs) {
            is_about_dump |= source->is_dump && source->source.start.file == warning->where.file;
        }
        if (!is_about_dump) {
            warnings_add(survey->warnings, warning);
        }
    }
}

bool knobs_take(struct survey *survey)
{
    struct name_set limits = {0};
    struct word_map models = {0};
    find_limits(survey, &limits);
    add_named_daemons(survey);
    bool taken = true;
    ARRAY_EACH (host, survey->hosts) {
        taken = taken && take_for_host(survey, *host, &limits, &models);
        note_gaps(survey, *host);
    }
    if (survey->configs.count) {
        note(survey, NOTE_IGNORED,
             "knobs that are at their default, bear on no placement, or are settled by the ads");
    }
    pass_on_warnings(survey);
    name_set_free(&limits);
    word_map_free(&models);
    return taken && configs_check_used(survey);
}
