/* A dump of condor_config_val that was saved from a terminal, with a login banner and prompts. */
#include "sim/input/file/pasted.h"
#include "sim/input/macro/reading.h"

enum {
    LONGEST_BANNER_LINES = 200
};

static bool starts_dump(const char *line, size_t length)
{
    static const char TOOL[] = "condor_config_val";
    static const char *const HEADINGS[] = {"# Configuration from ", "# condor_config_val $"};
    for (size_t i = 0; i < COUNT_OF(HEADINGS); i++) {
        if (strncmp(line, HEADINGS[i], strlen(HEADINGS[i])) == 0) {
            return true;
        }
    }
    return memmem(line, length, TOOL, strlen(TOOL)) && starts_with_prompt(line);
}

const char *find_dump(const char *text)
{
    for (int number = 0; *text && number < LONGEST_BANNER_LINES; number++) {
        const char *end = strchrnul(text, '\n');
        if (starts_dump(text, (size_t)(end - text))) {
            return text;
        }
        text = end + (*end == '\n');
    }
    return NULL;
}

/* Settings that somebody put above the dump still count. */
static bool is_statement(const struct reading *reading, const struct statement *statement)
{
    const char *text = reading->lines.source->text;
    if (is_branch_line(statement->name.start)) { /* Or "If you need help, ...". */
        const char *closing = strcasestr(text, "endif");
        return closing && closing < reading->dump;
    }
    const char *name = span_intern(statement->name);
    return is_directive(statement) ||
           (statement->sign && statement->sign != ':' && !statement->words.length &&
            (is_macro_name(name) || strstr(name, "$(")));
}

bool is_banner_line(const struct reading *reading, const struct statement *statement)
{
    if (!reading->dump) {
        return false;
    }
    bool is_above = reading->lines.source->text + reading->lines.offset <= reading->dump;
    return starts_with_prompt(statement->name.start) ||
           (is_above && !is_statement(reading, statement));
}
