/* The ads that expressions will meet: the slots of the settled pool, and the jobs. */
#include "nodes/node/ad_facts.h"
#include "sim/check/state.h"
#include "sim/engine/engine.h"

#include <ctype.h>

enum {
    MOST_KINDS_OF_JOB = 20 /* From one submission. */
};

void check_note_value(struct check *check, const char *name, struct value value)
{
    const char *text = value_to_string(value, "");
    if (*text &&
        (isblank((unsigned char)*text) || isblank((unsigned char)text[strlen(text) - 1]))) {
        name_set_add(&check->padded_values, string_format("%s=%s", name, text));
    }
}

static void note_ad(struct check *check, enum side side, const struct ad *ad)
{
    for (const struct ad *layer = ad; layer; layer = ad_parent(layer)) {
        size_t count = 0;
        const struct attribute *attributes = ad_layer(layer, &count);
        for (size_t i = 0; i < count; i++) {
            const struct name *name = attributes[i].name;
            name_set_add(&check->populations[side].attributes, name->text);
            check_note_value(check, name->text,
                             evaluate_attribute(check->evaluator, name, ad, NULL));
        }
    }
}

struct slot_watch {
    struct check *check;
    uint32_t *slots_seen; /* For each host. */
};

static void observe_slot(void *context, const struct observation *observation)
{
    struct slot_watch *watch = context;
    const Wire__SlotChanged *change = OBSERVED(observation, slot_changed);
    if (change && change->slot_id > watch->slots_seen[observation->host]) {
        struct check *check = watch->check;
        const struct ad *ad = observation->mail->ads[0];
        watch->slots_seen[observation->host] = change->slot_id;
        ARRAY_PUSH(check->slots,
                   (struct slot_sample){&check->scenario->hosts.items[observation->host],
                                        ad_retain(ad), change->slot_id == 1});
        note_ad(check, SIDE_SLOT, ad);
    }
}

bool check_gather_slots(struct check *check, struct warnings *warnings, struct error *error)
{
    struct scenario settling = *check->scenario;
    settling.until_us = 0;
    struct slot_watch watch = {check, memory_allocate(settling.hosts.count, sizeof(uint32_t))};
    struct play play = {.scenario = &settling,
                        .driver = direct_driver_create(),
                        .observers = &(struct observer){observe_slot, &watch},
                        .observer_count = 1,
                        .warnings = warnings};
    bool played = engine_play(&play, error);
    play.driver->destroy(play.driver);
    free(watch.slots_seen);
    return played;
}

void check_gather_jobs(struct check *check, struct job_sample kind,
                       const struct submission *submission)
{
    const struct ad *shared = NULL;
    size_t kind_count = 0;
    ARRAY_EACH (job, submission->jobs) {
        if (ad_parent(job->ad) == shared) {
            continue;
        }
        shared = ad_parent(job->ad);
        note_ad(check, SIDE_JOB, job->ad);
        if (kind_count++ < MOST_KINDS_OF_JOB) {
            kind.ad = ad_retain(job->ad);
            ARRAY_PUSH(check->jobs, kind);
        }
    }
}

bool check_is_fixed(const struct ad *slot, const struct name *name)
{
    const struct attribute *attribute = ad_find(slot, name);
    bool is_low =
        attribute == ad_find(slot_base(slot), name) || name_fits(name->text, "TotalSlot??*");
    return attribute && !attribute->expression && is_low &&
           !name_fits(name->text, "*Idle CpuBusy Retirement* *Drain* Offline Hibernation*");
}

const struct ad *check_imagine_machine(int64_t cpus)
{
    static const int64_t MEMORY_PER_CPU_MIB = 4096;
    struct ad *common = ad_create(NULL);
    struct ad *machine = ad_create(common);
    ad_release(common);
    ad_set(machine, NAME("Rank"), REAL_VALUE(0));
    ad_set(machine, NAME("TotalCpus"), INTEGER_VALUE(cpus));
    ad_set(machine, NAME("DetectedCpus"), INTEGER_VALUE(cpus));
    ad_set(machine, NAME("TotalMemory"), INTEGER_VALUE(cpus * MEMORY_PER_CPU_MIB));
    struct ad *slot = ad_create(machine);
    ad_release(machine);
    ad_set(slot, NAME("PartitionableSlot"), BOOLEAN_VALUE(true));
    ad_set(slot, NAME("Cpus"), INTEGER_VALUE(cpus));
    ad_set(slot, NAME("TotalSlotCpus"), INTEGER_VALUE(cpus));
    ad_set(slot, NAME("Memory"), INTEGER_VALUE(cpus * MEMORY_PER_CPU_MIB));
    ad_set(slot, NAME("TotalSlotMemory"), INTEGER_VALUE(cpus * MEMORY_PER_CPU_MIB));
    return slot;
}
