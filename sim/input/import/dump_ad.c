/* One ad of a dump: gathering its fields, and parsing those that are asked for. */
#include "sim/input/import/dump_reading.h"

#include "proto/classad/parser.h"
#include "proto/classad/unparse.h"
#include "sim/input/file/pasted.h"

#include <jansson.h>
#include <math.h>
#include <strings.h>

enum {
    LARGEST_AD_MIB = 64,
    MOST_ADS = 5000000,
    MOST_NAMES = 2000000,
};
static const double LARGEST_NUMBER = 1e15;

const struct dump_field *dump_find(const struct dump_ad *ad, const struct name *name)
{
    size_t position = name->key < ad->positions.count ? ad->positions.items[name->key] : 0;
    bool found = position < ad->fields.count && ad->fields.items[position].name->key == name->key;
    return found ? &ad->fields.items[position] : NULL;
}

/* Ads mostly list the same names in the same order, so the one that followed last time is tried. */
static const struct name *intern_name(struct dump_reading *reading, struct span name)
{
    while (reading->successors.count <= reading->last_key) {
        ARRAY_PUSH(reading->successors, NULL);
    }
    const struct name **next = &reading->successors.items[reading->last_key];
    if (!*next || strncmp((*next)->text, name.start, name.length) != 0 ||
        (*next)->text[name.length]) {
        *next = name_intern_bytes(name.start, name.length);
    }
    reading->last_key = (*next)->key;
    return *next;
}

void reading_add_field(struct dump_reading *reading, struct span name, struct span text, int line)
{
    struct dump_ad *ad = &reading->ad;
    struct dump_field field = {intern_name(reading, name),
                               arena_copy_bytes(&ad->scratch, text.start, text.length), line};
    if (!ad->fields.count) {
        ad->where = (struct location){reading->stream->where.file, line, 0};
    }
    const struct dump_field *earlier = dump_find(ad, field.name);
    if (earlier) {
        ad->fields.items[earlier - ad->fields.items] = field;
        return;
    }
    while (ad->positions.count <= field.name->key) {
        ARRAY_PUSH(ad->positions, SIZE_MAX);
    }
    if (ad->positions.items[field.name->key] == SIZE_MAX && ++reading->name_count > MOST_NAMES) {
        stream_fail(reading->stream, ad->where, NULL,
                    "this file has more than the limit of %d attribute names", MOST_NAMES);
    }
    ad->positions.items[field.name->key] = ad->fields.count;
    ARRAY_PUSH(ad->fields, field);
}

void reading_end_ad(struct dump_reading *reading, enum string_syntax syntax)
{
    struct dump_ad *ad = &reading->ad;
    if (!ad->fields.count) {
        return;
    }
    if (!reading->ad_count || ad->fields.count < reading->fewest_fields) {
        reading->fewest_fields = ad->fields.count;
    }
    if (++reading->ad_count > MOST_ADS) {
        stream_fail(reading->stream, ad->where, "Dump fewer, with -constraint or -limit.",
                    "this file has more than the limit of %d ads", MOST_ADS);
    }
    ad->syntax = syntax;
    if (!reading->stream->failed) {
        reading->visit(reading->context, ad);
    }
    ad->fields.count = 0;
    arena_reset(&ad->scratch);
    reading->consumed_at_ad = reading->stream->consumed;
}

bool reading_goes_on(struct dump_reading *reading)
{
    struct stream *stream = reading->stream;
    if (stream->consumed - reading->consumed_at_ad > (uint64_t)LARGEST_AD_MIB << 20) {
        stream_fail(stream, stream->where, NULL, "no ad has ended within the limit of %d MiB",
                    LARGEST_AD_MIB);
    }
    return !stream->failed;
}

void append_field_name(const char *name, struct text *out)
{
    text_append_character(out, '\'');
    for (; *name; name++) {
        text_append(out, *name == '\'' || *name == '\\' ? "\\" : "");
        text_append_character(out, *name);
    }
    text_append(out, "' = ");
}

static struct location place_of(const struct dump_ad *ad, const struct dump_field *field)
{
    return (struct location){ad->where.file, field->line, 0};
}

static bool parse_field(struct dump_ad *ad, const struct dump_field *field, struct term *root)
{
    struct parse parse = {field->text, ad->syntax, NOWHERE, .storage = &ad->scratch};
    struct error mistake;
    if (!parse_terms(&parse, &mistake)) {
        const struct pasted_thing *pasted =
            pasted_thing_in(field->text, strlen(field->text), PASTED_SURELY);
        return stream_fail(ad->stream, place_of(ad, field),
                           pasted ? pasted->remedy : mistake.remedy, "%.60s: %s", field->name->text,
                           mistake.message);
    }
    *root = parse.root;
    return true;
}

static void check_encoding(struct dump_ad *ad, const struct dump_field *field, const char *text)
{
    json_t *checked = json_string(text);
    if (!checked) {
        stream_fail_encoding(ad->stream, place_of(ad, field));
    }
    json_decref(checked);
}

void dump_unparse(struct dump_ad *ad, const struct dump_field *field, struct text *out)
{
    struct term root = {0};
    if (parse_field(ad, field, &root)) {
        term_unparse(&root, STYLE_DAEMON, out);
        check_encoding(ad, field, text_string(out));
    }
}

struct value dump_value(struct dump_ad *ad, const struct name *name)
{
    const struct dump_field *field = dump_find(ad, name);
    if (!field) {
        return UNDEFINED_VALUE;
    }
    char *end = NULL;
    double number = strtod(field->text, &end);
    if (end > field->text && !*end && isfinite(number)) {
        return REAL_VALUE(number);
    }
    struct term root = {0};
    if (!parse_field(ad, field, &root) || root.kind != TERM_LITERAL) {
        return UNDEFINED_VALUE;
    }
    if (root.literal.type == VALUE_STRING) {
        check_encoding(ad, field, root.literal.string);
    }
    return root.literal;
}

double dump_number(struct dump_ad *ad, const struct name *name, double otherwise)
{
    double number = value_to_real(dump_value(ad, name), NAN);
    return isnan(number) ? otherwise : fmax(-LARGEST_NUMBER, fmin(number, LARGEST_NUMBER));
}

void dump_refuse_text(struct dump_ad *ad, const struct name *name)
{
    if (dump_value(ad, name).type == VALUE_STRING) {
        stream_fail(ad->stream, place_of(ad, dump_find(ad, name)),
                    "Give the ads as HTCondor prints them.",
                    "%s is in quotes, so it is text and not a number", name->text);
    }
}

const char *dump_string(struct dump_ad *ad, const struct name *name)
{
    const char *string = value_to_string(dump_value(ad, name), "");
    return *string ? string : NULL;
}

bool dump_is_true(struct dump_ad *ad, const struct name *name)
{
    struct value value = dump_value(ad, name);
    return value_is_true(value) || strcasecmp(value_to_string(value, ""), "true") == 0;
}
