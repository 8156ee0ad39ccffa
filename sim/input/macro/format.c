#include "sim/input/macro/format.h"

#include <string.h>

enum {
    MOST_WIDTH_DIGITS = 4
};

/* The first conversion in `format`, or its end. */
static const char *find_conversion(const char *format)
{
    const char *percent = strchrnul(format, '%');
    while (percent[0] && percent[1] == '%') {
        percent = strchrnul(percent + 2, '%');
    }
    return percent;
}

/* Passes over flags, width and precision. NULL if a number is too large. */
static const char *skip_layout(const char *text)
{
    text += strspn(text, "-+ #0");
    size_t width = strspn(text, "0123456789");
    text += width;
    size_t precision = *text == '.' ? strspn(++text, "0123456789") : 0;
    return width > MOST_WIDTH_DIGITS || precision > MOST_WIDTH_DIGITS ? NULL : text + precision;
}

static const char *conversions_for(enum value_type type)
{
    if (type == VALUE_INTEGER) {
        return "diouxX";
    }
    return type == VALUE_REAL ? "eEfFgG" : "s";
}

/* The format is the user's, but has been rebuilt around one conversion of the right type. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void print_checked(const char *format, struct value value, struct text *out)
{
    if (value.type == VALUE_INTEGER) {
        text_format(out, format, (long long)value.integer);
    } else if (value.type == VALUE_REAL) {
        text_format(out, format, value.real);
    } else {
        text_format(out, format, value.string);
    }
}
#pragma GCC diagnostic pop

bool format_value(const char *format, struct value value, struct text *out)
{
    const char *percent = find_conversion(format);
    const char *size = *percent ? skip_layout(percent + 1) : NULL;
    if (!size) {
        return false;
    }
    const char *letter = size + strspn(size, "l");
    if (!*letter || !strchr(conversions_for(value.type), *letter) || *find_conversion(letter)) {
        return false;
    }
    if (value.type == VALUE_INTEGER && letter == size) { /* Without `l`, 32 bits are printed. */
        bool is_signed = *letter == 'd' || *letter == 'i';
        value.integer = is_signed ? (int64_t)(int32_t)value.integer : (uint32_t)value.integer;
    }
    struct text checked = {0};
    text_append_bytes(&checked, format, (size_t)(size - format));
    text_format(&checked, "%s%s", value.type == VALUE_INTEGER ? "ll" : "", letter);
    print_checked(text_string(&checked), value, out);
    text_free(&checked);
    return true;
}
