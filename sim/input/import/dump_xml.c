/* -xml: each <c> in <classads> is an ad, and each <a> in it is turned back into an expression. */
#include "sim/input/import/dump_reading.h"

#include <expat.h>

enum {
    AD_DEPTH = 2,
    ATTRIBUTE_DEPTH = 3,
};

/* What stands around an element's content in the ClassAd language. */
static const struct element {
    const char *name;
    const char *before;
    const char *after;
    bool has_text;
} ELEMENTS[] = {
    {"a", "", ";", false},
    {"i", "", "", true},
    {"s", "\"", "\"", true},
    {"b", "", "", false},
    {"r", "", "", true},
    {"e", "", "", true},
    {"un", "undefined", "", false},
    {"er", "error", "", false},
    {"l", "{", "}", false},
    {"c", "[", "]", false},
    {"at", "absTime(\"", "\")", true},
    {"rt", "relTime(\"", "\")", true},
    {"classads", "", "", false},
};

struct xml_reading {
    struct dump_reading *reading;
    XML_Parser parser;
    const struct element *open[DUMP_DEEPEST_VALUE + 1];
    size_t depth;
    bool ended;
    struct text name;
    struct text value;
    int line;
    bool after_backslash;
};

static void refuse(struct xml_reading *xml, const char *problem, const char *name)
{
    struct stream *stream = xml->reading->stream;
    stream_fail(stream, stream->where, "Give what HTCondor's tools print with -xml.", "%s%.40s",
                problem, name);
    XML_StopParser(xml->parser, XML_FALSE);
}

static const char *attribute_named(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

static const struct element *element_at(size_t depth, const char *name)
{
    static const char *const OUTER[] = {"classads", "c", "a"};
    if (depth < COUNT_OF(OUTER) && strcmp(name, OUTER[depth]) != 0) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(ELEMENTS); i++) {
        if (*name == *ELEMENTS[i].name && strcmp(name, ELEMENTS[i].name) == 0) {
            return &ELEMENTS[i];
        }
    }
    return NULL;
}

static void start_value(struct xml_reading *xml, const char *name, const char **attributes)
{
    struct text *value = &xml->value;
    bool in_list = strcmp(xml->open[xml->depth - 1]->name, "l") == 0;
    text_append(value, in_list && value->bytes[value->length - 1] != '{' ? "," : "");
    text_append(value, xml->open[xml->depth]->before);
    if (strcmp(name, "a") == 0) {
        append_field_name(attribute_named(attributes, "n"), value);
    } else if (strcmp(name, "b") == 0) {
        text_append(value, *attribute_named(attributes, "v") == 't' ? "true" : "false");
    }
    xml->after_backslash = false;
}

static void start_element(void *context, const char *name, const char **attributes)
{
    struct xml_reading *xml = context;
    const struct element *element = element_at(xml->depth, name);
    if (xml->depth == DUMP_DEEPEST_VALUE) {
        refuse(xml,
               string_format(
                   "a value is nested more deeply than the limit of %d levels, at the element ",
                   DUMP_DEEPEST_VALUE),
               name);
    } else if (!element) {
        refuse(xml, "no list of ads has, in this place, the element ", name);
    } else if (!xml->reading->stream->failed) {
        xml->open[++xml->depth] = element;
        if (xml->depth > ATTRIBUTE_DEPTH) {
            start_value(xml, name, attributes);
        } else if (xml->depth == ATTRIBUTE_DEPTH) {
            text_truncate(&xml->name, 0);
            text_truncate(&xml->value, 0);
            text_append(&xml->name, attribute_named(attributes, "n"));
            xml->line = xml->reading->stream->where.line;
        }
    }
}

static void end_element(void *context, const char *name)
{
    (void)name;
    struct xml_reading *xml = context;
    if (xml->reading->stream->failed) {
        return;
    }
    if (xml->depth > ATTRIBUTE_DEPTH) {
        text_append(&xml->value, xml->after_backslash ? "\\" : "");
        text_append(&xml->value, xml->open[xml->depth]->after);
        xml->after_backslash = false;
    } else if (xml->depth == ATTRIBUTE_DEPTH) {
        reading_add_field(xml->reading, span_of(text_string(&xml->name)),
                          span_of(text_string(&xml->value)), xml->line);
    } else if (xml->depth == AD_DEPTH) {
        reading_end_ad(xml->reading, STRINGS_ESCAPED);
    }
    xml->ended = --xml->depth == 0;
}

/* A string comes with all of its escapes but those of quotes. */
static void take_text(void *context, const char *text, int length)
{
    struct xml_reading *xml = context;
    if (xml->depth <= ATTRIBUTE_DEPTH || !xml->open[xml->depth]->has_text) {
        return;
    }
    if (*xml->open[xml->depth]->name != 's') {
        text_append_bytes(&xml->value, text, (size_t)length);
        return;
    }
    int copied = 0;
    for (int i = 0; i < length; i++) {
        if (text[i] == '"' && !xml->after_backslash) {
            text_append_bytes(&xml->value, text + copied, (size_t)(i - copied));
            text_append_character(&xml->value, '\\');
            copied = i;
        }
        xml->after_backslash = text[i] == '\\' && !xml->after_backslash;
    }
    text_append_bytes(&xml->value, text + copied, (size_t)(length - copied));
}

/* No tool declares entities, and a few could stand for gigabytes. */
static void start_doctype(void *context, const char *name, const char *system_id,
                          const char *public_id, int has_declarations)
{
    (void)system_id;
    (void)public_id;
    if (has_declarations) {
        refuse(context, "declarations are not read, such as these of ", name);
    }
}

static void refuse_malformed(struct xml_reading *xml)
{
    struct stream *stream = xml->reading->stream;
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    stream_fail(stream, stream->where,
                code == XML_ERROR_INVALID_TOKEN ? "If it has accents, save the file as UTF-8."
                                                : "Dump or copy it again.",
                "this is not XML: %s", XML_ErrorString(code));
}

void read_xml_document(struct dump_reading *reading)
{
    struct stream *stream = reading->stream;
    struct xml_reading xml = {.reading = reading, .parser = XML_ParserCreate(NULL)};
    if (!xml.parser) {
        memory_exhausted();
    }
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, start_element, end_element);
    XML_SetCharacterDataHandler(xml.parser, take_text);
    XML_SetStartDoctypeDeclHandler(xml.parser, start_doctype);
    struct span first = stream_peek(stream, DUMP_CHUNK_BYTES);
    stream_skip(stream, (size_t)(span_trim(first).start - first.start));
    while (!xml.ended && reading_goes_on(reading)) {
        struct span chunk = stream_peek(stream, DUMP_CHUNK_BYTES);
        if (XML_Parse(xml.parser, chunk.start, (int)chunk.length, !chunk.length) == XML_STATUS_OK) {
            stream_skip(stream, chunk.length);
        } else if (!chunk.length) {
            stream_fail(stream, stream->where, "Dump or copy it again.",
                        "the XML is cut off before </classads>");
        } else {
            refuse_malformed(&xml);
        }
    }
    XML_ParserFree(xml.parser);
    text_free(&xml.name);
    text_free(&xml.value);
}
