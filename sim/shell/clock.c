#include "sim/shell/clock.h"

#include "proto/base/memory.h"
#include "proto/base/name.h"

const char *clock_exact(vtime_us at_us)
{
    static const struct {
        vtime_us length_us;
        char letter;
    } UNITS[] = {{DAY_US, 'd'}, {HOUR_US, 'h'}, {MINUTE_US, 'm'}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (at_us >= UNITS[i].length_us) {
            text_format(&text, "%lld%c", (long long)(at_us / UNITS[i].length_us), UNITS[i].letter);
            at_us %= UNITS[i].length_us;
        }
    }
    if (at_us || !text.length) {
        int decimals = at_us % MILLISECOND_US ? 6 : at_us % SECOND_US ? 3 : 0;
        text_format(&text, "%.*fs", decimals, vtime_seconds(at_us));
    }
    const char *interned = string_intern(text_string(&text));
    text_free(&text);
    return interned;
}

vtime_us whole_milliseconds_up(vtime_us at_us)
{
    return (at_us + MILLISECOND_US - 1) / MILLISECOND_US * MILLISECOND_US;
}

const char *clock_shown(vtime_us at_us)
{
    return clock_exact(whole_milliseconds_up(at_us));
}
