/* Which pools hear of a submitter's jobs. Level 0 is home; level n adds the n-th of FLOCK_TO. */
#include "nodes/schedd/state.h"

#include "proto/base/word_list.h"

#include <strings.h>

static uint32_t top_level(const struct schedd *schedd)
{
    return (uint32_t)schedd->pools.count - 1;
}

static uint32_t at_most_top(const struct schedd *schedd, int64_t level)
{
    return level < top_level(schedd) ? (uint32_t)level : top_level(schedd);
}

static void set_level(struct schedd *schedd, struct submitter *submitter, uint32_t level,
                      Wire__FlockLevelChanged__Rule rule)
{
    node_record(&schedd->node, PLAIN_MAIL(&(Wire__FlockLevelChanged){
                                   WIRE_TYPE(flock_level_changed), .submitter = submitter->name,
                                   .from = submitter->flock_level, .to = level, .rule = rule}));
    submitter->flock_level = level;
}

static void add_pool(struct schedd *schedd, const char *tag, const char *collectors,
                     const char *negotiator)
{
    struct pool pool = {.tag = string_intern(tag),
                        .negotiator = negotiator ? string_intern(negotiator) : NULL};
    collectors_configure(&pool.collectors, &schedd->node, collectors, NULL);
    pool.collectors.requests[WIRE__AD_KIND__NEGOTIATOR_ADS].wanted = true;
    ARRAY_PUSH(schedd->pools, pool);
}

static void add_flock_pools(struct schedd *schedd)
{
    word_list collectors = {0};
    word_list negotiators = {0};
    word_list_split(&collectors, setting_text(schedd->node.settings, "FLOCK_COLLECTOR_HOSTS"));
    word_list_split(&negotiators, setting_text(schedd->node.settings, "FLOCK_NEGOTIATOR_HOSTS"));
    if (collectors.count != negotiators.count) {
        node_warn(
            &schedd->node, "FLOCK_COLLECTOR_HOSTS", "Set FLOCK_TO, which fills both.",
            "%s does not flock: FLOCK_COLLECTOR_HOSTS and FLOCK_NEGOTIATOR_HOSTS differ in length",
            schedd->node.host);
        collectors.count = 0;
    }
    for (size_t i = 0; i < collectors.count; i++) {
        add_pool(schedd, collectors.items[i], collectors.items[i], negotiators.items[i]);
    }
    ARRAY_FREE(collectors);
    ARRAY_FREE(negotiators);
}

void pools_configure(struct schedd *schedd)
{
    const struct ad *settings = schedd->node.settings;
    pools_free(schedd);
    add_pool(schedd, "", setting_text(settings, "COLLECTOR_HOST"),
             setting_text(settings, "NEGOTIATOR_HOST"));
    add_flock_pools(schedd);
    int64_t increment = setting_integer(settings, "FLOCK_INCREMENT");
    int64_t lowest = setting_integer(settings, "MIN_FLOCK_LEVEL");
    schedd->policy.flock_increment = at_most_top(schedd, increment < 1 ? 1 : increment);
    schedd->policy.lowest_flock_level = at_most_top(schedd, lowest < 0 ? 0 : lowest);
    for (struct submitter *each = schedd->queue.submitters; each; each = each->hh.next) {
        each->flock_level = at_most_top(schedd, each->flock_level);
    }
}

void pools_free(struct schedd *schedd)
{
    ARRAY_EACH (pool, schedd->pools) {
        collectors_free(&pool->collectors);
    }
    ARRAY_FREE(schedd->pools);
}

bool pool_level(const struct schedd *schedd, const char *tag, uint32_t *level)
{
    for (*level = 0; *level < schedd->pools.count; ++*level) {
        if (strcasecmp(schedd->pools.items[*level].tag, tag) == 0) {
            return true;
        }
    }
    return false;
}

struct standing *standing_at(struct submitter *submitter, uint32_t level)
{
    while (submitter->standings.count <= level) {
        ARRAY_PUSH(submitter->standings,
                   (struct standing){.advertised_us = -VTIME_NEVER, .job_constraint = ""});
    }
    return &submitter->standings.items[level];
}

