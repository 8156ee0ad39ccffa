/* Pools are not declared: they follow from the addresses in knobs. These checks see that the
 * addresses lead somewhere. Warnings name no single host, so that a range of them earns one. */
#include "sim/input/scenario/loader.h"

#include "nodes/knob/address.h"
#include "nodes/knob/settings.h"

/* A knob that lists addresses, and the daemon that should answer at each. */
struct wire {
    const char *knob;
    const char *default_from; /* The knob that it copies unless it is set; may be NULL. */
    enum daemon far_end;
};

static const struct wire COLLECTORS = {"COLLECTOR_HOST", "CONDOR_HOST", DAEMON_COLLECTOR};
static const struct wire FLOCK_POOLS = {"FLOCK_COLLECTOR_HOSTS", "FLOCK_TO", DAEMON_COLLECTOR};
static const struct wire HAD_PEERS = {"HAD_LIST", NULL, DAEMON_HAD};
static const struct wire REPLICAS = {"REPLICATION_LIST", NULL, DAEMON_REPLICATION};

static const enum daemon COLLECTOR_USERS[] = {DAEMON_NEGOTIATOR, DAEMON_SCHEDD, DAEMON_STARTD,
                                              DAEMON_DEFRAG, DAEMON_ROOSTER};

struct check {
    struct loader *loader;
    const struct scenario_host *host;
    const struct config *config;
    /* The knob that was read last, under the name and at the place where the user set it. */
    const char *knob;
    struct location where;
    bool is_set;
    word_list words;
};

static bool read_knob(struct check *check, enum daemon reader, const char *knob,
                      const char *default_from)
{
    const char *subsystem = daemon_subsystem(reader);
    struct origin origin = config_origin(check->config, subsystem, knob);
    check->knob = knob;
    if (origin.kind != ORIGIN_FILE && default_from) {
        origin = config_origin(check->config, subsystem, default_from);
        check->knob = default_from;
    }
    check->is_set = origin.kind == ORIGIN_FILE;
    check->where = check->is_set ? origin.where : check->host->where;
    struct text value = {0};
    bool read = config_value(check->config, subsystem, knob, &value, check->loader->error);
    check->words.count = 0;
    word_list_split(&check->words, text_string(&value));
    text_free(&value);
    return read;
}

static bool read_wire(struct check *check, enum daemon reader, const struct wire *wire)
{
    return read_knob(check, reader, wire->knob, wire->default_from);
}

static const struct scenario_host *far_host(const struct check *check, const struct wire *wire,
                                            const char *address)
{
    const struct scenario_host *host = scenario_find_host(check->loader->scenario, address);
    return host && host_runs(host, wire->far_end) ? host : NULL;
}

static void describe_dead_end(const struct check *check, const struct wire *wire,
                              const char *address, const char *consequence, struct error *problem)
{
    const char *far_end = daemon_name(wire->far_end);
    if (scenario_find_host(check->loader->scenario, address)) {
        error_set(problem, check->where, "%s names %s, which has no %s%s", check->knob, address,
                  far_end, consequence);
    } else {
        error_set(problem, check->where, "%s names the %s at %s, but there is no such host%s",
                  check->knob, far_end, address, consequence);
    }
}

static bool was_warned(const struct warnings *warnings, const struct error *warning)
{
    ARRAY_EACH (earlier, warnings->list) {
        if (strcmp(earlier->message, warning->message) == 0) {
            return true;
        }
    }
    return false;
}

static void warn_of_dead_ends(const struct check *check, const struct wire *wire)
{
    struct scenario *scenario = check->loader->scenario;
    ARRAY_EACH (address, check->words) {
        if (far_host(check, wire, *address)) {
            continue;
        }
        struct error warning;
        describe_dead_end(check, wire, *address, "; it will never answer", &warning);
        /* A suggestion looks at every host, which is too slow to repeat for each. */
        if (!was_warned(&scenario->warnings, &warning)) {
            suggest_host(scenario, address_host(*address), DAEMON_BIT(wire->far_end), &warning);
            warnings_add(&scenario->warnings, &warning);
        }
    }
}

