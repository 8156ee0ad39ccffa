/* How a daemon reads its configuration. Settings are an ad of strings: each knob's expanded value,
 * defaults included. The values of knobs in the knob table were checked when it was made. */
#pragma once

#include "proto/base/vtime.h"
#include "proto/classad/ad.h"

/* NULL if the knob is unset or empty. Lasts as long as the settings. */
const char *setting_text(const struct ad *settings, const char *knob);

/* As in HTCondor, a number or a boolean may be written as an expression, such as `10 * 60`.
 * These give 0 or false for a knob with no value and no default. */
int64_t setting_integer(const struct ad *settings, const char *knob);
double setting_real(const struct ad *settings, const char *knob);
bool setting_boolean(const struct ad *settings, const char *knob);
/* A number of seconds. */
vtime_us setting_duration(const struct ad *settings, const char *knob);

/* A new reference; NULL if the knob is unset or empty. Equal texts share one parsed expression. */
const struct expression *setting_expression(const struct ad *settings, const char *knob);
