/* Addresses in knobs such as COLLECTOR_HOST: `host`, `host:9618` or `<host:9618?sock=collector>`.
 */
#pragma once

#include <stdbool.h>

/* The host alone. Interned. */
const char *address_host(const char *address);

/* Whether the address names `host`, in any letter case. A name without a domain stands for a host
 * whose first label it is, as a resolver's search list would have it. */
bool address_names_host(const char *address, const char *host);
