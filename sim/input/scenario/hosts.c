/* The entries of `hosts`: daemons, platform and hardware. */
#include "sim/input/scenario/loader.h"

#include <inttypes.h>
#include <strings.h>

enum {
    KIB_PER_MIB = 1024,
    SUSPICIOUS_MEMORY_MIB = 256,
    MOST_CPUS = WORK_LIMIT(65536, 512),
    MOST_GPUS = 1024,
};

static const struct shape HOST = {
    .noun = "a host",
    .example = "- {name: exec1.example, daemons: [startd], cpus: 8}",
    .required = "name daemons",
    .optional = "realm opsys arch cpus memory disk gpus mips kflops power wakes config "
                "config_files",
};

static const struct scenario_host DEFAULT_HOST = {
    .daemons = DAEMON_BIT(DAEMON_MASTER),
    .cpus = 1,
    .memory_mib = 16 << 10,
    .disk_kib = 100 << 20,
    .mips = 20000,
    .kflops = 1000000,
    .wakes = true,
};

/* As HTCondor spells them. The first is the default. */
static const char KNOWN_SYSTEMS[] = "LINUX WINDOWS macOS OSX FREEBSD";
static const char KNOWN_ARCHITECTURES[] = "X86_64 INTEL aarch64 arm64 ppc64le PPC64";

static bool add_daemon(struct loader *loader, const char *name, struct location where,
                       daemon_set *daemons)
{
    enum daemon daemon = daemon_named(name);
    if (daemon == DAEMON_COUNT) {
        word_list known = {0};
        for (daemon = 0; daemon < DAEMON_COUNT; daemon++) {
            ARRAY_PUSH(known, daemon_name(daemon));
        }
        error_set(loader->error, where, "unknown daemon \"%s\"", name);
        suggest_word(loader->error, name, &known, "daemons");
        ARRAY_FREE(known);
        return false;
    }
    *daemons |= DAEMON_BIT(daemon);
    return true;
}

/* Takes a YAML list, or text as DAEMON_LIST has it. */
static bool read_daemons(struct loader *loader, const struct field *field, daemon_set *daemons)
{
    struct item single;
    const struct item *list = NULL;
    if (!field_list_or_one(field, &single, &list, loader->error)) {
        return false;
    }
    bool read =
        list->fields.count || REFUSE(loader->error, field->where, "For example: daemons: [startd]",
                                     "the host has no daemons");
    ARRAY_EACH (member, list->fields) {
        const char *text = NULL;
        read = read && field_text(member, &text, loader->error);
        word_list names = {0};
        word_list_split(&names, text);
        ARRAY_EACH (name, names) {
            read = read && add_daemon(loader, *name, member->value->where, daemons);
        }
        ARRAY_FREE(names);
    }
    return read;
}

static bool read_realm(struct loader *loader, const struct field *entry, size_t *realm)
{
    const struct scenario *scenario = loader->scenario;
    const struct field *field = field_find(entry->value, "realm");
    if (field) {
        return realm_read(loader, field, realm);
    }
    if (scenario->realms.count > 1) {
        error_set(loader->error, entry->where, "a host needs \"realm\" when there are several");
        error_set_remedy(loader->error, "For example: realm: %s", scenario->realms.items[0]);
        return false;
    }
    return true;
}

static bool read_platform(struct loader *loader, const struct field *field, const char *spellings,
                          const char **platform)
{
    word_list known = {0};
    word_list_split(&known, spellings);
    *platform = known.items[0];
    bool read = field_name(field, platform, loader->error);
    ARRAY_EACH (spelling, known) {
        if (strcasecmp(*spelling, *platform) == 0) {
            *platform = *spelling;
        }
    }
    if (read && !word_list_contains(&known, *platform)) {
        struct error warning;
        error_set(&warning, field->value->where, "\"%s\" is not a usual %s in HTCondor", *platform,
                  field->key);
        suggest_word(&warning, *platform, &known, "usual ones");
        warnings_add(&loader->scenario->warnings, &warning);
    }
    ARRAY_FREE(known);
    return read;
}

static bool read_memory(struct loader *loader, const struct field *field, int64_t *memory_mib)
{
    int64_t memory_kib = 0;
    if (!field || !field_size(field, &memory_kib, loader->error)) {
        return !field;
    }
    *memory_mib = memory_kib / KIB_PER_MIB;
    if (field_is_bare_number(field) && *memory_mib <= SUSPICIOUS_MEMORY_MIB) {
        loader_warn(loader, field->value->where, "For gigabytes, add GB.",
                    "a memory of %s means %" PRId64 " MB", field->value->text, *memory_mib);
    }
    return *memory_mib || REFUSE(loader->error, field->value->where, "For example: memory: 16GB",
                                 "a host needs at least 1 MB of memory");
}

