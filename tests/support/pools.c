#include "tests/support/pools.h"

#include "proto/base/random.h"
#include "tests/support/testing.h"

#include <inttypes.h>

enum {
    FAULTS_END_S = 3600,
    RECOVERED_S = 2 * FAULTS_END_S,
    MOST_REALMS = 3,
};

struct generator {
    struct random random;
    unsigned features;
    struct text text;
    unsigned realm_count;
    ARRAY(const char *) hosts;
    ARRAY(const char *) schedds;
    ARRAY(const char *) defraggers;
    ARRAY(unsigned) submissions_s;
};

/* What the hosts of one pool have in common. */
struct pool {
    unsigned number;
    unsigned manager_count;
    bool has_sleepers;
    const char *config;
};

static const char *const ANY_POOL[] = {
    "UPDATE_INTERVAL = 60",
    "NEGOTIATOR_INTERVAL = 20",
    "CLAIM_WORKLIFE = 0",
    "CLAIM_PARTITIONABLE_LEFTOVERS = false",
    "NEGOTIATOR_DEPTH_FIRST = true",
    "JOB_DEFAULT_LEASE_DURATION = 120",
    "HAD_USE_PRIMARY = true",
    "HAD_CONNECTION_TIMEOUT = 2",
    "CLASSAD_LIFETIME = 400",
    "QUERY_TIMEOUT = 10",
    "REPLICATION_INTERVAL = 60",
    "SCHEDD_INTERVAL = 60",
};

static const char *const POLICIES[] = {
    "PREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * SubmitterUserPrio",
    "ALLOW_PSLOT_PREEMPTION = true",
    "RANK = TARGET.Owner =?= \\\"bo\\\"",
    "MaxJobRetirementTime = 700",
    "PREEMPT = TARGET.NumJobStarts < 2 && TotalJobRunTime > 200",
    "GROUP_NAMES = physics\\nGROUP_QUOTA_physics = 10\\nGROUP_ACCEPT_SURPLUS = true",
    "LICENCE_LIMIT = 3",
};

static const char *const RECONFIGS[] = {
    "UPDATE_INTERVAL = 100",       "NEGOTIATOR_INTERVAL = 45", "CLAIM_WORKLIFE = 300",
    "HAD_USE_PRIMARY = true",      "HAD_USE_PRIMARY = false",  "CLASSAD_LIFETIME = 600",
    "NEGOTIATOR_PRE_JOB_RANK = 0", "DEFRAG_INTERVAL = 200",    "MIN_FLOCK_LEVEL = 1",
};

static const char *const JOB_COMMANDS[] = {
    "rank = mips",
    "request_cpus = 2",
    "request_cpus = 8",
    "request_cpus = 9",
    "accounting_group = physics",
    "concurrency_limits = licence",
    "request_memory = 2GB",
    "priority = 5",
};

static unsigned between(struct generator *generator, unsigned low, unsigned high)
{
    return low + (unsigned)random_below(&generator->random, high - low + 1);
}

static bool one_in(struct generator *generator, unsigned chances)
{
    return between(generator, 1, chances) == 1;
}

static const char *one_of(struct generator *generator, const char *const *choices, size_t count)
{
    return choices[random_below(&generator->random, count)];
}

/* About a quarter of the lines, for a YAML string in double quotes. */
static const char *some_of(struct generator *generator, const char *const *lines, size_t count)
{
    const char *chosen = "";
    for (size_t i = 0; i < count; i++) {
        if (one_in(generator, 4)) {
            chosen = formatted("%s%s\\n", chosen, lines[i]);
        }
    }
    return chosen;
}

static const char *manager_list(const struct pool *pool)
{
    const char *list = formatted("cm1.pool%u.example", pool->number);
    for (unsigned i = 2; i <= pool->manager_count; i++) {
        list = formatted("%s, cm%u.pool%u.example", list, i, pool->number);
    }
    return list;
}

static const char *write_host(struct generator *generator, const struct pool *pool,
                              const char *label, const char *keys, const char *config)
{
    const char *name = formatted("%s.pool%u.example", label, pool->number);
    text_format(&generator->text, "  - {name: %s, realm: R%u, %s, config: \"%s%s\"}\n", name,
                between(generator, 1, generator->realm_count), keys, pool->config, config);
    ARRAY_PUSH(generator->hosts, name);
    return name;
}

