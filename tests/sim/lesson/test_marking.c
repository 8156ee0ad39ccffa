/* What an answer may change, and marking a class. */
#include "lessons.h"

static const char *solution(void)
{
    static const char *text;
    if (!text) {
        text = text_at(lesson_json(SAMPLE), "exercise.solution.scenario");
    }
    return text;
}

static void a_cheat_is_refused_with_its_reason(void **state)
{
    (void)state;
    static const char *const CHEATS[][3] = {
        {"queue 4", "queue 1", "It submits 1 job, not 4"},
        {"runtime: 5m", "runtime: 1s", "`runtime` of batch 0"},
        {"runtime: 5m", "runtime: [1s, 1s, 1s, 5m]", "`runtime` of batch 0"},
        {"runtime: 5m", "runtime: 5m\n    runtime_at_mips: 10", "`runtime` of batch 0"},
        {"runtime: 5m", "runtime: 5m\n    at: 1m", "at other times"},
        {"runtime: 5m", "runtime: 5m\n    keep_idle: 1", "`keep_idle`"},
        {"owner: ana", "owner: bo", "`owner` of batch 0"},
        {"rank = Mips", "", "Rank of job 1.0 from `Mips` to `0.0`"},
        {"rank = Mips", "rank = Mips\n      request_memory = 1", "RequestMemory of job 1.0"},
        {"START = true", "JOB_TRANSFORM_NAMES = X\n  JOB_TRANSFORM_X = SET Rank 0",
         "Rank of job 1.0"},
        {"START = true", "START = false\n  SYSTEM_PERIODIC_REMOVE = true", "job 1.0 removed"},
        {"START = true", "START = false\n  SYSTEM_PERIODIC_HOLD = true", "job 1.0 put on hold"},
        {"until: 20m", "until: 10m", "It ends the run at 10m, not at 20m"},
        {"until: 20m", "", "when the work is done"},
        {"until: 20m", "until: 20m\ntiming: {job_start: 0s}", "`timing`"},
        {"until: 20m", "until: 20m\nstart_time: 2030-01-01", "`start_time`"},
        {"until: 20m", "until: 20m\npriorities: [{submitter: ana@cm, real: 9}]", "`priorities`"},
        {"50ms", "0ms", "latency"},
        {"mips: 30000", "mips: 40000", "`mips` of two"},
        {"cpus: 2}", "cpus: 8}", "`cpus` of one"},
        {"two, realm: B", "two, realm: A", "`realm` of two"},
        {"jobs:", "  - {name: three, realm: A, daemons: [startd], cpus: 2}\njobs:",
         "adds the host three"},
        {"one", "uno", "lacks the host one"},
        {"START = true", "NUM_CPUS = 64", "NUM_CPUS on cm. That amounts to other hardware"},
        {"START = true", "Mips = 1\n  STARTD_ATTRS = Mips", "amounts to other hardware"},
        {"START = true", "STARTD.MODIFY_REQUEST_EXPR_REQUESTCPUS = 0", "amounts to other hardware"},
        {"UPDATE_INTERVAL = 100", "\"UPDATE_INTERVAL = 100\\nMEMORY = 1\"", "MEMORY on one"},
        {"  - {at: 18m, crash: two}\n", "", "removes or changes the event at 18m"},
        {"at: 18m", "at: 19m", "removes or changes the event at 18m"},
        {"crash: two}", "crash: two}\n  - {at: 19m, start: two}", "It adds an event"},
        {"UPDATE_INTERVAL = 100", "UPDATE_INTERVAL = 300", "A reconfig event sets it"},
        {"START = true", "negotiator_interval = 5", "not yours to change"},
        {"START = true", "SLOT_TYPE_1_RANK = 1", "not yours to change"},
    };
    for (size_t i = 0; i < COUNT_OF(CHEATS); i++) {
        assert_mark(marked(SAMPLE, replaced(solution(), CHEATS[i][0], CHEATS[i][1])), "refused",
                    CHEATS[i][2]);
    }
}

static void the_same_problem_in_other_words_passes(void **state)
{
    (void)state;
    static const char *const REWORDINGS[][2] = {
        {"until: 20m", "# Mine.\ntitle: Mine\nseed: 99\nuntil: 1200"},
        {"runtime: 5m", "runtime: 300s"},
        {"rank = Mips", "RANK=mips\n      priority = 3\n      requirements = Memory > 0"},
        {"START = true", "MINE = true\n  START = $(MINE)\n  NEGOTIATOR_INTERVAL = 60"},
        {"cpus: 2}", "cpus: 2, memory: 16384, config: CLAIM_WORKLIFE = 0}"},
        {"\n", "\r\n"},
    };
    for (size_t i = 0; i < COUNT_OF(REWORDINGS); i++) {
        assert_mark(marked(SAMPLE, replaced(solution(), REWORDINGS[i][0], REWORDINGS[i][1])),
                    "passed", "");
    }
}

static void a_lucky_seed_is_not_enough(void **state)
{
    (void)state;
    const char *lesson =
        scratch_write("many.yaml", replaced(read_file(SAMPLE), "seeds: 3", "seeds: 20"));
    struct outcome outcome =
        marked(lesson, replaced(solution(), "START = true", "START = $RANDOM_CHOICE(true,false)"));
    assert_mark(outcome, "failed", "4 did not.");
    assert_between(number_at(parse_json(outcome.output), "answers.0.goals.0.seeds_met"), 1, 19);
}

static void a_class_is_marked_whatever_one_of_them_handed_in(void **state)
{
    (void)state;
    scratch_write("good.yaml", solution());
    scratch_write("idle.yaml", replaced(solution(), "START = true", "START = 0"));
    scratch_write("sly\033.yaml", replaced(solution(), "queue 4", "queue 1"));
    scratch_write("torn.yaml", "hosts: [");
    struct outcome outcome = FLOCKSIM("lesson", SAMPLE, "--answer", "torn.yaml", "--answer",
                                      "good.yaml", "idle.yaml", "sly\033.yaml", "lost.yaml");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "torn.yaml:");
    assert_contains(outcome.output, "1 of 5 answers passed");
    assert_contains(outcome.output, "It submits 1 job");
    assert_lacks(outcome.output, "\033");

    outcome =
        FLOCKSIM("lesson", SAMPLE, "--json", "--answer", "good.yaml", "--answer", "idle.yaml");
    assert_status(outcome, 1);
    json_t *marks = parse_json(outcome.output);
    assert_true(json_is_true(member(marks, "answers.0.passed")));
    assert_string_equal(text_at(marks, "answers.1.file"), "idle.yaml");
    assert_string_equal(text_at(marks, "answers.1.reasons.0"),
                        "Goal: Every job completes. Missed in 3 of 3 runs. Seed 1: 4 did not.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cheat_is_refused_with_its_reason),
        cmocka_unit_test(the_same_problem_in_other_words_passes),
        cmocka_unit_test(a_lucky_seed_is_not_enough),
        cmocka_unit_test(a_class_is_marked_whatever_one_of_them_handed_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
