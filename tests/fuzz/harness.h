/* What the fuzz targets share. Each fuzz_NAME.c defines fuzz_one, and nothing else in public. */
#pragma once

#include "proto/base/error.h"

/* Tries one input. It is given as `text`, up to its first NUL, and whole as the file `path`, beside
 * a copy of tests/fuzz/files. Meanwhile nothing outside that folder can be opened or listed. */
void fuzz_one(const char *text, const char *path);

/* Ends the run as a finding. */
PRINTF_LIKE(1, 2) _Noreturn void fuzz_fail(const char *format, ...);
/* A refusal must say something, and must blame the input. */
void fuzz_check_refusal(const struct error *error);
