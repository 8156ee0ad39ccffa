/* The inside of a configuration, shared by this folder's files. */
#pragma once

#include "proto/base/word_list.h"
#include "sim/input/config/config.h"
#include "sim/input/macro/statements.h"

/* The macros as one subsystem has read them. */
struct view {
    const char *subsystem; /* Interned. */
    struct macro_table table;
    const char *local_folders; /* LOCAL_CONFIG_DIR when it was last followed. */
    word_list local_files;     /* Those of LOCAL_CONFIG_FILE that have been read. */
    struct random random;
};

/* Something that was done to a configuration, kept so that it can be done again for another
 * subsystem. Its strings are interned. */
struct step {
    enum {
        STEP_FACT,
        STEP_SOURCE,
        STEP_LOCAL,
    } kind;
    const char *knob; /* Of a fact, whose value is the source's text. */
    struct source source;
};

typedef ARRAY(struct view *) view_list;

struct config {
    const struct environment *environment;
    uint64_t seed;
    struct warnings *warnings;
    const struct inspector *inspector;
    ARRAY(struct step) steps;
    struct view first; /* Kept up to date step by step. It serves every subsystem unless... */
    bool divided;      /* ...what was read depends on who reads it. */
    view_list *others; /* Then these are made on demand, even for a const configuration. */
    /* Facts that HTCondor detects afresh after reading, so that no file can change them. */
    const char *full_hostname;
    const char *hostname;
    const char *detected_cpus;
};

/* A view, as one subsystem looks macros up in it. It points into itself, so it must not move. */
struct lens {
    struct macro_scope scope;
    const struct config *config;
    const struct name *own_test; /* Such as IsSchedd; NULL if the subsystem has none. */
    struct random random;
    size_t effort_spent;
};

/* config.c */

/* Takes a step in the first view, and remembers it. */
bool config_take_step(struct config *config, struct step step, struct error *error);
/* Sets the lens on the view that serves `subsystem`, which may be NULL. On failure it is set
 * on the first view. */
bool config_focus(const struct config *config, const char *subsystem, struct lens *lens,
                  struct error *error);

/* lens.c */

void lens_set(struct lens *lens, const struct config *config, const struct view *view,
              const char *subsystem);
/* Whether the name's value says which subsystem is reading. */
bool names_the_reader(const struct name *name);
/* Appends `text`, expanded as the value of `knob`. */
bool lens_expand(struct lens *lens, const struct name *knob, const char *text, struct text *value,
                 struct error *error);
bool lens_value(struct lens *lens, const char *knob, struct text *value, struct error *error);
/* Where the knob was set; nowhere if no file set it. */
struct location lens_place(const struct lens *lens, const struct name *knob);

/* view.c */

/* One step of one view. */
struct view_reading {
    const struct config *config;
    struct view *view;
    struct macro_uses uses;
    struct lens lens;
    struct statement_reader reader;
    struct error *error;
};

/* Sets `*divided` if the outcome may be different for another subsystem. */
bool view_take_step(const struct config *config, struct view *view, const struct step *step,
                    bool *divided, struct error *error);
/* Follows the AUTO_USE_ knobs, which HTCondor does when everything has been read. */
bool view_finish(const struct config *config, struct view *view, struct error *error);
bool view_needs_finishing(const struct view *view);
void view_free(struct view *view);

/* local.c */

/* Appends the paths of the folder's files in config.d order, less the excluded ones. */
bool list_config_folder(struct lens *lens, const char *path, struct location named_at,
                        word_list *files, struct error *error);
bool read_local_sources(struct view_reading *reading);
