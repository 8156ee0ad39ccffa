#include "sim/report/json.h"

#include "proto/base/memory.h"

#include <math.h>

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (!string) {
        char *plain = memory_copy_string(text);
        for (char *byte = plain; *byte; byte++) {
            *byte = (char)((unsigned char)*byte < 0x80 ? *byte : '?');
        }
        string = json_string(plain);
        free(plain);
    }
    return string;
}

json_t *json_time(vtime_us time_us)
{
    return time_us == VTIME_NEVER ? json_null() : json_real(vtime_seconds(time_us));
}

json_t *json_number(double number)
{
    /* Rounded to 15 digits, the largest doubles would overflow for whoever reads them. */
    return fabs(number) < 1e308 ? json_real(number) : json_null();
}

void json_write_compact(json_t *value, FILE *stream)
{
    json_dumpf(value, stream, JSON_COMPACT | JSON_ENCODE_ANY | JSON_TIDY_REALS);
    json_decref(value);
}
