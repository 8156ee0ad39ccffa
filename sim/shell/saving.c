#include "sim/shell/session.h"

#include "sim/input/file/output_file.h"
#include "sim/input/scenario/revision.h"
#include "sim/shell/clock.h"

#include <sys/stat.h>

static const char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? name_intern_bytes(path, (size_t)(slash - path) + 1)->text : ".";
}

static bool replays(const struct session *session, const char *path, const char *text,
                    struct error *error)
{
    struct version version = {.source = {text, {string_intern(path), 1, 1}, folder_of(path)}};
    struct stage *stage = stage_reach((struct place){&version, session_now(session)}, error);
    bool agrees = stage && stage->past.digest == session->stage->past.digest;
    if (stage && !agrees) {
        error_set(error, NOWHERE, "the scenario would not replay this session, so it is not saved");
        error_set_remedy(error, "Has a file that it names been changed meanwhile?");
    }
    stage_destroy(stage);
    return agrees;
}

bool session_save(struct session *session, const char *path, bool may_overwrite,
                  struct error *error)
{
    struct stat existing;
    bool is_ours = false;
    ARRAY_EACH (earlier, session->saved_paths) {
        is_ours = is_ours || strcmp(*earlier, path) == 0;
    }
    if (!may_overwrite && !is_ours && stat(path, &existing) == 0 && S_ISREG(existing.st_mode)) {
        error_set(error, NOWHERE, "%s exists already", path);
        error_set_remedy(error, "Choose another name, or add -force.");
        return false;
    }
    struct output_file *file = output_file_open(path, error);
    vtime_us now_us = session_now(session);
    struct scenario_overrides ending = {.until = now_us ? clock_exact(now_us) : NULL};
    struct revision revision = {session->stage->scenario, &ending, .folder = folder_of(path)};
    struct text text = {0};
    bool saved = file && revision_write(&revision, &text, error) &&
                 replays(session, path, text_string(&text), error);
    if (saved) {
        fputs(text_string(&text), output_file_stream(file));
        saved = output_file_commit(file, error);
    } else {
        output_file_discard(file);
    }
    text_free(&text);
    if (saved) {
        session->saved = session->stage->place.version;
        ARRAY_PUSH(session->saved_paths, string_intern(path));
    }
    return saved;
}
