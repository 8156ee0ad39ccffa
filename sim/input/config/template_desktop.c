/* Templates that say when a machine's owner lets jobs run: always, or by keyboard, load or clock.
 */
#include "sim/input/config/template.h"

static const struct effect NEVER_SUSPEND[] = {
    {SET, "CONTINUE", "True"},      {SET, "KILL", "False"},       {SET, "SUSPEND", "False"},
    {SET, "WANT_SUSPEND", "False"}, {SET, "WANT_VACATE", "True"}, {0},
};

static const struct effect ALWAYS[] = {
    {SET, "CLAIM_WORKLIFE", "1200"},
    {SET, "MaxJobRetirementTime", "2147483647"},
    {SET, "NEGOTIATOR_CONSIDER_PREEMPTION", "False"},
    {SET, "PREEMPT", "False"},
    {SET, "PREEMPTION_REQUIREMENTS", "False"},
    {SET, "START", "True"},
    {0},
};

static const struct effect OWNER_FIRST[] = {
    {SET, "CLAIM_WORKLIFE", ""},
    {SET, "IS_OWNER", "(START =?= False)"},
    {SET, "MaxJobRetirementTime", "0"},
    {SET, "SLOTS_CONNECTED_TO_CONSOLE", "1000000"},
    {SET, "SLOTS_CONNECTED_TO_KEYBOARD", "1000000"},
    {0},
};

static const struct effect OWNER_LOAD[] = {
    {SET, "CpuBusy", "($(NonCondorLoadAvg) >= $(HighLoad))"},
    {SET, "NonCondorLoadAvg", "(LoadAvg - CondorLoadAvg)"},
    {0},
};

static const struct effect IDLE_LOAD[] = {
    {SET, "CpuIdle", "($(NonCondorLoadAvg) <= $(BackgroundLoad))"}, {0}};

static const struct effect OTHER_TERMS[] = {
    {SET, "ActivationTimer", "ifThenElse(JobStart =!= UNDEFINED, (time() - JobStart), 0)"},
    {SET, "ConsoleBusy", "(ConsoleIdle  < $(MINUTE))"},
    {SET, "JustCPU", "($(CPUBusy) && ($(KeyboardBusy) == False))"},
    {SET, "KeyboardBusy", "(KeyboardIdle < $(MINUTE))"},
    {SET, "KeyboardNotBusy", "($(KeyboardBusy) == False)"},
    {SET, "LastCkpt", "(time() - LastPeriodicCheckpoint)"},
    {SET, "MachineBusy", "($(CPUBusy) || $(KeyboardBusy))"},
    {SET, "PolicyExprFragments", "1"},
    {0},
};

static const struct effect LATCH[] = {{APPEND, "STARTD_LATCH_EXPRS", "CpuBusy"}, {0}};

static const struct effect DESKTOP[] = {
    {SET, "CONTINUE",
     "($(CPUIdle) && ($(ActivityTimer) > 10) && (KeyboardIdle > $(ContinueIdleTime)))"},
    {SET, "KILL", "False"},
    {SET, "PREEMPT",
     "(((Activity == \"Suspended\") && ($(ActivityTimer) > $(MaxSuspendTime))) || (SUSPEND && "
     "(WANT_SUSPEND == False)))"},
    {SET, "START",
     "((KeyboardIdle > $(StartIdleTime)) && ( $(CPUIdle) || (State != \"Unclaimed\" && State != "
     "\"Owner\")) )"},
    {SET, "SUSPEND", "($(KeyboardBusy) || ( ($(CpuBusyTimer) > 120) && $(ActivationTimer) > 90))"},
    {SET, "WANT_SUSPEND", "($(SmallJob) || $(KeyboardNotBusy) || $(IsVanilla) ) && ( $(SUSPEND))"},
    {SET, "WANT_VACATE", "$(ActivationTimer) > 600 || $(IsVanilla)"},
    {0},
};

