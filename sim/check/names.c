/* Macros that nothing defines, and settings that nothing reads. */
#include "nodes/knob/knob.h"
#include "proto/base/spelling.h"
#include "sim/check/state.h"

#include <strings.h>

/* More of a real pool reads these than the knob table, which speaks of the model, says. */
static const char READ_MORE_WIDELY[] =
    "ALLOW_* DENY_* ARCH OPSYS* DETECTED_* *_LIMIT *STARTD_JOB_ATTRS STARTD_NAME "
    "STARTD_RESOURCE_PREFIX NEGOTIATOR_TIMEOUT NEGOTIATOR_USE_SLOT_WEIGHTS PERIODIC_EXPR_INTERVAL "
    "UNUSED_CLAIM_TIMEOUT CONDOR_VIEW_HOST";

/* DAGMan defines these for the jobs that it submits. */
static const char DAG_MACROS[] = "JOB RETRY MAX_RETRIES FAILED_COUNT DAG_* DAGManJobId";

/* Submitting itself warns of misspelling the commands that decide placement. */
static const char *const COMMON_COMMANDS[] = {
    "arguments",
    "environment",
    "executable",
    "initialdir",
    "max_retries",
    "notification",
    "on_exit_hold",
    "on_exit_remove",
    "output",
    "periodic_hold",
    "periodic_release",
    "periodic_remove",
    "transfer_executable",
    "transfer_input_files",
    "transfer_output_files",
    "when_to_transfer_output",
};
static const char COMMANDS_ALIKE[] = "arguments2 environment2 initial_dir OnExit* Periodic[!_]* "
                                     "Transfer[!_]* WhenToTransferOutput";

static void report_undefined(struct check *check, const struct undefined_use *use)
{
    const struct assignment *holder = &use->holder;
    struct suggestion suggestion = {.typed = use->macro};
    const char *longer = NULL;
    ARRAY_EACH (name, check->defined.members) {
        size_t length = strlen(*name);
        if (length == strlen(use->macro) + 2 && strcasecmp(*name + 2, use->macro) == 0) {
            longer = *name; /* Such as IsX for X. */
        }
        if (strcasecmp(*name, holder->name) != 0 && strcasecmp(*name, use->macro) != 0 &&
            length > 2) {
            suggestion_offer(&suggestion, *name);
        }
    }
    const char *meant = longer ? longer : suggestion.best;
    const char *remedy = holder->is_command && !check->scenario
                             ? "Define it, unless the command line or DAGMan does."
                             : "Define it, or give a default as in $(NAME:0).";
    check_report(check, "undefined-macro", holder->where,
                 meant ? string_format("Did you mean $(%s)?", meant) : remedy,
                 "$(%.100s) in %.100s is not defined%s, so it expands to nothing", use->macro,
                 holder->name,
                 !name_set_has(&check->defined, use->macro) ? ""
                 : holder->is_command                       ? " when its jobs are queued"
                                                            : " on every host that needs it");
}

void check_undefined_macros(struct check *check)
{
    ARRAY_EACH (use, check->undefined) {
        bool may_be_empty = use->holder.is_command
                                ? !check->scenario && name_fits(use->macro, DAG_MACROS)
                                : check->lacks_files || is_real_knob(use->macro);
        may_be_empty = may_be_empty || strcasecmp(use->macro, "DOLLAR") == 0;
        if (!may_be_empty && (use->matters || !name_set_has(&check->defined, use->macro))) {
            report_undefined(check, use);
        }
    }
}

/* Unlike a name that has been refused, one that is merely unused may be meant as it stands. */
static bool is_close(const struct suggestion *suggestion)
{
    return suggestion->best && suggestion->distance &&
           suggestion->distance <= (strlen(suggestion->typed) < 10 ? 1 : 2);
}

/* A family's name, with the first number of `typed` for its `#`. */
static const char *numbered_like(const char *family, const char *typed)
{
    const char *mark = strchr(family, '#');
    const char *number = strpbrk(typed, "0123456789");
    return mark && number ? string_format("%.*s%.*s%s", (int)(mark - family), family,
                                          (int)strspn(number, "0123456789"), number, mark + 1)
                          : family;
}

static void check_knob_spelling(struct check *check, const struct assignment *assignment,
                                const char *name)
{
    struct suggestion suggestion = {.typed = name};
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    for (size_t i = 0; i < count; i++) {
        const char *known = numbered_like(knobs[i].name, name);
        if ((knobs[i].readers || knobs[i].support != KNOB_NO_EFFECT) && !strpbrk(known, "#*")) {
            suggestion_offer(&suggestion, known);
        }
    }
    if (is_close(&suggestion)) {
        check_report(check, "misspelt-knob", assignment->where,
                     string_format("Did you mean %s?", suggestion.best),
                     "%s is not a knob of HTCondor's, and no other setting uses it", name);
    }
}

