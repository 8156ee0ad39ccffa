/* One job's story, why it did not go elsewhere, and why it still waits. */
#include "tests/support/runs.h"

#define WHY(...) outcome_json(FLOCKSIM("why", "--json", __VA_ARGS__))

#define TWO_MACHINES                                                                               \
    "  - {name: four.example, realm: A, daemons: [startd], cpus: 4, memory: 8GB, mips: 100}\n"     \
    "  - {name: eight.example, realm: B, daemons: [startd], cpus: 8, memory: 16GB, mips: 300}\n"   \
    "until: 10m\n"                                                                                 \
    "jobs:\n"

static const char *one_job(const char *commands)
{
    return scenario_file(formatted(
        ONE_POOL TWO_MACHINES "  - runtime: 1h\n    submit: |\n      %s\n      queue\n", commands));
}

static const char *whole_story(json_t *answer)
{
    const char *text = "";
    json_t *lines = member(answer, "story");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        text = formatted("%s%s\n", text, text_at(json_array_get(lines, i), "text"));
    }
    return text;
}

static void expect_verdict(json_t *answer, const char *code, const char *words)
{
    assert_contains(text_at(answer, "verdict.summary"), words);
    assert_string_equal(text_at(answer, "verdict.code"), code);
}

static void marks_the_key_and_the_term_that_decided(void **state)
{
    (void)state;
    json_t *answer = WHY(one_job("rank = mips"), "1.0");
    assert_string_equal(text_at(answer, "decided.key"), "NEGOTIATOR_PRE_JOB_RANK");
    assert_string_equal(text_at(answer, "decided.term"), "- (100000 * Cpus)");
    assert_int_equal(number_at(answer, "candidates.0.pre_job_rank"), 591808);
    assert_int_equal(number_at(answer, "candidates.1.rank"), 300);

    answer = WHY(one_job("rank = mips + 1000 * (Realm == \"A\")"), "1.0", "--set",
                 "NEGOTIATOR_PRE_JOB_RANK=0");
    assert_string_equal(text_at(answer, "decided.key"), "Rank");
    assert_string_equal(text_at(answer, "decided.term"), "1000 * (Realm == \"A\")");
    assert_contains(FLOCKSIM("why", one_job("rank = mips"), "1.0").output, "591808*");
}

static void tells_which_pools_were_asked_and_why_the_level_moved(void **state)
{
    (void)state;
    json_t *answer = WHY(recorded_scenario("flock-home-first"), "1.0");
    assert_contains(text_at(answer, "remarks.0"),
                    "waited: the home pool. Not asked: cm.b.example.");
    answer = WHY(recorded_scenario("flock-overflow"), "1.12");
    assert_contains(
        whole_story(answer),
        "The flock level rises from 0 to 1: the last pool asked did not match every job.");
    assert_contains(whole_story(answer), "The schedd tells cm.b.example (flock level 1)");
    assert_contains(whole_story(WHY(recorded_scenario("flock-home-manager-down"), "1.0")),
                    "silent for two SCHEDD_INTERVALs");
}

static void tells_of_an_eviction(void **state)
{
    (void)state;
    json_t *evicted =
        runs_where(RUN(recorded_scenario("preempt-machine-rank")), 0, "outcome", "evicted");
    assert_int_equal(json_array_size(evicted), 2);
    size_t told = 0;
    for (int proc = 0; proc < 4; proc++) {
        const char *story =
            whole_story(WHY(recorded_scenario("preempt-machine-rank"), formatted("1.%d", proc)));
        told +=
            strstr(story,
                   "It was evicted from exec1.a.example by the machine's RANK, for job 2.") != NULL;
    }
    assert_int_equal(told, 2);
}

static const char *why_not(const char *scenario, const char *job, const char *host,
                           const char *setting)
{
    return text_at(WHY(scenario, job, "--not", host, "--set", setting), "why_not.summary");
}

static void answers_why_not_that_machine(void **state)
{
    (void)state;
    const char *ranked = one_job("rank = mips");
    assert_contains(why_not(ranked, "1.0", "four.example", "X=1"), "did run on four.example");
    assert_contains(why_not(ranked, "1.0", "eight", "X=1"), "on NEGOTIATOR_PRE_JOB_RANK");
    assert_contains(why_not(ranked, "1.0", "eight", "B:START=Owner == \"bo\""),
                    "refuses the job: `Owner == \"bo\"` is false");
    assert_contains(why_not(ranked, "1.0", "eight", "B:OPSYS=WINDOWS"),
                    "Submitting added that clause");
    assert_contains(why_not(one_job("request_cpus = 6"), "1.0", "four", "X=1"),
                    "asks for 6 Cpus, and slot1@four.example has only 4");
    assert_contains(why_not(recorded_scenario("flock-home-first"), "1.0", "exec1.b.example", "X=1"),
                    "was never asked");
    assert_contains(
        why_not(recorded_scenario("flock-home-first"), "1.0", "exec1.b.example", "FLOCK_TO="),
        "neither in the job's home pool");
    assert_contains(
        why_not(recorded_scenario("pool-one-match-per-machine"), "1.5", "exec1.b.example", "X=1"),
        "only once");
    assert_contains(why_not(recorded_scenario("pool-trickle"), "5.0",
                            text_at(RUN(recorded_scenario("pool-trickle")), "jobs.0.runs.0.host"),
                            "X=1"),
                    "had no room");
}

