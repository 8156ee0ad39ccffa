#include "nodes/negotiator/accountant.h"

#include "nodes/knob/settings.h"

#include <math.h>

static const double BEST_REAL_PRIORITY = 0.5;
static const char NICE_USER[] = "nice-user";

/* HTCondor stores each number as text with six decimals, and goes on from what it stored. */
static double as_stored(double number)
{
    return round(number * 1e6) / 1e6;
}

static void change_usage(struct customer *customer, double weight)
{
    customer->weight_held = as_stored(fmax(0, customer->weight_held + weight));
    customer->group->usage = as_stored(fmax(0, customer->group->usage + weight));
}

void accountant_configure(struct accountant *accountant, struct node *node)
{
    groups_read(&accountant->groups, node);
    for (struct customer *customer = accountant->customers; customer;
         customer = customer->hh.next) {
        customer->group = group_of_submitter(&accountant->groups, customer->name);
        customer->group->usage += customer->weight_held;
    }
    const struct ad *settings = node->settings;
    accountant->half_life = setting_real(settings, "PRIORITY_HALFLIFE");
    accountant->default_factor = setting_real(settings, "DEFAULT_PRIO_FACTOR");
    accountant->remote_factor = setting_real(settings, "REMOTE_PRIO_FACTOR");
    accountant->nice_factor = setting_real(settings, "NICE_USER_PRIO_FACTOR");
    const char *domain = setting_text(settings, "ACCOUNTANT_LOCAL_DOMAIN");
    accountant->local_domain = domain ? string_intern(domain) : NULL;
}

void accountant_free(struct accountant *accountant)
{
    ARRAY_FREE(accountant->holdings);
    ARRAY_FREE(accountant->spare_holdings);
    id_map_free(&accountant->holding_numbers);
    HASH_DESTROY(accountant->customers, free);
    groups_free(&accountant->groups);
}

/* Flocking as such is never tested: a user is remote only by ACCOUNTANT_LOCAL_DOMAIN. */
static double factor_for(const struct accountant *accountant, const struct customer *customer)
{
    const char *name = customer->name;
    if (strncmp(name, NICE_USER, strlen(NICE_USER)) == 0) {
        return accountant->nice_factor;
    }
    if (customer->group->priority_factor != 0) {
        return customer->group->priority_factor;
    }
    const char *at = strchr(name, '@');
    if (accountant->local_domain && strcmp(at ? at + 1 : "", accountant->local_domain) != 0) {
        return accountant->remote_factor;
    }
    return accountant->default_factor;
}

struct customer *accountant_customer(struct accountant *accountant, const char *name)
{
    struct customer *customer = NULL;
    HASH_FIND_STR(accountant->customers, name, customer);
    if (!customer) {
        customer = memory_allocate(1, sizeof *customer);
        customer->name = string_intern(name);
        customer->group = group_of_submitter(&accountant->groups, name);
        customer->real_priority = BEST_REAL_PRIORITY;
        customer->factor = fmax(1, factor_for(accountant, customer));
        HASH_ADD_KEYPTR(hh, accountant->customers, customer->name, strlen(name), customer);
    }
    return customer;
}

double effective_priority(const struct customer *customer)
{
    return customer->real_priority * customer->factor;
}

void accountant_update_priorities(struct accountant *accountant, int64_t now)
{
    double elapsed = (double)(now - accountant->last_update);
    if (elapsed <= 0) {
        return;
    }
    double kept = accountant->half_life > 0 ? pow(0.5, elapsed / accountant->half_life) : 0;
    for (struct customer *customer = accountant->customers; customer;
         customer = customer->hh.next) {
        double recent_usage = customer->weight_held + customer->uncharged / elapsed;
        double priority = kept * customer->real_priority + (1 - kept) * recent_usage;
        customer->real_priority = as_stored(fmax(BEST_REAL_PRIORITY, priority));
        customer->uncharged = 0;
        if (recent_usage > 0) {
            customer->total_usage += recent_usage * elapsed;
            customer->first_used = customer->first_used ? customer->first_used : now;
            customer->last_used = now;
        }
    }
    accountant->last_update = now;
}

static void start_billing(const struct accountant *accountant, const struct holding *holding)
{
    struct customer *customer = holding->customer;
    double not_held = (double)(holding->since - accountant->last_update);
    change_usage(customer, holding->weight);
    customer->uncharged = as_stored(customer->uncharged - holding->weight * not_held);
}

