/* Which attributes of slots and jobs the scenario keeps: all that an expression names, and the
 * custom ones that do not make every machine or job unlike the next. */
#include "sim/input/import/steps.h"

enum {
    MOST_SLOT_VALUES = 64,
    MOST_JOB_VALUES = 16,
    FEW_VALUES = 8,
};

struct variety {
    const char *values[MOST_SLOT_VALUES + 1];
};

/* Slots and jobs share some names, such as CondorVersion, so either may supply it. */
static void mark_named(struct survey *survey, const struct name *name)
{
    struct attribute_facts *of_slots = attribute_facts(&survey->slot_attributes, name);
    struct attribute_facts *of_jobs = attribute_facts(&survey->job_attributes, name);
    enum attribute_use most = of_slots->use > of_jobs->use ? of_slots->use : of_jobs->use;
    if (!of_slots->is_named && most == USE_NEVER) {
        note_name(survey, NOTE_ASSUMED, "Expressions read ",
                  disguise_attribute(survey->disguise, name->text),
                  ". That is left out: here it is undefined, or as for a quiet machine or a new "
                  "job. See the real values with: condor_status -af, or condor_q -af");
    }
    of_slots->is_named = of_jobs->is_named = true;
}

void attributes_name_those_in(struct survey *survey, const struct expression *expression)
{
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        mark_named(survey, references[i].name);
        if (name_fits(references[i].name->text, "Slot[0-9]*_*")) {
            note(survey, NOTE_ASSUMED,
                 "An expression reads another slot's attributes (STARTD_SLOT_ATTRS). That is not "
                 "modelled, so they are undefined.");
        }
    }
}

bool attribute_is_kept(attribute_table *table, const struct name *name)
{
    const struct attribute_facts *facts = attribute_facts(table, name);
    switch (facts->use) {
    case USE_NEVER:
    case USE_EMULATED:
        return false;
    case USE_IF_NAMED:
        return facts->is_named;
    case USE_CUSTOM:
        return !facts->is_the_jobs && (facts->is_named || !facts->is_dropped);
    default:
        return true;
    }
}

static void count_value(struct word_map *varieties, const struct trait *trait)
{
    struct word_entry *entry = word_map_entry(varieties, trait->name->text);
    entry->pointer = entry->pointer ? entry->pointer : memory_allocate(1, sizeof(struct variety));
    struct variety *variety = entry->pointer;
    size_t index = 0;
    while (index < entry->count && variety->values[index] != trait->value->text) {
        index++;
    }
    if (index == entry->count && index < COUNT_OF(variety->values)) {
        variety->values[entry->count++] = trait->value->text;
    }
}

static void survey_traits(struct survey *survey, attribute_table *table, struct traits *traits,
                          struct word_map *varieties)
{
    for (size_t i = 0; !traits->is_surveyed && i < traits->count; i++) {
        attributes_name_those_in(survey, traits->items[i].value->expression);
        if (attribute_facts(table, traits->items[i].name)->use == USE_CUSTOM) {
            count_value(varieties, &traits->items[i]);
        }
    }
    traits->is_surveyed = true;
}

/* STARTD_JOB_ATTRS copies a job's attributes into its slot, where they look like the machine's. */
static void find_job_attributes(struct survey *survey, const struct slot *slot,
                                const struct slot *sibling)
{
    if (!slot->is_claimed || slot->type != sibling->type || slot->traits == sibling->traits) {
        return;
    }
    for (size_t i = 0; i < slot->traits->count; i++) {
        const struct trait *trait = &slot->traits->items[i];
        struct attribute_facts *facts = attribute_facts(&survey->slot_attributes, trait->name);
        const struct trait_value *other = traits_find(sibling->traits, trait->name);
        facts->is_the_jobs |=
            !facts->is_on_free_slot && (!other || other->text != trait->value->text);
    }
}

static size_t survey_slots(struct survey *survey, struct word_map *varieties)
{
    size_t machine_count = 0;
    ARRAY_EACH (host, survey->hosts) {
        machine_count += (*host)->slots.count > 0;
        ARRAY_EACH (slot, (*host)->slots) {
            struct traits *traits = (*slot)->traits;
            survey_traits(survey, &survey->slot_attributes, traits, varieties);
            for (size_t i = 0; !(*slot)->is_claimed && i < traits->count; i++) {
                attribute_facts(&survey->slot_attributes, traits->items[i].name)->is_on_free_slot =
                    true;
            }
        }
    }
    ARRAY_EACH (host, survey->hosts) {
        struct slot **slots = (*host)->slots.items;
        for (size_t i = 1; i < (*host)->slots.count; i++) {
            find_job_attributes(survey, slots[i], slots[i - 1]);
            find_job_attributes(survey, slots[i - 1], slots[i]);
        }
    }
    return machine_count;
}

/* A label is text or a truth that a whole cluster shares. Anything else would only split it. */
static void drop_all_but_labels(struct survey *survey, const struct job *job,
                                const struct job *last)
{
    bool shares_cluster = last && last->schedd == job->schedd && last->cluster == job->cluster;
    for (size_t i = 0; i < job->traits->count; i++) {
        const struct trait *trait = &job->traits->items[i];
        enum value_type type = trait->value->literal.type;
        const struct trait_value *other =
            shares_cluster ? traits_find(last->traits, trait->name) : trait->value;
        attribute_facts(&survey->job_attributes, trait->name)->is_dropped |=
            (type != VALUE_STRING && type != VALUE_BOOLEAN) || !other ||
            other->text != trait->value->text;
    }
}

static void drop_varied(struct survey *survey, attribute_table *table, struct word_map *varieties,
                        size_t most_values, const char *lead)
{
    ARRAY_EACH (entry, varieties->entries) {
        const struct name *name = name_intern(entry->word);
        attribute_facts(table, name)->is_dropped |= entry->count > most_values || survey->disguise;
        if (!attribute_is_kept(table, name)) {
            note_name(survey, NOTE_IGNORED, lead, disguise_attribute(survey->disguise, name->text),
                      "");
        }
        free(entry->pointer);
    }
    word_map_free(varieties);
}

void attributes_choose(struct survey *survey)
{
    struct word_map of_slots = {0};
    struct word_map of_jobs = {0};
    size_t half = survey_slots(survey, &of_slots) / 2;
    const struct job *last = NULL;
    ARRAY_EACH (job, survey->jobs) {
        if (!last || last->traits != job->traits) {
            survey_traits(survey, &survey->job_attributes, job->traits, &of_jobs);
            drop_all_but_labels(survey, job, last);
        }
        last = job;
    }
    if (survey->request->realm_attribute) {
        const struct name *realm = name_intern(survey->request->realm_attribute);
        struct attribute_facts *facts = attribute_facts(&survey->slot_attributes, realm);
        facts->is_named |= facts->use == USE_CUSTOM;
    }
    half = half < FEW_VALUES ? FEW_VALUES : half;
    drop_varied(survey, &survey->slot_attributes, &of_slots,
                half < MOST_SLOT_VALUES ? half : MOST_SLOT_VALUES,
                "attributes of slots that no match depends on: ");
    drop_varied(survey, &survey->job_attributes, &of_jobs, MOST_JOB_VALUES,
                "attributes of jobs that no match depends on: ");
}
