#include "proto/base/text.h"

#include "proto/base/memory.h"

#include <assert.h>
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

size_t text_character_at(const char *string, unsigned *code)
{
    static const unsigned LEAST_CODES[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code = bytes[0];
    if (*code < 0x80) {
        return 1;
    }
    if (*code < 0xc0 || *code >= 0xf8) {
        return 0;
    }
    size_t length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= LEAST_CODES[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool character_is_unprintable(unsigned code)
{
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || reorders;
}

static void append_printable(struct text *text, const char *string, const char *kept)
{
    const char *unwritten = string;
    while (*string) {
        unsigned code = 0;
        size_t length = text_character_at(string, &code);
        if (length && (!character_is_unprintable(code) || strchr(kept, *string))) {
            string += length;
            continue;
        }
        text_append_bytes(text, unwritten, (size_t)(string - unwritten));
        code = length ? code : (unsigned char)*string;
        text_format(text, code > 0xff ? "\\u%04x" : "\\x%02x", code);
        unwritten = string += length ? length : 1;
    }
    text_append_bytes(text, unwritten, (size_t)(string - unwritten));
}

void text_append_printable(struct text *text, const char *string)
{
    append_printable(text, string, "");
}

void text_append_printable_lines(struct text *text, const char *string)
{
    append_printable(text, string, "\n\t");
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
