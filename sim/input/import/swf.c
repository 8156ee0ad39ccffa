#include "sim/input/import/swf.h"

#include <math.h>

enum swf_field {
    FIELD_SUBMITTED = 1,
    FIELD_RUNTIME = 3,
    FIELD_PROCESSORS_GIVEN = 4,
    FIELD_MEMORY_USED = 6,
    FIELD_PROCESSORS_REQUESTED = 7,
    FIELD_MEMORY_REQUESTED = 9,
    FIELD_STATUS = 10,
    FIELD_USER = 11,
    FIELD_COUNT = 18,
};

enum {
    FIRST_PARTIAL_STATUS = 2,
    LAST_PARTIAL_STATUS = 4,
    MOST_LINES = 5000000,
};
static const double LARGEST_NUMBER = 1e15;
static const char ADVICE[] = "A job in the Standard Workload Format is 18 numbers, with -1 for "
                             "what is unknown. A comment starts with a semicolon.";

static bool read_numbers(struct stream *stream, const char *line, struct location where,
                         double *numbers)
{
    size_t count = 0;
    for (struct span word; span_next_item(&line, BLANKS, &word); count++) {
        char *end = NULL;
        double number = strtod(word.start, &end);
        if (end != word.start + word.length || !(fabs(number) < LARGEST_NUMBER)) {
            return stream_fail(stream, where, ADVICE, "field %zu is not a number: %.*s", count + 1,
                               word.length < 40 ? (int)word.length : 40, word.start);
        }
        if (count < FIELD_COUNT) {
            numbers[count] = number;
        }
    }
    return count == FIELD_COUNT ||
           stream_fail(stream, where, ADVICE, "this line has %zu fields, not %d", count,
                       FIELD_COUNT);
}

static struct swf_job job_from(const double *numbers)
{
    double processors = numbers[FIELD_PROCESSORS_REQUESTED];
    double memory = numbers[FIELD_MEMORY_REQUESTED];
    double status = numbers[FIELD_STATUS];
    return (struct swf_job){
        .submitted_seconds = numbers[FIELD_SUBMITTED],
        .runtime_seconds = numbers[FIELD_RUNTIME],
        .processors = processors > 0 ? processors : numbers[FIELD_PROCESSORS_GIVEN],
        .memory_kib = memory > 0 ? memory : numbers[FIELD_MEMORY_USED],
        .user = (int64_t)numbers[FIELD_USER],
        .is_part = status >= FIRST_PARTIAL_STATUS && status <= LAST_PARTIAL_STATUS,
    };
}

bool swf_read(struct stream *stream, swf_visitor *visit, void *context)
{
    struct text copy = {0};
    struct span line;
    struct location where;
    while (stream_next_line(stream, &line, &where)) {
        if (where.line > MOST_LINES) {
            stream_fail(stream, where, "Keep a part of the trace.",
                        "this trace has more than the limit of %d lines", MOST_LINES);
        } else if (line.length && *line.start != ';' && !is_shell_prompt(line)) {
            text_truncate(&copy, 0);
            text_append_bytes(&copy, line.start, line.length);
            double numbers[FIELD_COUNT] = {0};
            if (read_numbers(stream, text_string(&copy), where, numbers)) {
                struct swf_job job = job_from(numbers);
                visit(context, &job);
            }
        }
    }
    text_free(&copy);
    return !stream->failed;
}
