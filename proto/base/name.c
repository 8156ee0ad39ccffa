#include "proto/base/name.h"

#include "proto/base/arena.h"
#include "proto/base/hash.h"

#include <ctype.h>

struct spelling {
    struct name name;
    UT_hash_handle hh;
};

static struct arena storage;
static struct spelling *spellings;
static uint32_t last_key;

/* The lower-case spelling holds the key for all the others. */
static uint32_t key_for(const char *bytes, size_t length)
{
    char *lower = memory_allocate(length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        lower[i] = (char)tolower((unsigned char)bytes[i]);
    }
    uint32_t key =
        memcmp(lower, bytes, length) == 0 ? ++last_key : name_intern_bytes(lower, length)->key;
    free(lower);
    return key;
}

const struct name *name_intern_bytes(const char *bytes, size_t length)
{
    struct spelling *spelling = NULL;
    HASH_FIND(hh, spellings, bytes, length, spelling);
    if (!spelling) {
        spelling = arena_allocate(&storage, 1, sizeof *spelling);
        spelling->name.text = arena_copy_bytes(&storage, bytes, length);
        spelling->name.key = key_for(bytes, length);
        HASH_ADD_KEYPTR(hh, spellings, spelling->name.text, length, spelling);
    }
    return &spelling->name;
}

const struct name *name_intern(const char *text)
{
    return name_intern_bytes(text, strlen(text));
}

const char *string_intern(const char *text)
{
    return name_intern(text)->text;
}

const char *string_format(const char *format, ...)
{
    struct text name = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&name, format, arguments);
    va_end(arguments);
    const char *interned = string_intern(text_string(&name));
    text_free(&name);
    return interned;
}
