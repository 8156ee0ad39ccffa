/* The queue scan: the only time that a schedd counts its jobs and tells collectors about them. */
#include "nodes/schedd/state.h"

struct tally {
    int64_t jobs;
    double weight;
};

/* One submitter's jobs. A job counts as idle until its shadow starts. */
struct census {
    struct submitter *submitter;
    struct tally idle;
    struct tally idle_abroad;
    struct tally *running; /* By flock level. Abroad, every claim counts. */
    size_t active_count;
    bool has_claims;
};

typedef ARRAY(struct census) census_list;

void scan_request(struct schedd *schedd)
{
    vtime_us due_us = vtime_later(schedd->node.now_us,
                                  schedd->last_scan_us + schedd->policy.shortest_interval_us);
    if (due_us + SHORTEST_DELAY_US < schedd->node.timers_us[TIMER_SCAN]) {
        node_set_timer(&schedd->node, TIMER_SCAN, due_us);
    }
}

static void add(struct tally *tally, size_t jobs, double weight_each)
{
    tally->jobs += (int64_t)jobs;
    tally->weight += (double)jobs * weight_each;
}

static void count_idle(struct schedd *schedd, struct census *census, const struct job *job,
                       size_t count)
{
    double weight = value_to_real(
        evaluate_attribute(schedd->node.evaluator, NAME("RequestCpus"), job->ad, NULL), 1);
    add(&census->idle, count, weight);
    if (job_counts_abroad(schedd, job)) {
        add(&census->idle_abroad, count, weight);
    }
}

static void count_claim(struct schedd *schedd, struct census *census, const struct claim *claim)
{
    uint32_t level = 0;
    census->has_claims = true;
    census->active_count += claim->state == CLAIM_ACTIVE;
    if (claim->job && claim->state != CLAIM_ACTIVE) {
        count_idle(schedd, census, claim->job, 1);
    }
    if (pool_level(schedd, claim->grant.pool, &level) &&
        (level != HOME_LEVEL || claim->state == CLAIM_ACTIVE)) {
        add(&census->running[level], 1, claim->cpus);
    }
}

static void take_census(struct schedd *schedd, census_list *list)
{
    for (struct submitter *each = schedd->queue.submitters; each; each = each->hh.next) {
        struct census census = {.submitter = each,
                                .running =
                                    memory_allocate(schedd->pools.count, sizeof(struct tally))};
        queue_sort(&schedd->queue, each);
        ARRAY_EACH (stretch, each->stretches) {
            if (stretch->idle_count) {
                count_idle(schedd, &census, stretch_first_idle(each, stretch), stretch->idle_count);
            }
        }
        ARRAY_PUSH(*list, census);
    }
    for (const struct claim *claim = schedd->claims; claim && list->count; claim = claim->next) {
        count_claim(schedd, &list->items[claim->grant.submitter->number], claim);
    }
}

static void record_totals(struct schedd *schedd, const census_list *list)
{
    Wire__QueueScanned totals = {WIRE_TYPE(queue_scanned)};
    ARRAY_EACH (census, *list) {
        totals.idle += (uint32_t)census->idle.jobs;
        totals.running += (uint32_t)census->active_count;
        totals.held += (uint32_t)census->submitter->held_count;
    }
    node_record(&schedd->node, PLAIN_MAIL(&totals));
}

static const char *advert_key(const struct schedd *schedd, const struct submitter *submitter)
{
    return string_format("%s%s", submitter->name, schedd->node.host);
}

static void advertise(struct schedd *schedd, const struct census *census, uint32_t level,
                      struct tally idle, struct adverts *adverts)
{
    struct submitter *submitter = census->submitter;
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("MyType"), STRING_VALUE("Submitter"));
    ad_set(ad, NAME("Name"), STRING_VALUE(submitter->name));
    ad_set(ad, NAME("ScheddName"), STRING_VALUE(schedd->node.host));
    ad_set(ad, NAME("Machine"), STRING_VALUE(schedd->node.host));
    ad_set(ad, NAME("SubmitterTag"), STRING_VALUE(schedd->pools.items[level].tag));
    ad_set(ad, NAME("IdleJobs"), INTEGER_VALUE(idle.jobs));
    ad_set(ad, NAME("WeightedIdleJobs"), REAL_VALUE(idle.weight));
    ad_set(ad, NAME("RunningJobs"), INTEGER_VALUE(census->running[level].jobs));
    ad_set(ad, NAME("WeightedRunningJobs"), REAL_VALUE(census->running[level].weight));
    ad_set(ad, NAME("HeldJobs"), INTEGER_VALUE((int64_t)submitter->held_count));
    adverts_add(adverts, advert_key(schedd, submitter), ad, NULL, 0);
    ad_release(ad);
    standing_at(submitter, level)->advertised_us = schedd->node.now_us;
}

