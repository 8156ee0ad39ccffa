/* How a daemon reads its configuration. Settings are an ad of strings: each knob's expanded value,
 * checked when the ad was made. A default with no macro in it is the same everywhere, so the ad
 * leaves it out and these functions take it from the knob table. */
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
