/* The schedd's configuration, and jobs' way into the queue. */
#include "nodes/schedd/schedd.h"

#include "nodes/schedd/autocluster.h"
#include "nodes/schedd/listing.h"
#include "nodes/schedd/state.h"
#include "nodes/schedd/transform.h"

enum {
    ALIVES_MISSED_BEFORE_GIVING_UP = 6
};

static void configure(struct schedd *schedd)
{
    const struct ad *settings = schedd->node.settings;
    schedd->policy = (struct schedd_policy){
        .interval_us = vtime_later(setting_duration(settings, "SCHEDD_INTERVAL"), SECOND_US),
        .shortest_interval_us = setting_duration(settings, "SCHEDD_MIN_INTERVAL"),
        .absent_update_us = setting_duration(settings, "ABSENT_SUBMITTER_UPDATE_RATE"),
        .job_start_delay_us = setting_duration(settings, "JOB_START_DELAY"),
        .contact_timeout_us = vtime_later(setting_duration(settings, "STARTD_CONTACT_TIMEOUT"), 0),
        .request_timeout_us = setting_duration(settings, "REQUEST_CLAIM_TIMEOUT"),
        .usual_lease_us =
            ALIVES_MISSED_BEFORE_GIVING_UP * setting_duration(settings, "ALIVE_INTERVAL"),
        .considers_limits = setting_boolean(settings, "CLAIM_RECYCLING_CONSIDER_LIMITS"),
        .job_start_count = setting_integer(settings, "JOB_START_COUNT"),
        .most_jobs_running = setting_integer(settings, "MAX_JOBS_RUNNING"),
        .flock_by_default = setting_boolean(settings, "FLOCK_BY_DEFAULT"),
        .claim_leftovers = setting_boolean(settings, "CLAIM_PARTITIONABLE_LEFTOVERS"),
        .request_each_job = setting_boolean(settings, "NEGOTIATE_ALL_JOBS_IN_CLUSTER"),
        .reschedule_on_submit = setting_boolean(settings, "SUBMIT_SEND_RESCHEDULE"),
        .send_reschedule = setting_boolean(settings, "SCHEDD_SEND_RESCHEDULE"),
    };
    pools_configure(schedd);
    job_rules_configure(schedd);
    transforms_destroy(schedd->transforms);
    schedd->transforms = transforms_read(&schedd->node);
    if (autoclusters_configure(schedd->queue.autoclusters, settings)) {
        queue_forget_autoclusters(&schedd->queue);
    }
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    schedd->queue.autoclusters = autoclusters_create();
    configure(schedd);
    disk_restore(schedd, input);
    vtime_us first_us = node_first_due(node, schedd->policy.interval_us);
    schedd->last_scan_us = first_us - schedd->policy.interval_us;
    node_set_timer(node, TIMER_SCAN, first_us);
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    (void)input;
    configure((struct schedd *)node);
    scan_request((struct schedd *)node);
}

/* `name@` and the domain in `knob`. Interned. */
static const char *in_domain(const struct schedd *schedd, const char *name, const char *knob)
{
    const char *domain = setting_text(schedd->node.settings, knob);
    return string_format("%s@%s", name, domain ? domain : schedd->node.host);
}

static struct submitter *submitter_of(struct schedd *schedd, const struct ad *job)
{
    const char *group = ad_text(job, NAME("AccountingGroup"));
    const char *name =
        in_domain(schedd, group[0] ? group : ad_text(job, NAME("Owner")), "ACCOUNTING_DOMAIN");
    struct submitter *submitter = queue_submitter(&schedd->queue, name);
    if (!submitter) {
        submitter = queue_add_submitter(&schedd->queue, name);
        submitter->flock_level = schedd->policy.lowest_flock_level;
        submitter->last_negotiation = node_unix_time(&schedd->node);
    }
    return submitter;
}

/* No transform can change which job it is, or whose. */
static const struct ad *as_queued(struct schedd *schedd, const struct ad *submitted)
{
    const struct name *const identity[] = {NAME("ClusterId"), NAME("ProcId"), NAME("Owner")};
    const char *user = in_domain(schedd, ad_text(submitted, NAME("Owner")), "UID_DOMAIN");
    struct ad *ad = ad_copy(submitted);
    ad_set_lasting(ad, NAME("User"), user);
    ad = transforms_apply(schedd->transforms, &schedd->node, ad);
    ad_set_lasting(ad, NAME("User"), user);
    for (size_t i = 0; i < COUNT_OF(identity); i++) {
        const struct attribute *original = ad_find(submitted, identity[i]);
        if (original && ad_find(ad, identity[i]) != original) {
            ad_set_attribute(ad, identity[i], original);
        }
    }
    return ad;
}

