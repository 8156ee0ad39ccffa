/* Network addresses, whole or in part, within any text. For this folder only. */
#pragma once

#include <stddef.h>

/* How many bytes at the start of `text` are an IPv4 or IPv6 address, or the network part of one as
 * a pattern spells it (`192.168.*`, `^10\.1\.`); 0 if none are. */
size_t network_address_length(const char *text);
