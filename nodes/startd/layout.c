#include "nodes/startd/layout.h"

#include "nodes/startd/slot_type.h"
#include "proto/base/work_limit.h"

#include <math.h>

enum {
    MOST_SLOTS = WORK_LIMIT(10000, 64),
    MOST_SLOT_TYPES = 1000,
};

const char *knob_for_type(const struct ad *settings, int64_t type, const char *knob)
{
    const char *specific = string_format("SLOT_TYPE_%d_%s", (int)type, knob);
    return setting_text(settings, specific) ? specific : knob;
}

static bool add_slots(struct node *node, const struct inventory *inventory, int64_t type,
                      int64_t count, slot_plans *plans)
{
    struct slot_plan plan = {
        .type = type,
        .partitionable = setting_boolean(node->settings,
                                         string_format("SLOT_TYPE_%d_PARTITIONABLE", (int)type))};
    if (count > MOST_SLOTS - (int64_t)plans->count) {
        node_refuse(node, type ? string_format("NUM_SLOTS_TYPE_%d", (int)type) : "NUM_SLOTS",
                    "Use a partitionable slot.", "%s would have more than %d slots", node->host,
                    MOST_SLOTS);
        return false;
    }
    if (!slot_type_read(node, inventory, string_format("SLOT_TYPE_%d", (int)type), &plan.size)) {
        return false;
    }
    for (int64_t i = 0; i < count; i++) {
        ARRAY_PUSH(*plans, plan);
    }
    return true;
}

/* Without slot types a machine is one partitionable slot or, if those are off, one slot a core. */
static bool add_all_slots(struct node *node, const struct inventory *inventory, slot_plans *plans)
{
    const struct ad *settings = node->settings;
    int64_t type_limit = setting_integer(settings, "MAX_SLOT_TYPES");
    for (int type = 1; type < type_limit && type < MOST_SLOT_TYPES; type++) {
        int64_t count = setting_integer(settings, string_format("NUM_SLOTS_TYPE_%d", type));
        if (count > 0 && !add_slots(node, inventory, type, count, plans)) {
            return false;
        }
    }
    if (plans->count) {
        return true;
    }
    int64_t count = setting_integer(settings, "NUM_SLOTS");
    if (count <= 0) {
        bool partitionable = setting_boolean(settings, "SLOT_TYPE_0_PARTITIONABLE");
        count = partitionable ? 1 : (int64_t)inventory->totals.of[RESOURCE_CPUS];
    }
    return add_slots(node, inventory, 0, count, plans);
}

/* Custom resources come in whole units, and the first slots get the odd ones. */
static void share_out(size_t resource, double spare, double sharers, slot_plans *plans)
{
    double even_share = resource == RESOURCE_CPUS ? spare / sharers : floor(spare / sharers);
    ARRAY_EACH (plan, *plans) {
        double *amount = &plan->size.of[resource];
        if (*amount == AUTO_AMOUNT) {
            *amount =
                resource < FIRST_CUSTOM_RESOURCE ? even_share : ceil(floor(spare) / sharers--);
            spare -= *amount;
        }
    }
}

static bool divide(struct node *node, const struct inventory *inventory, size_t resource,
                   slot_plans *plans)
{
    double fixed = 0;
    double sharers = 0;
    ARRAY_EACH (plan, *plans) {
        sharers += plan->size.of[resource] == AUTO_AMOUNT;
        fixed += fmax(0, plan->size.of[resource]);
    }
    double total = inventory->totals.of[resource];
    double needed = fixed + (resource < FIRST_CUSTOM_RESOURCE ? sharers : 0);
    if (needed > total + 1e-6) {
        int type = (int)ARRAY_LAST(*plans).type;
        node_refuse(node, type ? string_format("NUM_SLOTS_TYPE_%d", type) : "NUM_SLOTS",
                    "Define fewer or smaller slots, or give the host more.",
                    "the %zu slots of %s need %.10g %s, but it has %.10g", plans->count, node->host,
                    needed, inventory->set->items[resource].name->text, total);
        return false;
    }
    if (sharers > 0) {
        share_out(resource, fmax(0, total - fixed), sharers, plans);
    }
    return true;
}

bool layout_plan(struct node *node, const struct inventory *inventory, slot_plans *plans)
{
    bool planned = add_all_slots(node, inventory, plans);
    for (size_t resource = 0; planned && resource < inventory->set->count; resource++) {
        planned = divide(node, inventory, resource, plans);
    }
    return planned;
}