static void write_managers(struct generator *generator, const struct pool *pool)
{
    const char *daemons = "collector, negotiator";
    const char *config = "FLOCK_FROM = *\\nCOLLECTOR_PERSISTENT_AD_LOG = offline.log\\n";
    if (pool->manager_count > 1) {
        daemons = "collector, negotiator, had, replication";
        config = formatted("%sHAD_LIST = $(CONDOR_HOST)\\nREPLICATION_LIST = $(CONDOR_HOST)\\n"
                           "HAD_USE_REPLICATION = true\\nMASTER_NEGOTIATOR_CONTROLLER = HAD\\n",
                           config);
    }
    for (unsigned i = 1; i <= pool->manager_count; i++) {
        bool defrags = i == 1 && (generator->features & WITH_POLICIES) && one_in(generator, 3);
        const char *keys = formatted("daemons: [%s%s%s]", daemons, defrags ? ", defrag" : "",
                                     pool->has_sleepers ? ", rooster" : "");
        const char *name =
            write_host(generator, pool, formatted("cm%u", i), keys,
                       defrags ? formatted("%sDEFRAG_DRAINING_MACHINES_PER_HOUR = 18\\n"
                                           "DEFRAG_DRAINING_SCHEDULE = %s",
                                           config, one_in(generator, 2) ? "graceful" : "fast")
                               : config);
        if (defrags) {
            ARRAY_PUSH(generator->defraggers, name);
        }
    }
}

static void write_machines(struct generator *generator, const struct pool *pool)
{
    unsigned count = between(generator, 2, 5);
    for (unsigned i = 1; i <= count; i++) {
        unsigned cpus = i == 1 ? LARGEST_RUNNABLE_CPUS : between(generator, 1, 8);
        unsigned mips = 10000 * between(generator, 1, 3);
        bool sleeps = i > 1 && pool->has_sleepers && one_in(generator, 2);
        bool is_static = i > 1 && one_in(generator, 3);
        write_host(generator, pool, formatted("exec%u", i),
                   formatted("daemons: [startd], cpus: %u, mips: %u%s", cpus, mips,
                             sleeps ? ", power: offline" : ""),
                   is_static ? "use FEATURE : StaticSlots" : "");
    }
}

static void write_pool(struct generator *generator, struct pool *pool, const struct pool *other)
{
    bool has_policies = generator->features & WITH_POLICIES;
    pool->has_sleepers = has_policies && one_in(generator, 4);
    const char *tuning = some_of(generator, ANY_POOL, COUNT_OF(ANY_POOL));
    pool->config = formatted("CONDOR_HOST = %s\\n%s%s", manager_list(pool), tuning,
                             has_policies ? some_of(generator, POLICIES, COUNT_OF(POLICIES)) : "");
    write_managers(generator, pool);
    unsigned schedd_count = between(generator, 1, 2);
    for (unsigned i = 1; i <= schedd_count; i++) {
        bool flocks = other && !one_in(generator, 3);
        const char *name =
            write_host(generator, pool, formatted("submit%u", i), "daemons: [schedd]",
                       flocks ? formatted("FLOCK_TO = %s", manager_list(other)) : "");
        ARRAY_PUSH(generator->schedds, name);
    }
    write_machines(generator, pool);
}

static void write_jobs(struct generator *generator)
{
    static const char *const OWNERS[] = {"ana", "bo", "chen"};
    text_append(&generator->text, "jobs:\n");
    for (unsigned left = between(generator, 2, 6); left; left--) {
        /* One draw a statement: the order of a call's arguments is the compiler's choice. */
        struct text *text = &generator->text;
        ARRAY_PUSH(generator->submissions_s, between(generator, 0, FAULTS_END_S * 2 / 3));
        text_format(text, "  - {at: %us", ARRAY_LAST(generator->submissions_s));
        text_format(text, ", schedd: %s",
                    one_of(generator, generator->schedds.items, generator->schedds.count));
        text_format(text, ", owner: %s", one_of(generator, OWNERS, COUNT_OF(OWNERS)));
        text_format(text, ", runtime: 10s..%um", between(generator, 1, 20));
        text_format(text, ", submit: \"%s",
                    some_of(generator, JOB_COMMANDS, COUNT_OF(JOB_COMMANDS)));
        text_format(text, "queue %u\"}\n", between(generator, 1, 12));
    }
}

