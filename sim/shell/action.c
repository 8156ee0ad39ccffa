#include "sim/shell/action.h"

#include "nodes/knob/knob.h"
#include "proto/base/spelling.h"
#include "sim/input/scenario/field.h"
#include "sim/input/scenario/revision.h"
#include "sim/report/phrases.h"
#include "sim/shell/amendment.h"
#include "sim/shell/clock.h"
#include "sim/views/directory.h"

#include <strings.h>

static const char *const EVENT_KEYS[] = {[EVENT_CRASH] = "crash",
                                         [EVENT_START] = "start",
                                         [EVENT_PARTITION] = "partition",
                                         [EVENT_HEAL] = "heal"};

static void announce(const struct session *session, FILE *stream)
{
    const struct version *version = session->stage->place.version;
    fprintf(stream, "At %s, %s.\n", clock_shown(version->at_us), printable(version->action));
}

static bool is_of_link(enum scenario_event_kind kind)
{
    return kind == EVENT_PARTITION || kind == EVENT_HEAL;
}

static bool has_same_subject(const struct scenario_event *one, const struct scenario_event *other)
{
    if (one->kind == EVENT_RECONFIG || is_of_link(one->kind) != is_of_link(other->kind)) {
        return false;
    }
    if (!is_of_link(one->kind)) {
        return one->host == other->host;
    }
    return (one->realms[0] == other->realms[0] && one->realms[1] == other->realms[1]) ||
           (one->realms[0] == other->realms[1] && one->realms[1] == other->realms[0]);
}

/* What the scenario plans to do next to the same host or link cannot be done twice. */
static const struct scenario_event *forestalled_by(const struct scenario *scenario,
                                                   const struct scenario_event *action)
{
    ARRAY_EACH (planned, scenario->events) {
        if (planned->at_us > action->at_us && has_same_subject(planned, action)) {
            return planned->kind == action->kind ? planned : NULL;
        }
    }
    return NULL;
}

static bool add_event(struct session *session, struct scenario_event event, const char *action,
                      FILE *stream, struct error *error)
{
    const struct scenario *scenario = session->stage->scenario;
    struct amendment amendment;
    if (!amendment_begin(&amendment, session, error)) {
        return false;
    }
    struct arena *arena = &amendment.arena;
    const struct item *subject = item_in_brackets(arena, ITEM_LIST);
    for (size_t i = 0; is_of_link(event.kind) && i < COUNT_OF(event.realms); i++) {
        struct field realm = {
            .key = "",
            .value = item_of_text(arena, scenario->realms.items[event.realms[i]], STYLE_PLAIN)};
        subject = item_with_fields(arena, subject, i, &realm, 1);
    }
    if (!is_of_link(event.kind)) {
        subject = item_of_text(arena, scenario->hosts.items[event.host].name, STYLE_PLAIN);
    }
    event.at_us = session_now(session);
    const struct scenario_event *planned = forestalled_by(scenario, &event);
    if (planned) {
        amendment_drop_event(&amendment, planned);
        action = string_format("%s, and not at %s as planned", action, clock_shown(planned->at_us));
    }
    const struct item *entry =
        item_with_key(arena, amendment_entry(&amendment), EVENT_KEYS[event.kind], subject);
    amendment_append(&amendment, "events", &entry, 1);
    bool done = amendment_conclude(&amendment, action, error);
    if (done) {
        announce(session, stream);
    }
    return done;
}

bool session_change_host(struct session *session, enum scenario_event_kind kind, const char *host,
                         FILE *stream, struct error *error)
{
    const struct scenario *scenario = session->stage->scenario;
    struct scenario_event event = {.kind = kind};
    return host_chosen(scenario, host, DAEMON_MASTER, &event.host, error) &&
           add_event(session, event,
                     string_format("%s %s", scenario->hosts.items[event.host].name,
                                   kind == EVENT_CRASH ? "crashes" : "starts"),
                     stream, error);
}

static bool realm_chosen(const struct scenario *scenario, const char *name, size_t *realm,
                         struct error *error)
{
    for (*realm = 0; *realm < scenario->realms.count; ++*realm) {
        if (strcasecmp(scenario->realms.items[*realm], name) == 0) {
            return true;
        }
    }
    word_list known = {scenario->realms.items, scenario->realms.count, 0};
    error_set(error, NOWHERE, "there is no realm \"%s\"", name);
    suggest_word(error, name, &known, "realms");
    return false;
}

