#include "proto/classad/unparse.h"

#include "proto/classad/lexer.h"
#include "proto/classad/time_text.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

enum {
    LIST_INDENT = 3,
    RECORD_INDENT = 4
};

struct printer {
    enum unparse_style style;
    int indent;
    struct text *out;
};

static void print_term(struct printer *printer, const struct term *term);

static void put(struct printer *printer, const char *string)
{
    text_append(printer->out, string);
}

static void print_characters(struct printer *printer, const char *string, char quote)
{
    static const char special[] = "\a\b\f\n\r\t\v\\";
    bool escapes = printer->style != STYLE_DAEMON;
    for (; *string; string++) {
        const char *found = escapes ? strchr(special, *string) : NULL;
        unsigned char byte = (unsigned char)*string;
        if (found) {
            text_format(printer->out, "\\%c", "abfnrtv\\"[found - special]);
        } else if (escapes && (byte < ' ' || byte > '~')) {
            text_format(printer->out, "\\%03o", byte);
        } else {
            put(printer, *string == quote ? "\\" : "");
            text_append_character(printer->out, *string);
        }
    }
}

static void print_name(struct printer *printer, const struct name *name)
{
    const char *text = name->text;
    bool quoted = !text[0] || text[lexer_name_length(text)] || lexer_is_keyword(text) ||
                  strcasecmp(text, "parent") == 0;
    put(printer, quoted ? "'" : "");
    print_characters(printer, text, '\'');
    put(printer, quoted ? "'" : "");
}

/* HTCondor never quotes the name of a function, or one after a dot. */
static void print_unquoted_name(struct printer *printer, const struct name *name)
{
    if (printer->style == STYLE_EXACT) {
        print_name(printer, name);
    } else {
        put(printer, name->text);
    }
}

static void print_real(struct printer *printer, double real)
{
    if (isnan(real)) {
        put(printer, "real(\"NaN\")");
    } else if (isinf(real) && printer->style == STYLE_EXACT) {
        put(printer, real < 0 ? "-1e999" : "1e999");
    } else if (isinf(real)) {
        put(printer, real < 0 ? "real(\"-INF\")" : "real(\"INF\")");
    } else if (real == 0 || printer->style == STYLE_DAEMON || printer->style == STYLE_EXACT) {
        size_t start = printer->out->length;
        text_format(printer->out, "%.*G", printer->style == STYLE_EXACT ? 17 : 16, real);
        put(printer, strpbrk(text_string(printer->out) + start, ".E") ? "" : ".0");
    } else {
        text_format(printer->out, "%.15E", real);
    }
}

static void start_line(struct printer *printer, int step)
{
    printer->indent += step;
    text_format(printer->out, "\n%*s", printer->indent, "");
}

static void print_group(struct printer *printer, const struct term *items, size_t count,
                        bool is_record)
{
    bool indents = printer->style == STYLE_INDENTED;
    int step = is_record ? RECORD_INDENT : LIST_INDENT;
    if (indents) {
        start_line(printer, step);
    }
    put(printer, is_record ? "[" : "{");
    put(printer, indents ? "" : " ");
    printer->indent += step;
    for (size_t i = 0; i < count; i++) {
        if (i) {
            put(printer, is_record ? "; " : ",");
        }
        if (indents) {
            start_line(printer, 0);
        }
        print_term(printer, &items[i]);
    }
    if (indents) {
        start_line(printer, -step);
        printer->indent -= step;
    }
    put(printer, indents ? "" : " ");
    put(printer, is_record ? "]" : "}");
}

static int compare_attributes(const void *one, const void *other)
{
    return attribute_name_order((*(const struct attribute *const *)one)->name,
                                (*(const struct attribute *const *)other)->name);
}

static void print_ad(struct printer *printer, const struct ad *ad)
{
    attribute_list attributes = {0};
    ad_list_attributes(ad, &attributes);
    ARRAY_SORT(attributes, compare_attributes);
    struct term *fields = memory_allocate(attributes.count * 2 + 1, sizeof *fields);
    for (size_t i = 0; i < attributes.count; i++) {
        const struct attribute *attribute = attributes.items[i];
        struct term *value = &fields[attributes.count + i];
        *value =
            attribute->expression ? attribute->expression->root : term_literal(attribute->value);
        fields[i] = term_named(TERM_FIELD, attribute->name);
        term_adopt(&fields[i], value, 1);
    }
    print_group(printer, fields, attributes.count, true);
    free(fields);
    ARRAY_FREE(attributes);
}

