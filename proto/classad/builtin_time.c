/* Functions of dates and durations. The local time zone is always UTC. */
#include "proto/classad/builtin.h"
#include "proto/classad/scope.h"
#include "proto/classad/time_text.h"

#include <time.h>

enum {
    DAY_SECONDS = 86400,
    MOST_FORMATTED_BYTES = 1023
};

enum time_field {
    FIELD_YEAR,
    FIELD_MONTH,
    FIELD_DAY_OF_MONTH,
    FIELD_DAY_OF_YEAR,
    FIELD_DAY_OF_WEEK,
    FIELD_HOURS,
    FIELD_MINUTES,
    FIELD_SECONDS,
    FIELD_DAYS,
};

static struct value unix_time(const struct call *call)
{
    return INTEGER_VALUE(evaluator_now(call->evaluator));
}

static struct value current_time(const struct call *call)
{
    return (struct value){VALUE_ABSOLUTE_TIME, .integer = evaluator_now(call->evaluator)};
}

static struct value time_of_day(const struct call *call)
{
    return (struct value){VALUE_RELATIVE_TIME,
                          .real = (double)(evaluator_now(call->evaluator) % DAY_SECONDS)};
}

static struct value zone_offset(const struct call *call)
{
    (void)call;
    return (struct value){VALUE_RELATIVE_TIME, .real = 0};
}

static struct tm calendar_of(time_t seconds)
{
    struct tm parts = {0};
    return gmtime_r(&seconds, &parts) ? parts : (struct tm){0};
}

/* False if the value is neither a number nor a duration. HTCondor keeps 32 bits of a number. */
static bool whole_seconds(struct value value, int64_t *seconds)
{
    if (value.type == VALUE_INTEGER) {
        *seconds = (int32_t)value.integer;
    } else if (value.type == VALUE_REAL || value.type == VALUE_RELATIVE_TIME) {
        *seconds = real_to_int32(value.real);
    } else {
        return false;
    }
    return true;
}

/* A string is read only when it is a literal, by the parser. Here it stays a string. */
static struct value to_absolute(const struct call *call)
{
    struct value given = call->arguments[0];
    int64_t zone = 0;
    int64_t seconds = 0;
    if (call->count == 0) {
        return current_time(call);
    }
    if (call->count == 2 && !whole_seconds(call->arguments[1], &zone)) {
        return ERROR_VALUE;
    }
    if (given.type == VALUE_INTEGER && (int32_t)zone == -1) {
        return evaluator_fail(call->evaluator, "absTime() cannot take the offset -1");
    }
    if (whole_seconds(given, &seconds)) {
        return (struct value){VALUE_ABSOLUTE_TIME, (int32_t)zone, .integer = seconds};
    }
    return given.type == VALUE_UNDEFINED || given.type == VALUE_STRING ||
                   given.type == VALUE_ABSOLUTE_TIME
               ? given
               : ERROR_VALUE;
}

/* Likewise, but here a string counts as no time at all. */
static struct value to_relative(const struct call *call)
{
    struct value given = call->arguments[0];
    switch (given.type) {
    case VALUE_INTEGER:
        return (struct value){VALUE_RELATIVE_TIME, .real = (int32_t)given.integer};
    case VALUE_ABSOLUTE_TIME:
        return (struct value){VALUE_RELATIVE_TIME, .real = (double)given.integer};
    case VALUE_REAL:
    case VALUE_RELATIVE_TIME:
        return (struct value){VALUE_RELATIVE_TIME, .real = given.real};
    case VALUE_STRING:
        return (struct value){VALUE_RELATIVE_TIME, .real = 0};
    default:
        return ERROR_VALUE;
    }
}

static struct value get_field(const struct call *call)
{
    struct value time = call->arguments[0];
    if (time.type == VALUE_ABSOLUTE_TIME && call->variant != FIELD_DAYS) {
        struct tm parts = calendar_of(time.integer);
        int64_t fields[] = {parts.tm_year + 1900L, parts.tm_mon + 1, parts.tm_mday, parts.tm_yday,
                            parts.tm_wday,         parts.tm_hour,    parts.tm_min,  parts.tm_sec};
        return INTEGER_VALUE(fields[call->variant]);
    }
    if (time.type == VALUE_RELATIVE_TIME && call->variant >= FIELD_HOURS) {
        int64_t seconds = real_to_int32(time.real);
        int64_t fields[] = {seconds % DAY_SECONDS / 3600, seconds % 3600 / 60, seconds % 60,
                            seconds / DAY_SECONDS};
        return INTEGER_VALUE(fields[call->variant - FIELD_HOURS]);
    }
    return ERROR_VALUE;
}

