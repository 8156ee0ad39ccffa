/* A configuration is a list of steps, and the views that they lead to. */
#include "sim/input/config/view.h"

#include "sim/input/file/lookup.h"

#include <strings.h>

struct config *config_create(const struct environment *environment, uint64_t seed,
                             struct warnings *warnings)
{
    struct config *config = memory_allocate(1, sizeof *config);
    *config = (struct config){.environment = environment,
                              .seed = seed,
                              .warnings = warnings,
                              .first = {.subsystem = NAME("TOOL")->text, .random = {seed}},
                              .others = memory_allocate(1, sizeof *config->others)};
    return config;
}

struct config *config_copy(const struct config *config)
{
    struct config *copy = memory_allocate(1, sizeof *copy);
    *copy = *config;
    copy->others = memory_allocate(1, sizeof *copy->others);
    memset(&copy->steps, 0, sizeof copy->steps);
    ARRAY_EACH (step, config->steps) {
        ARRAY_PUSH(copy->steps, *step);
    }
    copy->first.local_files = (word_list){0};
    ARRAY_EACH (file, config->first.local_files) {
        ARRAY_PUSH(copy->first.local_files, *file);
    }
    macro_table_copy(&copy->first.table, &config->first.table);
    return copy;
}

static void forget_other_views(struct config *config)
{
    ARRAY_EACH (view, *config->others) {
        view_free(*view);
        free(*view);
    }
    ARRAY_FREE(*config->others);
}

void config_destroy(struct config *config)
{
    if (!config) {
        return;
    }
    forget_other_views(config);
    free(config->others);
    view_free(&config->first);
    ARRAY_FREE(config->steps);
    free(config);
}

void config_set_subsystem(struct config *config, const char *subsystem)
{
    config->first.subsystem = string_intern(subsystem);
}

void config_set_inspector(struct config *config, const struct inspector *inspector)
{
    config->inspector = inspector;
}

const struct inspector *config_inspector(const struct config *config)
{
    return config->inspector;
}

bool config_take_step(struct config *config, struct step step, struct error *error)
{
    forget_other_views(config);
    ARRAY_PUSH(config->steps, step);
    return view_take_step(config, &config->first, &step, &config->divided, error);
}

bool config_read(struct config *config, const struct source *source, struct error *error)
{
    struct step step = {.kind = STEP_SOURCE, .source = *source};
    step.source.text = string_intern(source->text);
    step.source.folder = source->folder ? string_intern(source->folder) : NULL;
    return config_take_step(config, step, error);
}

bool config_read_local(struct config *config, struct error *error)
{
    return config_take_step(config, (struct step){.kind = STEP_LOCAL}, error);
}

static bool read_file(struct config *config, const char *path, struct location named_at,
                      bool is_main, struct error *error)
{
    struct arena arena = {0};
    struct source source;
    bool fine = source_read(&source, &arena, NULL, path, named_at, error);
    const char *root = fine && is_main ? lookup_real_path(source.folder) : NULL;
    if (root) {
        config_set_fact(config, "CONFIG_ROOT", root);
    }
    fine = fine && config_read(config, &source, error);
    arena_free(&arena);
    return fine;
}

bool config_read_path(struct config *config, const char *folder, const char *path,
                      struct location named_at, struct error *error)
{
    path = source_resolve_path(folder, path);
    if (lookup_kind(path) != PATH_FOLDER) {
        bool is_main = !macro_find_name(&config->first.table, NAME("CONFIG_ROOT"));
        return read_file(config, path, named_at, is_main, error);
    }
    struct lens lens;
    lens_set(&lens, config, &config->first, config->first.subsystem);
    word_list files = {0};
    bool fine = list_config_folder(&lens, path, named_at, &files, error);
    for (size_t index = 0; fine && index < files.count; index++) {
        fine = read_file(config, files.items[index], named_at, false, error);
    }
    ARRAY_FREE(files);
    return fine;
}

static struct view *replay(const struct config *config, const char *subsystem, struct error *error)
{
    struct view *view = memory_allocate(1, sizeof *view);
    *view = (struct view){.subsystem = string_intern(subsystem), .random = {config->seed}};
    bool fine = true;
    bool divided = true;
    for (size_t index = 0; fine && index < config->steps.count; index++) {
        fine = view_take_step(config, view, &config->steps.items[index], &divided, error);
    }
    if (!fine || !view_finish(config, view, error)) {
        view_free(view);
        free(view);
        return NULL;
    }
    ARRAY_PUSH(*config->others, view);
    return view;
}

static const struct view *view_for(const struct config *config, const char *subsystem,
                                   struct error *error)
{
    if (!config->divided) {
        return &config->first;
    }
    ARRAY_EACH (view, *config->others) {
        if (strcasecmp((*view)->subsystem, subsystem) == 0) {
            return *view;
        }
    }
    if (strcasecmp(config->first.subsystem, subsystem) == 0 &&
        !view_needs_finishing(&config->first)) {
        return &config->first;
    }
    return replay(config, subsystem, error);
}

bool config_focus(const struct config *config, const char *subsystem, struct lens *lens,
                  struct error *error)
{
    subsystem = subsystem ? subsystem : config->first.subsystem;
    const struct view *view = view_for(config, subsystem, error);
    lens_set(lens, config, view ? view : &config->first, subsystem);
    return view != NULL;
}

bool config_value(const struct config *config, const char *subsystem, const char *knob,
                  struct text *value, struct error *error)
{
    struct lens lens;
    return config_focus(config, subsystem, &lens, error) && lens_value(&lens, knob, value, error);
}

const char *config_raw_value(const struct config *config, const char *subsystem, const char *knob)
{
    struct lens lens;
    struct error left_to_config_value;
    config_focus(config, subsystem, &lens, &left_to_config_value);
    return macro_lookup(&lens.scope, knob);
}

void config_visit(const struct config *config, const char *subsystem,
                  void (*visit)(void *context, const struct macro_scope *scope), void *context)
{
    struct lens lens;
    struct error left_to_config_value;
    config_focus(config, subsystem, &lens, &left_to_config_value);
    visit(context, &lens.scope);
}

struct origin config_origin(const struct config *config, const char *subsystem, const char *knob)
{
    struct lens lens;
    struct error left_to_config_value;
    config_focus(config, subsystem, &lens, &left_to_config_value);
    const struct name *name = name_intern(knob);
    const struct macro *macro = macro_definition(&lens.scope, name);
    if (macro && !macro->detected) {
        return (struct origin){
            .kind = ORIGIN_FILE, .where = macro->where, .template = macro->template};
    }
    if (macro || lens.scope.fixed(&lens.scope, name)) {
        return (struct origin){.kind = ORIGIN_FACT};
    }
    return (struct origin){.kind = macro_lookup(&lens.scope, knob) ? ORIGIN_DEFAULT : ORIGIN_UNSET};
}
