/* Which mechanism made a start pass over a better machine. */
#pragma once

#include "sim/diagnosis/inquiry.h"

struct charge {
    enum cause_code code;
    const struct handout *handout;    /* Behind the run's claim; may be NULL. */
    const struct sorted_slot *better; /* The better machine in that match's list; may be NULL. */
    const char *better_slot;          /* Its name. */
};

/* The run must have passed a machine over. */
struct charge charge_run(const struct inquiry *inquiry, size_t job, const struct run *run);
/* How it came about for this one job, in a sentence or two. Interned. */
const char *charge_example(struct inquiry *inquiry, size_t job, const struct run *run,
                           const struct charge *charge);
void charge_add_settings(const struct inquiry *inquiry, size_t job, const struct run *run,
                         const struct charge *charge, setting_list *settings);

/* One way, between the realms of two hosts. */
vtime_us latency_between(const struct scenario *scenario, size_t one_host, size_t other_host);
