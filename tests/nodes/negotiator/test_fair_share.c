/* Priorities, and how they divide a pool. */
#include "pools.h"

#define TWELVE_SLOTS STATIC_SLOTS("a", 12, "")
/* A job that never runs gives its owner a turn in every cycle, and so shows the priority. */
#define PROBE(at, owner) JOBS(at, owner, "requirements = false\\nqueue")

static void equal_users_split_the_pool_and_hand_on_what_they_leave(void **state)
{
    (void)state;
    struct pool pool = {.machines = TWELVE_SLOTS,
                        .jobs = JOBS("0s", "ana", "queue 20") JOBS("0s", "bo", "queue 20"),
                        .opens_late = true};
    assert_running(pool, "6 6");

    pool.jobs = JOBS("0s", "ana", "queue 20") JOBS("0s", "bo", "queue 2");
    const char *turns = told(in_matching_cycle(TRACE(pool_file(pool)), 0, "TurnTaken"),
                             "spin submitter share held matched");
    assert_contains(turns, "1 ana@x 6 0 6\n");
    assert_contains(turns, "1 bo@x 6 0 2\n");
    assert_contains(turns, "2 ana@x 12 6 4\n");
}

static void shares_are_inverse_to_priority_and_the_best_goes_first(void **state)
{
    (void)state;
    struct pool pool = {.config =
                            "GROUP_NAMES = g, g.vip\nGROUP_PRIO_FACTOR_g.vip = 500\n"
                            "GROUP_AUTOREGROUP = true\nGROUP_QUOTA_MAX_ALLOCATION_ROUNDS = 1\n",
                        .machines = TWELVE_SLOTS,
                        .jobs = JOBS("0s", "ana", "queue 20")
                            JOBS("0s", "bo", "accounting_group = g.vip\\nqueue 20"),
                        .opens_late = true};
    json_t *turns = in_matching_cycle(TRACE(pool_file(pool)), 0, "TurnTaken");
    assert_string_equal(told(turns, "submitter priority share matched"),
                        "g.vip.bo@x 250 8 8\nana@x 500 4 4\n");
}

static double last_priority(struct pool pool, const char *field)
{
    return number_at(last_of_type(TRACE(pool_file(pool)), "TurnTaken"),
                     formatted("0.body.%s", field));
}

static void each_kind_of_user_has_its_factor(void **state)
{
    (void)state;
    struct pool pool = {.machines = TWELVE_SLOTS, .jobs = PROBE("0s", "ana")};
    assert_between(last_priority(pool, "priority"), 500, 500);
    pool.config = "ACCOUNTANT_LOCAL_DOMAIN = elsewhere\n";
    assert_between(last_priority(pool, "priority"), 5e6, 5e6);
    pool.jobs = JOBS("0s", "ana", "nice_user = true\\nrequirements = false\\nqueue");
    assert_between(last_priority(pool, "priority"), 5e9, 5e9);
}

static void a_factor_is_kept_when_the_knob_changes(void **state)
{
    (void)state;
    struct pool pool = {
        .machines = TWELVE_SLOTS,
        .jobs = PROBE("0s", "ana") PROBE("3m", "bo"),
        .events = "  - {at: 2m, reconfig: cm.example, config: DEFAULT_PRIO_FACTOR = 10}\n"};
    const char *turns =
        told(lines_of_type(TRACE(pool_file(pool)), "TurnTaken"), "submitter priority");
    assert_contains(turns, "bo@x 5\nana@x 500\n");
    assert_lacks(turns, "ana@x 5\n");
}

/* Twelve cores for an hour, with a half-life of 20 minutes. */
static struct pool an_hours_work(const char *until)
{
    return (struct pool){.config = "PRIORITY_HALFLIFE = 1200\n",
                         .machines = TWELVE_SLOTS,
                         .jobs = TIMED_JOBS("0s", "ana", "1h", "queue 12") PROBE("0s", "ana"),
                         .until = until};
}

static void real_priority_closes_half_the_gap_to_usage_in_each_half_life(void **state)
{
    (void)state;
    /* The last cycle is up to a minute before the end, and usage is seen up to a minute late. */
    assert_between(last_priority(an_hours_work("21m"), "real_priority"), 6.05, 6.5);
    assert_between(last_priority(an_hours_work("60m"), "real_priority"), 10.45, 10.6);
    assert_between(last_priority(an_hours_work("81m"), "real_priority"), 5.1, 5.6);
    assert_between(last_priority(an_hours_work("4h"), "real_priority"), 0.5, 0.5);
}

