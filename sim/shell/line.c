#include "sim/shell/line.h"

#include "proto/base/name.h"

static const char BLANKS[] = " \t\r\n";

bool line_has_word(const char **cursor)
{
    *cursor += strspn(*cursor, BLANKS);
    return **cursor && **cursor != '#';
}

/* Takes the text from the quote at the cursor to its partner. With `as_written`, the quotes and any
 * backslashes stay. */
static bool take_quoted(const char **cursor, bool as_written, struct text *word)
{
    const char *start = *cursor;
    const char *next = start + 1;
    struct text inside = {0};
    for (; *next && *next != *start; next++) {
        next += *start == '"' && next[0] == '\\' && (next[1] == '"' || next[1] == '\\');
        text_append_character(&inside, *next);
    }
    bool is_closed = *next;
    *cursor = next + is_closed;
    if (as_written) {
        text_append_bytes(word, start, (size_t)(*cursor - start));
    } else {
        text_append(word, text_string(&inside));
    }
    text_free(&inside);
    return is_closed;
}

const char *line_take_word(const char **cursor, struct error *error)
{
    const char *start = *cursor;
    struct text word = {0};
    bool is_whole = true;
    while (**cursor && !strchr(BLANKS, **cursor)) {
        char character = **cursor;
        if (character != '"' && character != '\'') {
            text_append_character(&word, *(*cursor)++);
        } else if (!take_quoted(cursor, character == '"' && *cursor != start, &word)) {
            is_whole = FAIL(error, NOWHERE, "a %c is not closed", character);
        }
    }
    const char *taken = is_whole ? string_intern(text_string(&word)) : NULL;
    text_free(&word);
    return taken;
}

const char *line_unquoted(const char *text)
{
    const char *closing = text[0] == '\'' ? strchr(text + 1, '\'') : NULL;
    return closing && !closing[1] ? name_intern_bytes(text + 1, (size_t)(closing - text) - 1)->text
                                  : text;
}

bool line_split(const char *line, word_list *words, struct error *error)
{
    while (line_has_word(&line)) {
        const char *word = line_take_word(&line, error);
        if (!word) {
            return false;
        }
        ARRAY_PUSH(*words, word);
    }
    return true;
}
