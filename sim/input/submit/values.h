/* The small notations inside submit commands: numbers, sizes, lists, quotes and URLs. */
#pragma once

#include "proto/base/arena.h"
#include "proto/classad/ad.h"

#define BLANKS " \t\r\n"
#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)

/* Its strings, and the array itself, are in an arena. */
struct pieces {
    const char **items;
    size_t count;
};

struct size {
    int64_t amount; /* In the unit asked for, rounded up. */
    bool has_unit;
    bool has_more; /* A comma and further text follow. */
};

struct version {
    int64_t major;
    int64_t minor;
    bool has_minor;
};

/* Decimal digits with an optional sign, and nothing else but blanks. */
bool read_integer(const char *text, int64_t *integer);
/* A number with an optional K, M, G or T and an optional B after that; bare, it counts `unit`s. */
bool read_size(const char *text, int64_t unit, struct size *size);
/* MAJOR or MAJOR.MINOR, in digits. */
bool read_version(const char *text, struct version *version);

bool has_prefix(const char *text, const char *prefix); /* Ignores case. */
bool has_suffix(const char *text, const char *suffix); /* Minds case. */
bool is_attribute_name(const char *text, size_t length);
bool expression_names(const struct expression *expression, const char *attribute);
/* The expression's text, in parentheses if it binds less tightly than `&&` or `||`. */
const char *operand_text(struct arena *arena, const struct expression *expression,
                         const char *logical_operator);

const char *copy_trimmed(struct arena *arena, const char *text, size_t length);
/* Trimmed, and without one pair of double quotes round the whole. */
const char *copy_unquoted(struct arena *arena, const char *text);
/* The trimmed pieces that are not empty. `text` may be NULL. */
struct pieces split_pieces(struct arena *arena, const char *text, const char *separators);
const char *join_pieces(struct arena *arena, struct pieces pieces);
/* The transfer method that a URL needs, such as `https` for `box+https://x`; NULL if not a URL. */
const char *url_method(struct arena *arena, const char *text);
