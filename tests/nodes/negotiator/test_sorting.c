/* Which of the idle slots a job gets. */
#include "pools.h"

#define NO_KEYS "NEGOTIATOR_PRE_JOB_RANK = 0\nNEGOTIATOR_POST_JOB_RANK = 0\n"

static const char *first_matches(struct pool pool, const char *paths)
{
    return told(in_matching_cycle(TRACE(pool_file(pool)), 0, "SlotMatched"), paths);
}

static void each_key_decides_only_where_the_earlier_ones_tie(void **state)
{
    (void)state;
    struct pool pool = {.machines = MACHINE("small", "cpus: 2, mips: 1, kflops: 1")
                            MACHINE("fast", "cpus: 4, mips: 9, kflops: 1")
                                MACHINE("floppy", "cpus: 4, mips: 5, kflops: 900")
                                    MACHINE("plain", "cpus: 4, mips: 5, kflops: 100"),
                        .jobs = JOBS("0s", "ana", "rank = mips\\nqueue 4"),
                        .config = "NEGOTIATOR_IGNORE_USER_PRIORITIES = true\n"};
    assert_string_equal(first_matches(pool, "slot pre_job_rank rank post_job_rank"),
                        "slot1@small 783616 1 0\n"
                        "slot1@fast 583616 9 0\n"
                        "slot1@floppy 583616 5 899\n"
                        "slot1@plain 583616 5 99\n");
}

static void the_negotiators_own_keys_have_single_precision(void **state)
{
    (void)state;
    struct pool pool = {.machines = MACHINE("less", "cpus: 4, memory: 8192, mips: 1")
                            MACHINE("more", "cpus: 4, memory: 8193, mips: 2"),
                        .jobs = JOBS("0s", "ana", "rank = mips\\nqueue")};
    assert_string_equal(first_matches(pool, "slot"), "slot1@less\n");
    /* The first key is now past 2^24, where a megabyte is lost in rounding. */
    pool.config = "RANK = 2\n";
    assert_string_equal(first_matches(pool, "slot"), "slot1@more\n");
}

static void an_undefined_rank_counts_as_zero_but_an_undefined_key_sinks(void **state)
{
    (void)state;
    struct pool pool = {
        .machines = MACHINE("marked", "cpus: 1, config: \"Mark = -5\\nSTARTD_ATTRS = Mark\"")
            MACHINE("bare", "cpus: 1"),
        .jobs = JOBS("0s", "ana", "rank = Mark\\nqueue")};
    assert_string_equal(first_matches(pool, "slot"), "slot1@bare\n");
    pool.config = "NEGOTIATOR_PRE_JOB_RANK = Mark\n";
    assert_string_equal(first_matches(pool, "slot"), "slot1@marked\n");
}

/* Without the cache, ties go in the collector's order, which shows what that order is. */
static void seventeen_tied_slots_come_out_as_introsort_leaves_them(void **state)
{
    (void)state;
    static const size_t PLACES[] = {8, 16, 15, 14, 13, 12, 11, 10, 9, 0, 7, 6, 5, 4, 3, 2, 1};
    struct pool pool = {.config = NO_KEYS "NEGOTIATOR_MATCHLIST_CACHING = false\n",
                        .machines = STATIC_SLOTS("a", 17, ""),
                        .jobs = JOBS("0s", "ana", "queue 17")};
    json_t *scanned = lines_of_type(TRACE(pool_file(pool)), "SlotMatched");
    const char *expected = "";
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        const char *slot = text_at(scanned, formatted("%zu.body.slot", PLACES[i]));
        expected = formatted("%s%s\n", expected, slot);
    }
    pool.config = NO_KEYS;
    assert_string_equal(first_matches(pool, "slot"), expected);
}

static void sixteen_tied_slots_keep_the_collectors_order(void **state)
{
    (void)state;
    struct pool pool = {.config = NO_KEYS "NEGOTIATOR_MATCHLIST_CACHING = false\n",
                        .machines = STATIC_SLOTS("a", 16, ""),
                        .jobs = JOBS("0s", "ana", "queue 16")};
    const char *scanned = first_matches(pool, "slot");
    pool.config = NO_KEYS;
    assert_string_equal(first_matches(pool, "slot"), scanned);
}

#define THREE_MACHINES                                                                             \
    MACHINE("slow", "cpus: 4, mips: 1")                                                            \
    MACHINE("middle", "cpus: 4, mips: 2") MACHINE("fast", "cpus: 4, mips: 3")

static void a_partitionable_slot_is_matched_once_a_cycle_and_charged_whole(void **state)
{
    (void)state;
    struct pool pool = {.machines = THREE_MACHINES,
                        .jobs = JOBS("0s", "ana", "rank = mips\\nqueue 6")};
    assert_string_equal(first_matches(pool, "slot cost"),
                        "slot1@fast 4\nslot1@middle 4\nslot1@slow 4\n");
}

