#include "nodes/node/resources.h"

#include "proto/base/hash.h"
#include "proto/base/word_list.h"

#include <math.h>
#include <strings.h>

struct known_set {
    struct resource_set set;
    UT_hash_handle hh;
};

static struct known_set *known_sets;

static const struct name *prefixed(const char *prefix, const char *name)
{
    return name_intern(string_format("%s%s", prefix, name));
}

static void add_resource(struct resource_set *set, const char *name)
{
    const struct name *interned = name_intern(name);
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i].name->key == interned->key) {
            return;
        }
    }
    if (set->count < MOST_RESOURCES && strcasecmp(name, "Swap") != 0) {
        set->items[set->count++] =
            (struct resource){interned, prefixed("Request", name), prefixed("Consumption", name),
                              prefixed("TotalSlot", name), prefixed("Child", name)};
    }
}

const struct resource_set *resource_set_named(const char *names)
{
    struct known_set *known = NULL;
    HASH_FIND_STR(known_sets, names, known);
    if (!known) {
        known = memory_allocate(1, sizeof *known);
        word_list words = {0};
        word_list_split(&words, "Cpus Memory Disk");
        word_list_split(&words, names);
        ARRAY_EACH (word, words) {
            add_resource(&known->set, *word);
        }
        ARRAY_FREE(words);
        const char *key = string_intern(names);
        HASH_ADD_KEYPTR(hh, known_sets, key, strlen(key), known);
    }
    return &known->set;
}

const struct resource_set *resource_set_of(const struct ad *slot)
{
    return resource_set_named(value_to_string(ad_plain_value(slot, NAME("MachineResources")), ""));
}

struct amounts amounts_in_slot(const struct resource_set *set, const struct ad *slot)
{
    struct amounts amounts = {{0}};
    for (size_t i = 0; i < set->count; i++) {
        amounts.of[i] = value_to_real(ad_plain_value(slot, set->items[i].name), 0);
    }
    return amounts;
}

struct amounts amounts_requested(const struct resource_set *set, struct evaluator *evaluator,
                                 const struct ad *job, const struct ad *slot)
{
    struct amounts amounts = {{0}};
    for (size_t i = 0; i < set->count; i++) {
        struct value request = evaluate_attribute(evaluator, set->items[i].request, job, slot);
        amounts.of[i] = fmax(0, value_to_real(request, 0));
    }
    return amounts;
}

void amounts_add(const struct resource_set *set, struct amounts *amounts,
                 const struct amounts *change, double times)
{
    /* Rounding to millionths keeps shares such as 0.1 from drifting as they come and go. */
    for (size_t i = 0; i < set->count; i++) {
        double sum = amounts->of[i] + times * change->of[i];
        amounts->of[i] = sum == floor(sum) ? sum : round(sum * 1e6) / 1e6;
    }
}

bool amounts_fit(const struct resource_set *set, const struct amounts *wanted,
                 const struct amounts *available)
{
    for (size_t i = 0; i < set->count; i++) {
        if (wanted->of[i] > available->of[i]) {
            return false;
        }
    }
    return true;
}

struct value amount_value(double amount)
{
    bool whole = amount == floor(amount) && fabs(amount) < 0x1p62;
    return whole ? INTEGER_VALUE((int64_t)amount) : REAL_VALUE(amount);
}

void amounts_publish(const struct resource_set *set, const struct amounts *amounts, struct ad *slot)
{
    for (size_t i = 0; i < set->count; i++) {
        ad_set(slot, set->items[i].name, amount_value(amounts->of[i]));
    }
}

void amounts_publish_as_requests(const struct resource_set *set, const struct amounts *amounts,
                                 struct ad *job)
{
    for (size_t i = 0; i < set->count; i++) {
        ad_set(job, set->items[i].request, amount_value(amounts->of[i]));
    }
}

bool slot_has_consumption_policy(const struct ad *slot)
{
    return ad_find(slot, NAME("ConsumptionCpus")) &&
           value_is_true(ad_plain_value(slot, NAME("PartitionableSlot")));
}

bool amounts_consumed(const struct resource_set *set, struct evaluator *evaluator,
                      const struct ad *slot, const struct ad *job, struct amounts *consumed)
{
    struct ad *complete = ad_create(job);
    for (size_t i = 0; i < set->count; i++) {
        if (!ad_find(job, set->items[i].request)) {
            ad_set(complete, set->items[i].request, INTEGER_VALUE(0));
        }
    }
    *consumed = (struct amounts){{0}};
    bool all_numbers = true;
    bool any_positive = false;
    for (size_t i = 0; i < set->count; i++) {
        consumed->of[i] = value_to_real(
            evaluate_attribute(evaluator, set->items[i].consumption, slot, complete), -1);
        all_numbers = all_numbers && consumed->of[i] >= 0;
        any_positive = any_positive || consumed->of[i] > 0;
    }
    ad_release(complete);
    struct amounts available = amounts_in_slot(set, slot);
    return all_numbers && any_positive && amounts_fit(set, consumed, &available);
}
