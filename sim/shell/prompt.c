#include "sim/shell/prompt.h"

#include "proto/base/name.h"
#include "sim/shell/line.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>
#include <wchar.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

enum {
    LINES_REMEMBERED = 1000,
    MOST_CANDIDATES_SHOWN = 60,
};

struct prompt {
    EditLine *editor; /* NULL unless a person is typing. */
    History *history;
    const char *label;
    completer *complete;
    void *context;
    struct text line;
};

static struct prompt *prompt_of(EditLine *editor)
{
    void *prompt = NULL;
    el_get(editor, EL_CLIENTDATA, &prompt);
    return prompt;
}

static const char *label_of(EditLine *editor)
{
    return prompt_of(editor)->label;
}

/* Returns the length of the start that those which are left have in common. */
static size_t keep_fitting(word_list *candidates, const char *typed)
{
    size_t kept = 0;
    size_t shared = SIZE_MAX;
    ARRAY_EACH (each, *candidates) {
        const char *candidate = *each;
        if (strncasecmp(candidate, typed, strlen(typed)) != 0) {
            continue;
        }
        candidates->items[kept++] = candidate;
        size_t length = 0;
        while (length < shared && candidate[length] &&
               strncasecmp(candidate + length, candidates->items[0] + length, 1) == 0) {
            length++;
        }
        shared = length;
    }
    candidates->count = kept;
    return shared;
}

static void list_candidates(const word_list *candidates)
{
    struct text list = {0};
    for (size_t i = 0; i < candidates->count && i < MOST_CANDIDATES_SHOWN; i++) {
        text_append_printable(&list, candidates->items[i]);
        text_append(&list, "  ");
    }
    printf("\n%s%s\n", text_string(&list), candidates->count > MOST_CANDIDATES_SHOWN ? "..." : "");
    text_free(&list);
}

static unsigned char complete_word(EditLine *editor, wint_t key)
{
    (void)key;
    struct prompt *prompt = prompt_of(editor);
    const LineInfo *line = el_line(editor);
    const char *start = line->cursor;
    while (start > line->buffer && start[-1] != ' ' && start[-1] != ':') {
        start--;
    }
    const char *typed = name_intern_bytes(start, (size_t)(line->cursor - start))->text;
    word_list before = {0};
    word_list candidates = {0};
    struct error unclosed;
    if (line_split(name_intern_bytes(line->buffer, (size_t)(start - line->buffer))->text, &before,
                   &unclosed)) {
        prompt->complete(prompt->context, &before, typed, &candidates);
    }
    size_t shared = keep_fitting(&candidates, typed);
    unsigned char outcome = CC_ERROR;
    if (candidates.count == 1 || (candidates.count && shared > strlen(typed))) {
        /* After a folder's name, the word goes on. */
        bool is_whole = candidates.count == 1 && shared && candidates.items[0][shared - 1] != '/';
        el_deletestr(editor, (int)mbstowcs(NULL, typed, 0));
        el_insertstr(
            editor, string_format("%.*s%s", (int)shared, candidates.items[0], is_whole ? " " : ""));
        outcome = CC_REFRESH;
    } else if (candidates.count) {
        list_candidates(&candidates);
        outcome = CC_REDISPLAY;
    }
    ARRAY_FREE(before);
    ARRAY_FREE(candidates);
    return outcome;
}

struct prompt *prompt_create(completer *complete, void *context)
{
    struct prompt *prompt = memory_allocate(1, sizeof *prompt);
    *prompt = (struct prompt){.complete = complete, .context = context};
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        return prompt;
    }
    setlocale(LC_CTYPE, ""); /* Or libedit would refuse accents. */
    prompt->editor = el_init("flocksim", stdin, stdout, stderr);
    prompt->history = history_init();
    if (!prompt->editor || !prompt->history) {
        memory_exhausted();
    }
    HistEvent event;
    history(prompt->history, &event, H_SETSIZE, LINES_REMEMBERED);
    history(prompt->history, &event, H_SETUNIQUE, 1);
    el_set(prompt->editor, EL_CLIENTDATA, prompt);
    el_set(prompt->editor, EL_EDITOR, "emacs");
    el_set(prompt->editor, EL_SIGNAL, 1);
    el_set(prompt->editor, EL_PROMPT, label_of);
    el_set(prompt->editor, EL_HIST, history, prompt->history);
    /* el_set would copy these two strings, and never free them. */
    el_wset(prompt->editor, EL_ADDFN, L"complete-word", L"Complete a word", complete_word);
    el_set(prompt->editor, EL_BIND, "^I", "complete-word", NULL);
    el_set(prompt->editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(prompt->editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    return prompt;
}

void prompt_destroy(struct prompt *prompt)
{
    if (prompt->editor) {
        el_end(prompt->editor);
        history_end(prompt->history);
    }
    text_free(&prompt->line);
    free(prompt);
}

bool prompt_is_interactive(const struct prompt *prompt)
{
    return prompt->editor != NULL;
}

static const char *keep_line(struct prompt *prompt, const char *line)
{
    text_truncate(&prompt->line, 0);
    text_append_bytes(&prompt->line, line, strcspn(line, "\n"));
    while (prompt->line.length && strchr(" \t\r", prompt->line.bytes[prompt->line.length - 1])) {
        text_truncate(&prompt->line, prompt->line.length - 1);
    }
    return text_string(&prompt->line);
}

static const char *read_typed(struct prompt *prompt)
{
    int count = 0;
    const char *typed = el_gets(prompt->editor, &count);
    if (!typed) {
        bool was_interrupted = count < 0 && errno == EINTR;
        putchar('\n');
        return was_interrupted ? "" : NULL;
    }
    const char *line = keep_line(prompt, typed);
    if (line[0]) {
        history(prompt->history, &(HistEvent){0}, H_ENTER, line);
    }
    return line;
}

/* Each line is echoed on standard error, so that the two streams together read as a session. */
static const char *read_piped(struct prompt *prompt)
{
    char *piped = NULL;
    size_t capacity = 0;
    const char *line = NULL;
    if (getline(&piped, &capacity, stdin) >= 0) {
        size_t mark = strlen(BYTE_ORDER_MARK);
        line = keep_line(prompt, piped + (strncmp(piped, BYTE_ORDER_MARK, mark) == 0 ? mark : 0));
    }
    free(piped);
    if (line && line[0]) {
        struct text echo = {0};
        text_append_printable(&echo, line);
        fprintf(stderr, "%s%s\n", prompt->label, text_string(&echo));
        text_free(&echo);
    }
    return line;
}

const char *prompt_read(struct prompt *prompt, const char *label)
{
    prompt->label = label;
    fflush(stdout);
    return prompt->editor ? read_typed(prompt) : read_piped(prompt);
}