static void print_value(struct printer *printer, struct value value)
{
    switch (value.type) {
    case VALUE_UNDEFINED:
    case VALUE_ERROR:
        put(printer, value_type_name(value.type));
        break;
    case VALUE_BOOLEAN:
        put(printer, value.boolean ? "true" : "false");
        break;
    case VALUE_INTEGER:
        text_format(printer->out, "%" PRId64, value.integer);
        break;
    case VALUE_REAL:
        print_real(printer, value.real);
        break;
    case VALUE_STRING:
        put(printer, "\"");
        print_characters(printer, value.string, '"');
        put(printer, "\"");
        break;
    case VALUE_LIST:
        print_group(printer, value.list->items, value.list->count, false);
        break;
    case VALUE_CLASSAD:
        if (value.classad->record) {
            print_term(printer, value.classad->record);
        } else {
            print_ad(printer, value.classad->ad);
        }
        break;
    case VALUE_ABSOLUTE_TIME:
    case VALUE_RELATIVE_TIME:
        put(printer, value.type == VALUE_ABSOLUTE_TIME ? "absTime(\"" : "relTime(\"");
        time_value_write(value, printer->out);
        put(printer, "\")");
        break;
    }
}

static void print_chain(struct printer *printer, const struct term *chain)
{
    print_term(printer, &chain->children[0]);
    for (size_t i = 1; i < chain->count; i++) {
        const struct operation_syntax *syntax = &operation_syntax[chain->children[i].joined_by];
        put(printer, " ");
        put(printer,
            syntax->word && printer->style != STYLE_DAEMON ? syntax->word : syntax->symbol);
        put(printer, " ");
        print_term(printer, &chain->children[i]);
    }
}

static void print_joined(struct printer *printer, const struct term *term, const char *separator)
{
    for (size_t i = 0; i < term->count; i++) {
        put(printer, i ? separator : "");
        print_term(printer, &term->children[i]);
    }
}

static void print_conditional(struct printer *printer, const struct term *term)
{
    if (term->count == 2) {
        bool is_loose = term->kind == TERM_CONDITIONAL && printer->style == STYLE_EXACT;
        print_joined(printer, term, is_loose ? " ? : " : " ?: ");
        return;
    }
    print_term(printer, &term->children[0]);
    put(printer, " ? ");
    print_term(printer, &term->children[1]);
    put(printer, " : ");
    print_term(printer, &term->children[2]);
}

static void print_term(struct printer *printer, const struct term *term)
{
    switch ((enum term_kind)term->kind) {
    case TERM_LITERAL:
    case TERM_DURATION:
        print_value(printer, term->literal);
        break;
    case TERM_NAME:
    case TERM_ROOT_NAME:
        put(printer, term->kind == TERM_ROOT_NAME ? "." : "");
        print_name(printer, term->name);
        break;
    case TERM_SELECTION:
        print_term(printer, &term->children[0]);
        put(printer, printer->style == STYLE_EXACT ? " ." : "."); /* Not to read `1 .a` as 1.a */
        print_unquoted_name(printer, term->name);
        break;
    case TERM_PREFIX:
        put(printer, " ");
        put(printer, operation_syntax[term->operation].symbol);
        put(printer, printer->style == STYLE_EXACT ? " " : ""); /* Not to read `- 1` as -1 */
        print_term(printer, &term->children[0]);
        break;
    case TERM_CHAIN:
        print_chain(printer, term);
        break;
    case TERM_CONDITIONAL:
    case TERM_DEFAULT:
        print_conditional(printer, term);
        break;
    case TERM_SUBSCRIPT:
        print_joined(printer, term, "[");
        put(printer, "]");
        break;
    case TERM_CALL:
    case TERM_PARENTHESES:
        if (term->name) {
            print_unquoted_name(printer, term->name);
        }
        put(printer, "(");
        print_joined(printer, term, ",");
        put(printer, ")");
        break;
    case TERM_LIST:
    case TERM_RECORD:
        print_group(printer, term->children, term->count, term->kind == TERM_RECORD);
        break;
    case TERM_FIELD:
        print_name(printer, term->name);
        put(printer, " = ");
        print_term(printer, &term->children[0]);
        break;
    }
}

void term_unparse(const struct term *term, enum unparse_style style, struct text *out)
{
    print_term(&(struct printer){style, .out = out}, term);
}

void value_unparse_in_style(struct value value, enum unparse_style style, struct text *out)
{
    print_value(&(struct printer){style, .out = out}, value);
}

void value_unparse(struct value value, struct text *out)
{
    value_unparse_in_style(value, STYLE_DAEMON, out);
}

void expression_unparse(const struct expression *expression, struct text *out)
{
    term_unparse(&expression->root, STYLE_DAEMON, out);
}
