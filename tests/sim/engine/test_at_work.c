/* A pool that is already at work: running jobs, lasting queues, transfers and priorities. */
#include "tests/support/runs.h"

#define EXEC "  - {name: exec.example, realm: A, daemons: [startd], cpus: 2"

static const char FLOCKED[] =
    "until: 20m\n"
    "realms:\n"
    "  A: {config: \"CONDOR_HOST = cm.a\\nFLOCK_TO = cm.b\"}\n"
    "  B: {config: \"CONDOR_HOST = cm.b\\nFLOCK_FROM = submit.a\"}\n"
    "links: [{between: [A, B], latency: 40ms, bandwidth: 10MB/s}]\n"
    "priorities: [{pool: cm.b, submitter: ana, real: 40}]\n"
    "hosts:\n"
    "  - {name: cm.a, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: cm.b, realm: B, daemons: [collector, negotiator]}\n"
    "  - {name: submit.a, realm: A, daemons: [schedd]}\n"
    "  - {name: [alpha.a, \"n{1..2}.a\"], realm: A, daemons: [startd], cpus: 2}\n"
    "  - {name: far.b, realm: B, daemons: [startd], cpus: 2, mips: 30000,\n"
    "     config: \"use FEATURE : StaticSlots\"}\n"
    "jobs:\n"
    "  - cluster: 45000000\n"
    "    owner: ana\n"
    "    runtime: 15m\n"
    "    transfer: 600MB\n"
    "    running:\n"
    "      - {host: [alpha.a, \"n{1..2}.a\"], jobs: 2, for: 1m..2m}\n"
    "      - {host: far.b, slot: 2, for: 10m}\n"
    "    submit: \"rank = mips\\nshould_transfer_files = yes\\nqueue 9\"\n"
    "  - {at: 10m, owner: bo, runtime: 1m..3m, keep_idle: 3, submit: queue}\n";

static void running_jobs_hold_their_slots_for_what_is_left(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(
        ONE_POOL EXEC "}\njobs:\n"
                      "  - {runtime: 190m, running: {host: exec, for: 3h}, submit: queue 2}\n"
                      "  - {owner: bo, runtime: 1m, submit: queue}\n"));
    assert_int_equal(count_runs(result, 0, "via", "already-running"), 2);
    assert_between(number_at(result, "jobs.0.runs.0.start"), -10800, -10800);
    assert_between(number_at(result, "jobs.0.runs.0.end"), 600, 610);
    assert_string_equal(text_at(result, "jobs.1.runs.0.slot"), "slot1_2@exec.example");
    assert_between(number_at(result, "jobs.2.runs.0.start"), 600, 680);
}

static void a_flocked_claim_on_a_static_slot_is_reused(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(FLOCKED));
    assert_int_equal(count_runs(result, 0, "via", "already-running"), 7);
    assert_string_equal(text_at(result, "jobs.6.id"), "45000000.6");
    assert_string_equal(text_at(result, "jobs.6.runs.0.slot"), "slot2@far.b");
    assert_string_equal(text_at(result, "jobs.6.runs.0.pool"), "cm.b");
    assert_between(number_at(result, "jobs.0.runs.0.start"), -120, -60);
    /* The flock level is up already, so the idle job goes abroad in the first cycle. */
    assert_string_equal(text_at(result, "jobs.7.runs.0.slot"), "slot1@far.b");
    assert_between(number_at(result, "jobs.7.runs.0.start"), 60, 75);
    assert_string_equal(text_at(result, "jobs.8.runs.0.via"), "reused");
    assert_between(number_at(result, "jobs.8.runs.0.start"), 360, 370);
    assert_string_equal(text_at(result, "jobs.9.id"), "45000001.0");
}

static void both_drivers_give_one_trace(void **state)
{
    (void)state;
    const char *path = scenario_file(FLOCKED);
    const char *crash = "30s crash submit.a";
    const char *start = "2m start submit.a";
    struct outcome direct =
        FLOCKSIM("run", path, "--event", crash, "--event", start, "--trace", "-", "--in-process");
    struct outcome apart =
        FLOCKSIM("run", path, "--event", crash, "--event", start, "--trace", "-");
    assert_status(apart, 0);
    assert_contains(direct.output, "TransferStarted");
    assert_true(strcmp(direct.output, apart.output) == 0);
}

static void a_restarted_schedd_finds_its_old_jobs(void **state)
{
    (void)state;
    json_t *result = RUN(
        scenario_file(ONE_POOL EXEC
                      "}\njobs: [{runtime: 4h, running: {host: exec, for: 3h}, submit: queue}]\n"),
        "--event", "0s crash submit", "--event", "5m start submit");
    assert_int_equal(count_runs(result, 0, NULL, NULL), 1);
    assert_string_equal(text_at(result, "jobs.0.status"), "completed");
}

