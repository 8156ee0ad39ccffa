/* A sweep as HTCondor jobs. They are run here by hand, as an execute machine would run them. */
#include "sample.h"

/* The value of a command in the submit description, for one run. */
static const char *command_for(const char *description, const char *name, int run)
{
    const char *line = strstr(description, formatted("\n%s = ", name));
    assert_non_null(line);
    const char *start = line + strlen(name) + strlen("\n = ");
    const char *value = formatted("%.*s", (int)strcspn(start, "\n"), start);
    return strstr(value, "$(run)") ? replaced(value, "$(run)", formatted("%d", run)) : value;
}

/* In an empty folder, with only what the description transfers, and none of our environment. */
static int run_job(const char *folder, int run)
{
    const char *description = read_file(formatted("%s/sweep.sub", folder));
    const char *executable = command_for(description, "executable", run);
    const char *inputs = replaced(command_for(description, "transfer_input_files", run), ",", "");
    return shell(formatted("rm -rf sandbox && mkdir sandbox && cd %s && "
                           "cp -rl %s %s ../sandbox && cd ../sandbox || exit 99\n"
                           "env -i ./%s %s; status=$?; cp %s ../%s && exit $status",
                           folder, executable, inputs, executable,
                           command_for(description, "arguments", run),
                           command_for(description, "transfer_output_files", run), folder));
}

static void jobs_run_by_hand_give_the_table_of_the_local_sweep(void **state)
{
    (void)state;
    const char *site = write_site();
    struct outcome local = FLOCKSIM("sweep", site, VARIED, "--csv", "local.csv");
    assert_status(local, 0);
    const char *local_json = FLOCKSIM("sweep", site, VARIED, "--json").output;
    json_t *written = outcome_json(FLOCKSIM("sweep", site, VARIED, "--htcondor", "jobs", "--json"));
    assert_int_equal(number_at(written, "jobs"), VARIED_RUNS);
    assert_contains(read_file("jobs/sweep.sub"), "queue run in (\n  1 2 3 4 5 6 7 8\n)\n");

    assert_int_equal(shell("rm -r site && mv jobs moved"), 0);
    for (int run = 1; run <= VARIED_RUNS; run++) {
        assert_int_equal(run_job("moved", run), 0);
    }
    struct outcome collected = FLOCKSIM("sweep", "--collect", "moved", "--csv", "collected.csv");
    assert_status(collected, 0);
    assert_string_equal(collected.output, local.output);
    assert_string_equal(collected.errors, local.errors);
    assert_string_equal(read_file("collected.csv"), read_file("local.csv"));
    assert_string_equal(FLOCKSIM("sweep", "--collect", "moved", "--json").output, local_json);
}

static void a_job_uses_no_library_of_the_machine(void **state)
{
    (void)state;
    assert_status(FLOCKSIM("sweep", write_site(), "--seeds", "1", "--htcondor", "bare"), 0);
    assert_int_equal(shell("cd bare && sed 's/--library-path/--list &/; /sweep --results/d' "
                           "sweep.sh | sh > ../libraries"),
                     0);
    assert_contains(read_file("libraries"), "program/libc.so");
    assert_lacks(read_file("libraries"), "=> /");
}

static void missing_runs_are_named_and_can_be_submitted_again(void **state)
{
    (void)state;
    const char *site = write_site();
    assert_status(FLOCKSIM("sweep", site, VARIED, "--htcondor", "some"), 0);
    assert_int_equal(run_job("some", 1), 0);
    assert_int_equal(run_job("some", 4), 0);
    struct outcome collected =
        FLOCKSIM("sweep", site, VARIED, "--collect", "some", "--csv", "a.csv");
    assert_status(collected, 1);
    assert_contains(collected.errors,
                    "run 7 (NEGOTIATOR_DEPTH_FIRST=true, request_cpus=2, seed 1) is missing");
    assert_lacks(collected.errors, "run 4 ");
    assert_contains(collected.errors, "no result for 6 of 8 runs");
    assert_contains(collected.output, "1 of 2");
    assert_contains(read_file("a.csv"), "\n2,false,1,2,missing,,,");

    assert_contains(FLOCKSIM("sweep", "--htcondor", "some").output, "6 jobs");
    assert_contains(read_file("some/sweep.sub"), "(\n  2 3 5 6 7 8\n)");
    struct outcome other = FLOCKSIM("sweep", site, "--seeds", "3", "--collect", "some");
    assert_status(other, 2);
    assert_contains(other.errors, "other flags");
    assert_status(FLOCKSIM("sweep", "two-countries", "--collect", "some"), 2);
    assert_status(FLOCKSIM("sweep", site, "--seeds", "3", "--htcondor", "some"), 2);
    assert_status(FLOCKSIM("sweep", "--results", "some"), 0);
    assert_status(FLOCKSIM("sweep", site, "--collect", "some"), 0);
}