static const struct effect UWCS_VALUES[] = {
    {SET, "UWCS_CONTINUE",
     "( $(CPUIdle) && ($(ActivityTimer) > 10) && (KeyboardIdle > $(ContinueIdleTime)) )"},
    {SET, "UWCS_KILL", "false"},
    {SET, "UWCS_MaxJobRetirementTime", "0"},
    {SET, "UWCS_NEGOTIATOR_POST_JOB_RANK",
     "(RemoteOwner =?= UNDEFINED) * (ifthenElse(isUndefined(KFlops), 1000, Kflops) - SlotID - "
     "1.0e10*(Offline=?=True))"},
    {SET, "UWCS_NEGOTIATOR_PRE_JOB_RANK",
     "(10000000 * My.Rank) + (1000000 * (RemoteOwner =?= UNDEFINED)) - (100000 * Cpus) - Memory"},
    {SET, "UWCS_PERIODIC_CHECKPOINT",
     "$(LastCkpt) > (3 * $(HOUR) + $RANDOM_INTEGER(-30,30,1) * $(MINUTE) )"},
    {SET, "UWCS_PREEMPT",
     "( ((Activity == \"Suspended\") && ($(ActivityTimer) > $(MaxSuspendTime))) || (SUSPEND && "
     "(WANT_SUSPEND == False)) )"},
    {SET, "UWCS_PREEMPTION_RANK",
     "(RemoteUserPrio * 1000000) - ifThenElse(isUndefined(TotalJobRuntime), 0, TotalJobRuntime)"},
    {SET, "UWCS_PREEMPTION_REQUIREMENTS",
     "((SubmitterGroup =?= RemoteGroup) && ($(StateTimer) > (1 * $(HOUR))) && (RemoteUserPrio > "
     "TARGET.SubmitterUserPrio * 1.2)) || (MY.NiceUser == True)"},
    {SET, "UWCS_START",
     "( (KeyboardIdle > $(StartIdleTime)) && ( $(CPUIdle) || (State != \"Unclaimed\" && State != "
     "\"Owner\")) )"},
    {SET, "UWCS_SUSPEND",
     "( $(KeyboardBusy) || ( ($(CpuBusyTimer) > 2 * $(MINUTE)) && $(ActivationTimer) > 90 ) )"},
    {SET, "UWCS_WANT_SUSPEND",
     "( $(SmallJob) || $(KeyboardNotBusy) || $(IsVanilla) ) && ( $(SUSPEND) )"},
    {SET, "UWCS_WANT_VACATE", "( $(ActivationTimer) > 10 * $(MINUTE) || $(IsVanilla) )"},
    {0},
};

static const struct effect TESTING_VALUES[] = {
    {SET, "TESTINGMODE_CLAIM_WORKLIFE", "1200"},
    {SET, "TESTINGMODE_CONTINUE", "True"},
    {SET, "TESTINGMODE_KILL", "False"},
    {SET, "TESTINGMODE_PERIODIC_CHECKPOINT", "False"},
    {SET, "TESTINGMODE_PREEMPT", "False"},
    {SET, "TESTINGMODE_PREEMPTION_RANK", "0"},
    {SET, "TESTINGMODE_PREEMPTION_REQUIREMENTS", "False"},
    {SET, "TESTINGMODE_START", "True"},
    {SET, "TESTINGMODE_SUSPEND", "False"},
    {SET, "TESTINGMODE_WANT_SUSPEND", "False"},
    {SET, "TESTINGMODE_WANT_VACATE", "True"},
    {0},
};

/* The arguments are the first and last hour of work, and then its first and last day. */
static const struct effect WORKING_HOURS[] = {
    {SET, "WorkdayBeginHour", "$(1:8)"},
    {SET, "WorkdayBeginMinuteStartJobs", "($(WorkdayBeginHour))*60 - 29.5"},
    {SET, "WorkdayBeginMinuteStopJobs", "($(WorkdayBeginHour))*60 - 9.5"},
    {SET, "WorkdayEndHour", "$(2:12+5)"},
    {SET, "WorkdayEndMinute", "($(WorkdayEndHour))*60 + 0.5"},
    {0},
};

static const struct effect WORKING_DAYS[] = {
    {SET, "IsWeekend", "ClockDay < $INT(WorkweekFirstDay) || ClockDay > $INT(WorkWeekLastDay)"},
    {SET, "IsWorkday", "ClockDay >= $INT(WorkweekFirstDay) && ClockDay <= $INT(WorkWeekLastDay)"},
    {SET, "WorkweekFirstDay", "$(3)"},
    {SET, "WorkweekLastDay", "$(4:5)"},
    {0},
};

