/* What run, why and fix say of a scenario that stands for a real pool. */
#include "fixing.h"

#define WHY(...) outcome_json(FLOCKSIM("why", "--json", __VA_ARGS__))

/* Best fit sends every job to the small machine in A. */
static const char TWO_SIZES[] =
    ONE_POOL "  - {name: [small.example, tiny.example], realm: A, daemons: [startd], cpus: 12}\n"
             "  - {name: large.example, realm: B, daemons: [startd], cpus: 64, memory: 128GB}\n"
             "jobs:\n"
             "  - runtime: 10m\n"
             "    at: [0s, 2m, 4m, 6m, 8m, 10m, 12m, 14m]\n"
             "    observed: {A: 7, B: 1}\n"
             "    submit: \"rank = TotalMemory\\nshould_transfer_files = yes\\nqueue\"\n"
             "assumed: [\"Links take no time. Settle it with ping.\"]\n";

static const char STARVED[] =
    ONE_POOL "  - {name: exec.example, realm: A, daemons: [startd], cpus: 4}\n"
             "jobs:\n"
             "  - {owner: ana, runtime: 5m..15m, submit: queue 40}\n"
             "  - {owner: bo, at: 2m, runtime: 5m, submit: \"request_cpus = 4\\nqueue\"}\n";

static void run_sets_the_real_placement_beside_the_emulated(void **state)
{
    (void)state;
    json_t *both = member(RUN(scenario_file(TWO_SIZES)), "reproduction");
    assert_true(json_is_true(member(both, "agrees")));
    assert_int_equal(number_at(both, "realms.0.real"), 7);
    assert_int_equal(number_at(both, "realms.0.emulated"), 8);
    assert_int_equal(number_at(both, "differing"), 1);
    const char *text = FLOCKSIM("run", "--in-process", scenario_file(TWO_SIZES)).output;
    assert_contains(text, "  A             B          1         0\n");
    assert_contains(text, "The emulation agrees with the real pool");
    assert_true(json_is_null(member(RUN("rank-memory"), "reproduction")));
}

static void every_answer_says_when_they_differ(void **state)
{
    (void)state;
    const char *path = scenario_file(replaced(TWO_SIZES, "A: 7, B: 1", "A: 2, B: 6"));
    assert_contains(FLOCKSIM("run", "--in-process", path).output, "DIFFERS");
    assert_contains(FLOCKSIM("why", path).output, "DIFFERS");
    assert_contains(FLOCKSIM("fix", path, "--seeds", "1").output, "DIFFERS");
    assert_true(json_is_false(member(WHY(path), "reproduction.agrees")));
    json_t *cut_short = member(RUN(scenario_file(TWO_SIZES), "--until", "5m"), "reproduction");
    assert_int_equal(number_at(cut_short, "not_started"), 5);
    assert_true(json_is_false(member(cut_short, "agrees")));
}

static void why_and_fix_repeat_what_was_assumed(void **state)
{
    (void)state;
    const char *path = scenario_file(TWO_SIZES);
    const char *guess = "Links take no time. Settle it with ping.";
    assert_contains(FLOCKSIM("why", path).output, guess);
    assert_contains(FLOCKSIM("why", path, "1.0").output, guess);
    assert_contains(FLOCKSIM("fix", path, "--seeds", "1").output, guess);
    assert_string_equal(text_at(WHY(path), "assumed.0"), guess);
    assert_string_equal(text_at(WHY(path, "1.0"), "assumed.0"), guess);
    assert_string_equal(text_at(FIX(path), "assumed.0"), guess);
    assert_contains(read_file("fixed.yaml"), "observed: {A: 7, B: 1}");
}

static const char *differences_in(const char *version, const char *flag)
{
    const char *path = scenario_file(formatted("%shtcondor_version: %s\n", TWO_SIZES, version));
    return joined(member(WHY(path, "--set", flag), "version_differences"));
}

