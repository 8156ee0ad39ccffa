/* The steps of import_pool, in order. For this folder only. */
#pragma once

#include "sim/input/config/config.h"
#include "sim/input/import/survey.h"

/* files.c */

bool read_dump_file(struct survey *survey, const char *path, dump_visitor *visit, void *context);
/* The whole of a file that may be gzipped or `-`. */
bool read_text_file(struct survey *survey, const char *path, struct source *source);
/* Splits `WHERE:PATH`. `*where` is NULL if there is none. */
const char *split_scope(const char *value, const char **where);

/* status_ads.c, slot_ads.c */

bool status_read(struct survey *survey, const char *path);
void slot_read(struct survey *survey, struct status_file *file, struct dump_ad *ad);
void version_count(struct survey *survey, struct dump_ad *ad, size_t weight);

/* shares.c */

bool userprio_read(struct survey *survey, const char *path);
void share_read(struct survey *survey, struct dump_ad *ad, const char *suffix, bool from_userprio);
void shares_settle(struct survey *survey);
void shares_write(struct survey *survey, struct text *out);

/* job_ads.c, job_files.c */

/* Fills in a job whose origin is set, and whose state is that of an ad with no JobStatus. */
bool job_read(struct survey *survey, struct dump_ad *ad, struct job *job);
bool jobs_read_dump(struct survey *survey, const char *path, bool is_history);
int compare_job_ids(const void *left, const void *right);
/* Leaves them sorted by id. */
void jobs_drop_repeats(struct survey *survey);
bool trace_read(struct survey *survey, const char *path);
void submit_files_claim_schedds(struct survey *survey);
bool submit_file_read(struct survey *survey, const char *value);

/* configs.c, config_dumps.c, config_hosts.c, config_knobs.c */

struct config_source {
    const char *where; /* May be NULL. */
    const char *path;
    struct source source; /* Its text is NULL for a folder. */
    bool is_dump;
    bool is_whole;         /* A dump of every knob, not of those that fit a pattern. */
    const char *machine;   /* The one that a dump describes; NULL if `where` says who gets it. */
    struct name_set range; /* The names that `where` stands for, if it has a range. */
    bool is_used;
};

bool configs_read(struct survey *survey);
bool config_source_read(struct survey *survey, struct config_source *source, struct config *config);
/* Takes the next dump off the front of `rest`, less the terminal's text around it. */
bool config_dump_cut(struct survey *survey, struct source *rest, struct config_source *dump);
/* Finds the host that it describes, and adds that host's daemons. */
bool config_dump_identify(struct survey *survey, struct config_source *source);
bool config_applies(const struct config_source *source, const struct host *host);
/* The host's own configuration, from every source that applies. NULL on failure. */
struct config *config_of_host(struct survey *survey, const struct host *host,
                              const struct inspector *inspector);
/* Interned; empty if the knob is unset, or cannot be expanded. */
const char *knob_text(const struct config *config, const char *subsystem, const char *knob);
bool configs_check_used(struct survey *survey);
void configs_free(struct survey *survey);
/* Gives each host the lines, and each schedd and manager the wiring, that its files state. */
bool knobs_take(struct survey *survey);
/* `limits` are the concurrency limits that jobs ask for. */
bool knobs_take_from_files(struct survey *survey, struct host *host, const struct name_set *limits,
                           bool *depends_on_name);

/* machines.c, layout.c, slot_lines.c, attributes.c */

void machines_assemble(struct survey *survey);
void machine_describe(struct survey *survey, struct host *host);
void slot_lines_add(struct survey *survey, const struct slot *slot, line_list *lines);
/* Decides which attributes of slots and jobs the scenario keeps. */
void attributes_choose(struct survey *survey);
bool attribute_is_kept(attribute_table *table, const struct name *name);
void attributes_name_those_in(struct survey *survey, const struct expression *expression);

/* pools.c, schedds.c, managers.c, realms.c */

struct pool *pool_root(struct pool *pool);
/* The pool whose collectors these are, which is made if it is new; NULL if they name none. */
struct pool *pool_at(struct survey *survey, const char *addresses);
/* NULL if no collector has that name. */
struct pool *pool_known_as(const struct survey *survey, const char *host);
struct pool *largest_pool(const struct survey *survey);
struct pool *pool_create(struct survey *survey);
/* `alias` is only another name for `pool`. */
void pool_absorb(struct pool *pool, struct pool *alias);
void pool_list_add(pool_list *list, struct pool *pool);
bool pool_list_has(const pool_list *list, struct pool *pool);
void pools_find(struct survey *survey);
/* Lists the pools that have hosts, gives each its managers, and names every host. */
void pools_list(struct survey *survey);
void schedds_find_homes(struct survey *survey);
void flocking_wire(struct survey *survey);
/* Gives the pool its collectors and negotiators, if it has none yet. */
void managers_appoint(struct survey *survey, struct pool *pool);
/* A new host of the pool, with a name that starts with `label`. */
struct host *invent_host(struct survey *survey, struct pool *pool, const char *label);
/* Puts it on the first collector's host. False if the pool has one already. */
bool pool_add_daemon(struct pool *pool, enum daemon daemon);
void managers_wire(struct survey *survey);
bool realms_assign(struct survey *survey);

/* running.c, description.c, batches.c */

/* Sets the clock, adds a job for each claimed slot whose job no dump lists, and finds room for
 * each job that starts out running. */
void jobs_place(struct survey *survey);
bool job_starts_running(const struct job *job);
void jobs_drop_unplayable(struct survey *survey);
void jobs_describe(struct survey *survey);
/* Returns how long a run must be to show a steady queue; 0 if no queue is kept up. */
int64_t batches_write(struct survey *survey, struct text *out);

/* host_entries.c, scenario_text.c */

/* Writes `config`, `realms` and `hosts`. */
void hosts_write(struct survey *survey, struct text *out);
void scenario_write(struct survey *survey, struct text *out);
