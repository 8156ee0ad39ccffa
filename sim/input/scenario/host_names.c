/* Host names: ranges that stand for many, and the index that finds one. */
#include "sim/input/scenario/loader.h"

#include "nodes/knob/address.h"
#include "proto/base/hash.h"
#include "proto/base/spelling.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_HOST_NAME = 253, /* As in the DNS. */
    MOST_RANGE_DIGITS = 9,
    MOST_COMPLETIONS = 6,
};
static const char DIGITS[] = "0123456789";

struct range {
    long first;
    long last;
    int width;
    const char *rest; /* What follows the closing brace. */
};

/* As in a shell, a leading zero pads every number to the same width. */
static bool parse_range(const char *brace, struct range *range)
{
    const char *first = brace + 1;
    size_t first_length = strspn(first, DIGITS);
    if (strncmp(first + first_length, "..", 2) != 0) {
        return false;
    }
    const char *last = first + first_length + 2;
    size_t last_length = strspn(last, DIGITS);
    if (!first_length || first_length > MOST_RANGE_DIGITS || !last_length ||
        last_length > MOST_RANGE_DIGITS || last[last_length] != '}') {
        return false;
    }
    bool padded = (first[0] == '0' && first_length > 1) || (last[0] == '0' && last_length > 1);
    size_t widest = first_length > last_length ? first_length : last_length;
    *range = (struct range){strtol(first, NULL, 10), strtol(last, NULL, 10),
                            padded ? (int)widest : 0, last + last_length + 1};
    return true;
}

static bool check_pattern(const char *pattern, struct location where, size_t room,
                          struct error *error)
{
    if (strlen(pattern) > LONGEST_HOST_NAME) {
        return FAIL(error, where, "a host name has at most %d characters", LONGEST_HOST_NAME);
    }
    size_t count = 1;
    for (const char *cursor = pattern; *cursor;) {
        struct range range;
        if (isalnum((unsigned char)*cursor) || (cursor > pattern && strchr(".-_", *cursor))) {
            cursor++;
        } else if (*cursor != '{' || !parse_range(cursor, &range)) {
            return REFUSE(error, where,
                          "Use ASCII letters, digits, dots and dashes. For several hosts, write a "
                          "range such as \"exec{01..20}.example\".",
                          "\"%s\" is not a host name", pattern);
        } else if (range.first > range.last) {
            return REFUSE(error, where, "Put the smaller number first.",
                          "the range in \"%s\" runs backwards", pattern);
        } else {
            count = count > room ? count : count * (size_t)(range.last - range.first + 1);
            cursor = range.rest;
        }
    }
    return count <= room ||
           REFUSE(error, where, "Use fewer, larger machines.",
                  "\"%s\" takes the scenario past its limit of %d hosts", pattern, MOST_HOSTS);
}

static void expand(const char *pattern, struct text *name, word_list *names)
{
    size_t literal = strcspn(pattern, "{");
    text_append_bytes(name, pattern, literal);
    struct range range;
    if (!pattern[literal] || !parse_range(pattern + literal, &range)) {
        ARRAY_PUSH(*names, string_intern(text_string(name)));
        return;
    }
    size_t stem = name->length;
    for (long number = range.first; number <= range.last; number++) {
        text_truncate(name, stem);
        text_format(name, "%0*ld", range.width, number);
        expand(range.rest, name, names);
    }
}

bool host_pattern_expand(const char *pattern, struct location where, size_t room, word_list *names,
                         struct error *error)
{
    if (!check_pattern(pattern, where, room, error)) {
        return false;
    }
    struct text name = {0};
    expand(pattern, &name, names);
    text_free(&name);
    return true;
}

/* An entry for each whole name and each first label. A whole name wins over a label. */
struct host_index {
    uint32_t key;
    size_t host;
    bool is_whole_name;
    size_t label_count; /* Of the hosts whose first label it is. */
    UT_hash_handle hh;
};

static struct host_index *find_entry(const struct scenario *scenario, const struct name *name)
{
    struct host_index *entry = NULL;
    HASH_FIND(hh, scenario->host_index, &name->key, sizeof name->key, entry);
    return entry;
}

static struct host_index *entry_for(struct scenario *scenario, const struct name *name)
{
    struct host_index *entry = find_entry(scenario, name);
    if (!entry) {
        entry = arena_allocate(&scenario->storage, 1, sizeof *entry);
        entry->key = name->key;
        entry->host = scenario->hosts.count - 1;
        HASH_ADD(hh, scenario->host_index, key, sizeof entry->key, entry);
    }
    return entry;
}

