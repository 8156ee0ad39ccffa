/* HTCondor's own tools read what flocksim writes. They are given files only, and no configuration.
 * Each test is skipped unless its tool is on PATH. */
#include "tests/support/runs.h"
#include "tests/support/shell.h"

static void need(const char *tool)
{
    if (bash(formatted("command -v %s", tool)).status != 0) {
        print_message("Skipped: %s is not on PATH. conda-forge's htcondor package has it.\n", tool);
        skip();
    }
}

static const char *output_of(const char *command)
{
    struct outcome outcome =
        bash(formatted("set -o pipefail; export CONDOR_CONFIG=ONLY_ENV TZ=UTC; %s", command));
    assert_status(outcome, 0);
    assert_true(outcome.output[0]);
    return outcome.output;
}

static void condor_status_prints_our_ads_as_we_do(void **state)
{
    (void)state;
    need("condor_status");
    static const char *const MOMENTS[] = {"two-countries --at 3m", "protect-group --at 12m"};
    static const char *const FLAGS[] = {"",
                                        "-server",
                                        "-compact",
                                        "-claimed",
                                        "-total",
                                        "-json",
                                        "-xml",
                                        "-af Name Cpus Start ChildState 'Memory / 3.0'",
                                        "-af:lrng Name Start",
                                        "-af:V, Name State",
                                        "-long -constraint 'Cpus == 1' -attributes Name,Rank"};
    for (size_t i = 0; i < COUNT_OF(MOMENTS); i++) {
        assert_status(bash(formatted("flocksim status %s -long > ads", MOMENTS[i])), 0);
        for (size_t j = 0; j < COUNT_OF(FLAGS); j++) {
            assert_string_equal(output_of(formatted("flocksim status %s %s", MOMENTS[i], FLAGS[j])),
                                output_of(formatted("condor_status -ads ads %s", FLAGS[j])));
        }
    }
}

static void condor_status_reads_every_form_and_kind_of_ad(void **state)
{
    (void)state;
    need("condor_status");
    static const char *const FORMS[] = {"json", "xml"};
    const char *ours = "flocksim status had-failover --at 3m";
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        assert_string_equal(output_of(formatted("%s -%s > ads; condor_status -ads:%s ads", ours,
                                                FORMS[i], FORMS[i])),
                            output_of(ours));
    }
    static const char *const KINDS[] = {"-submitters", "-collector", "-master", "-negotiator"};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        assert_string_equal(output_of(formatted("%s %s -long > ads; condor_status -ads ads %s",
                                                ours, KINDS[i], KINDS[i])),
                            output_of(formatted("%s %s", ours, KINDS[i])));
    }
    assert_string_equal(
        output_of(formatted("%s -any -long > ads; condor_status -ads ads -any | sort", ours)),
        output_of(formatted("%s -any | sort", ours)));
}

/* Reading a file, condor_q has another banner, and no total for all users. */
static void condor_q_prints_our_ads_as_we_do(void **state)
{
    (void)state;
    need("condor_q");
    static const char SAME_PART[] = "| sed -e '/^-- /d' -e '/all users/d' -e 's/ *$//'";
    static const char *const FLAGS[] = {"",
                                        "-nobatch",
                                        "-run",
                                        "-idle",
                                        "-hold",
                                        "-batch -run",
                                        "1.0",
                                        "-constraint 'ProcId < 2'",
                                        "-json",
                                        "-af:j Owner RemoteHost",
                                        "-af:jh Owner"};
    const char *ours = "flocksim q protect-group --at 12m --set-job 'periodic_hold=ProcId == 3'";
    assert_status(bash(formatted("%s -long > ads", ours)), 0);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        assert_string_equal(
            output_of(formatted("%s %s %s", ours, FLAGS[i], SAME_PART)),
            output_of(formatted("condor_q -jobads ads -allusers %s %s", FLAGS[i], SAME_PART)));
    }
}

/* It measures recent use by the real clock, hence -allusers. */
static void condor_userprio_prints_our_accounts_as_we_do(void **state)
{
    (void)state;
    need("condor_userprio");
    static const char *const MOMENTS[] = {"group-quotas --at 3h", "protect-group --at 12m"};
    static const char *const FLAGS[] = {"", "-priority", "-usage", "-quotas", "-all", "-flat"};
    for (size_t i = 0; i < COUNT_OF(MOMENTS); i++) {
        assert_status(bash(formatted("flocksim userprio %s -long > ads", MOMENTS[i])), 0);
        for (size_t j = 0; j < COUNT_OF(FLAGS); j++) {
            assert_string_equal(
                output_of(formatted("flocksim userprio %s -allusers %s", MOMENTS[i], FLAGS[j])),
                output_of(formatted("condor_userprio -inputfile ads -allusers %s", FLAGS[j])));
        }
    }
}

static void condor_userlog_finds_every_run_that_ended(void **state)
{
    (void)state;
    need("condor_userlog");
    json_t *result = RUN("protect-group", "--user-log", "events", "--event",
                         "8m crash shared1.example", "--event", "9m start shared1.example");
    size_t ended = count_runs(result, ANY_BATCH, NULL, NULL) -
                   count_runs(result, ANY_BATCH, "outcome", "running");
    assert_true(count_runs(result, ANY_BATCH, "outcome", "lost") > 0);
    assert_true(count_runs(result, ANY_BATCH, "outcome", "evicted") > 0);
    assert_string_equal(output_of("condor_userlog -debug -raw events 2>&1 | wc -l"),
                        formatted("%zu\n", ended));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(condor_status_prints_our_ads_as_we_do),
        cmocka_unit_test(condor_status_reads_every_form_and_kind_of_ad),
        cmocka_unit_test(condor_q_prints_our_ads_as_we_do),
        cmocka_unit_test(condor_userprio_prints_our_accounts_as_we_do),
        cmocka_unit_test(condor_userlog_finds_every_run_that_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
