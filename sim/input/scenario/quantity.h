/* Durations and sizes, as people type and read them. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/vtime.h"

/* No duration or moment in a scenario exceeds this, so thousands of them can be added safely. */
#define LONGEST_DURATION_US (3650 * DAY_US)

/* Reads `90`, `100 ms`, `1.5h` or `1h30m`, in any letter case. An error is placed at `where`. */
bool duration_parse(const char *text, struct location where, vtime_us *duration_us,
                    struct error *error);
/* Appends `250ms`, `1.2s`, `4m 10s`, `2h 5m` or `3d`: rounded, in at most two units. */
void duration_format(vtime_us duration_us, struct text *out);

/* Reads `512`, `64G` or `1.5 TiB`. As in HTCondor, units are powers of 1024 and MB is implied. */
bool size_parse(const char *text, struct location where, int64_t *size_kib, struct error *error);