struct named_value {
    const char *name;
    struct value value;
};

/* The fields must be in the order that HTCondor prints them. */
static struct value make_record(struct evaluator *evaluator, const struct named_value *fields,
                                size_t count)
{
    struct term *terms = evaluator_allocate(evaluator, 2 * count + 1, sizeof *terms);
    for (size_t i = 0; i < count; i++) {
        terms[count + i] = term_literal(fields[i].value);
        terms[i] = term_named(TERM_FIELD, name_intern(fields[i].name));
        term_adopt(&terms[i], &terms[count + i], 1);
    }
    struct term *record = &terms[2 * count];
    record->kind = TERM_RECORD;
    term_adopt(record, terms, count);
    return evaluator_ad(evaluator, (struct nested_ad){.record = record});
}

/* Only the first part that is not zero carries the sign. */
static struct value split_duration(struct evaluator *evaluator, double seconds)
{
    struct duration_parts parts = duration_split(seconds);
    if (seconds < 0 && parts.days > 0) {
        parts.days = -parts.days;
    } else if (seconds < 0 && parts.hours > 0) {
        parts.hours = -parts.hours;
    } else if (seconds < 0 && parts.minutes > 0) {
        parts.minutes = -parts.minutes;
    } else if (seconds < 0) {
        parts.seconds = -parts.seconds;
    }
    const struct named_value fields[] = {
        {"Days", INTEGER_VALUE(parts.days)},    {"Type", STRING_VALUE("RelativeTime")},
        {"Hours", INTEGER_VALUE(parts.hours)},  {"Minutes", INTEGER_VALUE(parts.minutes)},
        {"Seconds", REAL_VALUE(parts.seconds)},
    };
    return make_record(evaluator, fields, COUNT_OF(fields));
}

static struct value split_date(struct evaluator *evaluator, struct value time)
{
    if (time.type == VALUE_REAL) {
        time = INTEGER_VALUE(real_to_int32(time.real));
    }
    if (time.type != VALUE_INTEGER && time.type != VALUE_ABSOLUTE_TIME) {
        return ERROR_VALUE;
    }
    struct tm parts = calendar_of(absolute_time_local_seconds(time));
    const struct named_value fields[] = {
        {"Day", INTEGER_VALUE(parts.tm_mday)},
        {"Type", STRING_VALUE("AbsoluteTime")},
        {"Year", INTEGER_VALUE(parts.tm_year + 1900L)},
        {"Hours", INTEGER_VALUE(parts.tm_hour)},
        {"Month", INTEGER_VALUE(parts.tm_mon + 1)},
        {"Offset", INTEGER_VALUE(time.zone_offset_seconds)},
        {"Minutes", INTEGER_VALUE(parts.tm_min)},
        {"Seconds", INTEGER_VALUE(parts.tm_sec)},
    };
    return make_record(evaluator, fields, COUNT_OF(fields));
}

static struct value split_time(const struct call *call)
{
    struct value time = call->arguments[0];
    return time.type == VALUE_RELATIVE_TIME ? split_duration(call->evaluator, time.real)
                                            : split_date(call->evaluator, time);
}

/* The attribute less `origin`; 0 unless it is an integer. */
static int read_field(struct evaluator *evaluator, const struct nested_ad *ad,
                      const struct name *name, int origin)
{
    struct definition found;
    scope_find_own(evaluator, ad, name->key, &found);
    struct value value = definition_evaluate(evaluator, &found);
    return value.type == VALUE_INTEGER ? (int32_t)((uint64_t)value.integer - (uint64_t)origin) : 0;
}

/* strftime would work out %s in this machine's own time zone. */
static const char *fill_in_unix_time(struct evaluator *evaluator, const char *format,
                                     struct tm parts)
{
    struct text filled = {0};
    while (*format) {
        size_t length = *format == '%' ? 1 + strspn(format + 1, "_-^#EO0123456789") : 0;
        if (length && format[length] == 's') {
            text_format(&filled, "%lld", (long long)timegm(&parts));
        } else {
            text_append_bytes(&filled, format, length + (format[length] != '\0'));
        }
        format += length + (format[length] != '\0');
    }
    return value_to_string(evaluator_take_text(evaluator, &filled), "");
}

