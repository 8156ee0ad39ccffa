#include "tests/support/timeline.h"

#include <fnmatch.h>

static json_t *select_lines(json_t *trace, const char *host, const char *type, bool undelivered)
{
    json_t *found = parse_json("[]");
    json_t *lines = lines_of_type(trace, type);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        json_t *line = json_array_get(lines, i);
        if (fnmatch(host, text_at(line, "host"), 0) == 0 &&
            (strcmp(text_at(line, "kind"), "undelivered") == 0) == undelivered) {
            json_array_append(found, line);
        }
    }
    return found;
}

json_t *lines_on(json_t *trace, const char *host, const char *type)
{
    return select_lines(trace, host, type, false);
}

json_t *undelivered_on(json_t *trace, const char *host, const char *type)
{
    return select_lines(trace, host, type, true);
}

json_t *lines_with(json_t *lines, const char *path, const char *text)
{
    json_t *found = parse_json("[]");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        if (strcmp(text_at(json_array_get(lines, i), path), text) == 0) {
            json_array_append(found, json_array_get(lines, i));
        }
    }
    return found;
}

json_t *lines_during(json_t *lines, double from_s, double to_s)
{
    json_t *found = parse_json("[]");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        double at_s = number_at(json_array_get(lines, i), "at");
        if (at_s >= from_s && at_s < to_s) {
            json_array_append(found, json_array_get(lines, i));
        }
    }
    return found;
}

double first_time(json_t *lines)
{
    return number_at(lines, "0.at");
}
