/* When, in what order and on whose account a job runs. */
#include "sim/input/submit/steps.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    JOB_IDLE = 1,
    JOB_HELD = 5,
    HELD_AT_SUBMISSION = 15, /* HoldReasonCode */
    DEFAULT_DEFERRAL_PREPARATION_SECONDS = 300,
};

static const char *const DEFERRING_ATTRIBUTES[] = {
    "DeferralTime", "CronMinute", "CronHour", "CronDayOfMonth", "CronMonth", "CronDayOfWeek",
};

void set_hold(struct draft *draft, int code, const char *reason)
{
    draft_set(draft, "JobStatus", INTEGER_VALUE(JOB_HELD));
    draft_set(draft, "HoldReasonCode", INTEGER_VALUE(code));
    draft_set(draft, "HoldReason", STRING_VALUE(reason));
}

void set_status(struct draft *draft)
{
    bool held = draft_boolean(draft, draft_command(draft, "hold", NULL), false);
    draft_set(draft, "JobStatus", INTEGER_VALUE(JOB_IDLE));
    if (held) {
        set_hold(draft, HELD_AT_SUBMISSION, "held by its submit description");
    }
}

static struct setting rank_knob(struct draft *draft, const char *vanilla, const char *general)
{
    struct setting any = draft_knob(draft, general);
    return draft->universe == UNIVERSE_VANILLA ? setting_or(draft_knob(draft, vanilla), any) : any;
}

void set_rank(struct draft *draft)
{
    struct setting rank = setting_or(draft_command(draft, "rank", "preferences"),
                                     rank_knob(draft, "DEFAULT_RANK_VANILLA", "DEFAULT_RANK"));
    struct setting appended = rank_knob(draft, "APPEND_RANK_VANILLA", "APPEND_RANK");
    if (rank.text && appended.text) {
        draft_parse(draft, appended);
        draft_set_joined(draft, "Rank",
                         draft_format(draft, "(%s) + (%s)", rank.text, appended.text), rank);
    } else if (rank.text || appended.text) {
        draft_set_expression(draft, "Rank", setting_or(rank, appended));
    } else {
        draft_set(draft, "Rank", REAL_VALUE(0));
    }
}

/* The text of one more way to end a job's retries, as the operand of a `||`. */
static const char *alternative(struct draft *draft, struct setting setting)
{
    const struct expression *expression = setting.text ? draft_parse(draft, setting) : NULL;
    return expression
               ? draft_format(draft, " || %s", operand_text(&draft->scratch, expression, "||"))
               : "";
}

/* A number is an exit code that makes a retry futile. */
static const char *futility(struct draft *draft, struct setting until)
{
    int64_t code = 0;
    return until.text && read_integer(until.text, &code)
               ? draft_format(draft, " || ExitCode =?= %" PRId64, code)
               : alternative(draft, until);
}

void set_retries(struct draft *draft)
{
    struct setting remove = draft_command(draft, "on_exit_remove", "OnExitRemove");
    struct setting retries = draft_command(draft, "max_retries", "JobMaxRetries");
    struct setting success = draft_command(draft, "success_exit_code", "JobSuccessExitCode");
    struct setting until = draft_command(draft, "retry_until", NULL);
    struct setting cause = setting_or(retries, setting_or(until, success));
    if (!cause.text) {
        draft_set_expression(draft, "OnExitRemove", remove);
        return;
    }
    if (retries.text || !draft_find(draft, "JobMaxRetries")) {
        retries = setting_or(retries, draft_knob(draft, "DEFAULT_JOB_MAX_RETRIES"));
        draft_set(draft, "JobMaxRetries", INTEGER_VALUE(draft_integer(draft, retries, 0)));
    }
    draft_set_default(draft, "OnExitHold", BOOLEAN_VALUE(false));
    draft_set_from(draft, "JobSuccessExitCode", INTEGER_VALUE(draft_integer(draft, success, 0)),
                   success);
    const char *futile = futility(draft, until);
    const char *done =
        draft_format(draft, "NumJobCompletions > JobMaxRetries || ExitCode =?= %s%s%s",
                     success.text ? "JobSuccessExitCode" : "0", futile, alternative(draft, remove));
    draft_set_joined(draft, "OnExitRemove", done, cause);
}

/* NAME or GROUP.NAME, with an optional :AMOUNT. */
static bool is_limit(const char *limit)
{
    size_t length = strcspn(limit, ":");
    size_t group = strcspn(limit, ".:");
    return is_attribute_name(limit, group) &&
           (group == length || is_attribute_name(limit + group + 1, length - group - 1));
}

