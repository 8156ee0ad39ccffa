#include "sim/input/import/yaml_text.h"

#include "proto/base/name.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

enum {
    WIDEST_LINE = 110,
    MOST_RANGE_DIGITS = 9,
};
static const char DIGITS[] = "0123456789";

static const char *interned(struct text *text)
{
    const char *string = string_intern(text_string(text));
    text_free(text);
    return string;
}

const char *one_line(const char *text)
{
    /* YAML takes the first two for line breaks, and refuses the others. */
    static const char *const UNFIT[] = {"\xe2\x80\xa8", "\xe2\x80\xa9", "\xef\xbb\xbf",
                                        "\xef\xbf\xbe", "\xef\xbf\xbf"};
    struct text line = {0};
    text_append_printable(&line, text);
    for (size_t i = 0; line.length && i < COUNT_OF(UNFIT); i++) {
        for (char *found = line.bytes; (found = strstr(found, UNFIT[i]));) {
            memset(found, '?', strlen(UNFIT[i]));
        }
    }
    return interned(&line);
}

const char *some_lines(const char *text)
{
    struct text lines = {0};
    char *copy = memory_copy_string(text);
    for (char *tab = copy; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    for (char *rest = copy; rest;) {
        text_append(&lines, rest == copy ? "" : "\n");
        text_append(&lines, one_line(strsep(&rest, "\n")));
    }
    free(copy);
    return interned(&lines);
}

const char *without_macros(const char *text)
{
    struct text value = {0};
    for (; *text; text++) {
        const char *after = text + 1;
        while (*text == '$' && (isalpha((unsigned char)*after) || *after == '_')) {
            after++;
        }
        if (*text == '$' && (*after == '(' || *after == '$')) {
            text_append(&value, "$(DOLLAR)");
        } else {
            text_append_character(&value, *text);
        }
    }
    return interned(&value);
}

const char *yaml_scalar(const char *text)
{
    static const char *const KEYWORDS[] = {"null", "true", "false", "yes", "no", "on", "off"};
    text = one_line(text);
    bool is_plain = isalpha((unsigned char)*text);
    for (const char *at = text; *at; at++) {
        is_plain = is_plain && (isalnum((unsigned char)*at) || strchr("._-@", *at));
    }
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        is_plain = is_plain && strcasecmp(text, KEYWORDS[i]) != 0;
    }
    if (is_plain) {
        return text;
    }
    struct text quoted = {0};
    text_append_character(&quoted, '"');
    for (; *text; text++) {
        text_append(&quoted, *text == '"' || *text == '\\' ? "\\" : "");
        text_append_character(&quoted, *text);
    }
    text_append_character(&quoted, '"');
    return interned(&quoted);
}

const char *yaml_duration(int64_t seconds)
{
    static const struct {
        int64_t seconds;
        char letter;
    } UNITS[] = {{86400, 'd'}, {3600, 'h'}, {60, 'm'}, {1, 's'}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (seconds >= UNITS[i].seconds) {
            text_format(&text, "%" PRId64 "%c", seconds / UNITS[i].seconds, UNITS[i].letter);
            seconds %= UNITS[i].seconds;
        }
    }
    text_append(&text, text.length ? "" : "0s");
    return interned(&text);
}

const char *yaml_size(int64_t mib)
{
    return mib % 1024 ? string_format("%" PRId64 "MB", mib)
                      : string_format("%" PRId64 "GB", mib / 1024);
}

void yaml_block(struct text *out, int indentation, const char *key, const char *text)
{
    text_format(out, "%*s%s: |\n", indentation, "", key);
    while (*text) {
        int length = (int)strcspn(text, "\n");
        text_format(out, "%*s%.*s\n", length ? indentation + 2 : 0, "", length, text);
        text += length + (text[length] == '\n');
    }
}