static void only_the_differences_that_matter_are_named(void **state)
{
    (void)state;
    assert_contains(differences_in("9.0.1", "X=1"), "one static slot for each core");
    assert_lacks(differences_in("9.0.1", "X=1"), "FLOCK_TO");
    assert_lacks(differences_in("9.0.1", "NUM_SLOTS_TYPE_1=1"), "one static slot for each core");
    assert_lacks(differences_in("\"$CondorVersion: 23.0.4 $\"", "X=1"), "static slot");
    assert_contains(differences_in("23.0.4", "FLOCK_TO=one, two"), "Before 23.10.29");
    assert_lacks(differences_in("24.0", "FLOCK_TO=one, two"), "Before 23.10.29");
    assert_contains(differences_in("26.1", "X=1"), "newer");
    assert_string_equal(differences_in("25.0.3", "X=1"), "");
}

static void running_jobs_are_not_blamed(void **state)
{
    (void)state;
    const char *path = scenario_file(
        replaced(TWO_SIZES, "at: [0s, 2m, 4m, 6m, 8m, 10m, 12m, 14m]\n    observed: {A: 7, B: 1}",
                 "running: {host: small, for: 1m}"));
    assert_int_equal(count_runs(RUN(path), 0, "passed_over", "*"), 0);
    assert_int_equal(json_array_size(member(WHY(path), "causes")), 0);
    assert_contains(text_at(WHY(path), "summary"), "already running");
    assert_string_equal(text_at(WHY(path), "notes.0.code"), "running-below-rank");
    assert_contains(joined(member(FIX(path), "remains")), "--history");
    assert_string_equal(text_at(WHY(path, "1.0"), "verdict.code"), "already-running");
    assert_true(json_is_true(member(FIX(path), "already_met")));
    path = scenario_file(replaced(read_file(path), "host: small", "host: large"));
    assert_int_equal(json_array_size(member(WHY(path), "notes")), 0);
}

static void why_says_when_only_the_end_of_the_work_ended_a_wait(void **state)
{
    (void)state;
    const char *path = scenario_file(STARVED);
    assert_string_equal(text_at(WHY(path), "notes.0.code"), "work-ran-out");
    assert_contains(joined(member(WHY(path, "2.0"), "remarks")), "work-ran-out");
    /* A small job waits too, but fair share would let it in however much work there was. */
    path = scenario_file(replaced(STARVED, "request_cpus = 4", "request_cpus = 1"));
    assert_lacks(FLOCKSIM("why", path).output, "work-ran-out");
    path = scenario_file(
        replaced(replaced(STARVED, "5m..15m, submit: queue 40", "1h, submit: queue 4"),
                 "request_cpus = 4", "request_cpus = 1"));
    assert_lacks(FLOCKSIM("why", path).output, "work-ran-out");
    path = scenario_file(replaced(STARVED, "15m,", "15m, keep_idle: 5,"));
    assert_contains(FLOCKSIM("why", path, "2.0", "--until", "6h").output, "Verdict: fragmented");
}

static void a_steady_pool_is_explained_and_fixed(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL "  - {name: [one.example, two.example], realm: A, daemons: [startd], cpus: 2}\n"
                 "  - {name: large.example, realm: B, daemons: [startd], cpus: 64, memory: 128GB}\n"
                 "until: 5m\npriorities: [{submitter: user, real: 9}]\n"
                 "jobs:\n"
                 "  - runtime: 1h\n"
                 "    keep_idle: 1\n"
                 "    running: {host: large, jobs: 20, for: 5m}\n"
                 "    submit: \"rank = TotalMemory\\nshould_transfer_files = yes\\nqueue 20\"\n"
                 "config: CLAIM_PARTITIONABLE_LEFTOVERS = false\n");
    assert_string_equal(text_at(WHY(path), "causes.0.code"), "pre-job-rank");
    assert_string_equal(text_at(WHY(path, "2.0"), "verdict.code"), "pre-job-rank");
    assert_status(FLOCKSIM("why", path, "2.1"), 2);
    assert_contains(lines_of(best_fix(FIX(path))), "NEGOTIATOR_PRE_JOB_RANK");
    assert_int_equal(count_runs(RUN("fixed.yaml"), 0, "realm", "A"), 0);
    json_t *sides = outcome_json(FLOCKSIM("compare", "--json", "--seeds", "1", path, "fixed.yaml"));
    assert_between(number_at(sides, "before.passed_over"), 4, 4);
    assert_between(number_at(sides, "after.passed_over"), 0, 0);
}

