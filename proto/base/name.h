/* Interned names: of attributes, knobs, hosts and files. They last as long as the process. */
#pragma once

#include "proto/base/text.h"

#include <stddef.h>
#include <stdint.h>

struct name {
    const char *text; /* As it was spelt. */
    /* Shared by spellings that differ only in case; small and dense, from 1. It depends on what
     * this process met first, so no result may depend on its value or order. */
    uint32_t key;
};

/* Equal spellings give the same pointer. */
__attribute__((returns_nonnull)) const struct name *name_intern(const char *text);
__attribute__((returns_nonnull)) const struct name *name_intern_bytes(const char *bytes,
                                                                      size_t length);

/* A lasting copy of `text`. Equal strings give the same pointer. */
__attribute__((returns_nonnull)) const char *string_intern(const char *text);

/* Likewise, for text made as printf makes it. */
PRINTF_LIKE(1, 2)
__attribute__((returns_nonnull)) const char *string_format(const char *format, ...);

/* The name for a string literal, looked up only once per place of use. */
#define NAME(literal)                                                                              \
    (__extension__({                                                                               \
        static const struct name *cached_;                                                         \
        cached_ ? cached_ : (cached_ = name_intern("" literal));                                   \
    }))
