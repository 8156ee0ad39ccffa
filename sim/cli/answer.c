/* Results go to standard output; errors and warnings go to standard error. */
#include "sim/cli/command.h"

#include "sim/report/colour.h"

static void print_problem(const struct error *problem, const char *severity)
{
    struct text lines = {0};
    error_format(problem, severity, &lines);
    fputs(text_string(&lines), stderr);
    text_free(&lines);
}

enum exit_status report_error(const struct error *error)
{
    print_problem(error, coloured(stderr, COLOUR_BAD, "error"));
    return error->internal ? EXIT_INTERNAL_FAILURE : EXIT_BAD_INPUT;
}

void report_warnings(const struct warnings *warnings)
{
    ARRAY_EACH (warning, warnings->list) {
        print_problem(warning, coloured(stderr, COLOUR_DOUBTFUL, "warning"));
    }
}

void print_json(json_t *document)
{
    json_write(document, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(document);
}