void set_concurrency_limits(struct draft *draft)
{
    struct setting listed = draft_command(draft, "concurrency_limits", NULL);
    struct setting computed = draft_command(draft, "concurrency_limits_expr", NULL);
    if (!listed.text) {
        draft_set_expression(draft, "ConcurrencyLimits", computed);
        return;
    }
    if (computed.text) {
        draft_fail(draft, computed, "Keep one of the two.",
                   "concurrency_limits_expr does not go with concurrency_limits");
    }
    char *lower = arena_copy_string(&draft->scratch, listed.text);
    for (char *letter = lower; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    struct pieces limits = split_pieces(&draft->scratch, lower, "," BLANKS);
    for (size_t i = 0; i < limits.count; i++) {
        if (!is_limit(limits.items[i])) {
            draft_fail(draft, listed, "Write each as NAME, NAME:2 or GROUP.NAME, without quotes.",
                       "`%s` is not a concurrency limit", limits.items[i]);
        }
    }
    ARRAY_SORT(limits, compare_words_ignoring_case);
    listed.text = limits.count ? join_pieces(&draft->scratch, limits) : NULL;
    draft_set_string(draft, "ConcurrencyLimits", listed);
}

static struct setting accounting_name(struct draft *draft, const char *command, const char *alias)
{
    struct setting name = draft_command(draft, command, alias);
    if (name.text && strpbrk(name.text, BLANKS)) {
        draft_fail(draft, name, "Use one word. A # starts a comment only at the start of a line.",
                   "%s cannot hold a blank: `%s`", name.name, name.text);
    }
    return name;
}

void set_accounting_group(struct draft *draft)
{
    struct setting group = accounting_name(draft, "accounting_group", "AccountingGroup");
    struct setting user = accounting_name(draft, "accounting_group_user", "AcctGroupUser");
    struct setting nice = draft_command(draft, "nice_user", "NiceUser");
    if (draft_boolean(draft, nice, false)) {
        struct setting nice_group = draft_knob(draft, "NICE_USER_ACCOUNTING_GROUP_NAME");
        if (group.text && nice_group.text && strcmp(group.text, nice_group.text) != 0) {
            draft_warn(draft, nice,
                       "nice_user does not lower the priority of a job that has an "
                       "accounting_group");
        }
        group = setting_or(group, nice_group);
        draft_set(draft, "MaxJobRetirementTime", INTEGER_VALUE(0));
    }
    if (!group.text && !user.text) {
        return;
    }
    const char *member = user.text ? user.text : draft->request->owner;
    draft_set(draft, "AcctGroupUser", STRING_VALUE(member));
    draft_set_string(draft, "AcctGroup", group);
    const char *submitter = group.text ? draft_format(draft, "%s.%s", group.text, member) : member;
    draft_set_from(draft, "AccountingGroup", STRING_VALUE(submitter), setting_or(group, user));
}

const char *deferring_attribute(struct draft *draft)
{
    for (size_t i = 0; i < COUNT_OF(DEFERRING_ATTRIBUTES); i++) {
        if (draft_find(draft, DEFERRING_ATTRIBUTES[i])) {
            return DEFERRING_ATTRIBUTES[i];
        }
    }
    return NULL;
}

static void set_seconds(struct draft *draft, const char *attribute, struct setting seconds)
{
    draft_set_expression(draft, attribute, seconds);
    const struct attribute *set = seconds.text ? draft_find(draft, attribute) : NULL;
    if (set && !set->expression && (set->value.type != VALUE_INTEGER || set->value.integer < 0)) {
        draft_fail(draft, seconds, NULL, "%s must be a whole number of seconds, not `%s`",
                   seconds.name, seconds.text);
    }
}

void set_deferral(struct draft *draft)
{
    struct setting time = draft_command(draft, "deferral_time", "DeferralTime");
    set_seconds(draft, "DeferralTime", time);
    if (time.text && draft->universe == UNIVERSE_SCHEDULER) {
        draft_fail(draft, time, "Use the local universe.",
                   "a job in the scheduler universe cannot be deferred");
    }
    if (!deferring_attribute(draft)) {
        return;
    }
    draft_set(draft, "DeferralWindow", INTEGER_VALUE(0));
    set_seconds(draft, "DeferralWindow",
                setting_or(draft_command(draft, "cron_window", "CronWindow"),
                           draft_command(draft, "deferral_window", "DeferralWindow")));
    draft_set(draft, "DeferralPrepTime", INTEGER_VALUE(DEFAULT_DEFERRAL_PREPARATION_SECONDS));
    set_seconds(draft, "DeferralPrepTime",
                setting_or(draft_command(draft, "cron_prep_time", "CronPrepTime"),
                           draft_command(draft, "deferral_prep_time", "DeferralPrepTime")));
}
