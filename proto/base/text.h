/* A growable string. A zeroed text is empty and ready for use. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_position, first_argument)                                               \
    __attribute__((format(printf, format_position, first_argument)))

struct text {
    char *bytes; /* NULL until something is appended; read it with text_string. */
    size_t length;
    size_t capacity;
};

void text_append(struct text *text, const char *string);
void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_append_character(struct text *text, char character);
PRINTF_LIKE(2, 3) void text_format(struct text *text, const char *format, ...);
PRINTF_LIKE(2, 0) void text_format_list(struct text *text, const char *format, va_list arguments);

/* Appends users' text so that none of it can drive a terminal: control characters (C0, DEL and C1),
 * those that reorder a line, and bytes that are not UTF-8 are spelt out. */
void text_append_printable(struct text *text, const char *string);
/* Likewise for text of several lines, whose line ends and tabs stay. */
void text_append_printable_lines(struct text *text, const char *string);

/* The length of the UTF-8 character that `string` starts with, which goes to `code`; 0 if it starts
 * with none. */
size_t text_character_at(const char *string, unsigned *code);
/* Whether a terminal would act on the character instead of showing it. */
bool character_is_unprintable(unsigned code);

/* Valid until the text next changes. */
__attribute__((returns_nonnull)) const char *text_string(const struct text *text);
/* Hands the string over, for the caller to free, and leaves the text empty. */
__attribute__((returns_nonnull)) char *text_take(struct text *text);
void text_truncate(struct text *text, size_t length);
void text_free(struct text *text);
