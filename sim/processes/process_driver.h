/* The default driver: hosts are operating-system processes, joined to this one by ZeroMQ. */
#pragma once

#include "sim/engine/driver.h"

/* `process_count` is what --processes asks for; 0 gives each host its own. Returns NULL on failure.
 */
struct driver *process_driver_create(const struct scenario *scenario, size_t process_count,
                                     struct error *error);

/* Whether this process was started by a hub, to play hosts. */
bool is_host_process(int count, char **words);
/* Serves the hub until it is done, and returns the exit status. */
int host_process_main(int count, char **words);
