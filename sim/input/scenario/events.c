/* Faults and reconfigs, from `events` and from --event, checked in the order of their times. */
#include "sim/input/scenario/loader.h"

#include <strings.h>

enum {
    MOST_EVENTS = 100000,
    MOST_RECONFIGS = 500, /* Of one host: each keeps a copy of all that came before. */
    KIND_COUNT = EVENT_HEAL + 1,
};

static const char *const KINDS[KIND_COUNT] = {
    [EVENT_CRASH] = "crash",         [EVENT_START] = "start", [EVENT_RECONFIG] = "reconfig",
    [EVENT_PARTITION] = "partition", [EVENT_HEAL] = "heal",
};

static const struct shape EVENT = {
    .noun = "an event",
    .example = "- {at: 10m, crash: cm.example}",
    .required = "at",
    .optional = "crash start reconfig partition heal config config_files",
};

static const char FLAG_FORMS[] = "Write '10m crash HOST', '10m start HOST', '10m partition A B', "
                                 "'10m heal A B' or '10m reconfig HOST KNOB=VALUE'.";

struct planned_event {
    struct scenario_event event;
    struct layer layer;
    size_t order;
};

const char *event_kind_name(enum scenario_event_kind kind)
{
    return KINDS[kind];
}

static bool is_about_link(enum scenario_event_kind kind)
{
    return kind == EVENT_PARTITION || kind == EVENT_HEAL;
}

static bool read_subject(struct loader *loader, const struct field *subject,
                         struct scenario_event *event)
{
    return is_about_link(event->kind) ? realm_pair_read(loader, subject, event->realms)
                                      : host_read(loader, subject, &event->host);
}

static const struct field *find_subject(struct loader *loader, const struct field *entry,
                                        enum scenario_event_kind *kind)
{
    const struct field *subject = NULL;
    for (size_t i = 0; i < KIND_COUNT; i++) {
        const struct field *field = field_find(entry->value, KINDS[i]);
        if (field && subject) {
            error_set(loader->error, field->where, "an event cannot be both a %s and a %s",
                      KINDS[*kind], KINDS[i]);
            error_set_remedy(loader->error, "Make two events of it. They may have the same time.");
            return NULL;
        }
        if (field) {
            subject = field;
            *kind = (enum scenario_event_kind)i;
        }
    }
    if (!subject) {
        error_set(loader->error, entry->where, "the event does not say what happens");
        error_set_remedy(loader->error, "Add one of crash, start, reconfig, partition and heal.");
    }
    return subject;
}

static bool read_entry(struct loader *loader, const struct field *entry,
                       struct planned_event *planned)
{
    struct scenario_event *event = &planned->event;
    event->where = entry->where;
    if (!shape_check(&EVENT, entry, loader->error)) {
        return false;
    }
    const struct field *subject = find_subject(loader, entry, &event->kind);
    if (!subject || !field_duration(field_find(entry->value, "at"), &event->at_us, loader->error) ||
        !read_subject(loader, subject, event) ||
        !layer_read(loader, entry->value, &planned->layer)) {
        return false;
    }
    bool has_config = planned->layer.files || planned->layer.text.text;
    if (event->kind == EVENT_RECONFIG) {
        return has_config || REFUSE(loader->error, entry->where, "Add the lines that change.",
                                    "a reconfig needs \"config\" or \"config_files\"");
    }
    return !has_config || REFUSE(loader->error, entry->where, "Move it to a reconfig of its own.",
                                 "a %s takes no configuration", KINDS[event->kind]);
}

/* Empty at the end of the text. */
static const char *take_word(const char **cursor)
{
    const char *word = *cursor + strspn(*cursor, " \t");
    *cursor = word + strcspn(word, " \t");
    return name_intern_bytes(word, (size_t)(*cursor - word))->text;
}

/* The time may be several words, as in `1h 30 min`: it runs up to the one that names a kind. */
static bool take_time_and_kind(struct loader *loader, const char **cursor,
                               struct scenario_event *event)
{
    const char *start = *cursor;
    while (**cursor) {
        size_t time_length = (size_t)(*cursor - start);
        const char *word = take_word(cursor);
        for (size_t i = 0; time_length && i < KIND_COUNT; i++) {
            if (strcasecmp(word, KINDS[i]) == 0) {
                event->kind = (enum scenario_event_kind)i;
                return duration_parse(name_intern_bytes(start, time_length)->text, event->where,
                                      &event->at_us, loader->error);
            }
        }
    }
    return REFUSE(loader->error, event->where, FLAG_FORMS, "expected a time and a kind of event");
}

static bool read_flag(struct loader *loader, const char *text, struct planned_event *planned)
{
    struct scenario_event *event = &planned->event;
    event->where = flag_location("--event", text);
    if (!take_time_and_kind(loader, &text, event)) {
        return false;
    }
    const char *kind = KINDS[event->kind];
    struct field names[2];
    struct item pair = {.kind = ITEM_LIST, .fields = {names, 2}};
    bool about_link = is_about_link(event->kind);
    bool complete = true;
    for (size_t i = 0; i < (about_link ? 2 : 1); i++) {
        names[i] = *field_make(&loader->scratch, kind, take_word(&text), event->where);
        complete = complete && names[i].value->text[0];
    }
    if (!complete || (event->kind != EVENT_RECONFIG && take_word(&text)[0])) {
        return REFUSE(loader->error, event->where, FLAG_FORMS, "a %s takes %s", kind,
                      about_link ? "two realms" : "one host");
    }
    return read_subject(loader,
                        about_link ? &(struct field){kind, event->where, .value = &pair} : names,
                        event) &&
           (event->kind != EVENT_RECONFIG ||
            layer_from_flag(loader, text, event->where, &planned->layer));
}

