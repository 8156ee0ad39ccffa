#include "sim/input/scenario/quantity.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

static const char BLANKS[] = " \t";
static const char DIGITS[] = "0123456789";

struct unit {
    int64_t worth;
    const char *spellings[7];
};

struct measure {
    const char *noun;
    const char *advice;
    const struct unit *units; /* Ended by a worth of 0. */
    int64_t bare_worth;       /* Of a number with no unit. */
    bool adds_terms;          /* As in 1h30m. */
    int64_t most;
    const char *most_in_words;
};

static const struct unit TIME_UNITS[] = {
    {1, {"us", "usec", "microsecond", "microseconds"}},
    {MILLISECOND_US, {"ms", "msec", "millisecond", "milliseconds"}},
    {SECOND_US, {"s", "sec", "secs", "second", "seconds"}},
    {MINUTE_US, {"m", "min", "mins", "minute", "minutes"}},
    {HOUR_US, {"h", "hr", "hrs", "hour", "hours"}},
    {DAY_US, {"d", "day", "days"}},
    {0},
};

static const struct unit SIZE_UNITS[] = {
    {1, {"k", "kb", "kib", "ki", "kilobyte", "kilobytes"}},
    {INT64_C(1) << 10, {"m", "mb", "mib", "mi", "megabyte", "megabytes"}},
    {INT64_C(1) << 20, {"g", "gb", "gib", "gi", "gigabyte", "gigabytes"}},
    {INT64_C(1) << 30, {"t", "tb", "tib", "ti", "terabyte", "terabytes"}},
    {0},
};

static const struct measure DURATION = {
    .noun = "duration",
    .advice = "Write a number with ms, s, m, h or d, such as 90s, 1.5h or 1h30m.",
    .units = TIME_UNITS,
    .bare_worth = SECOND_US,
    .adds_terms = true,
    .most = LONGEST_DURATION_US,
    .most_in_words = "3650 days",
};

static const struct measure SIZE = {
    .noun = "size",
    .advice = "Write a number with MB, GB or TB, such as 512MB or 1.5TB.",
    .units = SIZE_UNITS,
    .bare_worth = INT64_C(1) << 10,
    .most = INT64_C(1) << 40,
    .most_in_words = "1024 TB",
};

static int64_t unit_worth(const struct unit *units, const char *word, size_t length)
{
    for (const struct unit *unit = units; unit->worth; unit++) {
        for (const char *const *spelling = unit->spellings; *spelling; spelling++) {
            if (strlen(*spelling) == length && strncasecmp(*spelling, word, length) == 0) {
                return unit->worth;
            }
        }
    }
    return 0;
}

/* Only digits and a point: strtod alone would also take signs, `inf` and hexadecimal. */
static bool take_number(const char **cursor, double *number)
{
    const char *end = *cursor + strspn(*cursor, DIGITS);
    if (end[0] == '.' && isdigit((unsigned char)end[1])) {
        end += 1 + strspn(end + 1, DIGITS);
    }
    char *parsed_end = NULL;
    *number = strtod(*cursor, &parsed_end);
    bool taken = end > *cursor && parsed_end == end;
    *cursor = end + strspn(end, BLANKS);
    return taken;
}

/* The error says what is wrong with the terms, without naming the whole text. */
static bool add_terms(const struct measure *measure, const char *cursor, double *total,
                      struct error *error)
{
    int64_t previous_worth = 0;
    do {
        double number = 0;
        if (!take_number(&cursor, &number)) {
            return FAIL(error, NOWHERE, "%s",
                        *cursor == '-' && !previous_worth ? ": it cannot be negative" : "");
        }
        int length = 0;
        while (isalpha((unsigned char)cursor[length])) {
            length++;
        }
        if (!length && previous_worth) {
            return FAIL(error, NOWHERE, ": a number in it has no unit");
        }
        int64_t worth = length ? unit_worth(measure->units, cursor, length) : measure->bare_worth;
        if (!worth) {
            return FAIL(error, NOWHERE, ": there is no unit \"%.*s\"", length, cursor);
        }
        cursor += length + strspn(cursor + length, BLANKS);
        bool ends_too_late = *cursor && (!length || !measure->adds_terms);
        if (ends_too_late || (previous_worth && worth >= previous_worth)) {
            return FAIL(error, NOWHERE, "%s", *cursor == ',' ? ": it has a comma" : "");
        }
        *total += number * (double)worth;
        previous_worth = worth;
    } while (*cursor);
    return true;
}

static bool parse(const struct measure *measure, const char *text, struct location where,
                  int64_t *amount, struct error *error)
{
    double total = 0;
    if (!add_terms(measure, text + strspn(text, BLANKS), &total, error)) {
        error->where = where;
        error_prefix(error, "\"%.80s\" is not a %s", text, measure->noun);
        error_set_remedy(error, "%s", measure->advice);
        return false;
    }
    if (total > (double)measure->most) {
        error_set(error, where, "the %s \"%.80s\" is too large", measure->noun, text);
        error_set_remedy(error, "The most is %s.", measure->most_in_words);
        return false;
    }
    *amount = llround(total);
    return true;
}

bool duration_parse(const char *text, struct location where, vtime_us *duration_us,
                    struct error *error)
{
    return parse(&DURATION, text, where, duration_us, error);
}

bool size_parse(const char *text, struct location where, int64_t *size_kib, struct error *error)
{
    return parse(&SIZE, text, where, size_kib, error);
}

/* Each form counts in steps, and splits the count into a whole part and a rest. */
static const struct duration_form {
    vtime_us below_us;
    vtime_us step_us;
    int64_t steps_per_whole;
    const char *whole_unit;
    const char *rest_unit; /* NULL if the rest is a decimal place. */
} FORMS[] = {
    {MILLISECOND_US, 1, 1, "us", NULL},
    {10 * MILLISECOND_US, MILLISECOND_US / 10, 10, "ms", NULL},
    {SECOND_US, MILLISECOND_US, 1, "ms", NULL},
    {MINUTE_US, SECOND_US / 10, 10, "s", NULL},
    {HOUR_US, SECOND_US, 60, "m", "s"},
    {DAY_US, MINUTE_US, 60, "h", "m"},
    {INT64_MAX, HOUR_US, 24, "d", "h"},
};

static int64_t count_steps(const struct duration_form *form, vtime_us duration_us)
{
    return (duration_us + form->step_us / 2) / form->step_us;
}

void duration_format(vtime_us duration_us, struct text *out)
{
    if (duration_us <= 0) {
        text_append(out, duration_us ? "-" : "0s");
        if (duration_us) {
            duration_format(-duration_us, out);
        }
        return;
    }
    const struct duration_form *form = FORMS;
    while (count_steps(form, duration_us) * form->step_us >= form->below_us) {
        form++;
    }
    int64_t whole = count_steps(form, duration_us) / form->steps_per_whole;
    int64_t rest = count_steps(form, duration_us) % form->steps_per_whole;
    if (!rest) {
        text_format(out, "%" PRId64 "%s", whole, form->whole_unit);
    } else if (form->rest_unit) {
        text_format(out, "%" PRId64 "%s %" PRId64 "%s", whole, form->whole_unit, rest,
                    form->rest_unit);
    } else {
        text_format(out, "%" PRId64 ".%" PRId64 "%s", whole, rest, form->whole_unit);
    }
}
