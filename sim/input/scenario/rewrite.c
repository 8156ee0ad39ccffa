/* Writes a changed document by copying the old text and replacing only what changed. The result is
 * read again; if it is not what was meant, larger parts are written afresh. */
#include "sim/input/scenario/rewrite.h"

#include "sim/input/scenario/emit.h"

#include <ctype.h>
#include <limits.h>

struct writer {
    const struct document *document;
    const char *copied; /* The old text has been dealt with up to here. */
    struct text *out;
};

static int compare_places(struct location one, struct location other)
{
    return one.line != other.line ? COMPARE(one.line, other.line)
                                  : COMPARE(one.column, other.column);
}

static const char *text_at(const struct writer *writer, struct location where)
{
    const char *text = writer->document->source.text;
    return (size_t)where.line > writer->document->line_count
               ? text + strlen(text)
               : document_text_at(writer->document, where);
}

/* Just past the last character that is not white space. */
static const char *text_end(const struct writer *writer, struct location end)
{
    const char *text = text_at(writer, end);
    while (text > writer->document->source.text && isspace((unsigned char)text[-1])) {
        text--;
    }
    return text;
}

static void copy_until(struct writer *writer, const char *end)
{
    if (end > writer->copied) {
        text_append_bytes(writer->out, writer->copied, (size_t)(end - writer->copied));
        writer->copied = end;
    }
}

static void emit_field(const struct field *field, enum item_kind within, int indentation,
                       struct text *out)
{
    item_emit(&(struct item){.kind = within, .fields = {field, 1}}, indentation, out);
}

/* A comment after the old value moves to the first line, where no block can swallow it. */
static void replace_field(struct writer *writer, const struct field *field, enum item_kind within)
{
    struct text fresh = {0};
    if (within == ITEM_LIST) {
        item_emit(field->value, field->where.column - 1, &fresh);
    } else {
        emit_field(field, within, field->where.column - 1, &fresh);
    }
    const char *lines = text_string(&fresh);
    const char *comment = text_end(writer, field->end);
    copy_until(writer, text_at(writer, field->where));
    text_append_bytes(writer->out, lines, strcspn(lines, "\n"));
    writer->copied = comment;
    copy_until(writer, strchrnul(comment, '\n'));
    text_append(writer->out, strchrnul(lines, '\n'));
    text_free(&fresh);
}

static void add_field(struct writer *writer, const struct item *collection, struct location after,
                      const struct field *field)
{
    int indentation = collection->where.column - 1;
    copy_until(writer, strchrnul(text_end(writer, after), '\n'));
    text_format(writer->out, "\n%*s", indentation, "");
    emit_field(field, collection->kind, indentation, writer->out);
}

/* Keeps the line with the |, and the indentation of the lines below it. */
static void replace_block(struct writer *writer, const struct item *old, const struct item *new)
{
    const char *body = text_at(writer, (struct location){.line = old->where.line + 1, .column = 1});
    int indentation = (int)strspn(body + strspn(body, "\n"), " ");
    copy_until(writer, body);
    text_format(writer->out, "%*s", new->text[0] == '\n' ? 0 : indentation, "");
    lines_indent(new->text, indentation, writer->out);
    writer->copied = strchrnul(text_end(writer, old->end), '\n');
}

static void write_collection(struct writer *writer, const struct item *old, const struct item *new,
                             int depth);

static void write_field(struct writer *writer, const struct field *old, const struct field *new,
                        enum item_kind within, int depth)
{
    const struct item *was = old->value;
    bool is_alias = compare_places(was->where, old->where) < 0;
    bool can_enter =
        depth > 0 && !is_alias && old->key == new->key && was->kind == new->value->kind;
    if (can_enter && was->style == STYLE_LITERAL && was->text[strspn(was->text, "\n")]) {
        replace_block(writer, was, new->value);
    } else if (can_enter && was->fields.count && !was->in_brackets) {
        write_collection(writer, was, new->value, depth - 1);
    } else {
        replace_field(writer, new, within);
    }
}

/* A new field stands for the old one whose place it has. One that came by a merge is overridden by
 * a key of the mapping's own. */
static void write_collection(struct writer *writer, const struct item *old, const struct item *new,
                             int depth)
{
    size_t next = 0;
    ARRAY_EACH (field, new->fields) {
        const struct field *was = old->fields.items + next;
        if (next == old->fields.count || compare_places(was->where, field->where) != 0) {
            add_field(writer, old, field->where.line ? field->end : old->end, field);
            continue;
        }
        next++;
        if (was->value != field->value && compare_places(was->where, old->where) < 0) {
            add_field(writer, old, old->end, field);
        } else if (was->value != field->value) {
            write_field(writer, was, field, old->kind, depth);
        }
    }
}

static bool texts_agree(const char *one, const char *other)
{
    while (*one && *one == *other) {
        one++;
        other++;
    }
    return !one[strspn(one, "\n")] && !other[strspn(other, "\n")];
}

static const struct item *counterpart(const struct item *mapping, const char *key)
{
    ARRAY_EACH (field, mapping->fields) {
        if (strcmp(field->key, key) == 0) {
            return field->value;
        }
    }
    return NULL;
}

static bool items_agree(const struct item *one, const struct item *other)
{
    bool agree = other && one->kind == other->kind && one->fields.count == other->fields.count &&
                 texts_agree(one->text, other->text);
    for (size_t i = 0; agree && i < one->fields.count; i++) {
        const struct field *field = &one->fields.items[i];
        agree = items_agree(field->value, one->kind == ITEM_LIST ? other->fields.items[i].value
                                                                 : counterpart(other, field->key));
    }
    return agree;
}

static bool reads_as(const struct document *original, const char *text, const struct item *root)
{
    struct source source = original->source;
    source.text = text;
    struct arena arena = {0};
    struct document document;
    struct error ignored;
    bool agrees =
        document_parse(&document, &source, &arena, &ignored) && items_agree(root, document.root);
    arena_free(&arena);
    return agrees;
}

bool document_rewrite(const struct document *document, const struct item *root, struct text *out)
{
    static const int DEPTHS[] = {INT_MAX, 0}; /* The least that can be replaced, or whole keys. */
    const char *text = document->source.text;
    size_t start = out->length;
    for (size_t i = 0; !document->root->in_brackets && i < COUNT_OF(DEPTHS); i++) {
        struct writer writer = {document, text, out};
        write_collection(&writer, document->root, root, DEPTHS[i]);
        text_append(out, writer.copied);
        text_append(out, out->bytes[out->length - 1] == '\n' ? "" : "\n");
        if (reads_as(document, text_string(out) + start, root)) {
            return true;
        }
        text_truncate(out, start);
    }
    text_append_bytes(out, text, (size_t)(document->lines[document->root->where.line - 1] - text));
    struct item whole = *root;
    whole.in_brackets = false;
    item_emit(&whole, 0, out);
    text_append_character(out, '\n');
    return reads_as(document, text_string(out) + start, root);
}
