/* Remedies that keep some jobs from being evicted. Each of the four routes has a guard of its own,
 * and retirement time covers them all. A rank only orders the victims. */
#include "sim/fix/remedy.h"

#include "nodes/knob/knob.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

/* Tests for the protected jobs, as each daemon can see them. None is ever undefined. */
struct marks {
    const char *whom;
    const char *of_job;     /* On a startd, where the job is TARGET. */
    const char *of_slot;    /* On a negotiator: the claimed slot. */
    const char *of_machine; /* On defrag: the partitionable slot. */
};

/* A dot or other mark stands in brackets, which needs no backslash. */
static const char *alternatives(const word_list *names)
{
    struct text pattern = {0};
    ARRAY_EACH (name, *names) {
        text_append(&pattern, pattern.length ? "|" : "");
        for (const char *at = *name; *at; at++) {
            text_format(&pattern, strchr(".$*+?(){}|[", *at) ? "[%c]" : "%c", *at);
        }
    }
    const char *interned = string_format(names->count > 1 ? "(%s)" : "%s", text_string(&pattern));
    text_free(&pattern);
    return interned;
}

static const char *either(const char *one, const char *other)
{
    return one ? string_format("(%s || %s)", one, other) : other;
}

static void add_marks(struct marks *marks, const word_list *names, bool are_groups)
{
    if (!names->count) {
        return;
    }
    /* A group is followed by a subgroup or a user, and a user by a domain. */
    const char *pattern =
        string_format(are_groups ? "\"^%s([.@]|$)\"" : "\"^%s@\"", alternatives(names));
    const char *of_slot = are_groups ? "AccountingGroup" : "RemoteOwner";
    marks->of_job = either(marks->of_job, string_format("(regexp(%s, TARGET.%s) =?= true)", pattern,
                                                        are_groups ? "AccountingGroup" : "User"));
    marks->of_slot =
        either(marks->of_slot, string_format("(regexp(%s, MY.%s) =?= true)", pattern, of_slot));
    marks->of_machine = either(
        marks->of_machine, string_format("(regexpMember(%s, Child%s) =?= true)", pattern, of_slot));
    ARRAY_EACH (name, *names) {
        marks->whom = marks->whom ? string_format("%s and %s", marks->whom, *name) : *name;
    }
}

/* The groups and owners in the goal, and the owners of the batches in it. */
static struct marks marks_of(const struct repair *repair)
{
    word_list groups = {0};
    word_list owners = {0};
    word_list batches = {0};
    if (repair->request.goal) {
        goal_names(&repair->goal, "group", &groups);
        goal_names(&repair->goal, "owner", &owners);
        goal_names(&repair->goal, "batch", &batches);
    }
    for (size_t i = 0; i < repair->scenario->batches.count; i++) {
        const char *owner = repair->scenario->batches.items[i].owner;
        if (word_list_contains(&batches, string_format("%zu", i)) &&
            !word_list_contains(&owners, owner)) {
            ARRAY_PUSH(owners, owner);
        }
    }
    struct marks marks = {0};
    add_marks(&marks, &groups, true);
    add_marks(&marks, &owners, false);
    ARRAY_FREE(groups);
    ARRAY_FREE(owners);
    ARRAY_FREE(batches);
    return marks;
}

/* Whether the knob is more than a constant 0 or false. */
static bool is_in_use(const struct reader *reader, const char *knob)
{
    const char *value = reader_value(reader, knob);
    const struct expression *expression = *value ? knob_expression(value) : NULL;
    size_t references = 0;
    if (expression) {
        expression_references(expression, &references);
    }
    return expression && (references || expression_is_volatile(expression) ||
                          value_is_true(knob_value(KNOB_BOOLEAN, value)));
}

static void guard_machine(struct remedy *remedy, const struct reader *startd,
                          const struct marks *marks)
{
    if (is_in_use(startd, "RANK")) {
        remedy_set(remedy, startd, "RANK",
                   string_format("ifThenElse(%s, 1000000, %s)", marks->of_job,
                                 reader_operand(startd, "RANK", "&&")));
    }
    if (is_in_use(startd, "PREEMPT")) {
        remedy_extend(remedy, startd, "PREEMPT", "&&", string_format("!%s", marks->of_job));
    }
}

