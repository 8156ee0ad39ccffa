/* Tells the forms of a dump from each other and from the text around them, and reads -long. */
#include "sim/input/import/dump_reading.h"

#include "sim/input/file/pasted.h"

#include <ctype.h>

enum {
    MOST_BANNER_LINES = 1000,
    GLANCE_BYTES = 256,
};

static const char HOW_TO_DUMP[] = "Give what the tool prints with -long, -json or -xml.";

/* The text outside ads. */
struct surroundings {
    bool has_dump;
    int banner_lines;
    struct location first_stray; /* Of a line that is not even a prompt or a tool's heading. */
    const char *recognised;      /* What such a line shows the file to be. */
};

static bool starts_json(struct span line)
{
    if (span_starts(line, "[")) {
        line = span_trim((struct span){line.start + 1, line.length - 1});
        if (!line.length || span_is(line, "]")) {
            return true;
        }
    }
    if (!span_starts(line, "{")) {
        return false;
    }
    line = span_trim((struct span){line.start + 1, line.length - 1});
    return !line.length || span_starts(line, "\"");
}

static bool starts_xml(struct span line)
{
    return span_starts(line, "<?xml") || span_starts(line, "<!DOCTYPE classads") ||
           span_starts(line, "<classads");
}

static bool split_attribute(struct span line, struct span *name, struct span *text)
{
    size_t length = 0;
    while (length < line.length &&
           (isalnum((unsigned char)line.start[length]) || line.start[length] == '_' ||
            (length && line.start[length] == '.'))) {
        length++;
    }
    *name = (struct span){line.start, length};
    struct span rest = span_trim((struct span){line.start + length, line.length - length});
    if (!length || !span_starts(rest, "=") || span_starts(rest, "==")) {
        return false;
    }
    *text = span_trim((struct span){rest.start + 1, rest.length - 1});
    return true;
}

/* condor_q heads each schedd's ads with `--`, or with -global says that there are none. A history
 * file ends each ad with `***`, and Markdown fences a dump in. */
static bool separates_ads(struct span line)
{
    return !line.length || span_starts(line, "-- ") || span_starts(line, "***") ||
           span_starts(line, "```") || span_is(line, "All queues are empty") ||
           is_shell_prompt(line);
}

static bool span_holds(struct span span, const char *part)
{
    return memmem(span.start, span.length, part, strlen(part)) != NULL;
}

bool is_config_heading(struct span line)
{
    const char *gap = span_starts(line, "# ") ? memchr(line.start + 2, ' ', line.length - 2) : NULL;
    return span_starts(line, "# Configuration from machine: ") ||
           (span_starts(line, "# Configuration from ") && span_holds(line, " on ") &&
            span_holds(line, " <")) ||
           (gap && span_starts(span_between(gap, line.start + line.length), " $CondorVersion"));
}

static const char *recognise(struct span line)
{
    if (line.length > 5 && isdigit((unsigned char)line.start[0]) &&
        span_starts((struct span){line.start + 3, 2}, " (")) {
        return "this is a job event log, which has no ads";
    }
    if (span_holds(line, "ActvtyTime") || span_holds(line, "SUBMITTED") ||
        span_holds(line, "User Name") || span_holds(line, "FreCpu") || span_holds(line, "LoadAv")) {
        return "this is a tool's table for people, which leaves out most of each ad";
    }
    return NULL;
}

static void pass_stray_line(struct dump_reading *reading, struct surroundings *around,
                            struct span line, struct location where)
{
    if (around->has_dump || reading->ad.fields.count) {
        const struct pasted_thing *pasted = pasted_thing_in(line.start, line.length, PASTED_SURELY);
        stream_fail(reading->stream, where,
                    pasted
                        ? pasted->remedy
                        : "Remove the line, or dump again. A terminal may have wrapped a long one.",
                    "expected `Name = expression`");
        return;
    }
    if (!around->banner_lines++) {
        around->first_stray = where;
    }
    around->recognised = around->recognised ? around->recognised : recognise(line);
}

/* Tools end each ad with a blank line, so the last may be cut off if it has none. */
static void end_unfinished_ad(struct dump_reading *reading)
{
    struct dump_ad *ad = &reading->ad;
    if (!ad->fields.count) {
        return;
    }
    ad->syntax = STRINGS_PLAIN;
    dump_value(ad, ARRAY_LAST(ad->fields).name);
    if (reading->ad_count && ad->fields.count < reading->fewest_fields) {
        warnings_format(reading->warnings, ad->where,
                        "the last ad is shorter than any other, so the file may be cut off");
    }
    reading_end_ad(reading, STRINGS_PLAIN);
}

static void read_line(struct dump_reading *reading, struct surroundings *around, struct span line,
                      struct location where)
{
    struct span name;
    struct span text;
    if (split_attribute(line, &name, &text)) {
        reading_add_field(reading, name, text, where.line);
        /* A banner may hold a line or two like this, but none of them names an ad. */
        around->has_dump |=
            reading->ad.fields.count > 2 || span_is(name, "Name") || span_is(name, "ClusterId");
    } else if (span_starts(line, "#")) {
        if (is_config_heading(line)) {
            stream_fail(reading->stream, where, "Give it with --config.",
                        "this is configuration, not ads");
        }
    } else if (!around->has_dump && reading->ad.fields.count) {
        reading->ad.fields.count = 0;
        pass_stray_line(reading, around, line, reading->ad.where);
    } else if (separates_ads(line)) {
        reading_end_ad(reading, STRINGS_PLAIN);
    } else {
        pass_stray_line(reading, around, line, where);
    }
}

/* Returns false at the end. */
static bool read_next(struct dump_reading *reading, struct surroundings *around)
{
    struct span glance = span_trim(stream_peek(reading->stream, GLANCE_BYTES));
    bool is_json = starts_json(glance);
    if ((is_json || starts_xml(glance)) && !(around->has_dump && reading->ad.fields.count)) {
        around->has_dump = true;
        reading->ad.fields.count = 0;
        (is_json ? read_json_document : read_xml_document)(reading);
        return true;
    }
    struct span line;
    struct location where;
    if (!stream_next_line(reading->stream, &line, &where)) {
        return false;
    }
    read_line(reading, around, line, where);
    return around->banner_lines <= MOST_BANNER_LINES;
}

bool dump_read(struct stream *stream, dump_visitor *visit, void *context, struct warnings *warnings)
{
    struct dump_reading reading = {stream, visit, context, warnings, .ad.stream = stream};
    struct surroundings around = {.first_stray = {.file = stream->where.file}};
    for (bool has_more = true; has_more;) {
        has_more = reading_goes_on(&reading) && read_next(&reading, &around);
    }
    if (!around.has_dump && (around.banner_lines || reading.ad.fields.count)) {
        stream_fail(stream, around.first_stray, HOW_TO_DUMP, "%s",
                    around.recognised ? around.recognised : "there are no ads in this file");
    }
    if (!stream->failed) {
        end_unfinished_ad(&reading);
    }
    ARRAY_FREE(reading.successors);
    ARRAY_FREE(reading.ad.fields);
    ARRAY_FREE(reading.ad.positions);
    arena_free(&reading.ad.scratch);
    return !stream->failed;
}
