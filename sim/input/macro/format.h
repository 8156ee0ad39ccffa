/* The printf formats that $INT, $REAL and $STRING take, checked before they are used. */
#pragma once

#include "proto/classad/value.h"

/* Appends an integer, real or string. False unless `format` has exactly one conversion, which
 * suits the value. */
bool format_value(const char *format, struct value value, struct text *out);
