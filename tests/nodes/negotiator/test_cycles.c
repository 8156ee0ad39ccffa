/* When the negotiator runs a cycle, and how a cycle ends when others fail. */
#include "pools.h"

#define NO_ROOM "requirements = false\\nqueue"

/* The whole seconds between the starts of cycles, from the first after `from` seconds. */
static const char *gaps_after(struct pool pool, double from)
{
    json_t *cycles = lines_of_type(TRACE(pool_file(pool)), "CycleStarted");
    const char *gaps = "";
    for (size_t i = 1; i < json_array_size(cycles); i++) {
        double before = number_at(cycles, formatted("%zu.at", i - 1));
        double gap = number_at(cycles, formatted("%zu.at", i)) - before;
        gaps = before < from ? gaps : formatted("%s%.0f ", gaps, gap);
    }
    return gaps;
}

static void assert_starts_with(const char *text, const char *start)
{
    assert_string_equal(formatted("%.*s", (int)strlen(start), text), start);
}

static void cycles_come_once_an_interval_but_keep_their_distance(void **state)
{
    (void)state;
    struct pool pool = {.machines = MACHINE("a", "cpus: 1"), .jobs = JOBS("0s", "ana", "queue")};
    pool.until = "10m";
    assert_starts_with(gaps_after(pool, 120), "60 60 60 ");
    pool.config = "NEGOTIATOR_INTERVAL = 5\n";
    assert_starts_with(gaps_after(pool, 120), "20 20 20 ");
    pool.config = "NEGOTIATOR_INTERVAL = 1\nNEGOTIATOR_CYCLE_DELAY = 1\n";
    assert_starts_with(gaps_after(pool, 120), "5 5 5 ");
}

static void a_submission_brings_the_next_cycle_forward(void **state)
{
    (void)state;
    struct pool pool = {.config = "NEGOTIATOR_INTERVAL = 3600\n",
                        .machines = STATIC_SLOTS("a", 2, ""),
                        .jobs = JOBS("100s", "ana", "queue") JOBS("108s", "bo", "queue")};
    json_t *result = RUN(pool_file(pool));
    double first = number_at(result, "jobs.0.runs.0.start");
    assert_between(first, 100, 105);
    /* The second must wait out NEGOTIATOR_CYCLE_DELAY. */
    assert_between(number_at(result, "jobs.1.runs.0.start") - first, 19, 21);
}

static void constraints_hide_slots_submitters_and_jobs(void **state)
{
    (void)state;
    struct pool pool = {.machines = STATIC_SLOTS("a", 6, ""),
                        .jobs = JOBS("0s", "ana", "queue 2") JOBS("0s", "bo", "queue")
                            JOBS("0s", "bo", "+Big = true\\nqueue 3")};
    assert_running(pool, "2 1 3");
    pool.config = "NEGOTIATOR_SUBMITTER_CONSTRAINT = Name != \"ana@x\"\n";
    assert_running(pool, "0 1 3");
    pool.config = "NEGOTIATOR_JOB_CONSTRAINT = Big =!= true\n";
    assert_running(pool, "2 1 0");
    pool.config = "NEGOTIATOR_SLOT_CONSTRAINT = SlotID > 4\n";
    assert_int_equal(count_runs(RUN(pool_file(pool)), ANY_BATCH, "slot", "slot[56]@*"), 2);
    assert_int_equal(count_runs(RUN(pool_file(pool)), ANY_BATCH, "slot", "slot[1-4]@*"), 0);
}

static void a_slot_attribute_that_would_sway_a_real_negotiator_earns_a_warning(void **state)
{
    (void)state;
    struct pool pool = {.config = "WantAdRevaluate = true\nSTARTD_ATTRS = WantAdRevaluate\n",
                        .machines = MACHINE("a", "cpus: 1"),
                        .jobs = JOBS("0s", "ana", "queue")};
    assert_contains(FLOCKSIM("run", "--in-process", pool_file(pool)).errors,
                    "WantAdRevaluate is not modelled");
}

/* A second schedd, across a link, has a job that never matches. */
static struct pool with_far_schedd(const char *events)
{
    return (struct pool){
        .machines =
            STATIC_SLOTS("a", 2, "") "  - {name: far.example, realm: B, daemons: [schedd]}\n",
        .jobs = "  - {schedd: far.example, owner: bo, runtime: 1h, submit: \"" NO_ROOM
                "\"}\n" JOBS("3m", "ana", "queue"),
        .events = events,
        .until = "6m"};
}

static double wait_after_last_cycle_start(json_t *trace)
{
    double started = number_at(in_matching_cycle(trace, 0, "CycleStarted"), "0.at");
    return number_at(in_matching_cycle(trace, 0, "SlotMatched"), "0.at") - started;
}

static void a_schedd_that_is_down_costs_no_time(void **state)
{
    (void)state;
    json_t *trace = TRACE(pool_file(with_far_schedd("  - {at: 2m, crash: far.example}\n")));
    assert_between(wait_after_last_cycle_start(trace), 0, 1);
    assert_string_equal(told(in_matching_cycle(trace, 0, "TurnMissed"), "submitter schedd reason"),
                        "bo@x far.example SCHEDD_UNREACHABLE\n");
}

static void a_schedd_that_is_cut_off_holds_a_cycle_up_until_the_time_out(void **state)
{
    (void)state;
    struct pool pool = with_far_schedd("  - {at: 2m, partition: [A, B]}\n");
    json_t *trace = TRACE(pool_file(pool));
    assert_between(wait_after_last_cycle_start(trace), 30, 31);
    assert_string_equal(told(in_matching_cycle(trace, 0, "TurnMissed"), "submitter reason"),
                        "bo@x SCHEDD_UNREACHABLE\n");
    pool.config = "NEGOTIATOR_TIMEOUT = 7\n";
    assert_between(wait_after_last_cycle_start(TRACE(pool_file(pool))), 7, 8);
}

static void a_cycle_ends_though_the_link_fails_between_question_and_answer(void **state)
{
    (void)state;
    const char *link = "links: [{between: [A, B], latency: 2s}]\n";
    const char *calm = formatted("%s%s", read_file(pool_file(with_far_schedd(NULL))), link);
    json_t *questions = lines_of_type(TRACE(scenario_file(calm)), "Negotiate");
    double asked = number_at(questions, "1.at");
    assert_string_equal(text_at(questions, "1.host"), "far.example");

    const char *cut = formatted("%.3fs partition A B", asked - 0.5);
    json_t *trace = TRACE(scenario_file(calm), "--event", cut);
    assert_between(number_at(lines_of_type(trace, "TurnMissed"), "0.at") - asked, 27, 29);
    assert_string_equal(told(lines_of_type(trace, "SlotMatched"), "submitter"), "ana@x\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cycles_come_once_an_interval_but_keep_their_distance),
        cmocka_unit_test(a_submission_brings_the_next_cycle_forward),
        cmocka_unit_test(constraints_hide_slots_submitters_and_jobs),
        cmocka_unit_test(a_slot_attribute_that_would_sway_a_real_negotiator_earns_a_warning),
        cmocka_unit_test(a_schedd_that_is_down_costs_no_time),
        cmocka_unit_test(a_schedd_that_is_cut_off_holds_a_cycle_up_until_the_time_out),
        cmocka_unit_test(a_cycle_ends_though_the_link_fails_between_question_and_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
