/* Remedies for sleeping machines, defrag and outages. */
#include "sim/fix/remedy.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"

#include <inttypes.h>

void offer_waking_last(struct repair *repair)
{
    struct remedy admins = {
        .title = "sort sleeping machines last",
        .price = "Sleepers are woken only for the overflow, and one that cannot wake still takes "
                 "its share of that."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        remedy_extend(&admins, &negotiator, "NEGOTIATOR_PRE_JOB_RANK", "-",
                      "1.0e10 * (Offline =?= True)");
    }
    remedy_offer(repair, &admins);
    struct remedy users = {.title = "refuse sleeping machines",
                           .price =
                               "These jobs never wake a machine, even when all others are busy."};
    ARRAY_EACH (batch, repair->concerned[CONCERN_OFFLINE]) {
        remedy_require(&users, repair, *batch, "TARGET.Offline =!= True");
    }
    remedy_offer(repair, &users);
}

/* The jobs that need a drain. */
struct big_jobs {
    int64_t count;
    double fewest_cores;
    double most_cores;
    double most_memory_mib;
};

static struct big_jobs measure_big_jobs(const struct repair *repair)
{
    const struct results *results = standard_results(repair);
    struct big_jobs big = {.fewest_cores = INFINITY};
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        if (job->ad && index_list_has(&repair->concerned[CONCERN_DEFRAG], job->batch)) {
            big.count++;
            big.fewest_cores = fmin(big.fewest_cores, job_cores(job));
            big.most_cores = fmax(big.most_cores, job_cores(job));
            big.most_memory_mib =
                fmax(big.most_memory_mib, (double)ad_integer(job->ad, NAME("RequestMemory")));
        }
    }
    return big;
}

/* A machine that runs a big job counts too, and is spared. Defrag joins its own tests to the
 * expression without brackets, so it needs them. */
static void offer_whole_means_large(struct repair *repair, const struct big_jobs *big,
                                    const char *spares, bool by_memory)
{
    struct remedy remedy = {
        .title = "count as whole only the machines that can take or have a big job",
        .rivalry = "DEFRAG_REQUIREMENTS",
        .price = "Defrag goes on draining large machines, up to DEFRAG_MAX_WHOLE_MACHINES, whether "
                 "or not a big job waits."};
    const char *free_memory =
        by_memory ? string_format(" && Memory >= %.0f", big->most_memory_mib) : "";
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        remedy_set(&remedy, &defrag, "DEFRAG_WHOLE_MACHINE_EXPR",
                   string_format("(Cpus >= %g%s || max(ChildCpus) >= %g)", big->most_cores,
                                 free_memory, big->fewest_cores));
        remedy_extend(&remedy, &defrag, "DEFRAG_REQUIREMENTS", "&&",
                      string_format("TotalCpus >= %g && %s", big->most_cores, spares));
    }
    remedy_offer(repair, &remedy);
}

static void offer_limits(struct repair *repair, const struct big_jobs *big)
{
    static const char *const KNOBS[] = {"DEFRAG_MAX_WHOLE_MACHINES",
                                        "DEFRAG_MAX_CONCURRENT_DRAINING"};
    struct remedy remedy = {.title = "drain no more machines than there are big jobs"};
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        for (size_t i = 0; i < COUNT_OF(KNOBS); i++) {
            int64_t limit = setting_integer(defrag.settings, KNOBS[i]);
            if (limit <= 0 || limit > big->count) {
                remedy_set(&remedy, &defrag, KNOBS[i], string_format("%" PRId64, big->count));
            }
        }
    }
    remedy_offer(repair, &remedy);
}

void offer_draining(struct repair *repair)
{
    struct big_jobs big = measure_big_jobs(repair);
    const char *spares = string_format("max(ChildCpus) < %g", big.fewest_cores);
    struct remedy spare = {.title = "spare the machines that run a big job",
                           .rivalry = "DEFRAG_REQUIREMENTS"};
    struct remedy rate = {.title = "drain one machine at each poll"};
    EACH_READER (defrag, repair, DAEMON_DEFRAG) {
        remedy_extend(&spare, &defrag, "DEFRAG_REQUIREMENTS", "&&", spares);
        double polls = ceil(
            (double)HOUR_US /
            (double)vtime_later(setting_duration(defrag.settings, "DEFRAG_INTERVAL"), SECOND_US));
        if (setting_real(defrag.settings, "DEFRAG_DRAINING_MACHINES_PER_HOUR") < polls) {
            remedy_set(&rate, &defrag, "DEFRAG_DRAINING_MACHINES_PER_HOUR",
                       string_format("%g", polls));
        }
    }
    remedy_offer(repair, &spare);
    offer_whole_means_large(repair, &big, spares, false);
    if (big.most_memory_mib > 0) {
        offer_whole_means_large(repair, &big, spares, true);
    }
    remedy_offer(repair, &rate);
    offer_limits(repair, &big);
}

