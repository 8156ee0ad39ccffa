/* From a job's attributes back to the lines of a submit file that would make it. */
#include "sim/input/import/steps.h"

#include "proto/classad/parts.h"
#include "sim/input/import/yaml_text.h"

#include <strings.h>

enum {
    FIRST_VERSION_OF_USUAL_REQUESTS = 25
};

static const char REQUEST_PREFIX[] = "Request";
static const char SYSTEM_ATTRIBUTES[] =
    "OpSys OpSysAndVer OpSysLongName OpSysShortName OpSysName OpSysLegacy";

/* Attributes that have a command, and the value that a job has without it. */
static const struct command_row {
    const char *attribute;
    const char *command; /* NULL if other code writes it. */
    const char *usual;
} COMMANDS[] = {
    {"Rank", "rank", "0.0"},
    {"JobPrio", "priority", "0"},
    {"RequestCpus", "request_cpus", ""},
    {"RequestMemory", "request_memory", ""},
    {"RequestDisk", "request_disk", ""},
    {"RequestGPUs", "request_gpus", "0"},
    {"NiceUser", "+NiceUser", "false"},
    {"MaxJobRetirementTime", "max_job_retirement_time", ""},
    {"JobMaxVacateTime", "job_max_vacate_time", ""},
    {"KeepClaimIdle", "keep_claim_idle", "0"},
    {"JobLeaseDuration", "job_lease_duration", "2400"},
    {"PeriodicHold", "periodic_hold", "false"},
    {"PeriodicRelease", "periodic_release", "false"},
    {"PeriodicRemove", "periodic_remove", "false"},
    {"AllowedJobDuration", "allowed_job_duration", ""},
    {"AllowedExecuteDuration", "allowed_execute_duration", ""},
    {"Requirements", NULL, ""},
    {"ShouldTransferFiles", NULL, ""},
    {"FileSystemDomain", NULL, ""},
    {"User", NULL, ""},
    {"AccountingGroup", NULL, ""},
    {"AcctGroup", NULL, ""},
    {"AcctGroupUser", NULL, ""},
};

struct clause {
    const char *text;
    const struct expression *expression;
    /* If condor_submit adds this clause: the attributes whose mention would keep it from that. */
    const char *unless_named;
};

typedef ARRAY(struct clause) clause_list;

static const char *transfer_choice(const struct traits *traits)
{
    const char *choice = traits_string(traits, NAME("ShouldTransferFiles"));
    return choice && name_fits(choice, "YES NO") ? choice : "IF_NEEDED";
}

/* NULL unless submitting in the scenario will add the clause again. */
static const char *added_unless_named(const struct traits *traits, const char *clause,
                                      bool has_usual_platform)
{
    static const struct {
        const char *text;
        const char *transfer;
        const char *unless_named;
    } ADDED[] = {
        {"TARGET.Arch == \"X86_64\"", "*", "Arch"},
        {"TARGET.OpSys == \"LINUX\"", "*", SYSTEM_ATTRIBUTES},
        {"(TARGET.FileSystemDomain == MY.FileSystemDomain) || (TARGET.HasFileTransfer)",
         "IF_NEEDED", "FileSystemDomain HasFileTransfer HasJobTransferPlugins"},
        {"TARGET.HasFileTransfer", "YES", "HasFileTransfer HasJobTransferPlugins"},
        {"TARGET.FileSystemDomain == MY.FileSystemDomain", "NO", "FileSystemDomain"},
        {"countMatches(MY.RequireGPUs,TARGET.AvailableGPUs) >= RequestGPUs", "*", "GPUs"},
    };
    for (size_t i = has_usual_platform ? 0 : 2; i < COUNT_OF(ADDED); i++) {
        if (strcmp(clause, ADDED[i].text) == 0 &&
            name_fits(transfer_choice(traits), ADDED[i].transfer)) {
            return ADDED[i].unless_named;
        }
    }
    const char *request = strstr(clause, " >= Request");
    const char *resource = request ? request + strlen(" >= Request") : "";
    const char *whole = string_format("TARGET.%s >= Request%s", resource, resource);
    return request && strcasecmp(clause, whole) == 0 ? string_intern(resource) : NULL;
}

