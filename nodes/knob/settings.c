#include "nodes/knob/settings.h"

#include "nodes/knob/knob.h"

#include <math.h>

static const char *plain_default(const struct name *name)
{
    const struct knob *knob = knob_find(name);
    const char *text = knob ? knob->default_text : NULL;
    return text && !strstr(text, "$(") ? text : NULL;
}

const char *setting_text(const struct ad *settings, const char *knob)
{
    const struct name *name = name_intern(knob);
    const char *text = value_to_string(ad_plain_value(settings, name), NULL);
    if (!text) {
        return plain_default(name);
    }
    return *text ? text : NULL;
}

/* An emptied number or boolean takes its default, as in HTCondor. */
static struct value setting_value(const struct ad *settings, const char *knob, enum knob_type type)
{
    const char *text = setting_text(settings, knob);
    text = text ? text : plain_default(name_intern(knob));
    return text ? knob_value(type, text) : UNDEFINED_VALUE;
}

int64_t setting_integer(const struct ad *settings, const char *knob)
{
    return value_to_integer(setting_value(settings, knob, KNOB_INTEGER), 0);
}

double setting_real(const struct ad *settings, const char *knob)
{
    return value_to_real(setting_value(settings, knob, KNOB_REAL), 0);
}

bool setting_boolean(const struct ad *settings, const char *knob)
{
    return value_is_true(setting_value(settings, knob, KNOB_BOOLEAN));
}

vtime_us setting_duration(const struct ad *settings, const char *knob)
{
    /* HTCondor counts whole seconds, in 32 bits. */
    double seconds = fmax(INT32_MIN, fmin(INT32_MAX, (double)setting_integer(settings, knob)));
    return (vtime_us)seconds * SECOND_US;
}

const struct expression *setting_expression(const struct ad *settings, const char *knob)
{
    const char *text = setting_text(settings, knob);
    return text ? expression_retain(knob_expression(text)) : NULL;
}
