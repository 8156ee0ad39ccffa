/* What the readers of the three forms share. */
#pragma once

#include "sim/input/import/dump.h"

enum {
    DUMP_CHUNK_BYTES = 1 << 14,
    DUMP_DEEPEST_VALUE = 100,
};

struct dump_reading {
    struct stream *stream;
    dump_visitor *visit;
    void *context;
    struct warnings *warnings;
    struct dump_ad ad;
    size_t ad_count;
    size_t name_count;
    ARRAY(const struct name *) successors; /* By a name's key: the name that last came after it. */
    uint32_t last_key;
    size_t fewest_fields;    /* Of the ads so far. */
    uint64_t consumed_at_ad; /* When the last ad ended. */
};

/* A name that comes again replaces the earlier value, as in HTCondor. */
void reading_add_field(struct dump_reading *reading, struct span name, struct span text, int line);
/* Lends the fields gathered so far to the visitor, and forgets them. */
void reading_end_ad(struct dump_reading *reading, enum string_syntax syntax);
/* False once the stream has failed, as it does when too much goes by without an ad's end. */
bool reading_goes_on(struct dump_reading *reading);
/* Appends a name inside a nested ad, with the sign that follows it. */
void append_field_name(const char *name, struct text *out);

/* Each reads one document, which starts on the stream's next line. */
void read_json_document(struct dump_reading *reading);
void read_xml_document(struct dump_reading *reading);
