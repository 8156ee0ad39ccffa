#include "nodes/schedd/transform_text.h"

#include "nodes/knob/settings.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_EXPANSION = 1 << 20,
    MOST_MACRO_USES = 200, /* In one statement. */
};

static const char BLANKS[] = " \t\r";
static const char JOB_PREFIX[] = "MY.";

static const struct {
    const char *word;
    bool has_subject;
    bool has_rest;
} VERBS[VERB_MACRO] = {
    [VERB_NAME] = {"NAME", false, true},
    [VERB_REQUIREMENTS] = {"REQUIREMENTS", false, true},
    [VERB_SET] = {"SET", true, true},
    [VERB_DEFAULT] = {"DEFAULT", true, true},
    [VERB_EVALSET] = {"EVALSET", true, true},
    [VERB_COPY] = {"COPY", true, true},
    [VERB_RENAME] = {"RENAME", true, true},
    [VERB_DELETE] = {"DELETE", true, false},
    [VERB_EVALMACRO] = {"EVALMACRO", true, true},
};

static const char *trimmed(const char *start, size_t length)
{
    while (length && strchr(BLANKS, start[length - 1])) {
        length--;
    }
    return name_intern_bytes(start, length)->text;
}

/* Moves past the word and the blanks after it. */
static const char *take_word(const char **cursor)
{
    size_t length = strcspn(*cursor, " \t=");
    const char *word = trimmed(*cursor, length);
    *cursor += length + strspn(*cursor + length, BLANKS);
    return word;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.') {
        length++;
    }
    return length;
}

static bool is_name(const char *text)
{
    return text[0] && !text[name_length(text)];
}

/* Only $(NAME) and $(NAME:default) are modelled: no function, and no macro within a macro. */
static bool has_only_plain_macros(const char *line)
{
    for (const char *dollar = strchr(line, '$'); dollar; dollar = strchr(dollar + 1, '$')) {
        const char *open = dollar + 1 + name_length(dollar + 1);
        if (*open != '(') {
            continue;
        }
        const char *after_name = open + 1 + name_length(open + 1);
        if (open != dollar + 1 || (dollar > line && dollar[-1] == '$') ||
            (*after_name != ')' && *after_name != ':') ||
            after_name[strcspn(after_name, "()")] != ')') {
            return false;
        }
    }
    return true;
}

static bool read_statement(const char *line, struct statement *statement)
{
    const char *word = take_word(&line);
    if (*line == '=') {
        *statement = (struct statement){VERB_MACRO, word, line + 1 + strspn(line + 1, BLANKS)};
        bool refers_to_itself = strcasestr(line, string_format("$(%s)", word)) != NULL;
        return is_name(word) && !refers_to_itself;
    }
    enum verb verb = 0;
    while (verb < VERB_MACRO && strcasecmp(word, VERBS[verb].word) != 0) {
        verb++;
    }
    if (verb == VERB_MACRO) {
        return false;
    }
    *statement = (struct statement){verb, VERBS[verb].has_subject ? take_word(&line) : "_", line};
    if (VERBS[verb].has_subject) {
        statement->rest = line + strspn(line, "= \t");
    }
    bool names_attribute = verb == VERB_COPY || verb == VERB_RENAME;
    return is_name(statement->subject) && VERBS[verb].has_rest == (statement->rest[0] != '\0') &&
           (!names_attribute || is_name(statement->rest));
}

const char *transform_text_read(const char *text, statement_list *list)
{
    while (*text) {
        text += strspn(text, BLANKS);
        size_t length = strcspn(text, "\n");
        const char *line = trimmed(text, length);
        text += length + (text[length] == '\n');
        if (!line[0] || line[0] == '#') {
            continue;
        }
        struct statement statement;
        if (!has_only_plain_macros(line) || !read_statement(line, &statement)) {
            return line;
        }
        ARRAY_PUSH(*list, statement);
    }
    return NULL;
}

struct expansion {
    const struct macro_sources *sources;
    struct text *out;
    size_t uses;
};

static void expand(struct expansion *expansion, const char *text);

/* False if the job lacks the attribute. A string comes without its quotes. */
static bool append_job_attribute(struct expansion *expansion, const char *name)
{
    const struct attribute *found = ad_find(expansion->sources->job, name_intern(name));
    if (found && !found->expression && found->value.type == VALUE_STRING) {
        text_append(expansion->out, found->value.string);
    } else if (found) {
        attribute_unparse(found, expansion->out);
    }
    return found != NULL;
}

/* False if the macro has no value. A transform's own is expanded where it is used. */
static bool append_macro(struct expansion *expansion, const char *name)
{
    if (strncasecmp(name, JOB_PREFIX, strlen(JOB_PREFIX)) == 0) {
        return append_job_attribute(expansion, name + strlen(JOB_PREFIX));
    }
    const struct attribute *own = ad_find(expansion->sources->own, name_intern(name));
    const char *configured = setting_text(expansion->sources->settings, name);
    if (own && !own->expression && own->value.type == VALUE_STRING) {
        expand(expansion, own->value.string);
    } else if (own) {
        attribute_unparse(own, expansion->out);
    } else if (configured) {
        text_append(expansion->out, configured);
    }
    return own || configured;
}

/* Past the limits a macro stays as it is written, which is no expression. */
static void expand(struct expansion *expansion, const char *text)
{
    struct text *out = expansion->out;
    for (const char *open = strstr(text, "$(");
         open && out->length < LONGEST_EXPANSION && expansion->uses++ < MOST_MACRO_USES;
         open = strstr(text, "$(")) {
        text_append_bytes(out, text, (size_t)(open - text));
        const char *name = open + strlen("$(");
        const char *after_name = name + name_length(name);
        const char *close = after_name + strcspn(after_name, ")");
        if (!append_macro(expansion, trimmed(name, (size_t)(after_name - name))) &&
            *after_name == ':') {
            text_append_bytes(out, after_name + 1, (size_t)(close - after_name - 1));
        }
        text = close + (*close == ')');
    }
    text_append(out, text);
}

void macros_expand(const char *text, const struct macro_sources *sources, struct text *out)
{
    expand(&(struct expansion){sources, out, 0}, text);
}
