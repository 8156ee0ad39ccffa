/* POLICY templates that evict or hold a job when it passes a limit. */
#include "sim/input/config/template.h"

#include "sim/input/macro/span.h"

#include <ctype.h>
#include <strings.h>

/* A reference to the knob's value so far, or `otherwise` if it has none. */
static const char *earlier(const struct template_use *use, const char *knob, const char *otherwise)
{
    return has_value(use, knob) ? string_format("$(%s)", knob) : otherwise;
}

/* Puts `test` in front of whatever the knob tests already. */
static void join(struct template_use *use, const char *knob, const char *test, const char *sign)
{
    template_use_set(use, knob,
                     has_value(use, knob) ? string_format("%s %s $(%s)", test, sign, knob) : test);
}

/* `limit` names the macro that is true once a job has gone too far. */
static void evict_past(struct template_use *use, const char *limit)
{
    join(use, "PREEMPT", string_format("$(%s)", limit), "||");
    join(use, "WANT_SUSPEND", string_format("$(%s) =!= true", limit), "&&");
    template_use_set(
        use, "MaxJobRetirementTime",
        string_format("ifthenelse($(%s),-1,%s)", limit, earlier(use, "MaxJobRetirementTime", "0")));
}

static void hold_past(struct template_use *use, const char *limit, const char *subcode,
                      const char *reason)
{
    evict_past(use, limit);
    join(use, "WANT_HOLD", string_format("(JobUniverse != 1 && $(%s))", limit), "||");
    template_use_set(use, "WANT_HOLD_REASON",
                     string_format("ifThenElse($(%s), \"%s\", %s)", limit, reason,
                                   earlier(use, "WANT_HOLD_REASON", "UNDEFINED")));
    template_use_set(use, "WANT_HOLD_SUBCODE",
                     string_format("ifThenElse($(%s), %s , %s)", limit, subcode,
                                   earlier(use, "WANT_HOLD_SUBCODE", "UNDEFINED")));
}

static const char *named_limit(struct template_use *use)
{
    const char *limit = template_use_fill(use, "$(1)");
    if (!use->failed && (!is_macro_name(limit) || isdigit((unsigned char)*limit))) {
        error_set(use->error, use->where, "template %s takes the name of a macro, not '%s'",
                  use->title, limit);
        error_set_remedy(use->error, "Put the expression in a macro, and name that.");
        use->failed = true;
    }
    return limit;
}

static void evict_as_told(struct template_use *use)
{
    evict_past(use, named_limit(use));
}

static void hold_as_told(struct template_use *use)
{
    const char *limit = named_limit(use);
    const char *subcode = template_use_fill(use, "$(2)");
    hold_past(use, limit, subcode, template_use_fill(use, "$(3+)"));
}

#define PAST_RUNTIME                                                                               \
    "(JobState == \"Running\") && ((time() - JobCurrentStartDate) > $(MAX_JOB_RUNTIME))"

/* The limits that come ready-made. Those without a subcode evict; the rest hold. */
static const struct limit {
    const char *template;
    const char *macro;
    const char *test;
    int subcode;
    const char *topic; /* Ends the names of the macros for the subcode and the reason. */
    const char *reason;
} LIMITS[] = {
#define PAST_CPUS "CPU_EXCEEDED", .test = "(CpusUsage > Cpus + 0.8)"
#define PAST_DISK                                                                                  \
    "DISK_EXCEEDED", .test = "(JobUniverse != 13 && DiskUsage =!= UNDEFINED && DiskUsage > Disk)"
#define PAST_MEMORY                                                                                \
    "MEMORY_EXCEEDED",                                                                             \
        .test = "(JobUniverse != 13 && MemoryUsage =!= UNDEFINED && MemoryUsage > Memory)"
    {"Preempt_If_Cpus_Exceeded", PAST_CPUS},
    {"Preempt_If_Disk_Exceeded", PAST_DISK},
    {"Preempt_If_Memory_Exceeded", PAST_MEMORY},
    {"Preempt_If_Runtime_Exceeds", "PREEMPT_RUNTIME_EXCEEDS", .test = PAST_RUNTIME},
    {"Hold_If_Cpus_Exceeded", PAST_CPUS, 101, "CPU_EXCEEDED",
     "the job kept more cores busy than its slot has"},
    {"Hold_If_Memory_Exceeded", PAST_MEMORY, 102, "MEMORY_EXCEEDED",
     "the job outgrew the memory of its slot"},
    {"Hold_If_Runtime_Exceeds", "HOLD_RUNTIME_EXCEEDS", PAST_RUNTIME, 103, "RUNTIME_EXCEEDS",
     "the job was still running after $(MAX_JOB_RUNTIME) seconds"},
    {"Hold_If_Disk_Exceeded", PAST_DISK, 104, "DISK_EXCEEDED",
     "the job outgrew the disk space of its slot"},
};

