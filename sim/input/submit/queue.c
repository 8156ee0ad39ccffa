/* The queue statement's own line. */
#include "sim/input/submit/queue.h"

#include "sim/input/macro/slip.h"
#include "sim/input/submit/values.h"

#include <ctype.h>
#include <strings.h>

static const char QUEUE_FORMS[] = "Write `queue 10`, `queue x in (a b)`, `queue x, y from FILE` or "
                                  "`queue x matching *.dat`.";

static const struct table_format STANDARD_FORMAT = {-1, 0, ',', true, true};
static const struct table_format CSV_FORMAT = {-1, 0, ',', false, true};
static const struct table_format HEADED_FORMAT = {0, 0, ',', false, true};

static const char *const FORM_WORDS[] = {
    [QUEUE_IN] = "in", [QUEUE_FROM] = "from", [QUEUE_MATCHING] = "matching"};
static const char *const MATCH_WORDS[] = {
    [MATCH_ANY] = "any", [MATCH_FILES] = "files", [MATCH_FOLDERS] = "dirs"};

const char *queue_arguments(const char *line)
{
    static const size_t SHORTEST_ITERATE = 4;
    size_t length = strcspn(line, BLANKS);
    bool is_queue = (length == strlen("queue") && has_prefix(line, "queue")) ||
                    (length >= SHORTEST_ITERATE && strncasecmp(line, "iterate", length) == 0);
    return is_queue ? line + length + strspn(line + length, BLANKS) : NULL;
}

/* A keyword counts only if a blank or a parenthesis follows it. */
static bool starts_with_keyword(const char *text, const char *keyword)
{
    size_t length = strlen(keyword);
    return has_prefix(text, keyword) && text[length] && strchr("(" BLANKS, text[length]);
}

/* The keyword's index in a table that starts at 1; 0 if there is none. */
static size_t find_keyword(const char *text, const char *const *keywords, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (starts_with_keyword(text, keywords[i])) {
            return i;
        }
    }
    return 0;
}

/* Returns where the keyword starts, or the end of the text. */
static const char *find_form(struct queue *queue, const char *text)
{
    while (*(text += strspn(text, "(" BLANKS))) {
        queue->form = (enum queue_form)find_keyword(text, FORM_WORDS, COUNT_OF(FORM_WORDS));
        if (queue->form != QUEUE_COUNT) {
            break;
        }
        text += strcspn(text, "(" BLANKS);
    }
    return text;
}

/* The variables reach back from the keyword as far as they can, and the rest is the count. A digit
 * is part of a name only after a letter, so HTCondor refuses the name `file_1`. */
static size_t count_length(const char *text, size_t length)
{
    size_t start = 0;
    bool after_letter = false;
    for (size_t i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)text[i];
        after_letter = isalpha(letter) || (after_letter && isdigit(letter));
        if (!after_letter && !strchr("_.," BLANKS, letter)) {
            start = i + 1;
        }
    }
    return start;
}

static void read_count(struct queue *queue, struct draft *draft, const char *text, size_t length)
{
    struct setting count = queue->statement;
    count.name = "the number of jobs";
    count.text = copy_trimmed(&queue->arena, text, length);
    queue->count = count.text[0] ? draft_integer(draft, count, 1) : 1;
    if (draft->failed) {
        bool cut_name = queue->form != QUEUE_COUNT && strchr(count.text, '_');
        error_set_remedy(
            draft->error, "%s",
            cut_name
                ? "In a variable's name, a digit must follow a letter: write file1, not file_1."
                : QUEUE_FORMS);
    } else if (queue->count < 0) {
        draft_fail(draft, count, NULL, "the number of jobs cannot be negative");
    } else if (queue->count == 0) {
        draft_warn(draft, count, "HTCondor 25.7 takes a count of 0 for 1");
        queue->count = 1;
    }
}

static const char *read_slice(struct queue *queue, struct draft *draft, const char *text)
{
    int64_t *parts[] = {&queue->slice.start, &queue->slice.end, &queue->slice.step};
    for (size_t i = 0; i < COUNT_OF(parts) && *text == (i ? ':' : '['); i++) {
        char *end = NULL;
        int64_t number = strtoll(text + 1, &end, 10);
        *parts[i] = end > text + 1 ? number : *parts[i];
        text = end;
    }
    if (*text != ']' || queue->slice.step < 1) {
        draft_fail(draft, queue->statement,
                   "Write [START:END:STEP] with no blanks; each part is optional, and the step "
                   "is above 0.",
                   "this is not a slice");
        return "";
    }
    return text + 1;
}

static void read_table_option(struct table_format *format, struct draft *draft,
                              struct setting option)
{
    const char *equals = strchr(option.text, '=');
    if (!equals) {
        *format = strcasecmp(option.text, "standard") == 0 ? STANDARD_FORMAT
                  : strcasecmp(option.text, "csv") == 0    ? CSV_FORMAT
                                                           : *format;
        return;
    }
    option.name = copy_trimmed(&draft->scratch, option.text, (size_t)(equals - option.text));
    option.text = equals + 1 + strspn(equals + 1, BLANKS);
    if (strcasecmp(option.name, "header") == 0) {
        bool none = strcasecmp(option.text, "none") == 0;
        format->header_row = none ? -1 : draft_integer(draft, option, 0);
    } else if (strcasecmp(option.name, "skip") == 0) {
        format->skipped_rows = draft_integer(draft, option, 0);
    } else if (strcasecmp(option.name, "trim") == 0) {
        format->trimmed = draft_boolean(draft, option, true);
    } else if (strcasecmp(option.name, "comma_sep") == 0) {
        format->separator = draft_boolean(draft, option, true) ? ',' : '\0';
    } else if (strcasecmp(option.name, "sep") == 0) {
        format->separator = option.text[0];
    }
}

