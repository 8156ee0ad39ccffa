/* Puts each line of configuration in the widest place that gives it to its hosts and no others, and
 * that no later layer can undo: the top level, realms, or entries of `hosts`. */
#include "sim/input/scenario/reviser.h"

#include "sim/input/scenario/field.h"

static const char MARK[] = "# Added by flocksim fix:\n";

struct placer {
    struct reviser *reviser;
    index_list first_hosts; /* Of each entry of `hosts`. */
    const struct edit *edit;
    bool is_marked;
    bool *chosen; /* By host: whether the edit is for it. */
};

/* The scenario has loaded, so it has `hosts`. For `realms`, look first. */
static const struct item *section(const struct placer *placer, const char *key)
{
    return field_find(placer->reviser->root, key)->value;
}

/* How many realms have an entry that can take a `config`. */
static size_t realm_entry_count(const struct placer *placer)
{
    const struct field *realms = field_find(placer->reviser->root, "realms");
    return realms && realms->value->kind == ITEM_MAPPING ? realms->value->fields.count : 0;
}

static void choose(struct placer *placer, const struct edit *edit)
{
    placer->edit = edit;
    memset(placer->chosen, 0, placer->reviser->scenario->hosts.count * sizeof *placer->chosen);
    ARRAY_EACH (host, edit->targets) {
        placer->chosen[*host] = true;
    }
}

/* Whether a new entry must start at each host, because an edit is for only part of a range. */
static bool *find_cuts(struct placer *placer)
{
    const struct scenario *scenario = placer->reviser->scenario;
    bool *cuts = arena_allocate(placer->reviser->arena, scenario->hosts.count, sizeof *cuts);
    ARRAY_EACH (edit, placer->reviser->edits) {
        if (edit->kind == EDIT_CONFIG) {
            choose(placer, edit);
            for (size_t host = 1; host < scenario->hosts.count; host++) {
                cuts[host] = cuts[host] || placer->chosen[host] != placer->chosen[host - 1];
            }
        }
    }
    return cuts;
}

/* The hosts are neighbours in an entry with one range. */
static const char *range_name(const struct scenario_host *first, const struct scenario_host *last)
{
    if (first == last) {
        return first->name;
    }
    int head = (int)strcspn(first->pattern, "{");
    const char *tail = strchr(first->pattern, '}') + 1;
    int fixed = head + (int)strlen(tail);
    return string_format("%.*s{%.*s..%.*s}%s", head, first->pattern,
                         (int)strlen(first->name) - fixed, first->name + head,
                         (int)strlen(last->name) - fixed, last->name + head, tail);
}

/* The `name` of an entry for hosts `from` to before `to`. A pattern that has several ranges falls
 * into hosts. */
static const struct item *names_of_part(const struct placer *placer, size_t from, size_t to)
{
    struct arena *arena = placer->reviser->arena;
    const struct scenario_host *hosts = placer->reviser->scenario->hosts.items;
    struct field *names = arena_allocate(arena, to - from, sizeof *names);
    size_t count = 0;
    for (size_t next = from + 1; next <= to; next++) {
        const char *pattern = hosts[from].pattern;
        if (next == to || hosts[next].pattern != pattern ||
            strchr(pattern, '{') != strrchr(pattern, '{')) {
            const char *name = range_name(&hosts[from], &hosts[next - 1]);
            names[count++] =
                (struct field){.key = "", .value = item_of_text(arena, name, STYLE_QUOTED)};
            from = next;
        }
    }
    return count == 1
               ? names[0].value
               : item_with_fields(arena, item_in_brackets(arena, ITEM_LIST), 0, names, count);
}

/* Splits the entry of hosts `from` to before `to`. */
static const struct item *split_entry(struct placer *placer, const struct item *entries,
                                      size_t from, size_t to, const bool *cuts)
{
    struct arena *arena = placer->reviser->arena;
    size_t index = placer->first_hosts.count;
    if (!memchr(cuts + from + 1, true, to - from - 1)) {
        ARRAY_PUSH(placer->first_hosts, from);
        return entries;
    }
    struct field *parts = arena_allocate(arena, to - from, sizeof *parts);
    size_t count = 0;
    for (size_t next = from + 1; next <= to; next++) {
        if (next == to || cuts[next]) {
            parts[count] = entries->fields.items[index];
            parts[count].value =
                item_with_key(arena, parts[count].value, "name", names_of_part(placer, from, next));
            count++;
            ARRAY_PUSH(placer->first_hosts, from);
            from = next;
        }
    }
    return item_with_fields(arena, entries, index, parts, count);
}

