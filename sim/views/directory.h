/* Finding the daemon that a tool would talk to. */
#pragma once

#include "sim/views/moment.h"

/* Whether the daemon's COLLECTOR_HOST, or another such list of its, names the collector. */
bool knob_names_host(const struct moment *moment, size_t host, enum daemon daemon, const char *knob,
                     size_t collector);
bool reports_to(const struct moment *moment, size_t host, enum daemon daemon, size_t collector);

/* The first running collector among those that `pool` lists. Without `pool` it is one of the first
 * submit host's, as if the tool ran there, and a note names the pools that are then left out. */
bool collector_chosen(const struct moment *moment, const char *pool, size_t *collector,
                      struct warnings *notes, struct error *error);

/* Hosts have no network here, but HTCondor's tools want addresses. These are made up from the
 * host's place in the scenario. Both are interned. */
const char *host_ip(size_t host);
/* `<10.0.0.2:9618?addrs=10.0.0.2-9618&alias=NAME>` */
const char *host_address(const struct scenario *scenario, size_t host);
