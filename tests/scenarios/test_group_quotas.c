/* The group-quotas scenario does what its comments say. */
#include "tests/support/runs.h"

enum {
    CHEMISTRY,
    BIOLOGY,
    PHYSICS
};

#define FIRST_HOUR(...) RUN("group-quotas", "--until", "1h", __VA_ARGS__)

static void assert_running(json_t *result, size_t chemistry, size_t biology, size_t physics)
{
    assert_int_equal(count_runs(result, CHEMISTRY, "outcome", "running"), chemistry);
    assert_int_equal(count_runs(result, BIOLOGY, "outcome", "running"), biology);
    assert_int_equal(count_runs(result, PHYSICS, "outcome", "running"), physics);
}

static void a_quota_is_a_ceiling_and_not_a_reservation(void **state)
{
    (void)state;
    assert_running(RUN("group-quotas", "--until", "9m"), 30, 0, 0);
    assert_running(RUN("group-quotas", "--until", "2h"), 30, 90, 0);
    assert_running(RUN("group-quotas"), 30, 30, 60);
}

static void surplus_can_be_granted_or_withheld(void **state)
{
    (void)state;
    assert_running(FIRST_HOUR("--set", "GROUP_ACCEPT_SURPLUS_chemistry=true"), 120, 0, 0);
    assert_running(FIRST_HOUR("--set", "GROUP_ACCEPT_SURPLUS_biology=false"), 30, 30, 60);
}

static void preemption_takes_lent_cores_back(void **state)
{
    (void)state;
    json_t *result = FIRST_HOUR("--set", "PREEMPTION_REQUIREMENTS=$(TAKE_BACK_QUOTA)");
    assert_running(result, 30, 30, 60);
    assert_int_equal(count_runs(result, BIOLOGY, "outcome", "evicted"), 60);
    assert_int_equal(count_runs(result, CHEMISTRY, "outcome", "evicted"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quota_is_a_ceiling_and_not_a_reservation),
        cmocka_unit_test(surplus_can_be_granted_or_withheld),
        cmocka_unit_test(preemption_takes_lent_cores_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
