#include "nodes/node/machines.h"

#include "nodes/node/ad_facts.h"

static int compare_rank(const void *left, const void *right)
{
    const struct picked_machine *one = left;
    const struct picked_machine *other = right;
    int by_rank = COMPARE(other->rank, one->rank);
    return by_rank ? by_rank : COMPARE(one->order, other->order);
}

static int compare_host_then_rank(const void *left, const void *right)
{
    int by_host = strcmp(((const struct picked_machine *)left)->host,
                         ((const struct picked_machine *)right)->host);
    return by_host ? by_host : compare_rank(left, right);
}

static void keep_best_slot_of_each(picked_machines *machines)
{
    ARRAY_SORT(*machines, compare_host_then_rank);
    size_t kept = 0;
    ARRAY_EACH (machine, *machines) {
        if (!kept || machines->items[kept - 1].host != machine->host) {
            machines->items[kept++] = *machine;
        }
    }
    machines->count = kept;
}

picked_machines machines_pick(const struct ad_table *slots, const struct expression *constraint,
                              const struct expression *rank, struct evaluator *evaluator)
{
    const struct ad *empty = ad_create(NULL);
    listing_list listings = {0};
    ad_table_list(slots, &listings);
    picked_machines machines = {0};
    ARRAY_EACH (listing, listings) {
        const struct ad *slot = (*listing)->ad;
        if (value_is_true(evaluate(evaluator, constraint, slot, NULL))) {
            double value = value_to_real(evaluate(evaluator, rank, empty, slot), 0);
            struct picked_machine machine = {string_intern(slot_name_host((*listing)->key)), slot,
                                             isnan(value) ? 0 : value, machines.count};
            ARRAY_PUSH(machines, machine);
        }
    }
    keep_best_slot_of_each(&machines);
    ARRAY_SORT(machines, compare_rank);
    ARRAY_FREE(listings);
    ad_release(empty);
    return machines;
}
