#include "sim/input/submit/values.h"

#include <ctype.h>
#include <strings.h>

bool read_integer(const char *text, int64_t *integer)
{
    char *end = NULL;
    *integer = strtoll(text, &end, 10);
    return end != text && !end[strspn(end, BLANKS)];
}

/* HTCondor heeds three decimal places. */
static double read_fraction(char **cursor)
{
    double fraction = 0;
    if (**cursor == '.') {
        double scale = 10;
        for (++*cursor; isdigit((unsigned char)**cursor); ++*cursor) {
            fraction += scale <= 1000 ? (**cursor - '0') / scale : 0;
            scale *= 10;
        }
    }
    return fraction;
}

bool read_size(const char *text, int64_t unit, struct size *size)
{
    static const char UNITS[] = "KMGT";
    static const double MOST_BYTES = 0x1p62;
    text += strspn(text, BLANKS);
    char *end = NULL;
    double number = (double)strtoll(text, &end, 10);
    number += read_fraction(&end);
    if (end == text) {
        return false;
    }
    end += strspn(end, BLANKS);
    const char *letter = *end ? strchr(UNITS, toupper((unsigned char)*end)) : NULL;
    int64_t multiplier = unit;
    if (letter) {
        multiplier = KIB << (10 * (letter - UNITS));
        end += toupper((unsigned char)end[1]) == 'B' ? 2 : 1;
        end += strspn(end, BLANKS);
    }
    double bytes = number * (double)multiplier + (double)unit - 1;
    if ((*end && *end != ',') || bytes > MOST_BYTES || bytes < -MOST_BYTES) {
        return false;
    }
    *size = (struct size){(int64_t)bytes / unit, letter != NULL, *end && end[1]};
    return true;
}

bool read_version(const char *text, struct version *version)
{
    static const char DIGITS[] = "0123456789";
    static const size_t MOST_DIGITS = 9;
    size_t major_digits = strspn(text, DIGITS);
    const char *minor = text + major_digits + (text[major_digits] == '.');
    size_t minor_digits = strspn(minor, DIGITS);
    *version =
        (struct version){strtoll(text, NULL, 10), strtoll(minor, NULL, 10), minor_digits > 0};
    return major_digits > 0 && major_digits <= MOST_DIGITS && !minor[minor_digits];
}

bool has_prefix(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

bool is_attribute_name(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)text[i]) && text[i] != '_') {
            return false;
        }
    }
    return length > 0 && !isdigit((unsigned char)text[0]);
}

bool expression_names(const struct expression *expression, const char *attribute)
{
    size_t count = 0;
    const struct reference *references =
        expression ? expression_references(expression, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(references[i].name->text, attribute) == 0) {
            return true;
        }
    }
    return false;
}

/* Looks outside strings and brackets for `? :`, and for `||` if that counts. */
static bool has_looser_operator(const char *text, bool or_is_looser)
{
    int depth = 0;
    bool quoted = false;
    for (const char *next = text; *next; next++) {
        if (quoted) {
            quoted = *next != '"';
            next += next[0] == '\\' && next[1] == '"';
            continue;
        }
        quoted = *next == '"';
        depth += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
        if (depth == 0 && (has_prefix(next, " ? ") || (or_is_looser && has_prefix(next, "||")))) {
            return true;
        }
    }
    return false;
}

const char *operand_text(struct arena *arena, const struct expression *expression,
                         const char *logical_operator)
{
    struct text text = {0};
    text_append(&text, "(");
    expression_unparse(expression, &text);
    bool wrapped = has_looser_operator(text.bytes + 1, strcmp(logical_operator, "&&") == 0);
    text_append(&text, wrapped ? ")" : "");
    const char *copy = arena_copy_string(arena, text.bytes + !wrapped);
    text_free(&text);
    return copy;
}

const char *copy_trimmed(struct arena *arena, const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--) {
        text++;
    }
    while (length && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    return arena_copy_bytes(arena, text, length);
}

const char *copy_unquoted(struct arena *arena, const char *text)
{
    text = copy_trimmed(arena, text, strlen(text));
    size_t length = strlen(text);
    bool quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
    return quoted ? arena_copy_bytes(arena, text + 1, length - 2) : text;
}

struct pieces split_pieces(struct arena *arena, const char *text, const char *separators)
{
    struct pieces pieces = {0};
    if (!text) {
        return pieces;
    }
    size_t most = 1;
    for (const char *next = text; (next = strpbrk(next, separators)); next++) {
        most++;
    }
    pieces.items = arena_allocate(arena, most, sizeof *pieces.items);
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        const char *piece = copy_trimmed(arena, text, length);
        if (*piece) {
            pieces.items[pieces.count++] = piece;
        }
        text += length;
    }
    return pieces;
}

const char *join_pieces(struct arena *arena, struct pieces pieces)
{
    struct text joined = {0};
    for (size_t i = 0; i < pieces.count; i++) {
        text_append(&joined, i ? "," : "");
        text_append(&joined, pieces.items[i]);
    }
    const char *copy = arena_copy_string(arena, text_string(&joined));
    text_free(&joined);
    return copy;
}

const char *url_method(struct arena *arena, const char *text)
{
    if (!isalpha((unsigned char)*text)) {
        return NULL;
    }
    const char *method = text;
    for (; isalnum((unsigned char)*text) || (*text && strchr("+-.", *text)); text++) {
        method = isalnum((unsigned char)*text) ? method : text + 1;
    }
    bool is_url = has_prefix(text, "://") && text[strlen("://")];
    return is_url ? arena_copy_bytes(arena, method, (size_t)(text - method)) : NULL;
}
