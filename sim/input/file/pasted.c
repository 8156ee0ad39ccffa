#include "sim/input/file/pasted.h"

#include "proto/base/memory.h"
#include "proto/base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_PROMPT = 200,
    LONGEST_PLACEHOLDER = 200,
};

static const struct pasted_thing TEMPLATE = {
    "an unrendered template",
    "This line looks like an unrendered template. Fill in its real values first."};
static const struct pasted_thing CURLY_QUOTES = {
    "curly quotes",
    "This line has curly quotes, as word processors write them. Retype them as straight quotes."};
static const struct pasted_thing ODD_SPACE = {
    "a no-break or invisible space",
    "This line has a no-break or invisible space, as web pages have. Retype its blanks."};
static const struct pasted_thing LONG_DASH = {
    "a long dash", "This line has a long dash, as word processors write them. Retype it as -."};
static const struct pasted_thing FENCE = {
    "a Markdown fence", "This line is a Markdown fence, copied along with the rest. Delete it."};
static const struct pasted_thing PROMPT = {
    "a shell prompt", "This line is a shell prompt, copied along with the rest. Delete it."};
static const struct pasted_thing COLOUR = {
    "a terminal's colour code",
    "This line has a terminal's colour codes. Delete them, or save it without colour."};
static const struct pasted_thing LONE_RETURN = {
    "a lone carriage return",
    "The lines end in lone carriage returns. Save the file with LF or CRLF line ends."};
static const struct pasted_thing NOT_UTF8 = {
    "bytes that are not UTF-8 text", "This line is not UTF-8 text. Save the file as UTF-8."};

static const struct mark {
    const char *text;
    const struct pasted_thing *thing;
    bool is_sure; /* Outside quotes. */
} MARKS[] = {
    {"\u201c", &CURLY_QUOTES, true},  {"\u201d", &CURLY_QUOTES, true},
    {"\u201e", &CURLY_QUOTES, true},  {"\u2018", &CURLY_QUOTES, true},
    {"\u2019", &CURLY_QUOTES, false}, {"\u00a0", &ODD_SPACE, true},
    {"\u202f", &ODD_SPACE, true},     {"\u200b", &ODD_SPACE, true},
    {"\ufeff", &ODD_SPACE, true},     {"\u3000", &ODD_SPACE, false},
    {"\u2013", &LONG_DASH, false},    {"\u2014", &LONG_DASH, false},
    {"\u2212", &LONG_DASH, false},    {"```", &FENCE, false},
    {"\x1b[", &COLOUR, true},         {"\r", &LONE_RETURN, false},
    {"{{", &TEMPLATE, false},         {"{%", &TEMPLATE, false},
    {"<%", &TEMPLATE, false},         {"${", &TEMPLATE, false},
};

/* Each encloses a name. The unsure ones are also a shell's variable and a ClassAd list. */
static const struct placeholder {
    const char *opening;
    const char *closing;
    bool is_sure;
} PLACEHOLDERS[] = {
    {"{{", "}}", true}, {"{%", "%}", true}, {"<%", "%>", true},
    {"{", "}", false},  {"@", "@", false},  {"%(", ")s", false},
};

static bool starts_with(const char *text, const char *end, const char *start)
{
    return *text == *start && (size_t)(end - text) >= strlen(start) &&
           memcmp(text, start, strlen(start)) == 0;
}

static bool is_placeholder(const struct placeholder *kind, const char *text, const char *end)
{
    if (!starts_with(text, end, kind->opening)) {
        return false;
    }
    end = end - text > LONGEST_PLACEHOLDER ? text + LONGEST_PLACEHOLDER : end;
    bool has_name = false;
    for (text += strlen(kind->opening); text < end; text++) {
        if (starts_with(text, end, kind->closing)) {
            return has_name;
        }
        bool is_letter = isalpha((unsigned char)*text) || *text == '_';
        /* The lists {{1, 2}} and {{"a"}, {"b"}} are no placeholders. */
        bool fits = kind->is_sure
                        ? *text != '}' && (has_name || is_letter || strchr(" =-@.", *text))
                        : is_letter || (has_name && isdigit((unsigned char)*text));
        if (!fits) {
            return false;
        }
        has_name |= is_letter;
    }
    return false;
}

static const struct pasted_thing *thing_at(const char *text, const char *end, bool is_quoted,
                                           enum pasted_certainty certainty)
{
    bool any = certainty == PASTED_PERHAPS;
    for (size_t i = 0; i < COUNT_OF(PLACEHOLDERS); i++) {
        if ((any || PLACEHOLDERS[i].is_sure) && is_placeholder(&PLACEHOLDERS[i], text, end)) {
            return &TEMPLATE;
        }
    }
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if ((any || (MARKS[i].is_sure && !is_quoted)) && starts_with(text, end, MARKS[i].text)) {
            return MARKS[i].thing;
        }
    }
    return NULL;
}

const struct pasted_thing *pasted_thing_in(const char *text, size_t length,
                                           enum pasted_certainty certainty)
{
    if (certainty == PASTED_PERHAPS && length && starts_with_prompt(text)) {
        return &PROMPT;
    }
    bool is_quoted = false;
    for (const char *end = text + length; text < end;) {
        if (isalnum((unsigned char)*text) || *text == ' ') {
            text++;
            continue;
        }
        unsigned code = 0;
        size_t size = text_character_at(text, &code);
        const struct pasted_thing *thing =
            size ? thing_at(text, end, is_quoted, certainty) : &NOT_UTF8;
        if (thing) {
            return thing;
        }
        is_quoted ^= *text == '"';
        text += size;
    }
    return NULL;
}

/* What stands before the sign: nothing, a user at a host, a shell's version, or a drive. */
static bool is_prompt_label(const char *label, size_t length, char sign)
{
    if (!length) {
        return sign == '$' || sign == '%';
    }
    if (sign == '>' && memmem(label, length, ":\\", 2)) {
        return strncmp(label, "PS ", 3) == 0 || label[1] == ':';
    }
    const char *at_sign = memchr(label, '@', length);
    bool has_user = at_sign && at_sign > label && isalnum((unsigned char)at_sign[-1]);
    /* In `owner: ana@cm # note`, the colon comes first. */
    return (has_user && !memchr(label, ':', (size_t)(at_sign - label)) &&
            (sign != '#' || label[length - 1] != ' ')) ||
           (sign == '$' && memmem(label, length, "sh-", 3));
}

bool starts_with_prompt(const char *line)
{
    line += strspn(line, " \t");
    for (size_t length = 0; length < LONGEST_PROMPT && !strchr("=\n", line[length]); length++) {
        if (strchr("$#%>", line[length]) && strchr(" \n", line[length + 1])) {
            return is_prompt_label(line, length, line[length]);
        }
    }
    return false;
}
