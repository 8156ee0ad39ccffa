/* Hierarchical group quotas. */
#include "pools.h"

#define IN(group, submit) JOBS("0s", "ana", "accounting_group = " group "\\n" submit)
#define SURPLUS "GROUP_ACCEPT_SURPLUS = true\n"
#define A_B_C "GROUP_NAMES = a, b, c\nGROUP_QUOTA_a = 12\nGROUP_QUOTA_b = 8\nGROUP_QUOTA_c = 4\n"

/* 24 slots. */
static struct pool pool_with(const char *config, const char *jobs)
{
    return (struct pool){
        .config = config, .machines = STATIC_SLOTS("m", 24, ""), .jobs = jobs, .opens_late = true};
}

static const char *groups_in(struct pool pool, const char *paths)
{
    return told(in_matching_cycle(TRACE(pool_file(pool)), 0, "GroupServed"), paths);
}

static void a_group_stops_at_its_quota_though_slots_are_free(void **state)
{
    (void)state;
    struct pool pool = pool_with(A_B_C, IN("a", "queue 3") IN("b", "queue 30"));
    assert_running(pool, "3 8");
    assert_string_equal(
        groups_in(pool, "group quota demand allocation limit usage_before usage_after"),
        "a 12 3 3 12 0 3\n"
        "b 8 30 8 8 0 8\n"
        "c 4 0 0 0 0 0\n"
        "<none> 0 0 0 0 0 0\n");
}

static void surplus_is_split_by_quota_among_those_that_accept_it(void **state)
{
    (void)state;
    const char *jobs = IN("b", "queue 30") IN("c", "queue 30");
    assert_running(pool_with(A_B_C SURPLUS, jobs), "16 8");
    assert_running(pool_with(A_B_C SURPLUS "GROUP_ACCEPT_SURPLUS_b = false\n", jobs), "8 16");
    assert_running(pool_with(A_B_C SURPLUS, IN("b", "queue 9") IN("c", "queue 30")), "9 15");
}

static void those_without_a_quota_get_only_what_nobody_else_wants(void **state)
{
    (void)state;
    const char *config = "GROUP_NAMES = a, z\nGROUP_QUOTA_a = 24\n" SURPLUS;
    const char *jobs = IN("z", "queue 30") JOBS("0s", "bo", "queue 30");
    assert_running(pool_with(config, formatted("%s" IN("a", "queue 10"), jobs)), "7 7 10");
    struct pool full = pool_with(config, formatted("%s" IN("a", "queue 30"), jobs));
    assert_running(full, "0 0 24");
    assert_contains(
        told(in_matching_cycle(TRACE(pool_file(full)), 0, "TurnMissed"), "submitter group reason"),
        "z.ana@x z GROUP_HAS_NO_ALLOCATION\n");
}

#define TREE                                                                                       \
    "GROUP_NAMES = P.one, p, p.two, q\nGROUP_QUOTA_DYNAMIC_p = 0.5\nGROUP_QUOTA_DYNAMIC_q = 0.5\n" \
    "GROUP_QUOTA_DYNAMIC_p.one = 0.25\nGROUP_QUOTA_DYNAMIC_p.two = 0.75\n"                         \
    "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION = false\n"

static void surplus_goes_to_siblings_before_it_leaves_the_subtree(void **state)
{
    (void)state;
    const char *jobs = IN("p.one", "queue 30") IN("q", "queue 30");
    assert_running(pool_with(TREE, jobs), "3 12");
    assert_running(pool_with(TREE SURPLUS, jobs), "12 12");
    const char *alone = IN("p.one", "queue 30");
    assert_running(pool_with(TREE SURPLUS, alone), "24");
    assert_running(pool_with(TREE SURPLUS "GROUP_ACCEPT_SURPLUS_p = false\n", alone), "12");
}

static void a_submitter_falls_to_the_deepest_group_that_is_listed(void **state)
{
    (void)state;
    struct pool pool = pool_with(TREE, IN("P.TWO.deep", "queue 2") IN("other", "queue 5"));
    const char *demands = groups_in(pool, "group demand");
    assert_contains(demands, "p.two 2\n");
    assert_contains(demands, "<none> 5\n");
}