static void define_hours(struct template_use *use)
{
    bool by_day = template_use_argument_count(use) > 2;
    take_effects(use, WORKING_HOURS);
    take_effects(use, by_day ? WORKING_DAYS : NULL);
    template_use_set(use, "NoJobsHours",
                     string_format("(%sClockMin > $INT(WorkdayBeginMinuteStopJobs) && "
                                   "ClockMin < $INT(WorkdayEndMinute))",
                                   by_day ? "$(IsWorkday) && " : ""));
    template_use_set(use, "RunJobsHours",
                     string_format("(%sClockMin < $INT(WorkdayBeginMinuteStartJobs) || "
                                   "ClockMin > $INT(WorkdayEndMinute))",
                                   by_day ? "$(IsWeekend) || " : ""));
}

static void run_without_suspending(struct template_use *use, const char *start, const char *preempt)
{
    take_effects(use, OWNER_FIRST);
    take_effects(use, OWNER_LOAD);
    take_effects(use, LATCH);
    take_effects(use, NEVER_SUSPEND);
    template_use_set(use, "CpuBusyTimer", "(CpuBusyValue * (time() - CpuBusyTime))");
    template_use_set(use, "START", start);
    template_use_set(use, "PREEMPT", preempt);
}

static void run_after_hours(struct template_use *use)
{
    define_hours(use);
    run_without_suspending(use, "$(RunJobsHours)", "$(NoJobsHours)");
}

/* If working hours are given, the owner counts only during them. */
static void run_when_idle(struct template_use *use)
{
    const char *start = "(KeyboardIdle > $(StartIdleTime)) && $(CPUIdle)";
    const char *preempt = "(KeyboardIdle < $(PreemptKeyboardIdleTime)) || "
                          "($(CpuBusyTimer) > $(PreemptCpuBusyTime))";
    if (template_use_argument_count(use) > 0) {
        define_hours(use);
        start = string_format("(%s) || ($(RunJobsHours))", start);
        preempt = string_format("(%s) && ($(NoJobsHours))", preempt);
    }
    template_use_set(use, "PreemptCpuBusyTime", "120");
    template_use_set(use, "PreemptKeyboardIdleTime", "60");
    run_without_suspending(use, start, preempt);
}

/* Terms that were defined before, and perhaps changed since, are left alone. */
static void define_terms(struct template_use *use)
{
    if (!has_value(use, "PolicyExprFragments")) {
        take_effects(use, OWNER_LOAD);
        take_effects(use, IDLE_LOAD);
        take_effects(use, OTHER_TERMS);
    }
    take_effects(use, LATCH);
    template_use_set(use, "CpuBusyTimer", "IfThenElse(CpuBusyValue is 1, time() - CpuBusyTime, 0)");
}

static void follow_uwcs_values(struct template_use *use)
{
    static const char *const KNOBS[] = {
        "CLAIM_WORKLIFE",
        "CONTINUE",
        "KILL",
        "MaxJobRetirementTime",
        "NEGOTIATOR_POST_JOB_RANK",
        "NEGOTIATOR_PRE_JOB_RANK",
        "PERIODIC_CHECKPOINT",
        "PREEMPT",
        "PREEMPTION_RANK",
        "PREEMPTION_REQUIREMENTS",
        "START",
        "SUSPEND",
        "WANT_SUSPEND",
        "WANT_VACATE",
    };
    define_terms(use);
    for (size_t index = 0; index < COUNT_OF(KNOBS); index++) {
        template_use_set(use, KNOBS[index], string_format("$(UWCS_%s)", KNOBS[index]));
    }
    template_use_set(use, "IS_OWNER", "(START =?= False)");
    template_use_set(use, "SLOTS_CONNECTED_TO_KEYBOARD", "1024*1024");
}

const struct template_rule desktop_policy_rules[] = {
    {"Always_Run_Jobs", .effects = {ALWAYS, NEVER_SUSPEND}},
    {"Desktop", {OWNER_FIRST, DESKTOP}, .compute = define_terms},
    {"Desktop_Hours", .compute = run_after_hours},
    {"Desktop_Idle", {IDLE_LOAD}, .compute = run_when_idle},
    {"UWCS_Desktop", {UWCS_VALUES}, .compute = follow_uwcs_values},
    {0},
};

const struct template_rule desktop_feature_rules[] = {
    {"Policy_Expr_Fragments", .effects = {OWNER_LOAD, IDLE_LOAD, OTHER_TERMS}},
    {"Policy_Hours_To_Start", .compute = define_hours},
    {"TestingMode_Policy_Values", .effects = {TESTING_VALUES}},
    {"UWCS_Desktop_Policy_Values", {UWCS_VALUES}, .compute = define_terms},
    {0},
};