static void a_heavy_user_gets_less_once_another_turns_up(void **state)
{
    (void)state;
    struct pool pool = an_hours_work("85m");
    pool.jobs = TIMED_JOBS("0s", "ana", "1h", "queue 12") JOBS("80m", "ana", "queue 20")
        JOBS("80m", "bo", "queue 20");
    pool.events = "  - {at: 79m, reconfig: a, config: START = false}\n"
                  "  - {at: 81m, reconfig: a, config: START = true}\n";
    /* Priorities of about 5.2 and 0.5 give shares of 1.05 and 10.95. */
    assert_running(pool, "0 1 11");
}

static void priorities_outlast_a_crash_of_the_manager(void **state)
{
    (void)state;
    struct pool pool = an_hours_work("100m");
    double undisturbed = last_priority(pool, "real_priority");
    pool.events = "  - {at: 70m, crash: cm.example}\n  - {at: 80m, start: cm.example}\n";
    assert_between(last_priority(pool, "real_priority") / undisturbed, 0.96, 1.04);
}

static void downtime_is_billed_at_the_usage_before_it(void **state)
{
    (void)state;
    struct pool pool = an_hours_work("110m");
    pool.events = "  - {at: 50m, crash: cm.example}\n  - {at: 100m, start: cm.example}\n";
    /* As if the jobs had run for 100 minutes: 11.64, less half a half-life's decay. */
    assert_between(last_priority(pool, "real_priority"), 8.2, 8.6);
}

static void the_first_match_may_overshoot_a_share_but_no_later_one(void **state)
{
    (void)state;
    struct pool pool = {.machines = MACHINE("m{1..3}", "cpus: 8"),
                        .jobs = JOBS("0s", "ana", "queue 30") JOBS("0s", "bo", "queue 30"),
                        .opens_late = true};
    json_t *trace = TRACE(pool_file(pool));
    /* What is left of each share is less than any slot, so the third machine waits a cycle. */
    assert_string_equal(told(in_matching_cycle(trace, 0, "TurnTaken"), "spin limit matched"),
                        "1 12 8\n1 12 8\n");
    assert_contains(told(in_matching_cycle(trace, 0, "RequestRejected"), "reason rank_only"),
                    "SUBMITTER_LIMIT false\nSUBMITTER_LIMIT false\n");
}

static void ignoring_priorities_gives_everything_to_the_first(void **state)
{
    (void)state;
    struct pool pool = {.config = "NEGOTIATOR_IGNORE_USER_PRIORITIES = true\n",
                        .machines = TWELVE_SLOTS,
                        .jobs = JOBS("0s", "ana", "queue 20") JOBS("0s", "bo", "queue 20"),
                        .opens_late = true};
    assert_contains("12 0, 0 12", by_batch(pool, "running"));
}

static void without_preemption_a_submitter_over_its_share_has_no_turn(void **state)
{
    (void)state;
    struct pool pool = {.config = "NEGOTIATOR_CONSIDER_PREEMPTION = false\n",
                        .machines = TWELVE_SLOTS,
                        .jobs = JOBS("0s", "ana", "queue 20") JOBS("1m", "bo", "queue 20")};
    json_t *trace = TRACE(pool_file(pool));
    assert_string_equal(told(last_of_type(trace, "TurnMissed"), "submitter reason"),
                        "ana@x SHARE_USED\n");
    assert_string_equal(told(last_of_type(trace, "RequestRejected"), "submitter reason"),
                        "bo@x NO_MATCH\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_users_split_the_pool_and_hand_on_what_they_leave),
        cmocka_unit_test(shares_are_inverse_to_priority_and_the_best_goes_first),
        cmocka_unit_test(each_kind_of_user_has_its_factor),
        cmocka_unit_test(a_factor_is_kept_when_the_knob_changes),
        cmocka_unit_test(real_priority_closes_half_the_gap_to_usage_in_each_half_life),
        cmocka_unit_test(a_heavy_user_gets_less_once_another_turns_up),
        cmocka_unit_test(priorities_outlast_a_crash_of_the_manager),
        cmocka_unit_test(downtime_is_billed_at_the_usage_before_it),
        cmocka_unit_test(the_first_match_may_overshoot_a_share_but_no_later_one),
        cmocka_unit_test(ignoring_priorities_gives_everything_to_the_first),
        cmocka_unit_test(without_preemption_a_submitter_over_its_share_has_no_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
