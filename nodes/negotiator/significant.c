#include "nodes/negotiator/significant.h"

#include "nodes/knob/settings.h"
#include "proto/base/word_list.h"

static const char NEVER_IN_A_JOB[] =
    "CurrentTime LastHeardFrom RemoteUser RemoteOwner RemoteUserPrio RemoteUserResourcesInUse "
    "RemoteGroupResourcesInUse SubmittorPrio SubmitterUserPrio SubmitterUserResourcesInUse "
    "SubmitterGroupResourcesInUse TotalJobRunTime MachineLastMatchTime JobCurrentStartDate "
    "JobState Mips KFlops SlotID DSlotId PartitionableSlot DynamicSlot Offline";

/* Returns whether the name was new. */
static bool mark_seen(struct significant *significant, const struct name *name)
{
    while (significant->seen.count <= name->key) {
        ARRAY_PUSH(significant->seen, false);
    }
    bool is_new = !significant->seen.items[name->key];
    significant->seen.items[name->key] = true;
    return is_new;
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

void significant_add_expression(struct significant *significant,
                                const struct expression *expression, const struct ad *slot)
{
    size_t count = 0;
    const struct reference *references =
        expression ? expression_references(expression, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const struct reference *reference = &references[i];
        bool reaches_job = reference->scope == REFERENCE_TARGET ||
                           (reference->scope == REFERENCE_BARE && !ad_find(slot, reference->name));
        if (reaches_job && mark_seen(significant, reference->name)) {
            text_format(&significant->list, "%s%s", significant->list.length ? "," : "",
                        reference->name->text);
        }
    }
}

void significant_add_slot(struct significant *significant, const struct ad *slot)
{
    for (const struct ad *layer = slot; layer; layer = ad_parent(layer)) {
        size_t count = 0;
        const struct attribute *attributes = ad_layer(layer, &count);
        for (size_t i = 0; i < count; i++) {
            significant_add_expression(significant, attributes[i].expression, slot);
        }
    }
}

void significant_free(struct significant *significant)
{
    ARRAY_FREE(significant->seen);
    text_free(&significant->list);
}