void enter_cluster(struct schedd *schedd, const struct mail *submission)
{
    const Wire__Submit *submit = submission->body;
    struct job *jobs = queue_add_cluster(&schedd->queue, submit->cluster, submission->ad_count);
    schedd->realm = submit->transfer_kib ? submit->realm : schedd->realm;
    for (size_t proc = 0; proc < submission->ad_count; proc++) {
        jobs[proc] = (struct job){.cluster = submit->cluster,
                                  .proc = (int32_t)proc,
                                  .ad = ad_retain(submission->ads[proc]),
                                  .submitter = submitter_of(schedd, submission->ads[proc]),
                                  .runtime_us = submit->runtimes_us[proc],
                                  .runtime_at_mips = submit->runtime_at_mips,
                                  .transfer_kib = submit->transfer_kib};
        queue_enter(&jobs[proc]);
        job_watch(schedd, &jobs[proc]);
        warn_of_unlisted_pools(schedd, &jobs[proc]);
    }
}

void on_jobs_submitted(struct node *node, const struct node_input *input)
{
    (void)input;
    struct schedd *schedd = (struct schedd *)node;
    if (schedd->policy.reschedule_on_submit) {
        schedd->wants_negotiation = true;
        scan_request(schedd);
        claims_offer_idle(schedd);
    }
}

static void on_submit(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    const Wire__Submit *submit = input->mail->body;
    size_t count = input->mail->ad_count;
    const struct ad **ads = memory_allocate(count, sizeof *ads);
    for (size_t proc = 0; proc < count; proc++) {
        ads[proc] = as_queued(schedd, input->mail->ads[proc]);
    }
    struct mail queued = {submit, ads, count};
    enter_cluster(schedd, &queued);
    node_append_to_file(node, DISK_JOB_QUEUE, queued);
    node_record(
        node, (struct mail){&(Wire__JobsQueued){WIRE_TYPE(jobs_queued), .cluster = submit->cluster},
                            ads, count});
    for (size_t proc = 0; proc < count; proc++) {
        ad_release(ads[proc]);
    }
    free(ads);
    if (submit->n_running) {
        standing_claims_request(schedd, input->mail);
    } else if (submit->top_up && !submit->top_up->asks_for_cycle) {
        scan_request(schedd);
    } else {
        on_jobs_submitted(node, input);
    }
}

static void release(struct node *node)
{
    struct schedd *schedd = (struct schedd *)node;
    claims_free(schedd);
    pools_free(schedd);
    job_rules_free(schedd);
    ARRAY_FREE(schedd->watched);
    transforms_destroy(schedd->transforms);
    queue_clear(&schedd->queue);
}

const struct role schedd_role = {
    .size = sizeof(struct schedd),
    .mail =
        (const struct mail_handler[]){
            {&wire__job_exited__descriptor, on_job_exited},
            {&wire__claim_reply__descriptor, on_claim_reply},
            {&wire__alive__descriptor, on_alive},
            {&wire__match__descriptor, on_match},
            {&wire__negotiate__descriptor, on_negotiate},
            {&wire__end_negotiate__descriptor, on_end_negotiate},
            {&wire__activation_refused__descriptor, on_activation_refused},
            {&wire__release_claim__descriptor, on_claim_released},
            {&wire__reconnect_reply__descriptor, on_reconnect_reply},
            {&wire__answer__descriptor, on_negotiator_lookup},
            {&wire__update_denied__descriptor, on_flock_update_failed},
            {&wire__submit__descriptor, on_submit},
            {&wire__standing_claim__descriptor, on_standing_claim},
            {&wire__query__descriptor, on_queue_query},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {0},
        },
    .undelivered =
        (const struct mail_handler[]){
            {&wire__request_claim__descriptor, on_claim_undelivered},
            {&wire__activate__descriptor, on_activation_undelivered},
            {&wire__reconnect__descriptor, on_reconnect_undelivered},
            {&wire__query__descriptor, on_negotiator_lookup},
            {&wire__update__descriptor, on_flock_update_failed},
            {0},
        },
    .alarms = (input_handler *const[]){[TIMER_SCAN] = on_scan_timer,
                                       [TIMER_START_JOBS] = on_start_timer,
                                       [TIMER_LEASES] = on_claim_deadline,
                                       [TIMER_PERIODIC_POLICY] = on_periodic_policy,
                                       [ALARM_CLAIM_IDLE_TOO_LONG] = on_claim_idle_too_long,
                                       [ALARM_RECONNECT] = on_reconnect_alarm,
                                       [ALARM_TIME_ZERO] = on_jobs_submitted},
    .peer_lost = on_startd_lost,
    .release = release,
};
