/* Changed copies of a document's items. */
#include "sim/input/scenario/rewrite.h"

#include "sim/input/scenario/field.h"

const struct item *item_of_text(struct arena *arena, const char *text, enum text_style style)
{
    struct item *item = arena_allocate(arena, 1, sizeof *item);
    *item =
        (struct item){.kind = ITEM_TEXT, .text = arena_copy_string(arena, text), .style = style};
    return item;
}

const struct item *item_in_brackets(struct arena *arena, enum item_kind kind)
{
    struct item *item = arena_allocate(arena, 1, sizeof *item);
    *item = (struct item){.kind = kind, .text = "", .in_brackets = true};
    return item;
}

const struct item *item_with_fields(struct arena *arena, const struct item *collection,
                                    size_t index, const struct field *fields, size_t count)
{
    struct field *all = arena_allocate(arena, collection->fields.count + count, sizeof *all);
    struct item *copy = arena_allocate(arena, 1, sizeof *copy);
    *copy = *collection;
    copy->fields.items = all;
    for (size_t old = 0; old <= collection->fields.count; old++) {
        if (old == index) {
            all = mempcpy(all, fields, count * sizeof *all);
        } else if (old < collection->fields.count) {
            *all++ = collection->fields.items[old];
        }
    }
    copy->fields.count = (size_t)(all - copy->fields.items);
    return copy;
}

const struct item *item_with_value(struct arena *arena, const struct item *collection, size_t index,
                                   const struct item *value)
{
    struct field field = collection->fields.items[index];
    if (field.value == value) {
        return collection;
    }
    field.value = value;
    return item_with_fields(arena, collection, index, &field, 1);
}

const struct item *item_with_key(struct arena *arena, const struct item *mapping, const char *key,
                                 const struct item *value)
{
    const struct field *old = field_find(mapping, key);
    if (old) {
        return item_with_value(arena, mapping, (size_t)(old - mapping->fields.items), value);
    }
    if (mapping->kind == ITEM_NOTHING) {
        mapping = item_in_brackets(arena, ITEM_MAPPING);
    }
    struct field added = {.key = key, .value = value};
    return item_with_fields(arena, mapping, mapping->fields.count, &added, 1);
}
