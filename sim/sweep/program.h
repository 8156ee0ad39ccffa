/* This very program, as files. */
#pragma once

#include "proto/base/error.h"

#define PROGRAM_NAME "flocksim"

/* Interned. NULL on failure. */
const char *program_checksum(struct error *error);

/* Copies the program into an existing folder, with every shared library that it has loaded, so that
 * it runs on any Linux for the same processor. */
bool program_copy(const char *folder, struct error *error);
/* The name, in that folder, of the loader that must start it; NULL if it is linked statically. */
const char *program_loader(void);
