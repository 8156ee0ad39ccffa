/* Of a host's configuration, the knobs that its daemons read and that bear on placement. */
#include "sim/input/import/steps.h"

#include "nodes/knob/knob.h"
#include "sim/input/import/yaml_text.h"

#include <strings.h>

/* What a host detects, and what its slots or the pool's layout say better. */
static const char SETTLED_ELSEWHERE[] =
    "CONDOR_HOST COLLECTOR_HOST* NEGOTIATOR_HOST DAEMON_LIST *HOSTNAME LOCAL_CONFIG_* "
    "REQUIRE_LOCAL_CONFIG_FILE HAD_LIST REPLICATION_LIST MASTER_NEGOTIATOR_CONTROLLER *STATE_FILE "
    "FLOCK_TO FLOCK_*_HOSTS OFFLINE_LOG COLLECTOR_PERSISTENT_AD_LOG ARCH OPSYS* DETECTED_* "
    "NUM_CPUS "
    "MAX_NUM_CPUS MEMORY DISK RESERVED_* MAX_SLOT_TYPES NUM_SLOTS* SLOT_TYPE_[0-9] "
    "SLOT_TYPE_[0-9][0-9] SLOT_TYPE_*_PARTITIONABLE *MACHINE_RESOURCE_* *STARTD_ATTRS STARTD_EXPRS "
    "STARTD_NAME STARTD_RESOURCE_PREFIX STARTD_CRON_* SYSTEM_STARTD_JOB_ATTRS";
static const char SETTLED_BY_SLOTS[] =
    "START RANK SLOT_WEIGHT MAXJOBRETIREMENTTIME MachineMaxVacateTime UNHIBERNATE CONSUMPTION_* "
    "UID_DOMAIN FILESYSTEM_DOMAIN";
static const char PERMISSIONS[] = "FLOCK_FROM ALLOW_WRITE* ALLOW_DAEMON ALLOW_ADVERTISE_SCHEDD";
static const char *const GROUP_PREFIXES[] = {"GROUP_QUOTA_DYNAMIC_",   "GROUP_QUOTA_",
                                             "GROUP_PRIO_FACTOR_",     "GROUP_ACCEPT_SURPLUS_",
                                             "GROUP_AUTOREGROUP_",     "CONCURRENCY_LIMIT_DEFAULT_",
                                             "SYSTEM_PERIODIC_HOLD_",  "SYSTEM_PERIODIC_RELEASE_",
                                             "SYSTEM_PERIODIC_REMOVE_"};
static const char LIMIT_SUFFIX[] = "_LIMIT";

struct taking {
    struct survey *survey;
    struct host *host;
    const struct config *config;
    enum daemon daemon;
    const struct name_set *limits; /* That jobs ask for. */
    bool depends_on_name;
    bool failed;
};

/* The daemons did run with a dump, whatever flocksim makes of a value in it. */
static void refused(void *context, const struct error *refusal)
{
    struct taking *taking = context;
    ARRAY_EACH (source, taking->survey->configs) {
        if (source->is_dump && source->source.start.file == refusal->where.file) {
            warnings_add(taking->survey->warnings, refusal);
            return;
        }
    }
    if (!taking->failed) {
        *taking->survey->error = *refusal;
        taking->failed = true;
    }
}

static void looked_up(void *context, const struct name *name)
{
    struct taking *taking = context;
    taking->depends_on_name |= name_fits(name->text, "*HOSTNAME");
}

static bool is_default(const struct taking *taking, const struct knob *knob, const char *name,
                       const char *value)
{
    const char *subsystem = daemon_subsystem(taking->daemon);
    const char *raw = config_raw_value(taking->config, subsystem, name);
    const char *usual = knob->default_text ? knob->default_text : "";
    if (config_origin(taking->config, subsystem, name).kind != ORIGIN_FILE || !raw ||
        strcasecmp(raw, usual) == 0 || strcasecmp(value, usual) == 0 ||
        (knob->harmless && strcasecmp(value, knob->harmless) == 0)) {
        return true;
    }
    if (!*raw) {
        return knob->in_code || knob->type != KNOB_EXPRESSION;
    }
    if (knob->type != KNOB_INTEGER && knob->type != KNOB_REAL && knob->type != KNOB_BOOLEAN) {
        return false;
    }
    struct value standard = knob_value(knob->type, usual);
    return value_is_number(standard) &&
           value_to_real(standard, 0) == value_to_real(knob_value(knob->type, value), 0);
}

