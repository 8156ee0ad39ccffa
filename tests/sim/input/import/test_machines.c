/* From slots, daemons' ads and configuration to hosts. */
#include "importing.h"

static void write_machines(const char *more)
{
    scratch_write("pool",
                  formatted("%s%s%s", slot_ad("slot1@e1.x.org", "Start = Owner != \"eve\"\n"),
                            slot_ad("slot1@e2.x.org", "Start = Owner != \"eve\"\n"), more));
}

static void like_machines_share_an_entry(void **state)
{
    (void)state;
    struct text dump = {0};
    for (int i = 8; i <= 120; i++) {
        const char *more = formatted("Mips = %d\nTotalDisk = %d\nSerial = %d\nRack = \"r%d\"\n",
                                     20000 + i, 50000000 + i * 1000, i, i > 100);
        text_append(&dump, i == 50 ? "" : slot_ad(formatted("slot1@n%03d.x.org", i), more));
    }
    scratch_write("pool", dump.bytes);
    text_free(&dump);
    assert_contains(printed("import --status pool -o mine.yaml"), "no match depends on: Serial\n");
    const char *scenario = read_file("mine.yaml");
    assert_contains(scenario, "name: [\"n{008..049}.x.org\", \"n{051..100}.x.org\"]");
    assert_contains(scenario, "name: \"n{101..120}.x.org\"");
    assert_contains(scenario, "Like machines share one Mips");
    scratch_write("job.sub", "requirements = Serial == 77\nqueue\n");
    imported("--status pool --submit job.sub");
    assert_contains(printed("run mine.yaml --json --in-process"), "n077.x.org");
}

static void glideins_on_one_machine_stay_apart(void **state)
{
    (void)state;
    scratch_write("pool", formatted("%s%s%s", slot_ad("slot1@glidein_1@wn.y.org", ""),
                                    slot_ad("slot1@glidein_2@wn.y.org", "Cpus = 2\n"),
                                    slot_ad("slot1@glidein_3@lone.y.org", "")));
    imported("--status pool");
    assert_string_equal(printed("status mine.yaml -af Machine Cpus"),
                        "glidein_1-wn.y.org 8\nglidein_2-wn.y.org 2\nlone.y.org 8\n");
}

static void a_slot_with_its_owner_takes_no_job(void **state)
{
    (void)state;
    scratch_write("pool",
                  slot_ad("slot1@desk.x.org", "State = \"Owner\"\nStart = KeyboardIdle > 900\n"));
    scratch_write("job.sub", "queue\n");
    assert_contains(imported("--status pool --submit job.sub"),
                    "START = false && (KeyboardIdle > 900)");
    assert_contains(printed("run mine.yaml --in-process"), "1 idle");
}

static void a_jobs_attribute_is_not_its_machines(void **state)
{
    (void)state;
    const char *fixed = "PartitionableSlot = false\nWing = \"east\"\n";
    scratch_write("pool",
                  formatted("%s%s",
                            slot_ad("slot1@e.x.org",
                                    formatted("%sState = \"Claimed\"\nThesis = true\n", fixed)),
                            slot_ad("slot2@e.x.org", fixed)));
    imported("--status pool");
    assert_string_equal(printed("status mine.yaml -af Wing Thesis"),
                        "east undefined\neast undefined\n");
}

static void an_alias_leads_to_the_real_manager(void **state)
{
    (void)state;
    write_machines("MyType = \"Collector\"\nName = \"pool\"\nMachine = \"vm7.x.org\"\n\n"
                   "MyType = \"Negotiator\"\nName = \"vm8.x.org\"\nMachine = \"vm8.x.org\"\n\n"
                   "MyType = \"Scheduler\"\nName = \"ap.x.org\"\nCollectorHost = \"cm:9618\"\n\n");
    scratch_write("job.sub", "queue 3\n");
    const char *scenario = imported("--status pool --submit job.sub");
    assert_contains(scenario, "CONDOR_HOST = vm7.x.org\n");
    assert_contains(scenario, "name: vm8.x.org\n    realm: x.org\n    daemons: [negotiator]");
    assert_lacks(scenario, "name: cm");
    assert_contains(printed("run mine.yaml --in-process"), "3 completed");
}

