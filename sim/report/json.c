#include "sim/report/json.h"

#include "proto/base/memory.h"
#include "proto/base/text.h"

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

/* Jansson has escaped those below a blank, and never splits a character between two calls. */
static int write_escaped(const char *bytes, size_t length, void *stream)
{
    const char *unwritten = bytes;
    for (const char *next = bytes; next < bytes + length; next++) {
        unsigned code = 0;
        size_t size = (unsigned char)*next < 0x7f ? 0 : text_character_at(next, &code);
        if (size && character_is_unprintable(code)) {
            fwrite(unwritten, 1, (size_t)(next - unwritten), stream);
            fprintf(stream, "\\u%04X", code);
            unwritten = next + size;
        }
    }
    fwrite(unwritten, 1, (size_t)(bytes + length - unwritten), stream);
    return 0;
}

void json_write(const json_t *value, FILE *stream, size_t flags)
{
    json_dump_callback(value, write_escaped, stream, flags);
}

void json_write_compact(json_t *value, FILE *stream)
{
    json_write(value, stream, JSON_COMPACT | JSON_ENCODE_ANY | JSON_TIDY_REALS);
    json_decref(value);
}