static void a_job_on_a_claim_is_not_said_to_wait_its_turn(void **state)
{
    (void)state;
    const char *path =
        scenario_file(ONE_POOL "  - {name: far.example, realm: B, daemons: [startd], cpus: 1}\n"
                               "links: [{between: [A, B], bandwidth: 1MB/s}]\n"
                               "jobs: [{runtime: 1h, transfer: 600MB, submit: queue 2}]\n");
    json_t *early = WHY(path, "--until", "5m");
    assert_string_equal(text_at(early, "notes.0.code"), "starting");
    assert_string_equal(text_at(early, "notes.1.code"), "waiting-its-turn");
    assert_string_equal(
        text_at(WHY(path, "1.0", "--until", "20m", "--event", "15m crash far"), "verdict.code"),
        "awaiting-lease");
}

/* Ana wants the fast machines filled, and Bo wants his jobs spread. */
static const char TWO_WISHES[] =
    ONE_POOL "  - {name: other.example, realm: B, daemons: [schedd]}\n"
             "  - {name: \"a{1..3}.example\", realm: A, daemons: [startd], cpus: 12}\n"
             "  - {name: \"b{1..3}.example\", realm: B, daemons: [startd], cpus: 12, mips: 30000}\n"
             "default_latency: 50ms\n"
             "jobs:\n"
             "  - {schedd: submit, owner: ana, runtime: 40s, submit: \"rank = mips\\nqueue 24\"}\n"
             "  - {schedd: other, owner: bo, at: 5m, runtime: 1h,\n"
             "     submit: \"rank = Memory\\nrequest_memory = 2GB\\nqueue 4\"}\n";

static void users_with_opposite_wishes_both_get_a_fix(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX(scenario_file(TWO_WISHES)));
    assert_contains(lines_of(best), "CLAIM_PARTITIONABLE_LEFTOVERS = false");
    assert_between(number_at(best, "after.passed_over"), 0, 0);
}

static void a_few_starts_that_nothing_helps_do_not_hide_a_fix(void **state)
{
    (void)state;
    json_t *answer = FIX(scenario_file(TWO_WISHES), "--who", "user");
    assert_lacks(text_at(answer, "goal"), "passed_over_share");
    assert_between(number_at(best_fix(answer), "after.batch.0.passed_over"), 0, 0);
    assert_contains(joined(member(answer, "remains")), "pass over a better machine");
}

static void a_change_to_one_listed_host_splits_its_entry(void **state)
{
    (void)state;
    const char *path = scenario_file(replaced(TWO_SIZES, "tiny.example", "\"n{1..3}.example\""));
    FIX(path, "--set", "n2.example:START=false");
    const char *written = read_file("fixed.yaml");
    assert_contains(written, "[\"small.example\", \"n1.example\"]");
    assert_contains(written, "name: \"n3.example\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_sets_the_real_placement_beside_the_emulated),
        cmocka_unit_test(every_answer_says_when_they_differ),
        cmocka_unit_test(why_and_fix_repeat_what_was_assumed),
        cmocka_unit_test(only_the_differences_that_matter_are_named),
        cmocka_unit_test(running_jobs_are_not_blamed),
        cmocka_unit_test(why_says_when_only_the_end_of_the_work_ended_a_wait),
        cmocka_unit_test(a_steady_pool_is_explained_and_fixed),
        cmocka_unit_test(a_job_on_a_claim_is_not_said_to_wait_its_turn),
        cmocka_unit_test(users_with_opposite_wishes_both_get_a_fix),
        cmocka_unit_test(a_few_starts_that_nothing_helps_do_not_hide_a_fix),
        cmocka_unit_test(a_change_to_one_listed_host_splits_its_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
