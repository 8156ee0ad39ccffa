#include "loading.h"

#include "nodes/knob/settings.h"
#include "sim/input/scenario/shipped.h"

#include <glob.h>

static const char *startd_knob(const struct host_setup *setup, const char *knob)
{
    const char *text = setting_text(setup->settings[DAEMON_STARTD], knob);
    return text ? text : "";
}

static const struct host_setup *setup_of(const struct scenario *scenario, const char *host)
{
    return &scenario_find_host(scenario, host)->setup;
}

static const char *job_attribute(const struct scenario *scenario, size_t submission,
                                 const char *name)
{
    const struct ad *job = scenario->submissions.items[submission].submitted.jobs.items[0].ad;
    struct text text = {0};
    attribute_unparse(ad_find(job, name_intern(name)), &text);
    const char *kept = formatted("%s", text_string(&text));
    text_free(&text);
    return kept;
}

static void the_smallest_scenario_takes_every_default(void **state)
{
    (void)state;
    static const char TEXT[] =
        "config: CONDOR_HOST = solo\n"
        "hosts: [{name: solo, daemons: [collector, negotiator, schedd, startd], cpus: 2}]\n"
        "jobs: [{runtime: 5m, submit: queue 3}]";
    struct scenario *scenario = load(TEXT, NULL);
    assert_string_equal(scenario->source.text, TEXT);
    assert_string_equal(warnings_text(scenario), "");
    assert_int_equal(scenario->seed, 1);
    assert_int_equal(scenario->until_us, VTIME_NEVER);
    assert_true(scenario->advertise_realm);
    assert_string_equal(scenario->realms.items[0], "LOCAL");
    const struct scenario_host *host = scenario->hosts.items;
    assert_string_equal(host->opsys, "LINUX");
    assert_string_equal(host->arch, "X86_64");
    assert_int_equal(host->memory_mib, 16 * 1024);
    assert_int_equal(host->disk_kib, 100 * 1024 * 1024);
    assert_int_equal(host->mips, 20000);
    assert_int_equal(host->kflops, 1000000);
    assert_non_null(host->setup.settings[DAEMON_MASTER]);
    assert_null(host->setup.settings[DAEMON_HAD]);
    assert_int_equal(scenario->submissions.items[0].at_us, 0);
    assert_int_equal(scenario->submissions.items[0].submitted.jobs.count, 3);
    assert_string_equal(job_attribute(scenario, 0, "Owner"), "\"user\"");
    scenario_destroy(scenario);
}

static void top_level_settings_are_read_and_flags_win(void **state)
{
    (void)state;
    static const char TEXT[] = POOL "title: Caf\u00e9\nseed: 7\nuntil: 1h\nadvertise_realm: no\n"
                                    "timing: {job_start: 2s}\nhtcondor_version: 24.0.1\n"
                                    "assumed: [a guess]\n";
    struct scenario *scenario = load(TEXT, NULL);
    assert_string_equal(scenario->title, "Caf\u00e9");
    assert_int_equal(scenario->seed, 7);
    assert_int_equal(scenario->until_us, HOUR_US);
    assert_false(scenario->advertise_realm);
    assert_int_equal(scenario->timing.costs_us[COST_JOB_START], 2 * SECOND_US);
    assert_int_equal(scenario->timing.costs_us[COST_MATCH], timing_defaults().costs_us[COST_MATCH]);
    struct scenario *other = load(TEXT, &(struct scenario_overrides){.seed = "8", .until = "5m"});
    assert_int_equal(other->seed, 8);
    assert_int_equal(other->until_us, 5 * MINUTE_US);
    assert_int_not_equal(other->start_time, scenario->start_time);
    assert_int_equal(other->start_time / 86400, scenario->start_time / 86400);
    scenario_destroy(scenario);
    scenario_destroy(other);
}