static bool is_named(const clause_list *clauses, const char *attributes, bool by_added_ones)
{
    ARRAY_EACH (clause, *clauses) {
        size_t count = 0;
        const struct reference *references = expression_references(clause->expression, &count);
        for (size_t i = 0; (by_added_ones || !clause->unless_named) && i < count; i++) {
            if (name_fits(references[i].name->text, attributes)) {
                return true;
            }
        }
    }
    return false;
}

static void append_requirements(struct survey *survey, const word_list *written, struct text *out)
{
    for (size_t i = 0; i < written->count; i++) {
        bool brackets = written->count > 1 && strpbrk(written->items[i], "|?");
        text_format(out, "%s%s%s%s", i ? " && " : "requirements = ", brackets ? "(" : "",
                    shown_expression(survey, written->items[i]), brackets ? ")" : "");
    }
    text_append(out, written->count ? "\n" : "");
}

/* Leaves what the user wrote, so that --set-job and `fix` can build on it. */
static void describe_requirements(struct survey *survey, const struct traits *traits,
                                  bool has_usual_platform, struct text *out)
{
    const struct trait_value *requirements = traits_find(traits, NAME("Requirements"));
    part_list parts = {0};
    clause_list clauses = {0};
    expression_conjuncts(requirements ? requirements->expression : NULL, &parts);
    ARRAY_EACH (part, parts) {
        struct text text = {0};
        expression_unparse(part->expression, &text);
        const char *clause = string_intern(text_string(&text));
        ARRAY_PUSH(clauses,
                   (struct clause){clause, part->expression,
                                   added_unless_named(traits, clause, has_usual_platform)});
        text_free(&text);
    }
    word_list written = {0};
    ARRAY_EACH (clause, clauses) {
        if (!clause->unless_named || is_named(&clauses, clause->unless_named, false)) {
            ARRAY_PUSH(written, clause->text);
        }
    }
    /* A job that takes any platform has to say so, or it is given the submit host's. */
    if (requirements && !is_named(&clauses, "Arch", true)) {
        ARRAY_PUSH(written, "isString(TARGET.Arch)");
    }
    if (requirements && !is_named(&clauses, SYSTEM_ATTRIBUTES, true)) {
        ARRAY_PUSH(written, "isString(TARGET.OpSys)");
    }
    append_requirements(survey, &written, out);
    ARRAY_FREE(written);
    ARRAY_FREE(clauses);
    part_list_free(&parts);
}

static void describe_group(struct survey *survey, const struct traits *traits, struct text *out)
{
    const struct trait_value *whole = traits_find(traits, NAME("AccountingGroup"));
    const char *group = traits_string(traits, NAME("AcctGroup"));
    const char *user = traits_string(traits, NAME("AcctGroupUser"));
    if (whole && group && user && is_macro_name(group) && is_macro_name(user) &&
        whole->text == string_format("\"%s.%s\"", group, user)) {
        text_format(out, "accounting_group = %s\naccounting_group_user = %s\n",
                    shown_words(survey, group), shown_words(survey, user));
        return;
    }
    const struct name *const names[] = {NAME("AccountingGroup"), NAME("AcctGroup")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct trait_value *value = traits_find(traits, names[i]);
        if (value) {
            text_format(out, "+%s = %s\n", names[i]->text, shown_expression(survey, value->text));
        }
    }
}

static const char *command_for(struct survey *survey, const struct trait *trait)
{
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcasecmp(COMMANDS[i].attribute, trait->name->text) == 0) {
            return strcmp(COMMANDS[i].usual, trait->value->text) == 0 ? NULL : COMMANDS[i].command;
        }
    }
    if (!attribute_is_kept(&survey->job_attributes, trait->name)) {
        return NULL;
    }
    const char *name = disguise_attribute(survey->disguise, trait->name->text);
    bool is_request = name_fits(name, "Request??*") && value_is_number(trait->value->literal);
    return is_request ? string_format("request_%s", name + strlen(REQUEST_PREFIX))
                      : string_format("+%s", name);
}

