#include "nodes/negotiator/concurrency.h"

#include "nodes/knob/knob.h"
#include "proto/base/word_list.h"

#include <ctype.h>

const char *limits_normalised(const char *list)
{
    char *lower = memory_copy_string(list);
    for (char *letter = lower; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    const char *interned = string_intern(lower);
    free(lower);
    return interned;
}

/* The length of the attribute name that `text` starts with. */
static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') {
        length++;
    }
    return isdigit((unsigned char)*text) ? 0 : length;
}

/* NAME_LIMIT; for `family.name`, else CONCURRENCY_LIMIT_DEFAULT_family; else the default. */
static double size_of(const struct limits *limits, const char *name)
{
    const char *knob = string_format("%s_LIMIT", name);
    const char *text = setting_text(limits->settings, knob);
    if (text && knob_value(KNOB_REAL, text).type == VALUE_ERROR) {
        node_refuse(limits->node, knob, "Write a number, and put any comment on a line of its own.",
                    "a job uses the concurrency limit %s, so %s must be a number", name, knob);
    }
    size_t family_length = name_length(name);
    if (!text && name[family_length]) {
        knob = string_format("CONCURRENCY_LIMIT_DEFAULT_%.*s", (int)family_length, name);
        text = setting_text(limits->settings, knob);
    }
    return setting_real(limits->settings, text ? knob : "CONCURRENCY_LIMIT_DEFAULT");
}

/* NULL for a name that is not valid, which HTCondor passes over. */
static struct limit *limit_in(struct limits *limits, const char *word, double *amount)
{
    size_t length = name_length(word);
    if (length && word[length] == '.' && name_length(word + length + 1)) {
        length += 1 + name_length(word + length + 1);
    }
    if (!length || (word[length] && word[length] != ':')) {
        return NULL;
    }
    double stated = word[length] ? strtod(word + length + 1, NULL) : 0;
    *amount = stated > 0 ? stated : 1;

    const char *name = name_intern_bytes(word, length)->text;
    struct limit *limit = NULL;
    HASH_FIND_PTR(limits->table, &name, limit);
    if (!limit) {
        limit = memory_allocate(1, sizeof *limit);
        limit->name = name;
        limit->size = size_of(limits, name);
        HASH_ADD_PTR(limits->table, name, limit);
    }
    return limit;
}

void limits_take(struct limits *limits, const char *list)
{
    if (!*list) {
        return;
    }
    word_list words = {0};
    word_list_split(&words, limits_normalised(list));
    ARRAY_EACH (word, words) {
        double amount = 0;
        struct limit *limit = limit_in(limits, *word, &amount);
        if (limit) {
            limit->used += amount;
        }
    }
    ARRAY_FREE(words);
}

const struct limit *limits_first_full(struct limits *limits, const char *list)
{
    if (!*list) {
        return NULL;
    }
    word_list words = {0};
    word_list_split(&words, limits_normalised(list));
    const struct limit *full = NULL;
    for (size_t i = 0; i < words.count && !full; i++) {
        double amount = 0;
        const struct limit *limit = limit_in(limits, words.items[i], &amount);
        full = limit && limit->used + amount > limit->size ? limit : NULL;
    }
    ARRAY_FREE(words);
    return full;
}

void limits_free(struct limits *limits)
{
    HASH_DESTROY(limits->table, free);
}
