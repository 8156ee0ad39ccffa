/* Small pieces of text for people. Each result is interned. */
#pragma once

#include "proto/base/vtime.h"

#include <stddef.h>

/* Users' text, safe for a terminal. */
const char *printable(const char *text);
/* `4m 10s` */
const char *duration_phrase(vtime_us duration_us);
/* `1 job`, `2 jobs` */
const char *counted(size_t count, const char *noun);
/* `78%`. It says 0% or 100% only when that is exact. */
const char *percent_text(size_t part, size_t whole);