/* A family's name holds that of a group, a limit or a rule. */
static const char *shown_knob(struct survey *survey, const struct knob *knob, const char *name)
{
    if (!survey->disguise || knob_find(name_intern(name)) ||
        name_fits(name, "SLOT_TYPE_* *_NAMES")) {
        return name;
    }
    if (knob->type == KNOB_LIMIT) {
        const char *limit = span_intern((struct span){name, strlen(name) - strlen(LIMIT_SUFFIX)});
        return string_format("%s%s", shown_words(survey, limit), LIMIT_SUFFIX);
    }
    for (size_t i = 0; i < COUNT_OF(GROUP_PREFIXES); i++) {
        size_t length = strlen(GROUP_PREFIXES[i]);
        if (strncasecmp(name, GROUP_PREFIXES[i], length) == 0) {
            return string_format("%s%s", GROUP_PREFIXES[i], shown_words(survey, name + length));
        }
    }
    return shown_words(survey, name);
}

static const char *shown_value(struct survey *survey, const struct knob *knob, const char *name,
                               const char *value)
{
    bool is_expression = knob->type != KNOB_TEXT ||
                         name_fits(name, "*ATTRIBUTES *_ATTRS JOB_DEFAULT_*") ||
                         (name_fits(name, "SYSTEM_PERIODIC_*") && !name_fits(name, "*_NAMES"));
    char *line = memory_copy_string(value);
    for (char *blank = line; (blank = strpbrk(blank, "\t\n"));) {
        *blank = ' ';
    }
    const char *shown = is_expression ? shown_expression(survey, one_line(line))
                                      : without_macros(shown_words(survey, line));
    if (is_expression && knob_expression(line)) {
        attributes_name_those_in(survey, knob_expression(line));
    }
    free(line);
    return shown;
}

static bool is_wanted(const struct taking *taking, const struct knob *knob, const char *name)
{
    const struct host *host = taking->host;
    if (knob->type == KNOB_LIMIT) {
        const char *limit = span_intern((struct span){name, strcspn(name, ".")});
        size_t length = strlen(limit) - (name_fits(limit, "*_LIMIT") ? strlen(LIMIT_SUFFIX) : 0);
        return taking->daemon == DAEMON_NEGOTIATOR &&
               name_set_has(taking->limits, span_intern((struct span){limit, length}));
    }
    if (name_fits(name, SETTLED_ELSEWHERE) ||
        (taking->daemon == DAEMON_STARTD && name_fits(knob->name, SETTLED_BY_SLOTS))) {
        return false;
    }
    if (name_fits(name, "*_DOMAIN")) {
        return taking->daemon == DAEMON_SCHEDD || name_fits(name, "ACCOUNTANT_*");
    }
    if (name_fits(name, "JOB_TRANSFORM_*")) {
        /* Dumped jobs have been through the transforms already. */
        return taking->daemon == DAEMON_SCHEDD && host->has_submit_file;
    }
    return knob->readers & DAEMON_BIT(taking->daemon) ||
           (taking->daemon == DAEMON_SCHEDD &&
            name_fits(name, "SYSTEM_PERIODIC_* SUBMIT_REQUIREMENT_NAMES"));
}

/* A transform is a little program, which keeps its lines and its macros. */
static void take_transform(struct taking *taking, const char *name, const char *text)
{
    struct survey *survey = taking->survey;
    if (survey->disguise) {
        note(survey, NOTE_ASSUMED, "Job transforms cannot be anonymized, so none is applied.");
        return;
    }
    struct name_set words = {0};
    name_set_add_words(&words, text);
    ARRAY_EACH (word, words.members) {
        attribute_facts(&survey->job_attributes, name_intern(*word))->is_named = true;
        if (strcasestr(text, string_format("$(%s", *word)) && !knob_describe(name_intern(*word)) &&
            *knob_text(taking->config, "SCHEDD", *word)) {
            lines_set(&taking->host->lines, LINE_GENERAL, *word,
                      without_macros(one_line(knob_text(taking->config, "SCHEDD", *word))));
        }
    }
    name_set_free(&words);
    lines_set(&taking->host->lines, LINE_GENERAL, name, some_lines(text));
    if (taking->host->has_listed_jobs) {
        note(survey, NOTE_ASSUMED,
             "Job transforms apply to the jobs of --submit, and a second time to the dumped ones.");
    }
}

static void take_knob(struct taking *taking, const char *name, const char *value)
{
    struct survey *survey = taking->survey;
    struct host *host = taking->host;
    const struct knob *knob = knob_describe(name_intern(name));
    if (!knob || knob->support == KNOB_NO_EFFECT || !is_wanted(taking, knob, name) ||
        is_default(taking, knob, name, value)) {
        return;
    }
    const char *label = span_intern((struct span){host->machine, strcspn(host->machine, ".")});
    taking->depends_on_name |= strcasestr(value, label) != NULL;
    const char *shown = shown_knob(survey, knob, name);
    const char *own = string_format("%s.%s", daemon_subsystem(taking->daemon), name);
    if (knob->support == KNOB_UNMODELLED) {
        note_name(survey, NOTE_ASSUMED, "What is set for ", shown,
                  " makes no difference. flocksim does not model it.");
    } else if (name_fits(name, "JOB_TRANSFORM_*")) {
        take_transform(taking, name, value);
    } else if (name_fits(name, PERMISSIONS)) {
        lines_set(&host->permissions, LINE_GENERAL, shown, shown_value(survey, knob, name, value));
    } else {
        if (config_origin(taking->config, NULL, own).kind == ORIGIN_FILE) {
            shown = string_format("%s.%s", daemon_subsystem(taking->daemon), shown);
        }
        lines_set(&host->lines,
                  knob->readers == DAEMON_BIT(DAEMON_STARTD) ? LINE_STARTD : LINE_GENERAL, shown,
                  shown_value(survey, knob, name, value));
    }
}

