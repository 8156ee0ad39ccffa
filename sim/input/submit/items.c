/* The items of a queue statement: from its line, the lines below it or a file. */
#include "sim/input/file/pasted.h"
#include "sim/input/macro/named_file.h"
#include "sim/input/submit/queue.h"
#include "sim/input/submit/values.h"

enum {
    UNIT_SEPARATOR = 0x1f,
    MOST_ITEMS = 10 * SUBMIT_MOST_JOBS, /* A slice may take a few from a long list. */
};

void queue_add_item(struct queue *queue, struct draft *draft, const char *text,
                    struct location where)
{
    if (queue->items.count == MOST_ITEMS) {
        draft_fail(draft, queue->statement, NULL, "there are more than %d items", MOST_ITEMS);
        return;
    }
    ARRAY_PUSH(queue->items, (struct item){text, where});
}

/* With `from` a line is one item; otherwise each word is. */
static void add_line(struct queue *queue, struct draft *draft, const char *line,
                     struct location where)
{
    if (queue->form == QUEUE_FROM) {
        queue_add_item(queue, draft, copy_trimmed(&queue->arena, line, strlen(line)), where);
        return;
    }
    struct pieces words = split_pieces(&queue->arena, line, "," BLANKS);
    for (size_t i = 0; i < words.count; i++) {
        queue_add_item(queue, draft, words.items[i], where);
    }
}

static void read_open_list(struct queue *queue, struct draft *draft, struct line_reader *lines)
{
    for (const char *line = NULL; (line = line_reader_next(lines));) {
        if (line[0] == ')') {
            return;
        }
        if (line[0] != '#') {
            add_line(queue, draft, line, lines->where);
        }
    }
    draft_fail(draft, queue->statement, "End the list with a line that holds only `)`.",
               "this list of items is never closed");
}

static void read_item_file(struct queue *queue, struct draft *draft)
{
    if (has_suffix(queue->rest, "|") || strcmp(queue->rest, "-") == 0) {
        draft_fail(draft, queue->statement,
                   "Save the items in a file, and write `queue ... from FILE`.",
                   "flocksim never runs a command or reads its own input for a submit file");
        return;
    }
    struct source file;
    if (!read_named_file(&file, &queue->arena, draft->request->description->folder, queue->rest,
                         queue->statement.origin.where, draft->error)) {
        error_prefix(draft->error, "no items to queue: ");
        draft->failed = true;
        return;
    }
    struct line_reader lines = {.source = &file, .warnings = draft_warnings(draft)};
    for (const char *line = NULL; !draft->failed && (line = line_reader_next(&lines));) {
        add_line(queue, draft, line, lines.where);
    }
    line_reader_free(&lines);
}

static void read_items(struct queue *queue, struct draft *draft, struct line_reader *lines)
{
    const char *rest = queue->rest;
    struct location where = queue->statement.origin.where;
    if (rest[0] == '(' && has_suffix(rest, ")")) {
        add_line(queue, draft, arena_copy_bytes(&queue->arena, rest + 1, strlen(rest) - 2), where);
    } else if (rest[0] == '(') {
        if (rest[1]) {
            add_line(queue, draft, rest + 1, where);
        }
        read_open_list(queue, draft, lines);
    } else if (queue->form == QUEUE_FROM) {
        read_item_file(queue, draft);
    } else {
        add_line(queue, draft, rest, where);
    }
}

/* Appends the next field to `value`, and returns what follows it. The last takes all the rest. */
static const char *take_field(const struct table_format *format, const char *text, bool last,
                              struct text *value)
{
    const char separators[] = {' ', '\t', (char)(format->separator ? format->separator : ','),
                               '\0'};
    const char *in_force = separators + (format->blanks_separate || !format->separator ? 0 : 2);
    text += format->trimmed ? strspn(text, " \t") : 0;
    size_t length = last ? strlen(text) : strcspn(text, in_force);
    const char *next = text + length + (text[length] != '\0');
    while (format->trimmed && length && strchr(" \t", text[length - 1])) {
        length--;
    }
    text_truncate(value, 0);
    text_append_bytes(value, text, length);
    return next;
}

/* Mostly, a spreadsheet has saved the table in a way of its own. */
static const char *remedy_for_column(const char *name)
{
    const struct pasted_thing *thing = pasted_thing_in(name, strlen(name), PASTED_PERHAPS);
    if (thing) {
        return thing->remedy;
    }
    if (strchr(name, '"')) {
        return "HTCondor takes no quotes off a table's cells. Save it without them.";
    }
    if (strchr(name, ';')) {
        return "If semicolons separate the columns, write `from table(sep=;)`.";
    }
    if (strchr(name, '\t')) {
        return "If tabs separate the columns, save the table with commas.";
    }
    return "The table must start with its columns' names, in letters, digits and underscores.";
}

static void read_header(struct queue *queue, struct draft *draft)
{
    const struct table_format *format = &queue->format;
    size_t row = (size_t)format->header_row;
    if (row >= queue->items.count) {
        draft_fail(draft, queue->statement, NULL, "the table has no row %zu to name its columns",
                   row);
        return;
    }
    struct setting header = {
        .origin = {.kind = ORIGIN_FILE, .where = queue->items.items[row].where}};
    struct text name = {0};
    queue->variables.count = 0;
    for (const char *next = queue->items.items[row].text; *next;) {
        next = take_field(format, next, false, &name);
        if (!is_attribute_name(text_string(&name), name.length)) {
            draft_fail(draft, header, remedy_for_column(text_string(&name)),
                       "`%s` cannot name a column", text_string(&name));
        }
        ARRAY_PUSH(queue->variables, string_intern(text_string(&name)));
    }
    text_free(&name);
    const char separator[] = {(char)format->separator, '\0'};
    if (separator[0] && has_suffix(queue->items.items[row].text, separator)) {
        draft_fail(draft, header, "Take the last separator off every row.",
                   "the last column has no name, so HTCondor would read none of them");
    }
    ARRAY_REMOVE(queue->items, row);
    /* HTCondor heeds `skip` only below a header that is not the first row, and keeps one row of
     * those above. */
    size_t skipped =
        row ? row - 1 + (format->skipped_rows > 0 ? (size_t)format->skipped_rows : 0) : 0;
    skipped = skipped < queue->items.count ? skipped : queue->items.count;
    queue->items.count -= skipped;
    memmove(queue->items.items, queue->items.items + skipped,
            queue->items.count * sizeof *queue->items.items);
}

void queue_load_items(struct queue *queue, struct draft *draft, struct line_reader *lines)
{
    if (queue->form == QUEUE_COUNT) {
        queue_add_item(queue, draft, "", queue->statement.origin.where);
    } else {
        read_items(queue, draft, lines);
    }
    if (queue->form == QUEUE_MATCHING && !draft->failed) {
        queue_match_files(queue, draft);
    }
    if (queue->format.header_row >= 0 && !draft->failed) {
        read_header(queue, draft);
    }
    if (!queue->variables.count) {
        ARRAY_PUSH(queue->variables, "Item");
    }
}

void queue_set_variables(const struct queue *queue, const struct item *item,
                         struct description *description)
{
    struct table_format format = queue->format;
    if (format.blanks_separate && strchr(item->text, UNIT_SEPARATOR)) {
        format.separator = UNIT_SEPARATOR;
        format.blanks_separate = false;
    }
    struct text value = {0};
    const char *next = item->text;
    ARRAY_EACH (variable, queue->variables) {
        next = take_field(&format, next, variable == &ARRAY_LAST(queue->variables), &value);
        macro_set(&description->table, *variable, text_string(&value), item->where);
    }
    text_free(&value);
}
