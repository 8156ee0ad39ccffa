#include "proto/classad/roll_up.h"

#include "proto/base/shortcuts.h"
#include "proto/classad/layer.h"

const struct ad *roll_up_create(const struct ad *parent, struct roll_up description)
{
    struct ad *layer = ad_create_with_room(parent, 0);
    size_t columns_size = description.column_count * sizeof *description.columns;
    size_t members_size = description.member_count * sizeof *description.members;
    struct roll_up *roll_up = memory_resize(NULL, 1, sizeof *roll_up + columns_size + members_size);
    struct roll_up_column *columns = (struct roll_up_column *)(roll_up + 1);
    const struct ad **members = (const struct ad **)(columns + description.column_count);
    for (size_t i = 0; i < description.column_count; i++) {
        columns[i] = description.columns[i];
        layer_admit(layer, columns[i].list->key);
    }
    for (size_t i = 0; i < description.member_count; i++) {
        members[i] = ad_retain(description.members[i]);
    }
    *roll_up =
        (struct roll_up){columns, description.column_count, members, description.member_count};
    layer->roll_up = roll_up;
    if (!takes_shortcuts) {
        roll_up_fill(layer);
    }
    return layer;
}

const struct roll_up *roll_up_pending(const struct ad *layer)
{
    return layer->roll_up;
}

void roll_up_destroy(struct roll_up *roll_up)
{
    for (size_t i = 0; i < roll_up->member_count; i++) {
        ad_release(roll_up->members[i]);
    }
    free(roll_up);
}

void roll_up_fill(const struct ad *layer)
{
    struct ad *filled = (struct ad *)layer;
    struct roll_up *roll_up = filled->roll_up;
    if (!roll_up) {
        return;
    }
    filled->roll_up = NULL;
    struct value *items = memory_allocate(roll_up->member_count, sizeof *items);
    for (size_t column = 0; column < roll_up->column_count; column++) {
        for (size_t i = 0; i < roll_up->member_count; i++) {
            items[i] = ad_plain_value(roll_up->members[i], roll_up->columns[column].attribute);
        }
        ad_set_list(filled, roll_up->columns[column].list, items, roll_up->member_count);
    }
    free(items);
    roll_up_destroy(roll_up);
}

bool roll_up_fill_for(const struct ad *layer, uint32_t key)
{
    for (size_t i = 0; i < layer->roll_up->column_count; i++) {
        if (layer->roll_up->columns[i].list->key == key) {
            roll_up_fill(layer);
            return true;
        }
    }
    return false;
}
