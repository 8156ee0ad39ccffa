#include "sim/input/scenario/slip.h"

#include "sim/input/file/pasted.h"

static const char *line_of(const struct document *document, struct location where)
{
    where.column = 1;
    return document_text_at(document, where);
}

void slip_improve_remedy(const struct document *document, struct error *error)
{
    if (error->where.file != document->source.start.file) {
        return;
    }
    const char *line = line_of(document, error->where);
    size_t length = strcspn(line, "\r\n");
    const char *comment = memmem(line, length, " # ", 3);
    /* A title with a colon in it may well have a dash or an apostrophe too. */
    bool is_prose = strstr(error->message, "takes this colon") && !starts_with_prompt(line);
    const struct pasted_thing *thing =
        pasted_thing_in(line, comment ? (size_t)(comment - line) : length,
                        is_prose ? PASTED_SURELY : PASTED_PERHAPS);
    if (thing) {
        error_set_remedy(error, "%s", thing->remedy);
    }
}

/* The first row that fits is used. A part left out fits anything. */
static const struct syntax_slip {
    const char *problem;
    const char *context;
    const char *characters; /* One of these stands at the problem. */
    bool blames_start;      /* Of the context, since libyaml notices only later. */
    const char *message;
    const char *remedy;
} SYNTAX_SLIPS[] = {
    {.problem = "mapping values are not allowed",
     .message = "YAML takes this colon for the end of a key",
     .remedy = "If it is part of a value, put the value in quotes, or in a `|` block. Otherwise "
               "check the indentation here, and the colon on the line above."},
    {.context = "simple key",
     .blames_start = true,
     .message = "this line is not of the form `key: value`",
     .remedy = "Put a colon and a blank after the key. If the line belongs to the block above, "
               "indent it as far as that block's first line."},
    {.problem = "escape",
     .message = "inside double quotes, YAML takes a backslash for an escape",
     .remedy = "Use single quotes or a `|` block."},
    {.context = "quoted scalar",
     .blames_start = true,
     .message = "this quote is never closed",
     .remedy = "Add the closing quote."},
    {.context = "flow",
     .characters = "{[",
     .message = "inside { } or [ ], a value with a bracket of its own needs quotes",
     .remedy = "Quote the whole value, as in name: \"exec{01..20}.example\". Or a comma is "
               "missing before this bracket."},
    {.context = "flow",
     .characters = "|>",
     .message = "a block of lines cannot stand inside { } or [ ]",
     .remedy = "Write the entry without braces, one key to a line."},
    {.context = "flow mapping",
     .blames_start = true,
     .message = "this { is not closed, or a comma is missing between its keys",
     .remedy = "Write {key: value, key: value}, with quotes round a value that has a colon."},
    {.context = "flow sequence",
     .blames_start = true,
     .message = "this [ is not closed, or a comma is missing inside it",
     .remedy = "Write [one, two]."},
    {.context = "block scalar",
     .problem = "comment or line break",
     .message = "nothing may follow the | or > that opens a block",
     .remedy = "Start the text on the next line, indented."},
    {.problem = "cannot start any token",
     .characters = "|>",
     .message = "a block of lines cannot stand inside { } or [ ]",
     .remedy = "Write the entry without braces, one key to a line."},
    {.problem = "cannot start any token",
     .message = "a YAML value cannot start with this character",
     .remedy = "Put the value in quotes."},
    {.context = "while parsing a block",
     .message = "this does not fit in with what comes before it",
     .remedy = "Indent the keys of one entry alike, and the lines of a block at least as far as "
               "its first. A value that starts with a quote must end with it."},
};

static bool slip_fits(const struct syntax_slip *slip, const struct syntax_problem *problem,
                      char character)
{
    return (!slip->problem || strstr(problem->problem, slip->problem)) &&
           (!slip->context || strstr(problem->context, slip->context)) &&
           (!slip->characters || (character && strchr(slip->characters, character)));
}

/* These lines run on into the next that holds anything, where libyaml stops. */
static bool blame_line_above(const struct document *document, struct location where,
                             struct error *error)
{
    const char *line = "";
    while (--where.line > 0 && strchr("#\r\n", *line)) {
        line = line_of(document, where);
        line += strspn(line, " ");
    }
    where = (struct location){where.file, where.line + 1, 1};
    if (memmem(line, strcspn(line, "\r\n"), ":\u00a0", strlen(":\u00a0"))) {
        return !FAIL(error, where, "the colon after this key needs a plain blank");
    }
    if (strncmp(line, "\u2013 ", strlen("\u2013 ")) == 0) {
        return !FAIL(error, where, "an entry of a list starts with a plain -");
    }
    return starts_with_prompt(line) && !FAIL(error, where, "this line is not part of a scenario");
}

void slip_explain_syntax(const struct document *document, const struct syntax_problem *problem,
                         struct error *error)
{
    char character = *document_text_at(document, problem->where);
    if (character == '\t' || strstr(problem->problem, "tab character")) {
        error_set(error, problem->where, "YAML does not allow a tab in indentation");
        error_set_remedy(error, "Indent with blanks.");
        return;
    }
    if (blame_line_above(document, problem->where, error)) {
        return;
    }
    for (size_t i = 0; i < COUNT_OF(SYNTAX_SLIPS); i++) {
        const struct syntax_slip *slip = &SYNTAX_SLIPS[i];
        if (slip_fits(slip, problem, character)) {
            error_set(error, slip->blames_start ? problem->context_start : problem->where, "%s",
                      slip->message);
            error_set_remedy(error, "%s", slip->remedy);
            return;
        }
    }
    error_set(error, problem->where, "this is not valid YAML: %s", problem->problem);
    error_set_remedy(error, "If a value has YAML's punctuation in it, put the value in quotes.");
}
