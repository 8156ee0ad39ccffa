/* Remedies for a group that gets less than its quota, or that could use more. */
#include "sim/fix/remedy.h"

#include "nodes/knob/settings.h"

static const char SURPLUS[] = "GROUP_ACCEPT_SURPLUS";

static bool is_concerned(const struct repair *repair, const char *group)
{
    ARRAY_EACH (batch, repair->concerned[CONCERN_QUOTA]) {
        const struct job_result *job = first_job(standard_results(repair), *batch);
        if (job && job_is_in_group(job, group)) {
            return true;
        }
    }
    return false;
}

/* Lets the groups in question accept surplus, or stops all the others. */
static void offer_surplus(struct repair *repair, struct remedy *remedy, bool accepts)
{
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        word_list groups = {0};
        word_list_split(&groups, reader_value(&negotiator, "GROUP_NAMES"));
        ARRAY_EACH (group, groups) {
            const char *knob = string_format("%s_%s", SURPLUS, *group);
            bool does = setting_boolean(negotiator.settings,
                                        reader_sets(&negotiator, knob) ? knob : SURPLUS);
            if (is_concerned(repair, *group) == accepts && does != accepts) {
                remedy_set(remedy, &negotiator, knob, accepts ? "true" : "false");
            }
        }
        ARRAY_FREE(groups);
    }
    remedy_offer(repair, remedy);
}

static void offer_reclaiming(struct repair *repair)
{
    static const char KNOB[] = "PREEMPTION_REQUIREMENTS";
    static const char RECLAIMS[] = "(SubmitterGroupResourcesInUse < SubmitterGroupQuota && "
                                   "RemoteGroupResourcesInUse > RemoteGroupQuota) =?= true";
    struct remedy remedy = {.title = "let a group below its quota preempt one above its own",
                            .price = "Jobs that run on another group's quota can be evicted."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        if (!*reader_value(&negotiator, "GROUP_NAMES")) {
            continue;
        }
        const char *old =
            reader_sets(&negotiator, KNOB) ? reader_operand(&negotiator, KNOB, "&&") : NULL;
        remedy_set(&remedy, &negotiator, KNOB,
                   old ? string_format("%s || %s", RECLAIMS, old) : RECLAIMS);
        if (!setting_boolean(negotiator.settings, "NEGOTIATOR_CONSIDER_PREEMPTION")) {
            remedy_set(&remedy, &negotiator, "NEGOTIATOR_CONSIDER_PREEMPTION", "true");
        }
    }
    remedy_offer(repair, &remedy);
}

static void offer_no_leftovers(struct repair *repair)
{
    struct remedy remedy = {.title = "stop schedds from filling machines past a quota",
                            .price = "A partitionable machine gains only one job in each cycle."};
    if (has_start_via(repair, WIRE__JOB_PLACED__VIA__LEFTOVER)) {
        EACH_READER (schedd, repair, DAEMON_SCHEDD) {
            remedy_set(&remedy, &schedd, "CLAIM_PARTITIONABLE_LEFTOVERS", "false");
        }
    }
    remedy_offer(repair, &remedy);
}

void offer_sharing(struct repair *repair)
{
    bool has_groups = false;
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        has_groups = has_groups || *reader_value(&negotiator, "GROUP_NAMES");
    }
    if (!has_groups) {
        return;
    }
    struct remedy borrowing = {.title = "let the group use the quota that others leave",
                               .price =
                                   "The others may have to wait for the slots that they lent."};
    struct remedy reserving = {.title = "keep other groups within their quotas",
                               .price = "Quota that its own group does not use stands idle."};
    offer_fresh_claims(repair);
    offer_no_leftovers(repair);
    offer_surplus(repair, &borrowing, true);
    offer_surplus(repair, &reserving, false);
    offer_reclaiming(repair);
}