static bool read_hardware(struct loader *loader, const struct item *entry,
                          struct scenario_host *host)
{
    struct error *error = loader->error;
    return read_platform(loader, field_find(entry, "opsys"), KNOWN_SYSTEMS, &host->opsys) &&
           read_platform(loader, field_find(entry, "arch"), KNOWN_ARCHITECTURES, &host->arch) &&
           read_memory(loader, field_find(entry, "memory"), &host->memory_mib) &&
           field_size(field_find(entry, "disk"), &host->disk_kib, error) &&
           field_integer(field_find(entry, "cpus"), 1, MOST_CPUS, &host->cpus, error) &&
           field_integer(field_find(entry, "gpus"), 0, MOST_GPUS, &host->gpus, error) &&
           field_integer(field_find(entry, "mips"), 1, INT32_MAX, &host->mips, error) &&
           field_integer(field_find(entry, "kflops"), 1, INT32_MAX, &host->kflops, error);
}

static bool read_power(struct loader *loader, const struct item *entry, struct scenario_host *host)
{
    const struct field *field = field_find(entry, "power");
    const char *power = "online";
    if (!field_boolean(field_find(entry, "wakes"), &host->wakes, loader->error) ||
        !field_text(field, &power, loader->error)) {
        return false;
    }
    host->asleep = strcasecmp(power, "offline") == 0;
    if (host->asleep && host->daemons != (DAEMON_BIT(DAEMON_MASTER) | DAEMON_BIT(DAEMON_STARTD))) {
        return REFUSE(loader->error, field->where,
                      "To keep another kind of host down, give it a crash event at 0s.",
                      "only a host whose one daemon is a startd can be offline");
    }
    return host->asleep || strcasecmp(power, "online") == 0 ||
           REFUSE(loader->error, field->value->where, "It is online or offline.",
                  "\"power\" cannot be \"%s\"", power);
}

static bool check_startd_keys(struct loader *loader, const struct field *entry,
                              const struct scenario_host *host)
{
    static const char *const STARTD_KEYS[] = {"mips", "kflops", "disk", "gpus", "wakes"};
    if (host_runs(host, DAEMON_STARTD)) {
        return field_find(entry->value, "cpus") ||
               REFUSE(loader->error, entry->where, "For example: cpus: 8",
                      "a host with a startd needs \"cpus\"");
    }
    for (size_t i = 0; i < COUNT_OF(STARTD_KEYS); i++) {
        const struct field *field = field_find(entry->value, STARTD_KEYS[i]);
        if (field) {
            loader_warn(loader, field->where, "To run jobs there, add startd to its daemons.",
                        "\"%s\" has no effect, since %s has no startd", field->key, host->pattern);
        }
    }
    return true;
}

static bool add_hosts(struct loader *loader, const struct field *name, struct scenario_host host,
                      const struct layer *layer)
{
    struct scenario *scenario = loader->scenario;
    word_list names = {0};
    bool added = field_text(name, &host.pattern, loader->error) &&
                 host_pattern_expand(host.pattern, name->value->where,
                                     MOST_HOSTS - scenario->hosts.count, &names, loader->error);
    for (size_t i = 0; added && i < names.count; i++) {
        host.name = names.items[i];
        ARRAY_PUSH(scenario->hosts, host);
        ARRAY_PUSH(loader->host_layers, *layer);
        added = host_index_add_last(scenario, loader->error);
    }
    ARRAY_FREE(names);
    return added;
}

/* Returns with the first of the names as the host's pattern. */
static bool read_names(const struct field *name, struct item *single, const struct item **names,
                       struct scenario_host *host, struct error *error)
{
    if (name->value->kind != ITEM_LIST || !name->value->fields.count) {
        return field_text(name, &host->pattern, error) &&
               field_list_or_one(name, single, names, error);
    }
    *names = name->value;
    return field_text(name->value->fields.items, &host->pattern, error);
}

static bool read_entry(struct loader *loader, const struct field *entry, size_t place)
{
    const struct item *keys = entry->value;
    struct item single;
    const struct item *names = NULL;
    struct scenario_host host = DEFAULT_HOST;
    host.where = entry->where;
    host.entry = place;
    struct layer layer;
    bool read = shape_check(&HOST, entry, loader->error) &&
                read_names(field_find(keys, "name"), &single, &names, &host, loader->error) &&
                read_realm(loader, entry, &host.realm) &&
                read_daemons(loader, field_find(keys, "daemons"), &host.daemons) &&
                read_hardware(loader, keys, &host) && read_power(loader, keys, &host) &&
                check_startd_keys(loader, entry, &host) && layer_read(loader, keys, &layer);
    for (size_t i = 0; read && i < names->fields.count; i++) {
        read = add_hosts(loader, &names->fields.items[i], host, &layer);
    }
    return read;
}

bool hosts_load(struct loader *loader)
{
    const struct field *field = top_field(loader, "hosts");
    const struct item *entries = NULL;
    if (!field_list(field, &entries, loader->error)) {
        return false;
    }
    ARRAY_EACH (entry, entries->fields) {
        if (!read_entry(loader, entry, (size_t)(entry - entries->fields.items))) {
            return false;
        }
    }
    return entries->fields.count ||
           REFUSE(loader->error, field->where,
                  "A pool needs a collector, a negotiator, a schedd and a startd.",
                  "the scenario has no hosts");
}