static void offer_quick_failover(struct repair *repair)
{
    static const int64_t TIMEOUT_SECONDS = 2; /* HTCondor's advice for a fast network. */
    struct remedy remedy = {.title = "fail over sooner",
                            .needs_restart = true,
                            .price =
                                "On a slow or busy network, a live leader may be taken for dead."};
    EACH_READER (had, repair, DAEMON_HAD) {
        if (setting_integer(had.settings, "HAD_CONNECTION_TIMEOUT") > TIMEOUT_SECONDS) {
            remedy_set(&remedy, &had, "HAD_CONNECTION_TIMEOUT",
                       string_format("%" PRId64, TIMEOUT_SECONDS));
        }
    }
    remedy_offer(repair, &remedy);
}

static void offer_flocking_at_once(struct repair *repair)
{
    struct remedy remedy = {.title = "ask the other pools from the start",
                            .price = "Jobs may run in another pool while there is room at home."};
    EACH_READER (schedd, repair, DAEMON_SCHEDD) {
        word_list pools = {0};
        word_list_split(&pools, reader_value(&schedd, "FLOCK_COLLECTOR_HOSTS"));
        if (setting_integer(schedd.settings, "MIN_FLOCK_LEVEL") < (int64_t)pools.count) {
            remedy_set(&remedy, &schedd, "MIN_FLOCK_LEVEL", string_format("%zu", pools.count));
        }
        ARRAY_FREE(pools);
    }
    remedy_offer(repair, &remedy);
}

/* An ad must outlive the gap between its updates, or a healthy daemon drops out of the pool. */
static void offer_short_memory(struct repair *repair)
{
    static const struct {
        enum daemon daemon;
        const char *knob;
        int64_t seconds;
    } TIMES[] = {
        {DAEMON_COLLECTOR, "CLASSAD_LIFETIME", 150},
        {DAEMON_STARTD, "UPDATE_INTERVAL", 60},
        {DAEMON_SCHEDD, "SCHEDD_INTERVAL", 60},
        {DAEMON_NEGOTIATOR, "NEGOTIATOR_UPDATE_INTERVAL", 60},
    };
    struct remedy remedy = {.title = "forget silent machines sooner",
                            .price =
                                "The collectors handle more updates. Other daemons that report "
                                "to them need as short an interval, or they drop out of view."};
    for (size_t i = 0; i < COUNT_OF(TIMES); i++) {
        EACH_READER (reader, repair, TIMES[i].daemon) {
            if (setting_integer(reader.settings, TIMES[i].knob) > TIMES[i].seconds) {
                remedy_set(&remedy, &reader, TIMES[i].knob,
                           string_format("%" PRId64, TIMES[i].seconds));
            }
        }
    }
    remedy_offer(repair, &remedy);
}

/* Twice the time from the first event to the last outlasts every fault that ends. */
static void offer_long_leases(struct repair *repair)
{
    const struct scenario *scenario = repair->scenario;
    int64_t seconds = 2 * vtime_whole_seconds(ARRAY_LAST(scenario->events).at_us -
                                              scenario->events.items[0].at_us);
    struct remedy remedy = {
        .title = "take leases that outlast the outage",
        .price = "A job on a machine that really has died is restarted that much later."};
    for (size_t batch = 0; batch < scenario->batches.count; batch++) {
        const struct job_result *job = first_job(standard_results(repair), batch);
        if (job && ad_integer(job->ad, NAME("JobLeaseDuration")) < seconds &&
            FIGURE(repair->before.most, "batch", string_format("%zu", batch), "lost_runs") > 0) {
            remedy_add(&remedy, EDIT_SUBMIT, batch,
                       string_format("job_lease_duration = %" PRId64, seconds));
        }
    }
    remedy_offer(repair, &remedy);
}

void offer_resilience(struct repair *repair)
{
    if (repair->scenario->events.count) {
        offer_quick_failover(repair);
        offer_flocking_at_once(repair);
        offer_short_memory(repair);
        offer_long_leases(repair);
    }
}