static void check_command_spelling(struct check *check, const struct assignment *assignment)
{
    struct suggestion suggestion = {.typed = assignment->name};
    for (size_t i = 0; i < COUNT_OF(COMMON_COMMANDS); i++) {
        suggestion_offer(&suggestion, COMMON_COMMANDS[i]);
    }
    if (is_close(&suggestion) && !name_fits(assignment->name, COMMANDS_ALIKE)) {
        check_report(check, "misspelt-command", assignment->where,
                     string_format("Did you mean %s?", suggestion.best),
                     "%s is not a submit command, and no other line uses it", assignment->name);
    }
}

/* HTCondor takes any request_NAME for a wish for a resource of that name. */
bool check_request(struct check *check, const struct assignment *assignment)
{
    static const char *const REQUESTS[] = {"request_cpus", "request_gpus", "request_memory",
                                           "request_disk"};
    const struct population *slots = &check->populations[SIDE_SLOT];
    if (!assignment->is_command || !name_fits(assignment->name, "request_?*")) {
        return false;
    }
    const char *resource = assignment->name + strlen("request_");
    struct suggestion suggestion = {.typed = assignment->name};
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++) {
        suggestion_offer(&suggestion, REQUESTS[i]);
    }
    bool is_slip =
        suggestion.best && suggestion.distance == 1 && !name_fits(resource, "?pus cpu gpu");
    if (!is_slip || name_set_has(&slots->attributes, resource)) {
        return false;
    }
    check_report(check, "misspelt-command", assignment->where,
                 string_format("Did you mean %s?", suggestion.best),
                 "%s asks for a custom resource called %s, so only a machine with one can match",
                 assignment->name, resource);
    return true;
}

static const char *daemons_phrase(daemon_set daemons)
{
    const char *phrase = NULL;
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (daemons & DAEMON_BIT(daemon)) {
            phrase = phrase ? string_format("%s or %s", phrase, daemon_name(daemon))
                            : daemon_name(daemon);
        }
    }
    return phrase;
}

/* `prefix` is the daemon in DAEMON.KNOB, or DAEMON_COUNT. */
static void check_readers(struct check *check, const struct assignment *assignment,
                          const struct knob *knob, const char *name, enum daemon prefix)
{
    if (knob->support == KNOB_NO_EFFECT || assignment->keeps_default ||
        name_set_has(&check->referenced, name) || name_fits(name, READ_MORE_WIDELY)) {
        return;
    }
    daemon_set readers = knob->readers ? knob->readers : DAEMON_BIT(DAEMON_SCHEDD);
    const char *reader = daemons_phrase(readers);
    size_t line = name_set_position(&check->lines, check_line_key(assignment->where));
    if (prefix != DAEMON_COUNT && !(readers & DAEMON_BIT(prefix))) {
        check_report(check, "knob-on-wrong-daemon", assignment->where,
                     "Leave out the prefix, and set it where that daemon runs.",
                     "only the %s reads %s, but the prefix keeps it for the %s", reader, name,
                     daemon_name(prefix));
        return;
    }
    if (readers & check->line_readers.items[line - 1]) {
        return;
    }
    /* One host's files often hold the plumbing of the whole pool, so only policy is out of place.
     */
    bool is_policy =
        knob->type == KNOB_EXPRESSION || name_fits(name, "NEGOTIATOR_* DEFRAG_* GROUP_*");
    if (check->scenario) {
        check_report(check, "knob-on-wrong-daemon", assignment->where,
                     "Set it on the hosts that run that daemon.",
                     "only the %s reads %s, and no host that has this line runs one", reader, name);
    } else if (is_policy && !check->lacks_files) {
        check_report(check, "knob-on-wrong-daemon", assignment->where,
                     "Set it where that daemon runs, unless such hosts share this file.",
                     "only the %s reads %s, and DAEMON_LIST has none", reader, name);
    }
}

static void check_knob(struct check *check, const struct assignment *assignment)
{
    const char *name = assignment->name;
    const char *dot = strchr(name, '.');
    enum daemon prefix = DAEMON_COUNT;
    if (dot) {
        prefix = daemon_named(name_intern_bytes(name, (size_t)(dot - name))->text);
        if (prefix != DAEMON_COUNT) {
            name = dot + 1;
        }
    }
    const struct knob *knob = knob_describe(name_intern(name));
    if (knob) {
        check_readers(check, assignment, knob, name, prefix);
    } else if (!strchr(name, '.') && !is_real_knob(name) && !check->lacks_files &&
               !name_set_has(&check->mentioned, name)) {
        check_knob_spelling(check, assignment, name);
    }
}

void check_assignments(struct check *check)
{
    ARRAY_EACH (assignment, check->assignments) {
        if (!assignment->is_command) {
            check_knob(check, assignment);
        } else if (!check_request(check, assignment) &&
                   !name_set_has(&check->mentioned, assignment->name)) {
            check_command_spelling(check, assignment);
        }
    }
}
