/* A job ad in the making. The first failure is kept and the rest of the work does no harm, so a
 * step need not check each call. */
#pragma once

#include "proto/classad/evaluate.h"
#include "sim/input/submit/description.h"

/* HTCondor's numbers, as in JobUniverse. */
enum universe {
    UNIVERSE_VANILLA = 5,
    UNIVERSE_SCHEDULER = 7,
    UNIVERSE_MPI = 8,
    UNIVERSE_GRID = 9,
    UNIVERSE_JAVA = 10,
    UNIVERSE_PARALLEL = 11,
    UNIVERSE_LOCAL = 12,
    UNIVERSE_VM = 13,
};

enum container_kind {
    CONTAINER_NONE,
    CONTAINER_DOCKER, /* `universe = docker` */
    CONTAINER_ANY,    /* `universe = container`, or an image in the vanilla universe. */
};

typedef ARRAY(struct attribute_cause {
    const struct name *attribute;
    struct setting setting; /* Without its text. */
}) attribute_causes;

struct draft {
    struct description *description;
    const struct submit_request *request;
    struct evaluator *evaluator;
    struct parsed_text *parsed; /* Equal texts share one expression, in all the jobs. */
    struct known_knob *knobs;
    struct error *error;
    bool failed;

    /* Of the cluster, settled by its first job. */
    int32_t cluster;
    enum universe universe;
    enum container_kind container;
    attribute_causes cluster_causes;

    /* Of the queue statement. */
    struct location queue_at;
    ARRAY(struct custom_attribute {
        const struct name *name;
        size_t position; /* Of its macro. */
    }) customs;
    ARRAY(const struct plain_command *) plain_commands;

    /* Of the layer in hand. Later jobs inherit from the first whatever they do not set. */
    bool first;
    int64_t process;
    struct ad *ad;
    attribute_causes causes;
    dependencies *needs;  /* Gathers the live macros that are read; may be NULL. */
    bool needs_process;   /* A decision was made on the value of ProcId. */
    struct arena scratch; /* Emptied with each layer. */
};

void draft_init(struct draft *draft, struct description *description, struct error *error);
void draft_free(struct draft *draft);

void draft_begin_layer(struct draft *draft, const struct ad *parent, dependencies *needs);
/* Returns a new reference: to a layer of what differs from the parent, or to the parent itself. */
const struct ad *draft_end_layer(struct draft *draft);

/* Places the message where `cause` was set. `remedy` may be NULL. */
PRINTF_LIKE(4, 5)
void draft_fail(struct draft *draft, struct setting cause, const char *remedy, const char *format,
                ...);
PRINTF_LIKE(3, 4)
void draft_warn(struct draft *draft, struct setting cause, const char *format, ...);
/* Where warnings go; NULL if no more are wanted. */
struct warnings *draft_warnings(const struct draft *draft);
/* The text lasts as long as the layer is in hand. */
PRINTF_LIKE(2, 3) const char *draft_format(struct draft *draft, const char *format, ...);

/* ---- Commands and knobs ---- */

/* `alias`, which may be NULL, counts only if `name` was never set. */
struct setting draft_command(struct draft *draft, const char *name, const char *alias);
struct setting draft_macro(struct draft *draft, size_t position);
struct setting draft_knob(struct draft *draft, const char *name);
/* `one` if it has a text; else `other`. */
struct setting setting_or(struct setting one, struct setting other);

/* Each evaluates the text as an expression if need be, and fails the draft on any other result. */
bool draft_boolean(struct draft *draft, struct setting setting, bool otherwise);
int64_t draft_integer(struct draft *draft, struct setting setting, int64_t otherwise);
/* The draft keeps the reference. NULL on failure. */
const struct expression *draft_parse(struct draft *draft, struct setting setting);
/* As draft_parse, for a text that was put together from `cause` and other parts. */
const struct expression *draft_parse_joined(struct draft *draft, const char *text,
                                            struct setting cause);

/* ---- Attributes ---- */

void draft_set(struct draft *draft, const char *attribute, struct value value);
void draft_set_default(struct draft *draft, const char *attribute, struct value value);
/* These three note `cause` as the attribute's, and do nothing if it has no text. */
void draft_set_from(struct draft *draft, const char *attribute, struct value value,
                    struct setting cause);
void draft_set_string(struct draft *draft, const char *attribute, struct setting cause);
void draft_set_expression(struct draft *draft, const char *attribute, struct setting cause);
void draft_set_joined(struct draft *draft, const char *attribute, const char *text,
                      struct setting cause);

/* NULL if the job lacks it so far. */
const struct attribute *draft_find(struct draft *draft, const char *attribute);
struct value draft_value(struct draft *draft, const char *attribute);
bool draft_is_true(struct draft *draft, const char *attribute);
/* NULL unless it is a string. The copy lasts as long as the layer is in hand. */
const char *draft_string(struct draft *draft, const char *attribute);
/* The setting, without its text, that last gave the attribute a value; if there is none, a default
 * called `fallback`. */
struct setting draft_cause(const struct draft *draft, const char *attribute, const char *fallback);