static void age_counts_for_the_worklife(void **state)
{
    (void)state;
    const char *old = ONE_POOL EXEC "}\njobs:\n"
                                    "  - runtime: [22m, 1m]\n"
                                    "    running: [{host: exec, for: 21m}]\n"
                                    "    submit: \"request_cpus = 2\\nqueue 2\"\n";
    assert_string_equal(text_at(RUN(scenario_file(old)), "jobs.1.runs.0.via"), "negotiated");
    const char *young = replaced(replaced(old, "22m", "2m"), "21m", "1m");
    assert_string_equal(text_at(RUN(scenario_file(young)), "jobs.1.runs.0.via"), "reused");
}

static void age_counts_for_retirement_and_lost_work(void **state)
{
    (void)state;
    json_t *result = RUN(
        scenario_file(ONE_POOL EXEC
                      "}\njobs: [{runtime: 9h, running: {host: exec, for: 3h}, submit: queue}]\n"),
        "--until", "1h", "--set", "PREEMPT=true", "--set", "MaxJobRetirementTime=3*3600+1200",
        "--set", "MachineMaxVacateTime=0");
    assert_string_equal(text_at(result, "jobs.0.runs.0.outcome"), "evicted");
    assert_between(number_at(result, "jobs.0.runs.0.end"), 1200, 1215);
    assert_between(number_at(result, "jobs.0.runs.0.lost_core_seconds"), 12000, 12015);
}

static void nothing_happens_to_a_running_job_before_time_0(void **state)
{
    (void)state;
    json_t *result = RUN(
        scenario_file(ONE_POOL EXEC
                      "}\njobs: [{runtime: 9h, running: {host: exec, for: 3h}, submit: queue}]\n"),
        "--until", "1m", "--set", "PREEMPT=true", "--set", "START=false");
    assert_between(number_at(result, "jobs.0.runs.0.end"), 0, 5);
}

/* Both want the core that cy gives up. Only ana's two running jobs tell them apart. */
static void running_jobs_use_up_their_owner_s_share(void **state)
{
    (void)state;
    json_t *result =
        RUN(scenario_file(
                ONE_POOL
                "  - {name: exec.example, realm: A, daemons: [startd], cpus: 3}\n"
                "jobs:\n"
                "  - {owner: ana, runtime: 9h, running: {host: exec, jobs: 2}, submit: queue 3}\n"
                "  - {owner: bo, runtime: 9h, submit: queue}\n"
                "  - {owner: cy, runtime: 5m, running: {host: exec}, submit: queue}\n"),
            "--until", "15m");
    assert_string_equal(text_at(result, "jobs.2.status"), "idle");
    assert_string_equal(text_at(result, "jobs.3.status"), "running");
}

static void a_job_that_does_not_fit_is_refused_with_its_place(void **state)
{
    (void)state;
    const char *text = ONE_POOL EXEC "}\njobs:\n  - runtime: 1h\n    running: {host: exec}\n"
                                     "    submit: \"request_memory = 10GB\\nqueue 2\"\n";
    const char *const commands[] = {"run", "why"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = FLOCKSIM(commands[i], scenario_file(text));
        assert_status(outcome, 2);
        assert_contains(outcome.errors, ":11:21: error: job 1.1 cannot be running on exec.example: "
                                        "its RequestMemory is 10240, and slot 1 has 6144 of 16384");
    }
    assert_contains(FLOCKSIM("check", scenario_file(text)).output, "cannot be running");
    assert_contains(
        FLOCKSIM("run", scenario_file(replaced(text, "exec}", "exec, slot: 2}"))).errors,
        "its last slot is slot 1");
}

static size_t count_idle(json_t *result, int batch)
{
    size_t count = 0;
    size_t index = 0;
    json_t *job = NULL;
    json_array_foreach (member(result, "jobs"), index, job) {
        count += number_at(job, "batch") == batch && strcmp(text_at(job, "status"), "idle") == 0;
    }
    return count;
}