static bool refuse_no_collector(const struct check *check, enum daemon daemon)
{
    struct error *error = check->loader->error;
    error_set(error, check->where, "the %s on %s is in no pool, since %s is %s",
              daemon_name(daemon), check->host->name, check->knob,
              check->is_set ? "empty" : "not set");
    ARRAY_EACH (host, check->loader->scenario->hosts) {
        if (host_runs(host, DAEMON_COLLECTOR)) {
            error_set_remedy(error, "Name its central manager under `config`, as in %s = %s",
                             check->knob, host->name);
            return false;
        }
    }
    error_set_remedy(error, "Add a host with `daemons: [collector, negotiator]`, and name it as "
                            "CONDOR_HOST under `config`.");
    return false;
}

static bool check_collectors(struct check *check, enum daemon daemon)
{
    if (!read_wire(check, daemon, &COLLECTORS)) {
        return false;
    }
    if (!check->words.count) {
        return refuse_no_collector(check, daemon);
    }
    ARRAY_EACH (address, check->words) {
        if (far_host(check, &COLLECTORS, *address)) {
            warn_of_dead_ends(check, &COLLECTORS);
            return true;
        }
    }
    const char *first = check->words.items[0];
    describe_dead_end(check, &COLLECTORS, first, "", check->loader->error);
    suggest_host(check->loader->scenario, address_host(first), DAEMON_BIT(DAEMON_COLLECTOR),
                 check->loader->error);
    return false;
}

static bool check_optional_wire(struct check *check, enum daemon reader, const struct wire *wire)
{
    if (!host_runs(check->host, reader)) {
        return true;
    }
    bool read = read_wire(check, reader, wire);
    warn_of_dead_ends(check, wire);
    return read;
}

static bool check_had_list(struct check *check)
{
    if (!check_optional_wire(check, DAEMON_HAD, &HAD_PEERS)) {
        return false;
    }
    ARRAY_EACH (address, check->words) {
        if (far_host(check, &HAD_PEERS, *address) == check->host) {
            return true;
        }
    }
    struct error *error = check->loader->error;
    error_set(error, check->where, "the had on %s would exit, since HAD_LIST %s", check->host->name,
              check->is_set ? "does not name that host" : "is not set");
    error_set_remedy(error, "List every central manager of the pool in HAD_LIST, with %s:51450.",
                     check->host->name);
    return false;
}

static bool check_had(struct check *check)
{
    if (!host_runs(check->host, DAEMON_HAD)) {
        return true;
    }
    if (!check_had_list(check) ||
        !read_knob(check, DAEMON_MASTER, "MASTER_NEGOTIATOR_CONTROLLER", NULL)) {
        return false;
    }
    if (!host_runs(check->host, DAEMON_NEGOTIATOR)) {
        loader_warn(check->loader, check->host->where, "Add negotiator to its daemons.",
                    "the had on %s has no negotiator to start", check->host->pattern);
    } else if (!word_list_contains(&check->words, "HAD")) {
        loader_warn(check->loader, check->where, "Set MASTER_NEGOTIATOR_CONTROLLER = HAD.",
                    "the negotiator on %s will run whether or not its had leads",
                    check->host->pattern);
    }
    return true;
}

static bool check_daemon_list(struct check *check)
{
    if (!read_knob(check, DAEMON_MASTER, "DAEMON_LIST", NULL)) {
        return false;
    }
    for (enum daemon daemon = DAEMON_MASTER + 1; check->is_set && daemon < DAEMON_COUNT; daemon++) {
        bool listed = word_list_contains(&check->words, daemon_subsystem(daemon));
        if (listed != host_runs(check->host, daemon)) {
            loader_warn(check->loader, check->where,
                        "In a scenario, a host's `daemons` alone say what runs.",
                        "DAEMON_LIST %s %s, but a host that reads it %s", listed ? "has" : "lacks",
                        daemon_subsystem(daemon), listed ? "runs none" : "runs one");
        }
    }
    return true;
}

