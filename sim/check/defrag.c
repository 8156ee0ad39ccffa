/* Defrag settings that drain nothing, or drain the job that the draining was for. */
#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "proto/classad/parts.h"
#include "sim/check/state.h"

#include <inttypes.h>
#include <math.h>

static const char RATE[] = "DEFRAG_DRAINING_MACHINES_PER_HOUR";
static const char MOST_WHOLE[] = "DEFRAG_MAX_WHOLE_MACHINES";
static const char WHOLE[] = "DEFRAG_WHOLE_MACHINE_EXPR";
static const char REQUIREMENTS[] = "DEFRAG_REQUIREMENTS";

struct policy {
    struct check *check;
    const struct site *site;
    const struct ad *settings;
    const struct expression *whole;
    const struct expression *requirements; /* NULL lets any machine be drained. */
    part_list conditions;                  /* The conjuncts of that. */
};

static struct location place(const struct policy *policy, const char *knob, const char *otherwise)
{
    return site_place(policy->site, DAEMON_DEFRAG, knob,
                      site_place(policy->site, DAEMON_DEFRAG, otherwise, policy->site->where));
}

/* Each poll gets the whole part of its share of the rate. The remainders are pooled, and given to
 * the first poll of each hour or day. */
static void check_rate(const struct policy *policy)
{
    static const double ROUNDING_SLACK = 1e-5;
    double rate = setting_real(policy->settings, RATE);
    double interval = (double)setting_integer(policy->settings, "DEFRAG_INTERVAL");
    double per_poll = rate * interval / 3600;
    if (interval <= 0 || per_poll + ROUNDING_SLACK >= 1 ||
        (rate == 0 && !policy->check->scenario)) {
        return;
    }
    check_report(
        policy->check, "defrag-rate-rounds-to-zero", place(policy, RATE, "DEFRAG_INTERVAL"),
        string_format("For one machine at every poll, set %s = %.0f.", RATE, ceil(3600 / interval)),
        "%g machines an hour is %.2g for each poll of %.0f s, which rounds down to 0: %s", rate,
        per_poll, interval,
        rate == 0 || interval > 3600
            ? "nothing is ever drained"
            : "at most the first poll of an hour may drain, and what it cannot use is lost");
}

static bool holds(const struct policy *policy, const struct expression *test, const struct ad *slot)
{
    return value_is_true(evaluate(policy->check->evaluator, test, slot, NULL));
}

/* Whether DEFRAG_REQUIREMENTS rules the machine out, whatever runs on it. */
static bool is_never_drained(const struct policy *policy, const struct ad *slot)
{
    ARRAY_EACH (condition, policy->conditions) {
        size_t count = 0;
        const struct reference *references = expression_references(condition->expression, &count);
        bool is_fixed = !expression_is_volatile(condition->expression);
        for (size_t i = 0; i < count; i++) {
            is_fixed = is_fixed && check_is_fixed(slot, references[i].name);
        }
        if (is_fixed && !holds(policy, condition->expression, slot)) {
            return true;
        }
    }
    return false;
}

static bool is_watched(const struct policy *policy, const struct slot_sample *slot)
{
    return ad_flag(slot->ad, NAME("PartitionableSlot")) && !slot->host->asleep &&
           site_serves(policy->site, DAEMON_DEFRAG, slot->host);
}

/* Machines that count as whole when idle though they are never drained, and the size of those that
 * are drained. */
struct census {
    int64_t bystanders;
    int64_t largest_bystander_cpus;
    int64_t largest_candidate_cpus;
};

static void count_machine(const struct policy *policy, const struct ad *slot, struct census *census)
{
    int64_t cpus = ad_integer(slot, NAME("Cpus"));
    int64_t *largest = &census->largest_candidate_cpus;
    if (is_never_drained(policy, slot)) {
        if (!holds(policy, policy->whole, slot)) {
            return;
        }
        census->bystanders++;
        largest = &census->largest_bystander_cpus;
    }
    *largest = cpus > *largest ? cpus : *largest;
}

static struct census take_census(const struct policy *policy)
{
    static const int64_t IMAGINED_CPUS[] = {4, 1024};
    struct census census = {0};
    for (size_t i = 0; !policy->check->scenario && i < COUNT_OF(IMAGINED_CPUS); i++) {
        const struct ad *slot = check_imagine_machine(IMAGINED_CPUS[i]);
        count_machine(policy, slot, &census);
        ad_release(slot);
    }
    ARRAY_EACH (slot, policy->check->slots) {
        if (slot->is_first && is_watched(policy, slot)) {
            count_machine(policy, slot->ad, &census);
        }
    }
    return census;
}