static const char *read_table_options(struct queue *queue, struct draft *draft, const char *text)
{
    queue->format = HEADED_FORMAT;
    if (*text != '(') {
        return text;
    }
    const char *end = strchr(text, ')');
    if (!end) {
        draft_fail(draft, queue->statement, "Put a blank between `table` and a list of items.",
                   "the options of `table(` have no closing parenthesis");
        return "";
    }
    const char *listed = arena_copy_bytes(&queue->arena, text + 1, (size_t)(end - text - 1));
    struct pieces options = split_pieces(&queue->arena, listed, ",");
    for (size_t i = 0; i < options.count; i++) {
        struct setting option = queue->statement;
        option.text = options.items[i];
        read_table_option(&queue->format, draft, option);
    }
    return end + 1;
}

/* Returns what follows the words and the slice that qualify the keyword. */
static const char *read_qualifiers(struct queue *queue, struct draft *draft, const char *text)
{
    for (;;) {
        text += strspn(text, BLANKS);
        size_t match = find_keyword(text, MATCH_WORDS, COUNT_OF(MATCH_WORDS));
        bool table = starts_with_keyword(text, "table");
        if ((match && (queue->form != QUEUE_MATCHING || queue->match)) ||
            (table && queue->form != QUEUE_FROM)) {
            draft_fail(draft, queue->statement, "If it is an item, put the list in parentheses.",
                       "`%s` cannot follow `%s` here", table ? "table" : MATCH_WORDS[match],
                       FORM_WORDS[queue->form]);
            return "";
        }
        if (match) {
            queue->match = (enum match_kind)match;
            text += strlen(MATCH_WORDS[match]);
        } else if (table) {
            text = read_table_options(queue, draft, text + strlen("table"));
        } else if (*text == '[' && strpbrk(text, "(" BLANKS)) { /* Alone, it is an item. */
            text = read_slice(queue, draft, text);
        } else {
            return text;
        }
    }
}

/* Such a macro is usually given on condor_submit's command line. An empty count means 1. */
static void warn_of_unset_macros(struct queue *queue, struct draft *draft, const char *arguments)
{
    for (const char *name = arguments; (name = strstr(name, "$("));) {
        name += strlen("$(");
        size_t length = strcspn(name, "$:)");
        const char *copy = arena_copy_bytes(&queue->arena, name, length);
        if (name[length] == ')' && is_attribute_name(name, length) &&
            !macro_lookup(&draft->description->scope, copy)) {
            draft_warn(draft, queue->statement,
                       "$(%s) in the queue statement is not defined, so it expands to nothing",
                       copy);
        }
    }
}

void queue_parse(struct queue *queue, struct draft *draft, const char *arguments,
                 struct location where)
{
    queue->statement =
        (struct setting){.name = "queue", .origin = {.kind = ORIGIN_FILE, .where = where}};
    queue->slice = (struct slice){0, INT64_MAX, 1};
    queue->format = STANDARD_FORMAT;
    struct text expanded = {0};
    draft->failed =
        !macro_expand(&draft->description->scope, arguments, where, &expanded, draft->error);
    const char *text = copy_trimmed(&queue->arena, text_string(&expanded), expanded.length);
    text_free(&expanded);
    if (draft->failed) {
        return;
    }
    warn_of_unset_macros(queue, draft, arguments);
    const char *keyword = find_form(queue, text);
    size_t head = (size_t)(keyword - text);
    size_t count = queue->form == QUEUE_COUNT ? head : count_length(text, head);
    read_count(queue, draft, text, count);
    if (queue->form != QUEUE_COUNT) {
        word_list_split(&queue->variables,
                        arena_copy_bytes(&queue->arena, text + count, head - count));
        queue->rest = read_qualifiers(queue, draft, keyword + strlen(FORM_WORDS[queue->form]));
    }
    if (!draft->failed) { /* Otherwise the error says it. */
        warn_of_unset_variable(draft_warnings(draft), &draft->description->scope, arguments, where);
    }
}

void queue_free(struct queue *queue)
{
    ARRAY_FREE(queue->variables);
    ARRAY_FREE(queue->items);
    arena_free(&queue->arena);
}

static int64_t row_within(int64_t bound, int64_t count)
{
    bound += bound < 0 ? count : 0;
    return bound < 0 ? 0 : bound > count ? count : bound;
}

struct slice queue_rows(const struct queue *queue)
{
    int64_t count = (int64_t)queue->items.count;
    return (struct slice){row_within(queue->slice.start, count),
                          row_within(queue->slice.end, count),
                          row_within(queue->slice.step, count + 1)};
}