/* They name paths on the real host, which mean nothing where the scenario is played. */
static void check_local_files(struct check *check)
{
    static const char *const KNOBS[] = {"LOCAL_CONFIG_DIR", "LOCAL_CONFIG_FILE"};
    for (size_t i = 0; i < COUNT_OF(KNOBS); i++) {
        struct origin origin = config_origin(check->config, NULL, KNOBS[i]);
        const char *paths = config_raw_value(check->config, NULL, KNOBS[i]);
        if (origin.kind == ORIGIN_FILE && paths && paths[0]) {
            loader_warn(check->loader, origin.where, "List those files under `config_files`.",
                        "a scenario does not read what %s names", KNOBS[i]);
        }
    }
}

bool wiring_check_host(struct loader *loader, const struct scenario_host *host,
                       const struct config *config)
{
    struct check check = {.loader = loader, .host = host, .config = config};
    bool sound = true;
    for (size_t i = 0; sound && i < COUNT_OF(COLLECTOR_USERS); i++) {
        sound =
            !host_runs(host, COLLECTOR_USERS[i]) || check_collectors(&check, COLLECTOR_USERS[i]);
    }
    sound = sound && check_optional_wire(&check, DAEMON_SCHEDD, &FLOCK_POOLS) &&
            check_optional_wire(&check, DAEMON_REPLICATION, &REPLICAS) && check_had(&check) &&
            check_daemon_list(&check);
    check_local_files(&check);
    ARRAY_FREE(check.words);
    return sound;
}

/* A negotiator marks its collectors as served; any other daemon looks for such a mark. */
static bool check_served(struct check *check, enum daemon daemon, bool *served)
{
    if (!read_wire(check, daemon, &COLLECTORS)) {
        return false;
    }
    const struct scenario_host *collector = NULL;
    bool has_negotiator = false;
    ARRAY_EACH (address, check->words) {
        const struct scenario_host *host = far_host(check, &COLLECTORS, *address);
        if (host) {
            size_t index = (size_t)(host - check->loader->scenario->hosts.items);
            served[index] = served[index] || daemon == DAEMON_NEGOTIATOR;
            has_negotiator = has_negotiator || served[index];
            collector = collector ? collector : host;
        }
    }
    if (collector && !has_negotiator) {
        loader_warn(check->loader, collector->where, "Add negotiator to this host's daemons.",
                    "the pool of %s has no negotiator, so it will match no jobs", collector->name);
    }
    return true;
}

bool wiring_check_pools(struct loader *loader)
{
    const struct scenario *scenario = loader->scenario;
    bool *served = arena_allocate(&loader->scratch, scenario->hosts.count, sizeof *served);
    struct check check = {.loader = loader};
    daemon_set everywhere = 0;
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(COLLECTOR_USERS); i++) { /* Negotiators come first. */
        ARRAY_EACH (host, scenario->hosts) {
            check.host = host;
            check.config = host->setup.config;
            everywhere |= host->daemons;
            sound = sound && (!host_runs(host, COLLECTOR_USERS[i]) ||
                              check_served(&check, COLLECTOR_USERS[i], served));
        }
    }
    ARRAY_FREE(check.words);
    if (scenario->batches.count && !(everywhere & DAEMON_BIT(DAEMON_STARTD))) {
        loader_warn(loader, top_field(loader, "hosts")->where, "Add a host with a startd.",
                    "no host has a startd, so no job can run");
    }
    return sound;
}

const char *wiring_address_of(const struct scenario *scenario, const struct scenario_host *host,
                              enum daemon daemon, const char *knob,
                              const struct scenario_host *wanted)
{
    word_list addresses = {0};
    word_list_split(&addresses, setting_text(host->setup.settings[daemon], knob));
    const char *found = NULL;
    ARRAY_EACH (address, addresses) {
        if (!found && wanted && scenario_find_host(scenario, *address) == wanted) {
            found = *address;
        }
    }
    ARRAY_FREE(addresses);
    return found;
}
