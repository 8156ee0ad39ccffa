/* The written part of Requirements, the clauses for resources and features, and their order. */
#include "sim/input/submit/requirements.h"

#include "sim/input/submit/steps.h"

#include <strings.h>

static const char REQUEST_PREFIX[] = "Request";

enum {
    DEFAULT_SCHEDD_INTERVAL_SECONDS = 300
};

void clauses_add(struct clauses *clauses, const char *text, struct setting cause,
                 const char *reason)
{
    ARRAY_PUSH(clauses->list,
               (struct requirement_clause){text, reason, cause.name, cause.origin, true});
}

bool clauses_mention(const struct clauses *clauses, const char *attribute)
{
    return expression_names(clauses->written, attribute);
}

static const char *join_clauses(struct draft *draft, const struct clauses *clauses)
{
    struct text joined = {0};
    ARRAY_EACH (clause, clauses->list) {
        text_append(&joined, joined.length ? " && " : "");
        text_append(&joined, clause->text);
    }
    const char *copy = arena_copy_string(&draft->scratch, text_string(&joined));
    text_free(&joined);
    return copy;
}

static void add_written(struct draft *draft, struct clauses *clauses, struct setting written,
                        const char *reason, bool by_user)
{
    const struct expression *expression =
        written.text ? draft_parse_joined(draft, draft_format(draft, "(%s)", written.text), written)
                     : NULL;
    if (!expression) {
        return;
    }
    if (expression_names(expression, "Requirements")) {
        draft_fail(draft, written, "To build on an earlier line, write $(requirements).",
                   "%s refers to Requirements, which is what it defines", written.name);
    }
    clauses_add(clauses, operand_text(&draft->scratch, expression, "||"), written, reason);
    ARRAY_LAST(clauses->list).added = !by_user;
    clauses->written = draft_parse_joined(draft, join_clauses(draft, clauses), written);
}

static struct setting appended_requirements(struct draft *draft)
{
    struct setting general = draft_knob(draft, "APPEND_REQUIREMENTS");
    switch (draft->universe) {
    case UNIVERSE_VANILLA:
        return setting_or(draft_knob(draft, "APPEND_REQ_VANILLA"), general);
    case UNIVERSE_VM:
        return setting_or(draft_knob(draft, "APPEND_REQ_VM"), general);
    default:
        return general;
    }
}

/* A literal request of no more than `trivial` adds no clause. */
static bool is_requested(struct draft *draft, const char *attribute, double trivial)
{
    const struct attribute *request = draft_find(draft, attribute);
    if (!request) {
        return false;
    }
    return request->expression || value_to_real(request->value, trivial + 1) > trivial;
}

static void add_standard_resources(struct draft *draft, struct clauses *clauses)
{
    bool is_vm = draft->universe == UNIVERSE_VM;
    bool mentions_disk = clauses_mention(clauses, "Disk");
    bool has_disk_request = draft_find(draft, "RequestDisk") != NULL;
    if (mentions_disk ? has_disk_request && !is_vm : is_requested(draft, "RequestDisk", 0)) {
        clauses_add(clauses, "(TARGET.Disk >= RequestDisk)",
                    draft_cause(draft, "RequestDisk", "request_disk"),
                    "the slot must have the disk that the job requests");
    } else if (!mentions_disk && !has_disk_request) {
        clauses_add(clauses,
                    is_vm ? "(TARGET.TotalDisk >= DiskUsage)" : "(TARGET.Disk >= DiskUsage)",
                    draft_command(draft, "request_disk", "RequestDisk"),
                    "with no disk request, the slot must hold the job's files");
    }
    if (is_vm) {
        add_virtual_machine_clauses(draft, clauses);
    } else if (is_requested(draft, "RequestMemory", 1)) {
        clauses_add(clauses, "(TARGET.Memory >= RequestMemory)",
                    draft_cause(draft, "RequestMemory", "request_memory"),
                    "the slot must have the memory that the job requests");
    }
    if (draft->universe != UNIVERSE_GRID && !clauses_mention(clauses, "Cpus") &&
        is_requested(draft, "RequestCpus", 1)) {
        clauses_add(clauses, "(TARGET.Cpus >= RequestCpus)",
                    draft_cause(draft, "RequestCpus", "request_cpus"),
                    "the slot must have the cores that the job requests");
    }
}

