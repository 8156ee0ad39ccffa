/* Where a scenario cannot be true to its dumps, the import says so. */
#include "importing.h"

#define CLAIMED "PartitionableSlot = false\nState = \"Claimed\"\nRemoteUser = \"zoe@x\"\n"
#define FINISHED "JobStatus = 4\nRemoteWallClockTime = 60\nLastRemoteHost = \"slot1_1@e.x.org\"\n"

static const char *with_slot(const char *more, const char *flags)
{
    scratch_write("pool", slot_ad("slot1@e.x.org", formatted("OpSys = \"LINUX\"\n%s", more)));
    return imported(formatted("--status pool %s", flags));
}

static void changed_ids_are_told(void **state)
{
    (void)state;
    scratch_write("queue", formatted("%s%s", job_ad(7, 0, ""), job_ad(7, 1, "")));
    const char *scenario = with_slot("", "--queue queue");
    assert_contains(scenario, "# Cluster 7: 2 idle\n");
    assert_lacks(scenario, "other ids");

    scratch_write("queue",
                  formatted("%s%s%s", job_ad(7, 3, ""), job_ad(7, 4, ""), job_ad(7, 9, "")));
    scenario = with_slot("", "--queue queue");
    assert_contains(scenario, "# Really 7.3-4, 7.9: 3 idle\n");
    assert_contains(scenario, "Some jobs have other ids than in the real queue");
    assert_contains(printed("why mine.yaml 7.2"), "Some jobs have other ids");
}

static void a_machines_wrong_clock_does_not_age_its_job(void **state)
{
    (void)state;
    static const int SKEWS[] = {0, -5 * 3600, 24 * 3600};
    for (size_t i = 0; i < COUNT_OF(SKEWS); i++) {
        int started = 1700000000 + SKEWS[i];
        const char *scenario =
            with_slot(formatted(CLAIMED "JobStart = %d\nEnteredCurrentActivity = %d\n"
                                        "MyCurrentTime = %d\nLastHeardFrom = 1700007200\n",
                                started, started, started + 7200),
                      "");
        assert_contains(scenario, "start_time: 2023-11-15 00:13:20\n");
        assert_contains(scenario, "for: 2h}");
    }
}

static void dumps_of_different_moments_are_told(void **state)
{
    (void)state;
    scratch_write("queue", job_ad(1, 0, "ServerTime = 1700007200\n"));
    assert_lacks(with_slot("LastHeardFrom = 1700007000\n", "--queue queue"), "clocks");
    assert_contains(with_slot("LastHeardFrom = 1700000000\n", "--queue queue"),
                    "their clocks are 2h apart");
}

static void unlike_gpus_are_told(void **state)
{
    (void)state;
    const char *two = "MachineResources = \"Cpus Memory GPUs\"\nGPUs = 2\n"
                      "AvailableGPUs = { GPUs_GPU_a,GPUs_GPU_b }\n"
                      "GPUs_GPU_a = [ Capability = 8.0 ]\n";
    assert_contains(with_slot(formatted("%sGPUs_GPU_b = [ Capability = 6.1 ]\n", two), ""),
                    "The GPUs of e.x.org are unlike");
    assert_lacks(with_slot(formatted("%sGPUs_GPU_b = [ Capability = 8.0 ]\nGPUs_Capability = 8.0\n"
                                     "GPUs_GlobalMemoryMb = 40000\n",
                                     two),
                           ""),
                 "unlike");
}

static void a_flocked_pool_with_no_machines_is_told(void **state)
{
    (void)state;
    scratch_write("flock", "FLOCK_TO = cm.y.org\n");
    scratch_write("job.sub", "rank = Mips\nqueue\n");
    scratch_write("other", slot_ad("slot1@far.y.org", "COLLECTOR_HOST_STRING = \"cm.y.org\"\n"));
    const char *flags = "--submit ap.x.org:job.sub --config schedd:flock";
    with_slot("", flags);
    assert_contains(printed("why mine.yaml --json"),
                    "Jobs may also flock to cm.y.org, whose machines are not in the scenario");
    with_slot("", formatted("%s --status other", flags));
    assert_lacks(printed("why mine.yaml --json"), "may also flock");
}

static void an_attribute_that_is_left_out_is_told(void **state)
{
    (void)state;
    assert_contains(with_slot("Start = LoadAvg < 0.3\nLoadAvg = 0.9\n", ""),
                    "Expressions read LoadAvg.");
    scratch_write("queue", job_ad(1, 0, "CondorVersion = \"25\"\nCurrentTime = time()\n"));
    assert_lacks(with_slot("Start = Cpus > 1 && Owner != CondorVersion && CurrentTime > 0\n"
                           "CondorVersion = \"25\"\nCurrentTime = time()\n",
                           "--queue queue"),
                 "Expressions read");
}

