/* `priorities`: what each pool's accountant knows at time 0. */
#include "sim/input/scenario/loader.h"

#include "nodes/knob/settings.h"
#include "proto/base/hash.h"

/* HTCondor's own floors. */
static const double BEST_REAL_PRIORITY = 0.5;
static const double LEAST_FACTOR = 1;
static const double LARGEST_NUMBER = 1e30;

static const struct shape PRIORITY = {
    .noun = "a priority",
    .example = "- {pool: cm.example, submitter: ana@example.org, real: 40, factor: 1000}",
    .required = "submitter",
    .optional = "pool real factor",
};

struct given_priority {
    const char *key; /* Interned: the negotiator and the submitter. */
    const struct scenario_host *manager;
    int line;
    size_t place; /* In the scenario's priorities. */
    UT_hash_handle hh;
};

struct reading {
    struct loader *loader;
    ARRAY(const struct scenario_host *) negotiators;
    struct given_priority *given;
};

static bool read_number(const struct field *field, double least, double *number,
                        struct error *error)
{
    const char *text = NULL;
    if (!field || !field_text(field, &text, error)) {
        return !field;
    }
    char *end = NULL;
    *number = strtod(text, &end);
    if (*end || !(*number >= least && *number <= LARGEST_NUMBER)) {
        error_set(error, field->value->where, "\"%s\" cannot be %.80s", field->key, text);
        error_set_remedy(error, "Give a number from %g up, with a dot before any decimals.", least);
        return false;
    }
    return true;
}

/* Whether `manager` is the negotiator's host, one of its collectors, or a negotiator that reads
 * one of them. */
static bool serves(const struct scenario *scenario, const struct scenario_host *negotiator,
                   const struct scenario_host *manager)
{
    bool found = negotiator == manager || wiring_address_of(scenario, negotiator, DAEMON_NEGOTIATOR,
                                                            "COLLECTOR_HOST", manager);
    word_list collectors = {0};
    if (!found && host_runs(manager, DAEMON_NEGOTIATOR)) {
        word_list_split(&collectors,
                        setting_text(manager->setup.settings[DAEMON_NEGOTIATOR], "COLLECTOR_HOST"));
    }
    ARRAY_EACH (address, collectors) {
        found =
            found || wiring_address_of(scenario, negotiator, DAEMON_NEGOTIATOR, "COLLECTOR_HOST",
                                       scenario_find_host(scenario, *address));
    }
    ARRAY_FREE(collectors);
    return found;
}

static bool read_pool(struct reading *reading, const struct field *entry,
                      const struct scenario_host **manager)
{
    struct loader *loader = reading->loader;
    const struct scenario *scenario = loader->scenario;
    const struct field *field = field_find(entry->value, "pool");
    size_t host = 0;
    if (field && !host_read(loader, field, &host)) {
        return false;
    }
    *manager = field || !reading->negotiators.count ? &scenario->hosts.items[host]
                                                    : reading->negotiators.items[0];
    size_t serving = 0;
    ARRAY_EACH (negotiator, reading->negotiators) {
        serving += serves(scenario, *negotiator, *manager);
    }
    if (serving && (field || serving == reading->negotiators.count)) {
        return true;
    }
    if (field) {
        error_set(loader->error, field->value->where,
                  "%s is not a central manager of a pool that has a negotiator",
                  scenario->hosts.items[host].name);
    } else {
        error_set(loader->error, entry->where, "%s",
                  serving ? "a priority needs \"pool\" when there are several"
                          : "there is no negotiator to keep this priority");
    }
    suggest_host(scenario, "", DAEMON_BIT(DAEMON_NEGOTIATOR), loader->error);
    return false;
}

/* Whatever the schedd puts after the @ of this submitter's name. */
static const char *domain_at(const struct scenario_host *schedd)
{
    const char *domain = setting_text(schedd->setup.settings[DAEMON_SCHEDD], "ACCOUNTING_DOMAIN");
    return domain ? domain : schedd->name;
}

