/* Tables laid out to the character as HTCondor's tools lay them out, which scripts rely on. Every
 * cell is padded on the right, so a number brings its own padding on the left. */
#pragma once

#include "proto/base/arena.h"
#include "proto/base/text.h"
#include "proto/base/word_list.h"

#include <stdio.h>

struct column {
    const char *heading; /* NULL ends a table of columns. */
    int width;           /* A longer cell pushes the rest of its row to the right, unless... */
    bool grows;          /* ...the whole column widens for it. */
    bool is_joined;      /* Nothing stands between it and the column before. */
};

/* Set `columns`, and leave the rest zeroed. */
struct sheet {
    const struct column *columns;
    const char *separator; /* A blank, if NULL. */
    word_list cells;
    struct arena storage;
};

/* Fills the next cell, row by row. It may hold users' text. */
PRINTF_LIKE(2, 3) void sheet_add(struct sheet *sheet, const char *format, ...);
/* Prints the headings, then `after_headings`, then the rows, and releases the sheet. */
void sheet_print(struct sheet *sheet, const char *after_headings, FILE *stream);
