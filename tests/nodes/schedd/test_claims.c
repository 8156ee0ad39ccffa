/* The order of jobs, and the slots that a schedd fills by itself. */
#include "tests/support/one_machine.h"

static const char *via(json_t *result, int job)
{
    return text_at(run_of(result, job, 0), "via");
}

/* Ana's first job holds the only slot for five minutes, while these two wait. */
static json_t *two_waiting(const char *config, const char *first, const char *second)
{
    return RUN(one_machine(formatted(ONE_SLOT "%s", config),
                           JOBS(batch("0s", "ana", "5m", "queue"), batch("1m", "ana", "1m", first),
                                batch("2m", "ana", "1m", second))));
}

static void priorities_go_before_the_order_of_submission(void **state)
{
    (void)state;
    static const struct {
        const char *first;
        const char *second;
        bool second_overtakes;
    } CASES[] = {
        {"queue", "queue", false},
        {"queue", "priority = 1\nqueue", true},
        {"priority = -1\nqueue", "queue", true},
        {"priority = 9\nqueue", "+PreJobPrio2 = 1\nqueue", true},
        {"priority = 1\nqueue", "+PostJobPrio1 = 9\nqueue", false},
        {"queue", "+PostJobPrio2 = 1\nqueue", true},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *result = two_waiting("", CASES[i].first, CASES[i].second);
        assert_int_equal(start_of(result, 2, 0) < start_of(result, 1, 0),
                         CASES[i].second_overtakes);
    }
}

static void a_claim_goes_to_the_first_job_that_can_use_it(void **state)
{
    (void)state;
    json_t *result = two_waiting("", "request_cpus = 8\nqueue", "queue");
    assert_int_equal(run_count(result, 1), 0);
    assert_string_equal(via(result, 2), "reused");
}

static void a_claim_is_not_reused_for_a_job_that_the_machine_ranks_lower(void **state)
{
    (void)state;
    json_t *result = two_waiting("RANK = Humble =!= true", "+Humble = true\nqueue", "queue");
    assert_string_equal(via(result, 2), "reused");
    assert_string_equal(via(result, 1), "negotiated");
}

static void a_claim_serves_one_submitter(void **state)
{
    (void)state;
    json_t *result = RUN(one_machine(
        ONE_SLOT, JOBS(batch("0s", "ana", "5m", "queue"), batch("1m", "bo", "1m", "queue"))));
    assert_string_equal(via(result, 1), "negotiated");
}

static void a_claim_is_reused_only_under_the_same_limits(void **state)
{
    (void)state;
    const char *limited = "concurrency_limits = Licence\nqueue";
    json_t *result = two_waiting("", limited, limited);
    assert_string_equal(via(result, 1), "negotiated");
    assert_string_equal(via(result, 2), "reused");
    assert_string_equal(
        via(two_waiting("CLAIM_RECYCLING_CONSIDER_LIMITS = false", limited, limited), 1), "reused");
}

static size_t leftovers(const char *config, const char *submit)
{
    return count_runs(RUN(one_machine(config, batch("0s", "ana", "1h", submit)), "--until", "10m"),
                      0, "via", "leftover");
}

static void leftovers_fill_the_machine_if_both_sides_allow_it(void **state)
{
    (void)state;
    assert_int_equal(leftovers("", "queue 9"), 3);
    assert_int_equal(leftovers("SCHEDD.CLAIM_PARTITIONABLE_LEFTOVERS = false", "queue 9"), 0);
    assert_int_equal(leftovers("STARTD.CLAIM_PARTITIONABLE_LEFTOVERS = false", "queue 9"), 0);
    assert_int_equal(leftovers("", "concurrency_limits = licence\nqueue 9"), 0);
}

static void without_a_machine_rank_the_jobs_own_limits_reuse_but_not_leftovers(void **state)
{
    (void)state;
    assert_int_equal(leftovers("", "rank = -Mips\nqueue 9"), 3);
    assert_string_equal(via(two_waiting("", "rank = -Mips\nqueue", "queue"), 1), "negotiated");
    assert_string_equal(via(two_waiting("RANK = 0", "rank = -Mips\nqueue", "queue"), 1), "reused");
}

