/* Splits lines into statements, and carries out assignments. */
#include "sim/input/macro/reading.h"

#include "sim/input/macro/slip.h"

#include <strings.h>

struct location reading_place(const struct reading *reading, const char *character)
{
    if (reading->template) {
        return reading->use_line;
    }
    struct location where = reading->lines.where;
    if (where.line && where.column) {
        where.column += (int)(character - text_string(&reading->lines.line));
    }
    return where;
}

bool reading_fail(struct reading *reading, const char *character, const char *remedy,
                  const char *format, ...)
{
    struct text message = {0};
    if (reading->template) {
        text_format(&message, "in template %s: ", reading->template);
    }
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    error_set(reading->error, reading_place(reading, character), "%s", text_string(&message));
    error_set_remedy(reading->error, "%s", remedy);
    text_free(&message);
    return false;
}

static bool is_submit(const struct reading *reading)
{
    return reading->reader->other_line != NULL;
}

/* The next line that is neither blank nor a comment, even inside `@=`; NULL at the end. */
static const char *next_line(struct reading *reading)
{
    for (const char *line = NULL; (line = line_reader_next(&reading->lines));) {
        if (*line != '#' && *skip_blanks(line)) {
            return line;
        }
        if (is_submit(reading)) {
            continue;
        }
        reading->strict |= strcasecmp(line, "#opt:strict") == 0;
        reading->lines.old_comments |= strcasecmp(line, "#opt:oldcomment") == 0;
        reading->lines.old_comments &= strcasecmp(line, "#opt:newcomment") != 0;
    }
    return NULL;
}

static struct statement split_statement(const char *line)
{
    struct statement statement = {.name = {line, strcspn(line, "=:" BLANKS)}};
    const char *words = line + statement.name.length;
    const char *sign = words + strcspn(words, "=:@");
    statement.words = span_trim(span_between(words, sign));
    statement.value = sign;
    if (*sign && (*sign != '@' || sign[1] == '=')) {
        statement.sign = *sign;
        statement.value = skip_blanks(sign + 1 + (*sign == '@'));
    }
    return statement;
}

/* A knob that is set to its default of true or false, and had not left it, keeps the default's
 * spelling. */
static const char *as_default_spells_it(const struct macro_scope *scope, const char *name,
                                        const char *value)
{
    if (!scope->fallback || (strcasecmp(value, "true") != 0 && strcasecmp(value, "false") != 0)) {
        return value;
    }
    const char *dot = strchr(name, '.');
    const char *standard = scope->fallback(scope, name_intern(dot ? dot + 1 : name));
    const struct macro *earlier = macro_find(scope->table, name);
    bool kept = standard && (!earlier || strcmp(earlier->value, standard) == 0);
    return kept && strcasecmp(standard, value) == 0 ? standard : value;
}

bool reading_store(struct reading *reading, const char *name, const char *value,
                   struct location where, bool on_one_line)
{
    const struct statement_reader *reader = reading->reader;
    struct text expanded = {0};
    bool fine = macro_expand_self(reader->scope, name, value, where, &expanded, reading->error);
    if (fine) {
        warn_of_pasted_value(reader->warnings, name, value, where);
        const char *stored = as_default_spells_it(reader->scope, name, text_string(&expanded));
        const struct macro *earlier = macro_find(reader->table, name);
        if (earlier && !earlier->detected) {
            ARRAY_PUSH(reader->table->replaced, earlier->where);
        }
        struct macro *macro = macro_set(reader->table, name, stored, where);
        macro->template = reading->template;
        macro->verbatim = on_one_line && !reading->template && strcmp(stored, value) == 0;
    }
    text_free(&expanded);
    return fine;
}

/* NAME @=TAG: the value is the lines up to @TAG. */
static bool assign_block(struct reading *reading, const char *name, const char *tag_in_line)
{
    struct location opening = reading_place(reading, tag_in_line);
    struct location where = opening;
    const char *tag = string_intern(tag_in_line);
    struct text value = {0};
    const char *line = NULL;
    while ((line = next_line(reading)) && !(line[0] == '@' && strcmp(line + 1, tag) == 0)) {
        where = value.length ? where : reading_place(reading, line);
        text_format(&value, "%s%s", value.length ? "\n" : "", line);
    }
    if (!line) {
        error_set(reading->error, opening, "the value of %s never ends", name);
        error_set_remedy(reading->error, "End it with a line that holds only @%s.", tag);
    }
    bool fine = line && reading_store(reading, name, text_string(&value), where, false);
    text_free(&value);
    return fine;
}

static bool assign_named(struct reading *reading, const struct statement *statement,
                         const char *name)
{
    struct location where = reading_place(reading, statement->value);
    bool on_one_line = !reading->lines.continued;
    if (is_submit(reading) && statement->sign == '=' && (*name == '+' || *name == '-')) {
        struct text attribute = {0};
        text_format(&attribute, "MY.%s", name + 1);
        bool fine = reading_store(reading, text_string(&attribute),
                                  *name == '+' ? statement->value : "", where, on_one_line);
        text_free(&attribute);
        return fine;
    }
    if (!is_macro_name(name)) {
        return reading_fail(reading, statement->name.start,
                            "A name is made of letters, digits, '_' and '.'.",
                            "'%s' cannot be the name of a macro", name);
    }
    return statement->sign == '@'
               ? assign_block(reading, name, statement->value)
               : reading_store(reading, name, statement->value, where, on_one_line);
}

