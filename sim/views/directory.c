#include "sim/views/directory.h"

#include "nodes/knob/address.h"
#include "sim/report/phrases.h"

enum {
    HOSTS_PER_SUBNET = 250,
    SUBNETS = 256,
};

static bool list_names_host(const char *list, const char *host)
{
    word_list addresses = {0};
    word_list_split(&addresses, list);
    bool is_named = false;
    ARRAY_EACH (address, addresses) {
        is_named = is_named || address_names_host(*address, host);
    }
    ARRAY_FREE(addresses);
    return is_named;
}

bool knob_names_host(const struct moment *moment, size_t host, enum daemon daemon, const char *knob,
                     size_t collector)
{
    return list_names_host(moment_knob(moment, host, daemon, knob),
                           moment->scenario->hosts.items[collector].name);
}

bool reports_to(const struct moment *moment, size_t host, enum daemon daemon, size_t collector)
{
    return knob_names_host(moment, host, daemon, "COLLECTOR_HOST", collector);
}

static const char *home_pool(const struct moment *moment)
{
    const struct scenario *scenario = moment->scenario;
    const char *first_collector = "";
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        const struct scenario_host *described = &scenario->hosts.items[host];
        if (host_runs(described, DAEMON_SCHEDD)) {
            return moment_knob(moment, host, DAEMON_SCHEDD, "COLLECTOR_HOST");
        }
        if (host_runs(described, DAEMON_COLLECTOR) && !first_collector[0]) {
            first_collector = described->name;
        }
    }
    return first_collector;
}

static void note_other_pools(const struct moment *moment, const char *pool, size_t shown,
                             struct warnings *notes)
{
    const struct scenario *scenario = moment->scenario;
    struct text others = {0};
    ARRAY_EACH (host, scenario->hosts) {
        if (host_runs(host, DAEMON_COLLECTOR) && !list_names_host(pool, host->name)) {
            text_format(&others, "%s-pool %s", others.length ? " or " : "", host->name);
        }
    }
    if (others.length) {
        warnings_format(notes, NOWHERE, "this is the pool of %s alone; for another, add %s",
                        scenario->hosts.items[shown].name, text_string(&others));
    }
    text_free(&others);
}

/* As HTCondor's tools do, it goes on to the next address when one does not answer. */
static bool first_that_answers(const struct moment *moment, const char *pool, size_t *collector,
                               struct error *error)
{
    word_list addresses = {0};
    word_list_split(&addresses, pool);
    error_set(error, NOWHERE, "no collector is named");
    bool answers = false;
    for (size_t i = 0; !answers && i < addresses.count; i++) {
        if (host_chosen(moment->scenario, addresses.items[i], DAEMON_COLLECTOR, collector, error)) {
            answers = moment_runs(moment, *collector, DAEMON_COLLECTOR);
            error_set(error, NOWHERE, "no collector answers at %s: %s is down",
                      duration_phrase(moment->at_us),
                      moment->scenario->hosts.items[*collector].name);
            error_set_remedy(error, "Choose another moment, or another collector with -pool.");
        }
    }
    ARRAY_FREE(addresses);
    return answers;
}

bool collector_chosen(const struct moment *moment, const char *pool, size_t *collector,
                      struct warnings *notes, struct error *error)
{
    const char *addresses = pool ? pool : home_pool(moment);
    if (!first_that_answers(moment, addresses, collector, error)) {
        return false;
    }
    if (!pool) {
        note_other_pools(moment, addresses, *collector, notes);
    }
    return true;
}

const char *host_ip(size_t host)
{
    size_t subnet = host / HOSTS_PER_SUBNET;
    return string_format("10.%zu.%zu.%zu", subnet / SUBNETS, subnet % SUBNETS,
                         host % HOSTS_PER_SUBNET + 2);
}

const char *host_address(const struct scenario *scenario, size_t host)
{
    const char *ip = host_ip(host);
    return string_format("<%s:9618?addrs=%s-9618&alias=%s>", ip, ip,
                         scenario->hosts.items[host].name);
}
