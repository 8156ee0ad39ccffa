/* Absolute and relative times as text. The local time zone is always UTC. */
#pragma once

#include "proto/classad/value.h"

/* Both return `error` for text that is not a time. */
struct value absolute_time_read(const char *text);
struct value relative_time_read(const char *text);

/* What a clock in its own zone shows, as if that were a Unix time. */
int64_t absolute_time_local_seconds(struct value time);

void time_value_write(struct value time, struct text *out);

struct duration_parts {
    int days;
    int hours;
    int minutes;
    double seconds;
};

/* The parts of the duration's size, without its sign. */
struct duration_parts duration_split(double seconds);