void yaml_list(struct text *out, int indentation, const word_list *items)
{
    const char *line = memrchr(text_string(out), '\n', out->length);
    size_t line_start = line ? (size_t)(line + 1 - out->bytes) : 0;
    text_append(out, items->count == 1 ? "" : "[");
    for (size_t i = 0; i < items->count; i++) {
        if (i && out->length - line_start + strlen(items->items[i]) > WIDEST_LINE) {
            text_append(out, ",\n");
            line_start = out->length;
            text_format(out, "%*s", indentation, "");
        } else if (i) {
            text_append(out, ", ");
        }
        text_append(out, items->items[i]);
    }
    text_append(out, items->count == 1 ? "" : "]");
}

/* A name, cut at the last number of its first label. */
struct numbered_name {
    const char *name;
    int stem_length;
    int digit_count; /* 0 if it has no such number. */
    long number;
    const char *tail;
};

static struct numbered_name cut_at_number(const char *name)
{
    size_t end = strcspn(name, ".");
    while (end && !isdigit((unsigned char)name[end - 1])) {
        end--;
    }
    size_t start = end;
    while (start && isdigit((unsigned char)name[start - 1]) && end - start < MOST_RANGE_DIGITS) {
        start--;
    }
    return (struct numbered_name){name, (int)start, (int)(end - start),
                                  end ? strtol(name + start, NULL, 10) : 0, name + end};
}

static int compare_numbered(const void *left, const void *right)
{
    const struct numbered_name *one = left;
    const struct numbered_name *other = right;
    int by_tail = strcmp(one->tail, other->tail);
    return by_tail ? by_tail : compare_naturally(one->name, other->name);
}

/* A range pads its numbers only if the first has a leading zero. */
static bool goes_on(const struct numbered_name *first, const struct numbered_name *next, long step)
{
    int width = first->name[first->stem_length] == '0' ? first->digit_count : 0;
    char digits[MOST_RANGE_DIGITS * 3];
    int length = snprintf(digits, sizeof digits, "%0*ld", width, first->number + step);
    return first->digit_count && next->digit_count == length && (width < 2 || length == width) &&
           next->stem_length == first->stem_length && strcmp(next->tail, first->tail) == 0 &&
           strncmp(next->name, first->name, (size_t)first->stem_length) == 0 &&
           strncmp(next->name + next->stem_length, digits, (size_t)length) == 0;
}

void fold_host_names(const word_list *names, word_list *folded)
{
    ARRAY(struct numbered_name) cut = {0};
    ARRAY_EACH (name, *names) {
        ARRAY_PUSH(cut, cut_at_number(*name));
    }
    ARRAY_SORT(cut, compare_numbered);
    for (size_t i = 0, length = 1; i < cut.count; i += length) {
        const struct numbered_name *first = &cut.items[i];
        for (length = 1; i + length < cut.count && goes_on(first, first + length, (long)length);) {
            length++;
        }
        const struct numbered_name *last = first + length - 1;
        ARRAY_PUSH(*folded, length == 1
                                ? yaml_scalar(first->name)
                                : string_format("\"%.*s{%.*s..%.*s}%s\"", first->stem_length,
                                                first->name, first->digit_count,
                                                first->name + first->stem_length, last->digit_count,
                                                last->name + last->stem_length, first->tail));
    }
    ARRAY_FREE(cut);
}

int compare_naturally(const char *one, const char *other)
{
    while (*one && *other) {
        size_t length = strspn(one, DIGITS);
        size_t other_length = strspn(other, DIGITS);
        int order = COMPARE(tolower((unsigned char)*one), tolower((unsigned char)*other));
        if (length && other_length) {
            order = length == other_length ? strncmp(one, other, length)
                                           : COMPARE(length, other_length);
        }
        if (order) {
            return order;
        }
        one += length ? length : 1;
        other += length ? length : 1;
    }
    return COMPARE(*one != '\0', *other != '\0');
}

int compare_words_naturally(const void *one, const void *other)
{
    return compare_naturally(*(const char *const *)one, *(const char *const *)other);
}
