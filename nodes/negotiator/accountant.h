/* Usage and priorities. A customer is a submitter's name, whichever schedds it uses. */
#pragma once

#include "nodes/negotiator/groups.h"
#include "proto/base/id_map.h"

struct customer {
    const char *name; /* Interned. */
    struct group *group;
    double real_priority;
    double factor; /* Chosen when the customer is first seen, and kept. */
    double weight_held;
    /* Weight-seconds that weight_held over- or understates since the last update. */
    double uncharged;
    double total_usage; /* Weight-seconds. */
    int64_t first_used; /* Unix times; 0 until it has held a slot. */
    int64_t last_used;
    bool has_share; /* A mark for whoever cuts the pie. */
    UT_hash_handle hh;
};

/* A slot that is being billed. */
struct holding {
    const char *slot; /* NULL in a spare one. */
    struct customer *customer;
    double weight;
    int64_t since;
    uint32_t audit; /* The last that confirmed it. */
};

/* Starts zeroed. Times are whole seconds, as in HTCondor. */
struct accountant {
    struct groups groups;
    struct customer *customers;
    ARRAY(struct holding) holdings;
    ARRAY(uint32_t) spare_holdings;
    struct id_map holding_numbers; /* By slot. A number is an index plus 1. */
    int64_t last_update;
    uint32_t audit; /* Counts the reconciliations. */

    double half_life;
    double default_factor;
    double remote_factor;
    double nice_factor;
    const char *local_domain; /* Interned; NULL if unset. */
};

void accountant_configure(struct accountant *accountant, struct node *node);
void accountant_free(struct accountant *accountant);

struct customer *accountant_customer(struct accountant *accountant, const char *name);
/* Lower is better. */
double effective_priority(const struct customer *customer);

void accountant_update_priorities(struct accountant *accountant, int64_t now);

void accountant_save(const struct accountant *accountant, struct node *node);
/* For an accountant that is configured, but has no customers yet. */
void accountant_restore(struct accountant *accountant, const Wire__AccountantFile *file);

/* Bills `slot`, an interned name, to the customer from now on. Returns its holding's number. */
uint32_t accountant_charge(struct accountant *accountant, struct customer *customer,
                           const char *slot, double weight, int64_t now);
/* Does the same at once, if that holding still bills the slot to the customer. */
static inline bool accountant_confirm(struct accountant *accountant, uint32_t number,
                                      const struct customer *customer, const char *slot)
{
    struct holding *holding = number ? &accountant->holdings.items[number - 1] : NULL;
    if (!holding || holding->slot != slot || holding->customer != customer) {
        return false;
    }
    holding->audit = accountant->audit;
    return true;
}

/* To reconcile the books with the slots' ads: begin, charge each claimed slot to its user, and end.
 * Whatever was not charged again in between is released. */
void accountant_begin_audit(struct accountant *accountant);
void accountant_end_audit(struct accountant *accountant, int64_t now);
