/* Expressions by their source text, so that a process parses each once however often it arrives. */
#pragma once

#include "proto/classad/expression.h"

/* The oldest entries leave once the sources, and a fixed charge for each, come to more. */
#define EXPRESSION_CACHE_BYTES ((size_t)4 << 20)

/* A zeroed cache is empty and ready for use. */
struct expression_cache {
    struct cached_expression *entries;
    size_t bytes;
};

/* The result is lent until the next call. Returns NULL on a syntax error. */
const struct expression *expression_cache_parse(struct expression_cache *cache, const char *source,
                                                struct error *error);
void expression_cache_free(struct expression_cache *cache);