static void a_dump_describes_one_host(void **state)
{
    (void)state;
    write_machines("");
    scratch_write(
        "e1.dump",
        "$ condor_config_val -dump\r\n# Configuration from machine: e1.x.org\r\n"
        "CLAIM_WORKLIFE = 2 * $(MINUTE)\r\nDAEMON_LIST = MASTER STARTD\r\nDETECTED_CPUS = 64\r\n"
        "NUM_CPUS = 32\r\nOPSYS = WINDOWS\r\nSTART = False\r\nNEGOTIATOR_INTERVAL = 7\r\n"
        "UPDATE_INTERVAL = 5 * 60\r\nSEC_PASSWORD_FILE = /secret\r\n$ ");
    const char *scenario = imported("--status pool --config e1.dump");
    assert_contains(
        scenario,
        "name: e1.x.org\n    realm: x.org\n    daemons: [startd]\n    cpus: 8\n    memory: 8GB\n"
        "    mips: 100\n    config: |\n      CLAIM_WORKLIFE = 2 * 60\n  # 1 machine");
    assert_lacks(strstr(scenario, "name: e2.x.org"), "CLAIM_WORKLIFE");
    assert_contains(scenario, "START = Owner != \"eve\"");
    assert_lacks(scenario, "NEGOTIATOR_INTERVAL");
    assert_lacks(scenario, "secret");

    scratch_write("summary", "# condor_config_val $CondorVersion: 25.7.2 $\nDAEMON_LIST = MASTER "
                             "STARTD\nCLAIM_WORKLIFE = 9\n");
    assert_refused("--status pool --config summary", "Name the host, as in --config HOST:summary");
    assert_contains(strstr(imported("--status pool --config e2:summary"), "name: e2.x.org"),
                    "CLAIM_WORKLIFE = 9");
}

static void a_file_may_hold_several_dumps(void **state)
{
    (void)state;
    write_machines("");
    scratch_write("queue", job_ad(1, 0, ""));
    scratch_write("dumps", "# Configuration from negotiator on cm.x.org <10.0.0.1:9618>\n"
                           "CONDOR_HOST = cm.x.org\nDAEMON_LIST = COLLECTOR NEGOTIATOR\n"
                           "NEGOTIATOR_INTERVAL = 7\nJOB_START_DELAY = 8\n$ ssh ap ...\n"
                           "# Configuration from machine: ap.x.org\n\n"
                           "# Parameters with names that match DELAY:\nJOB_START_DELAY = 9\n");
    const char *scenario = imported("--status pool --queue queue --config dumps");
    assert_contains(scenario, "negotiator]\n    config: |\n      NEGOTIATOR_INTERVAL = 7\n  #");
    assert_contains(scenario, "[schedd]\n    config: |\n      JOB_START_DELAY = 9\n  #");
    assert_contains(scenario, "HTCondor's default on ap.x.org.");
    assert_contains(scenario, "No jobs flock from ap.x.org.");
}

