#include "sim/input/import/word_map.h"

#include "proto/base/hash.h"
#include "proto/base/name.h"

struct word_place {
    uint32_t key;
    size_t position;
    UT_hash_handle hh;
};

static struct word_entry *find_name(const struct word_map *map, const struct name *name)
{
    struct word_place *place = NULL;
    HASH_FIND(hh, map->places, &name->key, sizeof name->key, place);
    return place ? &map->entries.items[place->position] : NULL;
}

struct word_entry *word_map_find(const struct word_map *map, const char *word)
{
    return find_name(map, name_intern(word));
}

struct word_entry *word_map_entry(struct word_map *map, const char *word)
{
    const struct name *name = name_intern(word);
    struct word_entry *entry = find_name(map, name);
    if (entry) {
        return entry;
    }
    struct word_place *place = memory_allocate(1, sizeof *place);
    *place = (struct word_place){.key = name->key, .position = map->entries.count};
    HASH_ADD(hh, map->places, key, sizeof place->key, place);
    ARRAY_PUSH(map->entries, (struct word_entry){.word = name->text});
    return &ARRAY_LAST(map->entries);
}

const char *word_map_commonest(const struct word_map *map)
{
    const struct word_entry *best = NULL;
    ARRAY_EACH (entry, map->entries) {
        if (!best || entry->count > best->count ||
            (entry->count == best->count && strcmp(entry->word, best->word) < 0)) {
            best = entry;
        }
    }
    return best ? best->word : NULL;
}

void word_map_free(struct word_map *map)
{
    HASH_DESTROY(map->places, free);
    ARRAY_FREE(map->entries);
}