static void keep_idle_keeps_each_batch_s_queue_as_deep(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL EXEC "}\njobs:\n"
                      "  - {owner: ana, runtime: 5m, keep_idle: 7, submit: queue}\n"
                      "  - {owner: bo, runtime: 5m, keep_idle: 2, at: 1m, submit: queue 2}\n"
                      "  - {owner: cy, runtime: 5m, at: 9h, submit: queue 2}\n");
    json_t *result = RUN(path, "--until", "3h");
    assert_int_equal(count_idle(result, 0), 7);
    assert_int_equal(count_idle(result, 1), 2);
    assert_int_equal(count_idle(result, 2), 0);
    assert_between((double)count_runs(result, ANY_BATCH, NULL, NULL), 64, 72);
    assert_between((double)count_runs(result, 1, NULL, NULL), 20, 40);
    assert_contains(FLOCKSIM("run", path).errors, "\"keep_idle\" needs \"until\"");
}

static void held_jobs_are_not_topped_up_for_ever(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(
        ONE_POOL EXEC
        "}\nuntil: 1h\njobs: [{runtime: 5m, keep_idle: 4, submit: \"hold = true\\nqueue\"}]\n"));
    assert_int_equal(json_array_size(member(result, "jobs")), 4);
}

static void a_transfer_takes_time_only_across_its_link(void **state)
{
    (void)state;
    const char *text = ONE_POOL "  - {name: near.example, realm: A, daemons: [startd], cpus: 1}\n"
                                "  - {name: far.example, realm: B, daemons: [startd], cpus: 1}\n"
                                "links: [{between: [A, B], bandwidth: 1MB/s}]\n"
                                "jobs: [{runtime: 1m, transfer: 7200MB, submit: "
                                "\"should_transfer_files=yes\\nqueue 2\"}]\n";
    json_t *result = RUN(scenario_file(text));
    assert_between(number_at(runs_where(result, 0, "realm", "A"), "0.start"), 0, 30);
    assert_between(number_at(runs_where(result, 0, "realm", "B"), "0.start"), 7200, 7230);
    assert_int_equal(count_runs(result, 0, "outcome", "completed"), 2);
    result = RUN(scenario_file(replaced(text, "1MB/s", "1 Gbit/s")));
    assert_between(number_at(runs_where(result, 0, "realm", "B"), "0.start"), 60, 90);
}

static void priorities_decide_the_shares(void **state)
{
    (void)state;
    const char *text =
        ONE_POOL "  - {name: \"exec{1..12}.example\", realm: A, daemons: [startd], cpus: 1}\n"
                 "until: 8m\nconfig: SUBMIT_SEND_RESCHEDULE = false\n"
                 "priorities:\n"
                 "  - {pool: cm.example, submitter: ana@submit.example, real: 30}\n"
                 "  - {submitter: bo, real: 10, factor: 1000}\n"
                 "jobs:\n"
                 "  - {owner: ana, runtime: 9h, submit: queue 20}\n"
                 "  - {owner: bo, runtime: 9h, submit: queue 20}\n";
    assert_int_equal(count_runs(RUN(scenario_file(text)), 0, NULL, NULL), 3);
    json_t *result = RUN(scenario_file(replaced(text, "factor: 1000", "factor: 9000")));
    assert_int_equal(count_runs(result, 0, NULL, NULL), 9);
}

static void lists_give_each_job_its_time_and_runtime(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(
        ONE_POOL EXEC "}\njobs: [{at: [0s, 1h, 2h], runtime: [10m, 20m], submit: queue}]\n"));
    const double runtimes[] = {600, 1200, 600};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        json_t *job = member(result, formatted("jobs.%zu", i));
        assert_between(number_at(job, "submitted"), 3600.0 * (double)i, 3600.0 * (double)i);
        assert_between(number_at(job, "runs.0.end") - number_at(job, "runs.0.start"), runtimes[i],
                       runtimes[i] + 5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(running_jobs_hold_their_slots_for_what_is_left),
        cmocka_unit_test(a_flocked_claim_on_a_static_slot_is_reused),
        cmocka_unit_test(both_drivers_give_one_trace),
        cmocka_unit_test(a_restarted_schedd_finds_its_old_jobs),
        cmocka_unit_test(age_counts_for_the_worklife),
        cmocka_unit_test(age_counts_for_retirement_and_lost_work),
        cmocka_unit_test(nothing_happens_to_a_running_job_before_time_0),
        cmocka_unit_test(running_jobs_use_up_their_owner_s_share),
        cmocka_unit_test(a_job_that_does_not_fit_is_refused_with_its_place),
        cmocka_unit_test(keep_idle_keeps_each_batch_s_queue_as_deep),
        cmocka_unit_test(held_jobs_are_not_topped_up_for_ever),
        cmocka_unit_test(a_transfer_takes_time_only_across_its_link),
        cmocka_unit_test(priorities_decide_the_shares),
        cmocka_unit_test(lists_give_each_job_its_time_and_runtime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
