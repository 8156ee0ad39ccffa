#include "nodes/negotiator/significant.h"

#include "nodes/knob/settings.h"
#include "proto/base/word_list.h"

static const char NEVER_IN_A_JOB[] =
    "CurrentTime LastHeardFrom RemoteUser RemoteOwner RemoteUserPrio RemoteUserResourcesInUse "
    "RemoteGroupResourcesInUse SubmittorPrio SubmitterUserPrio SubmitterUserResourcesInUse "
    "SubmitterGroupResourcesInUse TotalJobRunTime MachineLastMatchTime JobCurrentStartDate "
    "JobState Mips KFlops SlotID DSlotId PartitionableSlot DynamicSlot Offline";

static void mark_seen(struct significant *significant, const struct name *name)
{
    while (significant->seen.count <= name->key) {
        ARRAY_PUSH(significant->seen, false);
    }
    significant->seen.items[name->key] = true;
}

void significant_configure(struct significant *significant, const struct ad *settings)
{
    significant_free(significant);
    word_list struck = {0};
    word_list_split(&struck, NEVER_IN_A_JOB);
    word_list_split(&struck, setting_text(settings, "REMOVE_SIGNIFICANT_ATTRIBUTES"));
    ARRAY_EACH (name, struck) {
        mark_seen(significant, name_intern(*name));
    }
    ARRAY_FREE(struck);
}

static bool has_seen(const struct significant *significant, const struct name *name)
{
    return name->key < significant->seen.count && significant->seen.items[name->key];
}

static void add_references(struct significant *significant, const struct reference *references,
                           size_t count, const struct ad *slot)
{
    for (size_t i = 0; i < count; i++) {
        const struct reference *reference = &references[i];
        if (reference->scope == REFERENCE_MY || has_seen(significant, reference->name) ||
            (reference->scope == REFERENCE_BARE && ad_find(slot, reference->name))) {
            continue;
        }
        mark_seen(significant, reference->name);
        text_format(&significant->list, "%s%s", significant->list.length ? "," : "",
                    reference->name->text);
    }
}

void significant_add_expression(struct significant *significant,
                                const struct expression *expression, const struct ad *slot)
{
    size_t count = 0;
    const struct reference *references =
        expression ? expression_references(expression, &count) : NULL;
    add_references(significant, references, count, slot);
}

void significant_add_slot(struct significant *significant, const struct ad *slot)
{
    for (const struct ad *layer = slot; layer; layer = ad_parent(layer)) {
        size_t count = 0;
        const struct reference *references = ad_layer_references(layer, &count);
        add_references(significant, references, count, slot);
    }
}

void significant_free(struct significant *significant)
{
    ARRAY_FREE(significant->seen);
    text_free(&significant->list);
}