bool host_index_add_last(struct scenario *scenario, struct error *error)
{
    const struct scenario_host *host = &ARRAY_LAST(scenario->hosts);
    struct host_index *entry = entry_for(scenario, name_intern(host->name));
    if (entry->is_whole_name) {
        return REFUSE(error, host->where,
                      "Give each host its own name. One entry can list several daemons.",
                      "the host \"%s\" is already given on line %d", host->name,
                      scenario->hosts.items[entry->host].where.line);
    }
    entry->is_whole_name = true;
    entry->host = scenario->hosts.count - 1;
    entry_for(scenario, name_intern_bytes(host->name, strcspn(host->name, ".")))->label_count++;
    return true;
}

void host_index_destroy(struct scenario *scenario)
{
    HASH_CLEAR(hh, scenario->host_index);
}

const struct scenario_host *scenario_find_host(const struct scenario *scenario, const char *address)
{
    const struct host_index *entry = find_entry(scenario, name_intern(address_host(address)));
    bool found = entry && (entry->is_whole_name || entry->label_count == 1);
    return found ? &scenario->hosts.items[entry->host] : NULL;
}

bool host_runs(const struct scenario_host *host, enum daemon daemon)
{
    return host->daemons & DAEMON_BIT(daemon);
}

bool suggest_completions(const struct scenario *scenario, const char *name, daemon_set daemons,
                         struct error *error)
{
    size_t length = strlen(name);
    size_t count = 0;
    const char *listed = "";
    ARRAY_EACH (host, scenario->hosts) {
        if (length && (host->daemons & daemons) == daemons &&
            strncasecmp(host->name, name, length) == 0 && host->name[length] &&
            count++ < MOST_COMPLETIONS) {
            listed = string_format("%s%s%s", listed, *listed ? ", " : "", host->name);
        }
    }
    if (count > MOST_COMPLETIONS) {
        listed = string_format("%s and %zu more", listed, count - MOST_COMPLETIONS);
    }
    if (count) {
        error_set_remedy(error, count > 1 ? "Write the whole name of one: %s." : "Did you mean %s?",
                         listed);
    }
    return count;
}

void suggest_host(const struct scenario *scenario, const char *name, daemon_set daemons,
                  struct error *error)
{
    if (suggest_completions(scenario, name, daemons, error)) {
        return;
    }
    word_list names = {0};
    ARRAY_EACH (host, scenario->hosts) {
        if ((host->daemons & daemons) == daemons) {
            ARRAY_PUSH(names, host->name);
        }
    }
    if (names.count) {
        suggest_word(error, name, &names, daemons ? "hosts that have one" : "hosts");
    } else {
        error_set_remedy(error, "No host has one. Add it to a host's `daemons`.");
    }
    ARRAY_FREE(names);
}

/* Of a name that found no host: that several have it before their domains, or else NULL. */
static const char *ambiguity_of(const struct scenario *scenario, const char *name)
{
    const struct host_index *entry = find_entry(scenario, name_intern(address_host(name)));
    return entry ? string_format("%zu hosts are called \"%s\"", entry->label_count, name) : NULL;
}

bool host_chosen(const struct scenario *scenario, const char *name, enum daemon daemon,
                 size_t *host, struct error *error)
{
    const struct scenario_host *found = scenario_find_host(scenario, name);
    if (found && host_runs(found, daemon)) {
        *host = (size_t)(found - scenario->hosts.items);
        return true;
    }
    if (found) {
        error_set(error, NOWHERE, "%s has no %s", found->name, daemon_name(daemon));
    } else {
        const char *several = ambiguity_of(scenario, name);
        error_set(error, NOWHERE, "%s",
                  several ? several : string_format("there is no host \"%s\"", name));
    }
    if (!found && suggest_completions(scenario, name, DAEMON_BIT(daemon), error)) {
        return false;
    }
    struct suggestion suggestion = {.typed = name};
    const char *example = NULL;
    ARRAY_EACH (other, scenario->hosts) {
        if (host_runs(other, daemon)) {
            suggestion_offer(&suggestion, other->name);
            example = example ? example : other->name;
        }
    }
    if (suggestion.best && !found) {
        error_set_remedy(error, "Did you mean %s?", suggestion.best);
    } else if (example) {
        error_set_remedy(error, "Name a host such as %s.", example);
    }
    return false;
}

bool host_read(struct loader *loader, const struct field *field, size_t *host)
{
    const struct scenario *scenario = loader->scenario;
    const char *name = NULL;
    if (!field_text(field, &name, loader->error)) {
        return false;
    }
    const struct scenario_host *found = scenario_find_host(scenario, name);
    if (!found) {
        const char *several = ambiguity_of(scenario, name);
        error_set(loader->error, field->value->where, "%s",
                  several ? several : string_format("unknown host \"%s\"", name));
        suggest_host(scenario, name, 0, loader->error);
        return false;
    }
    *host = (size_t)(found - scenario->hosts.items);
    return true;
}
