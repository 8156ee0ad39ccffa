/* The default driver: hosts are operating-system processes, joined to this one by ZeroMQ.
 * A call of run_steps costs a round trip to each process that it involves, which is far more than
 * most steps do (see docs/processes.md). The fewer the calls, the faster the run. */
#pragma once

#include "sim/engine/driver.h"

/* `process_count` is what --processes asks for, or 0 for the default. Returns NULL on failure. */
struct driver *process_driver_create(const struct scenario *scenario, size_t process_count,
                                     struct error *error);

/* Whether this process was started by a hub, to play hosts. */
bool is_host_process(int count, char **words);
/* Serves the hub until it is done, and returns the exit status. */
int host_process_main(int count, char **words);