static void a_replay_ends_at_the_dump_and_names_what_it_skips(void **state)
{
    (void)state;
    scratch_write("history", job_ad(1, 0, FINISHED "NumJobStarts = 3\n"));
    scratch_write("queue", job_ad(2, 0, "ServerTime = 1700003600\nDAGManJobId = 1\n"));
    const char *scenario = with_slot("", "--history history --queue queue");
    assert_contains(scenario, "\nuntil: 1h10m  #");
    assert_contains(scenario, "1 job had been held or evicted");
    assert_contains(scenario, "1 job still idle at the dump");
    assert_contains(scenario, "DAGs and max_idle");
    assert_lacks(with_slot("", "--history history"), "\nuntil:");
    assert_lacks(with_slot("", "--queue queue --steady"), "DAGs and max_idle");
}

static void an_idle_job_keeps_a_request_that_outgrew_its_last_slot(void **state)
{
    (void)state;
    scratch_write("queue", job_ad(1, 0,
                                  "RequestMemory = MemoryUsage * 2\nMemoryUsage = 2048\n"
                                  "MemoryProvisioned = 1024\n"));
    with_slot("", "--queue queue");
    assert_string_equal(printed("q mine.yaml -allusers -af RequestMemory"), "4096\n");
}

static void an_old_pool_gets_what_its_defaults_would_not_give(void **state)
{
    (void)state;
    scratch_write("queue", job_ad(1, 0, "RequestMemory = 128\n"));
    const char *old = with_slot("CondorVersion = \"$CondorVersion: 9.0.17 $\"\n", "--queue queue");
    assert_contains(old, "SLOT_TYPE_0_PARTITIONABLE = true\n");
    assert_contains(old, "request_memory = 128MB\n");
    assert_lacks(printed("why mine.yaml --json"), "static slot");
    assert_lacks(with_slot("CondorVersion = \"$CondorVersion: 25.7.2 $\"\n", "--queue queue"),
                 "SLOT_TYPE_0_PARTITIONABLE");
}

static void what_a_manager_has_beyond_the_model_is_told(void **state)
{
    (void)state;
    const char *negotiator = "\nMyType = \"Negotiator\"\nMachine = \"cm.x.org\"\nName = ";
    scratch_write("userprio", "Name1 = \"ana@x.org\"\nPriority1 = 500\nPriorityFactor1 = 1000\n"
                              "Ceiling1 = 4\nNumSubmittors = 1\n");
    scratch_write("queue", job_ad(1, 0, "User = \"ana@x.org\"\n"));
    scratch_write("dump", "# Configuration from machine: cm.x.org\n"
                          "DAEMON_LIST = COLLECTOR NEGOTIATOR\nCLAIM_WORKLIFE = 7\n");
    const char *scenario =
        with_slot(formatted("%s\"gpu@cm.x.org\"\n%s\"cpu@cm.x.org\"\n", negotiator, negotiator),
                  "--userprio userprio --queue queue --config dump");
    assert_contains(scenario, "One negotiator on cm.x.org stands for the several");
    assert_contains(scenario, "The floor or ceiling of ana@x.org makes no difference");
    assert_contains(scenario, "Machines have the default for CLAIM_WORKLIFE");
    assert_lacks(scenario, "CLAIM_WORKLIFE = 7");
}

static void addresses_and_logins_are_anonymized(void **state)
{
    (void)state;
    static const char *const SECRETS[] = {"128.105", "2001:db8", "172-31",
                                          "131\\",   "3c:ec",    "4711"};
    const char *scenario = with_slot(
        "Start = A != \"128.105.*\" && A != \"[2001:db8::7]\" && A != \"ip-172-31-4-9\" && "
        "!regexp(\"^131\\.225\\.\", A) && A != \"3c:ec:ef:01:02:03\" && Owner != \"ab4711\" && "
        "A != \"25.7.2\" && A != \"08:30:00\"\n",
        "--anonymize");
    for (size_t i = 0; i < COUNT_OF(SECRETS); i++) {
        assert_lacks(scenario, SECRETS[i]);
    }
    assert_contains(scenario, "\"25.7.2\"");
    assert_contains(scenario, "\"08:30:00\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_ids_are_told),
        cmocka_unit_test(a_machines_wrong_clock_does_not_age_its_job),
        cmocka_unit_test(dumps_of_different_moments_are_told),
        cmocka_unit_test(unlike_gpus_are_told),
        cmocka_unit_test(a_flocked_pool_with_no_machines_is_told),
        cmocka_unit_test(an_attribute_that_is_left_out_is_told),
        cmocka_unit_test(a_replay_ends_at_the_dump_and_names_what_it_skips),
        cmocka_unit_test(an_idle_job_keeps_a_request_that_outgrew_its_last_slot),
        cmocka_unit_test(an_old_pool_gets_what_its_defaults_would_not_give),
        cmocka_unit_test(what_a_manager_has_beyond_the_model_is_told),
        cmocka_unit_test(addresses_and_logins_are_anonymized),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
