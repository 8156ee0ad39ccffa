/* Each pool's collectors, negotiators and HAD, and the lines that tie its hosts to them. */
#include "sim/input/import/steps.h"

#include "nodes/knob/address.h"
#include "sim/input/import/yaml_text.h"

enum {
    HAD_PORT = 51450,
    REPLICATION_PORT = 41450,
};
static const daemon_set STANDBY = DAEMON_BIT(DAEMON_NEGOTIATOR) | DAEMON_BIT(DAEMON_HAD);

struct host *invent_host(struct survey *survey, struct pool *pool, const char *label)
{
    const char *domain = "";
    ARRAY_EACH (host, survey->hosts) {
        domain = !*domain && pool_root((*host)->pool) == pool ? domain_of(*host) : domain;
    }
    const char *name = string_format("%s%s%s", label, *domain ? "." : "", domain);
    for (int number = 2; survey_find_host(survey, name); number++) {
        name = string_format("%s%d%s%s", label, number, *domain ? "." : "", domain);
    }
    struct host *host = survey_host(survey, name, NULL);
    host->pool = pool;
    return host;
}

static void host_list_add(host_list *list, struct host *host)
{
    ARRAY_EACH (member, *list) {
        if (*member == host) {
            return;
        }
    }
    ARRAY_PUSH(*list, host);
}

static struct host *manager_with(const struct pool *pool, enum daemon daemon)
{
    ARRAY_EACH (host, pool->managers) {
        if (host_has(*host, daemon)) {
            return *host;
        }
    }
    return NULL;
}

/* A host of the pool, or of none yet. */
static struct host *member_at(const struct survey *survey, struct pool *pool, const char *address)
{
    ARRAY_EACH (host, survey->hosts) {
        if ((!(*host)->pool || pool_root((*host)->pool) == pool) &&
            address_names_host(address, (*host)->machine)) {
            return *host;
        }
    }
    return NULL;
}

/* A manager that no address names must be what an unknown address is an alias of. */
static struct host *unnamed_manager(const struct pool *pool)
{
    enum daemon sought =
        manager_with(pool, DAEMON_COLLECTOR) ? DAEMON_COLLECTOR : DAEMON_NEGOTIATOR;
    ARRAY_EACH (host, pool->managers) {
        bool is_taken = !host_has(*host, sought);
        ARRAY_EACH (address, pool->addresses) {
            is_taken = is_taken || address_names_host(*address, (*host)->machine);
        }
        ARRAY_EACH (collector, pool->collectors) {
            is_taken = is_taken || *collector == *host;
        }
        if (!is_taken) {
            return *host;
        }
    }
    return NULL;
}

static struct host *enlist(struct pool *pool, struct host *host, daemon_set daemons)
{
    host->daemons |= daemons;
    host->pool = pool;
    host_list_add(&pool->managers, host);
    return host;
}

static struct host *host_for(struct survey *survey, struct pool *pool, const char *address)
{
    struct host *host = member_at(survey, pool, address);
    if (!host && survey_find_host(survey, address)) {
        return invent_host(survey, pool, "cm"); /* That host works for another pool. */
    }
    return host ? host : survey_host(survey, address, NULL);
}

static void appoint_collectors(struct survey *survey, struct pool *pool)
{
    ARRAY_EACH (address, pool->addresses) {
        struct host *host = member_at(survey, pool, *address) ? NULL : unnamed_manager(pool);
        host = host ? host : host_for(survey, pool, *address);
        host_list_add(&pool->collectors, enlist(pool, host, DAEMON_BIT(DAEMON_COLLECTOR)));
    }
    for (struct host *host = NULL; !pool->addresses.count && (host = unnamed_manager(pool));) {
        ARRAY_PUSH(pool->collectors, host);
    }
    if (!pool->collectors.count) {
        ARRAY_PUSH(pool->collectors, invent_host(survey, pool, "cm"));
    }
    ARRAY_EACH (host, pool->collectors) {
        enlist(pool, *host, DAEMON_BIT(DAEMON_COLLECTOR));
    }
}

/* One manager's HAD_LIST names its peers, which run what it runs. */
static void appoint_listed_peers(struct survey *survey, struct pool *pool)
{
    const struct host *had = NULL;
    ARRAY_EACH (host, pool->managers) {
        had = !had && (*host)->had_list && host_has(*host, DAEMON_HAD) ? *host : had;
    }
    word_list peers = {0};
    word_list_split(&peers, had ? had->had_list : NULL);
    for (size_t i = 0; had && i < peers.count; i++) {
        struct host *peer = member_at(survey, pool, peers.items[i]);
        if (peer) {
            enlist(pool, peer, STANDBY | (had->daemons & DAEMON_BIT(DAEMON_REPLICATION)));
            peer->had_position = (int64_t)i + 1;
        }
    }
    ARRAY_FREE(peers);
}

static void appoint_negotiators(struct survey *survey, struct pool *pool)
{
    appoint_listed_peers(survey, pool);
    ARRAY_EACH (host, pool->managers) {
        (*host)->daemons |= host_has(*host, DAEMON_HAD) ? STANDBY : 0;
    }
    if (manager_with(pool, DAEMON_NEGOTIATOR)) {
        return;
    }
    bool is_pair = pool->collectors.count > 1;
    ARRAY_EACH (host, pool->collectors) {
        (*host)->daemons |=
            is_pair ? STANDBY | DAEMON_BIT(DAEMON_REPLICATION) : DAEMON_BIT(DAEMON_NEGOTIATOR);
    }
    const char *name = shown_host(survey, pool->collectors.items[0]);
    if (!pool->machine_count) {
        note(survey, NOTE_ASSUMED,
             "The pool of %s has no machines here, as no dump of it was given. Settle it with: "
             "condor_status -pool %s -any -long",
             name, name);
    } else if (!pool->addresses.count) {
        note(survey, NOTE_ASSUMED,
             "No dump names a central manager, so %s is made up. Settle it with: condor_status "
             "-any -long",
             name);
    } else {
        note(survey, NOTE_ASSUMED, "%s %s. Settle it with: condor_status -pool %s -any -long", name,
             is_pair ? "and the pool's other collectors take turns to negotiate, under HAD"
                     : "runs the negotiator beside its collector",
             name);
    }
}

