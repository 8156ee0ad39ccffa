/* The part of a slot's ad that only a reconfig changes, which its dynamic slots share. It has two
 * layers: what like machines have in common, and over it what names this one. */
#include "nodes/startd/state.h"

#include "proto/base/shortcuts.h"
#include "proto/classad/ad_pool.h"

#include <strings.h>

static const char GPU_PROPERTY_PREFIX[] = "GPUs_";

/* What an ordinary installation advertises. Nobody is ever at the keyboard. */
static const char *const USUAL_ATTRIBUTES[][2] = {
    {"MyType", "\"Machine\""},
    {"TargetType", "\"Job\""},
    {"CondorVersion", "\"$CondorVersion: 25.7.2 2026-03-16 $\""},
    {"HasFileTransfer", "true"},
    {"HasFileTransferPluginMethods", "\"data,dav,davs,file,ftp,gs,http,https,osdf,pelican,s3\""},
    {"HasIOProxy", "true"},
    {"HasJobDeferral", "true"},
    {"HasJobNetworking", "true"},
    {"HasPerFileEncryption", "true"},
    {"HasReconnect", "true"},
    {"HasSelfCheckpointTransfers", "true"},
    {"HasVM", "false"},
    {"KeyboardIdle", "1000000"},
    {"ConsoleIdle", "1000000"},
    {"CpuBusy", "false"},
    {"CpuIsBusy", "false"},
    {"CpuBusyTime", "0"},
    {"AcceptedWhileDraining", "false"},
    {"Rank", "0.0"},
    {"Start", "true"},
    {"MaxJobRetirementTime", "0"},
    {"RetirementTimeRemaining", "0"},
    {"Requirements", "Start && (WithinResourceLimits)"},
};

struct published_knob {
    const char *attribute;
    const char *knob;
};

static const struct published_knob TEXT_KNOBS[] = {
    {"Arch", "ARCH"},
    {"OpSys", "OPSYS"},
    {"OpSysAndVer", "OPSYSANDVER"},
    {"OpSysLegacy", "OPSYSLEGACY"},
    {"OpSysName", "OPSYSNAME"},
    {"OpSysShortName", "OPSYSSHORTNAME"},
    {"UidDomain", "UID_DOMAIN"},
    {"FileSystemDomain", "FILESYSTEM_DOMAIN"},
};

static const struct published_knob EXPRESSION_KNOBS[] = {
    {"Start", "START"},
    {"Rank", "RANK"},
    {"SlotWeight", "SLOT_WEIGHT"},
    {"MaxJobRetirementTime", "MaxJobRetirementTime"},
    {"MachineMaxVacateTime", "MachineMaxVacateTime"},
    {"Unhibernate", "UNHIBERNATE"},
    {"OpSysMajorVer", "OPSYSMAJORVER"},
    {"OpSysVer", "OPSYSVER"},
};

static void set_source(struct ad *ad, const char *name, const char *source)
{
    const struct expression *expression = expression_parse_trusted(source);
    ad_set_expression(ad, name_intern(name), expression);
    expression_release(expression);
}

static const struct ad *usual_ad(void)
{
    static struct ad *usual;
    if (!usual) {
        usual = ad_create(NULL);
        for (size_t i = 0; i < COUNT_OF(USUAL_ATTRIBUTES); i++) {
            set_source(usual, USUAL_ATTRIBUTES[i][0], USUAL_ATTRIBUTES[i][1]);
        }
    }
    return usual;
}

static void publish_resources(struct ad *ad, const struct inventory *inventory)
{
    struct text limits = {0};
    for (size_t i = 0; i < inventory->set->count; i++) {
        const char *name = inventory->set->items[i].name->text;
        double total = inventory->totals.of[i];
        ad_set(ad, name_intern(string_format("Total%s", name)),
               i == RESOURCE_CPUS ? REAL_VALUE(total) : amount_value(total));
        ad_set(ad, name_intern(string_format("Detected%s", name)), amount_value(total));
        text_append(&limits, i ? " && " : "(");
        if (i < FIRST_CUSTOM_RESOURCE) {
            text_format(&limits, "MY.%s > 0 && TARGET.Request%s <= MY.%s", name, name, name);
        } else {
            text_format(&limits, "(TARGET.Request%s is undefined || MY.%s >= TARGET.Request%s)",
                        name, name, name);
        }
    }
    text_append(&limits, ")");
    set_source(ad, "WithinResourceLimits", limits.bytes);
    text_free(&limits);
    ad_set(ad, NAME("MachineResources"), STRING_VALUE(inventory->names));
}

struct ad *machine_ad(const struct startd *startd)
{
    const Wire__Hardware *hardware = hardware_of(startd);
    struct ad *ad = ad_copy(usual_ad());
    ad_set(ad, NAME("Machine"), STRING_VALUE(startd->node.host));
    ad_set(ad, NAME("Mips"), INTEGER_VALUE(hardware->mips));
    ad_set(ad, NAME("KFlops"), INTEGER_VALUE(hardware->kflops));
    if (hardware->realm[0]) {
        ad_set(ad, NAME("Realm"), STRING_VALUE(hardware->realm));
    }
    for (size_t i = 0; i < COUNT_OF(TEXT_KNOBS); i++) {
        const char *text = setting_text(startd->node.settings, TEXT_KNOBS[i].knob);
        if (text) {
            ad_set(ad, name_intern(TEXT_KNOBS[i].attribute), STRING_VALUE(text));
        }
    }
    if (startd->publishes_children) {
        ad_set(ad, NAME("PslotRollupInformation"), BOOLEAN_VALUE(true));
    }
    publish_resources(ad, &startd->inventory);
    return ad;
}