/* A name may itself hold macros. */
static bool assign(struct reading *reading, const struct statement *statement)
{
    struct text name = {0};
    bool fine =
        macro_expand(reading->reader->scope, span_intern(statement->name),
                     reading_place(reading, statement->name.start), &name, reading->error) &&
        assign_named(reading, statement, text_string(&name));
    text_free(&name);
    return fine;
}

static bool follow_submit_line(struct reading *reading, const struct statement *statement)
{
    if ((statement->sign == '=' || statement->sign == '@') && statement->words.length == 0 &&
        !span_is(statement->name, "queue")) {
        return assign(reading, statement);
    }
    const char *line = statement->name.start;
    struct location where = reading_place(reading, line);
    char *copy = memory_copy_string(line);
    bool fine = reading->reader->other_line(reading->reader->context, copy, where, &reading->lines,
                                            reading->error);
    free(copy);
    if (fine && reading->ifs.count) { /* HTCondor forgets open branches at a queue statement. */
        error_set(reading->error, where, "a queue statement cannot stand inside 'if'");
        error_set_remedy(reading->error, "Set a count in the branches, and queue after 'endif'.");
        return false;
    }
    return fine;
}

static bool follow_configuration_line(struct reading *reading, const struct statement *statement)
{
    struct span name = statement->name;
    struct warnings *warnings = reading->reader->warnings;
    if (!statement->sign) {
        /* Section headings let the file pass for a Windows .ini file. */
        bool heading = name.start[0] == '[' && !name.start[name.length];
        return heading || reading_fail(reading, name.start,
                                       "Write NAME = VALUE. To carry a value on from the line "
                                       "above, end that line with a backslash.",
                                       "this line has no '='");
    }
    if (statement->sign == ':' && !span_is(name, "RunBenchmarks")) {
        if (reading->strict) {
            return reading_fail(reading, name.start, "Write '=' instead.",
                                "#opt:strict forbids setting %.*s with ':'", SPAN_FORMAT(name));
        }
        warnings_format(warnings, reading_place(reading, name.start),
                        "':' sets %.*s here, but is obsolete; write '='", SPAN_FORMAT(name));
    }
    if (statement->words.length) {
        warnings_format(warnings, reading_place(reading, statement->words.start),
                        "HTCondor ignores this '%.*s' and replaces the value of %.*s",
                        SPAN_FORMAT(statement->words), SPAN_FORMAT(name));
    }
    return assign(reading, statement);
}

static bool follow_line(struct reading *reading, const char *line)
{
    /* A colon in front hid an `if` and its body from very old versions. */
    if (*line == ':' && (reading->ifs.count || strncmp(line, ":if ", strlen(":if ")) == 0)) {
        line++;
    }
    struct statement statement = split_statement(line);
    if (is_banner_line(reading, &statement)) {
        return true;
    }
    if (is_branch_line(line)) {
        return follow_branch(reading, line);
    }
    if (!reading_is_active(reading)) {
        return true;
    }
    if (is_directive(&statement)) {
        return follow_directive(reading, &statement);
    }
    return is_submit(reading) ? follow_submit_line(reading, &statement)
                              : follow_configuration_line(reading, &statement);
}

static bool follow_and_explain(struct reading *reading, const char *line)
{
    struct location where = reading->lines.where;
    if (follow_line(reading, line)) {
        return true;
    }
    /* A queue statement may have read on, and a mistake may lie in an included file. */
    struct location at_fault = reading->error->where;
    if (where.line == reading->lines.where.line && at_fault.file == where.file &&
        at_fault.line == where.line) {
        /* No statement starts so, and many a later line of an expression does. */
        if (strchr("&|()!?\"", text_string(&reading->lines.line)[0])) {
            error_set_remedy(reading->error,
                             "To carry on the line above, end that line with a backslash.");
        }
        explain_refused_text(reading->reader->scope, text_string(&reading->lines.line),
                             reading->error);
    }
    return false;
}

bool reading_run(struct reading *reading, const struct source *source)
{
    reading->lines = (struct line_reader){.source = source, .warnings = reading->reader->warnings};
    reading->dump = is_submit(reading) ? NULL : find_dump(source->text);
    bool fine = true;
    for (const char *line = NULL; fine && (line = next_line(reading));) {
        fine = follow_and_explain(reading, line);
    }
    if (fine && reading->ifs.count) {
        fine = FAIL(reading->error, ARRAY_LAST(reading->ifs).where, "this 'if' is never closed");
        error_set_remedy(reading->error, "Add an 'endif' in the same file.");
    }
    ARRAY_FREE(reading->ifs);
    line_reader_free(&reading->lines);
    return fine;
}

bool statements_read(const struct statement_reader *reader, const struct source *source,
                     struct error *error)
{
    size_t nested_count = 0;
    struct reading reading = {.reader = reader, .error = error, .nested_count = &nested_count};
    return reading_run(&reading, source);
}
