#include "proto/classad/time_text.h"

#include "proto/base/memory.h"
#include "proto/classad/operation.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define BLANKS " \t\n\v\f\r"
#define DIGITS "0123456789"

static const char *back_over(const char *start, const char *end, const char *characters)
{
    while (end > start && strchr(characters, end[-1])) {
        end--;
    }
    return end;
}

static int read_digits(const char *digits, size_t count)
{
    int number = 0;
    for (size_t i = 0; i < count && isdigit((unsigned char)digits[i]); i++) {
        number = number * 10 + digits[i] - '0';
    }
    return number;
}

/* Takes +hhmm or +hh:mm off the end of the text, and returns it in seconds. */
static int32_t take_zone(const char *text, size_t *length)
{
    size_t colon = *length > 3 && text[*length - 3] == ':';
    if (*length <= 5 + colon) {
        return 0;
    }
    const char *zone = text + *length - 5 - colon;
    const char *minutes = zone + 3 + colon;
    if ((zone[0] != '+' && zone[0] != '-') || strspn(zone + 1, DIGITS) < 2 ||
        strspn(minutes, DIGITS) < 2) {
        return 0;
    }
    *length -= 5 + colon;
    int32_t seconds = read_digits(zone + 1, 2) * 3600 + read_digits(minutes, 2) * 60;
    return zone[0] == '-' ? -seconds : seconds;
}

/* A year of four digits, then up to five fields of two, with anything or nothing between them. */
struct value absolute_time_read(const char *text)
{
    size_t length = strlen(text);
    const char *end = back_over(text, text + length, BLANKS);
    length -= end > text && tolower((unsigned char)end[-1]) == 'z';
    int32_t zone = text[length] ? 0 : take_zone(text, &length);
    int fields[] = {0, 1, 0, 0, 0, 0};
    size_t at = strcspn(text, DIGITS);
    if (at + 4 > length) {
        return ERROR_VALUE;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t width = i ? 2 : 4;
        if (at + width <= length) {
            fields[i] = read_digits(text + at, width);
            at += width + strcspn(text + at + width, DIGITS);
        }
    }
    struct tm parts = {.tm_year = fields[0] - 1900,
                       .tm_mon = fields[1] - 1,
                       .tm_mday = fields[2],
                       .tm_hour = fields[3],
                       .tm_min = fields[4],
                       .tm_sec = fields[5]};
    time_t seconds = timegm(&parts);
    if (at < length || seconds == -1) {
        return ERROR_VALUE;
    }
    return (struct value){VALUE_ABSOLUTE_TIME, zone, .integer = seconds - zone};
}

/* Read from the end: seconds, minutes, hours and days, as in 1+02:03:04.5 or 1d 2h 3m 4.5s. */
struct value relative_time_read(const char *text)
{
    static const struct {
        const char *marks;
        double seconds;
    } units[] = {{"mM:", 60}, {"hH:", 3600}, {"dD+", 86400}};
    const char *end = back_over(text, text + strlen(text), BLANKS);
    double seconds = 0;
    if (end > text && strchr("sS" DIGITS, end[-1])) {
        end -= !isdigit((unsigned char)end[-1]);
        const char *number_end = back_over(text, end, BLANKS);
        end = back_over(text, number_end, DIGITS);
        if (end > text && end[-1] == '.') {
            end = back_over(text, end - 1, DIGITS);
        }
        seconds = end < number_end ? strtod(end, NULL) : 0;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        end = back_over(text, end, BLANKS);
        if (end > text && strchr(units[i].marks, end[-1])) {
            const char *number_end = back_over(text, end - 1, BLANKS);
            end = back_over(text, number_end, DIGITS);
            seconds += end < number_end ? strtod(end, NULL) * units[i].seconds : 0;
        }
    }
    end = back_over(text, end, BLANKS);
    bool is_negative = end > text && end[-1] == '-';
    if (back_over(text, end - is_negative, BLANKS) > text) {
        return ERROR_VALUE;
    }
    return (struct value){VALUE_RELATIVE_TIME, .real = is_negative ? -seconds : seconds};
}

struct duration_parts duration_split(double seconds)
{
    double size = fabs(seconds);
    int whole = real_to_int32(size);
    return (struct duration_parts){whole / 86400, whole % 86400 / 3600, whole % 3600 / 60,
                                   whole % 60 + (size - floor(size))};
}

static void write_relative(double seconds, struct text *out)
{
    struct duration_parts parts = duration_split(seconds);
    text_append(out, seconds < 0 ? "-" : "");
    if (parts.days) {
        text_format(out, "%d+", parts.days);
    }
    if (parts.days || parts.hours) {
        text_format(out, "%02d:", parts.hours);
    }
    if (parts.days || parts.hours || parts.minutes) {
        text_format(out, "%02d:", parts.minutes);
    }
    text_format(out, "%02g", parts.seconds);
}

int64_t absolute_time_local_seconds(struct value time)
{
    return (int64_t)((uint64_t)time.integer + (uint64_t)time.zone_offset_seconds);
}

void time_value_write(struct value time, struct text *out)
{
    if (time.type == VALUE_RELATIVE_TIME) {
        write_relative(time.real, out);
        return;
    }
    struct tm parts = {0};
    gmtime_r(&(time_t){absolute_time_local_seconds(time)}, &parts);
    char date[64];
    text_append_bytes(out, date, strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts));
    long zone = labs(time.zone_offset_seconds);
    text_format(out, "%c%02ld:%02ld", time.zone_offset_seconds > 0 ? '+' : '-', zone / 3600,
                zone / 60 % 60);
}