/* Returns whether small machines can stop all draining. */
static bool check_whole_count(const struct policy *policy)
{
    int64_t limit = setting_integer(policy->settings, MOST_WHOLE);
    struct census census = take_census(policy);
    bool is_imagined = !policy->check->scenario;
    if (limit <= 0 || census.bystanders < (is_imagined ? 1 : limit) ||
        census.largest_candidate_cpus <= census.largest_bystander_cpus) {
        return false;
    }
    check_report(
        policy->check, "defrag-small-machines-count", place(policy, WHOLE, MOST_WHOLE),
        "Count only the machines that the big jobs fit: DEFRAG_WHOLE_MACHINE_EXPR = Cpus >= "
        "N, for jobs of N cores.",
        "%s machines that %s rules out still count as whole when idle, and %" PRId64
        " idle ones reach %s and stop all draining",
        is_imagined ? "small" : string_format("%" PRId64 " small", census.bystanders), REQUIREMENTS,
        limit, MOST_WHOLE);
    return true;
}

/* The slot with `free` cores left, and the rest in one job. The caller releases it. */
static const struct ad *partly_taken(const struct ad *slot, int64_t free)
{
    struct ad *ad = ad_create(slot);
    struct value taken = INTEGER_VALUE(ad_integer(slot, NAME("Cpus")) - free);
    ad_set(ad, NAME("Cpus"), INTEGER_VALUE(free));
    ad_set(ad, NAME("NumDynamicSlots"), INTEGER_VALUE(1));
    ad_set_list(ad, NAME("ChildCpus"), &taken, 1);
    return ad;
}

static bool can_tell_jobs_apart(const struct policy *policy)
{
    size_t count = 0;
    const struct reference *references =
        policy->requirements ? expression_references(policy->requirements, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (name_fits(references[i].name->text, "Child* Memory Disk *Drain*") &&
            !name_fits(references[i].name->text, "ChildCpus")) {
            return true;
        }
    }
    return false;
}

/* Whether a drain that makes room for this job would be followed by one that evicts it. */
static bool is_drained_again(const struct policy *policy, const struct ad *slot,
                             const struct job_sample *job, int64_t cpus)
{
    struct evaluator *evaluator = policy->check->evaluator;
    int64_t total = ad_integer(slot, NAME("Cpus"));
    double retirement = value_to_real(
        evaluate_attribute(evaluator, NAME("MaxJobRetirementTime"), slot, job->ad), INFINITY);
    if (cpus < 2 || cpus > total || !ads_match(evaluator, slot, job->ad) ||
        retirement * SECOND_US >= (double)job->batch->longest_runtime_us) {
        return false;
    }
    const struct ad *with_room = partly_taken(slot, cpus);
    const struct ad *running = partly_taken(slot, total - cpus);
    bool found = (holds(policy, policy->whole, with_room) || 2 * cpus > total) &&
                 !holds(policy, policy->whole, running) &&
                 (!policy->requirements || holds(policy, policy->requirements, running));
    ad_release(with_room);
    ad_release(running);
    return found;
}

static void check_big_jobs(const struct policy *policy)
{
    struct check *check = policy->check;
    ARRAY_EACH (job, check->jobs) {
        int64_t cpus = value_to_integer(
            evaluate_attribute(check->evaluator, NAME("RequestCpus"), job->ad, NULL), 0);
        ARRAY_EACH (slot, check->slots) {
            if (is_drained_again(policy, slot->ad, job, cpus) && is_watched(policy, slot)) {
                check_report(check, "defrag-spares-big-job", place(policy, REQUIREMENTS, WHOLE),
                             string_format("Add `max(ChildCpus) < %" PRId64 "` to %s, with &&.",
                                           cpus, REQUIREMENTS),
                             "once a job of %" PRId64
                             " cores runs on %s, that machine is no longer "
                             "whole, so defrag can drain it again and evict the job",
                             cpus, slot->host->name);
                return;
            }
        }
    }
}

void check_defrag(struct check *check, const struct site *site)
{
    const struct ad *settings = site->setup->settings[DAEMON_DEFRAG];
    struct policy policy = {check, site, settings, setting_expression(settings, WHOLE),
                            .requirements = setting_expression(settings, REQUIREMENTS)};
    expression_conjuncts(policy.requirements, &policy.conditions);
    check_rate(&policy);
    bool drains = setting_real(settings, RATE) > 0 && setting_integer(settings, MOST_WHOLE) &&
                  setting_integer(settings, "DEFRAG_MAX_CONCURRENT_DRAINING");
    if (drains && !check_whole_count(&policy) && !can_tell_jobs_apart(&policy)) {
        check_big_jobs(&policy);
    }
    part_list_free(&policy.conditions);
    expression_release(policy.whole);
    expression_release(policy.requirements);
}