static void a_start_time_has_several_spellings(void **state)
{
    (void)state;
    static const char *const SPELLINGS[] = {"2026-01-05 09:30", "2026-01-05T09:30:00Z",
                                            "2026-01-05 09:30:00 UTC", "2026-01-05T11:30:00+02:00",
                                            "1767605400"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        struct scenario *scenario = load(formatted(POOL "start_time: %s\n", SPELLINGS[i]), NULL);
        assert_int_equal(scenario->start_time, 1767605400);
        scenario_destroy(scenario);
    }
}

static void links_override_the_default_latency_both_ways(void **state)
{
    (void)state;
    struct scenario *scenario =
        load(CONFIG HOSTS "  - {name: far, realm: WEST, daemons: [schedd]}\ndefault_latency: 9ms\n"
                          "links: [{between: [west, north], latency: 2ms}]\n",
             NULL);
    static const vtime_us EXPECTED_US[] = {0, 9000, 2000, 9000, 0, 9000, 2000, 9000, 0};
    assert_int_equal(scenario->realms.count, 3);
    assert_memory_equal(scenario->latencies_us, EXPECTED_US, sizeof EXPECTED_US);
    scenario_destroy(scenario);
}

static void ranges_expand_and_addresses_find_their_hosts(void **state)
{
    (void)state;
    struct scenario *scenario =
        load(POOL "  - {name: 'r{9..10}n{09..10}', realm: NORTH, daemons: [schedd]}\n"
                  "  - {name: exec1.a.example, realm: NORTH, daemons: [schedd]}\n",
             NULL);
    static const char *const NAMES[] = {"r9n09", "r9n10", "r10n09", "r10n10"};
    const struct scenario_host *hosts = scenario->hosts.items;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_string_equal(hosts[4 + i].name, NAMES[i]);
        assert_string_equal(hosts[4 + i].pattern, "r{9..10}n{09..10}");
    }
    assert_ptr_equal(scenario_find_host(scenario, "<CM.a.example:9618?sock=collector>"), hosts);
    assert_ptr_equal(scenario_find_host(scenario, "exec2"), &hosts[3]);
    assert_null(scenario_find_host(scenario, "exec1"));
    assert_null(scenario_find_host(scenario, "cm.a"));
    scenario_destroy(scenario);
}

static void layers_apply_in_order(void **state)
{
    (void)state;
    scratch_write("site/config.d/20-second", "TRAIL = $(TRAIL) d20\n");
    scratch_write("site/config.d/10-first", "TRAIL = $(TRAIL) d10\n");
    scratch_write("site/host.config", "TRAIL = $(TRAIL) host-file\n");
    const char *path = scratch_write(
        "site/s.yaml",
        "env: {SITE: north}\n" CONFIG "  TRAIL = $(TRAIL) $ENV(SITE)\n"
        "  FACTS = $(HOSTNAME) $(OPSYS) $(DETECTED_CPUS) $(DETECTED_MEMORY) $(DAEMON_LIST)\n"
        "config_files: [config.d]\n"
        "realms: {NORTH: {config: TRAIL = $(TRAIL) realm}, SOUTH: }\n" HOSTS
        "  - {name: x.example, realm: NORTH, daemons: [startd], cpus: 3, memory: 2G, opsys: "
        "windows,\n     config: TRAIL = $(TRAIL) host, config_files: host.config}\n"
        "events: [{at: 2m, reconfig: x, config: TRAIL = $(TRAIL) later}]\n");
    struct scenario *scenario = load_path(
        path, &(struct scenario_overrides){.knobs = WORDS("TRAIL=$(TRAIL) set"),
                                           .events = WORDS("1m reconfig x TRAIL=$(TRAIL) event")});
    const struct host_setup *setup = setup_of(scenario, "x");
    assert_string_equal(startd_knob(setup, "FACTS"), "x WINDOWS 3 2048 MASTER, STARTD");
    assert_contains(startd_knob(setup, "TRAIL"), "d10 d20 north realm host-file host set");
    assert_lacks(startd_knob(setup, "TRAIL"), "event");
    assert_contains(startd_knob(&scenario->events.items[1].setup, "TRAIL"), "host set event later");
    assert_contains(startd_knob(setup_of(scenario, "exec1"), "TRAIL"), "d20 north set");
    struct location where = config_origin(setup->config, NULL, "FACTS").where;
    assert_string_equal(where.file, path);
    assert_int_equal(where.line, 5);
    scenario_destroy(scenario);
}