static void split_entries(struct placer *placer)
{
    struct reviser *reviser = placer->reviser;
    const struct scenario_host *hosts = reviser->scenario->hosts.items;
    size_t count = reviser->scenario->hosts.count;
    const bool *cuts = find_cuts(placer);
    const struct item *entries = section(placer, "hosts");
    for (size_t from = 0, to = 1; to <= count; to++) {
        if (to == count || hosts[to].entry != hosts[from].entry) {
            entries = split_entry(placer, entries, from, to, cuts);
            from = to;
        }
    }
    reviser->root = item_with_key(reviser->arena, reviser->root, "hosts", entries);
}

static bool may_undo(const struct placer *placer, const struct item *entry)
{
    const char *line = placer->edit->line;
    const char *const signs[] = {name_intern_bytes(line, strcspn(line, " \t="))->text, "use",
                                 "include", "endif"};
    const struct field *config = field_find(entry, "config");
    for (size_t i = 0; config && i < COUNT_OF(signs); i++) {
        if (strcasestr(config->value->text, signs[i])) {
            return true;
        }
    }
    return field_find(entry, "config_files") != NULL;
}

static const struct item *with_line(const struct placer *placer, const struct item *entry)
{
    const struct field *config = field_find(entry, "config");
    const char *old = config ? config->value->text : "";
    struct text text = {0};
    text_append(&text, old);
    while (text.length && text.bytes[text.length - 1] == '\n') {
        text_truncate(&text, text.length - 1);
    }
    text_format(&text, "%s%s%s\n", text.length ? "\n" : "",
                placer->is_marked && !strstr(old, MARK) ? MARK : "", placer->edit->line);
    struct arena *arena = placer->reviser->arena;
    const struct item *block = item_of_text(arena, text_string(&text), STYLE_LITERAL);
    text_free(&text);
    return item_with_key(arena, entry, "config", block);
}

/* Whether the edit is for every host of the realm, and none of their entries could undo it. */
static bool suits_realm(const struct placer *placer, size_t realm)
{
    const struct item *entries = section(placer, "hosts");
    size_t count = 0;
    for (size_t entry = 0; entry < placer->first_hosts.count; entry++) {
        size_t host = placer->first_hosts.items[entry];
        if (placer->reviser->scenario->hosts.items[host].realm != realm) {
            continue;
        }
        if (!placer->chosen[host] || may_undo(placer, entries->fields.items[entry].value)) {
            return false;
        }
        count++;
    }
    return count > 0;
}

static bool suits_top_level(const struct placer *placer)
{
    const char *const later[] = {"realms", "hosts"};
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        const struct field *entries = field_find(placer->reviser->root, later[i]);
        for (size_t entry = 0; entries && entry < entries->value->fields.count; entry++) {
            if (may_undo(placer, entries->value->fields.items[entry].value)) {
                return false;
            }
        }
    }
    return placer->edit->targets.count == placer->reviser->scenario->hosts.count;
}

static void add_to_entry(struct placer *placer, const char *key, size_t index)
{
    struct reviser *reviser = placer->reviser;
    const struct item *entries = section(placer, key);
    entries = item_with_value(reviser->arena, entries, index,
                              with_line(placer, entries->fields.items[index].value));
    reviser->root = item_with_key(reviser->arena, reviser->root, key, entries);
}

static void place_edit(struct placer *placer)
{
    const struct scenario *scenario = placer->reviser->scenario;
    if (suits_top_level(placer)) {
        placer->reviser->root = with_line(placer, placer->reviser->root);
        return;
    }
    bool *done = arena_allocate(placer->reviser->arena, scenario->realms.count, sizeof *done);
    for (size_t realm = 0; realm < realm_entry_count(placer); realm++) {
        done[realm] = suits_realm(placer, realm);
        if (done[realm]) {
            add_to_entry(placer, "realms", realm);
        }
    }
    for (size_t entry = 0; entry < placer->first_hosts.count; entry++) {
        size_t host = placer->first_hosts.items[entry];
        if (placer->chosen[host] && !done[scenario->hosts.items[host].realm]) {
            add_to_entry(placer, "hosts", entry);
        }
    }
}

void revise_configs(struct reviser *reviser)
{
    struct placer placer = {
        .reviser = reviser,
        .chosen = arena_allocate(reviser->arena, reviser->scenario->hosts.count, sizeof(bool))};
    split_entries(&placer);
    for (size_t i = 0; i < reviser->edits.count; i++) {
        if (reviser->edits.items[i].kind == EDIT_CONFIG) {
            choose(&placer, &reviser->edits.items[i]);
            placer.is_marked = i >= reviser->override_count;
            place_edit(&placer);
        }
    }
    ARRAY_FREE(placer.first_hosts);
}
