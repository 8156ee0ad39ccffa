/* The configuration that divides a machine as its slots show it to be divided. */
#include "sim/input/import/steps.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum {
    USUAL_SLOT_TYPE_LIMIT = 10,
    MOST_SLOT_TYPES = 1000,
    FIRST_PARTITIONABLE_VERSION = 23, /* Slots were static by default until then. */
};

static const char ROUNDING_KNOB[] = "MODIFY_REQUEST_EXPR_REQUESTMEMORY";

/* Neighbouring slots that are alike. */
struct slot_type {
    const struct slot *slot;
    size_t count;
    int64_t number;
    line_list lines;
};

typedef ARRAY(struct slot_type) type_list;

static bool slots_are_alike(const struct slot *one, const struct slot *other)
{
    bool alike = one->kind == other->kind && one->type == other->type &&
                 one->size.cpus == other->size.cpus && one->size.memory == other->size.memory &&
                 one->resource_count == other->resource_count;
    for (size_t i = 0; alike && i < one->resource_count; i++) {
        alike = one->resources[i].size == other->resources[i].size;
    }
    return alike;
}

static void find_types(struct survey *survey, const struct host *host, type_list *types)
{
    ARRAY_EACH (slot, host->slots) {
        struct slot_type type = {*slot, 1, 1, {0}};
        slot_lines_add(survey, *slot, &type.lines);
        struct slot_type *last = types->count ? &ARRAY_LAST(*types) : NULL;
        if (last && slots_are_alike(last->slot, *slot) && lines_equal(&last->lines, &type.lines)) {
            last->count++;
            ARRAY_FREE(type.lines);
            continue;
        }
        /* The real number is kept where it can be, for SlotTypeID and SLOT_TYPE_<n>_KNOB. */
        type.number = last ? last->number + 1 : 1;
        if ((*slot)->type > type.number && (*slot)->type < MOST_SLOT_TYPES / 2) {
            type.number = (*slot)->type;
        }
        ARRAY_PUSH(*types, type);
    }
}

static void declare_resources(struct survey *survey, struct host *host)
{
    const struct slot *first = host->slots.items[0];
    for (size_t i = 0; i < first->resource_count; i++) {
        const struct custom_resource *resource = &first->resources[i];
        double sum = 0;
        ARRAY_EACH (slot, host->slots) {
            sum += i < (*slot)->resource_count ? (*slot)->resources[i].size : 0;
        }
        double total = fmax(sum, resource->total);
        if (strcasecmp(resource->name, "GPUs") == 0) {
            host->hardware.gpus = (int64_t)ceil(total);
        } else {
            lines_set(&host->lines, LINE_STARTD,
                      string_format("MACHINE_RESOURCE_%s",
                                    disguise_attribute(survey->disguise, resource->name)),
                      string_format("%.15g", total));
        }
    }
}

/* Whether the slots are what HTCondor makes of NUM_SLOTS alone. */
static bool is_even_split(const struct host *host, const type_list *types)
{
    const struct slot *slot = types->items[0].slot;
    double count = (double)host->slots.count;
    bool is_even = types->count == 1 && (!slot->type || count == 1) &&
                   slot->size.cpus * count == ceil(host->hardware.size.cpus) &&
                   floor(slot->size.memory) == floor(host->hardware.size.memory / count);
    for (size_t i = 0; i < slot->resource_count; i++) {
        is_even = is_even && slot->resources[i].size * count == slot->resources[i].total;
    }
    return is_even;
}

static const char *size_of_type(struct survey *survey, const struct host *host,
                                const struct slot *slot, bool is_only_type)
{
    const char *size =
        string_format("cpus=%.15g, memory=%.0f", slot->size.cpus, floor(slot->size.memory));
    if (!is_only_type && slot->size.disk > 0) {
        double percent = floor(1000 * slot->size.disk / host->hardware.size.disk) / 10;
        size = string_format("%s, disk=%.4g%%", size, percent);
    }
    for (size_t i = 0; i < slot->resource_count; i++) {
        size = string_format("%s, %s=%.15g", size,
                             disguise_attribute(survey->disguise, slot->resources[i].name),
                             slot->resources[i].size);
    }
    return size;
}

