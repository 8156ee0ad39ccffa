/* The beginning and the end of a daemon's life, and who is told of the end. */
#include "sim/engine/state.h"

#include "proto/base/hash.h"
#include "proto/base/random.h"

struct watcher {
    uint32_t node;
    uint32_t incarnation;
    UT_hash_handle hh;
};

static const struct {
    enum daemon daemon;
    enum disk_file file;
} OWN_FILES[] = {
    {DAEMON_SCHEDD, DISK_JOB_QUEUE},
    {DAEMON_NEGOTIATOR, DISK_ACCOUNTANT},
    {DAEMON_REPLICATION, DISK_REPLICA_VERSION},
    {DAEMON_COLLECTOR, DISK_OFFLINE_ADS},
};

static struct file_contents own_file(const struct engine *engine, uint32_t node)
{
    for (size_t i = 0; i < COUNT_OF(OWN_FILES); i++) {
        if (OWN_FILES[i].daemon == node_daemon(node)) {
            return disk_read(&engine->disk, node_host(node), OWN_FILES[i].file);
        }
    }
    return (struct file_contents){0};
}

/* A life ends with its host, or when a HAD stops its negotiator. */
static bool may_end(const struct engine *engine, uint32_t node)
{
    daemon_set daemons = engine->scenario->hosts.items[node_host(node)].daemons;
    return engine->hosts[node_host(node)].may_crash ||
           (node_daemon(node) == DAEMON_NEGOTIATOR && (daemons & DAEMON_BIT(DAEMON_HAD)));
}

/* Each daemon draws from a stream of its own, which does not depend on the other hosts. */
static uint64_t seed_for(const struct engine *engine, const struct scenario_host *host,
                         uint32_t node)
{
    uint64_t host_seed = random_derive(engine->scenario->seed, host->name, node_daemon(node));
    return random_derive(host_seed, "incarnation", engine->lives[node].incarnation) >> 11;
}

void life_begin(struct engine *engine, uint32_t node, vtime_us at_us)
{
    const struct scenario *scenario = engine->scenario;
    const struct scenario_host *host = &scenario->hosts.items[node_host(node)];
    enum daemon daemon = node_daemon(node);
    struct life *life = &engine->lives[node];
    life->running = true;
    life->incarnation++;

    struct timing timing = scenario->timing;
    Wire__Hardware hardware = {
        WIRE_TYPE(hardware),
        .realm = scenario->advertise_realm ? scenario->realms.items[host->realm] : "",
        .disk_kib = host->disk_kib,
        .gpus = host->gpus,
        .mips = host->mips,
        .kflops = host->kflops,
        .asleep = host->asleep && at_us < 0,
        .wakes = host->wakes};
    if (scenario->bandwidths) {
        hardware.n_bandwidths = scenario->realms.count;
        hardware.bandwidths = &scenario->bandwidths[host->realm * scenario->realms.count];
    }
    Wire__Boot message = {WIRE_TYPE(boot),
                          .host = host->name,
                          .node = node,
                          .daemons = host->daemons,
                          .incarnation = life->incarnation,
                          .seed = seed_for(engine, host, node),
                          .start_time = scenario->start_time,
                          .settled = at_us < 0,
                          .explains = engine->play->explains,
                          .needs_whole_ads = engine->needs_whole_ads,
                          .is_traced = engine->play->is_traced,
                          .keeps_files = may_end(engine, node) || daemon == DAEMON_REPLICATION,
                          .n_costs_us = COST_COUNT,
                          .costs_us = timing.costs_us,
                          .hardware = daemon == DAEMON_STARTD ? &hardware : NULL};
    const struct ad *settings = engine->hosts[node_host(node)].setup->settings[daemon];
    deliver_from_engine(engine, node, at_us, (struct mail){&message, &settings, 1});
    ARRAY_LAST(engine->steps).input.file = own_file(engine, node);
    if (daemon == DAEMON_SCHEDD) {
        script_submit_waiting(engine, node_host(node), at_us);
    }
}

static void tell_of_loss(struct engine *engine, uint32_t lost, struct endpoint watcher,
                         vtime_us at_us)
{
    vtime_us one_way_us =
        network_one_way(&engine->network, node_host(lost), node_host(watcher.node));
    agenda_add(&engine->agenda, (struct event){.at_us = at_us + one_way_us,
                                               .kind = DUE_PEER_LOST,
                                               .sender = (int32_t)lost,
                                               .receiver = (int32_t)watcher.node,
                                               .receiver_incarnation = watcher.incarnation});
}

void life_end(struct engine *engine, uint32_t node, vtime_us at_us)
{
    struct life *life = &engine->lives[node];
    life->running = false;
    for (const struct watcher *watcher = life->watchers; watcher; watcher = watcher->hh.next) {
        tell_of_loss(engine, node, (struct endpoint){watcher->node, watcher->incarnation}, at_us);
    }
    HASH_DESTROY(life->watchers, free);
}

void life_watch(struct engine *engine, uint32_t node, struct endpoint watching, vtime_us at_us)
{
    struct life *life = &engine->lives[node];
    if (!life->running) {
        tell_of_loss(engine, node, watching, at_us);
    } else if (may_end(engine, node)) {
        struct watcher *watcher = NULL;
        HASH_FIND(hh, life->watchers, &watching.node, sizeof watching.node, watcher);
        if (!watcher) {
            watcher = memory_allocate(1, sizeof *watcher);
            watcher->node = watching.node;
            HASH_ADD(hh, life->watchers, node, sizeof watcher->node, watcher);
        }
        watcher->incarnation = watching.incarnation;
    }
}

void lives_free(struct engine *engine)
{
    for (size_t node = 0; node < engine->scenario->hosts.count * DAEMON_COUNT; node++) {
        HASH_DESTROY(engine->lives[node].watchers, free);
    }
    free(engine->lives);
}
