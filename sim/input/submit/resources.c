/* What a job asks of a machine: cores, memory, disk, GPUs and custom resources. */
#include "sim/input/submit/steps.h"

#include <inttypes.h>
#include <strings.h>

/* Executables need not exist, so none is measured. */
enum {
    ASSUMED_EXECUTABLE_KIB = 1
};

static const char REQUEST_PREFIX[] = "request_";

static const struct standard_request {
    const char *command;
    const char *attribute;
    const char *default_knob;
    int64_t unit; /* 0 for a count. */
} STANDARD_REQUESTS[] = {
    {"request_cpus", "RequestCpus", "JOB_DEFAULT_REQUESTCPUS", 0},
    {"request_gpus", "RequestGPUs", "JOB_DEFAULT_REQUESTGPUS", 0},
    {"request_disk", "RequestDisk", "JOB_DEFAULT_REQUESTDISK", KIB},
    {"request_memory", "RequestMemory", "JOB_DEFAULT_REQUESTMEMORY", MIB},
};

/* Likely slips, which HTCondor does not take for custom resources. */
static const char *const NOT_RESOURCES[] = {"request_cpu", "request_gpu", "request_gpu_memory",
                                            "request_gpus_memory"};

static const struct {
    const char *attribute;
    const char *property; /* Of a GPU. If require_gpus names it, the limit is not added. */
    const char *comparison;
} GPU_LIMITS[] = {
    {"GPUsMinCapability", "Capability", ">="},
    {"GPUsMaxCapability", "Capability", "<="},
    {"GPUsMinMemory", "GlobalMemoryMb", ">="},
    {"GPUsMinRuntime", "MaxSupportedVersion", ">="},
};

static void check_unit(struct draft *draft, struct setting amount)
{
    const char *policy = draft_knob(draft, "SUBMIT_REQUEST_MISSING_UNITS").text;
    if (policy && strcasecmp(policy, "error") == 0) {
        draft_fail(draft, amount, "Add K, M, G or T to the number.",
                   "%s has no unit, which SUBMIT_REQUEST_MISSING_UNITS forbids", amount.name);
    } else if (policy) {
        draft_warn(draft, amount, "%s has no unit, such as M or G", amount.name);
    }
}

static void set_amount(struct draft *draft, const char *attribute, struct setting amount,
                       int64_t unit)
{
    struct size size;
    bool may_list = has_prefix(attribute, "Request"); /* The sizes for later tries. */
    if (unit && amount.text && read_size(amount.text, unit, &size) &&
        (may_list || !size.has_more)) {
        draft_set_from(draft, attribute, INTEGER_VALUE(size.amount), amount);
        if (!size.has_unit) {
            check_unit(draft, amount);
        }
        if (size.has_more && !size.has_unit) {
            draft_warn(draft, amount,
                       "HTCondor reads %s only up to the comma, as %" PRId64
                       " %s; write a number without commas",
                       amount.name, size.amount, unit == MIB ? "MiB" : "KiB");
        } else if (size.has_more) {
            draft_warn(draft, amount,
                       "only the first size in %s is used: no emulated job outgrows "
                       "its request",
                       amount.name);
        }
        return;
    }
    bool failed_before = draft->failed;
    draft_set_expression(draft, attribute, amount);
    if (unit && draft->failed && !failed_before) {
        error_set_remedy(draft->error,
                         "Write a size such as 512M or 2GB, or an expression in %s with no unit.",
                         unit == MIB ? "MiB" : "KiB");
    }
}

/* `"2G"` and a template's `{cpus}` are expressions, so HTCondor queues the job. */
static void warn_unless_number(struct draft *draft, const char *attribute, struct setting amount)
{
    if (ad_plain_value(draft->ad, name_intern(attribute)).type == VALUE_STRING) {
        draft_warn(draft, amount, "%s is a string, which no slot can satisfy; remove the quotes",
                   amount.name);
    } else if (amount.text[0] == '{' && has_suffix(amount.text, "}") && amount.text[1] != '{') {
        draft_warn(draft, amount,
                   "%s is a list, which no slot can satisfy; is it an unrendered template?",
                   amount.name);
    }
}

static void set_standard_request(struct draft *draft, const struct standard_request *request)
{
    struct setting amount = draft_command(draft, request->command, request->attribute);
    if (!amount.text && !draft_find(draft, request->attribute)) {
        amount = draft_knob(draft, request->default_knob);
        if (request->unit == MIB && draft_find(draft, "JobVMMemory")) {
            amount = draft_cause(draft, "JobVMMemory", "vm_memory");
            amount.text = "MY.JobVMMemory";
        }
    }
    if (amount.text && strcasecmp(amount.text, "undefined") != 0) {
        set_amount(draft, request->attribute, amount, request->unit);
        warn_unless_number(draft, request->attribute, amount);
    }
}

