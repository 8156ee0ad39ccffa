/* The places where hosts stand, and the links between them. */
#include "sim/input/scenario/loader.h"

#include <strings.h>

enum {
    MOST_REALMS = 1000
};
static const char DEFAULT_REALM[] = "LOCAL";

static const struct shape REALM = {
    .noun = "a realm",
    .example = "NORTH: {}",
    .optional = "config config_files",
};

static const struct shape LINK = {
    .noun = "a link",
    .example = "- {between: [NORTH, SOUTH], latency: 20ms}",
    .required = "between",
    .optional = "latency bandwidth",
};

size_t realm_named(const struct scenario *scenario, const char *name)
{
    size_t realm = 0;
    while (realm < scenario->realms.count && strcasecmp(scenario->realms.items[realm], name) != 0) {
        realm++;
    }
    return realm;
}

bool realm_read(struct loader *loader, const struct field *field, size_t *realm)
{
    const struct scenario *scenario = loader->scenario;
    const char *name = NULL;
    if (!field_text(field, &name, loader->error)) {
        return false;
    }
    *realm = realm_named(scenario, name);
    if (*realm == scenario->realms.count) {
        error_set(loader->error, field->value->where, "unknown realm \"%s\"", name);
        suggest_word(loader->error, name,
                     &(word_list){.items = scenario->realms.items, .count = scenario->realms.count},
                     "realms");
        return false;
    }
    return true;
}

bool realm_pair_read(struct loader *loader, const struct field *field, size_t realms[2])
{
    const struct item *pair = field->value;
    if (pair->kind != ITEM_LIST || pair->fields.count != 2) {
        error_set(loader->error, pair->where, "\"%s\" takes a list of two realms", field->key);
        error_set_remedy(loader->error, "For example: %s: [NORTH, SOUTH]", field->key);
        return false;
    }
    if (!realm_read(loader, &pair->fields.items[0], &realms[0]) ||
        !realm_read(loader, &pair->fields.items[1], &realms[1])) {
        return false;
    }
    return realms[0] != realms[1] ||
           REFUSE(loader->error, pair->fields.items[1].where,
                  "Name two different realms. Within one, there is no link to delay or cut.",
                  "\"%s\" names %s twice", field->key, loader->scenario->realms.items[realms[0]]);
}

static bool add_realm(struct loader *loader, const char *name, struct location where,
                      const struct layer *layer)
{
    if (loader->scenario->realms.count == MOST_REALMS) {
        return FAIL(loader->error, where, "a scenario may have at most %d realms", MOST_REALMS);
    }
    ARRAY_PUSH(loader->scenario->realms, name);
    ARRAY_PUSH(loader->realm_layers, *layer);
    return true;
}

/* `entry` is a member of a list of names, or a name with its own mapping. */
static bool declare_realm(struct loader *loader, const struct field *entry, bool has_mapping)
{
    const struct field *named =
        has_mapping ? field_make(&loader->scratch, "realms", entry->key, entry->where) : entry;
    const char *name = NULL;
    struct layer layer = {0};
    if (!field_name(named, &name, loader->error)) {
        return false;
    }
    if (realm_named(loader->scenario, name) < loader->scenario->realms.count) {
        return REFUSE(loader->error, entry->where,
                      "Keep one. Letter case does not tell them apart.",
                      "there is already a realm \"%s\"", name);
    }
    if (has_mapping &&
        (!shape_check(&REALM, entry, loader->error) || !layer_read(loader, entry->value, &layer))) {
        return false;
    }
    return add_realm(loader, name, entry->where, &layer);
}

static bool gather_realms_of_hosts(struct loader *loader)
{
    const struct scenario *scenario = loader->scenario;
    const struct field *hosts = top_field(loader, "hosts");
    ARRAY_EACH (entry, hosts->value->fields) {
        const char *name = NULL;
        if (!field_name(field_find(entry->value, "realm"), &name, loader->error)) {
            return false;
        }
        if (name && realm_named(scenario, name) == scenario->realms.count &&
            !add_realm(loader, name, entry->where, &(struct layer){0})) {
            return false;
        }
    }
    return scenario->realms.count ||
           add_realm(loader, string_intern(DEFAULT_REALM), hosts->where, &(struct layer){0});
}

