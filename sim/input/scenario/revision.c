/* Writes the command line's overrides and the edits of submit descriptions into a scenario. */
#include "sim/input/scenario/loader.h"
#include "sim/input/scenario/reviser.h"

#include <inttypes.h>

static const struct item *plain(const struct reviser *reviser, const char *text)
{
    return item_of_text(reviser->arena, text, STYLE_PLAIN);
}

const char *assignment_spaced(const char *assignment)
{
    const char *name = assignment + strspn(assignment, " \t");
    const char *value = strchr(name, '=') + 1;
    value += strspn(value, " \t");
    return string_format("%.*s =%s%s", (int)strcspn(name, " \t="), name, *value ? " " : "", value);
}

static struct edit knob_edit(const struct scenario *scenario, const char *flag)
{
    const char *colon = memrchr(flag, ':', strcspn(flag, "="));
    const char *scope = colon ? name_intern_bytes(flag, (size_t)(colon - flag))->text : NULL;
    struct edit edit = {.kind = EDIT_CONFIG, .line = assignment_spaced(colon ? colon + 1 : flag)};
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (scope_covers(scenario, scope, &scenario->hosts.items[host])) {
            ARRAY_PUSH(edit.targets, host);
        }
    }
    const struct scenario_host *by_label = scope ? scenario_find_host(scenario, scope) : NULL;
    if (by_label && !edit.targets.count && realm_named(scenario, scope) == scenario->realms.count) {
        ARRAY_PUSH(edit.targets, (size_t)(by_label - scenario->hosts.items));
    }
    return edit;
}

static void gather_edits(struct reviser *reviser, const struct revision *revision)
{
    ARRAY_EACH (flag, revision->overrides->knobs) {
        ARRAY_PUSH(reviser->edits, knob_edit(reviser->scenario, *flag));
    }
    ARRAY_EACH (flag, revision->overrides->commands) {
        struct edit edit = {.kind = EDIT_SUBMIT, .line = assignment_spaced(*flag)};
        for (size_t batch = 0; batch < reviser->scenario->batches.count; batch++) {
            ARRAY_PUSH(edit.targets, batch);
        }
        ARRAY_PUSH(reviser->edits, edit);
    }
    reviser->override_count = reviser->edits.count;
    for (size_t i = 0; i < revision->edit_count; i++) {
        ARRAY_PUSH(reviser->edits, revision->edits[i]);
    }
}

static const char *exact_duration(vtime_us duration_us)
{
    if (duration_us % SECOND_US) {
        return string_format("%.3fms", (double)duration_us / (double)MILLISECOND_US);
    }
    return duration_us % MINUTE_US ? string_format("%" PRId64 "s", duration_us / SECOND_US)
                                   : string_format("%" PRId64 "m", duration_us / MINUTE_US);
}

static const struct item *appended(const struct reviser *reviser, const struct item *list,
                                   const struct item *member)
{
    struct field field = {.key = "", .value = member};
    return item_with_fields(reviser->arena, list, list->fields.count, &field, 1);
}

static const struct item *event_entry(const struct reviser *reviser,
                                      const struct scenario_event *event, const char *flag)
{
    const struct scenario *scenario = reviser->scenario;
    struct arena *arena = reviser->arena;
    const struct item *subject = item_in_brackets(arena, ITEM_LIST);
    if (event->kind == EVENT_PARTITION || event->kind == EVENT_HEAL) {
        for (size_t i = 0; i < COUNT_OF(event->realms); i++) {
            subject = appended(reviser, subject,
                               plain(reviser, scenario->realms.items[event->realms[i]]));
        }
    } else {
        subject = plain(reviser, scenario->hosts.items[event->host].name);
    }
    const struct item *entry = item_with_key(arena, item_in_brackets(arena, ITEM_MAPPING), "at",
                                             plain(reviser, exact_duration(event->at_us)));
    entry = item_with_key(arena, entry, event_kind_name(event->kind), subject);
    if (event->kind != EVENT_RECONFIG) {
        return entry;
    }
    const char *after_kind = strcasestr(flag, "reconfig") + strlen("reconfig");
    const char *host = after_kind + strspn(after_kind, " \t");
    const char *block = string_format("%s\n", assignment_spaced(host + strcspn(host, " \t")));
    return item_with_key(arena, entry, "config", item_of_text(arena, block, STYLE_LITERAL));
}