static void depth_first_counts_on_the_schedd_to_fill_a_machine(void **state)
{
    (void)state;
    struct pool pool = {.config = "NEGOTIATOR_DEPTH_FIRST = true\n",
                        .machines = THREE_MACHINES,
                        .jobs = JOBS("0s", "ana", "rank = mips\\nqueue 6")};
    assert_string_equal(first_matches(pool, "slot"), "slot1@fast\nslot1@middle\n");
    assert_running(pool, "6");
}

static void a_consumption_policy_lets_the_negotiator_divide_a_machine(void **state)
{
    (void)state;
    struct pool pool = {.config = "CONSUMPTION_POLICY = true\n",
                        .machines = THREE_MACHINES,
                        .jobs = JOBS("0s", "ana", "rank = mips\\nrequest_cpus = 2\\nqueue 5")};
    /* A machine that was just used goes behind those that it beats, and stays ahead of its betters.
     */
    assert_string_equal(first_matches(pool, "slot cost"), "slot1@fast 2\n"
                                                          "slot1@middle 2\n"
                                                          "slot1@slow 2\n"
                                                          "slot1@slow 2\n"
                                                          "slot1@middle 2\n");
    pool.config = "CONSUMPTION_POLICY = true\nNEGOTIATOR_MATCHLIST_CACHING = false\n";
    assert_string_equal(first_matches(pool, "slot"),
                        "slot1@fast\nslot1@fast\nslot1@middle\nslot1@middle\nslot1@slow\n");
}

static void one_rejection_covers_like_jobs_but_not_others(void **state)
{
    (void)state;
    struct pool pool = {.machines = STATIC_SLOTS("a", 2, ""),
                        .jobs = JOBS("0s", "ana", "request_cpus = 9\\nqueue 3") JOBS(
                            "0s", "ana", "queue") JOBS("0s", "ana", "request_cpus = 9\\nqueue"),
                        .opens_late = true};
    json_t *trace = TRACE(pool_file(pool));
    assert_string_equal(told(in_matching_cycle(trace, 0, "RequestRejected"), "cluster reason"),
                        "1 NO_MATCH\n");
    assert_string_equal(told(in_matching_cycle(trace, 0, "SlotMatched"), "cluster"), "2\n");
}

#define SLEEPER MACHINE("asleep", "cpus: 1, memory: 8GB, power: offline, wakes: false")

static void a_smaller_sleeper_takes_the_match_cycle_after_cycle(void **state)
{
    (void)state;
    struct pool pool = {.machines = SLEEPER MACHINE("awake", "cpus: 1, memory: 9GB"),
                        .jobs = JOBS("0s", "ana", "queue")};
    json_t *trace = TRACE(pool_file(pool));
    for (size_t cycle = 0; cycle < 3; cycle++) {
        assert_string_equal(
            told(in_matching_cycle(trace, cycle, "SlotMatched"), "slot offline claim"),
            "slot1@asleep true 0\n");
    }
    assert_running(pool, "0");

    pool.machines = SLEEPER MACHINE("awake", "cpus: 1, memory: 8GB");
    assert_running(pool, "1");
}

static void a_match_to_a_sleeper_is_noted_in_its_ad(void **state)
{
    (void)state;
    struct pool pool = {.config = "NEGOTIATOR_POST_JOB_RANK = MachineMatchCount ?: -1\n"
                                  "NEGOTIATOR_PRE_JOB_RANK = MachineLastMatchTime =!= undefined\n",
                        .machines = SLEEPER,
                        .jobs = JOBS("0s", "ana", "queue 3")};
    json_t *trace = TRACE(pool_file(pool));
    const char *keys = "pre_job_rank post_job_rank";
    assert_string_equal(told(in_matching_cycle(trace, 0, "SlotMatched"), keys), "0 -1\n");
    assert_string_equal(told(in_matching_cycle(trace, 2, "SlotMatched"), keys), "1 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_decides_only_where_the_earlier_ones_tie),
        cmocka_unit_test(the_negotiators_own_keys_have_single_precision),
        cmocka_unit_test(an_undefined_rank_counts_as_zero_but_an_undefined_key_sinks),
        cmocka_unit_test(seventeen_tied_slots_come_out_as_introsort_leaves_them),
        cmocka_unit_test(sixteen_tied_slots_keep_the_collectors_order),
        cmocka_unit_test(a_partitionable_slot_is_matched_once_a_cycle_and_charged_whole),
        cmocka_unit_test(depth_first_counts_on_the_schedd_to_fill_a_machine),
        cmocka_unit_test(a_consumption_policy_lets_the_negotiator_divide_a_machine),
        cmocka_unit_test(one_rejection_covers_like_jobs_but_not_others),
        cmocka_unit_test(a_smaller_sleeper_takes_the_match_cycle_after_cycle),
        cmocka_unit_test(a_match_to_a_sleeper_is_noted_in_its_ad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
