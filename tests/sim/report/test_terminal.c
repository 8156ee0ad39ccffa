/* Colour and progress. */
#include "tests/support/shell.h"

#define ESCAPE "\033"

static void colour_needs_a_terminal_that_wants_it(void **state)
{
    (void)state;
    assert_contains(on_terminal("flocksim run nowhere", "").output,
                    ESCAPE "[1;31merror" ESCAPE "[0m");
    assert_contains(on_terminal("NO_COLOR= flocksim run nowhere", "").output, ESCAPE);
    const char *const plain[] = {"NO_COLOR=1 flocksim run nowhere",
                                 "TERM=dumb flocksim run nowhere",
                                 "flocksim run nowhere 2>&1 | cat", "flocksim lesson 1 <&- | cat",
                                 "NO_COLOR=1 flocksim lesson 1 <&-"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        const char *shown = on_terminal(plain[i], "").output;
        assert_true(strlen(shown) > 0);
        assert_lacks(shown, ESCAPE);
    }
}

static void progress_goes_to_standard_error_once_it_is_due(void **state)
{
    (void)state;
    const char *const commands[] = {"run --in-process two-countries", "why two-countries",
                                    "fix rank-memory --seeds 2", "lesson 1 --check"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome early = bash(formatted("FLOCKSIM_PROGRESS=9999 flocksim %s", commands[i]));
        struct outcome due = bash(formatted("FLOCKSIM_PROGRESS=0 flocksim %s", commands[i]));
        assert_string_equal(early.errors, "");
        assert_contains(due.errors,
                        formatted("flocksim %.*s: ", (int)strcspn(commands[i], " "), commands[i]));
        assert_lacks(due.errors, ESCAPE);
        assert_string_equal(due.output, early.output);
    }
}

static void a_terminals_line_is_wiped_before_the_result(void **state)
{
    (void)state;
    const char *shown =
        on_terminal("FLOCKSIM_PROGRESS=0 flocksim why two-countries --json", "").output;
    assert_contains(shown, "\r" ESCAPE "[Kflocksim why: run 1, at ");
    assert_contains(shown, "\r" ESCAPE "[K{");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colour_needs_a_terminal_that_wants_it),
        cmocka_unit_test(progress_goes_to_standard_error_once_it_is_due),
        cmocka_unit_test(a_terminals_line_is_wiped_before_the_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
