/* Keeps the manual's transcripts true. In a `console` block, each `$ flocksim` line is run, and the
 * lines under it must be its output. A line of `...` stands for any that are left out. */
#include "tests/support/runs.h"

#include <unistd.h>
#include <wordexp.h>

static const char PROMPT[] = "$ flocksim ";

static const char *next_line(const char *text)
{
    const char *end = strchr(text, '\n');
    return end ? end + 1 : text + strlen(text);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *output_of(const char *command)
{
    wordexp_t words;
    assert_int_equal(wordexp(command, &words, WRDE_NOCMD | WRDE_UNDEF), 0);
    struct outcome outcome = flocksim_wait(flocksim_start((const char *const *)words.we_wordv));
    wordfree(&words);
    return formatted("%s%s", outcome.errors, outcome.output);
}

/* Returns whether the lines from `shown` to `end` are the output. */
static bool shows(const char *shown, const char *end, const char *output)
{
    if (shown == end) {
        return !*output;
    }
    const char *rest = next_line(shown);
    if (starts_with(shown, "...\n")) {
        return shows(rest, end, output) || (*output && shows(shown, end, next_line(output)));
    }
    return strncmp(shown, output, (size_t)(rest - shown)) == 0 &&
           shows(rest, end, next_line(output));
}

static size_t check_page(const char *name)
{
    size_t commands = 0;
    bool in_console = false;
    for (const char *line = read_file(formatted("%s/%s", FLOCKSIM_SOURCE, name)); *line;
         line = next_line(line)) {
        in_console = starts_with(line, "```") ? starts_with(line, "```console") : in_console;
        if (!in_console || !starts_with(line, PROMPT)) {
            continue;
        }
        const char *shown = next_line(line);
        const char *end = shown;
        while (*end && !starts_with(end, "```") && !starts_with(end, PROMPT)) {
            end = next_line(end);
        }
        const char *command =
            formatted("%.*s", (int)(shown - line - strlen(PROMPT) - 1), line + strlen(PROMPT));
        const char *output = output_of(command);
        if (!shows(shown, end, output)) {
            fail_msg("%s is out of date: `flocksim %s` prints\n%s", name, command, output);
        }
        commands++;
    }
    return commands;
}

static void a_transcript_must_match_line_for_line(void **state)
{
    (void)state;
    const char *shown = "one\n...\nfour\n";
    const char *end = shown + strlen(shown);
    assert_true(shows(shown, end, "one\ntwo\nthree\nfour\n"));
    assert_false(shows(shown, end, "one\ntwo\nfour\nfive\n"));
    assert_false(shows(shown, end, "one!\nfour\n"));
}

static void the_transcripts_are_true(void **state)
{
    (void)state;
    static const char *const PAGES[] = {"README.md",     "docs/two-countries.md", "docs/why.md",
                                        "docs/views.md", "docs/import.md",        "docs/sweep.md"};
    assert_int_equal(setenv("XDG_CACHE_HOME", scratch_folder(), 1), 0);
    assert_int_equal(symlink(FLOCKSIM_SOURCE "/tests", formatted("%s/tests", scratch_folder())), 0);
    for (size_t i = 0; i < COUNT_OF(PAGES); i++) {
        assert_true(check_page(PAGES[i]) > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transcript_must_match_line_for_line),
        cmocka_unit_test(the_transcripts_are_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
