/* Whom the negotiator chooses to preempt, and by which rule. */
#include "pools.h"

#define PREFERS_BO "RANK = Owner == \"bo\"\n"
#define IF_BETTER                                                                                  \
    "PRIORITY_HALFLIFE = 600\nPREEMPTION_REQUIREMENTS = RemoteUserPrio > 1.2 * "                   \
    "SubmitterUserPrio\n"
#define VICTIMS "preemption victims.0.submitter"

/* ana fills eight slots, and bo comes five minutes later. */
static struct pool contested(const char *config)
{
    return (struct pool){.config = config,
                         .machines = STATIC_SLOTS("m", 8, ""),
                         .jobs = JOBS("0s", "ana", "queue 8") JOBS("5m", "bo", "queue 8"),
                         .until = "330s"};
}

static const char *second_matches(struct pool pool, const char *paths)
{
    return told(in_matching_cycle(TRACE(pool_file(pool)), 1, "SlotMatched"), paths);
}

static const char *last_rejection(struct pool pool)
{
    return told(last_of_type(TRACE(pool_file(pool)), "RequestRejected"), "submitter reason");
}

static void by_default_nothing_is_preempted(void **state)
{
    (void)state;
    assert_running(contested(NULL), "8 0");
    assert_string_equal(last_rejection(contested(NULL)), "bo@x NO_MATCH\n");
}

static void a_machines_rank_preempts_whatever_the_requirements_say(void **state)
{
    (void)state;
    struct pool pool = contested(PREFERS_BO);
    pool.jobs = JOBS("0s", "ana", "queue 8") JOBS("5m", "bo", "queue 2");
    assert_string_equal(second_matches(pool, VICTIMS " victims.0.machine_rank"),
                        "BY_MACHINE_RANK ana@x 0\nBY_MACHINE_RANK ana@x 0\n");
    assert_running(pool, "6 2");
    pool.config = PREFERS_BO "NEGOTIATOR_CONSIDER_PREEMPTION = false\n";
    assert_running(pool, "8 0");
}

static void past_its_share_a_submitter_preempts_by_rank_once_a_cycle(void **state)
{
    (void)state;
    struct pool pool = contested("RANK = TARGET.Urgent =?= true\n");
    pool.jobs = JOBS("0s", "ana", "queue 8") JOBS("5m", "ana", "+Urgent = true\\nqueue 3");
    pool.until = "9m";
    json_t *trace = TRACE(pool_file(pool));
    for (size_t cycle = 1; cycle <= 3; cycle++) {
        assert_string_equal(told(in_matching_cycle(trace, cycle, "SlotMatched"), VICTIMS),
                            "BY_MACHINE_RANK ana@x\n");
    }
}

/* How many slots bo wins in the first cycle, while ana still has jobs waiting. */
static size_t won_from_a_long_queue(const char *config)
{
    struct pool pool = contested(config);
    pool.jobs = JOBS("0s", "ana", "queue 20") JOBS("5m", "bo", "queue 8");
    return json_array_size(in_matching_cycle(TRACE(pool_file(pool)), 1, "SlotMatched"));
}

static void a_better_priority_preempts_up_to_its_share_rounded_up(void **state)
{
    (void)state;
    /* Priorities of about 2.7 and 0.5 give bo a share of 6.7. */
    assert_int_equal(won_from_a_long_queue(IF_BETTER), 7);
    assert_contains(second_matches(contested(IF_BETTER), VICTIMS), "BY_PRIORITY ana@x\n");
}

static void a_submitter_with_nothing_waiting_loses_its_share_in_the_second_spin(void **state)
{
    (void)state;
    assert_running(contested(IF_BETTER), "0 8");
}

