#include "sim/views/facts.h"

#include "nodes/node/ad_facts.h"
#include "proto/base/vtime.h"

#include <time.h>

/* A string in the result is interned. Of a list or an ad, only the type can be read. */
static struct value fact(const struct ad *ad, const char *name)
{
    const struct attribute *attribute = ad_find(ad, name_intern(name));
    if (!attribute) {
        return UNDEFINED_VALUE;
    }
    struct value value = attribute->value;
    struct evaluator *evaluator = attribute->expression ? evaluator_create(0) : NULL;
    if (evaluator) {
        int64_t clock = ad_integer(ad, NAME("ServerTime"));
        evaluator_set_time(evaluator, clock ? clock : ad_integer(ad, NAME("MyCurrentTime")));
        value = evaluate_attribute(evaluator, attribute->name, ad, NULL);
    }
    if (value.type == VALUE_STRING) {
        value.string = string_intern(value.string);
    }
    if (evaluator) {
        evaluator_destroy(evaluator);
    }
    return value;
}

bool fact_is_known(const struct ad *ad, const char *name)
{
    return fact(ad, name).type > VALUE_ERROR;
}

double fact_number(const struct ad *ad, const char *name)
{
    return value_to_real(fact(ad, name), 0);
}

int64_t fact_integer(const struct ad *ad, const char *name)
{
    return value_to_integer(fact(ad, name), 0);
}

const char *fact_text(const struct ad *ad, const char *name, const char *otherwise)
{
    return value_to_string(fact(ad, name), otherwise);
}

const char *elapsed_text(int64_t seconds)
{
    const int64_t day = DAY_US / SECOND_US;
    if (seconds < 0) {
        return "     [?????]";
    }
    return string_format("%3lld+%s", (long long)(seconds / day), date_text("%T", seconds % day));
}

const char *date_text(const char *format, int64_t unix_time)
{
    time_t time = unix_time;
    struct tm calendar;
    char text[64] = "???";
    if (gmtime_r(&time, &calendar)) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(text, sizeof text, format, &calendar);
#pragma GCC diagnostic pop
    }
    return string_intern(text);
}

const char *short_date_text(int64_t unix_time)
{
    return string_format("%2s/%-2s %s", date_text("%-m", unix_time), date_text("%-d", unix_time),
                         date_text("%R", unix_time));
}

struct job_counts jobs_counted(const struct ad *const *jobs, size_t count)
{
    struct job_counts counts = {0};
    for (size_t i = 0; i < count; i++) {
        int64_t status = ad_integer(jobs[i], NAME("JobStatus"));
        counts.idle += status == STATUS_IDLE;
        counts.running += status == STATUS_RUNNING;
        counts.held += status == STATUS_HELD;
    }
    return counts;
}