static const char *describe_traits(struct survey *survey, const struct traits *traits,
                                   bool has_usual_platform)
{
    struct text lines = {0};
    describe_requirements(survey, traits, has_usual_platform, &lines);
    describe_group(survey, traits, &lines);
    if (!name_fits(transfer_choice(traits), "IF_NEEDED")) {
        text_format(&lines, "should_transfer_files = %s\n", transfer_choice(traits));
    }
    trait_list sorted = {0};
    traits_sorted(traits, &sorted);
    ARRAY_EACH (trait, sorted) {
        const char *command = command_for(survey, trait);
        if (command) {
            text_format(&lines, "%s = %s\n", command, shown_expression(survey, trait->value->text));
        }
    }
    ARRAY_FREE(sorted);
    const char *description = string_intern(text_string(&lines));
    text_free(&lines);
    return description;
}

/* These come last, so that they win over an expression for a job that has to fit where it runs.
 * A pool with other defaults gets even the usual sizes stated. */
static const char *with_requests(const char *description, struct size request, bool states_all)
{
    if (request.cpus > 1) {
        description = string_format("%srequest_cpus = %.0f\n", description, request.cpus);
    }
    if (request.memory > 0 && (states_all || request.memory != USUAL_REQUEST_MIB ||
                               strstr(description, "request_memory"))) {
        description = string_format("%srequest_memory = %s\n", description,
                                    yaml_size((int64_t)request.memory));
    }
    int64_t kib = (int64_t)request.disk;
    if (kib > 0 &&
        (states_all || kib != USUAL_REQUEST_KIB || strstr(description, "request_disk"))) {
        description = string_format("%srequest_disk = %s\n", description,
                                    kib % 1024 ? string_format("%.0fKB", request.disk)
                                               : yaml_size(kib / 1024));
    }
    if (request.cpus == 1 && strstr(description, "request_cpus")) {
        description = string_format("%srequest_cpus = 1\n", description);
    }
    return description;
}

static void set_domain(struct survey *survey, struct host *schedd, const char *knob,
                       const char *domain)
{
    if (domain && *domain && strcasecmp(domain, schedd->name) != 0 && !strchr(domain, '\\') &&
        !lines_find(&schedd->lines, knob)) {
        lines_set(&schedd->lines, LINE_GENERAL, knob,
                  without_macros(shown_address(survey, domain)));
    }
}

void jobs_describe(struct survey *survey)
{
    bool has_usual_platform = true;
    ARRAY_EACH (each, survey->hosts) {
        const struct hardware *hardware = &(*each)->hardware;
        has_usual_platform &= !host_has(*each, DAEMON_SCHEDD) ||
                              ((!hardware->opsys || name_fits(hardware->opsys, "LINUX")) &&
                               (!hardware->arch || name_fits(hardware->arch, "X86_64")));
    }
    bool is_old = survey_predates(survey, FIRST_VERSION_OF_USUAL_REQUESTS);
    const struct job *last = NULL;
    ARRAY_EACH (job, survey->jobs) {
        struct traits *traits = job->traits;
        if (!traits->description) {
            traits->description = describe_traits(survey, traits, has_usual_platform);
        }
        if (!last || last->traits != traits || last->schedd != job->schedd) {
            const char *user = traits_string(traits, NAME("User"));
            const char *at = user && job->origin != FROM_SUBMIT_FILE ? strrchr(user, '@') : NULL;
            set_domain(survey, job->schedd, "UID_DOMAIN", at ? at + 1 : NULL);
            set_domain(survey, job->schedd, "FILESYSTEM_DOMAIN",
                       traits_string(traits, NAME("FileSystemDomain")));
        }
        job->description = with_requests(traits->description, job->request,
                                         is_old && job->origin != FROM_SUBMIT_FILE);
        last = job;
    }
}