static void keep_claim_idle_holds_the_slot_for_a_while(void **state)
{
    (void)state;
    const char *keeper = batch("0s", "ana", "1m", "keep_claim_idle = 300\nqueue");
    json_t *result = RUN(one_machine(ONE_SLOT, JOBS(keeper, batch("3m", "ana", "1m", "queue"))));
    assert_string_equal(via(result, 1), "reused");
    result = RUN(one_machine(ONE_SLOT, JOBS(keeper, batch("3m", "bo", "1m", "queue"))));
    assert_between(start_of(result, 1, 0), 364, 430);
    result = RUN(one_machine(ONE_SLOT "CLAIM_WORKLIFE = 200",
                             JOBS(keeper, batch("3m", "bo", "1m", "queue"))));
    assert_between(start_of(result, 1, 0), 200, 270);
}

static void max_jobs_running_caps_the_starts(void **state)
{
    (void)state;
    json_t *result = RUN(one_machine("MAX_JOBS_RUNNING = 2", batch("0s", "ana", "10m", "queue 4")),
                         "--until", "9m");
    assert_int_equal(count_runs(result, 0, NULL, NULL), 2);
}

static void job_start_delay_spaces_the_starts(void **state)
{
    (void)state;
    json_t *result = RUN(one_machine("JOB_START_COUNT = 2\nJOB_START_DELAY = 30",
                                     batch("0s", "ana", "10m", "queue 4")));
    assert_between(start_of(result, 1, 0) - start_of(result, 0, 0), 0, 1);
    assert_between(start_of(result, 2, 0) - start_of(result, 1, 0), 29, 31);
}

/* The size of each request in the first negotiation. */
static const char *requests(const char *config, const char *submit)
{
    json_t *trace = TRACE(one_machine(config, batch("0s", "ana", "1m", submit)), "--until", "30s");
    json_t *list = member(lines_of_type(trace, "Requests"), "0.body.requests");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        text = formatted("%s%g ", text, number_at(json_array_get(list, i), "count"));
    }
    return text;
}

static void neighbours_of_one_autocluster_make_one_request(void **state)
{
    (void)state;
    const char *tagged = "+Tag = $(tag)\nqueue tag in (1, 1, 2)";
    assert_string_equal(
        requests("", "request_memory = $(size)\nqueue size in (100, 100, 200, 100)"), "2 1 1 ");
    assert_string_equal(requests("", tagged), "3 ");
    assert_string_equal(requests("START = Tag > 0", tagged), "2 1 ");
    assert_string_equal(requests("ADD_SIGNIFICANT_ATTRIBUTES = Tag", tagged), "2 1 ");
    assert_string_equal(requests("NEGOTIATE_ALL_JOBS_IN_CLUSTER = true", tagged), "1 1 1 ");
}

/* The first request is for two jobs. By the time of its second match, leftovers have taken both. */
static void a_slot_that_was_ranked_for_another_job_is_a_rematch(void **state)
{
    (void)state;
    const char *text = one_machine_text(
        "NUM_SLOTS = 2", batch("0s", "ana", "5m", "rank = $(by)\nqueue by in (1, 1, 2)"));
    json_t *result = RUN(scenario_file(formatted("%stiming: {match: 2s}\n", text)));
    assert_string_equal(via(result, 1), "leftover");
    assert_string_equal(via(result, 2), "rematched");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(priorities_go_before_the_order_of_submission),
        cmocka_unit_test(a_claim_goes_to_the_first_job_that_can_use_it),
        cmocka_unit_test(a_claim_is_not_reused_for_a_job_that_the_machine_ranks_lower),
        cmocka_unit_test(a_claim_serves_one_submitter),
        cmocka_unit_test(a_claim_is_reused_only_under_the_same_limits),
        cmocka_unit_test(leftovers_fill_the_machine_if_both_sides_allow_it),
        cmocka_unit_test(without_a_machine_rank_the_jobs_own_limits_reuse_but_not_leftovers),
        cmocka_unit_test(keep_claim_idle_holds_the_slot_for_a_while),
        cmocka_unit_test(max_jobs_running_caps_the_starts),
        cmocka_unit_test(job_start_delay_spaces_the_starts),
        cmocka_unit_test(neighbours_of_one_autocluster_make_one_request),
        cmocka_unit_test(a_slot_that_was_ranked_for_another_job_is_a_rematch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