static void a_set_flag_reaches_only_its_scope(void **state)
{
    (void)state;
    struct scenario *scenario =
        load(POOL "  - {name: near, realm: NORTH, daemons: [startd], cpus: 1}\n",
             &(struct scenario_overrides){
                 .knobs = WORDS("SEEN=a:b", "south:SEEN=$(SEEN) realm", "Exec2:SEEN=$(SEEN) host",
                                "exec{1..2}.b.example:SEEN = $(SEEN) pattern")});
    assert_string_equal(startd_knob(setup_of(scenario, "near"), "SEEN"), "a:b");
    assert_string_equal(startd_knob(setup_of(scenario, "exec1"), "SEEN"), "a:b realm pattern");
    assert_string_equal(startd_knob(setup_of(scenario, "exec2"), "SEEN"), "a:b realm host pattern");
    scenario_destroy(scenario);
}

static void submissions_go_by_time_and_see_the_configuration_of_their_time(void **state)
{
    (void)state;
    scratch_write("job.sub", "rank = mips\nqueue 2\n");
    struct scenario *scenario =
        load(POOL "  - {name: other, realm: SOUTH, daemons: [schedd]}\nstart_time: 1000000000\n"
                  "jobs:\n"
                  "  - {at: 1h, schedd: submit, runtime: 1m, submit: queue, owner: bo}\n"
                  "  - {schedd: submit, runtime: 10m..4h, runtime_at_mips: 30000,\n"
                  "     repeat: {every: 1h, times: 2}, submit_file: job.sub}\n"
                  "  - {at: 30m, schedd: other, runtime: 1m, submit: queue}\n"
                  "events: [{at: 1h, reconfig: submit, config: APPEND_REQUIREMENTS = Late}]\n",
             &(struct scenario_overrides){.commands = WORDS("rank=KFlops")});
    static const struct scenario_submission EXPECTED[] = {
        {.at_us = 0, .batch = 1, .cluster = 1},
        {.at_us = 30 * MINUTE_US, .batch = 2, .cluster = 1},
        {.at_us = HOUR_US, .batch = 0, .cluster = 2},
        {.at_us = HOUR_US, .batch = 1, .cluster = 3},
    };
    assert_int_equal(scenario->submissions.count, COUNT_OF(EXPECTED));
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        assert_int_equal(scenario->submissions.items[i].at_us, EXPECTED[i].at_us);
        assert_int_equal(scenario->submissions.items[i].batch, EXPECTED[i].batch);
        assert_int_equal(scenario->submissions.items[i].cluster, EXPECTED[i].cluster);
        assert_string_equal(job_attribute(scenario, i, "Rank"), "KFlops");
    }
    assert_lacks(job_attribute(scenario, 0, "Requirements"), "Late");
    assert_contains(job_attribute(scenario, 3, "Requirements"), "Late");
    assert_string_equal(job_attribute(scenario, 3, "QDate"), "1000003600");
    assert_int_equal(scenario->batches.items[1].shortest_runtime_us, 10 * MINUTE_US);
    assert_int_equal(scenario->batches.items[1].longest_runtime_us, 4 * HOUR_US);
    assert_int_equal(scenario->batches.items[1].runtime_at_mips, 30000);
    scenario_destroy(scenario);
}

static void events_of_the_file_and_of_flags_go_by_time(void **state)
{
    (void)state;
    struct scenario *scenario =
        load(POOL "events: [{at: 90m, heal: [SOUTH, NORTH]}, {at: 5m, crash: exec2}]\n",
             &(struct scenario_overrides){
                 .events = WORDS("1h 30 min START exec2.b.example", "1m  partition north south ")});
    static const enum scenario_event_kind KINDS[] = {EVENT_PARTITION, EVENT_CRASH, EVENT_HEAL,
                                                     EVENT_START};
    const struct scenario_event *events = scenario->events.items;
    assert_int_equal(scenario->events.count, COUNT_OF(KINDS));
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        assert_int_equal(events[i].kind, KINDS[i]);
    }
    assert_int_equal(events[0].realms[1], 1);
    assert_int_equal(events[3].host, 3);
    assert_int_equal(events[3].at_us, 90 * MINUTE_US);
    scenario_destroy(scenario);
}

