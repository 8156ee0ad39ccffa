/* What a machine has, and how its configuration divides that into slots. */
#pragma once

#include "nodes/node/node.h"
#include "nodes/node/resources.h"

struct inventory {
    const char *names; /* The MachineResources attribute. Interned. */
    const struct resource_set *set;
    struct amounts totals;
};

struct slot_plan {
    int64_t type;
    bool partitionable;
    struct amounts size;
};

typedef ARRAY(struct slot_plan) slot_plans;

/* Each refuses the configuration, and returns false, where a real startd would not come up. */
bool inventory_take(struct node *node, const Wire__Hardware *hardware, struct inventory *inventory);
bool layout_plan(struct node *node, const struct inventory *inventory, slot_plans *plans);

/* SLOT_TYPE_<type>_<knob> if that is set, and otherwise `knob`. */
const char *knob_for_type(const struct ad *settings, int64_t type, const char *knob);
