#include "proto/base/name.h"

#include "proto/base/arena.h"
#include "proto/base/memory.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum {
    FIRST_CAPACITY = 1024
};

struct spelling {
    struct name name;
    char text[];
};

/* Open addressing, as a large pool interns millions of slot names. */
struct entry {
    uint32_t hash;
    uint32_t length;
    struct spelling *spelling; /* NULL in an empty entry. */
};

static struct arena storage;
static struct entry *entries;
static size_t capacity;
static size_t count;
static uint32_t last_key;

static struct entry *entry_for(const char *bytes, uint32_t length, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        struct entry *entry = &entries[place & (capacity - 1)];
        if (!entry->spelling || (entry->hash == hash && entry->length == length &&
                                 memcmp(entry->spelling->text, bytes, length) == 0)) {
            return entry;
        }
    }
}

static void grow(void)
{
    struct entry *old = entries;
    size_t old_capacity = capacity;
    capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
    entries = memory_allocate(capacity, sizeof *entries);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].spelling) {
            *entry_for(old[i].spelling->text, old[i].length, old[i].hash) = old[i];
        }
    }
    free(old);
}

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
    if (2 * count >= capacity) {
        grow();
    }
    uint32_t hash = (uint32_t)XXH3_64bits(bytes, length);
    struct entry *entry = entry_for(bytes, (uint32_t)length, hash);
    if (entry->spelling) {
        return &entry->spelling->name;
    }
    struct spelling *spelling = arena_allocate(&storage, 1, sizeof *spelling + length + 1);
    spelling->name.text = memcpy(spelling->text, bytes, length);
    *entry = (struct entry){hash, (uint32_t)length, spelling};
    count++;
    spelling->name.key = key_for(bytes, length);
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
