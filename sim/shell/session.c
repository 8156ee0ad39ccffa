#include "sim/shell/session.h"

#include "proto/base/random.h"
#include "sim/input/scenario/revision.h"
#include "sim/report/progress.h"
#include "sim/shell/clock.h"

volatile sig_atomic_t session_interrupted;

static uint64_t digest_field(uint64_t digest, const ProtobufCMessage *record,
                             const ProtobufCFieldDescriptor *field)
{
    size_t count = 0;
    const char *values = field_values(record, field, &count);
    size_t size = field_value_size(field);
    for (size_t i = 0; field->type != PROTOBUF_C_TYPE_MESSAGE && i < count; i++) {
        bool is_text = field->type == PROTOBUF_C_TYPE_STRING;
        uint64_t bits = 0;
        const char *text = "";
        memcpy(is_text ? (void *)&text : &bits, values + i * size, size);
        digest = random_derive(digest, text, bits);
    }
    return digest;
}

/* Problems are left out, as they name lines of the text. */
static void remember(void *context, const struct observation *seen)
{
    struct stage *stage = context;
    struct past *past = &stage->past;
    past->last_us = seen->at_us;
    past->completed_jobs += OBSERVED(seen, job_completed) != NULL;
    if (session_interrupted) {
        moment_cut_short(&stage->moment, seen->at_us);
    }
    if (seen->kind == OBSERVED_RECORD && !MAIL_IS(seen->mail, problem)) {
        const ProtobufCMessageDescriptor *type = mail_type(seen->mail);
        past->digest = random_derive(past->digest + seen->host, type->name, (uint64_t)seen->at_us);
        for (size_t i = 0; i < type->n_fields; i++) {
            past->digest = digest_field(past->digest, seen->mail->body, &type->fields[i]);
        }
    }
}

bool stage_play(struct stage *stage, const struct observer *observer, struct error *error)
{
    stage->past = (struct past){.last_us = -VTIME_NEVER};
    struct observer observers[3] = {{remember, stage}, progress_observer()};
    if (observer) {
        observers[2] = *observer;
    }
    progress_begin((struct progress_plan){"shell", 1, stage->place.now_us});
    bool played = moment_play(&stage->moment, stage->scenario, stage->place.now_us, observers,
                              observer ? 3 : 2, error);
    progress_end();
    return played && (!session_interrupted || FAIL(error, NOWHERE, "interrupted; nothing changed"));
}

struct stage *stage_load(struct place place, struct error *error)
{
    struct scenario *scenario = scenario_load_source(&place.version->source, NULL, error);
    struct stage *stage = scenario ? memory_allocate(1, sizeof *stage) : NULL;
    if (stage) {
        *stage = (struct stage){.place = place, .scenario = scenario};
    }
    return stage;
}

void stage_destroy(struct stage *stage)
{
    if (stage) {
        moment_free(&stage->moment);
        scenario_destroy(stage->scenario);
        free(stage);
    }
}

static void replace_stage(struct session *session, struct stage *stage)
{
    stage_destroy(session->stage);
    session->stage = stage;
    ARRAY_EACH (warning, stage->scenario->warnings.list) {
        if (!word_list_contains(&session->warnings_told, warning->message)) {
            ARRAY_PUSH(session->warnings_told, string_intern(warning->message));
            warnings_add(&session->news, warning);
        }
    }
}

void session_enter(struct session *session, struct stage *stage)
{
    if (session->stage) {
        ARRAY_PUSH(session->trail, session->stage->place);
    }
    replace_stage(session, stage);
}

struct stage *stage_reach(struct place place, struct error *error)
{
    struct stage *stage = stage_load(place, error);
    if (stage && !stage_play(stage, NULL, error)) {
        stage_destroy(stage);
        return NULL;
    }
    return stage;
}

bool session_undo(struct session *session, struct error *error)
{
    if (!session->trail.count) {
        return FAIL(error, NOWHERE, "there is nothing to take back");
    }
    struct stage *stage = stage_reach(ARRAY_LAST(session->trail), error);
    if (stage) {
        session->trail.count--;
        replace_stage(session, stage);
    }
    return stage != NULL;
}

struct scenario *session_scenario_so_far(const struct session *session, struct error *error)
{
    struct scenario_overrides ending = {.until = clock_exact(session_now(session))};
    return scenario_load_source(&session->stage->place.version->source, &ending, error);
}

const struct version *session_add_version(struct session *session, struct version version,
                                          const char *text)
{
    struct version *added = arena_allocate(&session->storage, 1, sizeof *added);
    *added = version;
    added->source.text = arena_copy_string(&session->storage, text);
    return added;
}

/* The flags are written into the text, so that nothing else need know of them. */
static const struct version *first_version(struct session *session, const struct scenario *scenario,
                                           const struct scenario_overrides *overrides,
                                           struct error *error)
{
    struct version version = {.at_us = -VTIME_NEVER, .source = scenario->source};
    version.source.folder = string_intern(version.source.folder);
    if (!overrides->seed && !overrides->until && !overrides->knobs.count &&
        !overrides->commands.count && !overrides->events.count) {
        return session_add_version(session, version, scenario->source.text);
    }
    struct revision revision = {scenario, overrides, .folder = version.source.folder};
    struct text text = {0};
    version.source.start.file = CHANGED_SCENARIO;
    const struct version *first = revision_write(&revision, &text, error)
                                      ? session_add_version(session, version, text_string(&text))
                                      : NULL;
    text_free(&text);
    return first;
}

bool session_open(struct session *session, const char *name,
                  const struct scenario_overrides *overrides, struct error *error)
{
    *session = (struct session){0};
    struct scenario *scenario = scenario_load(name, overrides, error);
    session->saved = scenario ? first_version(session, scenario, overrides, error) : NULL;
    scenario_destroy(scenario);
    struct stage *stage =
        session->saved ? stage_reach((struct place){session->saved, 0}, error) : NULL;
    if (stage) {
        session_enter(session, stage);
    }
    return stage != NULL;
}

void session_close(struct session *session)
{
    stage_destroy(session->stage);
    ARRAY_FREE(session->trail);
    ARRAY_FREE(session->saved_paths);
    ARRAY_FREE(session->warnings_told);
    warnings_free(&session->news);
    arena_free(&session->storage);
}
