/* No setting ranks machines across flocked pools, so one remedy is to make them one pool. */
#include "sim/fix/remedy.h"

struct joining {
    const struct repair *repair;
    index_list collectors; /* Of all the pools that are joined. */
    const char *managers;  /* The COLLECTOR_HOST of the pool that takes in the others. */
};

static index_list hosts_named(const struct scenario *scenario, const char *addresses)
{
    index_list hosts = {0};
    word_list words = {0};
    word_list_split(&words, addresses);
    ARRAY_EACH (address, words) {
        const struct scenario_host *host = scenario_find_host(scenario, *address);
        if (host) {
            index_list_add(&hosts, (size_t)(host - scenario->hosts.items));
        }
    }
    ARRAY_FREE(words);
    return hosts;
}

static bool names_any(const struct scenario *scenario, const char *addresses,
                      const index_list *wanted)
{
    index_list hosts = hosts_named(scenario, addresses);
    bool names = false;
    ARRAY_EACH (host, hosts) {
        names = names || index_list_has(wanted, *host);
    }
    ARRAY_FREE(hosts);
    return names;
}

static bool takes_part(const struct joining *joining, const struct reader *reader)
{
    return names_any(reader->scenario, reader_value(reader, "COLLECTOR_HOST"),
                     &joining->collectors);
}

static void find_collectors(struct joining *joining)
{
    const struct scenario *scenario = joining->repair->scenario;
    ARRAY_EACH (batch, joining->repair->concerned[CONCERN_PLACEMENT]) {
        struct reader schedd = {scenario, scenario->batches.items[*batch].schedd, DAEMON_SCHEDD,
                                NULL};
        const char *flock = reader_value(&schedd, "FLOCK_COLLECTOR_HOSTS");
        index_list hosts = hosts_named(
            scenario,
            *flock ? string_format("%s,%s", reader_value(&schedd, "COLLECTOR_HOST"), flock) : "");
        ARRAY_EACH (host, hosts) {
            index_list_add(&joining->collectors, *host);
        }
        ARRAY_FREE(hosts);
    }
}

/* The pool with most managers stays, as the hardest to lose; among equals, the one with most
 * machines, so that fewest hosts change. */
static void choose_managers(struct joining *joining)
{
    const struct repair *repair = joining->repair;
    size_t best_score = 0;
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        const char *managers = reader_value(&negotiator, "COLLECTOR_HOST");
        index_list collectors = hosts_named(repair->scenario, managers);
        size_t score = collectors.count * repair->scenario->hosts.count;
        EACH_READER (startd, repair, DAEMON_STARTD) {
            score +=
                names_any(repair->scenario, reader_value(&startd, "COLLECTOR_HOST"), &collectors);
        }
        if (score > best_score && takes_part(joining, &negotiator)) {
            best_score = score;
            joining->managers = managers;
        }
        ARRAY_FREE(collectors);
    }
}

/* A manager that is left behind must not become a second negotiator of the joined pool, so on its
 * host only the daemon itself moves. */
static void move_daemon(const struct joining *joining, const struct reader *reader,
                        struct remedy *remedy)
{
    index_list staying = hosts_named(reader->scenario, joining->managers);
    bool moves = takes_part(joining, reader) &&
                 !names_any(reader->scenario, reader_value(reader, "COLLECTOR_HOST"), &staying);
    ARRAY_FREE(staying);
    if (!moves) {
        return;
    }
    const char *knob = reader_sets(reader, "COLLECTOR_HOST") ? "COLLECTOR_HOST" : "CONDOR_HOST";
    if (reader->scenario->hosts.items[reader->host].daemons & DAEMON_BIT(DAEMON_NEGOTIATOR)) {
        knob = string_format("%s.COLLECTOR_HOST", daemon_subsystem(reader->daemon));
    }
    remedy_set(remedy, reader, knob, joining->managers);
    if (reader->daemon == DAEMON_SCHEDD && reader_sets(reader, "NEGOTIATOR_HOST")) {
        remedy_set(remedy, reader, "NEGOTIATOR_HOST", "");
    }
}

static void stop_flocking(const struct joining *joining, const struct reader *schedd,
                          struct remedy *remedy)
{
    static const char *const KNOBS[] = {"FLOCK_TO", "FLOCK_COLLECTOR_HOSTS",
                                        "FLOCK_NEGOTIATOR_HOSTS"};
    for (size_t i = 0; takes_part(joining, schedd) && i < COUNT_OF(KNOBS); i++) {
        const char *pools = reader_value(schedd, KNOBS[i]);
        if (!reader_sets(schedd, KNOBS[i]) ||
            !names_any(schedd->scenario, pools, &joining->collectors)) {
            continue;
        }
        word_list addresses = {0};
        word_list_split(&addresses, pools);
        const char *others = "";
        ARRAY_EACH (address, addresses) {
            if (!names_any(schedd->scenario, *address, &joining->collectors)) {
                others = string_format("%s%s%s", others, *others ? ", " : "", *address);
            }
        }
        remedy_set(remedy, schedd, KNOBS[i], others);
        ARRAY_FREE(addresses);
    }
}

void offer_joining(struct repair *repair)
{
    struct joining joining = {.repair = repair};
    find_collectors(&joining);
    choose_managers(&joining);
    struct remedy remedy = {
        .title = "join the pools",
        .needs_restart = true,
        .price = "The sites now share one negotiator and one set of priorities, and each host must "
                 "be allowed to write to the other site's daemons. If the link fails, the side "
                 "without a manager matches nothing."};
    if (joining.managers) {
        EACH_READER (startd, repair, DAEMON_STARTD) {
            move_daemon(&joining, &startd, &remedy);
        }
        EACH_READER (schedd, repair, DAEMON_SCHEDD) {
            move_daemon(&joining, &schedd, &remedy);
            stop_flocking(&joining, &schedd, &remedy);
        }
    }
    remedy_offer(repair, &remedy);
    ARRAY_FREE(joining.collectors);
}