/* Every route that is open gets its guard, whether or not this run happened to take it. */
static void offer_guards(struct repair *repair, const struct marks *marks)
{
    struct remedy remedy = {
        .title = string_format("guard %s on each route to an eviction", marks->whom),
        .price = "Where a machine's RANK now puts these jobs first, they evict others in turn. A "
                 "drain can still catch a job that started since the machine's last update."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        if (is_in_use(&negotiator, "PREEMPTION_REQUIREMENTS") ||
            !*reader_value(&negotiator, "PREEMPTION_REQUIREMENTS")) {
            remedy_extend(&remedy, &negotiator, "PREEMPTION_REQUIREMENTS", "&&",
                          string_format("!%s", marks->of_slot));
        }
    }
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        remedy_extend(&remedy, &defrag, "DEFRAG_REQUIREMENTS", "&&",
                      string_format("!%s", marks->of_machine));
    }
    EACH_READER (startd, repair, DAEMON_STARTD) {
        guard_machine(&remedy, &startd, marks);
    }
    remedy_offer(repair, &remedy);
}

/* Twice the longest run, and an hour for the soft kill, which comes early by the vacate time. */
static int64_t retirement_seconds(const struct repair *repair)
{
    const struct scenario *scenario = repair->scenario;
    double slowest_mips = INFINITY;
    EACH_READER (startd, repair, DAEMON_STARTD) {
        slowest_mips = fmin(slowest_mips, (double)scenario->hosts.items[startd.host].mips);
    }
    double longest = 0;
    ARRAY_EACH (index, repair->concerned[CONCERN_EVICTION]) {
        const struct scenario_batch *batch = &scenario->batches.items[*index];
        double slowdown =
            batch->runtime_at_mips ? (double)batch->runtime_at_mips / slowest_mips : 1;
        longest = fmax(longest, vtime_seconds(batch->longest_runtime_us) * slowdown);
    }
    double hour = vtime_seconds(HOUR_US);
    return (int64_t)((ceil(2 * longest / hour) + 1) * hour);
}

static void offer_retirement(struct repair *repair, const struct marks *marks)
{
    static const char KNOB[] = "MaxJobRetirementTime";
    int64_t seconds = retirement_seconds(repair);
    struct remedy remedy = {
        .title = marks->whom
                     ? string_format("give %s time to finish before any eviction", marks->whom)
                     : "give every job time to finish before any eviction",
        .price = "Whoever would have taken the slot waits for the job to end. A job that runs "
                 "longer than the retirement time is not protected."};
    EACH_READER (startd, repair, DAEMON_STARTD) {
        const char *old = reader_sets(&startd, KNOB) ? reader_operand(&startd, KNOB, "&&") : NULL;
        const char *time = old ? string_format("max({%" PRId64 ", %s})", seconds, old)
                               : string_format("%" PRId64, seconds);
        remedy_set(&remedy, &startd, KNOB,
                   marks->whom ? string_format("ifThenElse(%s, %s, %s)", marks->of_job, time,
                                               old ? old : "0")
                               : time);
    }
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        if (strcasecmp(reader_value(&defrag, "DEFRAG_DRAINING_SCHEDULE"), "graceful") != 0) {
            remedy_set(&remedy, &defrag, "DEFRAG_DRAINING_SCHEDULE", "graceful");
        }
    }
    remedy_offer(repair, &remedy);
}

static void offer_ranks(struct repair *repair, const struct marks *marks)
{
    struct remedy remedy = {
        .title = string_format("make %s the last choice of victim", marks->whom),
        .is_fragile = true,
        .price = "This guarantees nothing: the jobs are still evicted once nobody else is left."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        if (is_in_use(&negotiator, "PREEMPTION_REQUIREMENTS")) {
            remedy_extend(&remedy, &negotiator, "PREEMPTION_RANK", "-",
                          string_format("1.0e20 * %s", marks->of_slot));
        }
    }
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        remedy_extend(&remedy, &defrag, "DEFRAG_RANK", "-",
                      string_format("1.0e12 * %s", marks->of_machine));
    }
    remedy_offer(repair, &remedy);
}

void offer_protection(struct repair *repair)
{
    struct marks marks = marks_of(repair);
    offer_retirement(repair, &marks);
    if (marks.whom) {
        offer_guards(repair, &marks);
        offer_ranks(repair, &marks);
    }
}
