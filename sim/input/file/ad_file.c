#include "sim/input/file/ad_file.h"

#include "proto/classad/lexer.h"
#include "proto/classad/syntax_error.h"

#define BLANKS " \t\r\v\f"

struct reader {
    struct ad *ad;
    /* The attributes above the latest blank line. Tools end each ad with one, but people also
     * space out a single ad, so only a name that comes again shows that another ad has begun. */
    size_t earlier_count;
    struct location line_start;
    struct warnings *warnings;
    struct error *error;
};

static struct location place_of(const struct reader *reader, const char *line, const char *at)
{
    return location_in_expression(reader->line_start, line, (size_t)(at - line));
}

static bool fail_malformed(struct reader *reader, const char *line, const char *at)
{
    error_set(reader->error, place_of(reader, line, at), "expected `Name = expression`");
    bool is_other_format = strchr("[{<\"", line[strspn(line, BLANKS)]) != NULL;
    error_set_remedy(
        reader->error, "%s",
        is_other_format ? "Print the ad with -long, not with -json, -xml or -long:new."
                        : "Give one attribute on each line, as `condor_status -long` prints them.");
    return false;
}

static bool check_one_ad(struct reader *reader, const struct name *name, struct location where)
{
    size_t count = 0;
    const struct attribute *first = ad_layer(reader->ad, &count);
    const struct attribute *known = ad_find(reader->ad, name);
    if (!known || (size_t)(known - first) >= reader->earlier_count) {
        return true;
    }
    error_set(reader->error, where,
              "this file holds more than one ad: %.60s comes again after a blank line", name->text);
    error_set_remedy(
        reader->error,
        "Keep one, as from `condor_status -long slot1@HOST` or `condor_q -long 12.0`.");
    return false;
}

static bool read_line(struct reader *reader, const char *line)
{
    const char *start = line + strspn(line, BLANKS);
    if (!*start) {
        ad_layer(reader->ad, &reader->earlier_count);
    }
    if (!*start || *start == '#') {
        return true;
    }
    size_t length = lexer_name_length(start);
    const char *equals = start + length + strspn(start + length, BLANKS);
    if (!length || *equals != '=') {
        return fail_malformed(reader, line, equals);
    }
    const struct name *name = name_intern_bytes(start, length);
    if (!check_one_ad(reader, name, place_of(reader, line, start))) {
        return false;
    }
    const char *text = equals + 1 + strspn(equals + 1, BLANKS);
    struct location where = place_of(reader, line, text);
    const struct expression *expression = expression_parse(text, where, reader->error);
    if (!expression) {
        error_prefix(reader->error, "%.60s: ", name->text);
        return false;
    }
    expression_warn(expression, where, reader->warnings);
    ad_set_expression(reader->ad, name, expression);
    expression_release(expression);
    return true;
}

const struct ad *ad_file_parse(const struct source *source, struct warnings *warnings,
                               struct error *error)
{
    struct reader reader = {ad_create(NULL), 0, source->start, warnings, error};
    char *lines = memory_copy_string(source->text);
    bool read = true;
    for (char *rest = lines; rest && read; reader.line_start.line += reader.line_start.line > 0) {
        read = read_line(&reader, strsep(&rest, "\n"));
    }
    free(lines);
    if (!read) {
        ad_release(reader.ad);
        return NULL;
    }
    return reader.ad;
}
