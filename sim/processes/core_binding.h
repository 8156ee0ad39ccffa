/* Keeps the hub and its processes on one core. They take turns, so a second core gains nothing,
 * and waking a thread there costs several times as much as switching to one here. */
#pragma once

#include <sched.h>
#include <stdbool.h>

struct core_binding {
    bool is_bound;
    cpu_set_t cores_before;
};

/* Binds this thread, and the threads and processes that it starts, to the core that it is on.
 * Where the system refuses, the run is only slower. */
void core_bind(struct core_binding *binding);
void core_unbind(struct core_binding *binding);
