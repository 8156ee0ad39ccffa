/* What a slot's ad says of its claim, of its job, and of a claim that waits to preempt them. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

#include <stdio.h>

const char *submitter_name(const struct ad *job)
{
    const char *user = ad_text(job, NAME("User"));
    const char *group = ad_text(job, NAME("AccountingGroup"));
    const char *domain = strrchr(user, '@');
    return group[0] ? string_format("%s%s", group, domain ? domain : "") : string_intern(user);
}

static void copy_attribute(struct ad *ad, const struct name *name, const struct ad *from)
{
    const struct attribute *attribute = ad_find(from, name);
    if (attribute) {
        ad_set_attribute(ad, name, attribute);
    }
}

static void publish_job(struct ad *ad, const struct startd *startd, const struct claim *claim)
{
    char id[2 * sizeof "-2147483648"];
    snprintf(id, sizeof id, "%d.%d", (int)ad_integer(claim->job, NAME("ClusterId")),
             (int)ad_integer(claim->job, NAME("ProcId")));
    ad_set(ad, NAME("JobId"), STRING_VALUE(id));
    ad_set(ad, NAME("JobStart"), INTEGER_VALUE(claim->starter.start));
    ARRAY_EACH (copied, startd->job_attributes) {
        copy_attribute(ad, name_intern(*copied), claim->job);
    }
}

void publish_job_times(struct ad *ad, struct startd *startd, struct slot *slot)
{
    int64_t run_time = job_run_time(startd, slot);
    int64_t suspended = node_unix_time(&startd->node) - slot->claim.starter.start - run_time;
    ad_set(ad, NAME("TotalJobRunTime"), INTEGER_VALUE(run_time));
    if (suspended > 0) {
        ad_set(ad, NAME("TotalJobSuspendTime"), INTEGER_VALUE(suspended));
    }
    retirement_evaluate(startd, slot, ad);
    ad_set(ad, NAME("RetirementTimeRemaining"), INTEGER_VALUE(retirement_left(startd, slot)));
}

/* The attributes that name a claim's holder. */
struct holder_names {
    const struct name *user;
    const struct name *owner;
    const struct name *group;
    const struct name *limits;
};

static void publish_holder(struct ad *ad, const struct claim *claim, struct holder_names names)
{
    const char *user = string_intern(ad_text(claim->job, NAME("User")));
    ad_set_lasting(ad, names.user, user);
    ad_set_lasting(ad, names.owner, user);
    if (ad_text(claim->job, NAME("AccountingGroup"))[0]) {
        ad_set_lasting(ad, names.group, submitter_name(claim->job));
    }
    if (claim->limits[0]) {
        ad_set_lasting(ad, names.limits, claim->limits);
    }
}

void publish_claims(struct ad *ad, const struct startd *startd, const struct slot *slot)
{
    const struct claim *claim = &slot->claim;
    if (!claim->id) {
        return;
    }
    publish_holder(ad, claim,
                   (struct holder_names){NAME("RemoteUser"), NAME("RemoteOwner"),
                                         NAME("AccountingGroup"), NAME("ConcurrencyLimits")});
    ad_set_lasting(ad, NAME("RemoteScheddName"), claim->schedd);
    ad_set_lasting(ad, NAME("ClientMachine"), claim->schedd);
    copy_attribute(ad, NAME("RemoteGroup"), claim->request);
    copy_attribute(ad, NAME("RemoteNegotiatingGroup"), claim->request);
    copy_attribute(ad, NAME("RemoteAutoregroup"), claim->request);
    if (claim->is_backfill) {
        ad_set(ad, NAME("AcceptedWhileDraining"), BOOLEAN_VALUE(true));
    }
    if (slot->waiting.id) {
        publish_holder(ad, &slot->waiting,
                       (struct holder_names){NAME("PreemptingUser"), NAME("PreemptingOwner"),
                                             NAME("PreemptingAccountingGroup"),
                                             NAME("PreemptingConcurrencyLimits")});
        ad_set(ad, NAME("PreemptingRank"), REAL_VALUE(slot->waiting.rank));
    }
    if (has_job(slot)) {
        publish_job(ad, startd, claim);
    }
}
