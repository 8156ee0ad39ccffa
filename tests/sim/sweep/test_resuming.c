/* Sweeps that are interrupted, that lose a run, or that find results already there. */
#include "sample.h"

#include <errno.h>
#include <signal.h>

/* The first run starts no job, and ends at once. The second has years of work. */
static pid_t start_uneven_sweep(void)
{
    const char *site = write_site();
    scratch_write("site/local.conf", "PREEMPT = random(2) > 5\n");
    scratch_write("site/job.sub", "request_cpus = 8\nqueue 2000\n");
    scratch_write(site, replaced(replaced(read_file(site), "until: 20m\n", ""), "1m..3m", "20h"));
    signal(SIGINT, SIG_DFL); /* A shell starts its background jobs with it ignored. */
    return flocksim_start((const char *const[]){"sweep", site, "--vary", "START=false", "--vary",
                                                "START=true", "--seeds", "1", "--processes", "1",
                                                NULL});
}

/* The process that plays the second run. */
static pid_t await_long_run(pid_t sweep)
{
    for (int tries = 0; tries < 3000; tries++) {
        if (shell("test -e cache/flocksim/*/run-1.json") == 0) {
            const char *children = read_file(formatted("/proc/%d/task/%d/children", sweep, sweep));
            if (*children) {
                return (pid_t)strtol(children, NULL, 10);
            }
        }
        usleep(20 * 1000);
    }
    kill(sweep, SIGKILL);
    fail_msg("the second run never started");
    return sweep;
}

static void an_interrupt_ends_every_process_and_keeps_what_was_played(void **state)
{
    (void)state;
    assert_int_equal(shell("rm -rf cache"), 0);
    pid_t sweep = start_uneven_sweep();
    pid_t worker = await_long_run(sweep);
    kill(-sweep, SIGINT); /* As Ctrl-C does. */
    struct outcome first = flocksim_wait(sweep);
    assert_status(first, 128 + SIGINT);
    assert_string_equal(first.output, "");
    assert_contains(first.errors, "interrupted after 1 of 2 runs. The same command resumes it.");
    assert_true(kill(worker, 0) != 0 && errno == ESRCH);

    sweep = start_uneven_sweep();
    worker = await_long_run(sweep);
    kill(sweep, SIGTERM);
    struct outcome second = flocksim_wait(sweep);
    assert_status(second, 128 + SIGTERM);
    assert_contains(second.errors, "resuming, with 1 of 2 runs already played");
    assert_true(kill(worker, 0) != 0 && errno == ESRCH);
}

static void a_run_that_dies_is_reported_and_then_played_again(void **state)
{
    (void)state;
    assert_int_equal(shell("rm -rf cache"), 0);
    for (int attempt = 0; attempt < 2; attempt++) {
        pid_t sweep = start_uneven_sweep();
        kill(await_long_run(sweep), SIGKILL);
        struct outcome outcome = flocksim_wait(sweep);
        assert_status(outcome, 3);
        assert_contains(outcome.output, "false  1 of 1  0");
        assert_contains(outcome.output, "0 of 1  -");
        assert_contains(outcome.errors, "run 2 (START=true, seed 1) failed: its process "
                                        "was ended by signal 9");
    }
}

static void only_the_missing_and_the_damaged_are_played_again(void **state)
{
    (void)state;
    const char *site = write_site();
    struct outcome whole = FLOCKSIM("sweep", site, VARIED, "--results", "kept");
    assert_status(whole, 0);
    assert_int_equal(shell("cd kept && rm run-2.json && truncate -s 100 run-5.json && "
                           "cp run-1.json run-8.json && ln run-3.json ../third"),
                     0);
    struct outcome resumed = FLOCKSIM("sweep", site, VARIED, "--results", "kept");
    assert_status(resumed, 0);
    assert_contains(resumed.errors, "5 of 8 runs already played");
    assert_contains(resumed.errors, "the result of run 5 is damaged");
    assert_contains(resumed.errors, "this is not the result of run 8");
    assert_string_equal(resumed.output, whole.output);
    assert_int_equal(shell("test third -ef kept/run-3.json && rm -r site kept/run-4.json"), 0);
    assert_string_equal(FLOCKSIM("sweep", "--results", "kept").output, whole.output);
}

static void assert_refused(struct outcome outcome, const char *reason)
{
    assert_status(outcome, 2);
    assert_contains(outcome.errors, reason);
}

#define SWEEP_INTO_OLD(...) FLOCKSIM("sweep", "site/pool.yaml", "--results", "old", __VA_ARGS__)

static void results_of_anything_else_are_refused(void **state)
{
    (void)state;
    const char *site = write_site();
    assert_status(SWEEP_INTO_OLD("--seeds", "1"), 0);
    assert_refused(SWEEP_INTO_OLD("--seeds", "1", "--until", "5m"), "other flags");
    assert_refused(SWEEP_INTO_OLD("--seeds", "1", "--seed", "2"), "other flags");

    static const char *const CHANGES[][2] = {
        {"site/local.conf", "START = false\n"},
        {"site/config.d/20-new", "START = false\n"},
        {"site/config.d/absent.conf", ""},
        {"site/data/c.in", ""},
        {"site/items", "1\n"},
    };
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        scratch_write(CHANGES[i][0], CHANGES[i][1]);
        assert_refused(SWEEP_INTO_OLD("--seeds", "1"), "the files that the scenario reads");
        write_site();
    }
    scratch_write(site, replaced(read_file(site), "cpus: 4", "cpus: 5"));
    assert_refused(SWEEP_INTO_OLD("--seeds", "1"), "another scenario");
    write_site();
    assert_contains(SWEEP_INTO_OLD("--seeds", "1").errors, "1 of 1 run already played");

    scratch_write("old/plan.json",
                  replaced(read_file("old/plan.json"), "\"checksum\": \"", "\"checksum\": \"0"));
    assert_refused(SWEEP_INTO_OLD("--seeds", "1"), "another build of flocksim");
    assert_refused(FLOCKSIM("sweep", "--results", "old"), "another build of flocksim");
    scratch_write("old/plan.json", "{\"mine\": true}");
    assert_refused(SWEEP_INTO_OLD("--seeds", "1"), "is not the plan of a sweep");
    assert_refused(FLOCKSIM("sweep", "--collect", "old"), "is not the plan of a sweep");
    assert_string_equal(read_file("old/plan.json"), "{\"mine\": true}");
}

static void a_cache_that_cannot_be_written_costs_only_the_resuming(void **state)
{
    setenv("XDG_CACHE_HOME", scratch_write("a-file", ""), true);
    struct outcome outcome = FLOCKSIM("sweep", write_site(), "--seeds", "1");
    use_scratch_cache(state);
    assert_status(outcome, 0);
    assert_contains(outcome.errors, "it cannot resume");
    assert_contains(outcome.output, "Completed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupt_ends_every_process_and_keeps_what_was_played),
        cmocka_unit_test(a_run_that_dies_is_reported_and_then_played_again),
        cmocka_unit_test(only_the_missing_and_the_damaged_are_played_again),
        cmocka_unit_test(results_of_anything_else_are_refused),
        cmocka_unit_test(a_cache_that_cannot_be_written_costs_only_the_resuming),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
