/* The steps of scenario_load, in order, and what they share. For this folder only. */
#pragma once

#include "proto/base/work_limit.h"
#include "sim/input/scenario/field.h"
#include "sim/input/scenario/scenario.h"

enum {
    MOST_HOSTS = WORK_LIMIT(150000, 64)
};

/* The `config_files` and `config` of one entry. Either may be absent. */
struct layer {
    const struct field *files;
    struct source text;
};

struct loader {
    struct scenario *scenario;
    const struct scenario_overrides *overrides;
    struct error *error;
    struct document document;
    struct arena scratch;             /* Freed when loading ends. */
    ARRAY(struct layer) realm_layers; /* One for each realm. */
    ARRAY(struct layer) host_layers;  /* One for each host. */
};

/* scenario.c */
const struct field *top_field(const struct loader *loader, const char *key);
/* Where an error in a flag's value is placed: it prints as `--flag 'value'`. */
struct location flag_location(const char *flag, const char *value);
PRINTF_LIKE(4, 5)
void loader_warn(struct loader *loader, struct location where, const char *remedy,
                 const char *format, ...);
/* For messages. Interned. */
const char *duration_text(vtime_us duration_us);

/* realms.c */
bool realms_load(struct loader *loader);
/* The count of realms if there is none of this name. */
size_t realm_named(const struct scenario *scenario, const char *name);
bool realm_read(struct loader *loader, const struct field *field, size_t *realm);
/* Two different realms. */
bool realm_pair_read(struct loader *loader, const struct field *field, size_t realms[2]);

/* bandwidth.c */
bool bandwidth_read(struct loader *loader, const struct field *field, int64_t *bytes_per_second);

/* hosts.c */
bool hosts_load(struct loader *loader);

/* host_names.c */
/* Appends the names that a pattern such as `exec{01..20}` stands for: at most `room`. */
bool host_pattern_expand(const char *pattern, struct location where, size_t room, word_list *names,
                         struct error *error);
/* Indexes the scenario's newest host, unless its name is taken. */
bool host_index_add_last(struct scenario *scenario, struct error *error);
void host_index_destroy(struct scenario *scenario);
/* Sets a remedy for a wrong name: which of the hosts that run `daemons` may have been meant. */
void suggest_host(const struct scenario *scenario, const char *name, daemon_set daemons,
                  struct error *error);
bool host_read(struct loader *loader, const struct field *field, size_t *host);
/* Offers the hosts that run the daemons and whose names start so. Returns whether there are any. */
bool suggest_completions(const struct scenario *scenario, const char *name, daemon_set daemons,
                         struct error *error);

/* setup.c */
bool setups_load(struct loader *loader);
bool layer_read(struct loader *loader, const struct item *entry, struct layer *layer);
/* Whether the WHERE of a --set is this host's full name, its entry's or its realm's, or is NULL. */
bool scope_covers(const struct scenario *scenario, const char *scope,
                  const struct scenario_host *host);
/* `KNOB=VALUE` from the flag at `where`. */
bool layer_from_flag(struct loader *loader, const char *assignment, struct location where,
                     struct layer *layer);
/* Makes `setup` from `previous` with the layer on top. It needs freeing whatever the result. */
bool setup_change(struct loader *loader, const struct scenario_host *host,
                  const struct host_setup *previous, const struct layer *layer,
                  struct host_setup *setup);
void setup_free(struct host_setup *setup);

/* wiring.c */
bool wiring_check_host(struct loader *loader, const struct scenario_host *host,
                       const struct config *config);
bool wiring_check_pools(struct loader *loader);
/* The address in `knob` of the host's `daemon` that names `wanted`, at time 0; else NULL. */
const char *wiring_address_of(const struct scenario *scenario, const struct scenario_host *host,
                              enum daemon daemon, const char *knob,
                              const struct scenario_host *wanted);

/* events.c */
bool events_load(struct loader *loader);
/* As scenarios spell it: "crash". */
const char *event_kind_name(enum scenario_event_kind kind);

/* A host as the events so far have left it. */
struct host_state {
    const struct host_setup *setup;
    const struct scenario_event *crash; /* NULL while it is up. */
    int reconfig_count;
};

/* One for each host, at time 0. */
struct host_state *host_states_create(struct loader *loader);
void host_states_apply(struct host_state *states, const struct scenario_event *event);

/* batches.c */
bool batches_load(struct loader *loader);

/* batch_times.c */
/* A duration, or two with dots between them. */
bool duration_range_read(const struct field *field, vtime_us *shortest_us, vtime_us *longest_us,
                         struct error *error);
bool runtime_read(const struct field *field, struct scenario_batch *batch, struct error *error);
/* Plans the submissions of the scenario's newest batch. */
bool schedule_read(struct loader *loader, const struct field *entry);

/* running.c */
bool running_read(struct loader *loader, const struct item *entry, struct scenario_batch *batch);
/* How long before time 0 the first of the batch's running jobs may have started. */
vtime_us running_oldest(const struct scenario_batch *batch);
/* For a batch whose jobs have been made. */
bool running_settle(struct loader *loader, struct scenario_batch *batch,
                    const struct submission *jobs);

/* priorities.c */
bool priorities_load(struct loader *loader);

/* notes.c */
bool notes_load(struct loader *loader);

/* submissions.c */
bool submissions_make(struct loader *loader);