bool session_change_link(struct session *session, enum scenario_event_kind kind, const char *one,
                         const char *other, FILE *stream, struct error *error)
{
    const struct scenario *scenario = session->stage->scenario;
    struct scenario_event event = {.kind = kind, .realms = {0, 1}};
    if (scenario->realms.count < 2) {
        return FAIL(error, NOWHERE, "the scenario has one realm, so it has no link");
    }
    if (!other && (one || scenario->realms.count > 2)) {
        return FAIL(error, NOWHERE, "%s needs two realms", EVENT_KEYS[kind]);
    }
    return (!other || (realm_chosen(scenario, one, &event.realms[0], error) &&
                       realm_chosen(scenario, other, &event.realms[1], error))) &&
           add_event(session, event,
                     string_format("the link between %s and %s is %s",
                                   scenario->realms.items[event.realms[0]],
                                   scenario->realms.items[event.realms[1]],
                                   kind == EVENT_PARTITION ? "cut" : "healed"),
                     stream, error);
}

/* As with --set: a realm, the name of an entry in `hosts`, or a host; NULL for all. */
static bool hosts_in_scope(const struct scenario *scenario, const char *scope, index_list *hosts,
                           struct error *error)
{
    for (size_t i = 0; i < scenario->hosts.count; i++) {
        const struct scenario_host *host = &scenario->hosts.items[i];
        if (!scope || strcasecmp(scope, host->pattern) == 0 ||
            strcasecmp(scope, scenario->realms.items[host->realm]) == 0) {
            ARRAY_PUSH(*hosts, i);
        }
    }
    size_t host = 0;
    if (!hosts->count && host_chosen(scenario, scope, DAEMON_MASTER, &host, error)) {
        ARRAY_PUSH(*hosts, host);
    }
    return hosts->count > 0;
}

/* Anything may be a macro of the user's own, so only a near miss is worth a warning. */
static void warn_if_misspelt(struct session *session, const char *line)
{
    const struct name *name = name_intern_bytes(line, strcspn(line, " "));
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    struct suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < count && !knob_describe(name); i++) {
        suggestion_offer(&suggestion, knobs[i].name);
    }
    if (suggestion.best) {
        warnings_format(&session->news, NOWHERE, "HTCondor has no knob %s; did you mean %s?",
                        name->text, suggestion.best);
    }
}

bool is_assignment(const char *text)
{
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t=");
    return length && text[length + strspn(text + length, " \t")] == '=';
}

bool session_set(struct session *session, const char *assignment, FILE *stream, struct error *error)
{
    const struct scenario *scenario = session->stage->scenario;
    const char *colon = memrchr(assignment, ':', strcspn(assignment, "="));
    const char *scope =
        colon ? name_intern_bytes(assignment, (size_t)(colon - assignment))->text : NULL;
    assignment = colon ? colon + 1 : assignment;
    if (!is_assignment(assignment)) {
        return REFUSE(error, NOWHERE, "For example: set NEGOTIATOR_DEPTH_FIRST = true",
                      "set needs [WHERE:]KNOB=VALUE");
    }
    index_list hosts = {0};
    struct amendment amendment;
    bool done = hosts_in_scope(scenario, scope, &hosts, error) &&
                amendment_begin(&amendment, session, error);
    if (done) {
        const char *line = assignment_spaced(assignment);
        const struct item **entries =
            arena_allocate(&amendment.arena, hosts.count, sizeof *entries);
        const char *name = NULL;
        for (size_t i = 0; i < hosts.count; i++) {
            name = scenario->hosts.items[hosts.items[i]].name;
            entries[i] =
                entry_with(&amendment, amendment_entry(&amendment), "reconfig", name, STYLE_PLAIN);
            entries[i] = entry_with(&amendment, entries[i], "config", line, STYLE_QUOTED);
        }
        amendment_append(&amendment, "events", entries, hosts.count);
        done = amendment_conclude(&amendment,
                                  string_format("%s reconfigured with %s",
                                                hosts.count == 1
                                                    ? string_format("%s is", name)
                                                    : string_format("%zu hosts are", hosts.count),
                                                line),
                                  error);
        if (done) {
            announce(session, stream);
            warn_if_misspelt(session, line);
        }
    }
    ARRAY_FREE(hosts);
    return done;
}
