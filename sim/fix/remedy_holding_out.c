/* What a user can do alone. Requirements hold in every pool and on every path that skips Rank, so
 * jobs can insist on the better machines for a while, and then settle for less. */
#include "sim/fix/remedy.h"

#include "nodes/node/ad_facts.h"
#include "sim/fix/tiers.h"

#include <inttypes.h>

enum {
    MOST_STAGES = 4
};
static const char RIVALRY[] = "requirements";
static const char PRICE[] = "When those machines are busy, jobs wait although others are free.";

/* Which tiers the stages of a wait admit. The marginal tier is the lowest that is needed to hold
 * all the jobs. */
enum ladder {
    LADDER_ENOUGH,     /* Down to the marginal tier. */
    LADDER_FILL_FIRST, /* Those above it, and then it too. */
    LADDER_EACH,       /* One more at each stage. */
    LADDER_BEST,       /* The best alone. */
};

struct change_in_load {
    vtime_us at_us;
    int jobs;
};

static int compare_changes(const void *one, const void *other)
{
    return COMPARE(((const struct change_in_load *)one)->at_us,
                   ((const struct change_in_load *)other)->at_us);
}

/* The most jobs with a Rank that were queued or running at once. */
static double peak_load(const struct results *results)
{
    ARRAY(struct change_in_load) changes = {0};
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (job_ranks_machines(job->ad)) {
            vtime_us end_us = job->runs.count ? ARRAY_LAST(job->runs).end_us : VTIME_NEVER;
            ARRAY_PUSH(changes, (struct change_in_load){job->submitted_us, 1});
            ARRAY_PUSH(changes, (struct change_in_load){end_us, -1});
        }
    }
    ARRAY_SORT(changes, compare_changes);
    double load = 0;
    double peak = 0;
    ARRAY_EACH (change, changes) {
        load += change->jobs;
        peak = fmax(peak, load);
    }
    ARRAY_FREE(changes);
    return peak;
}

/* A cycle for each pool that may have to be asked, and one to spare. */
static int64_t patience_seconds(const struct repair *repair)
{
    size_t most_pools = 1;
    EACH_READER (schedd, repair, DAEMON_SCHEDD) {
        word_list pools = {0};
        word_list_split(&pools, reader_value(&schedd, "FLOCK_COLLECTOR_HOSTS"));
        most_pools = pools.count + 1 > most_pools ? pools.count + 1 : most_pools;
        ARRAY_FREE(pools);
    }
    vtime_us cycle_us = vtime_later(negotiation_interval(repair->scenario), 20 * SECOND_US);
    return vtime_whole_seconds(cycle_us) * (int64_t)(most_pools + 1);
}

/* With no `seconds`, the job never settles for less. NULL if there is nothing to hold out for. */
static const char *ladder_condition(const struct tiers *tiers, enum ladder ladder, double load,
                                    int64_t seconds)
{
    size_t marginal = 0;
    while (ladder != LADDER_BEST && marginal + 1 < tiers->list.count &&
           tiers->list.items[marginal].places < load) {
        marginal++;
    }
    size_t stages = ladder == LADDER_EACH ? MOST_STAGES : ladder == LADDER_FILL_FIRST ? 2 : 1;
    const char *condition = NULL;
    int64_t waited = 0;
    for (size_t tier = marginal + 1 > stages ? marginal + 1 - stages : 0;
         tier <= marginal && tier + 1 < tiers->list.count; tier++, waited += seconds) {
        const char *test = tiers_test(tiers, tier);
        if (!test) {
            return NULL;
        }
        condition = condition ? string_format("%s || (%s && time() - QDate > %" PRId64 ")",
                                              condition, test, waited)
                              : test;
    }
    return condition && seconds
               ? string_format("%s || time() - QDate > %" PRId64, condition, waited)
               : condition;
}

static void offer_ladder(struct repair *repair, const index_list *batches, enum ladder ladder,
                         int64_t seconds)
{
    struct remedy remedy = {.title = seconds ? "hold out for the better machines for a while"
                                             : "insist on the best machines",
                            .rivalry = RIVALRY,
                            .price = PRICE};
    double load = peak_load(standard_results(repair));
    ARRAY_EACH (batch, *batches) {
        struct tiers tiers = tiers_of(repair, *batch);
        const char *condition = ladder_condition(&tiers, ladder, load, seconds);
        if (condition) {
            remedy_require(&remedy, repair, *batch, condition);
        }
        tiers_free(&tiers);
    }
    remedy_offer(repair, &remedy);
}

static void offer_realm(struct repair *repair, const char *realm, bool is_wanted, int64_t seconds)
{
    const char *test = string_format("TARGET.Realm %s %s", is_wanted ? "==" : "=!=", quoted(realm));
    struct remedy remedy = {.title =
                                string_format("%s %s%s", is_wanted ? "insist on" : "stay out of",
                                              realm, seconds ? " for a while" : ""),
                            .rivalry = RIVALRY,
                            .price = PRICE};
    ARRAY_EACH (batch, repair->concerned[CONCERN_PLACEMENT]) {
        remedy_require(&remedy, repair, *batch,
                       seconds ? string_format("%s || time() - QDate > %" PRId64, test, seconds)
                               : test);
    }
    remedy_offer(repair, &remedy);
}

static void offer_realms(struct repair *repair, int64_t seconds)
{
    word_list realms = {0};
    if (repair->request.goal && repair->scenario->advertise_realm) {
        goal_names(&repair->goal, "share_in", &realms);
        goal_names(&repair->goal, "starts_in", &realms);
    }
    ARRAY_EACH (realm, realms) {
        offer_realm(repair, *realm, true, seconds);
        offer_realm(repair, *realm, false, seconds);
    }
    ARRAY_FREE(realms);
}

/* Rivals are tried in this order, so the gentler come first. Shorter waits than the usual are for
 * a run that ends too soon for that. */
void offer_holding_out(struct repair *repair)
{
    const index_list *batches = &repair->concerned[CONCERN_PLACEMENT];
    int64_t patience = patience_seconds(repair);
    const int64_t waits[] = {patience, patience / 2, patience * 4, patience / 4};
    bool is_brief = repair->scenario->until_us < 2 * patience * SECOND_US;
    for (size_t i = 0; i < COUNT_OF(waits) - !is_brief; i++) {
        offer_realms(repair, waits[i]);
        for (enum ladder ladder = LADDER_ENOUGH; ladder <= LADDER_EACH; ladder++) {
            offer_ladder(repair, batches, ladder, waits[i]);
        }
    }
    offer_realms(repair, 0);
    offer_ladder(repair, batches->count ? batches : &repair->concerned[CONCERN_BUSY], LADDER_BEST,
                 0);
}