static void the_requirements_must_be_the_boolean_true_or_empty(void **state)
{
    (void)state;
    assert_int_equal(won_from_a_long_queue("PREEMPTION_REQUIREMENTS =\n"), 5); /* Of 4.07. */
    assert_running(contested("PREEMPTION_REQUIREMENTS = 1\n"), "8 0");
    struct pool pool = contested("PREEMPTION_REQUIREMENTS = Cpus\n");
    assert_running(pool, "8 0");
    assert_string_equal(last_rejection(pool), "bo@x PREEMPTION_REQUIREMENTS\n");
}

static void priority_never_overrides_a_machines_rank(void **state)
{
    (void)state;
    assert_running(contested(IF_BETTER "RANK = Owner == \"ana\"\n"), "8 0");
}

static void retirement_time_hides_a_job_unless_preemption_may_be_early(void **state)
{
    (void)state;
    struct pool pool = contested(PREFERS_BO "MAXJOBRETIREMENTTIME = 3600\n");
    assert_int_equal(json_array_size(lines_of_type(TRACE(pool_file(pool)), "SlotMatched")), 8);
    pool.config = PREFERS_BO "MAXJOBRETIREMENTTIME = 3600\n"
                             "NEGOTIATOR_CONSIDER_EARLY_PREEMPTION = true\n";
    assert_contains(second_matches(pool, VICTIMS), "BY_MACHINE_RANK ana@x\n");
    assert_running(pool, "8 0");
}

static void idle_slots_go_first_then_rank_then_priority(void **state)
{
    (void)state;
    struct pool pool =
        contested(IF_BETTER "NEGOTIATOR_PRE_JOB_RANK = 0\nNEGOTIATOR_POST_JOB_RANK = 0\n");
    pool.machines =
        STATIC_SLOTS("plain", 6, "") STATIC_SLOTS("fond", 1, "RANK = Owner == \\\"bo\\\"")
            STATIC_SLOTS("idle", 1, "START = Owner == \\\"bo\\\"");
    pool.jobs = JOBS("0s", "ana", "queue 7") JOBS("5m", "bo", "queue 3");
    assert_string_equal(second_matches(pool, "preemption"),
                        "NO_PREEMPTION\nBY_MACHINE_RANK\nBY_PRIORITY\n");
}

static void preemption_rank_picks_the_victim(void **state)
{
    (void)state;
    struct pool pool = contested(IF_BETTER "PREEMPTION_RANK = SlotID\n");
    pool.jobs = JOBS("0s", "ana", "queue 8") JOBS("5m", "bo", "queue 2");
    assert_string_equal(second_matches(pool, "slot preemption_rank"), "slot8@m 8\nslot7@m 7\n");

    /* By default it is the user with the worst priority. */
    pool.config = IF_BETTER;
    pool.jobs =
        JOBS("0s", "ana", "queue 3") JOBS("0s", "chen", "queue 5") JOBS("5m", "bo", "queue 2");
    assert_running(pool, "3 3 2");
}

static void an_unstable_expression_sees_usage_change_within_a_turn(void **state)
{
    (void)state;
    const char *config = "PREEMPTION_REQUIREMENTS = RemoteUserResourcesInUse > 6\n";
    assert_running(contested(config), "3 5");
    assert_running(contested(formatted("%sPREEMPTION_REQUIREMENTS_STABLE = false\n", config)),
                   "6 2");
}

static void an_unstable_rank_takes_from_whoever_has_most_at_the_moment(void **state)
{
    (void)state;
    const char *config = IF_BETTER "PREEMPTION_RANK = RemoteUserResourcesInUse\n";
    struct pool pool = contested(config);
    pool.jobs =
        JOBS("0s", "ana", "queue 3") JOBS("0s", "chen", "queue 5") JOBS("5m", "bo", "queue 4");
    assert_running(pool, "3 1 4");
    pool.config = formatted("%sPREEMPTION_RANK_STABLE = false\n", config);
    assert_running(pool, "2 2 4");
}