static void a_job_that_never_fits_is_told_the_clause_and_the_largest_request(void **state)
{
    (void)state;
    const char *scenario = one_job("request_memory = 20GB");
    json_t *answer = WHY(scenario, "1.0");
    expect_verdict(answer, "never-fits",
                   "The largest request that would fit is 16384 MB of Memory");
    assert_string_equal(text_at(answer, "verdict.settings.0.origin"), formatted("%s:14", scenario));

    expect_verdict(WHY(one_job("requirements = Cpus > 0 && HasLicence"), "1.0"), "never-fits",
                   "`HasLicence` is undefined on 2 slots");
    expect_verdict(WHY(one_job("request_gpus = 1"), "1.0"), "never-fits", "GPUs");
}

static void a_job_can_be_refused_held_or_kept_waiting(void **state)
{
    (void)state;
    const char *plain = one_job("rank = 0");
    expect_verdict(WHY(plain, "1.0", "--set", "START=Owner == \"bo\""), "refused-by-start",
                   "`Owner == \"bo\"` is false");
    expect_verdict(WHY(one_job("hold = true"), "1.0"), "held", "held");
    expect_verdict(WHY(plain, "1.0", "--set", "MAX_JOBS_RUNNING=0"), "waiting-its-turn",
                   "as many jobs as it may");
    expect_verdict(WHY(plain, "1.0", "--set", "NEGOTIATOR_SLOT_CONSTRAINT=false"), "not-offered",
                   "no matching ad");
    expect_verdict(WHY(plain, "1.0", "--event", "0s crash cm.example"), "not-offered",
                   "no negotiator is running");
    expect_verdict(WHY(recorded_scenario("share-concurrency-limit"), "1.7"), "waiting-its-turn",
                   "\"licence\" is reached, with 5 of 5");
    expect_verdict(WHY(recorded_scenario("had-link-down"), "2.0", "--until", "190s"), "not-offered",
                   "the link between the schedd and the negotiator is down");
    expect_verdict(WHY(recorded_scenario("offline-matched-first"), "1.0"), "not-offered",
                   "asleep and sorts first");
}

static void a_full_pool_is_told_from_a_fragmented_one(void **state)
{
    (void)state;
    const char *text =
        ONE_POOL TWO_MACHINES "  - {runtime: 1h, submit: queue 6}\n"
                              "  - {at: 2m, runtime: 1h, submit: \"request_cpus = 6\\nqueue\"}\n";
    expect_verdict(WHY(scenario_file(text), "2.0"), "fragmented", "The pool has 6 free");
    expect_verdict(WHY(scenario_file(replaced(text, "queue 6", "queue 13")), "1.12"),
                   "waiting-its-turn", "Other jobs hold the 2 slots");
}

static void a_job_may_not_have_flocked_yet(void **state)
{
    (void)state;
    const char *scenario = recorded_scenario("flock-home-manager-down");
    const char *away = "requirements=Realm == \"COUNTRY_B\"";
    expect_verdict(WHY(scenario, "1.0", "--until", "30s", "--set-job", away), "not-flocked-yet",
                   "only at flock level 1, and the level is 0");
    expect_verdict(WHY(recorded_scenario("flock-realm-requirement"), "1.0", "--set", "FLOCK_FROM="),
                   "not-flocked-yet", "does not let this schedd flock");
}

static void a_job_or_host_that_does_not_exist_is_an_error(void **state)
{
    (void)state;
    static const struct {
        const char *words[6];
        const char *message;
    } CASES[] = {
        {{"why", "two-countries", "1.0"},
         "Say which of submit.a.example#1.0 and submit.b.example#1.0."},
        {{"why", "two-countries", "submit.a.example#1.200"},
         "It has submit.a.example#1.0 to 1.199"},
        {{"why", "two-countries", "cm1.a.example#1.0"}, "cm1.a.example has no schedd"},
        {{"why", "rank-memory", "1"}, "Write CLUSTER.PROC"},
        {{"why", "rank-memory", "1.99999999999999999999"}, "has no job"},
        {{"why", "rank-memory", "1.0", "--not", "larg.example"}, "Did you mean large.example?"},
        {{"why", "two-countries", "submit.a.example#1.0", "--not", "linux01"},
         "of one: linux01.a.example, linux01.b.example."},
        {{"why", "rank-memory", "1.0", "--not", "lar"}, "Did you mean large.example?"},
        {{"why", "rank-memory", "1.0", "--not", "cm.example"}, "cm.example has no startd"},
        {{"why", "rank-memory", "--not", "large.example"}, "--not needs a job"},
        {{"why", "rank-memory", "5.0", "--until", "1m"}, "not submitted before the run ends"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome = flocksim_wait(flocksim_start(CASES[i].words));
        assert_status(outcome, 2);
        assert_contains(outcome.errors, CASES[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_the_key_and_the_term_that_decided),
        cmocka_unit_test(tells_which_pools_were_asked_and_why_the_level_moved),
        cmocka_unit_test(tells_of_an_eviction),
        cmocka_unit_test(answers_why_not_that_machine),
        cmocka_unit_test(a_job_that_never_fits_is_told_the_clause_and_the_largest_request),
        cmocka_unit_test(a_job_can_be_refused_held_or_kept_waiting),
        cmocka_unit_test(a_full_pool_is_told_from_a_fragmented_one),
        cmocka_unit_test(a_job_may_not_have_flocked_yet),
        cmocka_unit_test(a_job_or_host_that_does_not_exist_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
