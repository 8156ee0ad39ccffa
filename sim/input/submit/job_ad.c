/* The order of the steps, and the attributes that come from no command of their own. */
#include "sim/input/submit/job_ad.h"

#include "sim/input/submit/steps.h"

static const char CUSTOM_PREFIX[] = "MY.";

enum {
    SHORTEST_LEASE_SECONDS = 20
};

/* Commands override the plain names in SUBMIT_ATTRS; names forced with a + override commands. */
enum listing {
    UNFORCED,
    FORCED,
    FORCED_DETAILS,
};

static const char *const ZERO_INTEGERS[] = {
    "CommittedSlotTime",
    "CommittedSuspensionTime",
    "CommittedTime",
    "CumulativeSlotTime",
    "CumulativeSuspensionTime",
    "CurrentHosts",
    "ExitStatus",
    "JobPrio",
    "JobSubmitMethod",
    "LastSuspensionTime",
    "NumCkpts",
    "NumJobCompletions",
    "NumJobStarts",
    "NumRestarts",
    "NumSystemHolds",
    "TotalSuspensions",
};

static const char *const ZERO_REALS[] = {
    "CumulativeRemoteSysCpu", "CumulativeRemoteUserCpu", "RemoteSysCpu",
    "RemoteUserCpu",          "RemoteWallClockTime",
};

static const char *const ATTRIBUTE_LISTS[] = {"SUBMIT_ATTRS", "SUBMIT_EXPRS",
                                              "SYSTEM_SUBMIT_ATTRS"};

void job_ad_begin_statement(struct draft *draft, struct location where)
{
    const struct macro_table *table = &draft->description->table;
    draft->queue_at = where;
    draft->needs_process = false;
    find_plain_commands(draft);
    draft->customs.count = 0;
    for (size_t position = 0; position < table->macros.count; position++) {
        const char *name = table->macros.items[position].name->text;
        if (has_prefix(name, CUSTOM_PREFIX)) {
            ARRAY_PUSH(draft->customs, (struct custom_attribute){
                                           name_intern(name + strlen(CUSTOM_PREFIX)), position});
        }
    }
}

/* The shape holds these in their final form, which may not be as they were written. */
static bool is_rewritten(const struct name *name)
{
    return name->key == NAME("Requirements")->key || name->key == NAME("RequireGPUs")->key ||
           name->key == NAME("CUDAVersion")->key;
}

/* HTCondor passes over a value that does not parse, unless its name was listed with a + or MY. */
static void set_listed_attribute(struct draft *draft, const char *name, bool forced)
{
    struct setting knob = draft_knob(draft, name);
    struct error error;
    const struct expression *checked =
        knob.text && !forced ? expression_parse(knob.text, NOWHERE, &error) : NULL;
    if (checked || forced) {
        draft_set_expression(draft, name, knob);
    } else if (knob.text) {
        draft_warn(draft, knob,
                   "jobs do not get %s, which is not an expression; a string needs "
                   "double quotes",
                   name);
    }
    expression_release(checked);
}

static void set_listed_attributes(struct draft *draft, enum listing listing)
{
    bool forced = listing != UNFORCED;
    word_list names = {0};
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTE_LISTS); i++) {
        word_list_split(&names, draft_knob(draft, ATTRIBUTE_LISTS[i]).text);
    }
    ARRAY_EACH (name, names) {
        size_t mark = has_prefix(*name, CUSTOM_PREFIX) ? strlen(CUSTOM_PREFIX) : **name == '+';
        bool finished = listing == FORCED_DETAILS && is_rewritten(name_intern(*name + mark));
        if ((mark > 0) == forced && !finished) {
            set_listed_attribute(draft, *name + mark, forced);
        }
    }
    ARRAY_FREE(names);
}

static void set_identity(struct draft *draft)
{
    const struct submit_request *request = draft->request;
    draft_set(draft, "MyType", STRING_VALUE("Job"));
    draft_set(draft, "TargetType", STRING_VALUE("Machine"));
    draft_set(draft, "ClusterId", INTEGER_VALUE(draft->cluster));
    draft_set(draft, "Owner", STRING_VALUE(request->owner));
    draft_set(draft, "QDate", INTEGER_VALUE(request->unix_time));
    draft_set(draft, "EnteredCurrentStatus", INTEGER_VALUE(request->unix_time));
    draft_set(draft, "ExitBySignal", BOOLEAN_VALUE(false));
    draft_set(draft, "LeaveJobInQueue", BOOLEAN_VALUE(false));
    for (size_t i = 0; i < COUNT_OF(ZERO_INTEGERS); i++) {
        draft_set(draft, ZERO_INTEGERS[i], INTEGER_VALUE(0));
    }
    for (size_t i = 0; i < COUNT_OF(ZERO_REALS); i++) {
        draft_set(draft, ZERO_REALS[i], REAL_VALUE(0));
    }
}

