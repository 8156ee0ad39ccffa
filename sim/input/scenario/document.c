/* Builds the tree from libyaml's events, since its own loader lets duplicate keys pass, does not
 * merge, and sets no limits. */
#include "sim/input/scenario/document.h"

#include "proto/base/hash.h"
#include "proto/base/name.h"
#include "sim/input/scenario/slip.h"

#include <strings.h>
#include <yaml.h>

enum {
    DEEPEST_NESTING = 32,
    MOST_KEYS = 2000,
    ITEM_WEIGHT = 64,
    HEAVIEST_MIB = 256,
};
static const char MERGE_KEY[] = "<<";

struct anchor {
    const char *name;
    const struct item *item;
    UT_hash_handle hh;
};

struct builder {
    struct document *document;
    struct arena *arena;
    struct error *error;
    yaml_parser_t parser;
    yaml_event_t event; /* The one to handle next. */
    struct anchor *anchors;
    const struct item *last_text;
    struct location last_end; /* Of the latest text, alias or closing bracket. */
    size_t weight;            /* Of everything so far. */
    int depth;
};

typedef ARRAY(struct field) field_list;

static void index_lines(struct document *document, struct arena *arena)
{
    const char *text = document->source.text;
    size_t count = 1;
    for (const char *end = text; (end = strpbrk(end, "\r\n")); end++) {
        count++;
    }
    document->lines = arena_allocate(arena, count, sizeof *document->lines);
    for (; document->line_count < count; text += strcspn(text, "\r\n") + 1) {
        document->lines[document->line_count++] = text;
    }
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* libyaml's columns count characters, not bytes. */
static const char *skip_columns(const char *text, int count)
{
    for (; count > 0 && *text; count--) {
        do {
            text++;
        } while (continues_character(*text));
    }
    return text;
}

const char *document_text_at(const struct document *document, struct location where)
{
    if (where.line < 1 || (size_t)where.line > document->line_count) {
        return "";
    }
    return skip_columns(document->lines[where.line - 1], where.column - 1);
}

/* Counts on from the text before, since a generated file may be one long line. */
static const char *find_written(const struct builder *builder, struct location where)
{
    const struct item *before = builder->last_text;
    return before && before->where.line == where.line
               ? skip_columns(before->written, where.column - before->where.column)
               : document_text_at(builder->document, where);
}

static struct location place(const struct builder *builder, yaml_mark_t mark)
{
    return (struct location){builder->document->source.start.file, (int)mark.line + 1,
                             (int)mark.column + 1};
}

static bool refuse_bytes(const struct builder *builder)
{
    const struct document *document = builder->document;
    const char *byte = document->source.text + builder->parser.problem_offset;
    if (strstr(builder->parser.problem, "trailing")) { /* Back to the start of the character. */
        do {
            byte--;
        } while (continues_character(*byte));
    }
    size_t line = document->line_count;
    while (document->lines[line - 1] > byte) {
        line--;
    }
    struct location where = {document->source.start.file, (int)line, 1};
    for (const char *before = document->lines[line - 1]; before < byte; before++) {
        where.column += !continues_character(*before);
    }
    if (strstr(builder->parser.problem, "control")) {
        return REFUSE(builder->error, where, "Delete it.", "there is a control character here");
    }
    return REFUSE(builder->error, where, "Save the file as UTF-8.", "this is not UTF-8 text");
}

static bool advance(struct builder *builder)
{
    yaml_parser_t *parser = &builder->parser;
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(parser, &builder->event)) {
        return true;
    }
    if (parser->error == YAML_MEMORY_ERROR) {
        memory_exhausted();
    }
    if (parser->error == YAML_READER_ERROR) {
        return refuse_bytes(builder);
    }
    struct syntax_problem problem = {
        .problem = parser->problem,
        .where = place(builder, parser->problem_mark),
        .context = parser->context ? parser->context : "",
        .context_start = place(builder, parser->context_mark),
    };
    slip_explain_syntax(builder->document, &problem, builder->error);
    return false;
}

static bool add_weight(struct builder *builder, size_t weight)
{
    builder->weight += weight;
    return builder->weight <= (size_t)HEAVIEST_MIB << 20 ||
           REFUSE(builder->error, place(builder, builder->event.start_mark),
                  "Use fewer entries, and fewer aliases of aliases.",
                  "with its aliases written out, the scenario would take more than %d MiB",
                  HEAVIEST_MIB);
}