static void many_missing_runs_are_all_numbered(void **state)
{
    (void)state;
    assert_status(
        FLOCKSIM("sweep", write_site(), "--seeds", "40", "--results", "few", "--only", "22"), 0);
    assert_contains(FLOCKSIM("sweep", "--collect", "few").errors, "also missing: runs 21, 23-40\n");
}

static void files_of_the_user_are_not_overwritten(void **state)
{
    (void)state;
    scratch_write("mine/sweep.sub", "queue\n");
    assert_status(FLOCKSIM("sweep", write_site(), "--htcondor", "mine"), 2);
    assert_string_equal(read_file("mine/sweep.sub"), "queue\n");
    assert_false(scratch_has("mine/plan.json"));
}

static const char ODD_SETTING[] = "NOTE='\"; `touch odd` \\ \xff %41 $(DOLLAR)";

static void odd_text_reaches_the_job_whole_and_stays_out_of_the_description(void **state)
{
    (void)state;
    assert_status(FLOCKSIM("sweep", write_site(), "--seeds", "1", "--htcondor", "plain"), 0);
    assert_status(
        FLOCKSIM("sweep", write_site(), "--seeds", "1", "--vary", ODD_SETTING, "--htcondor", "odd"),
        0);
    assert_string_equal(read_file("odd/sweep.sub"), read_file("plain/sweep.sub"));
    assert_string_equal(read_file("odd/sweep.sh"), read_file("plain/sweep.sh"));
    assert_int_equal(run_job("odd", 1), 0);
    assert_string_equal(
        FLOCKSIM("sweep", "--collect", "odd").output,
        FLOCKSIM("sweep", "site/pool.yaml", "--seeds", "1", "--vary", ODD_SETTING).output);
}

static void the_description_passes_a_dry_run_of_the_real_condor_submit(void **state)
{
    (void)state;
    if (shell("command -v condor_submit > /dev/null") != 0) {
        print_message("Skipped: there is no condor_submit on the PATH.\n");
        skip();
    }
    assert_status(FLOCKSIM("sweep", write_site(), VARIED, "--htcondor", "real"), 0);
    assert_int_equal(shell("cd real && CONDOR_CONFIG=/dev/null "
                           "condor_submit -dry-run ../ads sweep.sub > ../said 2>&1"),
                     0);
    assert_contains(read_file("said"), "8 job(s) dry-run");
    assert_lacks(read_file("said"), "WARNING");
    assert_contains(read_file("ads"), "TransferInput=\"plan.json,program\"");
    for (int run = 1; run <= VARIED_RUNS; run++) {
        assert_contains(read_file("ads"), formatted("Args=\"%d\"", run));
        assert_contains(read_file("ads"), formatted("TransferOutput=\"run-%d.json\"", run));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_run_by_hand_give_the_table_of_the_local_sweep),
        cmocka_unit_test(a_job_uses_no_library_of_the_machine),
        cmocka_unit_test(missing_runs_are_named_and_can_be_submitted_again),
        cmocka_unit_test(many_missing_runs_are_all_numbered),
        cmocka_unit_test(files_of_the_user_are_not_overwritten),
        cmocka_unit_test(odd_text_reaches_the_job_whole_and_stays_out_of_the_description),
        cmocka_unit_test(the_description_passes_a_dry_run_of_the_real_condor_submit),
    };
    return cmocka_run_group_tests(tests, use_scratch_cache, NULL);
}
