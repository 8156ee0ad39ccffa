#include "sim/input/scenario/quantity.h"
#include "tests/support/testing.h"

static void durations_are_read_as_people_type_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        vtime_us duration_us;
    } CASES[] = {
        {"0", 0},
        {"90", 90 * SECOND_US},
        {"5 min", 5 * MINUTE_US},
        {"5M", 5 * MINUTE_US},
        {"100 ms", 100 * MILLISECOND_US},
        {"1.5h", 90 * MINUTE_US},
        {"1h30m", 90 * MINUTE_US},
        {" 1 Hour 30 Minutes ", 90 * MINUTE_US},
        {".5s", 500 * MILLISECOND_US},
        {"2d", 48 * HOUR_US},
        {"3650d", LONGEST_DURATION_US},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error error;
        vtime_us duration_us = -1;
        assert_true(duration_parse(CASES[i].text, NOWHERE, &duration_us, &error));
        assert_int_equal(duration_us, CASES[i].duration_us);
    }
}

static void doubtful_durations_are_refused(void **state)
{
    (void)state;
    static const char *const CASES[] = {"",    "m",    "-5s", "1h30", "30m1h", "1,5h", "1:30",
                                        "1e3", "0x10", "inf", "5 5",  "1m1m",  "5mi",  "3651d"};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error error;
        vtime_us duration_us = 0;
        assert_false(duration_parse(CASES[i], NOWHERE, &duration_us, &error));
        assert_contains(error.message, formatted("\"%s\"", CASES[i]));
    }
}

static void sizes_are_powers_of_1024(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t size_kib; /* -1 if it is refused. */
    } CASES[] = {
        {"512", 512 << 10}, {"64GB", 64 << 20}, {"64 GiB", 64 << 20}, {"64g", 64 << 20},
        {"1.5TB", 3 << 29}, {"100KB", 100},     {"1GB 5MB", -1},      {"1,024", -1},
        {"16 gigs", -1},    {"1025TB", -1},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error error;
        int64_t size_kib = -1;
        assert_int_equal(size_parse(CASES[i].text, NOWHERE, &size_kib, &error),
                         CASES[i].size_kib >= 0);
        assert_int_equal(size_kib, CASES[i].size_kib);
    }
}

static void durations_are_printed_in_at_most_two_units(void **state)
{
    (void)state;
    static const struct {
        vtime_us duration_us;
        const char *text;
    } CASES[] = {
        {0, "0s"},
        {100, "100us"},
        {2500, "2.5ms"},
        {250 * MILLISECOND_US, "250ms"},
        {SECOND_US - 1, "1s"},
        {1234 * MILLISECOND_US, "1.2s"},
        {MINUTE_US - 1, "1m"},
        {250 * SECOND_US, "4m 10s"},
        {HOUR_US - 1, "1h"},
        {125 * MINUTE_US, "2h 5m"},
        {27 * HOUR_US, "1d 3h"},
        {-90 * SECOND_US, "-1m 30s"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct text text = {0};
        duration_format(CASES[i].duration_us, &text);
        assert_string_equal(text_string(&text), CASES[i].text);
        text_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_are_read_as_people_type_them),
        cmocka_unit_test(doubtful_durations_are_refused),
        cmocka_unit_test(sizes_are_powers_of_1024),
        cmocka_unit_test(durations_are_printed_in_at_most_two_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