static bool read_realms(struct loader *loader)
{
    const struct field *field = top_field(loader, "realms");
    if (field && field->value->kind == ITEM_TEXT) {
        return REFUSE(loader->error, field->value->where, "For example: realms: [NORTH, SOUTH]",
                      "\"realms\" must be a list or a mapping");
    }
    if (!field || !field->value->fields.count) {
        return gather_realms_of_hosts(loader);
    }
    ARRAY_EACH (entry, field->value->fields) {
        if (!declare_realm(loader, entry, field->value->kind == ITEM_MAPPING)) {
            return false;
        }
    }
    return true;
}

static bool read_latency(struct loader *loader, const struct field *field, vtime_us *latency_us)
{
    if (!field || !field_duration(field, latency_us, loader->error)) {
        return !field;
    }
    if (*latency_us > HOUR_US) {
        return REFUSE(loader->error, field->value->where, "The most is 1h. Is the unit ms?",
                      "a latency of %s is too long", duration_text(*latency_us));
    }
    if (field_is_bare_number(field) && *latency_us >= SECOND_US) {
        loader_warn(loader, field->value->where, "For milliseconds, add ms.",
                    "a latency of %s means %s", field->value->text, duration_text(*latency_us));
    }
    return true;
}

/* `there` and `back` are the link's places in the scenario's tables. */
static bool read_link_speed(struct loader *loader, const struct field *entry, size_t there,
                            size_t back)
{
    struct scenario *scenario = loader->scenario;
    const struct field *latency = field_find(entry->value, "latency");
    const struct field *bandwidth = field_find(entry->value, "bandwidth");
    if (!latency && !bandwidth) {
        error_set(loader->error, entry->where, "a link needs \"latency\" or \"bandwidth\"");
        error_set_remedy(loader->error, "For example: %s", LINK.example);
        return false;
    }
    if (!read_latency(loader, latency, &scenario->latencies_us[there])) {
        return false;
    }
    scenario->latencies_us[back] = scenario->latencies_us[there];
    if (!bandwidth) {
        return true;
    }
    if (!scenario->bandwidths) {
        scenario->bandwidths = memory_allocate(scenario->realms.count * scenario->realms.count,
                                               sizeof *scenario->bandwidths);
    }
    bool read = bandwidth_read(loader, bandwidth, &scenario->bandwidths[there]);
    scenario->bandwidths[back] = scenario->bandwidths[there];
    return read;
}

/* `lines` says, for each pair of realms, on which line its link was given. */
static bool read_link(struct loader *loader, const struct field *entry, int *lines)
{
    struct scenario *scenario = loader->scenario;
    size_t ends[2];
    if (!shape_check(&LINK, entry, loader->error) ||
        !realm_pair_read(loader, field_find(entry->value, "between"), ends)) {
        return false;
    }
    size_t there = ends[0] * scenario->realms.count + ends[1];
    size_t back = ends[1] * scenario->realms.count + ends[0];
    if (lines[there]) {
        return REFUSE(loader->error, entry->where, "Keep one. A link serves both directions.",
                      "the link between %s and %s is already given on line %d",
                      scenario->realms.items[ends[0]], scenario->realms.items[ends[1]],
                      lines[there]);
    }
    lines[there] = lines[back] = entry->where.line;
    return read_link_speed(loader, entry, there, back);
}

static bool read_links(struct loader *loader)
{
    struct scenario *scenario = loader->scenario;
    size_t count = scenario->realms.count;
    vtime_us default_us = 0;
    const struct item *links = NULL;
    if (!read_latency(loader, top_field(loader, "default_latency"), &default_us) ||
        !field_list(top_field(loader, "links"), &links, loader->error)) {
        return false;
    }
    scenario->latencies_us = memory_allocate(count * count, sizeof *scenario->latencies_us);
    for (size_t from = 0; from < count; from++) {
        for (size_t to = 0; to < count; to++) {
            scenario->latencies_us[from * count + to] = from == to ? 0 : default_us;
        }
    }
    int *lines = arena_allocate(&loader->scratch, count * count, sizeof *lines);
    ARRAY_EACH (entry, links->fields) {
        if (!read_link(loader, entry, lines)) {
            return false;
        }
    }
    return true;
}

bool realms_load(struct loader *loader)
{
    return read_realms(loader) && read_links(loader);
}
