/* Periodic hold, release and remove. The first rule that is true acts, and the job's own goes
 * before the system's. A job is looked at for as long as a rule could come true for it. */
#include "nodes/schedd/state.h"

#include "proto/base/word_list.h"

#define HOLD WIRE__JOB_STATUS_CHANGED__CHANGE__HOLD
#define RELEASE WIRE__JOB_STATUS_CHANGED__CHANGE__RELEASE
#define REMOVE WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE

/* Values of HoldReasonCode. */
enum {
    HELD_BY_USER = 1,
    HELD_BY_JOB_POLICY = 3,
    HELD_BY_STARTD = 21,
    HELD_BY_SYSTEM_POLICY = 26,
    HELD_FOR_JOB_DURATION = 46,
    HELD_FOR_EXECUTE_DURATION = 47,
};

static const struct {
    Wire__JobStatusChanged__Change change;
    int hold_code;
    const char *attribute;
    const char *test;
    const char *system_knob; /* Its rules come next. */
} OWN_RULES[] = {
    {HOLD, HELD_FOR_JOB_DURATION, "AllowedJobDuration",
     "JobStatus == 2 && time() - JobCurrentStartDate > AllowedJobDuration", NULL},
    {HOLD, HELD_FOR_EXECUTE_DURATION, "AllowedExecuteDuration",
     "JobStatus == 2 && time() - JobCurrentStartExecutingDate > AllowedExecuteDuration", NULL},
    {REMOVE, 0, "TimerRemove", "TimerRemove >= 0 && time() > TimerRemove", NULL},
    {HOLD, HELD_BY_JOB_POLICY, "PeriodicHold", "PeriodicHold", "SYSTEM_PERIODIC_HOLD"},
    {RELEASE, 0, "PeriodicRelease", "PeriodicRelease", "SYSTEM_PERIODIC_RELEASE"},
    {REMOVE, 0, "PeriodicRemove", "PeriodicRemove", "SYSTEM_PERIODIC_REMOVE"},
};

void job_rules_free(struct schedd *schedd)
{
    ARRAY_EACH (rule, schedd->job_rules) {
        expression_release(rule->test);
        expression_release(rule->subcode);
    }
    ARRAY_FREE(schedd->job_rules);
}

static void add_system_rule(struct schedd *schedd, Wire__JobStatusChanged__Change change,
                            const char *knob)
{
    const struct ad *settings = schedd->node.settings;
    const struct expression *test = setting_expression(settings, knob);
    if (test) {
        ARRAY_PUSH(
            schedd->job_rules,
            (struct job_rule){change, knob, NULL, test,
                              setting_expression(settings, string_format("%s_SUBCODE", knob)),
                              HELD_BY_SYSTEM_POLICY});
    } else if (setting_text(settings, knob)) {
        node_warn(&schedd->node, knob, "Try it with `flocksim eval`.",
                  "%s is not a ClassAd expression, so the schedd ignores it", knob);
    }
}

static void add_system_rules(struct schedd *schedd, Wire__JobStatusChanged__Change change,
                             const char *knob)
{
    word_list tags = {0};
    word_list_split(&tags, setting_text(schedd->node.settings, string_format("%s_NAMES", knob)));
    ARRAY_EACH (tag, tags) {
        add_system_rule(schedd, change, string_format("%s_%s", knob, *tag));
    }
    ARRAY_FREE(tags);
    add_system_rule(schedd, change, knob);
}

void job_rules_configure(struct schedd *schedd)
{
    job_rules_free(schedd);
    for (size_t i = 0; i < COUNT_OF(OWN_RULES); i++) {
        const char *attribute = OWN_RULES[i].attribute;
        ARRAY_PUSH(
            schedd->job_rules,
            (struct job_rule){OWN_RULES[i].change, attribute, name_intern(attribute),
                              expression_parse_trusted(OWN_RULES[i].test),
                              expression_parse_trusted(string_format("%sSubCode", attribute)),
                              OWN_RULES[i].hold_code});
        if (OWN_RULES[i].system_knob) {
            add_system_rules(schedd, OWN_RULES[i].change, OWN_RULES[i].system_knob);
        }
    }
    ARRAY_EACH (cluster, schedd->queue.clusters) {
        for (size_t proc = 0; proc < cluster->count; proc++) {
            job_watch(schedd, &cluster->jobs[proc]);
        }
    }
}

static bool concerns(const struct job_rule *rule, const struct ad *job)
{
    const struct attribute *own = rule->attribute ? ad_find(job, rule->attribute) : NULL;
    return !rule->attribute || (own && (own->expression || value_is_true(own->value)));
}

static void plan_next_look(struct schedd *schedd)
{
    struct node *node = &schedd->node;
    if (!node_timer_is_set(node, TIMER_PERIODIC_POLICY)) {
        vtime_us interval_us = setting_duration(node->settings, "PERIODIC_EXPR_INTERVAL");
        if (interval_us > 0) {
            node_set_timer(node, TIMER_PERIODIC_POLICY, vtime_later(node->now_us, 0) + interval_us);
        }
    }
}

void job_watch(struct schedd *schedd, struct job *job)
{
    ARRAY_EACH (rule, schedd->job_rules) {
        if (job->ad && concerns(rule, job->ad)) {
            if (!job->watched) {
                job->watched = true;
                ARRAY_PUSH(schedd->watched, job);
            }
            plan_next_look(schedd);
            return;
        }
    }
}