static void add_event(struct reviser *reviser, const char *flag)
{
    static const struct item NONE = {.kind = ITEM_LIST, .text = ""};
    const struct field *events = field_find(reviser->root, "events");
    const struct item *list = events && events->value->fields.count ? events->value : &NONE;
    ARRAY_EACH (event, reviser->scenario->events) {
        if (event->where.file == flag_location("--event", flag).file) {
            list = appended(reviser, list, event_entry(reviser, event, flag));
            break;
        }
    }
    reviser->root = item_with_key(reviser->arena, reviser->root, "events", list);
}

static const char *with_edit(const struct reviser *reviser, const char *description,
                             const struct edit *edit)
{
    struct text text = {0};
    bool is_placed = edit->replaces != NULL;
    for (char *rest = arena_copy_string(reviser->arena, description), *line = NULL;
         (line = strsep(&rest, "\n")) && (rest || *line);) {
        int indentation = (int)strspn(line, " \t");
        bool is_replaced = edit->replaces && strcmp(line + indentation, edit->replaces) == 0;
        if (is_replaced || (!edit->replaces && line_starts_with(line, "queue"))) {
            text_format(&text, "%.*s%s\n", indentation, line, edit->line);
            is_placed = true;
        }
        if (!is_replaced) {
            text_format(&text, "%s\n", line);
        }
    }
    if (!is_placed) {
        text_format(&text, "%s\n", edit->line);
    }
    const char *copy = arena_copy_string(reviser->arena, text_string(&text));
    text_free(&text);
    return copy;
}

/* A submit file may serve other scenarios too, so it is left alone and its text moves in. */
static const struct item *edited_batch(const struct reviser *reviser, const struct item *entry,
                                       size_t batch, const struct edit *edit)
{
    const struct source *description = &reviser->scenario->batches.items[batch].description;
    const struct field *file = field_find(entry, "submit_file");
    const struct field *old = file ? file : field_find(entry, "submit");
    const char *text =
        file ? statements_moved(reviser, description->text, description->folder) : old->value->text;
    struct field block = *old;
    block.key = file ? string_intern("submit") : old->key;
    block.value = item_of_text(reviser->arena, with_edit(reviser, text, edit), STYLE_LITERAL);
    return item_with_fields(reviser->arena, entry, (size_t)(old - entry->fields.items), &block, 1);
}

static void revise_batches(struct reviser *reviser, const struct edit *edit)
{
    ARRAY_EACH (batch, edit->targets) {
        const struct item *jobs = field_find(reviser->root, "jobs")->value;
        const struct item *entry =
            edited_batch(reviser, jobs->fields.items[*batch].value, *batch, edit);
        reviser->root = item_with_key(reviser->arena, reviser->root, "jobs",
                                      item_with_value(reviser->arena, jobs, *batch, entry));
    }
}

static void revise(struct reviser *reviser, const struct scenario_overrides *overrides)
{
    const char *const clock[][2] = {{"seed", overrides->seed}, {"until", overrides->until}};
    reviser->root = item_moved(reviser, reviser->root);
    for (size_t i = 0; i < COUNT_OF(clock); i++) {
        if (clock[i][1]) {
            reviser->root = item_with_key(reviser->arena, reviser->root, clock[i][0],
                                          plain(reviser, clock[i][1]));
        }
    }
    ARRAY_EACH (flag, overrides->events) {
        add_event(reviser, *flag);
    }
    revise_configs(reviser);
    ARRAY_EACH (edit, reviser->edits) {
        if (edit->kind == EDIT_SUBMIT) {
            revise_batches(reviser, edit);
        }
    }
}

bool revision_write(const struct revision *revision, struct text *out, struct error *error)
{
    struct arena arena = {0};
    struct document document;
    bool written = document_parse(&document, &revision->scenario->source, &arena, error);
    struct reviser reviser = {.scenario = revision->scenario,
                              .folder = revision->folder,
                              .root = document.root,
                              .arena = &arena};
    if (written) {
        gather_edits(&reviser, revision);
        revise(&reviser, revision->overrides);
        written = document_rewrite(&document, reviser.root, out) ||
                  REFUSE(error, NOWHERE, "Save the submit files as UTF-8.",
                         "a flag or a submit file holds text that is not UTF-8, which a scenario "
                         "cannot hold");
    }
    for (size_t i = 0; i < reviser.override_count; i++) {
        ARRAY_FREE(reviser.edits.items[i].targets);
    }
    ARRAY_FREE(reviser.edits);
    arena_free(&arena);
    return written;
}
