/* Files that are written whole or not at all, however the program ends. */
#pragma once

#include "proto/base/error.h"

#include <stdio.h>

struct output_file;

/* `-` is standard output. Returns NULL on failure. */
struct output_file *output_file_open(const char *path, struct error *error);
FILE *output_file_stream(struct output_file *file);
/* Puts what was written in place. Both end the file, and accept NULL. */
bool output_file_commit(struct output_file *file, struct error *error);
void output_file_discard(struct output_file *file);
