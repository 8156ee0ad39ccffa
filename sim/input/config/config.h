/* One host's HTCondor configuration: its files, read in order, over HTCondor's defaults. */
#pragma once

#include "nodes/knob/daemon.h"
#include "proto/classad/ad.h"
#include "sim/input/config/inspector.h"

struct config;

/* `environment` and `warnings` may be NULL; both must outlive the configuration. The seed drives
 * $RANDOM_CHOICE and $RANDOM_INTEGER. Cheap: a large scenario makes one for each of its hosts. */
struct config *config_create(const struct environment *environment, uint64_t seed,
                             struct warnings *warnings);
struct config *config_copy(const struct config *config);
void config_destroy(struct config *config);

/* Each daemon reads the files for itself, and `if $(IsSchedd)` or a prefix can tell them apart.
 * Mistakes are reported at once as `subsystem` would meet them ("TOOL" unless this is called), and
 * for any other when its values are asked for. Call this before anything is read. */
void config_set_subsystem(struct config *config, const char *subsystem);

/* Likewise before anything is read. The inspector may be NULL, and must outlive the configuration.
 */
void config_set_inspector(struct config *config, const struct inspector *inspector);
const struct inspector *config_inspector(const struct config *config);

/* Sets what HTCondor would detect, such as FULL_HOSTNAME, OPSYS or DETECTED_MEMORY. */
void config_set_fact(struct config *config, const char *knob, const char *value);
/* Reads statements on top of what is already set. */
bool config_read(struct config *config, const struct source *source, struct error *error);
/* Reads a file, or the files of a folder in config.d order. `folder` and `named_at` are as for
 * source_read. */
bool config_read_path(struct config *config, const char *folder, const char *path,
                      struct location named_at, struct error *error);
/* Reads what LOCAL_CONFIG_DIR and LOCAL_CONFIG_FILE name, as HTCondor does after its main file.
 * A later call reads only what they have come to name since. */
bool config_read_local(struct config *config, struct error *error);

enum origin_kind {
    ORIGIN_UNSET,
    ORIGIN_DEFAULT, /* HTCondor's own. */
    ORIGIN_FACT,
    ORIGIN_FILE,
};

struct origin {
    enum origin_kind kind;
    struct location where; /* ORIGIN_FILE: where the value starts, or the `use` line behind it. */
    const char *template;  /* Interned `CATEGORY:Name` if that is a `use` line; else NULL. */
};

/* Appends the knob's expanded value for `subsystem` (such as "SCHEDD"; may be NULL): nothing if it
 * is unset or empty. Fails only if expansion does. */
bool config_value(const struct config *config, const char *subsystem, const char *knob,
                  struct text *value, struct error *error);
struct origin config_origin(const struct config *config, const char *subsystem, const char *knob);
/* The value before expansion, which lasts until the configuration changes; NULL if unset. */
const char *config_raw_value(const struct config *config, const char *subsystem, const char *knob);

/* Lends `visit` all the macros as `subsystem` looks them up. */
void config_visit(const struct config *config, const char *subsystem,
                  void (*visit)(void *context, const struct macro_scope *scope), void *context);

/* What `daemon` sees, as a new ad of strings for nodes/knob/settings.h: every knob that was set,
 * and every default that it reads and that depends on one, expanded. Refuses a value that the
 * daemon could not use, at the place where it was set, and warns of each unmodelled knob that would
 * change placement. Returns NULL on failure. */
const struct ad *config_settings(const struct config *config, enum daemon daemon,
                                 struct error *error);
