/* From queues, histories, submit files and traces to batches. */
#include "importing.h"

static int write_pool(void **state)
{
    (void)state;
    scratch_write("pool",
                  slot_ad("slot1@e.x.org", "OpSys = \"LINUX\"\nLastHeardFrom = 1700007200\n"));
    return 0;
}

static void jobs_that_cannot_be_played_are_reported(void **state)
{
    (void)state;
    scratch_write("queue",
                  formatted("-- Schedd: ap.x.org : <10.0.0.1:9618?...\n%s%s%s%s%s",
                            job_ad(1, 0, "JobUniverse = 7\n"), job_ad(2, 0, "JobUniverse = 11\n"),
                            job_ad(3, 0, "JobStatus = 5\n"),
                            job_ad(4, 0, "JobStatus = 2\nRemoteHost = \"slot1@gone.x.org\"\n"),
                            job_ad(5, 0, "")));
    scratch_write("grid.sub", "universe = grid\ngrid_resource = batch slurm\nqueue 2\n");
    assert_contains(printed("import --status pool --queue queue --submit grid.sub -o mine.yaml"),
                    "Ignored\n  1 job of the scheduler universe, which is not modelled\n"
                    "  1 job of the parallel universe, which is not modelled\n  1 job on hold\n"
                    "  1 job running on a slot that no --status dump has\n"
                    "  2 jobs of the grid universe, which is not modelled\n");
    assert_string_equal(printed("q mine.yaml -allusers -af ClusterId"), "5\n");
}

static void running_jobs_stay_and_the_queue_stays_deep(void **state)
{
    (void)state;
    const char *size =
        "RequestCpus = 8\nRequestMemory = ifThenElse(MemoryUsage =!= undefined,MemoryUsage,1000)\n";
    const char *running = formatted(
        "%sJobStatus = 2\nRemoteHost = \"slot1_1@e.x.org\"\nJobCurrentStartDate = 1700000000\n"
        "MemoryUsage = 9000\nMemoryProvisioned = 1024\n",
        size);
    scratch_write("queue", formatted("%s%s%s", job_ad(9, 0, running), job_ad(9, 1, size),
                                     job_ad(9, 2, size)));
    const char *scenario = imported("--status pool --queue queue");
    assert_contains(
        scenario,
        "cluster: 9\n    runtime: 5h  # assumed\n    running:\n      - {host: e.x.org, for: 2h}\n"
        "    submit: |\n      request_cpus = 8\n      request_memory = 1GB\n      queue 3\n");
    imported("--status pool --queue queue --steady");
    assert_string_equal(printed("q mine.yaml --at 19h -allusers -af JobStatus"), "2\n1\n1\n");
}

static void a_machine_full_to_its_last_megabyte_starts(void **state)
{
    (void)state;
    const char *busy =
        "PartitionableSlot = false\nDynamicSlot = true\nState = \"Claimed\"\nCpus = 1\n";
    scratch_write("full",
                  formatted("%s%s%s",
                            slot_ad("slot1@e.x.org", "TotalSlotCpus = 8\nTotalSlotMemory = 1224\n"),
                            slot_ad("slot1_1@e.x.org",
                                    formatted("%sMemory = 1024\nRemoteUser = \"zoe@x\"\n", busy)),
                            slot_ad("slot1_2@e.x.org",
                                    formatted("%sMemory = 200\nRemoteUser = \"abe@x\"\n", busy))));
    imported("--status full");
    assert_contains(printed("run mine.yaml --in-process"), "of 2 jobs: 2 completed");
}

static void only_what_the_user_wrote_is_required(void **state)
{
    (void)state;
    const char *added =
        "(TARGET.Arch == \"X86_64\") && (TARGET.Disk >= RequestDisk) && (TARGET.HasFileTransfer)";
    scratch_write(
        "queue",
        formatted(
            "%s%s",
            job_ad(1, 0,
                   formatted("Requirements = (A || Wanted) && %s && (TARGET.OpSys == \"LINUX\")\n"
                             "ShouldTransferFiles = \"YES\"\nWanted = 3\nSeed = 17\n",
                             added)),
            job_ad(2, 0, "Requirements = TARGET.Arch == \"X86_64\"\n")));
    const char *scenario = imported("--status pool --queue queue");
    assert_contains(scenario, "|\n      requirements = A || Wanted\n      should_transfer_files = "
                              "YES\n      +Wanted = 3\n      queue 1\n");
    assert_contains(scenario, "requirements = isString(TARGET.OpSys)\n");
}

