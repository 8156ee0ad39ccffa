#include "sim/input/macro/macro.h"

enum {
    FEWEST_SLOTS = 64
};

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_of(const struct macro_table *table, const struct name *name)
{
    size_t mask = table->slot_count - 1;
    size_t index = (name->key * UINT32_C(2654435761) >> 8) & mask;
    while (table->slots[index] &&
           table->macros.items[table->slots[index] - 1].name->key != name->key) {
        index = (index + 1) & mask;
    }
    return &table->slots[index];
}

static void make_room(struct macro_table *table)
{
    if (table->macros.count * 2 < table->slot_count) {
        return;
    }
    free(table->slots);
    table->slot_count = table->slot_count ? table->slot_count * 2 : FEWEST_SLOTS;
    table->slots = memory_allocate(table->slot_count, sizeof *table->slots);
    for (size_t index = 0; index < table->macros.count; index++) {
        *slot_of(table, table->macros.items[index].name) = (uint32_t)index + 1;
    }
}

struct macro *macro_set(struct macro_table *table, const char *name, const char *value,
                        struct location where)
{
    char *copy = memory_copy_string(value); /* First, as `value` may be the one it replaces. */
    const struct name *interned = name_intern(name);
    make_room(table);
    uint32_t *slot = slot_of(table, interned);
    if (!*slot) {
        ARRAY_PUSH(table->macros, (struct macro){.name = interned});
        *slot = (uint32_t)table->macros.count;
        table->has_prefixes |= strchr(name, '.') != NULL;
    }
    struct macro *macro = &table->macros.items[*slot - 1];
    free(macro->value);
    *macro = (struct macro){.name = macro->name, .value = copy, .where = where};
    return macro;
}

const struct macro *macro_find_name(const struct macro_table *table, const struct name *name)
{
    uint32_t position = table->slot_count ? *slot_of(table, name) : 0;
    return position ? &table->macros.items[position - 1] : NULL;
}

const struct macro *macro_find(const struct macro_table *table, const char *name)
{
    return macro_find_name(table, name_intern(name));
}

void macro_table_copy(struct macro_table *copy, const struct macro_table *table)
{
    *copy =
        (struct macro_table){.slot_count = table->slot_count, .has_prefixes = table->has_prefixes};
    if (table->slot_count) {
        copy->slots = memory_allocate(table->slot_count, sizeof *copy->slots);
        memcpy(copy->slots, table->slots, table->slot_count * sizeof *copy->slots);
    }
    ARRAY_EACH (where, table->replaced) {
        ARRAY_PUSH(copy->replaced, *where);
    }
    ARRAY_EACH (macro, table->macros) {
        ARRAY_PUSH(copy->macros, *macro);
        ARRAY_LAST(copy->macros).value = memory_copy_string(macro->value);
    }
}

void macro_table_free(struct macro_table *table)
{
    ARRAY_EACH (macro, table->macros) {
        free(macro->value);
    }
    ARRAY_FREE(table->macros);
    ARRAY_FREE(table->replaced);
    free(table->slots);
    *table = (struct macro_table){0};
}