static const struct item *follow_alias(struct builder *builder)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    struct anchor *anchor = NULL;
    HASH_FIND_STR(builder->anchors, name, anchor);
    if (!anchor) {
        error_set(builder->error, place(builder, builder->event.start_mark),
                  "the alias *%s refers to nothing above it", name);
        error_set_remedy(builder->error, "Mark an earlier, finished value with &%s.", name);
        return NULL;
    }
    builder->last_end = place(builder, builder->event.end_mark);
    return add_weight(builder, anchor->item->weight) && advance(builder) ? anchor->item : NULL;
}

static void define_anchor(struct builder *builder, const char *name, const struct item *item)
{
    struct anchor *anchor = NULL;
    HASH_FIND_STR(builder->anchors, name, anchor);
    if (!anchor) {
        anchor = arena_allocate(builder->arena, 1, sizeof *anchor);
        anchor->name = name;
        HASH_ADD_KEYPTR(hh, builder->anchors, name, strlen(name), anchor);
    }
    anchor->item = item;
}

static bool build_text(struct builder *builder, struct item *item)
{
    static const enum text_style STYLES[] = {
        [YAML_SINGLE_QUOTED_SCALAR_STYLE] = STYLE_QUOTED,
        [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = STYLE_QUOTED,
        [YAML_LITERAL_SCALAR_STYLE] = STYLE_LITERAL,
        [YAML_FOLDED_SCALAR_STYLE] = STYLE_FOLDED,
    };
    const char *text = (const char *)builder->event.data.scalar.value;
    size_t length = builder->event.data.scalar.length;
    if (strlen(text) != length) {
        return REFUSE(builder->error, item->where, "Delete the \\0.", "text cannot hold a NUL");
    }
    item->style = STYLES[builder->event.data.scalar.style];
    item->end = builder->last_end = place(builder, builder->event.end_mark);
    bool spells_nothing = !length || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
    if (item->style != STYLE_PLAIN || !spells_nothing) {
        item->kind = ITEM_TEXT;
        item->text = arena_copy_string(builder->arena, text);
        item->written = find_written(builder, item->where);
        builder->last_text = item;
    }
    return add_weight(builder, length);
}

static const struct item *build_item(struct builder *builder, const char *key);

static bool gather_members(struct builder *builder, const char *key, field_list *members)
{
    while (builder->event.type != YAML_SEQUENCE_END_EVENT) {
        struct location where = place(builder, builder->event.start_mark);
        const struct item *value = build_item(builder, key);
        if (!value) {
            return false;
        }
        ARRAY_PUSH(*members, (struct field){key, where, value, builder->last_end});
    }
    return true;
}

static const struct field *find_key(const field_list *fields, const char *key)
{
    ARRAY_EACH (field, *fields) {
        if (field->key == key) {
            return field;
        }
    }
    return NULL;
}

static bool add_field(struct builder *builder, field_list *fields, const struct field *field)
{
    if (fields->count == MOST_KEYS) {
        return FAIL(builder->error, field->where, "a mapping may have at most %d keys", MOST_KEYS);
    }
    ARRAY_PUSH(*fields, *field);
    return true;
}

/* A mapping's own keys win over merged ones, and earlier merges over later. */
static bool merge(struct builder *builder, field_list *fields, const struct field *merged)
{
    if (merged->value->kind != ITEM_MAPPING && merged->value->kind != ITEM_LIST) {
        return REFUSE(builder->error, merged->where, "Write `<<: *NAME`, where &NAME marks one.",
                      "<< can only merge mappings");
    }
    ARRAY_EACH (field, merged->value->fields) {
        bool done = merged->value->kind == ITEM_LIST
                        ? merge(builder, fields, field)
                        : find_key(fields, field->key) || add_field(builder, fields, field);
        if (!done) {
            return false;
        }
    }
    return true;
}

static bool gather_field(struct builder *builder, field_list *fields)
{
    struct field field = {.where = place(builder, builder->event.start_mark)};
    const struct item *key = build_item(builder, "");
    if (!key) {
        return false;
    }
    if (key->kind != ITEM_TEXT) {
        return REFUSE(builder->error, field.where, "Write `key: value`.", "expected a key here");
    }
    field.key = string_intern(key->text);
    const struct field *earlier = find_key(fields, field.key);
    if (earlier) {
        error_set(builder->error, field.where, "the key \"%s\" is already given on line %d",
                  field.key, earlier->where.line);
        error_set_remedy(builder->error, "Keep one of them. If this begins a new entry of a "
                                         "list, put `- ` before it.");
        return false;
    }
    field.value = build_item(builder, field.key);
    field.end = builder->last_end;
    return field.value && add_field(builder, fields, &field);
}

static bool gather_fields(struct builder *builder, field_list *fields)
{
    while (builder->event.type != YAML_MAPPING_END_EVENT) {
        if (!gather_field(builder, fields)) {
            return false;
        }
    }
    for (size_t i = 0; i < fields->count; i++) {
        struct field field = fields->items[i];
        if (strcmp(field.key, MERGE_KEY) == 0) {
            ARRAY_REMOVE(*fields, i);
            return merge(builder, fields, &field);
        }
    }
    return true;
}

static bool build_collection(struct builder *builder, const char *key, struct item *item)
{
    if (builder->depth == DEEPEST_NESTING) {
        return FAIL(builder->error, item->where, "lists and mappings are nested more than %d deep",
                    DEEPEST_NESTING);
    }
    item->kind = builder->event.type == YAML_SEQUENCE_START_EVENT ? ITEM_LIST : ITEM_MAPPING;
    item->in_brackets = item->kind == ITEM_LIST
                            ? builder->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE
                            : builder->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    field_list fields = {0};
    builder->depth++;
    bool built =
        advance(builder) && (item->kind == ITEM_LIST ? gather_members(builder, key, &fields)
                                                     : gather_fields(builder, &fields));
    builder->depth--;
    if (item->in_brackets) {
        builder->last_end = place(builder, builder->event.end_mark);
    }
    item->end = builder->last_end;
    if (fields.count) {
        item->fields.items =
            memcpy(arena_allocate(builder->arena, fields.count, sizeof *fields.items), fields.items,
                   fields.count * sizeof *fields.items);
        item->fields.count = fields.count;
    }
    ARRAY_FREE(fields);
    return built;
}

/* Consumes the events of one value, which stands under `key`. Returns NULL on failure. */
static const struct item *build_item(struct builder *builder, const char *key)
{
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return follow_alias(builder);
    }
    struct item *item = arena_allocate(builder->arena, 1, sizeof *item);
    *item = (struct item){.where = place(builder, event->start_mark), .text = ""};
    /* The events that start a scalar, a sequence and a mapping all begin with these two. */
    const char *anchor = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && tag[0] == '!') {
        error_set(builder->error, item->where, "a scenario cannot use the YAML tag %s", tag);
        error_set_remedy(builder->error, "If the ! is part of a value, put the value in quotes.");
        return NULL;
    }
    anchor = anchor ? arena_copy_string(builder->arena, anchor) : NULL;
    size_t weight_before = builder->weight;
    bool built = add_weight(builder, ITEM_WEIGHT) &&
                 (event->type == YAML_SCALAR_EVENT ? build_text(builder, item)
                                                   : build_collection(builder, key, item));
    item->weight = builder->weight - weight_before;
    if (anchor) {
        define_anchor(builder, anchor, item);
    }
    return built && advance(builder) ? item : NULL;
}