static void a_group_without_its_parent_is_ignored_with_a_warning(void **state)
{
    (void)state;
    struct pool pool = pool_with("GROUP_NAMES = a.b\nGROUP_QUOTA_a.b = 2\n", IN("a.b", "queue 5"));
    assert_running(pool, "5");
    assert_contains(FLOCKSIM("run", "--in-process", pool_file(pool)).errors,
                    "ignores the group a.b, since it knows no group a\n");
}

static void static_quotas_shrink_to_fit_only_without_oversubscription(void **state)
{
    (void)state;
    const char *config = "GROUP_NAMES = a, b, d\nGROUP_QUOTA_a = 32\nGROUP_QUOTA_b = 16\n"
                         "GROUP_QUOTA_DYNAMIC_d = 0.5\n";
    const char *jobs = IN("a", "queue 30") IN("b", "queue 30") IN("d", "queue 30");
    assert_running(pool_with(config, jobs), "24 0 0");
    config = formatted("%sNEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION = false\n", config);
    assert_running(pool_with(config, jobs), "16 8 0");
}

static void a_parent_without_surplus_caps_its_subgroups_together(void **state)
{
    (void)state;
    const char *config = "GROUP_NAMES = p, p.a, p.b\nGROUP_QUOTA_p = 10\n"
                         "GROUP_QUOTA_p.a = 8\nGROUP_QUOTA_p.b = 8\n";
    struct pool pool = pool_with(config, IN("p.a", "queue 30") IN("p.b", "queue 30"));
    assert_running(pool, "8 2");
    assert_contains(groups_in(pool, "group limit capped_by"), "p.b 2 p\n");
    pool.config = formatted("%sNEGOTIATOR_STRICT_ENFORCE_QUOTA = false\n", config);
    assert_running(pool, "8 8");
}

static void a_quota_below_one_gets_nothing(void **state)
{
    (void)state;
    assert_running(pool_with("GROUP_NAMES = a\nGROUP_QUOTA_a = 0.9\n", IN("a", "queue")), "0");
}

static void what_a_group_cannot_use_is_allocated_again_in_the_same_cycle(void **state)
{
    (void)state;
    const char *config = "GROUP_NAMES = a, b\nGROUP_QUOTA_a = 16\nGROUP_QUOTA_b = 8\n" SURPLUS;
    const char *jobs = IN("a", "requirements = false\\nqueue 30") IN("b", "queue 30");
    assert_contains(groups_in(pool_with(config, jobs), "group usage_after"), "b 24\n");
    config = formatted("%sGROUP_QUOTA_MAX_ALLOCATION_ROUNDS = 1\n", config);
    assert_running(pool_with(config, jobs), "0 8");
}

static void a_group_that_is_allocated_a_fraction_counts_as_falling_short(void **state)
{
    (void)state;
    const char *jobs = IN("a", "requirements = false\\nqueue 30") IN("b", "queue 30");
    /* b gets its 8 and two fifths of c's 4, can fill only 9 of the 9.6, and asks for no more. */
    assert_running(pool_with(A_B_C SURPLUS, jobs), "0 9");
}

static void autoregroup_lets_a_group_compete_for_the_rest_at_the_end(void **state)
{
    (void)state;
    struct pool pool =
        pool_with(A_B_C "GROUP_AUTOREGROUP_c = true\n", IN("b", "queue 30") IN("c", "queue 30"));
    assert_running(pool, "8 16");
    assert_contains(
        told(in_matching_cycle(TRACE(pool_file(pool)), 0, "TurnTaken"), "submitter group matched"),
        "c.ana@x c 4\nc.ana@x <none> 12\n");
}

#define FEW "requirements = SlotID <= 6\\nqueue 30"

static void the_order_of_groups_decides_who_gets_scarce_slots(void **state)
{
    (void)state;
    const char *jobs = IN("a", FEW) IN("b", FEW);
    assert_running(pool_with(A_B_C "GROUP_SORT_EXPR = GroupQuota\n", jobs), "0 6");
    assert_running(pool_with(A_B_C "GROUP_SORT_EXPR = -GroupQuota\n", jobs), "6 0");
    assert_running(pool_with(A_B_C "GROUP_QUOTA_ROUND_ROBIN_RATE = 1\n", jobs), "4 2");
}

