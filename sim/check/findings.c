/* Collects findings: each once, with a code and a place that a program can use. */
#include "sim/check/state.h"

#include <stdio.h>

/* The loader and the daemons warn in words alone. The first phrase that fits gives the code. */
static const struct {
    const char *phrase;
    const char *code;
    const char *remedy; /* For a warning that has none. */
} WARNING_KINDS[] = {
    {"there is no function", "unknown-function", "docs/classads.md lists the functions."},
    {"() cannot take", "wrong-argument-count", ""},
    {"not model", "not-modelled", "Allow for it when you compare a run with the real pool."},
    {"holds only some of the settings", "not-modelled",
     "Write out any of its knobs that you need."},
    {"is not defined, so it expands", "undefined-macro",
     "Define it, unless the command line or DAGMan does."},
    {"did you mean", "misspelt-command", "HTCondor takes an unknown command for a macro."},
    {"is not a submit command", "misspelt-command", "HTCondor takes it for a macro."},
    {"will never answer", "dead-address", "Correct the name, or add that host."},
    {"has no effect", "no-effect", "Remove the line, or add what it needs."},
    {"", "doubtful-input", "See that the line says what you mean."},
};

bool check_first_time(struct check *check, const char *format, ...)
{
    struct text key = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&key, format, arguments);
    va_end(arguments);
    bool is_new = name_set_add(&check->done, text_string(&key));
    text_free(&key);
    return is_new;
}

const char *check_line_key(struct location where)
{
    return string_format("%s:%d", where.file ? where.file : "", where.line);
}

/* Takes `:NUMBER` off the end of the file's name. */
static bool take_number(const char **file, int *number)
{
    const char *colon = strrchr(*file, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")]) {
        return false;
    }
    *number = (int)strtol(colon + 1, NULL, 10);
    *file = name_intern_bytes(*file, (size_t)(colon - *file))->text;
    return true;
}

/* Text that YAML has folded has its start, line and column included, as the name of its file. */
static struct location unpinned(struct location where)
{
    struct location split = where;
    bool is_pinned = where.file && !where.line && take_number(&split.file, &split.column) &&
                     take_number(&split.file, &split.line);
    return is_pinned ? split : where;
}

void check_add(struct check *check, const char *code, const struct error *problem)
{
    bool may_be_in_library =
        strcmp(code, "unknown-function") == 0 && name_set_has(&check->defined, "CLASSAD_USER_LIBS");
    if (!may_be_in_library && check_first_time(check, "finding %s %s %s", code,
                                               check_line_key(problem->where), problem->message)) {
        ARRAY_PUSH(*check->findings, (struct finding){code, *problem});
        ARRAY_LAST(*check->findings).problem.where = unpinned(problem->where);
    }
}

void check_report(struct check *check, const char *code, struct location where, const char *remedy,
                  const char *format, ...)
{
    struct error problem = {.where = where};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem.message, sizeof problem.message, format, arguments);
    va_end(arguments);
    error_set_remedy(&problem, "%s", remedy);
    check_add(check, code, &problem);
}

static bool has_bad_value(const struct check *check, struct location where)
{
    return name_set_has(&check->done, string_format("refused %s", check_line_key(where)));
}

void check_add_warnings(struct check *check, const struct warnings *warnings)
{
    ARRAY_EACH (warning, warnings->list) {
        if (strstr(warning->message, "takes as it stands") &&
            has_bad_value(check, warning->where)) {
            continue;
        }
        size_t kind = 0;
        while (!strstr(warning->message, WARNING_KINDS[kind].phrase)) {
            kind++;
        }
        check_report(check, WARNING_KINDS[kind].code, warning->where,
                     warning->remedy[0] ? warning->remedy : WARNING_KINDS[kind].remedy, "%s",
                     warning->message);
    }
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *one = left;
    const struct finding *other = right;
    struct location here = one->problem.where;
    struct location there = other->problem.where;
    int order = strcmp(here.file ? here.file : "", there.file ? there.file : "");
    order = order ? order : COMPARE(here.line, there.line);
    order = order ? order : strcmp(one->code, other->code);
    return order ? order : strcmp(one->problem.message, other->problem.message);
}

void check_sort_findings(struct check *check)
{
    ARRAY_SORT(*check->findings, compare_findings);
}
