/* Whole ads in the three forms that HTCondor's tools print, and read back with -ads. */
#include "sim/views/view.h"

#include "proto/classad/unparse.h"
#include "sim/report/json.h"

#include <math.h>
#include <strings.h>

struct writer {
    FILE *stream;
    struct text raw; /* Scratch, like `safe`. */
    struct text safe;
};

static void write_printable(struct writer *writer, const char *text)
{
    text_truncate(&writer->safe, 0);
    text_append_printable(&writer->safe, text);
    fputs(text_string(&writer->safe), writer->stream);
}

static struct term term_of(const struct attribute *attribute)
{
    return attribute->expression ? attribute->expression->root : term_literal(attribute->value);
}

/* Valid until the next. */
static const char *term_text(struct writer *writer, const struct term *term,
                             enum unparse_style style)
{
    text_truncate(&writer->raw, 0);
    term_unparse(term, style, &writer->raw);
    return text_string(&writer->raw);
}

static void write_long(struct writer *writer, const attribute_list *attributes)
{
    ARRAY_EACH (attribute, *attributes) {
        text_truncate(&writer->raw, 0);
        text_format(&writer->raw, "%s = ", (*attribute)->name->text);
        attribute_unparse(*attribute, &writer->raw);
        write_printable(writer, text_string(&writer->raw));
        fputc('\n', writer->stream);
    }
    fputc('\n', writer->stream);
}

/* HTCondor marks an expression with escaped slashes, which a JSON library would not write. */
static void write_json_expression(struct writer *writer, const struct term *term)
{
    char *quoted = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&quoted, &length);
    if (!memory) {
        memory_exhausted();
    }
    json_write_compact(json_text(term_text(writer, term, STYLE_STRING)), memory);
    fclose(memory);
    fprintf(writer->stream, "\"\\/Expr(%.*s)\\/\"", (int)length - 2, quoted + 1);
    free(quoted);
}

static void write_json_term(struct writer *writer, const struct term *term, int depth)
{
    enum value_type type = term->kind == TERM_LITERAL ? term->literal.type : VALUE_ERROR;
    if (term->kind == TERM_LIST || term->kind == TERM_RECORD) {
        fputc(term->kind == TERM_LIST ? '[' : '{', writer->stream);
        for (uint32_t i = 0; i < term->count; i++) {
            fprintf(writer->stream, "%s\n%*s", i ? "," : "", 2 * depth + 2, "");
            write_json_term(writer, &term->children[i], depth + 1);
        }
        fprintf(writer->stream, "\n%*s%c", 2 * depth, "", term->kind == TERM_LIST ? ']' : '}');
    } else if (term->kind == TERM_FIELD) {
        json_write_compact(json_text(term->name->text), writer->stream);
        fputs(": ", writer->stream);
        write_json_term(writer, term->children, depth);
    } else if (type == VALUE_STRING) {
        json_write_compact(json_text(term->literal.string), writer->stream);
    } else if (type == VALUE_UNDEFINED) {
        fputs("null", writer->stream);
    } else if (type == VALUE_BOOLEAN || type == VALUE_INTEGER ||
               (type == VALUE_REAL && isfinite(term->literal.real))) {
        fputs(term_text(writer, term, STYLE_DAEMON), writer->stream);
    } else {
        write_json_expression(writer, term);
    }
}

static void write_json(struct writer *writer, const attribute_list *attributes)
{
    fputc('{', writer->stream);
    ARRAY_EACH (attribute, *attributes) {
        fputs(attribute == attributes->items ? "\n  " : ",\n  ", writer->stream);
        json_write_compact(json_text((*attribute)->name->text), writer->stream);
        fputs(": ", writer->stream);
        struct term term = term_of(*attribute);
        write_json_term(writer, &term, 1);
    }
    fputs("\n}\n", writer->stream);
}

static void write_xml_text(struct writer *writer, const char *text, bool in_quotes)
{
    text_truncate(&writer->safe, 0);
    text_append_printable(&writer->safe, text);
    for (const char *next = text_string(&writer->safe); *next; next++) {
        const char *entity = *next == '&'                ? "&amp;"
                             : *next == '<'              ? "&lt;"
                             : *next == '>'              ? "&gt;"
                             : *next == '"' && in_quotes ? "&quot;"
                                                         : (char[]){*next, '\0'};
        fputs(entity, writer->stream);
    }
}