/* Outages of one thing, one after another. Short ones find races, and long ones outlast leases. */
static void write_outages(struct generator *generator, const char *begins, const char *ends,
                          const char *subject)
{
    static const unsigned LONGEST_MS[] = {300, 5000, 200000, 3000000};
    unsigned at_ms = between(generator, 0, FAULTS_END_S * 1000);
    if (one_in(generator, 2)) { /* While a batch is being matched and claimed. */
        unsigned batch = between(generator, 0, (unsigned)generator->submissions_s.count - 1);
        at_ms = generator->submissions_s.items[batch] * 1000 + at_ms % 6000;
    }
    while (at_ms < FAULTS_END_S * 1000) {
        unsigned longest_ms = LONGEST_MS[between(generator, 0, COUNT_OF(LONGEST_MS) - 1)];
        unsigned end_ms = at_ms + between(generator, 1, longest_ms);
        end_ms = end_ms < FAULTS_END_S * 1000 ? end_ms : FAULTS_END_S * 1000;
        text_format(&generator->text, "  - {at: %ums, %s: %s}\n  - {at: %ums, %s: %s}\n", at_ms,
                    begins, subject, end_ms, ends, subject);
        at_ms = end_ms + between(generator, 1, FAULTS_END_S * 1000);
    }
}

static void write_faults(struct generator *generator)
{
    ARRAY_EACH (host, generator->hosts) {
        if (one_in(generator, 2)) {
            write_outages(generator, "crash", "start", *host);
        }
        if (one_in(generator, 4)) {
            unsigned at_s = between(generator, 0, FAULTS_END_S);
            text_format(&generator->text, "  - {at: %us, reconfig: %s, config: \"%s\"}\n", at_s,
                        *host, one_of(generator, RECONFIGS, COUNT_OF(RECONFIGS)));
        }
    }
    for (unsigned one = 1; one <= generator->realm_count; one++) {
        for (unsigned other = one + 1; other <= generator->realm_count; other++) {
            write_outages(generator, "partition", "heal", formatted("[R%u, R%u]", one, other));
        }
    }
}

static void write_events(struct generator *generator)
{
    text_append(&generator->text, "events:\n");
    if (generator->features & WITH_FAULTS) {
        write_faults(generator);
    }
    /* Left on, defrag could evict the same job for ever. */
    ARRAY_EACH (host, generator->defraggers) {
        text_format(&generator->text,
                    "  - {at: %us, reconfig: %s, config: DEFRAG_DRAINING_MACHINES_PER_HOUR = 0}\n",
                    FAULTS_END_S, *host);
    }
    /* An event that no daemon can notice keeps the run going while leases and time-outs end. */
    text_format(&generator->text, "  - {at: %us, partition: [R1, EMPTY]}\n", RECOVERED_S);
}

const char *generated_scenario(uint64_t seed, unsigned features)
{
    static const char *const LATENCIES[] = {"0ms", "5ms", "100ms", "400ms"};
    struct generator generator = {.random = {random_derive(seed, "pools", 0)},
                                  .features = features};
    struct text *text = &generator.text;
    text_format(text, "format: 1\nseed: %" PRIu64 "\ndefault_latency: %s\n", seed,
                one_of(&generator, LATENCIES, COUNT_OF(LATENCIES)));
    text_append(text, "config: FILESYSTEM_DOMAIN = example\nrealms:\n  EMPTY: {}\n");
    generator.realm_count = between(&generator, 1, MOST_REALMS);
    for (unsigned realm = 1; realm <= generator.realm_count; realm++) {
        text_format(text, "  R%u: {}\n", realm);
    }
    text_append(text, "hosts:\n");
    struct pool pools[] = {{.number = 1}, {.number = 2}};
    pools[0].manager_count = between(&generator, 1, 3);
    pools[1].manager_count = between(&generator, 1, 2);
    bool has_two = one_in(&generator, 2);
    write_pool(&generator, &pools[0], has_two ? &pools[1] : NULL);
    if (has_two) {
        write_pool(&generator, &pools[1], &pools[0]);
    }
    write_jobs(&generator);
    write_events(&generator);

    const char *scenario = formatted("%s", text_string(text));
    text_free(text);
    ARRAY_FREE(generator.hosts);
    ARRAY_FREE(generator.schedds);
    ARRAY_FREE(generator.defraggers);
    ARRAY_FREE(generator.submissions_s);
    return scenario;
}
