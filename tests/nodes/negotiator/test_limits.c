/* Concurrency limits. */
#include "pools.h"

#define USING(limits, count) JOBS("0s", "ana", "concurrency_limits = " limits "\\nqueue " #count)

static struct pool pool_with(const char *config, const char *jobs)
{
    return (struct pool){.config = config, .machines = STATIC_SLOTS("m", 12, ""), .jobs = jobs};
}

static void a_limit_holds_jobs_back_and_the_rejection_names_it(void **state)
{
    (void)state;
    struct pool pool =
        pool_with("Licence_LIMIT = 3\n", USING("LICENCE", 5) JOBS("0s", "ana", "queue 2"));
    assert_running(pool, "3 2");
    assert_string_equal(told(last_of_type(TRACE(pool_file(pool)), "RequestRejected"),
                             "reason limit limit_used limit_size"),
                        "CONCURRENCY_LIMIT licence 3 3\n");
}

static void a_job_takes_its_amount_of_each_limit(void **state)
{
    (void)state;
    assert_running(pool_with("A_LIMIT = 7\nB_LIMIT = 9\n", USING("a:2, b", 9)), "3");
    assert_running(pool_with("A_LIMIT = 7\nB_LIMIT = 2\n", USING("a:0.5, b:0.25", 12)), "8");
    assert_running(pool_with("A_LIMIT = 0\n", USING("a", 2)), "0");
}

static void defaults_apply_by_family_and_then_to_all(void **state)
{
    (void)state;
    const char *config = "CONCURRENCY_LIMIT_DEFAULT = 1\nCONCURRENCY_LIMIT_DEFAULT_db = 2\n"
                         "db.big_LIMIT = 3\n";
    assert_running(pool_with(config, USING("db.big", 5) USING("db.small", 5) USING("web.x", 5)),
                   "3 2 1");
}

static void a_limit_may_depend_on_the_slot(void **state)
{
    (void)state;
    struct pool pool = {
        .config = "CONCURRENCY_LIMIT_DEFAULT = 2\n",
        .machines = STATIC_SLOTS("east", 6, "") STATIC_SLOTS("west", 6, ""),
        .jobs = JOBS("0s", "ana", "concurrency_limits_expr = TARGET.Machine\\nqueue 9")};
    json_t *result = RUN(pool_file(pool));
    assert_int_equal(count_runs(result, 0, "host", "east"), 2);
    assert_int_equal(count_runs(result, 0, "host", "west"), 2);
}

static void a_finished_job_frees_its_part(void **state)
{
    (void)state;
    struct pool pool =
        pool_with("A_LIMIT = 2\n", TIMED_JOBS("0s", "ana", "2m", "concurrency_limits = a\\nqueue 2")
                                       JOBS("1m", "bo", "concurrency_limits = a\\nqueue 5"));
    assert_running(pool, "0 2");
    assert_between(number_at(RUN(pool_file(pool)), "jobs.2.runs.0.start"), 120, 210);
}

static void a_limit_that_is_not_a_number_is_refused_once_a_job_uses_it(void **state)
{
    (void)state;
    assert_running(pool_with("A_LIMIT = 5 seats\n", USING("b", 1)), "1");
    struct outcome outcome =
        FLOCKSIM("run", "--in-process", pool_file(pool_with("A_LIMIT = 5 seats\n", USING("a", 1))));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "a_LIMIT must be a number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_holds_jobs_back_and_the_rejection_names_it),
        cmocka_unit_test(a_job_takes_its_amount_of_each_limit),
        cmocka_unit_test(defaults_apply_by_family_and_then_to_all),
        cmocka_unit_test(a_limit_may_depend_on_the_slot),
        cmocka_unit_test(a_finished_job_frees_its_part),
        cmocka_unit_test(a_limit_that_is_not_a_number_is_refused_once_a_job_uses_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