static void set_lease(struct draft *draft)
{
    bool reconnects = draft->universe == UNIVERSE_VANILLA || draft->universe == UNIVERSE_JAVA ||
                      draft->universe == UNIVERSE_PARALLEL || draft->universe == UNIVERSE_VM;
    if (reconnects && !draft_find(draft, "JobLeaseDuration")) {
        draft_set_expression(draft, "JobLeaseDuration",
                             draft_knob(draft, "JOB_DEFAULT_LEASE_DURATION"));
    }
    int64_t seconds = value_to_integer(ad_plain_value(draft->ad, NAME("JobLeaseDuration")), 0);
    if (seconds > 0 && seconds < SHORTEST_LEASE_SECONDS) {
        draft_warn(draft, draft_cause(draft, "JobLeaseDuration", NULL),
                   "the lease is raised to HTCondor's shortest, %d seconds",
                   SHORTEST_LEASE_SECONDS);
        draft_set(draft, "JobLeaseDuration", INTEGER_VALUE(SHORTEST_LEASE_SECONDS));
    }
}

static void set_implied_attributes(struct draft *draft)
{
    draft_set_default(draft, "MinHosts", INTEGER_VALUE(1));
    draft_set_default(draft, "MaxHosts", INTEGER_VALUE(1));
    if (draft_find(draft, "SuccessCheckpointExitCode")) {
        draft_set_joined(draft, "WantFTOnCheckpoint", "true",
                         draft_cause(draft, "SuccessCheckpointExitCode", "checkpoint_exit_code"));
    }
    set_lease(draft);
    if (draft_find(draft, "OutputDestination") && draft_find(draft, "OutputDirectory")) {
        draft_fail(draft, draft_cause(draft, "OutputDirectory", NULL), "Keep one of the two.",
                   "output_directory does not go with output_destination");
    }
}

static void set_custom_attribute(struct draft *draft, const struct custom_attribute *custom)
{
    struct setting setting = draft_macro(draft, custom->position);
    if (!custom->name->text[0]) {
        draft_fail(draft, setting, "Write `+Name = value`.", "this attribute has no name");
    }
    setting.text = setting.text ? setting.text : "undefined";
    /* The schedd decides whose job it is, and its number. */
    if (custom->name->key != NAME("Owner")->key && custom->name->key != NAME("ClusterId")->key) {
        draft_set_expression(draft, custom->name->text, setting);
    }
}

static void fill_from_commands(struct draft *draft)
{
    set_container_image(draft);
    set_executable(draft);
    set_universe_details(draft);
    set_status(draft);
    set_rank(draft);
    set_retries(draft);
    set_requests(draft);
    set_concurrency_limits(draft);
    set_accounting_group(draft);
    set_plain_commands(draft);
    set_deferral(draft);
    set_sizes(draft);
    set_file_transfer(draft);
    set_implied_attributes(draft);
}

void job_ad_fill_shape(struct draft *draft, struct clauses *clauses)
{
    if (draft->first) {
        set_identity(draft);
        set_listed_attributes(draft, UNFORCED);
        choose_universe(draft);
    }
    fill_from_commands(draft);
    set_listed_attributes(draft, FORCED);
    /* The details set most custom attributes again, so the shape depends only on the rest and on
     * those that draft_find is asked for. */
    dependencies *needs = draft->needs;
    ARRAY_EACH (custom, draft->customs) {
        draft->needs = is_rewritten(custom->name) ? needs : NULL;
        set_custom_attribute(draft, custom);
    }
    draft->needs = needs;
    draft_set(draft, "ProcId", INTEGER_VALUE(draft->process));
    set_gpu_requirements(draft);
    set_requirements(draft, clauses);
    warn_of_unmodelled(draft);
}

void job_ad_fill_details(struct draft *draft)
{
    set_arguments(draft);
    set_surroundings(draft);
    set_plain_details(draft);
    set_listed_attributes(draft, FORCED_DETAILS);
    ARRAY_EACH (custom, draft->customs) {
        if (!is_rewritten(custom->name)) {
            set_custom_attribute(draft, custom);
        }
    }
    hold_if_unmodelled(draft);
}