static bool flock_to_names(const struct job *job, const char *word)
{
    word_list named = {0};
    word_list_split(&named, ad_text(job->ad, NAME("FlockTo")));
    bool found = word_list_contains(&named, word);
    ARRAY_FREE(named);
    return found;
}

bool job_may_use_pool(const struct schedd *schedd, const struct job *job, const char *tag)
{
    return !tag[0] || schedd->policy.flock_by_default || flock_to_names(job, tag);
}

bool job_counts_abroad(const struct schedd *schedd, const struct job *job)
{
    return schedd->policy.flock_by_default || flock_to_names(job, "default");
}

void warn_of_unlisted_pools(struct schedd *schedd, const struct job *job)
{
    word_list named = {0};
    word_list_split(&named, ad_text(job->ad, NAME("FlockTo")));
    ARRAY_EACH (tag, named) {
        uint32_t level = 0;
        if (strcasecmp(*tag, "default") != 0 && !pool_level(schedd, *tag, &level)) {
            node_warn(&schedd->node, "FLOCK_TO", "Add it to FLOCK_TO on the submit host.",
                      "a job's FlockTo names %s, which is not in FLOCK_TO on %s; flocksim does not "
                      "model flocking to such a pool",
                      *tag, schedd->node.host);
        }
    }
    ARRAY_FREE(named);
}

static void raise_level(struct schedd *schedd, struct submitter *submitter, uint32_t step,
                        Wire__FlockLevelChanged__Rule rule)
{
    set_level(schedd, submitter, at_most_top(schedd, (int64_t)submitter->flock_level + step), rule);
}

/* A satisfied turn is the only way down: an empty queue leaves the level where it is. */
void flock_after_turn(struct schedd *schedd, struct submitter *submitter, uint32_t level,
                      bool satisfied)
{
    if (satisfied || level == submitter->flock_level) {
        submitter->last_negotiation = node_unix_time(&schedd->node);
    }
    if (satisfied) {
        uint32_t lowest = schedd->policy.lowest_flock_level;
        uint32_t enough = level > lowest ? level : lowest;
        if (submitter->flock_level > enough) {
            set_level(schedd, submitter, enough, WIRE__FLOCK_LEVEL_CHANGED__RULE__SATISFIED);
        }
        scan_request(schedd);
    } else if (level == submitter->flock_level && level < top_level(schedd)) {
        raise_level(schedd, submitter, schedd->policy.flock_increment,
                    WIRE__FLOCK_LEVEL_CHANGED__RULE__UNSATISFIED);
        scan_request(schedd);
    }
}

/* This is how jobs get past a negotiator that is dead or never hears of them. */
void flock_during_scan(struct schedd *schedd, struct submitter *submitter, bool has_idle_jobs)
{
    int64_t now = node_unix_time(&schedd->node);
    if (!has_idle_jobs) {
        submitter->last_negotiation = now;
        return;
    }
    if (now - submitter->last_negotiation > 2 * schedd->policy.interval_us / SECOND_US &&
        submitter->flock_level < top_level(schedd)) {
        raise_level(schedd, submitter, schedd->policy.flock_increment,
                    WIRE__FLOCK_LEVEL_CHANGED__RULE__NEGOTIATOR_SILENT);
        submitter->last_negotiation = now;
    }
    if (submitter->flock_level > schedd->highest_level_seen) {
        schedd->highest_level_seen = submitter->flock_level;
    }
}

/* No scan is requested, so the next pool hears only at the next one. */
void flock_after_failed_update(struct schedd *schedd, struct submitter *submitter, uint32_t level)
{
    if (level == submitter->flock_level && level == submitter->level_at_last_scan &&
        level < top_level(schedd)) {
        raise_level(schedd, submitter, 1, WIRE__FLOCK_LEVEL_CHANGED__RULE__COLLECTOR_FAILED);
    }
}

void flock_as_far_as(struct schedd *schedd, struct submitter *submitter, const char *tag)
{
    uint32_t level = 0;
    if (pool_level(schedd, tag, &level) && level > submitter->flock_level) {
        set_level(schedd, submitter, level, WIRE__FLOCK_LEVEL_CHANGED__RULE__ALREADY_FLOCKED);
    }
}
