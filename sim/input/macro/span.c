#include "sim/input/macro/span.h"

#include "proto/base/name.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

struct span span_trim(struct span span)
{
    while (span.length && is_blank(span.start[0])) {
        span.start++;
        span.length--;
    }
    while (span.length && is_blank(span.start[span.length - 1])) {
        span.length--;
    }
    return span;
}

bool span_is(struct span span, const char *word)
{
    return strlen(word) == span.length && strncasecmp(span.start, word, span.length) == 0;
}

const char *span_intern(struct span span)
{
    return name_intern_bytes(span.start, span.length)->text;
}

bool span_next_item(const char **rest, const char *separators, struct span *item)
{
    const char *start = *rest;
    while (*start && (is_blank(*start) || strchr(separators, *start))) {
        start++;
    }
    *rest = start + strcspn(start, separators);
    *item = span_trim(span_between(start, *rest));
    return item->length > 0;
}

size_t count_items(const char *list, const char *separators)
{
    size_t count = 0;
    for (struct span item; span_next_item(&list, separators, &item);) {
        count++;
    }
    return count;
}

bool is_blank(char character)
{
    return isspace((unsigned char)character);
}

const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.' ||
           character == '/';
}

bool is_macro_name(const char *text)
{
    const char *end = text;
    while (is_name_character(*end)) {
        end++;
    }
    return end > text && !*end;
}