static void write_xml_element(struct writer *writer, const char *tag, const char *text)
{
    fprintf(writer->stream, "<%s>", tag);
    write_xml_text(writer, text, false);
    fprintf(writer->stream, "</%s>", tag);
}

static void write_xml_term(struct writer *writer, const struct term *term);

static void write_xml_attribute(struct writer *writer, const char *name, const struct term *term)
{
    fputs("<a n=\"", writer->stream);
    write_xml_text(writer, name, true);
    fputs("\">", writer->stream);
    write_xml_term(writer, term);
    fputs("</a>", writer->stream);
}

static void write_xml_term(struct writer *writer, const struct term *term)
{
    enum value_type type = term->kind == TERM_LITERAL ? term->literal.type : VALUE_ERROR;
    if (term->kind == TERM_LIST || term->kind == TERM_RECORD) {
        fputs(term->kind == TERM_LIST ? "<l>" : "<c>", writer->stream);
        for (uint32_t i = 0; i < term->count; i++) {
            write_xml_term(writer, &term->children[i]);
        }
        fputs(term->kind == TERM_LIST ? "</l>" : "</c>", writer->stream);
    } else if (term->kind == TERM_FIELD) {
        write_xml_attribute(writer, term->name->text, term->children);
    } else if (type == VALUE_STRING) {
        write_xml_element(writer, "s", term->literal.string);
    } else if (type == VALUE_UNDEFINED) {
        fputs("<un/>", writer->stream);
    } else if (type == VALUE_BOOLEAN) {
        fprintf(writer->stream, "<b v=\"%c\"/>", term->literal.boolean ? 't' : 'f');
    } else {
        bool is_real = type == VALUE_REAL && isfinite(term->literal.real);
        const char *tag = type == VALUE_INTEGER ? "i" : is_real ? "r" : "e";
        write_xml_element(writer, tag, term_text(writer, term, STYLE_STRING));
    }
}

static void write_xml(struct writer *writer, const attribute_list *attributes)
{
    fputs("<c>\n", writer->stream);
    ARRAY_EACH (attribute, *attributes) {
        struct term term = term_of(*attribute);
        fputs("    ", writer->stream);
        write_xml_attribute(writer, (*attribute)->name->text, &term);
        fputc('\n', writer->stream);
    }
    fputs("</c>\n\n", writer->stream);
}

static const struct {
    const char *opening;
    const char *between;
    const char *closing;
    void (*write)(struct writer *writer, const attribute_list *attributes);
} FORMS[] = {
    [FORM_LONG] = {"", "", "", write_long},
    [FORM_JSON] = {"[\n", ",\n", "]\n", write_json},
    [FORM_XML] =
        {"<?xml version=\"1.0\"?>\n<!DOCTYPE classads SYSTEM \"classads.dtd\">\n<classads>\n", "",
         "</classads>\n", write_xml},
};

static int compare_names(const void *one, const void *other)
{
    return strcasecmp((*(const struct attribute *const *)one)->name->text,
                      (*(const struct attribute *const *)other)->name->text);
}

static void list_shown(const struct view *view, const struct ad *ad, attribute_list *attributes)
{
    attributes->count = 0;
    ad_list_attributes(ad, attributes);
    size_t kept = 0;
    ARRAY_EACH (attribute, *attributes) {
        if (!view->attributes.count ||
            word_list_contains(&view->attributes, (*attribute)->name->text)) {
            attributes->items[kept++] = *attribute;
        }
    }
    attributes->count = kept;
    ARRAY_SORT(*attributes, compare_names);
}

void ads_print_whole(const struct view *view, const ad_list *ads)
{
    struct writer writer = {.stream = view->stream};
    attribute_list attributes = {0};
    fputs(FORMS[view->form].opening, view->stream);
    for (size_t i = 0; i < ads->count; i++) {
        list_shown(view, ads->items[i], &attributes);
        fputs(i ? FORMS[view->form].between : "", view->stream);
        FORMS[view->form].write(&writer, &attributes);
    }
    fputs(FORMS[view->form].closing, view->stream);
    ARRAY_FREE(attributes);
    text_free(&writer.raw);
    text_free(&writer.safe);
}
