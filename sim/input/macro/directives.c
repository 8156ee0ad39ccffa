/* `use`, `include`, `error` and `warning`. */
#include "sim/input/file/lookup.h"
#include "sim/input/macro/expansion.h"
#include "sim/input/macro/named_file.h"
#include "sim/input/macro/reading.h"
#include "sim/input/macro/template_use.h"

enum {
    DEEPEST_NESTING = 20, /* As in HTCondor. */
    MOST_NESTED_SOURCES = WORK_LIMIT(10000, 100),
};

static bool expand(struct reading *reading, struct span text, const char **expanded)
{
    struct text out = {0};
    bool fine = macro_expand(reading->reader->scope, span_intern(text),
                             reading_place(reading, text.start), &out, reading->error);
    *expanded = string_intern(text_string(&out));
    text_free(&out);
    return fine;
}

/* `template` is NULL for a file. */
static bool read_nested(struct reading *outer, const char *cause, const struct source *source,
                        const char *template)
{
    if (outer->depth + 1 >= DEEPEST_NESTING) {
        return reading_fail(outer, cause, "Look for a file that includes itself.",
                            "'include' and 'use' are nested %d deep", DEEPEST_NESTING);
    }
    if (++*outer->nested_count > MOST_NESTED_SOURCES) {
        return reading_fail(outer, cause, "Look for files that include one another many times.",
                            "more than %d files and templates are read", MOST_NESTED_SOURCES);
    }
    struct reading inner = {.reader = outer->reader,
                            .error = outer->error,
                            .depth = outer->depth + 1,
                            .nested_count = outer->nested_count,
                            .template = template && outer->template ? outer->template : template,
                            .use_line = reading_place(outer, cause)};
    return reading_run(&inner, source);
}

/* The parenthesis that closes the one at `text`, or the end. */
static const char *closing_parenthesis(const char *text)
{
    for (size_t depth = 0; *text; text++) {
        depth += *text == '(';
        if (*text == ')' && --depth == 0) {
            break;
        }
    }
    return text;
}

bool template_exists(const struct statement_reader *reader, const char *category, const char *name)
{
    if (reader->built_in) {
        return reader->built_in->exists(category, name);
    }
    return reader->find_template && reader->find_template(reader->context, category, name);
}

static bool use_template(struct reading *reading, const char *category, struct span name,
                         struct span arguments)
{
    const struct statement_reader *reader = reading->reader;
    struct template_use use = {.reader = reader,
                               .category = category,
                               .name = span_intern(name),
                               .title = string_format("%s:%.*s", category, SPAN_FORMAT(name)),
                               .arguments = span_intern(arguments),
                               .where = reading_place(reading, name.start),
                               .error = reading->error};
    if (!template_exists(reader, category, use.name)) {
        const char *nearest = reader->built_in ? reader->built_in->nearest(use.name) : NULL;
        reading_fail(reading, name.start,
                     reader->built_in ? "Check its spelling and its category."
                                      : "The submit host's configuration must define it, and list "
                                        "it in SUBMIT_TEMPLATE_NAMES.",
                     "there is no template %s", use.title);
        if (nearest) {
            error_set_remedy(reading->error, "Did you mean %s?", nearest);
        }
        return false;
    }
    if (reader->built_in) {
        reader->built_in->apply(&use);
        return !use.failed;
    }
    const char *body = reader->find_template(reader->context, category, use.name);
    struct source source = {.text = template_use_fill(&use, body),
                            .folder = reading->lines.source->folder};
    return !use.failed && read_nested(reading, name.start, &source, use.title);
}

static bool follow_use(struct reading *reading, const struct statement *statement)
{
    const struct statement_reader *reader = reading->reader;
    const char *category = NULL;
    if (!expand(reading, statement->words, &category)) {
        return false;
    }
    if (!template_exists(reader, category, NULL)) {
        return reading_fail(reading, statement->words.start,
                            reader->other_line ? "A submit file takes 'use template : NAME'."
                                               : "Write 'use ROLE : NAME', or likewise with "
                                                 "FEATURE, POLICY or SECURITY.",
                            "'%s' is not a category of templates", category);
    }
    const char *rest = statement->value;
    while (*(rest += strspn(rest, "," BLANKS))) {
        struct span name = {rest, strcspn(rest, ",(" BLANKS)};
        struct span arguments = span_of("");
        rest = skip_blanks(rest + name.length);
        if (*rest == '(') {
            const char *close = closing_parenthesis(rest);
            if (!*close) {
                return reading_fail(reading, rest, "Add a ')'.", "this '(' is never closed");
            }
            arguments = span_between(rest + 1, close);
            rest = close + 1;
        }
        if (!use_template(reading, category, name, arguments)) {
            return false;
        }
    }
    return true;
}

