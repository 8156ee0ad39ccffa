/* Which hosts make up a pool. Hosts that name a common collector do, and so do the machines of one
 * dump, unless something vouches for their collectors as separate pools. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/import/yaml_text.h"

struct pool *pool_root(struct pool *pool)
{
    struct pool *root = pool;
    while (root && root->merged_into) {
        root = root->merged_into;
    }
    if (root != pool) {
        pool->merged_into = root;
    }
    return root;
}

struct pool *pool_create(struct survey *survey)
{
    struct pool *pool = arena_allocate(&survey->storage, 1, sizeof *pool);
    ARRAY_PUSH(survey->all_pools, pool);
    return pool;
}

static void take_addresses(struct pool *pool, const word_list *addresses)
{
    pool->addresses.count = 0;
    ARRAY_EACH (address, *addresses) {
        ARRAY_PUSH(pool->addresses, *address);
    }
}

void pool_absorb(struct pool *pool, struct pool *alias)
{
    pool = pool_root(pool);
    alias = pool_root(alias);
    if (pool == alias) {
        return;
    }
    alias->merged_into = pool;
    pool->is_vouched_for |= alias->is_vouched_for;
    pool->has_daemon_ads |= alias->has_daemon_ads;
    pool->machine_count += alias->machine_count;
    if (!pool->addresses.count) {
        take_addresses(pool, &alias->addresses);
    }
}

struct pool *pool_known_as(const struct survey *survey, const char *host)
{
    const struct word_entry *entry = word_map_find(&survey->pool_index, host);
    for (size_t i = 0; !entry && i < survey->pool_index.entries.count; i++) {
        const struct word_entry *other = &survey->pool_index.entries.items[i];
        entry = address_names_host(host, other->word) || address_names_host(other->word, host)
                    ? other
                    : NULL;
    }
    return entry ? pool_root(entry->pointer) : NULL;
}

struct pool *pool_at(struct survey *survey, const char *addresses)
{
    word_list words = {0};
    word_list hosts = {0};
    word_list_split(&words, addresses);
    ARRAY_EACH (word, words) {
        const char *host = address_host(*word);
        if (*host && !name_fits(host, "localhost* 127.*") && !word_list_contains(&hosts, host)) {
            ARRAY_PUSH(hosts, host);
        }
    }
    struct pool *pool = NULL;
    ARRAY_EACH (host, hosts) {
        struct pool *known = pool_known_as(survey, *host);
        pool = pool ? pool : known ? known : pool_create(survey);
        pool_absorb(pool, known ? known : pool);
        word_map_entry(&survey->pool_index, *host)->pointer = pool;
    }
    if (pool && hosts.count > pool->addresses.count) {
        take_addresses(pool, &hosts);
    }
    ARRAY_FREE(words);
    ARRAY_FREE(hosts);
    return pool;
}

bool pool_list_has(const pool_list *list, struct pool *pool)
{
    ARRAY_EACH (member, *list) {
        if (pool_root(*member) == pool_root(pool)) {
            return true;
        }
    }
    return false;
}

void pool_list_add(pool_list *list, struct pool *pool)
{
    if (pool && !pool_list_has(list, pool)) {
        ARRAY_PUSH(*list, pool);
    }
}

static void vouch_for(struct pool *pool)
{
    if (pool) {
        pool_root(pool)->is_vouched_for = true;
    }
}

static void read_addresses(struct survey *survey)
{
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        host->pool = host->slots.count ? pool_at(survey, host->slots.items[0]->collectors) : NULL;
    }
    ARRAY_EACH (host, survey->hosts) {
        vouch_for(pool_at(survey, (*host)->stated_collectors));
        ARRAY_EACH (address, (*host)->flock_to) {
            vouch_for(pool_known_as(survey, address_host(*address)));
        }
        if (host_has(*host, DAEMON_NEGOTIATOR)) {
            vouch_for(pool_known_as(survey, (*host)->machine));
        }
    }
    ARRAY_EACH (host, survey->hosts) {
        if ((*host)->pool) {
            pool_root((*host)->pool)->machine_count++;
        }
    }
}

static bool outweighs(const struct pool *one, const struct pool *other)
{
    if (!other || one->is_vouched_for != other->is_vouched_for) {
        return !other || one->is_vouched_for;
    }
    return one->machine_count > other->machine_count;
}

static void join_machines(struct survey *survey, struct status_file *file)
{
    struct pool *main = NULL;
    ARRAY_EACH (host, file->startds) {
        struct pool *pool = pool_root((*host)->pool);
        main = pool && outweighs(pool, main) ? pool : main;
    }
    file->pool = main = main || !file->startds.count ? main : pool_create(survey);
    ARRAY_EACH (each, file->startds) {
        struct host *host = *each;
        struct pool *pool = pool_root(host->pool);
        if (!pool) {
            host->pool = main;
            main->machine_count++;
        } else if (pool != main && !pool->is_vouched_for) {
            if (pool->addresses.count) {
                note_name(survey, NOTE_ASSUMED, "Machines that report to ",
                          shown_address(survey, pool->addresses.items[0]),
                          " are in one pool with the rest of their dump. If they are not, give "
                          "--status once for each pool.");
            }
            pool_absorb(main, pool);
        }
    }
}

struct pool *largest_pool(const struct survey *survey)
{
    struct pool *largest = NULL;
    ARRAY_EACH (pool, survey->all_pools) {
        if (!(*pool)->merged_into &&
            (!largest || (*pool)->machine_count > largest->machine_count)) {
            largest = *pool;
        }
    }
    return largest;
}

/* A manager's ad may have another name than the one that its pool knows it by. */
static void join_managers(struct survey *survey, struct status_file *file)
{
    ARRAY_EACH (host, file->managers) {
        file->pool = file->pool ? file->pool : pool_known_as(survey, (*host)->machine);
    }
    if (!file->pool && file->managers.count) {
        struct pool *largest = largest_pool(survey);
        file->pool =
            largest->has_daemon_ads ? pool_at(survey, file->managers.items[0]->machine) : NULL;
        file->pool = file->pool ? file->pool : largest;
    }
    ARRAY_EACH (each, file->managers) {
        struct host *host = *each;
        struct pool *named = pool_known_as(survey, host->machine);
        if (named && !named->machine_count) {
            pool_absorb(file->pool, named);
        }
        host->pool = host->pool ? host->pool : named ? named : file->pool;
        pool_root(host->pool)->has_daemon_ads = true;
    }
}