static bool all_types_have(const type_list *types, const struct knob_line *line)
{
    ARRAY_EACH (type, *types) {
        const struct knob_line *own = lines_find(&type->lines, line->knob);
        if (!own || own->value != line->value) {
            return false;
        }
    }
    return true;
}

static void declare_type(struct survey *survey, struct host *host, const type_list *types,
                         const struct slot_type *type)
{
    const char *knob = string_format("SLOT_TYPE_%" PRId64, type->number);
    line_list *lines = &host->lines;
    lines_set(lines, LINE_STARTD, string_format("NUM_SLOTS_TYPE_%" PRId64, type->number),
              string_format("%zu", type->count));
    lines_set(lines, LINE_STARTD, knob, size_of_type(survey, host, type->slot, types->count == 1));
    if (type->slot->kind == SLOT_PARTITIONABLE) {
        lines_set(lines, LINE_STARTD, string_format("%s_PARTITIONABLE", knob), "true");
    }
    struct text advertised = {0};
    ARRAY_EACH (line, type->lines) {
        if (!all_types_have(types, line)) {
            lines_set(lines, LINE_STARTD, string_format("%s_%s", knob, line->knob), line->value);
            if (line->kind == LINE_ADVERTISED) {
                text_format(&advertised, "%s%s", advertised.length ? " " : "", line->knob);
            }
        }
    }
    if (advertised.length) {
        lines_set(lines, LINE_STARTD, string_format("%s_STARTD_ATTRS", knob), advertised.bytes);
    }
    text_free(&advertised);
}

static void declare_layout(struct survey *survey, struct host *host, const type_list *types)
{
    if (is_even_split(host, types)) {
        bool is_static = types->items[0].slot->kind == SLOT_STATIC;
        if (is_static || survey_predates(survey, FIRST_PARTITIONABLE_VERSION)) {
            lines_set(&host->lines, LINE_STARTD, "SLOT_TYPE_0_PARTITIONABLE",
                      is_static ? "false" : "true");
        }
        if ((double)host->slots.count != (is_static ? host->hardware.size.cpus : 1)) {
            lines_set(&host->lines, LINE_STARTD, "NUM_SLOTS",
                      string_format("%zu", host->slots.count));
        }
        return;
    }
    if (ARRAY_LAST(*types).number >= USUAL_SLOT_TYPE_LIMIT) {
        lines_set(&host->lines, LINE_STARTD, "MAX_SLOT_TYPES",
                  string_format("%" PRId64, ARRAY_LAST(*types).number + 1));
    }
    ARRAY_EACH (type, *types) {
        declare_type(survey, host, types, type);
    }
}

void machine_describe(struct survey *survey, struct host *host)
{
    type_list types = {0};
    find_types(survey, host, &types);
    assert(types.items); /* A machine is known by its slots. */
    declare_resources(survey, host);
    if (survey->rounds_no_memory && !lines_find(&host->lines, ROUNDING_KNOB)) {
        lines_set(&host->lines, LINE_STARTD, ROUNDING_KNOB, "RequestMemory");
        note(survey, NOTE_ASSUMED,
             "Machines do not round requests for memory, as the sizes of their slots suggest. "
             "Settle it on one with: condor_config_val %s",
             ROUNDING_KNOB);
    }
    declare_layout(survey, host, &types);
    ARRAY_EACH (line, types.items[0].lines) {
        if (all_types_have(&types, line)) {
            lines_set(&host->lines, line->kind, line->knob, line->value);
        }
    }
    ARRAY_EACH (type, types) {
        ARRAY_FREE(type->lines);
    }
    ARRAY_FREE(types);
}
