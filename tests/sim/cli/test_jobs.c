/* `flocksim jobs` as a person reads it. */
#include "tests/support/testing.h"

static void each_clause_has_its_source(void **state)
{
    (void)state;
    scratch_write("a.sub", "executable = a\nrequirements = Mips > 1\nrequest_cpus = 2\nqueue\n");
    scratch_write("one.config", "APPEND_REQUIREMENTS = Old\n");
    scratch_write("two.config", "\nAPPEND_REQUIREMENTS = Healthy\n");
    struct outcome outcome =
        FLOCKSIM("jobs", "a.sub", "--config", "one.config", "--config", "two.config");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "    (Mips > 1)\n        yours: ");
    assert_contains(outcome.output,
                    "source: requirements at a.sub:2\n    (Healthy)\n        added: ");
    assert_contains(outcome.output, "source: APPEND_REQUIREMENTS at two.config:2\n");
    assert_contains(outcome.output, "source: OPSYS, as detected\n");
    assert_contains(outcome.output, "source: JOB_DEFAULT_REQUESTMEMORY, by default\n");
    assert_contains(outcome.output, "source: request_cpus at a.sub:3\n");
}

static void later_jobs_show_only_their_differences(void **state)
{
    (void)state;
    scratch_write("a.sub", "executable = a\nrequest_memory = $(m)\nqueue 500 m in (1G 2G 1G)\n");
    assert_contains(FLOCKSIM("jobs", "a.sub").output,
                    "\nJobs 1.500 to 1.999, like 1.0 but for\n  RequestMemory = 2048\n"
                    "\nJobs 1.1000 to 1.1499, like 1.0\n\n1500 jobs\n");
}

static void the_way_a_file_was_saved_changes_nothing(void **state)
{
    (void)state;
    scratch_write("a.sub", "executable = a\n+Town = \"$(t)\"\nqueue t from (\nZ\xc3\xbcrich\n)\n");
    const char *clean = FLOCKSIM("jobs", "a.sub").output;
    assert_contains(clean, "Town = \"Z\xc3\xbcrich\"");
    scratch_write("a.sub",
                  "\xef\xbb\xbf"
                  "EXECUTABLE\t=\ta\r\n+Town=\"$(T)\" \r\nQueue\tt From (\r\n\tZ\xc3\xbcrich\r\n)");
    assert_string_equal(FLOCKSIM("jobs", "a.sub").output, clean);
}

static void items_are_found_beside_the_file(void **state)
{
    (void)state;
    scratch_write("odd [1]/a.sub",
                  "executable = a\narguments = $(Item)\nqueue from list\nqueue matching *.dat\n");
    scratch_write("odd [1]/list", "listed\n");
    scratch_write("odd [1]/x.dat", "");
    struct outcome outcome = FLOCKSIM("jobs", "odd [1]/a.sub");
    assert_contains(outcome.output, "Args = \"listed\"");
    assert_contains(outcome.output, "Args = \"x.dat\"");
}

static void control_characters_do_not_reach_the_terminal(void **state)
{
    (void)state;
    scratch_write("a.sub", "executable = a\nrequirements = A == \"\x1b[2J\"\nqueue\n");
    struct outcome outcome = FLOCKSIM("jobs", "a.sub");
    assert_contains(outcome.output, "[2J");
    assert_lacks(outcome.output, "\x1b");
}

static void what_condor_submit_would_refuse_is_explained(void **state)
{
    (void)state;
    scratch_write("a.sub", "queue\n");
    assert_contains(FLOCKSIM("jobs", "a.sub").errors,
                    "a.sub:1:1: error: the job has no executable");
    scratch_write("a.sub", "executable = a\n  queue");
    assert_contains(FLOCKSIM("jobs", "a.sub").errors, "End the file with a newline.");
    struct outcome absent = FLOCKSIM("jobs", "absent.sub");
    assert_status(absent, 2);
    assert_contains(absent.errors, "cannot read absent.sub");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_clause_has_its_source),
        cmocka_unit_test(later_jobs_show_only_their_differences),
        cmocka_unit_test(the_way_a_file_was_saved_changes_nothing),
        cmocka_unit_test(items_are_found_beside_the_file),
        cmocka_unit_test(control_characters_do_not_reach_the_terminal),
        cmocka_unit_test(what_condor_submit_would_refuse_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
