/* Writing JSON. */
#pragma once

#include "proto/base/vtime.h"

#include <jansson.h>

/* Enough digits for microseconds, and few enough that 0.1 prints as 0.1. */
#define JSON_TIDY_REALS JSON_REAL_PRECISION(15)

/* A string for users' text. Bytes that are not UTF-8 become question marks. */
json_t *json_text(const char *text);
/* Seconds from time 0, or null for VTIME_NEVER. */
json_t *json_time(vtime_us time_us);
/* Null if JSON has no way to write the number. */
json_t *json_number(double number);
/* As json_dumpf, but also escapes the characters that JSON allows and a terminal acts on. */
void json_write(const json_t *value, FILE *stream, size_t flags);
/* Writes the value with no line break, and releases it. */
void json_write_compact(json_t *value, FILE *stream);