static void change_status(struct schedd *schedd, struct job *job, const struct job_rule *rule,
                          int64_t subcode)
{
    node_record(&schedd->node, PLAIN_MAIL(&(Wire__JobStatusChanged){
                                   WIRE_TYPE(job_status_changed), .cluster = job->cluster,
                                   .proc = job->proc, .change = rule->change, .knob = rule->knob,
                                   .hold_code = rule->hold_code, .hold_subcode = subcode}));
    if (rule->change == REMOVE) {
        queue_set_state(job, JOB_GONE);
        disk_save_job(schedd, job);
        return;
    }
    bool holds = rule->change == HOLD;
    struct ad *ad = ad_copy(job->ad);
    job_ad_set_status(ad, holds ? STATUS_HELD : STATUS_IDLE, node_unix_time(&schedd->node));
    ad_set(ad, NAME("HoldReason"),
           holds ? STRING_VALUE(string_format("Held by %s", rule->knob)) : UNDEFINED_VALUE);
    ad_set(ad, NAME("HoldReasonCode"), holds ? INTEGER_VALUE(rule->hold_code) : UNDEFINED_VALUE);
    ad_set(ad, NAME("HoldReasonSubCode"), holds ? INTEGER_VALUE(subcode) : UNDEFINED_VALUE);
    if (holds) {
        job_ad_count(ad, NAME("NumHolds"));
    }
    queue_set_state(job, JOB_HELD);
    queue_replace_ad(&schedd->queue, job, ad);
    if (!holds) {
        queue_set_state(job, JOB_IDLE);
        schedd->wants_negotiation = true;
        scan_request(schedd);
    }
    disk_save_job(schedd, job);
}

static void apply(struct schedd *schedd, struct job *job, const struct job_rule *rule)
{
    change_status(
        schedd, job, rule,
        value_to_integer(evaluate(schedd->node.evaluator, rule->subcode, job->ad, NULL), 0));
}

void job_after_stop(struct schedd *schedd, struct job *job, const Wire__JobExited *exited)
{
    if (exited->outcome != WIRE__OUTCOME__HELD && exited->outcome != WIRE__OUTCOME__REMOVED) {
        return;
    }
    ARRAY_EACH (rule, schedd->job_rules) {
        if (strcmp(rule->knob, exited->knob) == 0) {
            apply(schedd, job, rule);
            return;
        }
    }
    struct job_rule startds = {.change = exited->outcome == WIRE__OUTCOME__HELD ? HOLD : REMOVE,
                               .knob = exited->knob,
                               .hold_code = HELD_BY_STARTD};
    change_status(schedd, job, &startds, exited->hold_subcode);
}

static bool fits_status(const struct job_rule *rule, const struct job *job)
{
    if (job->state != JOB_HELD) {
        return rule->change != RELEASE;
    }
    return rule->change == REMOVE ||
           (rule->change == RELEASE && ad_integer(job->ad, NAME("HoldReasonCode")) != HELD_BY_USER);
}

/* NULL if none is true. Sets `may_come_true` if time alone could change that. */
static const struct job_rule *first_true_rule(struct schedd *schedd, const struct job *job,
                                              const struct ad *ad, bool *may_come_true)
{
    ARRAY_EACH (rule, schedd->job_rules) {
        if (concerns(rule, ad) && fits_status(rule, job)) {
            if (value_is_true(evaluate(schedd->node.evaluator, rule->test, ad, NULL))) {
                return rule;
            }
            *may_come_true = *may_come_true || varies_with_time(rule->test, ad, NULL);
        }
    }
    return NULL;
}

/* A running job changes its status only when its startd has stopped it. */
static void review_running(struct schedd *schedd, const struct claim *claim)
{
    const struct job *job = claim->job;
    bool may_come_true = true;
    const struct ad *ad = running_job_ad(schedd, claim);
    const struct job_rule *rule = first_true_rule(schedd, job, ad, &may_come_true);
    ad_release(ad);
    if (rule) {
        tell_startd(
            schedd, claim,
            PLAIN_MAIL(&(Wire__StopJob){
                WIRE_TYPE(stop_job), .claim = claim->id, .cluster = job->cluster, .proc = job->proc,
                .knob = rule->knob,
                .outcome = rule->change == HOLD ? WIRE__OUTCOME__HELD : WIRE__OUTCOME__REMOVED}));
    }
}

/* Returns whether the job needs another look. */
static bool review(struct schedd *schedd, struct job *job)
{
    struct claim *claim = claim_find(schedd, job->claim);
    if (claim && claim->state == CLAIM_ACTIVE) {
        review_running(schedd, claim);
        return true;
    }
    bool may_come_true = false;
    const struct job_rule *rule =
        job->ad ? first_true_rule(schedd, job, job->ad, &may_come_true) : NULL;
    if (rule && claim) {
        claim_release(schedd, claim, WIRE__JOB_UNPLACED__REASON__STOPPED);
    }
    if (rule) {
        apply(schedd, job, rule);
    }
    return rule || may_come_true;
}

void on_periodic_policy(struct node *node, const struct node_input *input)
{
    (void)input;
    struct schedd *schedd = (struct schedd *)node;
    size_t kept = 0;
    ARRAY_EACH (job, schedd->watched) {
        (*job)->watched = review(schedd, *job);
        if ((*job)->watched) {
            schedd->watched.items[kept++] = *job;
        }
    }
    schedd->watched.count = kept;
    if (kept) {
        plan_next_look(schedd);
    }
}
