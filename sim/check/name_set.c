#include "sim/check/name_set.h"

#include "proto/base/name.h"

#include <ctype.h>
#include <fnmatch.h>

bool name_set_add(struct name_set *set, const char *name)
{
    const struct name *interned = name_intern(name);
    while (set->positions.count <= interned->key) {
        ARRAY_PUSH(set->positions, 0);
    }
    if (set->positions.items[interned->key]) {
        return false;
    }
    ARRAY_PUSH(set->members, interned->text);
    set->positions.items[interned->key] = set->members.count;
    return true;
}

void name_set_add_words(struct name_set *set, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (isalnum((unsigned char)text[length]) || text[length] == '_') {
            length++;
        }
        if (length) {
            name_set_add(set, name_intern_bytes(text, length)->text);
        }
        text += length ? length : 1;
    }
}

size_t name_set_position(const struct name_set *set, const char *name)
{
    uint32_t key = name_intern(name)->key;
    return key < set->positions.count ? set->positions.items[key] : 0;
}

void name_set_free(struct name_set *set)
{
    ARRAY_FREE(set->members);
    ARRAY_FREE(set->positions);
}

bool name_fits(const char *name, const char *patterns)
{
    word_list each = {0};
    word_list_split(&each, patterns);
    bool fits = false;
    ARRAY_EACH (pattern, each) {
        fits = fits || fnmatch(*pattern, name, FNM_CASEFOLD) == 0;
    }
    ARRAY_FREE(each);
    return fits;
}
