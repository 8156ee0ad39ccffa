#include "sim/shell/amendment.h"

#include "sim/input/scenario/field.h"
#include "sim/shell/clock.h"

/* The engine takes a scenario's own events first among those of one instant, so an action at the
 * instant of something already shown would come before it. */
static vtime_us first_free_moment(const struct stage *stage)
{
    vtime_us taken_us = vtime_later(stage->past.last_us, stage->place.version->at_us);
    return whole_milliseconds_up(vtime_later(stage->place.now_us, taken_us + 1));
}

bool amendment_begin(struct amendment *amendment, struct session *session, struct error *error)
{
    const struct stage *stage = session->stage;
    *amendment = (struct amendment){.session = session, .at_us = first_free_moment(stage)};
    if (!document_parse(&amendment->document, &stage->place.version->source, &amendment->arena,
                        error)) {
        arena_free(&amendment->arena);
        return false;
    }
    amendment->root = amendment->document.root;
    if (amendment->at_us > stage->scenario->until_us) {
        amendment->root = entry_with(amendment, amendment->root, "until",
                                     clock_exact(amendment->at_us + HOUR_US), STYLE_PLAIN);
    }
    return true;
}

const struct item *entry_with(struct amendment *amendment, const struct item *entry,
                              const char *key, const char *text, enum text_style style)
{
    return item_with_key(&amendment->arena, entry, key,
                         item_of_text(&amendment->arena, text, style));
}

const struct item *amendment_entry(struct amendment *amendment)
{
    return entry_with(amendment, item_in_brackets(&amendment->arena, ITEM_MAPPING), "at",
                      clock_exact(amendment->at_us), STYLE_PLAIN);
}

void amendment_append(struct amendment *amendment, const char *key,
                      const struct item *const *entries, size_t count)
{
    static const struct item NONE = {.kind = ITEM_LIST, .text = ""};
    const struct field *old = field_find(amendment->root, key);
    const struct item *list = old && old->value->fields.count ? old->value : &NONE;
    struct field *fields = arena_allocate(&amendment->arena, count, sizeof *fields);
    for (size_t i = 0; i < count; i++) {
        fields[i] = (struct field){.key = "", .value = entries[i]};
    }
    list = item_with_fields(&amendment->arena, list, list->fields.count, fields, count);
    amendment->root = item_with_key(&amendment->arena, amendment->root, key, list);
}

void amendment_drop_event(struct amendment *amendment, const struct scenario_event *event)
{
    const struct item *list = field_find(amendment->root, "events")->value;
    for (size_t i = 0; i < list->fields.count; i++) {
        const struct field *entry = &list->fields.items[i];
        if (entry->where.line == event->where.line && entry->where.column == event->where.column) {
            amendment->root = item_with_key(&amendment->arena, amendment->root, "events",
                                            item_with_fields(&amendment->arena, list, i, entry, 0));
            return;
        }
    }
}

/* Submissions of one moment are made a little apart, so a new one may have to wait its turn. */
static vtime_us when_done(const struct stage *before, const struct scenario *after, vtime_us at_us)
{
    vtime_us free_us = 0;
    ARRAY_EACH (submission, after->submissions) {
        vtime_us made_us = vtime_later(submission->at_us, free_us);
        if (submission->batch >= before->scenario->batches.count) {
            return made_us;
        }
        if (!after->batches.items[submission->batch].running.count) {
            free_us = made_us + after->timing.costs_us[COST_SUBMIT];
        }
    }
    return at_us;
}

struct digest_check {
    const struct stage *stage;
    vtime_us until_us;
    uint64_t digest;
};

static void keep_digest(void *context, const struct observation *seen)
{
    struct digest_check *check = context;
    if (seen->at_us <= check->until_us) {
        check->digest = check->stage->past.digest;
    }
}

static bool play_amended(struct amendment *amendment, struct stage *stage, struct error *error)
{
    const struct stage *before = amendment->session->stage;
    stage->place.now_us = when_done(before, stage->scenario, amendment->at_us);
    struct digest_check check = {stage, vtime_earlier(before->place.now_us, amendment->at_us - 1),
                                 0};
    return stage_play(stage, &(struct observer){keep_digest, &check}, error) &&
           (check.digest == before->past.digest ||
            FAIL(error, NOWHERE, "that would change what has already happened, so it is not done"));
}

bool amendment_conclude(struct amendment *amendment, const char *action, struct error *error)
{
    struct session *session = amendment->session;
    const struct version *earlier = session->stage->place.version;
    struct version version = {earlier, amendment->at_us, action, earlier->source};
    version.source.start.file = CHANGED_SCENARIO;
    struct text text = {0};
    struct stage *stage = NULL;
    if (document_rewrite(&amendment->document, amendment->root, &text)) {
        stage = stage_load(
            (struct place){session_add_version(session, version, text_string(&text)), 0}, error);
    } else {
        error_set(error, NOWHERE, "a scenario can hold only text in UTF-8");
    }
    bool done = stage && play_amended(amendment, stage, error);
    if (done) {
        session_enter(session, stage);
    } else {
        stage_destroy(stage);
        /* The user has never seen that text. */
        if (error->where.file && strcmp(error->where.file, CHANGED_SCENARIO) == 0) {
            error->where = NOWHERE;
        }
    }
    text_free(&text);
    arena_free(&amendment->arena);
    return done;
}