/* A name without a domain gets the one that every schedd with jobs would give it. */
static bool read_submitter(struct loader *loader, const struct field *field, const char **name)
{
    const struct scenario *scenario = loader->scenario;
    if (!field_text(field, name, loader->error)) {
        return false;
    }
    if (strchr(*name, '@') || !scenario->batches.count) {
        return true;
    }
    const char *domain = domain_at(&scenario->hosts.items[scenario->batches.items[0].schedd]);
    ARRAY_EACH (batch, scenario->batches) {
        const char *other = domain_at(&scenario->hosts.items[batch->schedd]);
        if (strcmp(domain, other) != 0) {
            error_set(loader->error, field->value->where,
                      "\"%.80s\" needs its domain, since the schedds have different ones", *name);
            error_set_remedy(loader->error, "Write %.80s@%.80s or %.80s@%.80s.", *name, domain,
                             *name, other);
            return false;
        }
    }
    *name = string_format("%s@%s", *name, domain);
    return true;
}

/* Where pools have been joined, each negotiator keeps what was given for its own host. */
static bool add_priority(struct reading *reading, struct scenario_priority priority,
                         const struct scenario_host *manager, struct location where)
{
    struct loader *loader = reading->loader;
    struct scenario *scenario = loader->scenario;
    const char *key = string_format("%zu %s", priority.negotiator, priority.submitter);
    struct given_priority *given = NULL;
    HASH_FIND_PTR(reading->given, &key, given);
    if (given && given->manager == manager) {
        return REFUSE(loader->error, where, "Keep one of them.",
                      "the priority of %.80s in this pool is already given on line %d",
                      priority.submitter, given->line);
    }
    if (!given) {
        given = arena_allocate(&loader->scratch, 1, sizeof *given);
        *given =
            (struct given_priority){key, manager, where.line, .place = scenario->priorities.count};
        HASH_ADD_PTR(reading->given, key, given);
        ARRAY_PUSH(scenario->priorities, priority);
    } else if (manager == &scenario->hosts.items[priority.negotiator]) {
        scenario->priorities.items[given->place] = priority;
    }
    return true;
}

static bool read_entry(struct reading *reading, const struct field *entry)
{
    struct loader *loader = reading->loader;
    const struct item *keys = entry->value;
    struct scenario_priority priority = {.real = BEST_REAL_PRIORITY};
    const struct scenario_host *manager = NULL;
    bool read =
        shape_check(&PRIORITY, entry, loader->error) && read_pool(reading, entry, &manager) &&
        read_submitter(loader, field_find(keys, "submitter"), &priority.submitter) &&
        read_number(field_find(keys, "real"), BEST_REAL_PRIORITY, &priority.real, loader->error) &&
        read_number(field_find(keys, "factor"), LEAST_FACTOR, &priority.factor, loader->error);
    ARRAY_EACH (negotiator, reading->negotiators) {
        if (read && serves(loader->scenario, *negotiator, manager)) {
            priority.negotiator = (size_t)(*negotiator - loader->scenario->hosts.items);
            read = add_priority(reading, priority, manager, entry->where);
        }
    }
    return read;
}

static int by_negotiator(const void *one_priority, const void *other_priority)
{
    const struct scenario_priority *one = one_priority;
    const struct scenario_priority *other = other_priority;
    return one->negotiator != other->negotiator ? COMPARE(one->negotiator, other->negotiator)
                                                : strcmp(one->submitter, other->submitter);
}

bool priorities_load(struct loader *loader)
{
    const struct item *entries = NULL;
    if (!field_list(top_field(loader, "priorities"), &entries, loader->error)) {
        return false;
    }
    struct reading reading = {.loader = loader};
    ARRAY_EACH (host, loader->scenario->hosts) {
        if (host_runs(host, DAEMON_NEGOTIATOR)) {
            ARRAY_PUSH(reading.negotiators, host);
        }
    }
    bool read = true;
    ARRAY_EACH (entry, entries->fields) {
        read = read && read_entry(&reading, entry);
    }
    ARRAY_SORT(loader->scenario->priorities, by_negotiator);
    HASH_CLEAR(hh, reading.given);
    ARRAY_FREE(reading.negotiators);
    return read;
}