static void stop_billing(const struct accountant *accountant, const struct holding *holding,
                         int64_t now)
{
    struct customer *customer = holding->customer;
    int64_t from =
        holding->since > accountant->last_update ? holding->since : accountant->last_update;
    change_usage(customer, -holding->weight);
    customer->uncharged = as_stored(customer->uncharged + holding->weight * (double)(now - from));
}

static uint32_t holding_number(struct accountant *accountant, const char *slot)
{
    uint32_t number = (uint32_t)id_map_get(&accountant->holding_numbers, (uintptr_t)slot);
    if (number) {
        return number;
    }
    if (accountant->spare_holdings.count) {
        number = accountant->spare_holdings.items[--accountant->spare_holdings.count];
    } else {
        ARRAY_PUSH(accountant->holdings, (struct holding){0});
        number = (uint32_t)accountant->holdings.count;
    }
    accountant->holdings.items[number - 1].slot = slot;
    id_map_put(&accountant->holding_numbers, (uintptr_t)slot, number);
    return number;
}

uint32_t accountant_charge(struct accountant *accountant, struct customer *customer,
                           const char *slot, double weight, int64_t now)
{
    uint32_t number = holding_number(accountant, slot);
    struct holding *holding = &accountant->holdings.items[number - 1];
    holding->audit = accountant->audit;
    if (holding->customer == customer) {
        return number;
    }
    if (holding->customer) {
        stop_billing(accountant, holding, now);
    }
    holding->customer = customer;
    holding->weight = weight;
    holding->since = now;
    start_billing(accountant, holding);
    return number;
}

void accountant_begin_audit(struct accountant *accountant)
{
    accountant->audit++;
}

void accountant_end_audit(struct accountant *accountant, int64_t now)
{
    ARRAY_EACH (holding, accountant->holdings) {
        if (holding->slot && holding->audit != accountant->audit) {
            stop_billing(accountant, holding, now);
            id_map_remove(&accountant->holding_numbers, (uintptr_t)holding->slot);
            ARRAY_PUSH(accountant->spare_holdings,
                       (uint32_t)(holding - accountant->holdings.items) + 1);
            *holding = (struct holding){0};
        }
    }
}

void accountant_save(const struct accountant *accountant, struct node *node)
{
    if (!node->keeps_files) {
        return;
    }
    struct arena arena = {0};
    size_t count = HASH_COUNT(accountant->customers);
    Wire__AccountantFile__Customer *rows = arena_allocate(&arena, count, sizeof *rows);
    Wire__AccountantFile file = {WIRE_TYPE(accountant_file), .last_update = accountant->last_update,
                                 .customers = arena_allocate(&arena, count, sizeof rows)};
    for (const struct customer *customer = accountant->customers; customer;
         customer = customer->hh.next) {
        *rows = (Wire__AccountantFile__Customer){
            WIRE_TYPE(accountant_file__customer),     .name = customer->name,
            .real_priority = customer->real_priority, .factor = customer->factor,
            .weight_held = customer->weight_held,     .uncharged = customer->uncharged,
            .total_usage = customer->total_usage,     .first_used = customer->first_used,
            .last_used = customer->last_used};
        file.customers[file.n_customers++] = rows++;
    }
    node_replace_file(node, DISK_ACCOUNTANT, PLAIN_MAIL(&file));
    arena_free(&arena);
}

/* All that a customer held is billed as one slot, through the downtime and until the next audit. */
void accountant_restore(struct accountant *accountant, const Wire__AccountantFile *file)
{
    accountant->last_update = file->last_update;
    for (size_t i = 0; i < file->n_customers; i++) {
        const Wire__AccountantFile__Customer *row = file->customers[i];
        struct customer *customer = accountant_customer(accountant, row->name);
        customer->real_priority = row->real_priority;
        customer->factor = row->factor > 0 ? row->factor : customer->factor;
        customer->total_usage = row->total_usage;
        customer->first_used = row->first_used;
        customer->last_used = row->last_used;
        customer->uncharged = row->uncharged;
        accountant_charge(accountant, customer, string_format("slots of %s", row->name),
                          row->weight_held, file->last_update);
    }
}
