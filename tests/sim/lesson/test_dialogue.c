/* A student at a terminal, replies from a pipe, and no input at all. */
#include "lessons.h"
#include "tests/support/shell.h"

static void piped_replies_are_taken_in_turn(void **state)
{
    (void)state;
    struct outcome outcome = bash(
        "rm -f *.yaml; printf 'x\\n (C) \\r\\n1\\nh\\nhint\\n\\ns' | flocksim lesson matching");
    assert_status(outcome, 0);
    const char *const in_order[] = {"not one of the choices",
                                    "Right.",
                                    "Not so.",
                                    "The scenario is now in matching-exercise.yaml",
                                    "Hint 1 of 3",
                                    "Hint 2 of 3",
                                    "matching-exercise.yaml: failed",
                                    "STARTD_ATTRS = Building, HasSolver",
                                    "(end of input)",
                                    "--answer matching-exercise.yaml"};
    const char *rest = outcome.output;
    for (size_t i = 0; i < COUNT_OF(in_order); i++) {
        assert_contains(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    assert_lacks(outcome.output, "\033");
}

static void without_input_all_is_told_but_the_solution(void **state)
{
    (void)state;
    const char *const commands[] = {"flocksim lesson matching", "flocksim lesson matching <&-",
                                    "flocksim lesson matching </dev/zero",
                                    "yes | flocksim lesson matching"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = bash(formatted("rm -f *.yaml; %s", commands[i]));
        assert_status(outcome, 0);
        assert_contains(outcome.output, "Prediction 2 of 2");
        assert_lacks(outcome.output, "Right.");
        assert_lacks(outcome.output, "HasSolver");
        assert_contains(read_file("matching-exercise.yaml"), "# Your answer passes if");
    }
}

static void a_students_file_is_kept_and_marked(void **state)
{
    (void)state;
    const char *work = text_at(lesson_json("matching"), "exercise.solution.scenario");
    scratch_write("matching-exercise.yaml", work);
    struct outcome outcome = bash("yes '' | flocksim lesson matching");
    assert_contains(outcome.output, "is already here");
    assert_contains(outcome.output, "matching-exercise.yaml: passed");
    assert_contains(outcome.output, "Next: flocksim lesson sorting");
    assert_status(FLOCKSIM("lesson", "matching", "--write", "matching-exercise.yaml"), 2);
    assert_string_equal(read_file("matching-exercise.yaml"), work);
}

static void a_broken_file_can_be_mended_and_marked_again(void **state)
{
    (void)state;
    scratch_write("matching-exercise.yaml", "hosts: [");
    struct outcome outcome = bash("printf '\\n\\n\\nh\\n' | flocksim lesson matching");
    assert_contains(outcome.errors, "matching-exercise.yaml:");
    assert_contains(outcome.output, "unreadable");
    assert_contains(outcome.output, "Hint 1 of 3");
}

static void quitting_leaves_no_file(void **state)
{
    (void)state;
    struct outcome outcome = bash("echo q | flocksim lesson sorting && ls");
    assert_status(outcome, 0);
    assert_lacks(outcome.output, "The run shows");
    assert_lacks(outcome.output, "sorting-exercise.yaml");
}

static void a_terminal_waits_for_the_reader(void **state)
{
    (void)state;
    struct outcome outcome = on_terminal("flocksim lesson leftovers", "c\n\nb\n\n\004");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "\033[1;32mRight.\033[0m");
    assert_contains(outcome.output, "Press Enter to go on.");
    assert_contains(outcome.output, "Not so.");
    assert_contains(outcome.output, "To go on with the exercise");
}

static void flags_that_clash_are_refused(void **state)
{
    (void)state;
    assert_contains(FLOCKSIM("lesson", "--answer", "a.yaml").errors, "--answer needs a lesson");
    assert_contains(FLOCKSIM("lesson", "1", "a.yaml").errors, "use --answer");
    assert_contains(FLOCKSIM("lesson", "1", "--check", "--solution").errors, "together");
    assert_contains(FLOCKSIM("lesson", "1", "--hint", "x").errors, "needs a number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(piped_replies_are_taken_in_turn),
        cmocka_unit_test(without_input_all_is_told_but_the_solution),
        cmocka_unit_test(a_students_file_is_kept_and_marked),
        cmocka_unit_test(a_broken_file_can_be_mended_and_marked_again),
        cmocka_unit_test(quitting_leaves_no_file),
        cmocka_unit_test(a_terminal_waits_for_the_reader),
        cmocka_unit_test(flags_that_clash_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