/* Old slots do not name their collector, but configuration may. */
static void name_nameless_pool(struct survey *survey)
{
    struct pool *largest = largest_pool(survey);
    if (largest->addresses.count || largest->has_daemon_ads) {
        return;
    }
    pool_at(survey, survey->configured_collectors);
    ARRAY_EACH (pool, survey->all_pools) {
        if (!largest->addresses.count && !(*pool)->merged_into && !(*pool)->machine_count) {
            pool_absorb(largest, *pool);
        }
    }
}

static int compare_files(const void *one, const void *other)
{
    return strcmp(((const struct status_file *)one)->path,
                  ((const struct status_file *)other)->path);
}

void pools_find(struct survey *survey)
{
    read_addresses(survey);
    ARRAY_SORT(survey->status_files, compare_files);
    ARRAY_EACH (file, survey->status_files) {
        join_machines(survey, file);
    }
    ARRAY_EACH (file, survey->status_files) {
        join_managers(survey, file);
    }
    name_nameless_pool(survey);
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (!host->pool && is_manager(host)) {
            host->pool = pool_at(survey, host->stated_collectors);
            host->pool = host->pool ? host->pool : largest_pool(survey);
        }
    }
}

static int compare_pools(const void *left, const void *right)
{
    const struct pool *one = *(struct pool *const *)left;
    const struct pool *other = *(struct pool *const *)right;
    return compare_naturally(one->collectors.items[0]->machine,
                             other->collectors.items[0]->machine);
}

void pools_list(struct survey *survey)
{
    survey->pools.count = 0;
    ARRAY_EACH (host, survey->hosts) {
        (*host)->pool = pool_root((*host)->pool);
        pool_list_add(&survey->pools, (*host)->daemons ? (*host)->pool : NULL);
    }
    ARRAY_EACH (pool, survey->pools) {
        managers_appoint(survey, *pool);
    }
    ARRAY_SORT(survey->pools, compare_pools);
    survey_name_hosts(survey);
}
