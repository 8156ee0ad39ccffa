/* What every test program includes: cmocka, and ways to use flocksim as a user does. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "proto/base/array.h"
#include "proto/base/text.h"

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

/* Strings and documents returned here last until the test program ends. */

/* A folder of this test program's own, removed when it ends. Commands run in it. */
const char *scratch_folder(void);
/* Writes `name` in the scratch folder, making the folders in it, and returns the whole path. */
const char *scratch_write(const char *name, const char *content);
/* Reads a file: in the scratch folder, unless the path is absolute. */
const char *read_file(const char *path);
PRINTF_LIKE(1, 2) const char *formatted(const char *format, ...);
json_t *parse_json(const char *text);
/* An array with the document on each line of `text`. */
json_t *parse_json_lines(const char *text);

struct outcome {
    int status; /* The exit status, or 128 plus the signal that ended it. */
    const char *output;
    const char *errors;
};

/* Starts flocksim with the NULL-ended arguments, in a process group of its own. One at a time. */
pid_t flocksim_start(const char *const *arguments);
struct outcome flocksim_wait(pid_t process);
/* Runs flocksim to its end: FLOCKSIM("run", "two-countries"). */
#define FLOCKSIM(...) flocksim_wait(flocksim_start((const char *const[]){__VA_ARGS__, NULL}))

/* The JSON that a successful command printed. */
json_t *outcome_json(struct outcome outcome);

/* Both show the whole text when they fail. */
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_status(outcome, status) check_status(outcome, status, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool expected, const char *file, int line);
void check_status(struct outcome outcome, int expected, const char *file, int line);
