#include "sim/input/import/addresses.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    IPV4_PARTS = 4,
    LARGEST_PART = 255,
    LARGEST_VERSION = 31, /* Three numbers that start no higher are a version, such as 25.7.2. */
    LONGEST_IPV6_GROUP = 4,
    MOST_CLOCK_COLONS = 2,
};

static size_t part_length(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits <= 3 && strtol(text, NULL, 10) <= LARGEST_PART ? digits : 0;
}

/* A dot, which a regular expression escapes. */
static size_t dot_length(const char *text)
{
    size_t backslashes = strspn(text, "\\");
    return text[backslashes] == '.' ? backslashes + 1 : 0;
}

/* Host names spell an address with dashes. */
static size_t ipv4_length(const char *text)
{
    size_t length = part_length(text);
    int parts = 1;
    bool has_dash = false;
    for (; length && parts < IPV4_PARTS; parts++) {
        size_t mark = text[length] == '-' ? 1 : dot_length(text + length);
        size_t digits = mark ? part_length(text + length + mark) : 0;
        if (!digits) {
            break;
        }
        has_dash = has_dash || text[length] == '-';
        length += mark + digits;
    }
    size_t last_dot = dot_length(text + length);
    bool is_pattern = memchr(text, '\\', length) ||
                      (last_dot && !isalnum((unsigned char)text[length + last_dot]));
    bool is_network = parts > 1 && !has_dash &&
                      (is_pattern || (parts > 2 && strtol(text, NULL, 10) > LARGEST_VERSION));
    return parts == IPV4_PARTS || is_network ? length : 0;
}

/* Takes a hardware address too, but not a time of day. */
static size_t ipv6_length(const char *text)
{
    size_t length = 0;
    size_t colons = 0;
    size_t longest = 0;
    for (;; length++, colons++) {
        size_t digits = strspn(text + length, "0123456789abcdefABCDEF");
        if (digits > LONGEST_IPV6_GROUP || isalnum((unsigned char)text[length + digits])) {
            break;
        }
        longest = digits > longest ? digits : longest;
        length += digits;
        if (text[length] != ':') {
            break;
        }
    }
    bool is_address = colons > MOST_CLOCK_COLONS || (colons == MOST_CLOCK_COLONS && longest > 2);
    return is_address && longest ? length : 0;
}

size_t network_address_length(const char *text)
{
    size_t length = ipv4_length(text);
    return length ? length : ipv6_length(text);
}
