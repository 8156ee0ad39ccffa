/* From a startd's slots to its hardware. */
#include "sim/input/import/steps.h"

#include "sim/input/import/yaml_text.h"

#include <math.h>

static int compare_slots(const void *left, const void *right)
{
    const struct slot *one = *(struct slot *const *)left;
    const struct slot *other = *(struct slot *const *)right;
    int order =
        one->id != other->id ? COMPARE(one->id, other->id) : COMPARE(one->kind, other->kind);
    return order ? order : compare_naturally(one->name, other->name);
}

static void add_size(struct size *sum, struct size size)
{
    *sum = (struct size){sum->cpus + size.cpus, sum->memory + size.memory, sum->disk + size.disk};
}

static struct size larger_size(struct size one, struct size other)
{
    return (struct size){fmax(one.cpus, other.cpus), fmax(one.memory, other.memory),
                         fmax(one.disk, other.disk)};
}

/* For a dump that a constraint has cut down to dynamic slots. */
static struct slot *invent_parent(struct survey *survey, const struct slot *child, bool is_alone)
{
    struct slot *parent = arena_allocate(&survey->storage, 1, sizeof *parent);
    *parent = *child;
    parent->kind = SLOT_PARTITIONABLE;
    parent->size_is_remainder = !is_alone || child->total.cpus <= 0;
    parent->size = parent->size_is_remainder ? (struct size){0} : child->total;
    parent->resources =
        arena_allocate(&survey->storage, child->resource_count + 1, sizeof *parent->resources);
    for (size_t i = 0; i < child->resource_count; i++) {
        parent->resources[i] = child->resources[i];
        parent->resources[i].size = parent->size_is_remainder ? 0 : child->resources[i].total;
    }
    note_count(survey, NOTE_ASSUMED, "partitionable slot",
               "had to be pieced together from dynamic ones. Settle it with: condor_status -long, "
               "with no constraint");
    return parent;
}

static void fold_into(struct slot *parent, const struct slot *child)
{
    parent->unseen_children--;
    parent->traits = parent->traits ? parent->traits : child->traits;
    if (!parent->size_is_remainder) {
        return;
    }
    add_size(&parent->size, child->size);
    for (size_t i = 0; i < parent->resource_count && i < child->resource_count; i++) {
        parent->resources[i].size += child->resources[i].size;
    }
}

static void fold_dynamic_slots(struct survey *survey, struct host *host)
{
    ARRAY_SORT(host->slots, compare_slots);
    bool has_one_id = host->slots.items[0]->id == ARRAY_LAST(host->slots)->id;
    size_t kept = 0;
    size_t unrounded = 0;
    ARRAY_EACH (each, host->slots) {
        struct slot *slot = *each;
        struct slot *parent = kept ? host->slots.items[kept - 1] : NULL;
        if (slot->kind != SLOT_DYNAMIC || !parent || parent->id != slot->id) {
            parent = slot->kind == SLOT_DYNAMIC ? invent_parent(survey, slot, has_one_id) : slot;
            host->slots.items[kept++] = parent;
            parent->position = kept;
            unrounded = 0;
        }
        slot->parent = parent;
        if (slot->kind == SLOT_DYNAMIC) {
            fold_into(parent, slot);
            /* The last of a machine's memory is given out unrounded, so one proves nothing. */
            unrounded += fmod(slot->size.memory, USUAL_REQUEST_MIB) != 0;
            survey->rounds_no_memory |= unrounded > 1;
        }
    }
    host->slots.count = kept;
}

static void measure(struct survey *survey, struct host *host)
{
    struct hardware *hardware = &host->hardware;
    struct size sum = {0};
    hardware->is_offline = true;
    ARRAY_EACH (each, host->slots) {
        struct slot *slot = *each;
        slot->traits = slot->traits ? slot->traits : traits_finish(&survey->traits);
        slot->size = larger_size(slot->size, (struct size){1, 1, 0});
        add_size(&sum, slot->size);
        if (slot->kind == SLOT_PARTITIONABLE && slot->unseen_children > 0) {
            note_count(survey, NOTE_ASSUMED, "partitionable slot",
                       "had dynamic slots that the dump lacks; their cores are free unless a queue "
                       "lists their jobs. Settle it with: condor_status -long, with no constraint");
        }
        hardware->size = larger_size(hardware->size, slot->total);
        hardware->mips = hardware->mips ? hardware->mips : slot->mips;
        hardware->kflops = hardware->kflops ? hardware->kflops : slot->kflops;
        hardware->is_offline = hardware->is_offline && slot->is_offline;
    }
    hardware->size = larger_size(hardware->size, sum);
    hardware->never_wakes = hardware->is_offline && host->slots.items[0]->never_wakes;
    hardware->opsys = traits_string(host->slots.items[0]->traits, NAME("OpSys"));
    hardware->arch = traits_string(host->slots.items[0]->traits, NAME("Arch"));
    if (sum.cpus + 1 <= hardware->size.cpus) {
        note_count(survey, NOTE_ASSUMED, "machine",
                   "showed more cores than the slots in the dump add up to; the rest stay unused. "
                   "Settle it with: condor_status -long, with no constraint");
    }
}

void machines_assemble(struct survey *survey)
{
    ARRAY_EACH (host, survey->hosts) {
        if ((*host)->slots.count) {
            fold_dynamic_slots(survey, *host);
            measure(survey, *host);
        }
    }
}
