/* How far a long piece of work has got, on standard error. Short work says nothing. A process has
 * one such report at a time. FLOCKSIM_PROGRESS sets the seconds before it starts, or is `off`. */
#pragma once

#include "sim/engine/observer.h"

struct progress_plan {
    const char *task;  /* The command: "run". It must last until progress_end. */
    size_t run_count;  /* 0 if it is not known beforehand. */
    vtime_us until_us; /* Where each run ends; 0 or VTIME_NEVER if that is not known. */
};

void progress_begin(struct progress_plan plan);
/* Add it to each run. It takes the clock's going back for the start of the next. */
struct observer progress_observer(void);
/* In place of the observer, for runs that other processes play: so many have ended. */
void progress_count(size_t finished_runs);
/* Wipes the line. Call it before anything else is printed; a second call does nothing. */
void progress_end(void);