static void own_keys_win_over_merged_ones(void **state)
{
    (void)state;
    struct scenario *scenario =
        load(POOL "  - &small {name: a, realm: NORTH, daemons: [startd], cpus: 2, mips: 5}\n"
                  "  - {cpus: 64, <<: [{mips: 6}, *small], name: b}\n",
             NULL);
    const struct scenario_host *host = scenario_find_host(scenario, "b");
    assert_int_equal(host->cpus, 64);
    assert_int_equal(host->mips, 6);
    assert_true(host->daemons & DAEMON_BIT(DAEMON_STARTD));
    scenario_destroy(scenario);
}

static void a_file_loads_as_windows_and_other_programs_save_it(void **state)
{
    (void)state;
    static const char *const CONFIGS[] = {
        "Config: |\r\n  CONDOR_HOST = CM\r\n  START = A &&\\\r\n  B\r\n",
        "config: 'CONDOR_HOST = cm\r\n\r\n  START = A\r\n  &&B\r\n\r\n  '\r\n",
        "config: \"CONDOR_HOST = cm\\nSTART\\\r\n  \\ = A &&B\\n\"\r\n",
        "config: >\r\n  CONDOR_HOST = cm\r\n\r\n  START =\r\n  A &&B\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(CONFIGS); i++) {
        struct scenario *scenario =
            load(formatted("\xef\xbb\xbf---\r\n%sHOSTS:\r\n- Name:\tcm\r\n  Daemons: MASTER, "
                           "COLLECTOR, NEGOTIATOR, STARTD\r\n  CPUs: 8.0\r\n  Memory: 64 gib",
                           CONFIGS[i]),
                 NULL);
        assert_string_equal(warnings_text(scenario), "");
        assert_string_equal(startd_knob(setup_of(scenario, "cm"), "START"), "A &&B");
        assert_int_equal(scenario->hosts.items[0].cpus, 8);
        assert_int_equal(scenario->hosts.items[0].memory_mib, 64 * 1024);
        scenario_destroy(scenario);
    }
}

static void reference_pools_load(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(FLOCKSIM_SOURCE "/tests/reference/pools/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        assert_string_equal(refusal_of_path(found.gl_pathv[i], NULL), "");
    }
    globfree(&found);
}

static void shipped_scenarios_load_without_warnings(void **state)
{
    (void)state;
    assert_non_null(SHIPPED_SCENARIOS[0].name);
    for (const struct shipped_scenario *shipped = SHIPPED_SCENARIOS; shipped->name; shipped++) {
        struct scenario *scenario = load_path(shipped->name, NULL);
        assert_string_equal(warnings_text(scenario), "");
        scenario_destroy(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_scenario_takes_every_default),
        cmocka_unit_test(top_level_settings_are_read_and_flags_win),
        cmocka_unit_test(a_start_time_has_several_spellings),
        cmocka_unit_test(links_override_the_default_latency_both_ways),
        cmocka_unit_test(ranges_expand_and_addresses_find_their_hosts),
        cmocka_unit_test(layers_apply_in_order),
        cmocka_unit_test(a_set_flag_reaches_only_its_scope),
        cmocka_unit_test(submissions_go_by_time_and_see_the_configuration_of_their_time),
        cmocka_unit_test(events_of_the_file_and_of_flags_go_by_time),
        cmocka_unit_test(own_keys_win_over_merged_ones),
        cmocka_unit_test(a_file_loads_as_windows_and_other_programs_save_it),
        cmocka_unit_test(reference_pools_load),
        cmocka_unit_test(shipped_scenarios_load_without_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
