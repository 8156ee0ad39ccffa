/* Catches what a command would print, so that the page can show the very same text. */
#pragma once

#include "proto/base/memory.h"

#include <stdio.h>

/* Must stay where it is while open. */
struct printout {
    FILE *stream;
    char *text; /* Once closed, for the caller to free. */
    size_t length;
};

static inline FILE *printout_open(struct printout *printout)
{
    printout->stream = open_memstream(&printout->text, &printout->length);
    if (!printout->stream) {
        memory_exhausted();
    }
    return printout->stream;
}

static inline char *printout_close(struct printout *printout)
{
    if (fclose(printout->stream) != 0) {
        memory_exhausted();
    }
    return printout->text;
}
