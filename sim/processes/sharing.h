/* Which hosts share a process. */
#pragma once

#include "sim/input/scenario/scenario.h"

/* Up to this many hosts, each has its own process by default. Beyond it, a realm's execute hosts
 * share one: processes take turns, and fewer of them keep more in the cache. */
#define MOST_UNSHARED_HOSTS 64

/* Fills in each host's process, numbered from 0 without gaps, and returns how many there are.
 * `asked` is the value of --processes, or 0. Hosts that are to crash get a process on top of it. */
size_t share_processes(const struct scenario *scenario, size_t asked, size_t *process_of_host);