static void enforce(struct template_use *use, const struct limit *limit)
{
    template_use_set(use, limit->macro, limit->test);
    if (!limit->subcode) {
        evict_past(use, limit->macro);
        return;
    }
    const char *reason = string_format("HOLD_REASON_%s", limit->topic);
    template_use_set(use, reason, limit->reason);
    hold_past(use, limit->macro,
              string_format("$(HOLD_SUBCODE_%s:%d)", limit->topic, limit->subcode),
              string_format("$(%s)", reason));
}

static void enforce_own_limit(struct template_use *use)
{
    for (size_t index = 0; index < COUNT_OF(LIMITS); index++) {
        if (strcasecmp(LIMITS[index].template, use->name) == 0) {
            enforce(use, &LIMITS[index]);
        }
    }
}

static const struct effect CPUS_USAGE[] = {
    {SET, "CpusUsage",
     "ifthenelse(TotalLoadAvg > 0.0 && Activity!=\"Idle\", "
     "CondorLoadAvg/TotalLoadAvg*MIN({TotalLoadAvg, $(DETECTED_CORES)}), 0)"},
    {APPEND, "STARTD_ATTRS", "CpusUsage"},
    {0},
};

static const struct effect RUNTIME[] = {{SET, "MAX_JOB_RUNTIME", "$(1:24*3600)"}, {0}};

static const struct effect RETIRE_AT_RUNTIME[] = {
    {SET, "MaxJobRetirementTime", "$(MAX_JOB_RUNTIME)+120"},
    {SET, "PREEMPT",
     "(Activity == \"Busy\") && ((time() - EnteredCurrentActivity) > $(MAX_JOB_RUNTIME))"},
    {0},
};

const struct template_rule limit_rules[] = {
    {"Preempt_If", .compute = evict_as_told, .fewest_arguments = 1},
    {"Preempt_If_Cpus_Exceeded", {CPUS_USAGE}, .compute = enforce_own_limit},
    {"Preempt_If_Disk_Exceeded", .compute = enforce_own_limit},
    {"Preempt_If_Memory_Exceeded", .compute = enforce_own_limit},
    {"Preempt_If_Runtime_Exceeds", {RUNTIME}, .compute = enforce_own_limit},
    {"Want_Hold_If", .compute = hold_as_told, .fewest_arguments = 3},
    {"Hold_If_Cpus_Exceeded", {CPUS_USAGE}, .compute = enforce_own_limit},
    {"Hold_If_Disk_Exceeded", .compute = enforce_own_limit},
    {"Hold_If_Memory_Exceeded", .compute = enforce_own_limit},
    {"Hold_If_Runtime_Exceeds", {RUNTIME}, .compute = enforce_own_limit},
    {"Limit_Job_Runtimes", .effects = {RUNTIME, RETIRE_AT_RUNTIME}},
    {"Startd_Publish_CpusUsage", .effects = {CPUS_USAGE}},
    {"OnlyRegisteredCheckpointDestinations",
     {EFFECTS({APPEND, "SUBMIT_REQUIREMENT_NAMES", "RejectInvalidCheckpointDestination"})},
     .incomplete = true},
    {0},
};