/* Sites often give every host the same files, but a dump speaks only for its own. */
static void note_machine_knob(struct taking *taking, const char *name, const char *value)
{
    const struct knob *knob = knob_describe(name_intern(name));
    if (knob && knob->support != KNOB_NO_EFFECT && knob->readers == DAEMON_BIT(DAEMON_STARTD) &&
        knob->type != KNOB_LIMIT && is_wanted(taking, knob, name) &&
        !is_default(taking, knob, name, value)) {
        note_name(taking->survey, NOTE_ASSUMED, "Machines have the default for ",
                  shown_knob(taking->survey, knob, name),
                  ", though another host's dump sets that. If they read the same files, add: "
                  "--config startd:DUMP");
    }
}

static int compare_settings(const void *one, const void *other)
{
    return strcasecmp((*(const struct attribute *const *)one)->name->text,
                      (*(const struct attribute *const *)other)->name->text);
}

static bool take_daemon(struct taking *taking,
                        void take(struct taking *taking, const char *name, const char *value))
{
    const struct ad *settings =
        config_settings(taking->config, taking->daemon, taking->survey->error);
    if (!settings) {
        return false;
    }
    attribute_list knobs = {0};
    ad_list_attributes(settings, &knobs);
    ARRAY_SORT(knobs, compare_settings);
    ARRAY_EACH (knob, knobs) {
        take(taking, (*knob)->name->text, value_to_string((*knob)->value, ""));
    }
    ARRAY_FREE(knobs);
    ad_release(settings);
    return !taking->failed;
}

static void take_wiring(struct survey *survey, struct host *host, const struct config *config)
{
    if (host_has(host, DAEMON_SCHEDD)) {
        host->flock_to.count = 0;
        word_list_split(&host->flock_to, knob_text(config, "SCHEDD", "FLOCK_COLLECTOR_HOSTS"));
        host->flocking_is_stated = host->has_config_dump || host->flock_to.count ||
                                   config_origin(config, "SCHEDD", "FLOCK_TO").kind == ORIGIN_FILE;
    }
    word_list daemons = {0};
    word_list_split(&daemons, knob_text(config, "MASTER", "DAEMON_LIST"));
    for (enum daemon daemon = DAEMON_DEFRAG; daemon <= DAEMON_ROOSTER; daemon++) {
        if (host == host->pool->collectors.items[0] &&
            word_list_contains(&daemons, daemon_subsystem(daemon))) {
            pool_add_daemon(host->pool, daemon);
        }
    }
    ARRAY_FREE(daemons);
    if (!host->has_config_dump && (*knob_text(config, NULL, "LOCAL_CONFIG_DIR") ||
                                   *knob_text(config, NULL, "LOCAL_CONFIG_FILE"))) {
        note(survey, NOTE_IGNORED,
             "what LOCAL_CONFIG_DIR and LOCAL_CONFIG_FILE name, unless --config gives it too");
    }
}

static bool machines_have_files(const struct survey *survey)
{
    ARRAY_EACH (host, survey->hosts) {
        ARRAY_EACH (source, survey->configs) {
            if ((*host)->slots.count && config_applies(source, *host)) {
                return true;
            }
        }
    }
    return false;
}

bool knobs_take_from_files(struct survey *survey, struct host *host, const struct name_set *limits,
                           bool *depends_on_name)
{
    struct taking taking = {.survey = survey, .host = host, .limits = limits};
    struct inspector inspector = {.looked_up = looked_up, .refused = refused, .context = &taking};
    struct config *config = config_of_host(survey, host, &inspector);
    bool taken = config != NULL;
    taking.config = config;
    if (taken) {
        take_wiring(survey, host, config);
    }
    for (; taken && taking.daemon < DAEMON_COUNT; taking.daemon++) {
        taken = !host_has(host, taking.daemon) || take_daemon(&taking, take_knob);
    }
    if (taken && host->has_config_dump && !host->slots.count && !machines_have_files(survey)) {
        taking.daemon = DAEMON_STARTD;
        config_set_inspector(config, NULL);
        take_daemon(&taking, note_machine_knob);
    }
    config_destroy(config);
    *depends_on_name = taking.depends_on_name;
    return taken;
}
