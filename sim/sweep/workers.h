/* Playing many runs at once. Each has a process of its own, so that a crash or a lack of memory
 * costs that run alone. */
#pragma once

#include "sim/sweep/sweep.h"

struct shift {
    int interruption; /* The signal that ended the work early, or 0. */
    bool is_kept;     /* Whether every new record was written to the sweep's folder. */
    struct error why_not_kept;
};

/* The cores that this process may use. */
size_t usable_cores(void);

/* Plays the runs, and adds each record to the sweep as it comes. No process outlives the call. */
struct shift workers_play(struct sweep *sweep, const run_list *runs, size_t process_count);
