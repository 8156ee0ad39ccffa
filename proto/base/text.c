#include "proto/base/text.h"

#include "proto/base/memory.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static char *make_room(struct text *text, size_t extra)
{
    if (!text->bytes || text->length + extra >= text->capacity) {
        text->capacity = (text->length + extra) * 2 + 32;
        text->bytes = memory_resize(text->bytes, text->capacity, 1);
    }
    return text->bytes + text->length;
}

void text_append_bytes(struct text *text, const char *bytes, size_t length)
{
    char *end = make_room(text, length);
    if (length) {
        memcpy(end, bytes, length);
    }
    end[length] = '\0';
    text->length += length;
}

void text_append(struct text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append_character(struct text *text, char character)
{
    text_append_bytes(text, &character, 1);
}

void text_format_list(struct text *text, const char *format, va_list arguments)
{
    char *formatted = NULL;
    int length = vasprintf(&formatted, format, arguments);
    if (length < 0) {
        memory_exhausted();
    }
    text_append_bytes(text, formatted, (size_t)length);
    free(formatted);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_append_printable(struct text *text, const char *string)
{
    for (const unsigned char *byte = (const unsigned char *)string; *byte; byte++) {
        bool is_wide_control = byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f;
        if (is_wide_control) {
            byte++;
        }
        if (is_wide_control || *byte < ' ' || *byte == 0x7f) {
            text_format(text, "\\x%02x", *byte);
        } else {
            text_append_character(text, (char)*byte);
        }
    }
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *text_take(struct text *text)
{
    char *string = text->bytes ? text->bytes : memory_copy_string("");
    *text = (struct text){0};
    return string;
}

void text_truncate(struct text *text, size_t length)
{
    assert(length <= text->length);
    text->length = length;
    if (text->bytes) {
        text->bytes[length] = '\0';
    }
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}
