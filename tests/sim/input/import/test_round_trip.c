/* A scenario's own dumps import back to a pool that looks the same and places jobs the same way. */
#include "importing.h"

#define MIXED "mixed.yaml --at 20m"
#define MIXED_DUMPS "--status any.long --queue queue.long --userprio userprio.long"
#define SIZES "SlotID SlotType State Cpus Memory GPUs TotalCpus TotalMemory Mips Arch Offline"

static void dump_mixed_pool(void)
{
    scratch_write("mixed.yaml",
                  read_file(FLOCKSIM_SOURCE "/tests/sim/input/import/mixed-pool.yaml"));
    scratch_write("any.long", printed("status " MIXED " -any -long"));
    scratch_write("queue.long", printed("q " MIXED " -allusers -long"));
    scratch_write("userprio.long", printed("userprio " MIXED " -allusers -long"));
}

static void a_busy_mixed_pool_comes_back(void **state)
{
    (void)state;
    dump_mixed_pool();
    const char *scenario = imported(MIXED_DUMPS " --realm-attr Realm");
    assert_contains(scenario, "GROUP_QUOTA_DYNAMIC_group_optics = 0.5\n");
    assert_contains(scenario, "GROUP_QUOTA_group_marine = 10\n");
    const char *slots =
        "-af:r Name " SIZES " Tapes Start Rank Lab IsNansenSlot Realm RemoteUser AccountingGroup";
    assert_string_equal(printed(formatted("status mine.yaml %s", slots)),
                        printed(formatted("status " MIXED " %s", slots)));
    const char *jobs =
        "-allusers -af:r ClusterId ProcId User JobStatus RemoteHost RequestCpus "
        "RequestMemory RequestGPUs RequireGPUs RequestTapes Rank Voyage AccountingGroup";
    assert_string_equal(printed(formatted("q mine.yaml %s", jobs)),
                        printed(formatted("q " MIXED " %s", jobs)));
    assert_contains(printed("run mine.yaml --in-process"), "of 33 jobs: 33 completed");
}

static void an_anonymous_pool_still_matches_its_jobs(void **state)
{
    (void)state;
    static const char *const NAMES[] = {
        "physics", "campus", "fjord",  "blade",  "tesla", "dozer",  "portal", "ingrid", "jos",
        "7654321", "marine", "optics", "Nansen", "Fram",  "Voyage", "Lisbon", "Oslo",   "Tapes"};
    dump_mixed_pool();
    const char *scenario = imported(MIXED_DUMPS " --realm-attr Realm --anonymize");
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcasestr(scenario, NAMES[i])) {
            fail_msg("%s is in:\n%s", NAMES[i], scenario);
        }
    }
    assert_contains(printed("run mine.yaml --in-process"), "of 33 jobs: 33 completed");
}

static size_t starts_on(json_t *run, const char *prefix, const char *suffix)
{
    size_t count = 0;
    json_t *jobs = json_object_get(run, "jobs");
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_t *first = json_array_get(json_object_get(json_array_get(jobs, i), "runs"), 0);
        const char *host = json_string_value(json_object_get(first, "host"));
        count += host && strncmp(host, prefix, strlen(prefix)) == 0 && strstr(host, suffix);
    }
    return count;
}

/* No ad shows jobs to come, events or a link's delay, so they are copied from the original. */
static json_t *run_imported(const char *name, const char *flags, const char *links)
{
    const char *original = printed(formatted("show %s", name));
    const char *until = strstr(original, "\nuntil:");
    const char *pool = replaced(imported(flags), "default_latency: 50ms", links);
    scratch_write("mine.yaml",
                  formatted("%s%.*s%s", pool, until ? (int)strcspn(until + 1, "\n") + 1 : 0,
                            until ? until : "", strstr(original, "\njobs:")));
    return parse_json(printed("run mine.yaml --json --in-process"));
}

static void shipped_scenarios_place_their_jobs_alike(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *other_pool;
        const char *prefix; /* With the next, picks out the machines that tell the story. */
        const char *suffix;
    } CASES[] = {
        {"two-countries", NULL, "linux", ".a.example"},
        {"two-countries-flocked", "cm.b.example", "linux", ".a.example"},
        {"rank-memory", NULL, "small", ""},
        {"offline-first", NULL, "large", ""},
        {"defrag-largest", NULL, "large", ""},
        {"group-quotas", NULL, "exec", ""},
        {"had-failover", NULL, "exec", ""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *name = CASES[i].name;
        const char *other = CASES[i].other_pool ? formatted("-pool %s", CASES[i].other_pool) : "";
        scratch_write("first.long", printed(formatted("status %s -any -long", name)));
        scratch_write("second.long", printed(formatted("status %s -any -long %s", name, other)));
        json_t *back =
            run_imported(name, "--status first.long --status second.long --realm-attr Realm",
                         "default_latency: 100ms");
        json_t *first = parse_json(printed(formatted("run %s --json --in-process", name)));
        size_t expected = starts_on(first, CASES[i].prefix, CASES[i].suffix);
        assert_in_range(starts_on(back, CASES[i].prefix, CASES[i].suffix), expected - expected / 20,
                        expected + expected / 20);
        assert_int_equal(starts_on(back, "", ""), starts_on(first, "", ""));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_mixed_pool_comes_back),
        cmocka_unit_test(an_anonymous_pool_still_matches_its_jobs),
        cmocka_unit_test(shipped_scenarios_place_their_jobs_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