void managers_appoint(struct survey *survey, struct pool *pool)
{
    if (pool->collectors.count) {
        return;
    }
    ARRAY_EACH (host, survey->hosts) {
        if (is_manager(*host) && pool_root((*host)->pool) == pool) {
            ARRAY_PUSH(pool->managers, *host);
        }
    }
    appoint_collectors(survey, pool);
    appoint_negotiators(survey, pool);
}

bool pool_add_daemon(struct pool *pool, enum daemon daemon)
{
    if (manager_with(pool, daemon)) {
        return false;
    }
    pool->collectors.items[0]->daemons |= DAEMON_BIT(daemon);
    return true;
}

static int compare_had_positions(const void *left, const void *right)
{
    const struct host *one = *(struct host *const *)left;
    const struct host *other = *(struct host *const *)right;
    int order = COMPARE(one->had_position, other->had_position);
    return order ? order : compare_naturally(one->name, other->name);
}

static void list_peers(struct survey *survey, const struct pool *pool, struct host *host,
                       enum daemon daemon, int port)
{
    ARRAY_EACH (peer, pool->managers) {
        if (host_has(*peer, daemon) && host_has(host, daemon)) {
            append_to_list(&host->lines, string_format("%s_LIST", daemon_subsystem(daemon)),
                           string_format("%s:%d", shown_host(survey, *peer), port));
        }
    }
}

/* Peers have to agree on HAD_USE_PRIMARY. If no file says, it keeps the real leader in the lead. */
static const char *use_of_primary(struct survey *survey, const struct pool *pool)
{
    const struct host *first = manager_with(pool, DAEMON_HAD);
    bool first_leads = true;
    bool is_stated = false;
    ARRAY_EACH (host, pool->managers) {
        const struct knob_line *line = lines_find(&(*host)->lines, "HAD_USE_PRIMARY");
        if (line) {
            return line->value;
        }
        is_stated = is_stated || ((*host)->has_config_dump && host_has(*host, DAEMON_HAD));
        first_leads = first_leads && (*host == first || !(*host)->leads);
    }
    if (!is_stated) {
        note(survey, NOTE_ASSUMED,
             "%s is %sthe preferred leader. Settle it there with: condor_config_val "
             "HAD_USE_PRIMARY",
             shown_host(survey, first), first_leads ? "" : "not ");
    }
    return !is_stated && first_leads ? "true" : NULL;
}

static void wire_had(struct survey *survey, struct pool *pool)
{
    ARRAY_SORT(pool->managers, compare_had_positions);
    const char *primary = use_of_primary(survey, pool);
    ARRAY_EACH (each, pool->managers) {
        struct host *host = *each;
        list_peers(survey, pool, host, DAEMON_HAD, HAD_PORT);
        list_peers(survey, pool, host, DAEMON_REPLICATION, REPLICATION_PORT);
        if (!host_has(host, DAEMON_HAD)) {
            continue;
        }
        lines_set(&host->lines, LINE_GENERAL, "MASTER_NEGOTIATOR_CONTROLLER", "HAD");
        if (primary) {
            lines_set(&host->lines, LINE_GENERAL, "HAD_USE_PRIMARY", primary);
        }
        if (host_has(host, DAEMON_REPLICATION) && !host->has_config_dump &&
            !lines_find(&host->lines, "HAD_USE_REPLICATION")) {
            lines_set(&host->lines, LINE_GENERAL, "HAD_USE_REPLICATION", "true");
        }
    }
}

/* Offline ads show that a collector keeps them, and that something is meant to wake them. */
static void wire_sleep(struct survey *survey, struct pool *pool)
{
    ARRAY_EACH (collector, pool->collectors) {
        lines_set(&(*collector)->lines, LINE_GENERAL, "COLLECTOR_PERSISTENT_AD_LOG",
                  "$(SPOOL)/offline_ads");
    }
    if (!pool->has_daemon_ads && !pool->collectors.items[0]->has_config_dump &&
        pool_add_daemon(pool, DAEMON_ROOSTER)) {
        note(survey, NOTE_ASSUMED,
             "Rooster on %s wakes the offline machines. Settle it there with: condor_config_val "
             "DAEMON_LIST",
             shown_host(survey, pool->collectors.items[0]));
    }
}

void managers_wire(struct survey *survey)
{
    ARRAY_EACH (pool, survey->pools) {
        if (manager_with(*pool, DAEMON_HAD)) {
            wire_had(survey, *pool);
        }
    }
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (host->has_several_negotiators) {
            note_name(survey, NOTE_ASSUMED, "One negotiator on ", shown_host(survey, host),
                      " stands for the several that run there. See what each serves with: "
                      "condor_config_val -dump NEGOTIATOR_SLOT_CONSTRAINT");
        }
        host->hardware.is_offline &= host->daemons == DAEMON_BIT(DAEMON_STARTD);
        ARRAY_EACH (collector, host->pool->collectors) {
            append_to_list(&host->lines, "CONDOR_HOST", shown_host(survey, *collector));
        }
        if (host->hardware.is_offline || lines_find(&host->lines, "HIBERNATE")) {
            wire_sleep(survey, host->pool);
        }
    }
}