static int compare_planned(const void *left, const void *right)
{
    const struct planned_event *one = left;
    const struct planned_event *other = right;
    int by_time = COMPARE(one->event.at_us, other->event.at_us);
    return by_time ? by_time : COMPARE(one->order, other->order);
}

struct host_state *host_states_create(struct loader *loader)
{
    const struct scenario *scenario = loader->scenario;
    struct host_state *states =
        arena_allocate(&loader->scratch, scenario->hosts.count, sizeof *states);
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        states[i].setup = &scenario->hosts.items[i].setup;
    }
    return states;
}

void host_states_apply(struct host_state *states, const struct scenario_event *event)
{
    if (event->kind == EVENT_RECONFIG) {
        states[event->host].setup = &event->setup;
        states[event->host].reconfig_count++;
    } else if (!is_about_link(event->kind)) {
        states[event->host].crash = event->kind == EVENT_CRASH ? event : NULL;
    }
}

static bool play_on_host(struct loader *loader, struct scenario_event *event,
                         const struct layer *layer, const struct host_state *state)
{
    const struct scenario_host *host = &loader->scenario->hosts.items[event->host];
    if (event->kind == EVENT_RECONFIG) {
        if (state->reconfig_count == MOST_RECONFIGS) {
            return FAIL(loader->error, event->where, "%s may have at most %d reconfigs", host->name,
                        MOST_RECONFIGS);
        }
        return setup_change(loader, host, state->setup, layer, &event->setup);
    }
    if (event->kind == EVENT_CRASH && state->crash) {
        return REFUSE(loader->error, event->where, "Start it again in between.",
                      "%s cannot crash at %s: it is already down, since %s", host->name,
                      duration_text(event->at_us), duration_text(state->crash->at_us));
    }
    return event->kind == EVENT_CRASH || state->crash ||
           REFUSE(loader->error, event->where, "Every host is up at time 0. Crash it first.",
                  "%s cannot start at %s: it is already up", host->name,
                  duration_text(event->at_us));
}

/* `cut` has a flag for each pair of realms. */
static bool play_on_link(struct loader *loader, const struct scenario_event *event, bool *cut)
{
    const struct scenario *scenario = loader->scenario;
    size_t there = event->realms[0] * scenario->realms.count + event->realms[1];
    size_t back = event->realms[1] * scenario->realms.count + event->realms[0];
    bool cuts = event->kind == EVENT_PARTITION;
    if (cut[there] == cuts) {
        return REFUSE(loader->error, event->where,
                      cuts ? "Heal the link in between." : "A heal ends an earlier partition.",
                      "at %s, %s and %s are %s partitioned", duration_text(event->at_us),
                      scenario->realms.items[event->realms[0]],
                      scenario->realms.items[event->realms[1]], cuts ? "already" : "not");
    }
    cut[there] = cut[back] = cuts;
    return true;
}

static bool play_through(struct loader *loader, const struct planned_event *plan, size_t count)
{
    struct scenario *scenario = loader->scenario;
    for (size_t i = 0; i < count; i++) { /* First, since the states will point into the array. */
        ARRAY_PUSH(scenario->events, plan[i].event);
    }
    struct host_state *states = host_states_create(loader);
    bool *cut = arena_allocate(&loader->scratch, scenario->realms.count * scenario->realms.count,
                               sizeof *cut);
    bool warned = false;
    for (size_t i = 0; i < count; i++) {
        struct scenario_event *event = &scenario->events.items[i];
        bool possible = is_about_link(event->kind)
                            ? play_on_link(loader, event, cut)
                            : play_on_host(loader, event, &plan[i].layer, &states[event->host]);
        if (!possible) {
            return false;
        }
        host_states_apply(states, event);
        if (event->at_us > scenario->until_us && !warned) {
            loader_warn(loader, event->where, "To see it, raise `until`.",
                        "the run ends at %s, before this %s at %s",
                        duration_text(scenario->until_us), KINDS[event->kind],
                        duration_text(event->at_us));
            warned = true;
        }
    }
    return true;
}

bool events_load(struct loader *loader)
{
    const word_list *flags = &loader->overrides->events;
    const struct item *entries = NULL;
    if (!field_list(top_field(loader, "events"), &entries, loader->error)) {
        return false;
    }
    if (entries->fields.count > MOST_EVENTS) {
        return FAIL(loader->error, entries->fields.items[MOST_EVENTS].where,
                    "a scenario may have at most %d events", MOST_EVENTS);
    }
    size_t count = entries->fields.count + flags->count;
    struct planned_event *plan = arena_allocate(&loader->scratch, count, sizeof *plan);
    for (size_t i = 0; i < count; i++) {
        plan[i].order = i;
        bool read = i < entries->fields.count
                        ? read_entry(loader, &entries->fields.items[i], &plan[i])
                        : read_flag(loader, flags->items[i - entries->fields.count], &plan[i]);
        if (!read) {
            return false;
        }
    }
    qsort(plan, count, sizeof *plan, compare_planned);
    return play_through(loader, plan, count);
}
