/* Which hosts get a box of their own, and which machines share one. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

enum {
    MOST_ROWS = 100, /* Unless there are more realms: each has a row at least. */
    MOST_SERVICES = 48,
};

static const daemon_set SERVICES = DAEMON_BIT(DAEMON_COLLECTOR) | DAEMON_BIT(DAEMON_NEGOTIATOR) |
                                   DAEMON_BIT(DAEMON_HAD) | DAEMON_BIT(DAEMON_SCHEDD) |
                                   DAEMON_BIT(DAEMON_DEFRAG) | DAEMON_BIT(DAEMON_ROOSTER);

static bool runs_any(const struct scenario_host *host, daemon_set daemons)
{
    return (host->daemons & daemons) != 0;
}

static json_t *service_json(const struct scenario_host *host)
{
    json_t *daemons = json_array();
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (runs_any(host, SERVICES & DAEMON_BIT(daemon))) {
            json_array_append_new(daemons, json_string(daemon_name(daemon)));
        }
    }
    return json_pack("{so sI so si si}", "name", json_text(host->name), "realm",
                     (json_int_t)host->realm, "daemons", daemons, "machines", 0, "cores", 0);
}

/* Managers come first, then the schedds that have jobs, since many pools run an idle schedd on
 * every desktop. */
static void add_services(struct sketch *sketch)
{
    const struct scenario *scenario = sketch->scenario;
    bool *submits = memory_allocate(scenario->hosts.count, sizeof *submits);
    ARRAY_EACH (batch, scenario->batches) {
        submits[batch->schedd] = true;
    }
    size_t left_out = 0;
    for (int turn = 0; turn < 3; turn++) {
        for (size_t i = 0; i < scenario->hosts.count; i++) {
            const struct scenario_host *host = &scenario->hosts.items[i];
            bool manages = runs_any(host, SERVICES & ~DAEMON_BIT(DAEMON_SCHEDD));
            if (!runs_any(host, SERVICES) || turn != (manages ? 0 : submits[i] ? 1 : 2)) {
                continue;
            }
            if (json_array_size(sketch->nodes.list) == MOST_SERVICES) {
                left_out++;
                continue;
            }
            sketch->nodes.service_of[i] = json_array_size(sketch->nodes.list);
            json_array_append_new(sketch->nodes.list, service_json(host));
        }
    }
    if (left_out) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("Only %d hosts with a manager or a schedd are drawn, of %zu.",
                                 MOST_SERVICES, MOST_SERVICES + left_out));
    }
    free(submits);
}

/* NUM_CPUS and slot types can give a machine other cores than its hardware has. */
static double cores_of(const struct machines *machines, size_t host)
{
    double cores = 0;
    ARRAY_EACH (slot, machines->hosts[host].slots) {
        cores += slot->size.of[RESOURCE_CPUS];
    }
    return cores > 0 ? cores : (double)machines->scenario->hosts.items[host].cpus;
}

static void add_row(struct sketch *sketch, const struct machines *machines, const size_t *hosts,
                    size_t count)
{
    const struct scenario_host *all = sketch->scenario->hosts.items;
    const struct scenario_host *first = &all[hosts[0]];
    double cores = 0;
    bool alike = true;
    for (size_t i = 0; i < count; i++) {
        const struct scenario_host *host = &all[hosts[i]];
        sketch->nodes.row_of[hosts[i]] = json_array_size(sketch->nodes.list);
        cores += cores_of(machines, hosts[i]);
        alike = alike && host->mips == first->mips && host->memory_mib == first->memory_mib &&
                host->opsys == first->opsys;
    }
    json_t *row = json_pack("{so sI s[] sI so}", "name", json_text(first->name), "realm",
                            (json_int_t)first->realm, "daemons", "machines", (json_int_t)count,
                            "cores", json_number(cores));
    if (alike) {
        json_object_set_new(row, "hardware",
                            json_pack("{sI sI so}", "mips", (json_int_t)first->mips, "memory",
                                      (json_int_t)first->memory_mib, "opsys",
                                      json_text(first->opsys)));
    }
    json_array_append_new(sketch->nodes.list, row);
}

typedef ARRAY(size_t) host_list;

static size_t rows_for(size_t machines, size_t to_a_row)
{
    return (machines + to_a_row - 1) / to_a_row;
}

/* The fewest machines to a row that keep the rows few enough. */
static size_t machines_to_a_row(const host_list *realms, size_t realm_count)
{
    for (size_t size = 1;; size += 1 + size / 16) {
        size_t rows = 0;
        bool can_shrink = false;
        for (size_t realm = 0; realm < realm_count; realm++) {
            rows += rows_for(realms[realm].count, size);
            can_shrink |= realms[realm].count > size;
        }
        if (rows <= MOST_ROWS || !can_shrink) {
            return size;
        }
    }
}

static void add_machines(struct sketch *sketch, const struct machines *machines)
{
    const struct scenario *scenario = sketch->scenario;
    host_list *realms = memory_allocate(scenario->realms.count, sizeof *realms);
    size_t machine_count = 0;
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        if (runs_any(&scenario->hosts.items[i], DAEMON_BIT(DAEMON_STARTD))) {
            ARRAY_PUSH(realms[scenario->hosts.items[i].realm], i);
            machine_count++;
        }
    }
    size_t size = machines_to_a_row(realms, scenario->realms.count);
    size_t services = json_array_size(sketch->nodes.list);
    for (host_list *realm = realms; realm < realms + scenario->realms.count; realm++) {
        size_t rows = rows_for(realm->count, size);
        for (size_t row = 0; row < rows; row++) {
            size_t from = row * realm->count / rows;
            add_row(sketch, machines, realm->items + from, (row + 1) * realm->count / rows - from);
        }
        ARRAY_FREE(*realm);
    }
    if (size > 1) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("The %zu machines are drawn as %s, each named after its first.",
                                 machine_count,
                                 counted(json_array_size(sketch->nodes.list) - services, "group")));
    }
    free(realms);
}

void nodes_lay_out(struct sketch *sketch, const struct machines *machines)
{
    size_t count = sketch->scenario->hosts.count;
    sketch->nodes = (struct nodes){json_array(), memory_allocate(count, sizeof(size_t)),
                                   memory_allocate(count, sizeof(size_t))};
    for (size_t host = 0; host < count; host++) {
        sketch->nodes.service_of[host] = sketch->nodes.row_of[host] = NO_NODE_SHOWN;
    }
    sketch_set(sketch, "nodes", sketch->nodes.list);
    add_services(sketch);
    add_machines(sketch, machines);
}

size_t node_of(const struct sketch *sketch, size_t host, enum daemon daemon)
{
    return (daemon == DAEMON_STARTD ? sketch->nodes.row_of : sketch->nodes.service_of)[host];
}

void nodes_free(struct nodes *nodes)
{
    free(nodes->service_of);
    free(nodes->row_of);
}