static void add_custom_resource(struct draft *draft, struct clauses *clauses, const char *request)
{
    const char *resource = request + strlen(REQUEST_PREFIX);
    struct setting cause = draft_cause(draft, request, request);
    struct value amount = draft_value(draft, request);
    if (amount.type == VALUE_STRING && amount.string[0]) {
        clauses_add(clauses, draft_format(draft, "regexp(%s,TARGET.%s)", request, resource), cause,
                    "a request that is a string is a pattern for the slot's resource");
    }
    bool positive = amount.type != VALUE_BOOLEAN && value_to_real(amount, 0) > 0;
    if (!positive && amount.type != VALUE_UNDEFINED) {
        return;
    }
    const char *require = draft_format(draft, "Require%s", resource);
    if (draft_find(draft, require)) {
        clauses_add(clauses,
                    draft_format(draft, "(countMatches(MY.%s,TARGET.Available%s) >= %s)", require,
                                 resource, request),
                    draft_cause(draft, require, require),
                    "enough of the slot's devices must have the properties asked for");
    } else {
        clauses_add(clauses, draft_format(draft, "(TARGET.%s >= %s)", resource, request), cause,
                    "the slot must have as many of this resource as the job requests");
    }
}

static bool is_custom_request(const struct name *name, bool only_gpus)
{
    if (only_gpus) {
        return name->key == NAME("RequestGPUs")->key;
    }
    return has_prefix(name->text, REQUEST_PREFIX) &&
           is_resource_name(name->text + strlen(REQUEST_PREFIX)) &&
           name->key != NAME("RequestCpus")->key && name->key != NAME("RequestDisk")->key &&
           name->key != NAME("RequestMemory")->key;
}

/* Any attribute whose name starts with Request counts, however it was set. */
static void add_custom_resources(struct draft *draft, struct clauses *clauses)
{
    bool only_gpus = !draft_boolean(
        draft, draft_knob(draft, "SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS"), true);
    word_list requests = {0};
    attribute_list attributes = {0};
    ad_list_attributes(draft->ad, &attributes);
    ARRAY_EACH (attribute, attributes) {
        if (is_custom_request((*attribute)->name, only_gpus)) {
            ARRAY_PUSH(requests, (*attribute)->name->text);
        }
    }
    ARRAY_SORT(requests, compare_words_ignoring_case);
    ARRAY_EACH (request, requests) {
        if (!clauses_mention(clauses, *request + strlen(REQUEST_PREFIX))) {
            add_custom_resource(draft, clauses, *request);
        }
    }
    ARRAY_FREE(attributes);
    ARRAY_FREE(requests);
}

static void add_deferral(struct draft *draft, struct clauses *clauses)
{
    const char *attribute = deferring_attribute(draft);
    if (!attribute) {
        return;
    }
    struct setting cause = draft_cause(draft, attribute, "deferral_time");
    if (draft->universe != UNIVERSE_LOCAL) {
        clauses_add(clauses, "TARGET.HasJobDeferral", cause,
                    "the machine must be able to wait for the job's start time");
    }
    if (!draft_find(draft, "ScheddInterval")) {
        draft_set(draft, "ScheddInterval", INTEGER_VALUE(DEFAULT_SCHEDD_INTERVAL_SECONDS));
        draft_set_expression(draft, "ScheddInterval", draft_knob(draft, "SCHEDD_INTERVAL"));
    }
    clauses_add(clauses,
                "(((time() + ScheddInterval) >= (DeferralTime - DeferralPrepTime)) && "
                "(time() < (DeferralTime + DeferralWindow)))",
                cause, "a deferred job matches only shortly before its start time");
}