static void a_group_can_take_back_its_quota(void **state)
{
    (void)state;
    struct pool pool = contested(
        "GROUP_NAMES = a, b\nGROUP_QUOTA_a = 5\nGROUP_QUOTA_b = 3\nGROUP_ACCEPT_SURPLUS = true\n"
        "PREEMPTION_REQUIREMENTS = SubmitterGroupResourcesInUse < SubmitterGroupQuota && "
        "RemoteGroupResourcesInUse > RemoteGroupQuota && RemoteGroup != SubmitterGroup\n");
    pool.jobs = JOBS("0s", "ana", "accounting_group = a\\nqueue 8")
        JOBS("5m", "bo", "accounting_group = b\\nqueue 8");
    pool.until = "15m";
    assert_running(pool, "5 3");
    assert_evicted(pool, "3 0");
}

/* ana's one-core jobs fill a partitionable machine, and bo wants three of its cores. */
static struct pool fragmented(const char *config)
{
    struct pool pool = contested(config);
    pool.machines = MACHINE("m", "cpus: 8");
    pool.jobs = JOBS("0s", "ana", "queue 7") JOBS("5m", "bo", "request_cpus = 3\\nqueue");
    return pool;
}

#define JOINING "ALLOW_PSLOT_PREEMPTION = true\n"

static void dynamic_slots_are_joined_only_if_that_is_allowed(void **state)
{
    (void)state;
    assert_running(fragmented(PREFERS_BO), "7 0");
    assert_running(fragmented(JOINING), "7 0");
    assert_running(fragmented(JOINING PREFERS_BO), "5 1");
    assert_string_equal(second_matches(fragmented(JOINING PREFERS_BO),
                                       "slot cost preemption victims.0.slot victims.1.slot"),
                        "slot1@m 3 BY_MACHINE_RANK slot1_1@m slot1_2@m\n");
}

static void joining_by_priority_needs_requirements_that_say_so(void **state)
{
    (void)state;
    assert_string_equal(second_matches(fragmented(JOINING IF_BETTER), VICTIMS),
                        "BY_PRIORITY ana@x\n");
    assert_running(fragmented(JOINING "PREEMPTION_REQUIREMENTS =\n"), "7 0");
    assert_running(fragmented(JOINING IF_BETTER "MAXJOBRETIREMENTTIME = 3600\n"), "7 0");
}

static void the_children_that_the_machine_likes_least_make_way(void **state)
{
    (void)state;
    struct pool pool = fragmented(JOINING "RANK = ifThenElse(Owner == \"bo\", 99, 9 - ProcId)\n");
    assert_string_equal(second_matches(pool, "victims.0.job victims.1.job"), "1.6 1.5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_default_nothing_is_preempted),
        cmocka_unit_test(a_machines_rank_preempts_whatever_the_requirements_say),
        cmocka_unit_test(past_its_share_a_submitter_preempts_by_rank_once_a_cycle),
        cmocka_unit_test(a_better_priority_preempts_up_to_its_share_rounded_up),
        cmocka_unit_test(a_submitter_with_nothing_waiting_loses_its_share_in_the_second_spin),
        cmocka_unit_test(the_requirements_must_be_the_boolean_true_or_empty),
        cmocka_unit_test(priority_never_overrides_a_machines_rank),
        cmocka_unit_test(retirement_time_hides_a_job_unless_preemption_may_be_early),
        cmocka_unit_test(idle_slots_go_first_then_rank_then_priority),
        cmocka_unit_test(preemption_rank_picks_the_victim),
        cmocka_unit_test(an_unstable_expression_sees_usage_change_within_a_turn),
        cmocka_unit_test(an_unstable_rank_takes_from_whoever_has_most_at_the_moment),
        cmocka_unit_test(a_group_can_take_back_its_quota),
        cmocka_unit_test(dynamic_slots_are_joined_only_if_that_is_allowed),
        cmocka_unit_test(joining_by_priority_needs_requirements_that_say_so),
        cmocka_unit_test(the_children_that_the_machine_likes_least_make_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