struct include_options {
    bool optional;
    bool command;
    struct span cache; /* The file of `into`, where HTCondor keeps the command's output. */
};

static bool read_include_options(struct span words, struct include_options *options)
{
    const char *rest = span_intern(words);
    struct span word;
    span_next_item(&rest, BLANKS, &word);
    options->optional = span_is(word, "ifexist") || span_is(word, "ifexists");
    if (options->optional) {
        span_next_item(&rest, BLANKS, &word);
    }
    options->command = span_is(word, "command") || span_is(word, "output");
    if (!options->command) {
        return word.length == 0;
    }
    if (!span_next_item(&rest, BLANKS, &word)) {
        return true;
    }
    bool fine = span_is(word, "into") && span_next_item(&rest, BLANKS, &word);
    /* As a stretch of the line, so that it has a place. */
    options->cache = (struct span){words.start + (word.start - span_intern(words)), word.length};
    return fine;
}

static bool follow_include(struct reading *reading, const struct statement *statement)
{
    struct include_options options = {0};
    if (!read_include_options(statement->words, &options)) {
        return reading_fail(
            reading, statement->words.start, "Write 'include : FILE' or 'include ifexist : FILE'.",
            "'%.*s' cannot stand between 'include' and its colon", SPAN_FORMAT(statement->words));
    }
    const char *path = NULL;
    if (!expand(reading, options.cache.length ? options.cache : span_of(statement->value), &path)) {
        return false;
    }
    const char *folder = reading->lines.source->folder;
    bool exists = lookup_kind(source_resolve_path(folder, path)) != PATH_ABSENT;
    struct location where = reading_place(reading, statement->value);
    if (options.command && !(options.cache.length && exists)) {
        return refuse_command(statement->value, where, reading->error);
    }
    if (options.optional && !exists && !strchr(path, '|')) {
        return true;
    }
    struct arena arena = {0};
    struct source source;
    bool fine = read_named_file(&source, &arena, folder, path, where, reading->error) &&
                read_nested(reading, statement->value, &source, NULL);
    arena_free(&arena);
    return fine;
}

static bool follow_error(struct reading *reading, const struct statement *statement)
{
    const char *message = NULL;
    return expand(reading, span_of(statement->value), &message) &&
           reading_fail(reading, statement->name.start, "", "%s%s",
                        reading->template ? "" : "stopped by this 'error' line: ", message);
}

static bool follow_warning(struct reading *reading, const struct statement *statement)
{
    const char *message = NULL;
    if (!expand(reading, span_of(statement->value), &message)) {
        return false;
    }
    warnings_format(reading->reader->warnings, reading_place(reading, statement->name.start), "%s",
                    message);
    return true;
}

static const struct directive {
    const char *keyword;
    bool (*follow)(struct reading *reading, const struct statement *statement);
} DIRECTIVES[] = {
    {"use", follow_use},
    {"include", follow_include},
    {"error", follow_error},
    {"warning", follow_warning},
};

static const struct directive *find_directive(const struct statement *statement)
{
    /* An @ in front changes nothing; it made very old versions refuse the line. */
    size_t at_sign = statement->name.start[0] == '@';
    struct span keyword = {statement->name.start + at_sign, statement->name.length - at_sign};
    for (size_t index = 0; statement->sign == ':' && index < COUNT_OF(DIRECTIVES); index++) {
        if (span_is(keyword, DIRECTIVES[index].keyword)) {
            return &DIRECTIVES[index];
        }
    }
    return NULL;
}

bool is_directive(const struct statement *statement)
{
    return find_directive(statement) != NULL;
}

bool follow_directive(struct reading *reading, const struct statement *statement)
{
    return find_directive(statement)->follow(reading, statement);
}