/* Takes the first document that holds anything, so that a stray `---` does no harm. */
static bool build_documents(struct builder *builder)
{
    while (advance(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (builder->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        struct location start = place(builder, builder->event.start_mark);
        const struct item *root = advance(builder) ? build_item(builder, "") : NULL;
        if (!root) {
            return false;
        }
        if (root->kind == ITEM_NOTHING) {
            continue;
        }
        if (builder->document->root->kind != ITEM_NOTHING) {
            return REFUSE(builder->error, start, "Delete the ---, or split the file there.",
                          "a second YAML document starts here, but a file holds one scenario");
        }
        builder->document->root = root;
    }
    return false;
}

/* libyaml refuses a tab even in front of nothing, or of a comment. The copy keeps every offset. */
static char *without_idle_tabs(const struct document *document)
{
    char *copy = memory_copy_string(document->source.text);
    for (size_t i = 0; i < document->line_count; i++) {
        const char *line = document->lines[i];
        size_t indentation = strspn(line, " \t");
        if (strchr("#\r\n", line[indentation])) {
            memset(copy + (line - document->source.text), ' ', indentation);
        }
    }
    return copy;
}

bool document_parse(struct document *document, const struct source *source, struct arena *arena,
                    struct error *error)
{
    struct item *nothing = arena_allocate(arena, 1, sizeof *nothing);
    *nothing = (struct item){.where = source->start, .text = ""};
    *document = (struct document){.source = *source, .root = nothing};
    index_lines(document, arena);

    struct builder builder = {.document = document, .arena = arena, .error = error};
    if (!yaml_parser_initialize(&builder.parser)) {
        memory_exhausted();
    }
    yaml_parser_set_encoding(&builder.parser, YAML_UTF8_ENCODING);
    char *text = without_idle_tabs(document);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text, strlen(text));
    bool built = build_documents(&builder);
    HASH_CLEAR(hh, builder.anchors);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    free(text);
    if (!built) {
        slip_improve_remedy(document, error);
    }
    return built;
}
