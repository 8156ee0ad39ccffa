#include "nodes/negotiator/accountant.h"

#include "nodes/knob/settings.h"

#include <math.h>

static const double BEST_REAL_PRIORITY = 0.5;
static const char NICE_USER[] = "nice-user";

struct holding {
    const char *slot;
    struct customer *customer;
    double weight;
    int64_t since;
    uint32_t audit; /* The last that confirmed it. */
    UT_hash_handle hh;
};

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
    HASH_DESTROY(accountant->holdings, free);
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

void accountant_charge(struct accountant *accountant, struct customer *customer, const char *slot,
                       double weight, int64_t now)
{
    struct holding *holding = NULL;
    HASH_FIND_PTR(accountant->holdings, &slot, holding);
    if (!holding) {
        holding = memory_allocate(1, sizeof *holding);
        holding->slot = slot;
        HASH_ADD_PTR(accountant->holdings, slot, holding);
    }
    holding->audit = accountant->audit;
    if (holding->customer == customer) {
        return;
    }
    if (holding->customer) {
        stop_billing(accountant, holding, now);
    }
    holding->customer = customer;
    holding->weight = weight;
    holding->since = now;
    start_billing(accountant, holding);
}

void accountant_begin_audit(struct accountant *accountant)
{
    accountant->audit++;
}

void accountant_end_audit(struct accountant *accountant, int64_t now)
{
    ARRAY(struct holding *) released = {0};
    struct holding *holding = NULL;
    struct holding *next = NULL;
    HASH_ITER (hh, accountant->holdings, holding, next) {
        if (holding->audit != accountant->audit) {
            stop_billing(accountant, holding, now);
            HASH_DEL(accountant->holdings, holding);
            ARRAY_PUSH(released, holding);
        }
    }
    ARRAY_EACH (stale, released) {
        free(*stale);
    }
    ARRAY_FREE(released);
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