static bool is_custom_request(const char *command)
{
    if (!has_prefix(command, REQUEST_PREFIX)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(STANDARD_REQUESTS); i++) {
        if (strcasecmp(command, STANDARD_REQUESTS[i].command) == 0) {
            return false;
        }
    }
    for (size_t i = 0; i < COUNT_OF(NOT_RESOURCES); i++) {
        if (strcasecmp(command, NOT_RESOURCES[i]) == 0) {
            return false;
        }
    }
    return is_resource_name(command + strlen(REQUEST_PREFIX));
}

bool is_resource_name(const char *name)
{
    return strlen(name) >= 2 && name[0] != '_';
}

static void set_custom_requests(struct draft *draft)
{
    const struct macro_table *table = &draft->description->table;
    for (size_t position = 0; position < table->macros.count; position++) {
        const char *command = table->macros.items[position].name->text;
        if (is_custom_request(command)) {
            const char *resource = command + strlen(REQUEST_PREFIX);
            draft_set_expression(draft, draft_format(draft, "Request%s", resource),
                                 draft_macro(draft, position));
        }
    }
}

/* CUDA's own numbering: 11.2 is 11020. Anything but MAJOR or MAJOR.MINOR is an expression. */
static void set_gpu_runtime(struct draft *draft)
{
    struct setting runtime = draft_command(draft, "gpus_minimum_runtime", "GPUsMinRuntime");
    struct version version;
    if (runtime.text && read_version(runtime.text, &version) && version.minor < 100) {
        bool encoded = !version.has_minor && version.major > 1000;
        int64_t number = encoded ? version.major : version.major * 1000 + version.minor * 10;
        draft_set_from(draft, "GPUsMinRuntime", INTEGER_VALUE(number), runtime);
    } else {
        draft_set_expression(draft, "GPUsMinRuntime", runtime);
    }
}

static void set_gpu_properties(struct draft *draft)
{
    draft_set_expression(draft, "RequireGPUs", draft_command(draft, "require_gpus", "RequireGPUs"));
    draft_set_expression(draft, "GPUsMinCapability",
                         draft_command(draft, "gpus_minimum_capability", "GPUsMinCapability"));
    draft_set_expression(draft, "GPUsMaxCapability",
                         draft_command(draft, "gpus_maximum_capability", "GPUsMaxCapability"));
    set_amount(draft, "GPUsMinMemory", draft_command(draft, "gpus_minimum_memory", "GPUsMinMemory"),
               MIB);
    set_gpu_runtime(draft);
}

void set_requests(struct draft *draft)
{
    for (size_t i = 0; i < COUNT_OF(STANDARD_REQUESTS); i++) {
        set_standard_request(draft, &STANDARD_REQUESTS[i]);
    }
    set_custom_requests(draft);
    if (draft_find(draft, "RequestGPUs")) {
        set_gpu_properties(draft);
    }
}

/* Returns whether the command was given. */
static bool set_size(struct draft *draft, const char *command, const char *attribute)
{
    struct setting given = draft_command(draft, command, attribute);
    struct size size = {0};
    if (given.text && (!read_size(given.text, KIB, &size) || size.has_more || size.amount < 1)) {
        draft_fail(draft, given, NULL, "%s must be a size above 0, such as 100M, not `%s`",
                   given.name, given.text);
    }
    draft_set_default(draft, attribute, INTEGER_VALUE(ASSUMED_EXECUTABLE_KIB));
    draft_set_from(draft, attribute, INTEGER_VALUE(size.amount), given);
    return given.text != NULL;
}

void set_sizes(struct draft *draft)
{
    draft_set(draft, "ExecutableSize", INTEGER_VALUE(ASSUMED_EXECUTABLE_KIB));
    set_size(draft, "image_size", "ImageSize");
    /* HTCondor leaves this unset beside disk_usage, although the default RequestDisk needs it. */
    if (!set_size(draft, "disk_usage", "DiskUsage")) {
        draft_set(draft, "TransferInputSizeMB", INTEGER_VALUE(1));
    }
}

void set_gpu_requirements(struct draft *draft)
{
    if (!draft_find(draft, "RequestGPUs")) {
        return;
    }
    const struct attribute *required = draft_find(draft, "RequireGPUs");
    const struct expression *written = required ? required->expression : NULL;
    struct text joined = {0};
    if (written) {
        text_append(&joined, operand_text(&draft->scratch, written, "&&"));
    } else if (required) {
        attribute_unparse(required, &joined);
    }
    const char *last_added = NULL;
    for (size_t i = 0; i < COUNT_OF(GPU_LIMITS); i++) {
        if (draft_find(draft, GPU_LIMITS[i].attribute) &&
            !expression_names(written, GPU_LIMITS[i].property)) {
            last_added = GPU_LIMITS[i].attribute;
            text_format(&joined, "%s%s %s %s", joined.length ? " && " : "", GPU_LIMITS[i].property,
                        GPU_LIMITS[i].comparison, last_added);
        }
    }
    if (last_added) {
        draft_set_joined(draft, "RequireGPUs", text_string(&joined),
                         draft_cause(draft, required ? "RequireGPUs" : last_added, "require_gpus"));
    }
    text_free(&joined);
}
