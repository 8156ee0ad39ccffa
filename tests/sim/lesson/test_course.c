/* The shipped lessons. */
#include "lessons.h"

static json_t *course(void)
{
    return member(outcome_json(FLOCKSIM("lesson", "--json")), "lessons");
}

/* Each lesson is played once for all the tests. */
static json_t *played(const char *name)
{
    static json_t *known;
    known = known ? known : parse_json("{}");
    if (!json_object_get(known, name)) {
        json_object_set(known, name, lesson_json(name));
    }
    return json_object_get(known, name);
}

static void the_course_is_listed_in_order(void **state)
{
    (void)state;
    assert_true(json_array_size(course()) >= 8);
    assert_contains(FLOCKSIM("lesson").output, "1  matching");
    assert_string_equal(text_at(lesson_json("2"), "name"), "sorting");
    assert_string_equal(text_at(lesson_json("SORTING"), "name"), "sorting");
    struct outcome misspelt = FLOCKSIM("lesson", "sroting");
    assert_status(misspelt, 2);
    assert_contains(misspelt.errors, "Did you mean \"sorting\"?");
}

static void each_starting_point_fails_and_each_model_answer_passes(void **state)
{
    (void)state;
    json_t *lessons = course();
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        const char *name = text_at(json_array_get(lessons, i), "name");
        const char *start = text_at(played(name), "exercise.scenario");
        assert_mark(marked(name, start), "failed", "Missed in 5 of 5 runs");
        const char *solution = text_at(played(name), "exercise.solution.scenario");
        assert_mark(marked(name, solution), "passed", "\"seeds_met\": 5");
    }
}

static void each_prediction_has_one_right_answer_under_every_seed(void **state)
{
    (void)state;
    json_t *lessons = course();
    for (size_t i = 0; i < json_array_size(lessons); i++) {
        const char *name = text_at(json_array_get(lessons, i), "name");
        struct outcome outcome = FLOCKSIM("lesson", name, "--check");
        assert_contains(outcome.output, "is sound");
        assert_string_equal(outcome.errors, "");
    }
}

/* So that a change to the model which turns an explanation false does not pass unseen. */
static void each_outcome_is_the_one_that_is_explained(void **state)
{
    (void)state;
    static const char *const EXPLAINED[][3] = {
        {"matching", "Only on large", "They wait in the queue"},
        {"sorting", "slow", "fast"},
        {"leftovers", "Several on each", "All on fast"},
        {"claim-reuse", "The first on each", "About 20 minutes"},
        {"flock-levels", "two in EAST", "within a few minutes"},
        {"rank-across-pools", "At home", "They run in AWAY"},
        {"failover", "Only bo", "No"},
        {"fair-share", "About half", "bo"},
        {"eviction", "They wait", "All that the evicted"},
        {"defrag", "Not for as long", "It evicts them"},
    };
    assert_int_equal(COUNT_OF(EXPLAINED), json_array_size(course()));
    for (size_t i = 0; i < COUNT_OF(EXPLAINED); i++) {
        json_t *lesson = played(EXPLAINED[i][0]);
        for (size_t round = 0; round < 2; round++) {
            const char *right = "";
            size_t index = 0;
            json_t *choice = NULL;
            json_array_foreach (member(lesson, formatted("rounds.%zu.choices", round)), index,
                                choice) {
                right = json_is_true(member(choice, "right")) ? text_at(choice, "say") : right;
            }
            assert_contains(right, EXPLAINED[i][round + 1]);
        }
    }
}

static void other_honest_answers_pass_and_half_answers_fail(void **state)
{
    (void)state;
    static const char *const ANSWERS[][4] = {
        {"matching", "STARTD_ATTRS = Building", "STARTD_ATTRS = HasSolver", "passed"},
        {"matching", "config: CONDOR_HOST = cm",
         "config: |\n  CONDOR_HOST = cm\n  HasSolver = true\n  SLOT1_STARTD_ATTRS = HasSolver",
         "failed"},
        {"sorting", "NEGOTIATOR_INTERVAL = 60", "NEGOTIATOR_PRE_JOB_RANK = 0", "passed"},
        {"sorting", "NEGOTIATOR_INTERVAL = 60", "NEGOTIATOR_PRE_JOB_RANK = Mips", "failed"},
        {"claim-reuse", "STARTD.CLAIM_WORKLIFE = -1", "", "passed"},
        {"claim-reuse", "STARTD.CLAIM_WORKLIFE = -1",
         "RANK = Owner == \"bo\"\n      STARTD.CLAIM_WORKLIFE = -1", "failed"},
        {"flock-levels", "FLOCK_FROM = cm.home", "FLOCK_FROM = *.home", "passed"},
        {"rank-across-pools", " || time() - QDate > 30", "", "failed"},
        {"failover", "COLLECTOR_HOST = $(CM1)", "", "passed"},
        {"fair-share", "GROUP_QUOTA_physics = 0.75\n      GROUP_QUOTA_DYNAMIC_chemistry = 0.25",
         "GROUP_QUOTA_physics = 9\n      GROUP_QUOTA_chemistry = 3", "passed"},
        {"fair-share", "GROUP_QUOTA_physics = 0.75", "GROUP_QUOTA_physics = 9", "failed"},
        {"eviction", "MaxJobRetirementTime = 60", "MaxJobRetirementTime = 3600", "passed"},
        {"eviction", "PREEMPTION_RANK = 0", "NEGOTIATOR_CONSIDER_PREEMPTION = false", "passed"},
        {"eviction", "MaxJobRetirementTime = 60", "MaxJobRetirementTime = 1800", "failed"},
        {"defrag", "DEFRAG_MAX_WHOLE_MACHINES = 1", "DEFRAG_MAX_WHOLE_MACHINES = 2", "passed"},
        {"defrag", "PER_HOUR = 6", "PER_HOUR = 60", "failed"},
    };
    for (size_t i = 0; i < COUNT_OF(ANSWERS); i++) {
        const char *start = text_at(played(ANSWERS[i][0]), "exercise.scenario");
        assert_mark(marked(ANSWERS[i][0], replaced(start, ANSWERS[i][1], ANSWERS[i][2])),
                    ANSWERS[i][3], "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_course_is_listed_in_order),
        cmocka_unit_test(each_starting_point_fails_and_each_model_answer_passes),
        cmocka_unit_test(each_prediction_has_one_right_answer_under_every_seed),
        cmocka_unit_test(each_outcome_is_the_one_that_is_explained),
        cmocka_unit_test(other_honest_answers_pass_and_half_answers_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
