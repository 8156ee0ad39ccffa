/* The ads that HTCondor's tools print with -long, -json, -jsonl or -xml, one at a time. A value is
 * parsed only when it is asked for, since most of a dump says nothing about placement. */
#pragma once

#include "proto/base/arena.h"
#include "proto/classad/lexer.h"
#include "sim/input/import/stream.h"

struct dump_field {
    const struct name *name;
    const char *text; /* A ClassAd expression, in the ad's syntax. */
    int line;
};

/* Lent to a visitor, with all that is taken from it. */
struct dump_ad {
    ARRAY(struct dump_field) fields; /* Each name once. */
    enum string_syntax syntax;
    struct location where;
    struct stream *stream;   /* A visitor refuses the ad with stream_fail. */
    ARRAY(size_t) positions; /* By a name's key: its place in `fields`, if it has one. */
    struct arena scratch;
};

typedef void dump_visitor(void *context, struct dump_ad *ad);

/* Finds the form by itself, and passes over banners and shell prompts. An empty stream has no ads;
 * one with text but no dump is refused. */
bool dump_read(struct stream *stream, dump_visitor *visit, void *context,
               struct warnings *warnings);

/* NULL if the ad lacks it. */
const struct dump_field *dump_find(const struct dump_ad *ad, const struct name *name);
/* Appends the field as -long prints it, whatever form it came in. A mistake fails the stream. */
void dump_unparse(struct dump_ad *ad, const struct dump_field *field, struct text *out);
/* Undefined unless the attribute is a literal. A mistake fails the stream. */
struct value dump_value(struct dump_ad *ad, const struct name *name);

/* Held within 1e15 either way, so that it is safe to convert and to add. */
double dump_number(struct dump_ad *ad, const struct name *name, double otherwise);
/* Fails the stream if the attribute, which should be a number, is a string. */
void dump_refuse_text(struct dump_ad *ad, const struct name *name);
/* NULL unless it is a string with something in it. */
const char *dump_string(struct dump_ad *ad, const struct name *name);
/* Also takes the string "true", as some daemons print it. */
bool dump_is_true(struct dump_ad *ad, const struct name *name);

/* Whether `condor_config_val -dump` or `-summary` starts with this line. */
bool is_config_heading(struct span line);
