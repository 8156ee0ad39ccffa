/* A stretch of someone else's string, and the ways in which the reader cuts one up. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t\n\v\f\r"

struct span {
    const char *start;
    size_t length;
};

/* For "%.*s". */
#define SPAN_FORMAT(span) (int)(span).length, (span).start

struct span span_of(const char *string);
struct span span_between(const char *start, const char *end);
struct span span_trim(struct span span);
/* Ignores case. */
bool span_is(struct span span, const char *word);
/* Interned. */
const char *span_intern(struct span span);

/* Cuts the next item, trimmed, off the front of `*rest`. Empty items are passed over. False when
 * none is left. */
bool span_next_item(const char **rest, const char *separators, struct span *item);
size_t count_items(const char *list, const char *separators);

bool is_blank(char character);
const char *skip_blanks(const char *text);
/* Letters, digits, `_`, `.` and `/`. */
bool is_name_character(char character);
bool is_macro_name(const char *text);
