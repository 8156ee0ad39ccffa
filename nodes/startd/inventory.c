/* The machine's resources: the standard three, its GPUs, and each MACHINE_RESOURCE_<name>. */
#include "nodes/startd/layout.h"

#include "proto/base/word_list.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static const char RESOURCE_PREFIX[] = "MACHINE_RESOURCE_";
static const char INVENTORY_PREFIX[] = "INVENTORY_";

/* The value is a quantity, or a list of the devices' ids. */
static double quantity_in(struct node *node, const char *knob)
{
    const char *text = setting_text(node->settings, knob);
    struct error ignored;
    const struct expression *expression = expression_parse(text, NOWHERE, &ignored);
    double quantity = value_to_real(evaluate(node->evaluator, expression, NULL, NULL), NAN);
    expression_release(expression);
    if (!isfinite(quantity)) {
        word_list ids = {0};
        word_list_split(&ids, text);
        quantity = (double)ids.count;
        ARRAY_FREE(ids);
    }
    return fmax(0, quantity);
}

static bool is_attribute_name(const char *name)
{
    const char *end = name;
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    return end > name && !*end && !isdigit((unsigned char)*name);
}

/* The resource that the knob declares, or NULL. An inventory knob names a program to run. */
static const char *declared_resource(const struct ad *settings, const char *knob)
{
    if (strncasecmp(knob, RESOURCE_PREFIX, strlen(RESOURCE_PREFIX)) != 0) {
        return NULL;
    }
    const char *name = knob + strlen(RESOURCE_PREFIX);
    if (strncasecmp(name, INVENTORY_PREFIX, strlen(INVENTORY_PREFIX)) == 0 ||
        strcasecmp(name, "NAMES") == 0 || !is_attribute_name(name) ||
        !setting_text(settings, knob)) {
        return NULL;
    }
    word_list allowed = {0};
    word_list_split(&allowed, setting_text(settings, "MACHINE_RESOURCE_NAMES"));
    bool is_allowed = !allowed.count || word_list_contains(&allowed, name);
    ARRAY_FREE(allowed);
    return is_allowed ? name : NULL;
}

static bool add_custom(struct node *node, struct inventory *inventory, const char *name,
                       double quantity)
{
    size_t position = inventory->set->count;
    inventory->names = string_format("%s %s", inventory->names, name);
    inventory->set = resource_set_named(inventory->names);
    if (inventory->set->count == position) {
        node_refuse(
            node, string_format("%s%s", RESOURCE_PREFIX, name),
            "Set NUM_CPUS, MEMORY or the host's disk instead, or declare fewer resources.",
            "%s cannot have the custom resource %s: it is a standard one, or one more than %d",
            node->host, name, MOST_RESOURCES - FIRST_CUSTOM_RESOURCE);
        return false;
    }
    inventory->totals.of[position] = quantity;
    return true;
}

static bool take_custom(struct node *node, const Wire__Hardware *hardware,
                        struct inventory *inventory)
{
    bool taken = true;
    if (hardware->gpus && !declared_resource(node->settings, "MACHINE_RESOURCE_GPUs")) {
        taken = add_custom(node, inventory, "GPUs", (double)hardware->gpus);
    }
    attribute_list knobs = {0};
    ad_list_attributes(node->settings, &knobs);
    ARRAY_EACH (knob, knobs) {
        const char *name = declared_resource(node->settings, (*knob)->name->text);
        if (name && taken) {
            taken = add_custom(node, inventory, name, quantity_in(node, (*knob)->name->text));
        }
    }
    ARRAY_FREE(knobs);
    return taken;
}

bool inventory_take(struct node *node, const Wire__Hardware *hardware, struct inventory *inventory)
{
    const struct ad *settings = node->settings;
    int64_t cpus = setting_integer(settings, "NUM_CPUS");
    int64_t memory = setting_integer(settings, "MEMORY");
    cpus = cpus > 0 ? cpus : setting_integer(settings, "DETECTED_CPUS");
    memory = memory > 0 ? memory : setting_integer(settings, "DETECTED_MEMORY");

    inventory->names = "Cpus Memory Disk Swap";
    inventory->set = resource_set_named(inventory->names);
    inventory->totals.of[RESOURCE_CPUS] = (double)cpus;
    inventory->totals.of[RESOURCE_MEMORY] =
        (double)memory - setting_real(settings, "RESERVED_MEMORY");
    inventory->totals.of[RESOURCE_DISK] =
        fmax(0, (double)hardware->disk_kib - 1024 * setting_real(settings, "RESERVED_DISK"));
    if (inventory->totals.of[RESOURCE_MEMORY] < 1) {
        node_refuse(node, "RESERVED_MEMORY", "Reserve less, or give the host more memory.",
                    "%s has no memory left for its slots", node->host);
        return false;
    }
    return take_custom(node, hardware, inventory);
}
