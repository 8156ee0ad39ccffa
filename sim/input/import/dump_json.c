/* -json, a list of objects, and -jsonl, an object on each line. Jansson is given one at a time. */
#include "sim/input/import/dump_reading.h"

#include <inttypes.h>
#include <jansson.h>

static const char EXPRESSION_START[] = "/Expr(";
static const char EXPRESSION_END[] = ")/";

struct json_reading {
    struct dump_reading *reading;
    bool in_list;
    bool ended;
    struct text object;
    struct location object_start;
    size_t depth; /* Of braces. */
    bool in_string;
    bool after_backslash;
    struct text value;
};

static void append_string(const char *string, struct text *out)
{
    size_t length = strlen(string);
    size_t start = strlen(EXPRESSION_START);
    size_t end = strlen(EXPRESSION_END);
    if (length >= start + end && strncmp(string, EXPRESSION_START, start) == 0 &&
        strcmp(string + length - end, EXPRESSION_END) == 0) {
        text_append_bytes(out, string + start, length - start - end);
        return;
    }
    text_append_character(out, '"');
    while (*string) {
        size_t plain = strcspn(string, "\"\\");
        text_append_bytes(out, string, plain);
        string += plain;
        if (*string) {
            text_append_character(out, '\\');
            text_append_character(out, *string++);
        }
    }
    text_append_character(out, '"');
}

static void append_value(json_t *value, struct text *out);

static void append_collection(json_t *collection, struct text *out)
{
    text_append(out, json_is_array(collection) ? "{" : "[");
    for (size_t i = 0; i < json_array_size(collection); i++) {
        text_append(out, i ? "," : "");
        append_value(json_array_get(collection, i), out);
    }
    const char *name = NULL;
    json_t *member = NULL;
    json_object_foreach (collection, name, member) {
        append_field_name(name, out);
        append_value(member, out);
        text_append(out, ";");
    }
    text_append(out, json_is_array(collection) ? "}" : "]");
}

static void append_value(json_t *value, struct text *out)
{
    if (json_is_string(value)) {
        append_string(json_string_value(value), out);
    } else if (json_is_integer(value)) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRId64, (int64_t)json_integer_value(value));
        text_append(out, digits);
    } else if (json_is_real(value)) {
        text_format(out, "%.16E", json_real_value(value));
    } else if (json_is_boolean(value)) {
        text_append(out, json_is_true(value) ? "true" : "false");
    } else if (json_is_null(value)) {
        text_append(out, "undefined");
    } else {
        append_collection(value, out);
    }
}

static void refuse_object(struct json_reading *json, const json_error_t *mistake)
{
    struct stream *stream = json->reading->stream;
    struct location where = json->object_start;
    where.line += mistake->line > 0 && where.line < INT32_MAX / 2 ? mistake->line - 1 : 0;
    if (json_error_code(mistake) == json_error_invalid_utf8) {
        stream_fail_encoding(stream, where);
    } else {
        stream_fail(stream, where, "Dump it again, with -long, -json or -xml but not -long:new.",
                    "this is not JSON: %s", mistake->text);
    }
}

static void read_object(struct json_reading *json)
{
    json_error_t mistake;
    json_t *object = json_loadb(json->object.bytes, json->object.length, 0, &mistake);
    if (!object) {
        refuse_object(json, &mistake);
        return;
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value) {
        text_truncate(&json->value, 0);
        append_value(value, &json->value);
        reading_add_field(json->reading, span_of(name),
                          (struct span){text_string(&json->value), json->value.length},
                          json->object_start.line);
    }
    json_decref(object);
    reading_end_ad(json->reading, STRINGS_ESCAPED);
}

/* Takes bytes up to the brace that closes the object, and returns how many. */
static size_t gather_object(struct json_reading *json, struct span chunk)
{
    size_t length = 0;
    while (length < chunk.length && json->depth) {
        char character = chunk.start[length++];
        if (json->after_backslash) {
            json->after_backslash = false;
        } else if (character == '"') {
            json->in_string = !json->in_string;
        } else if (json->in_string) {
            json->after_backslash = character == '\\';
        } else {
            json->depth += (size_t)((character == '{') - (character == '}'));
        }
    }
    text_append_bytes(&json->object, chunk.start, length);
    if (!json->depth) {
        read_object(json);
        json->ended = !json->in_list;
    }
    return length;
}

static void read_between_objects(struct json_reading *json, char character)
{
    struct stream *stream = json->reading->stream;
    if (character == '{') {
        text_truncate(&json->object, 0);
        text_append_character(&json->object, character);
        json->object_start = stream->where;
        json->depth = 1;
    } else if (character == '[' && !json->in_list) {
        json->in_list = true;
    } else if (character == ']') {
        json->ended = true;
    } else if (character != ',' && !is_blank(character)) {
        stream_fail(stream, stream->where,
                    "Dump it again, with -long, -json or -xml but not -long:new.",
                    "expected the `{` that starts an ad in JSON");
    }
}

void read_json_document(struct dump_reading *reading)
{
    struct stream *stream = reading->stream;
    struct json_reading json = {.reading = reading};
    while (!json.ended && reading_goes_on(reading)) {
        struct span chunk = stream_peek(stream, json.depth ? DUMP_CHUNK_BYTES : 1);
        if (!chunk.length) {
            stream_fail(stream, stream->where, "Dump or copy it again.",
                        "the JSON is cut off before its last `%c`", json.depth ? '}' : ']');
        } else if (json.depth) {
            stream_skip(stream, gather_object(&json, chunk));
        } else {
            read_between_objects(&json, *chunk.start);
            stream_skip(stream, 1);
        }
    }
    text_free(&json.object);
    text_free(&json.value);
}