/* The value is an expression: a word without quotes is a reference, not a string. */
static void publish_knob(struct node *node, struct ad *ad, const char *attribute, const char *knob)
{
    const char *text = setting_text(node->settings, knob);
    const struct expression *expression = setting_expression(node->settings, knob);
    if (expression) {
        ad_set_expression(ad, name_intern(attribute), expression);
    } else if (text) {
        node_warn(node, knob, "If it is meant as text, put it in double quotes.",
                  "%s is not a ClassAd expression, so the startd does not advertise %s", knob,
                  attribute);
    }
    expression_release(expression);
}

/* Defining a macro publishes nothing until its name is listed. */
static void publish_startd_attributes(struct node *node, struct ad *ad, const struct slot *slot)
{
    const struct ad *settings = node->settings;
    word_list names = {0};
    word_list_split(&names, setting_text(settings, "STARTD_ATTRS"));
    word_list_split(&names, setting_text(settings, "STARTD_EXPRS"));
    word_list_split(&names, setting_text(settings, string_format("SLOT_TYPE_%d_STARTD_ATTRS",
                                                                 (int)slot->type)));
    word_list_split(&names, setting_text(settings, string_format("SLOT%u_STARTD_ATTRS", slot->id)));
    word_list_split(&names, setting_text(settings, "SYSTEM_STARTD_ATTRS"));
    ARRAY_EACH (name, names) {
        const char *for_slot = string_format("SLOT%u_%s", slot->id, *name);
        publish_knob(node, ad, *name,
                     setting_text(settings, for_slot) ? for_slot
                                                      : knob_for_type(settings, slot->type, *name));
    }
    ARRAY_FREE(names);
}

/* `require_gpus` tests the properties of each device. Here a machine's GPUs are all alike, and have
 * the properties that it advertises as GPUs_<property>. */
static void publish_gpu_properties(struct ad *ad)
{
    size_t count = 0;
    const struct attribute *attributes = ad_layer(ad, &count);
    struct text device = {0};
    text_append(&device, "[");
    for (size_t i = 0; i < count; i++) {
        const char *name = attributes[i].name->text;
        if (strncasecmp(name, GPU_PROPERTY_PREFIX, strlen(GPU_PROPERTY_PREFIX)) == 0) {
            text_format(&device, "%s = ", name + strlen(GPU_PROPERTY_PREFIX));
            attribute_unparse(&attributes[i], &device);
            text_append(&device, ";");
        }
    }
    text_append(&device, "]");
    struct error ignored;
    const struct expression *expression = expression_parse(device.bytes, NOWHERE, &ignored);
    if (expression) {
        ad_set_expression(ad, NAME("GPUs_Device"), expression);
    }
    expression_release(expression);
    text_free(&device);
}

static void publish_consumption_policy(struct startd *startd, struct ad *ad,
                                       const struct slot *slot)
{
    const struct resource_set *set = startd->inventory.set;
    for (size_t i = 0; i < set->count; i++) {
        const char *attribute = set->items[i].consumption->text;
        const char *knob = string_format("CONSUMPTION_%s", set->items[i].name->text);
        set_source(ad, attribute, string_format("TARGET.%s ?: 0", set->items[i].request->text));
        publish_knob(&startd->node, ad, attribute,
                     knob_for_type(startd->node.settings, slot->type, knob));
    }
}

static const struct ad *in_two_layers(const struct ad *flat, const char *host)
{
    size_t count = 0;
    const struct attribute *attributes = ad_layer(flat, &count);
    struct ad *common = ad_create_with_room(NULL, count);
    attribute_list naming = {0};
    for (const struct attribute *each = attributes; each < attributes + count; each++) {
        if (strstr(value_to_string(each->value, ""), host)) {
            ARRAY_PUSH(naming, each);
        } else {
            ad_set_attribute(common, each->name, each);
        }
    }
    struct ad *own = ad_create(takes_shortcuts ? ad_pooled(common) : common);
    ARRAY_EACH (each, naming) {
        ad_set_attribute(own, (*each)->name, *each);
    }
    ARRAY_FREE(naming);
    ad_release(common);
    return own;
}

const struct ad *base_ad(struct startd *startd, const struct ad *machine, const struct slot *slot)
{
    struct node *node = &startd->node;
    struct ad *ad = ad_copy(machine);
    ad_set(ad, NAME("SlotID"), INTEGER_VALUE(slot->id));
    ad_set(ad, NAME("SlotTypeID"), INTEGER_VALUE(slot->type));
    for (size_t i = 0; i < COUNT_OF(EXPRESSION_KNOBS); i++) {
        publish_knob(node, ad, EXPRESSION_KNOBS[i].attribute,
                     knob_for_type(node->settings, slot->type, EXPRESSION_KNOBS[i].knob));
    }
    if (slot->rules.has_consumption_policy) {
        publish_consumption_policy(startd, ad, slot);
    }
    publish_startd_attributes(node, ad, slot);
    if (ad_find(machine, NAME("TotalGPUs"))) {
        publish_gpu_properties(ad);
    }
    const struct ad *layered = in_two_layers(ad, node->host);
    ad_release(ad);
    return layered;
}
