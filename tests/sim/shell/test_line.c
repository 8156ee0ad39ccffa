#include "tests/support/testing.h"

#include "proto/base/random.h"
#include "sim/input/scenario/quantity.h"
#include "sim/shell/clock.h"
#include "sim/shell/line.h"

static void lines_are_split_into_words(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {" \t", ""},
        {"q\t-run \r", "[q][-run]"},
        {"why a#1.0 # not this", "[why][a#1.0]"},
        {"'a == \"b c\"' \"d 'e'\" ''", "[a == \"b c\"][d 'e'][]"},
        {"\"a == \\\"b\\\"\"", "[a == \"b\"]"},
        {"Realm==\"B C\" rank='a + b'", "[Realm==\"B C\"][rank=a + b]"},
        {"x=\"\\\"\" \"\\n\"", "[x=\"\\\"\"][\\n]"},
        {"a 'b", "[a]a ' is not closed"},
        {"a\"b\\", "a \" is not closed"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        word_list words = {0};
        struct error error = {0};
        bool is_whole = line_split(CASES[i][0], &words, &error);
        const char *seen = "";
        ARRAY_EACH (word, words) {
            seen = formatted("%s[%s]", seen, *word);
        }
        assert_string_equal(formatted("%s%s", seen, is_whole ? "" : error.message), CASES[i][1]);
        ARRAY_FREE(words);
    }
}

static void every_moment_is_read_back_exactly(void **state)
{
    (void)state;
    struct random random = {1};
    for (vtime_us limit_us = 1; limit_us < LONGEST_DURATION_US; limit_us += limit_us / 50 + 1) {
        vtime_us at_us = (vtime_us)random_below(&random, (uint64_t)limit_us);
        vtime_us read_us = -1;
        struct error error;
        assert_true(duration_parse(clock_exact(at_us), NOWHERE, &read_us, &error));
        assert_int_equal(read_us, at_us);
    }
    assert_string_equal(clock_shown(HOUR_US + 2 * SECOND_US + 49001), "1h2.050s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_split_into_words),
        cmocka_unit_test(every_moment_is_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
