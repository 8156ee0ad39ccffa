/* With two managers and the default time-out, a HAD ticks every 21 s and steps every 42 s. */
#include "tests/support/managers.h"

enum {
    SEEDS = 12
};

static json_t *entered(json_t *trace, const char *host, const char *state)
{
    return lines_with(lines_on(trace, host, "HadStateChanged"), "body.state", state);
}

static json_t *negotiator_mail(json_t *trace, const char *host, const char *type)
{
    return lines_with(lines_on(trace, host, type), "daemon", "negotiator");
}

static void the_first_in_the_list_leads_a_settled_pool(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--until", "20m");
    assert_true(first_time(negotiator_mail(trace, "cm1.example", "Boot")) < 0);
    assert_count(negotiator_mail(trace, "cm2.example", "Boot"), 0);
    assert_count(lines_during(lines_on(trace, "*", "HadStateChanged"), 0, 1200), 0);
}

static void a_cold_start_has_no_leader_for_two_steps(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--event", "10s crash cm1", "--event", "10s crash cm2",
                                   "--event", "100s start cm2", "--event", "100s start cm1");
    assert_between(first_time(entered(trace, "cm1.example", "ELECTION")), 142, 143);
    assert_between(first_time(entered(trace, "cm2.example", "ELECTION")), 142, 143);
    assert_between(number_at(entered(trace, "cm1.example", "LEADER"), "1.at"), 184, 185);
    assert_count(entered(trace, "cm2.example", "LEADER"), 0);
}

static void failover_takes_three_to_six_ticks(void **state)
{
    (void)state;
    for (int seed = 1; seed <= SEEDS; seed++) {
        json_t *trace = MANAGERS_TRACE("--event", "100s crash cm1", "--until", "5m", "--seed",
                                       formatted("%d", seed));
        double elected = first_time(entered(trace, "cm2.example", "LEADER"));
        assert_between(elected, 100 + 63, 100 + 126);
        assert_between(first_time(lines_on(trace, "cm2.example", "CycleStarted")), elected,
                       elected + 1);
    }
}

static void a_shorter_time_out_fails_over_sooner(void **state)
{
    (void)state;
    json_t *trace =
        MANAGERS_TRACE("--event", "100s crash cm1", "--set", "HAD_CONNECTION_TIMEOUT=2");
    assert_between(first_time(entered(trace, "cm2.example", "LEADER")), 100 + 27, 100 + 54);
}

static void a_short_silence_starts_no_election(void **state)
{
    (void)state;
    for (int seed = 1; seed <= SEEDS; seed++) {
        json_t *trace = MANAGERS_TRACE("--event", "100s partition A B", "--event", "120s heal A B",
                                       "--until", "5m", "--seed", formatted("%d", seed));
        assert_count(entered(trace, "cm2.example", "ELECTION"), 0);
    }
}

static void the_stand_in_keeps_the_lead(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--event", "100s crash cm1", "--event", "600s start cm1");
    assert_count(lines_during(entered(trace, "cm1.example", "LEADER"), 0, 3600), 0);
    assert_count(negotiator_mail(trace, "cm2.example", "Stop"), 0);
}

static void a_primary_takes_the_lead_back_with_no_gap(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--event", "100s crash cm1", "--event", "600s start cm1",
                                   "--set", "HAD_USE_PRIMARY=true");
    double back = number_at(negotiator_mail(trace, "cm1.example", "Boot"), "1.at");
    assert_between(back, 684, 685);
    assert_between(first_time(negotiator_mail(trace, "cm2.example", "Stop")), back, back + 43);
}

static void a_partition_makes_two_leaders_and_the_weaker_yields(void **state)
{
    (void)state;
    for (int seed = 1; seed <= SEEDS; seed++) {
        json_t *trace = MANAGERS_TRACE("--event", "100s partition A B", "--event", "600s heal A B",
                                       "--until", "15m", "--seed", formatted("%d", seed));
        assert_between(first_time(entered(trace, "cm2.example", "LEADER")), 100 + 63, 100 + 126);
        assert_between(first_time(negotiator_mail(trace, "cm2.example", "Stop")), 600, 600 + 64);
        assert_count(negotiator_mail(trace, "cm1.example", "Stop"), 0);
    }
}

static void only_a_change_to_the_group_ends_a_lead(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--event", "100s reconfig cm1 HAD_UPDATE_INTERVAL=60", "--event",
                                   "600s reconfig cm1 HAD_USE_PRIMARY=true");
    assert_between(first_time(negotiator_mail(trace, "cm1.example", "Stop")), 600, 601);
    assert_between(number_at(entered(trace, "cm1.example", "LEADER"), "1.at"), 684, 685);
}

static void without_a_controller_a_negotiator_runs_until_its_had_stops_it(void **state)
{
    (void)state;
    json_t *trace = MANAGERS_TRACE("--set", "MASTER_NEGOTIATOR_CONTROLLER=", "--event",
                                   "100s crash cm2", "--event", "200s start cm2");
    assert_count(lines_during(negotiator_mail(trace, "cm2.example", "Boot"), 200, 201), 1);
    assert_count(lines_during(negotiator_mail(trace, "cm2.example", "Stop"), 200, 201), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_in_the_list_leads_a_settled_pool),
        cmocka_unit_test(a_cold_start_has_no_leader_for_two_steps),
        cmocka_unit_test(failover_takes_three_to_six_ticks),
        cmocka_unit_test(a_shorter_time_out_fails_over_sooner),
        cmocka_unit_test(a_short_silence_starts_no_election),
        cmocka_unit_test(the_stand_in_keeps_the_lead),
        cmocka_unit_test(a_primary_takes_the_lead_back_with_no_gap),
        cmocka_unit_test(a_partition_makes_two_leaders_and_the_weaker_yields),
        cmocka_unit_test(only_a_change_to_the_group_ends_a_lead),
        cmocka_unit_test(without_a_controller_a_negotiator_runs_until_its_had_stops_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