static void add_cuda_version(struct draft *draft, struct clauses *clauses)
{
    const char *text = draft_string(draft, "CUDAVersion");
    if (!text) {
        return;
    }
    struct setting cause = draft_cause(draft, "CUDAVersion", "cuda_version");
    struct version version;
    if (!read_version(text, &version)) {
        draft_fail(draft, cause, NULL, "cuda_version must look like 12 or 12.4, not `%s`", text);
        return;
    }
    bool encoded = !version.has_minor && version.major >= 1000;
    draft_set(draft, "CUDAVersion",
              INTEGER_VALUE(encoded ? version.major : version.major * 1000 + version.minor % 100));
    clauses_add(clauses, "CUDAVersion <= TARGET.CUDAMaxSupportedVersion", cause,
                "the machine's driver must support this version of CUDA");
}

static void add_features(struct draft *draft, struct clauses *clauses)
{
    if (draft_find(draft, "ToolDaemonCmd") && !clauses_mention(clauses, "HasTDP")) {
        clauses_add(clauses, "TARGET.HasTDP",
                    draft_cause(draft, "ToolDaemonCmd", "tool_daemon_cmd"),
                    "the machine must be able to run a tool daemon");
    }
    if (draft_is_true(draft, "EncryptExecuteDirectory") &&
        !clauses_mention(clauses, "EncryptExecuteDirectory")) {
        clauses_add(clauses, "TARGET.HasEncryptExecuteDirectory",
                    draft_cause(draft, "EncryptExecuteDirectory", "encrypt_execute_directory"),
                    "the machine must be able to encrypt the job's folder");
    }
    add_transfer_clause(draft, clauses);
    add_deferral(draft, clauses);
    if (draft_is_true(draft, "WantFTOnCheckpoint") &&
        !clauses_mention(clauses, "HasSelfCheckpointTransfers")) {
        clauses_add(clauses, "TARGET.HasSelfCheckpointTransfers",
                    draft_cause(draft, "WantFTOnCheckpoint", "checkpoint_exit_code"),
                    "the machine must be able to send checkpoints back");
    }
    add_cuda_version(draft, clauses);
    if (draft_is_true(draft, "OCUWanted")) {
        clauses_add(clauses, "TARGET.OCU =?= true", draft_cause(draft, "OCUWanted", "MY.OCUWanted"),
                    "the job runs only on an owned capacity unit");
    }
}

/* Only a job for another HTCondor schedd will ever meet a machine's ad. */
static bool meets_machines(struct draft *draft)
{
    return draft->universe != UNIVERSE_GRID ||
           (strcasecmp(grid_type(draft), "condor") == 0 &&
            draft_boolean(draft, draft_knob(draft, "SUBMIT_GENERATE_CONDOR_C_REQUIREMENTS"), true));
}

/* Returns whether +Requirements is set, which HTCondor takes as it stands. */
static bool take_verbatim(struct draft *draft, struct clauses *clauses, struct setting written)
{
    struct setting verbatim = draft_command(draft, "MY.Requirements", NULL);
    const struct expression *expression = verbatim.text ? draft_parse(draft, verbatim) : NULL;
    if (!expression) {
        return false;
    }
    if (written.text) {
        draft_warn(draft, written, "requirements has no effect, because +Requirements replaces it");
    }
    struct text text = {0};
    expression_unparse(expression, &text);
    clauses_add(clauses, arena_copy_string(&draft->scratch, text_string(&text)), verbatim,
                "set as an attribute, so nothing is added to it");
    ARRAY_LAST(clauses->list).added = false;
    text_free(&text);
    return true;
}

void set_requirements(struct draft *draft, struct clauses *clauses)
{
    clauses->list.count = 0;
    clauses->written = NULL;
    struct setting written = draft_command(draft, "requirements", NULL);
    if (take_verbatim(draft, clauses, written)) {
        return;
    }
    add_written(draft, clauses, written, "written in the submit description", true);
    add_written(draft, clauses, appended_requirements(draft),
                "the submit host's configuration adds it to every job", false);
    if (meets_machines(draft)) {
        add_platform_clauses(draft, clauses);
        add_standard_resources(draft, clauses);
        add_custom_resources(draft, clauses);
        add_features(draft, clauses);
    } else if (!clauses->list.count) {
        clauses_add(clauses, "true", draft_cause(draft, "GridResource", "grid_resource"),
                    "another batch system chooses the machine");
    }
    draft_set_joined(draft, "Requirements", join_clauses(draft, clauses), written);
}