static void files_go_where_they_are_sent(void **state)
{
    (void)state;
    write_machines(slot_ad("slot1@far.y.org", "Cpus = 2\n"));
    scratch_write("config.d/10-base",
                  "WAIT = 5\nCLAIM_WORKLIFE = 1\nDAEMON_LIST = $(DAEMON_LIST) DEFRAG\n");
    scratch_write(
        "config.d/20-site",
        "NEGOTIATOR_INTERVAL = $(WAIT)\nCLAIM_WORKLIFE = $(DETECTED_CPUS)\nDEFRAG_INTERVAL = 44\n");
    const char *scenario = imported("--status pool --config config.d");
    assert_contains(scenario, "negotiator, defrag]\n    config: |\n      DEFRAG_INTERVAL = 44\n    "
                              "  NEGOTIATOR_INTERVAL = 5\n");
    assert_contains(strstr(scenario, "name: \"e{1..2}.x.org\""), "CLAIM_WORKLIFE = 8");
    assert_contains(strstr(scenario, "name: far.y.org"), "CLAIM_WORKLIFE = 2");

    static const char *const SCOPES[] = {"y.org", "far", "*.Y.org"};
    scratch_write("extra", "PREEMPT = Owner == \"eve\"\n");
    for (size_t i = 0; i < COUNT_OF(SCOPES); i++) {
        scenario = imported(formatted("--status pool --config %s:extra", SCOPES[i]));
        assert_ptr_equal(strstr(scenario, "PREEMPT = "),
                         strstr(strstr(scenario, "name: far.y.org"), "PREEMPT = "));
        assert_contains(scenario, "PREEMPT = Owner");
    }
    assert_lacks(strstr(imported("--status pool --config e{1..2}.x.org:extra"), "name: far.y.org"),
                 "PREEMPT");
    assert_refused("--status pool --config nowhere:extra",
                   "no host, realm or daemon is called nowhere");
    scratch_write("wrong", "\nNEGOTIATOR_INTERVAL = soon\n");
    assert_refused("--status pool --config negotiator:wrong",
                   "wrong:2:23: error: NEGOTIATOR_INTERVAL must be");
}

static void configuration_is_anonymized_too(void **state)
{
    (void)state;
    write_machines("");
    scratch_write(
        "site",
        "# Ask Amundsen\nGROUP_NAMES = group_polar\nGROUP_QUOTA_group_polar = 3\nSKIS_LIMIT = 2\n"
        "PREEMPTION_REQUIREMENTS = RemoteUser == \"ana@x.org\" /* Amundsen */ && !IsPolar && "
        "MyAddress != \"<128.105.1.2>\"\n");
    scratch_write(
        "job.sub",
        "accounting_group = group_polar\nconcurrency_limits = skis\n+IsPolar = true\nqueue 5\n");
    const char *scenario = imported("--status pool --config site --submit job.sub --anonymize");
    static const char *const NAMES[] = {"Amundsen", "polar",   "skis", "ana@",
                                        "x.org",    "128.105", "eve\""};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_null(strcasestr(scenario, NAMES[i]));
    }
    assert_contains(printed("run mine.yaml --until 30m --in-process"), "2 running, 3 idle");
}

static void a_pool_that_refuses_flocking_still_does(void **state)
{
    (void)state;
    write_machines("");
    scratch_write("other", slot_ad("slot1@far.y.org", "COLLECTOR_HOST_STRING = \"cm.y.org\"\n"));
    scratch_write("flock", "FLOCK_TO = cm.y.org\n");
    scratch_write("door", "FLOCK_FROM = friend.z.org\n");
    scratch_write("job.sub", "requirements = Machine == \"far.y.org\"\nqueue\n");
    const char *flags =
        "--status pool --status other --submit ap.x.org:job.sub --config schedd:flock";
    imported(flags);
    assert_contains(printed("run mine.yaml --in-process"), "1 completed");
    imported(formatted("%s --config cm.y.org:door", flags));
    assert_contains(typed("run mine.yaml --in-process").errors,
                    "refuses the jobs that flock from ap.x.org");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(like_machines_share_an_entry),
        cmocka_unit_test(glideins_on_one_machine_stay_apart),
        cmocka_unit_test(a_slot_with_its_owner_takes_no_job),
        cmocka_unit_test(a_jobs_attribute_is_not_its_machines),
        cmocka_unit_test(an_alias_leads_to_the_real_manager),
        cmocka_unit_test(a_dump_describes_one_host),
        cmocka_unit_test(a_file_may_hold_several_dumps),
        cmocka_unit_test(files_go_where_they_are_sent),
        cmocka_unit_test(configuration_is_anonymized_too),
        cmocka_unit_test(a_pool_that_refuses_flocking_still_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
