/* Which hosts get a box of their own, and which machines share one. */
#include "sim/page/parts.h"

#include "sim/report/phrases.h"

enum {
    MOST_SINGLE_MACHINES = 100,
    MOST_GROUPS = 36, /* Unless there are more realms: each has one at least. */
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

static bool are_alike(const struct scenario_host *one, const struct scenario_host *other)
{
    return one->cpus == other->cpus && one->mips == other->mips &&
           one->memory_mib == other->memory_mib && one->opsys == other->opsys;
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
        alike = alike && are_alike(host, first);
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

/* Machines that may share a row. */
typedef ARRAY(size_t) family;
typedef ARRAY(family) family_list;

static void families_free(family_list *families)
{
    ARRAY_EACH (each, *families) {
        ARRAY_FREE(*each);
    }
    ARRAY_FREE(*families);
}

/* A family for each realm or, with `by_hardware`, for each kind of machine in each. In that case it
 * gives up once there are too many. */
static family_list families_of(const struct scenario *scenario, bool by_hardware)
{
    const struct scenario_host *hosts = scenario->hosts.items;
    family_list families = {0};
    for (size_t i = 0; i < scenario->hosts.count && (!by_hardware || families.count <= MOST_GROUPS);
         i++) {
        if (!runs_any(&hosts[i], DAEMON_BIT(DAEMON_STARTD))) {
            continue;
        }
        size_t own = 0;
        for (; own < families.count; own++) {
            const struct scenario_host *first = &hosts[families.items[own].items[0]];
            if (first->realm == hosts[i].realm && (!by_hardware || are_alike(first, &hosts[i]))) {
                break;
            }
        }
        if (own == families.count) {
            ARRAY_PUSH(families, (family){0});
        }
        ARRAY_PUSH(families.items[own], i);
    }
    return families;
}

static size_t rows_for(const family *machines, size_t to_a_row)
{
    return (machines->count + to_a_row - 1) / to_a_row;
}

/* The fewest machines to a row that keep the rows few enough. */
static size_t machines_to_a_row(const family_list *families)
{
    for (size_t size = 1;; size += 1 + size / 16) {
        size_t rows = 0;
        ARRAY_EACH (each, *families) {
            rows += rows_for(each, size);
        }
        if (rows <= (size == 1 ? MOST_SINGLE_MACHINES : MOST_GROUPS) || rows == families->count) {
            return size;
        }
    }
}

static void add_machines(struct sketch *sketch, const struct machines *machines)
{
    family_list families = families_of(sketch->scenario, false);
    family_list kinds = families_of(sketch->scenario, true);
    bool is_grouped = machines_to_a_row(&families) > 1;
    const family_list *chosen = is_grouped && kinds.count <= MOST_GROUPS ? &kinds : &families;
    size_t size = machines_to_a_row(chosen);
    size_t services = json_array_size(sketch->nodes.list);
    size_t machine_count = 0;
    ARRAY_EACH (each, *chosen) {
        size_t rows = rows_for(each, size);
        for (size_t row = 0; row < rows; row++) {
            size_t from = row * each->count / rows;
            add_row(sketch, machines, each->items + from, (row + 1) * each->count / rows - from);
        }
        machine_count += each->count;
    }
    if (is_grouped) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("The %zu machines are drawn as %s, each named after its first.",
                                 machine_count,
                                 counted(json_array_size(sketch->nodes.list) - services, "group")));
    }
    families_free(&families);
    families_free(&kinds);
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
