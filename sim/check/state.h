/* What a check has gathered, and its steps. For this folder only. */
#pragma once

#include "proto/classad/evaluate.h"
#include "sim/check/check.h"
#include "sim/check/vocabulary.h"

#define EVERY_DAEMON (DAEMON_BIT(DAEMON_COUNT) - 1)

/* One host's configuration, at time 0 or after a reconfig. */
struct site {
    const struct host_setup *setup;
    daemon_set daemons;    /* All of them, if files alone do not say which run. */
    struct location where; /* Of the host, in a scenario. */
};

/* A setting that is a ClassAd expression. */
struct formula {
    const char *name;
    const struct expression *expression; /* Lasts as long as the process. */
    enum side my;
    enum side target;
    bool is_custom_attribute;
    bool is_read;                     /* By a daemon of the host on which it expands to this. */
    const struct source *description; /* NULL for a knob. */
    /* The macros that it is made of, unexpanded, its own first. */
    ARRAY(struct piece {
        const char *text;
        struct location where;
    }) pieces;
};

struct assignment {
    const char *name;
    struct location where;
    bool is_command;    /* Of a submit description. */
    bool keeps_default; /* It sets a knob to the value that it has anyway. */
};

struct undefined_use {
    const char *macro;
    struct assignment holder;
    bool matters; /* A daemon or a job depends on it, on a host that lacks the macro. */
};

struct slot_sample {
    const struct scenario_host *host;
    const struct ad *ad;
    bool is_first; /* Of its machine. */
};

struct job_sample {
    const struct scenario_batch *batch; /* NULL without a scenario. */
    const struct source *description;
    const struct ad *ad;
};

/* What is known of the ads of slots, or of jobs. */
struct population {
    struct name_set attributes;
    bool is_complete; /* Nothing unseen can add an attribute. */
};

struct check {
    const struct scenario *scenario; /* NULL when files are checked alone. */
    bool lacks_files;                /* Some configuration could not be read. */
    bool machines_change;            /* A startd is reconfigured after time 0. */
    struct evaluator *evaluator;
    finding_list *findings;
    struct name_set done; /* See check_first_time. */

    ARRAY(struct site) sites;
    ARRAY(struct assignment) assignments;
    struct name_set lines;          /* Each line of configuration that some host reads... */
    ARRAY(daemon_set) line_readers; /* ...and the daemons of those hosts. */
    struct name_set unsure_lines;   /* Their values depend on something that we lack. */
    struct name_set defined;        /* Macros, on any host. */
    struct name_set referenced;     /* By $() in another macro, or as an advertised attribute. */
    struct name_set mentioned;      /* By any word of a value, or by a condition. */
    ARRAY(struct undefined_use) undefined;
    ARRAY(struct formula) formulas;

    ARRAY(struct slot_sample) slots; /* As they are at time 0. */
    ARRAY(struct job_sample) jobs;   /* A few of each kind. */
    struct population populations[SIDE_OTHER];
    struct name_set padded_values; /* `Name=value`, for each that has blanks at either end. */
};

/* check.c */
struct inspector check_begin(struct check *check, finding_list *findings);
void check_refusal(void *context, const struct error *refusal);
/* Submitting stops at a value that an undefined macro or a misspelling has spoilt. That is a
 * finding with a cause, not unreadable input. Looks at the undefined macros from `first_use` on. */
bool check_explain_failure(struct check *check, const struct error *failure, size_t first_use);
void check_judge(struct check *check);
void check_end(struct check *check);

/* findings.c */

/* Whether no earlier call made the same text: thousands of hosts share one line. */
PRINTF_LIKE(2, 3) bool check_first_time(struct check *check, const char *format, ...);
/* Interned `file:line`. */
const char *check_line_key(struct location where);
/* Each drops a repeat. */
void check_add(struct check *check, const char *code, const struct error *problem);
PRINTF_LIKE(5, 6)
void check_report(struct check *check, const char *code, struct location where, const char *remedy,
                  const char *format, ...);
void check_add_warnings(struct check *check, const struct warnings *warnings);
void check_sort_findings(struct check *check);

/* macros.c */
void check_gather_site(struct check *check, const struct site *site);
void check_gather_commands(struct check *check, const struct source *description,
                           const struct macro_scope *scope);

/* samples.c */
/* Plays the scenario up to time 0. */
bool check_gather_slots(struct check *check, struct warnings *warnings, struct error *error);
void check_gather_jobs(struct check *check, struct job_sample kind,
                       const struct submission *submission);
void check_note_value(struct check *check, const char *name, struct value value);
/* Whether the slot has a plain value of this name, and keeps it whatever runs there. */
bool check_is_fixed(const struct ad *slot, const struct name *name);
/* An idle partitionable slot, for when there are no real ones. The caller releases it. */
const struct ad *check_imagine_machine(int64_t cpus);

/* names.c */
void check_undefined_macros(struct check *check);
/* Reports a misspelt request_ command, and returns whether it is one. */
bool check_request(struct check *check, const struct assignment *assignment);
void check_assignments(struct check *check);

/* formulas.c */
/* Where the first of its pieces that holds the text was set. */
struct location formula_place(const struct formula *formula, const char *text);
void check_formulas(struct check *check);

/* attributes.c */
void check_attributes(struct check *check, const struct formula *formula);

/* rank.c */
void check_ranks(struct check *check);

/* pool.c */
/* Where the daemon's knob was set; failing that, the fallback. */
struct location site_place(const struct site *site, enum daemon daemon, const char *knob,
                           struct location fallback);
/* Whether the machine reports to the collector that the daemon asks. */
bool site_serves(const struct site *site, enum daemon daemon, const struct scenario_host *machine);
void check_flocking(struct check *check);
void check_offline_order(struct check *check, const struct site *site);

/* defrag.c */
void check_defrag(struct check *check, const struct site *site);