/* Takes a time, or an ad such as splitTime() makes. */
static struct value format_time(const struct call *call)
{
    struct evaluator *evaluator = call->evaluator;
    struct value date = call->count ? call->arguments[0] : unix_time(call);
    if (date.type != VALUE_CLASSAD) {
        date = split_date(evaluator, date);
    }
    if (date.type != VALUE_CLASSAD) {
        return ERROR_VALUE;
    }
    struct tm parts = {.tm_zone = "UTC"};
    parts.tm_year = read_field(evaluator, date.classad, NAME("Year"), 1900);
    parts.tm_mon = read_field(evaluator, date.classad, NAME("Month"), 1);
    parts.tm_mday = read_field(evaluator, date.classad, NAME("Day"), 0);
    struct tm midnight = parts;
    timegm(&midnight);
    parts.tm_wday = midnight.tm_wday;
    parts.tm_yday = midnight.tm_yday;
    parts.tm_hour = read_field(evaluator, date.classad, NAME("Hours"), 0);
    parts.tm_min = read_field(evaluator, date.classad, NAME("Minutes"), 0);
    parts.tm_sec = read_field(evaluator, date.classad, NAME("Seconds"), 0);
    const char *format =
        fill_in_unix_time(evaluator, value_to_string(call->arguments[1], "%c"), parts);
    char *formatted = evaluator_allocate(evaluator, MOST_FORMATTED_BYTES + 1, 1);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" /* The format is the user's by design. */
    size_t length = strftime(formatted, MOST_FORMATTED_BYTES, format, &parts);
#pragma GCC diagnostic pop
    return STRING_VALUE(length ? formatted : "");
}

static struct value interval(const struct call *call)
{
    struct value given = convert_to_integer(call->arguments[0]);
    if (given.type != VALUE_INTEGER) {
        return ERROR_VALUE;
    }
    int seconds = (int32_t)given.integer;
    int parts[] = {seconds / DAY_SECONDS, seconds % DAY_SECONDS / 3600, seconds % 3600 / 60,
                   seconds % 60};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (text.length) {
            text_format(&text, "%c%02d", i == 1 ? '+' : ':', abs(parts[i]));
        } else if (parts[i] || i == COUNT_OF(parts) - 1) {
            text_format(&text, "%d", parts[i]);
        }
    }
    return evaluator_take_text(call->evaluator, &text);
}

const struct builtin time_builtins[] = {
    {"time", unix_time, 0, 0, .volatility = VOLATILE},
    {"currentTime", current_time, 0, 0, .volatility = VOLATILE},
    {"dayTime", time_of_day, 0, 0, .volatility = VOLATILE},
    {"timeZoneOffset", zone_offset, 0, 0, .volatility = STEADY},
    {"absTime", to_absolute, 0, 2, .types = "..", .volatility = VOLATILE_WITHOUT_ARGUMENTS},
    {"relTime", to_relative, 1, 1, UNDEFINED_WINS, .types = "."},
    {"getYear", get_field, 1, 1, .types = ".", .variant = FIELD_YEAR},
    {"getMonth", get_field, 1, 1, .types = ".", .variant = FIELD_MONTH},
    {"getDayOfMonth", get_field, 1, 1, .types = ".", .variant = FIELD_DAY_OF_MONTH},
    {"getDayOfYear", get_field, 1, 1, .types = ".", .variant = FIELD_DAY_OF_YEAR},
    {"getDayOfWeek", get_field, 1, 1, .types = ".", .variant = FIELD_DAY_OF_WEEK},
    {"getHours", get_field, 1, 1, .types = ".", .variant = FIELD_HOURS},
    {"getMinutes", get_field, 1, 1, .types = ".", .variant = FIELD_MINUTES},
    {"getSeconds", get_field, 1, 1, .types = ".", .variant = FIELD_SECONDS},
    {"getDays", get_field, 1, 1, .types = ".", .variant = FIELD_DAYS},
    {"splitTime", split_time, 1, 1, UNDEFINED_WINS, .types = "."},
    {"formatTime", format_time, 0, 2, .types = ".s", .volatility = VOLATILE_WITHOUT_ARGUMENTS},
    {"interval", interval, 1, 1, .types = "."},
    {0},
};