static void a_long_history_folds_and_keeps_its_times(void **state)
{
    (void)state;
    struct text history = {0};
    for (int i = 150; i > 0; i--) {
        const char *more = formatted("JobStatus = 4\nQDate = %d\nRemoteWallClockTime = %d\n"
                                     "LastRemoteHost = \"slot1_1@e.x.org\"\n*** Offset = 0",
                                     1700000000 + 40 * i, 10 * i);
        text_append(&history, job_ad(i, 0, more));
    }
    text_append(&history, job_ad(151, 0, "JobStatus = 3\n"));
    scratch_write("history", history.bytes);
    text_free(&history);
    assert_contains(printed("import --status pool --history history -o mine.yaml"),
                    "1 job removed without ever running");
    assert_contains(read_file("mine.yaml"), "5.0, 6.0 and more: 150 finished\n  - schedd");
    json_t *last = json_array_get(
        json_object_get(parse_json(printed("run mine.yaml --json --in-process")), "jobs"), 149);
    json_t *run = json_array_get(json_object_get(last, "runs"), 0);
    assert_int_equal((int)json_number_value(json_object_get(last, "submitted")), 149 * 40);
    assert_in_range((int)(json_number_value(json_object_get(run, "end")) -
                          json_number_value(json_object_get(run, "start"))),
                    1500, 1505);
}

static void a_submit_file_is_read_under_its_hosts_configuration(void **state)
{
    (void)state;
    scratch_write("work/sizes", "1G\n2G\n");
    scratch_write(
        "work/job.sub",
        "rank = Mips\nrequest_memory = $(size)\narguments = $(Process)\nqueue 2 size from sizes\n");
    scratch_write("site", "APPEND_RANK = Memory\nJOB_TRANSFORM_NAMES = Tag\nLABEL = 7\n"
                          "JOB_TRANSFORM_Tag @=end\n\tSET Tag $(LABEL)\n\tSET Other 1\n@end\n");
    imported("--status pool --submit ap.x.org:work/job.sub --config site");
    assert_string_equal(printed("q mine.yaml --at 1m -allusers -af:r RequestMemory Rank Tag"),
                        "1024 (Mips) + (Memory) 7\n1024 (Mips) + (Memory) 7\n2048 (Mips) + "
                        "(Memory) 7\n2048 (Mips) + (Memory) 7\n");
    scratch_write("job.sub", "queue item from missing\n");
    assert_refused("--status pool --submit job.sub", "job.sub:1:1: error: no items to queue");
}

static void a_trace_becomes_jobs(void **state)
{
    (void)state;
    scratch_write("trace", "; Version: 2.2\r\n"
                           "1 100 5 300 4 -1 -1 4 600 262144 1 7 1 -1 1 1 -1 -1\r\n"
                           "2 160 0 50 2 -1 -1 -1 -1 -1 1 8 1 -1 1 1 -1 -1\r\n"
                           "3 170 0 50 64 -1 -1 64 -1 -1 1 8 1 -1 1 1 -1 -1\r\n"
                           "4 180 0 -1 1 -1 -1 1 -1 -1 5 8 1 -1 1 1 -1 -1");
    const char *report = printed("import --status pool --swf trace -o mine.yaml");
    assert_contains(report, "1 job of a trace too large for any one slot");
    assert_contains(report, "1 job of a trace with no time of submission or no run time");
    assert_contains(read_file("mine.yaml"), "owner: user7\n    runtime: 5m\n    submit: |\n      "
                                            "request_cpus = 4\n      request_memory = 1GB\n");
    assert_contains(read_file("mine.yaml"), "owner: user8\n    at: 1m\n    runtime: 50s\n");
    scratch_write("trace", "; A comment\n1 100 5 300\n");
    assert_refused("--status pool --swf trace", "trace:2: error: this line has 4 fields, not 18");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_that_cannot_be_played_are_reported),
        cmocka_unit_test(running_jobs_stay_and_the_queue_stays_deep),
        cmocka_unit_test(a_machine_full_to_its_last_megabyte_starts),
        cmocka_unit_test(only_what_the_user_wrote_is_required),
        cmocka_unit_test(a_long_history_folds_and_keeps_its_times),
        cmocka_unit_test(a_submit_file_is_read_under_its_hosts_configuration),
        cmocka_unit_test(a_trace_becomes_jobs),
    };
    return cmocka_run_group_tests(tests, write_pool, NULL);
}
