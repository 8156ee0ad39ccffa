#include "sim/report/phrases.h"

#include "proto/base/name.h"
#include "sim/input/scenario/quantity.h"

static const char *finish(struct text *text)
{
    const char *interned = string_intern(text_string(text));
    text_free(text);
    return interned;
}

const char *printable(const char *text)
{
    struct text safe = {0};
    text_append_printable(&safe, text);
    return finish(&safe);
}

const char *duration_phrase(vtime_us duration_us)
{
    struct text text = {0};
    duration_format(duration_us, &text);
    return finish(&text);
}

const char *counted(size_t count, const char *noun)
{
    return string_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *percent_text(size_t part, size_t whole)
{
    size_t percent = whole ? (200 * part + whole) / (2 * whole) : 0;
    percent += percent == 0 && part > 0;
    percent -= percent == 100 && part < whole;
    return string_format("%zu%%", percent);
}