static bool is_absent(const struct census *census)
{
    return !census->idle.jobs && !census->has_claims && !census->submitter->held_count;
}

/* A submitter with no jobs says so once at home. After that it repeats it now and then, also to
 * the pools that it was flocking to. */
static bool tells_absence(const struct schedd *schedd, const struct submitter *submitter,
                          uint32_t level)
{
    if (submitter->absence_told_us == VTIME_NEVER) {
        return level == HOME_LEVEL;
    }
    return level <= submitter->level_at_last_scan &&
           schedd->node.now_us - submitter->absence_told_us >= schedd->policy.absent_update_us;
}

/* Each pool is told the whole idle count. Nothing withdraws it from a pool where nothing runs. */
static void advertise_if_due(struct schedd *schedd, const struct census *census, uint32_t level,
                             struct adverts *adverts)
{
    const struct submitter *submitter = census->submitter;
    struct tally idle = {0};
    bool runs_there = census->running[level].jobs > 0;
    bool due = false;
    if (is_absent(census)) {
        due = tells_absence(schedd, submitter, level);
    } else if (level == HOME_LEVEL) {
        idle = census->idle;
        due = true;
    } else if (level <= submitter->flock_level) {
        idle = census->idle_abroad;
        due = idle.jobs || runs_there;
    } else {
        due = runs_there &&
              (level <= submitter->level_at_last_scan || census->running[HOME_LEVEL].jobs);
    }
    if (due) {
        advertise(schedd, census, level, idle, adverts);
    }
}

static void update_pool(struct schedd *schedd, const census_list *list, uint32_t level)
{
    struct adverts adverts = {0};
    ARRAY_EACH (census, *list) {
        advertise_if_due(schedd, census, level, &adverts);
    }
    collectors_update(&schedd->pools.items[level].collectors, &schedd->node,
                      (Wire__Update){WIRE_TYPE(update), .kind = WIRE__AD_KIND__SUBMITTER_ADS,
                                     .flock_level = level},
                      &adverts);
    adverts_free(&adverts);
}

static void close_census(const struct schedd *schedd, struct census *census)
{
    struct submitter *submitter = census->submitter;
    if (!is_absent(census)) {
        submitter->absence_told_us = VTIME_NEVER;
    } else if (tells_absence(schedd, submitter, HOME_LEVEL)) {
        submitter->absence_told_us = schedd->node.now_us;
    }
    submitter->level_at_last_scan = submitter->flock_level;
    free(census->running);
}

void on_scan_timer(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    schedd->last_scan_us = input->now_us;
    /* Real timers count whole seconds and slip, which decides when a silent negotiator is noticed.
     */
    vtime_us slip_us = (vtime_us)random_below(&node->random, SECOND_US);
    node_set_timer(node, TIMER_SCAN, input->now_us + schedd->policy.interval_us + slip_us);

    census_list list = {0};
    take_census(schedd, &list);
    record_totals(schedd, &list);
    ARRAY_EACH (census, list) {
        flock_during_scan(schedd, census->submitter, census->idle.jobs > 0);
    }
    for (uint32_t level = 0; level < schedd->pools.count; level++) {
        update_pool(schedd, &list, level);
    }
    ARRAY_EACH (census, list) {
        close_census(schedd, census);
    }
    ARRAY_FREE(list);
    if (schedd->wants_negotiation && schedd->policy.send_reschedule) {
        reschedule_send(schedd);
    }
}

static void note_failed_advert(struct schedd *schedd, const char *key, uint32_t level)
{
    for (struct submitter *each = schedd->queue.submitters; each; each = each->hh.next) {
        if (strcmp(key, advert_key(schedd, each)) == 0) {
            flock_after_failed_update(schedd, each, level);
        }
    }
}

void on_flock_update_failed(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    if (input->kind == INPUT_UNDELIVERED) {
        const Wire__Update *update = input->mail->body;
        for (size_t i = 0; i < update->n_adverts; i++) {
            note_failed_advert(schedd, update->adverts[i]->key, update->flock_level);
        }
        return;
    }
    const Wire__UpdateDenied *denial = input->mail->body;
    for (size_t i = 0; i < denial->n_keys; i++) {
        note_failed_advert(schedd, denial->keys[i], denial->flock_level);
    }
}
