#include "sim/fix/tiers.h"

#include "nodes/node/ad_facts.h"
#include "sim/fix/remedy.h"

#include <strings.h>

static double places_in(const struct ad *slot, const struct ad *job, struct evaluator *evaluator)
{
    if (!ad_flag(slot, NAME("PartitionableSlot"))) {
        return 1;
    }
    const struct resource_set *set = resource_set_of(slot);
    struct amounts has = amounts_in_slot(set, slot);
    struct amounts wants = amounts_requested(set, evaluator, job, slot);
    double places = has.of[RESOURCE_CPUS];
    for (size_t i = 0; i < set->count; i++) {
        places = wants.of[i] > 0 ? fmin(places, floor(has.of[i] / wants.of[i])) : places;
    }
    return places;
}

static int compare_ranks(const void *one, const void *other)
{
    return COMPARE(((const struct idle_slot *)other)->rank, ((const struct idle_slot *)one)->rank);
}

struct tiers tiers_of(const struct repair *repair, size_t batch)
{
    const struct results *results = standard_results(repair);
    struct tiers tiers = {.job = first_job(results, batch)};
    if (tiers.job) {
        census_survey(repair->standards[0].census, results, tiers.job, &tiers.slots);
    }
    ARRAY_SORT(tiers.slots, compare_ranks);
    struct evaluator *evaluator = evaluator_create(0);
    double places = 0;
    ARRAY_EACH (slot, tiers.slots) {
        if (!slot->suits) {
            continue;
        }
        if (!tiers.list.count || ARRAY_LAST(tiers.list).rank != slot->rank) {
            ARRAY_PUSH(tiers.list, (struct tier){.rank = slot->rank});
        }
        places += places_in(slot->ad, tiers.job->ad, evaluator);
        ARRAY_LAST(tiers.list).places = places;
    }
    evaluator_destroy(evaluator);
    return tiers;
}

void tiers_free(struct tiers *tiers)
{
    ARRAY_FREE(tiers->slots);
    ARRAY_FREE(tiers->list);
}

/* A round number near the middle, since benchmarks such as Mips wobble on a real machine. */
static const char *number_between(double low, double high)
{
    double middle = (low + high) / 2;
    double unit = pow(10, floor(log10((high - low) / 2)));
    return string_format("%.15g", round(middle / unit) * unit);
}

static const char *test_of_number(const struct tiers *tiers, double least_rank,
                                  const struct name *attribute)
{
    double least[2] = {INFINITY, INFINITY}; /* Among the worse machines, and the better. */
    double most[2] = {-INFINITY, -INFINITY};
    ARRAY_EACH (slot, tiers->slots) {
        struct value value = ad_plain_value(slot->ad, attribute);
        bool is_better = slot->rank >= least_rank;
        if (slot->suits && value.type != VALUE_INTEGER && value.type != VALUE_REAL) {
            return NULL;
        }
        if (slot->suits) {
            least[is_better] = fmin(least[is_better], value_to_real(value, 0));
            most[is_better] = fmax(most[is_better], value_to_real(value, 0));
        }
    }
    if (least[true] > most[false]) {
        return string_format("TARGET.%s >= %s", attribute->text,
                             number_between(most[false], least[true]));
    }
    return most[true] < least[false] ? string_format("TARGET.%s <= %s", attribute->text,
                                                     number_between(most[true], least[false]))
                                     : NULL;
}

static const char *test_of_string(const struct tiers *tiers, double least_rank,
                                  const struct name *attribute)
{
    const char *wanted = NULL;
    ARRAY_EACH (slot, tiers->slots) {
        const char *text = ad_text(slot->ad, attribute);
        wanted = wanted || !slot->suits ? wanted : text;
        if (slot->suits && (strcasecmp(text, wanted) == 0) != (slot->rank >= least_rank)) {
            return NULL;
        }
    }
    return wanted && *wanted ? string_format("TARGET.%s == %s", attribute->text, quoted(wanted))
                             : NULL;
}

/* A slot's own amounts shrink as it is divided, and HTCondor tests requirements again against the
 * piece. NULL if the attribute is not such an amount. */
static const struct name *total_for(const struct tiers *tiers, const struct name *attribute)
{
    const struct resource_set *set = resource_set_of(tiers->slots.items[0].ad);
    for (size_t i = 0; i < set->count; i++) {
        if (set->items[i].name->key == attribute->key ||
            set->items[i].slot_total->key == attribute->key) {
            return name_intern(string_format("Total%s", set->items[i].name->text));
        }
    }
    return NULL;
}

/* Requirements that name one of these lose the clause that submitting would add about it. */
static bool would_widen(const struct name *attribute)
{
    return strncasecmp(attribute->text, "OpSys", strlen("OpSys")) == 0 ||
           attribute->key == NAME("Arch")->key || attribute->key == NAME("FileSystemDomain")->key;
}

const char *tiers_test(const struct tiers *tiers, size_t lowest)
{
    double least_rank = tiers->list.items[lowest].rank;
    const struct attribute *rank = ad_find(tiers->job->ad, NAME("Rank"));
    size_t count = 0;
    const struct reference *references =
        rank && rank->expression ? expression_references(rank->expression, &count) : NULL;
    bool is_steady = count > 0;
    for (size_t i = 0; i < count; i++) {
        const struct name *total = total_for(tiers, references[i].name);
        const struct attribute *attribute =
            ad_find(tiers->slots.items[0].ad, total ? total : references[i].name);
        is_steady = is_steady && !total;
        if (attribute && !would_widen(attribute->name)) {
            const char *test = test_of_number(tiers, least_rank, attribute->name);
            test = test ? test : test_of_string(tiers, least_rank, attribute->name);
            if (test) {
                return test;
            }
        }
    }
    return is_steady ? string_format("MY.Rank >= %s",
                                     number_between(tiers->list.items[lowest + 1].rank, least_rank))
                     : NULL;
}