static void the_most_starved_group_goes_first_by_default(void **state)
{
    (void)state;
    struct pool pool = pool_with(A_B_C, IN("a", "queue 9") IN("b", "queue 2") IN("c", "queue 2"));
    assert_string_equal(told(in_matching_cycle(TRACE(pool_file(pool)), 0, "GroupServed"), "group"),
                        "a\nb\nc\n<none>\n");
    json_t *served = lines_of_type(TRACE(pool_file(pool)), "GroupServed");
    assert_contains(told(served, "group usage_before"), "b 2\nc 2\na 9\n<none> 0\n");
}

static void without_weights_fractions_are_dealt_out_as_whole_slots(void **state)
{
    (void)state;
    const char *config = "GROUP_NAMES = a, b\nGROUP_QUOTA_a = 12.5\nGROUP_QUOTA_b = 11.5\n" SURPLUS;
    const char *jobs = IN("a", "queue 30") IN("b", "queue 30");
    assert_contains(groups_in(pool_with(config, jobs), "group allocation"), "a 12.5\n");
    struct pool pool =
        pool_with(formatted("%sNEGOTIATOR_USE_SLOT_WEIGHTS = false\n", config), jobs);
    assert_contains("a 13\nb 11\n<none> 0\n, a 12\nb 12\n<none> 0\n",
                    groups_in(pool, "group usage_after"));
}

static void demand_counts_cores_unless_told_to_count_jobs(void **state)
{
    (void)state;
    struct pool pool = pool_with(A_B_C, IN("a", "queue") IN("b", "request_cpus = 4\\nqueue 3"));
    assert_contains(groups_in(pool, "group demand"), "b 12\n");
    pool.config = A_B_C "NEGOTIATOR_USE_WEIGHTED_DEMAND = false\n";
    assert_contains(groups_in(pool, "group demand"), "b 3\n");
}

static void a_reconfig_that_adds_a_group_counts_what_it_already_holds(void **state)
{
    (void)state;
    struct pool pool =
        pool_with(NULL, IN("b", "queue 6") JOBS("3m", "bo", "accounting_group = b\\nqueue 30"));
    pool.events =
        "  - {at: 2m, reconfig: cm.example, config: \"GROUP_NAMES = b\\nGROUP_QUOTA_b = 8\"}\n";
    assert_running(pool, "6 2");
}

static void extreme_settings_still_let_a_cycle_end(void **state)
{
    (void)state;
    struct pool pool = pool_with("GROUP_NAMES = a\nGROUP_QUOTA_a = 2000000000\n"
                                 "GROUP_QUOTA_ROUND_ROBIN_RATE = 1\nGROUP_AUTOREGROUP = true\n"
                                 "GROUP_QUOTA_MAX_ALLOCATION_ROUNDS = 1000000000\n",
                                 IN("a", "queue 5"));
    assert_running(pool, "5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_stops_at_its_quota_though_slots_are_free),
        cmocka_unit_test(surplus_is_split_by_quota_among_those_that_accept_it),
        cmocka_unit_test(those_without_a_quota_get_only_what_nobody_else_wants),
        cmocka_unit_test(surplus_goes_to_siblings_before_it_leaves_the_subtree),
        cmocka_unit_test(a_submitter_falls_to_the_deepest_group_that_is_listed),
        cmocka_unit_test(a_group_without_its_parent_is_ignored_with_a_warning),
        cmocka_unit_test(static_quotas_shrink_to_fit_only_without_oversubscription),
        cmocka_unit_test(a_parent_without_surplus_caps_its_subgroups_together),
        cmocka_unit_test(a_quota_below_one_gets_nothing),
        cmocka_unit_test(what_a_group_cannot_use_is_allocated_again_in_the_same_cycle),
        cmocka_unit_test(a_group_that_is_allocated_a_fraction_counts_as_falling_short),
        cmocka_unit_test(autoregroup_lets_a_group_compete_for_the_rest_at_the_end),
        cmocka_unit_test(the_order_of_groups_decides_who_gets_scarce_slots),
        cmocka_unit_test(the_most_starved_group_goes_first_by_default),
        cmocka_unit_test(without_weights_fractions_are_dealt_out_as_whole_slots),
        cmocka_unit_test(demand_counts_cores_unless_told_to_count_jobs),
        cmocka_unit_test(a_reconfig_that_adds_a_group_counts_what_it_already_holds),
        cmocka_unit_test(extreme_settings_still_let_a_cycle_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
