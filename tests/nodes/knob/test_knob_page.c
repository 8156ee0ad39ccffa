/* docs/knobs.md is made from the knob table. With FLOCKSIM_REWRITE=1 this test writes it anew. */
#include "tests/support/testing.h"

#include "nodes/knob/knob.h"

#include <stdio.h>
#include <strings.h>

#define PAGE FLOCKSIM_SOURCE "/docs/knobs.md"

enum {
    LINE_WIDTH = 120
};

typedef ARRAY(struct knob) knob_rows;

static const char OPENING[] =
    "# Knobs\n\n"
    "What flocksim makes of each HTCondor 25.7.2 setting. In a name, `#` stands for a number and "
    "`*` for any text.\n"
    "`flocksim config-val --config FILE -v KNOB` shows a value and where it was set.\n\n"
    "This page is made from the table in `nodes/knob`. After changing that, run\n"
    "`FLOCKSIM_REWRITE=1 build/tests/nodes_knob_test_knob_page`.\n";

static int compare_names(const void *left, const void *right)
{
    return strcasecmp(((const struct knob *)left)->name, ((const struct knob *)right)->name);
}

static void write_cell(struct text *page, const char *text)
{
    for (; *text; text++) {
        if (*text == '|') {
            text_append_character(page, '\\');
        }
        text_append_character(page, (char)(*text == '\n' ? ' ' : *text));
    }
}

static void write_readers(struct text *page, daemon_set readers)
{
    if (readers == DAEMON_BIT(DAEMON_COUNT) - 1) {
        text_append(page, "any");
        return;
    }
    const char *separator = "";
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (readers & DAEMON_BIT(daemon)) {
            text_format(page, "%s%s", separator, daemon_name(daemon));
            separator = ", ";
        }
    }
}

static void write_table(struct text *page, const knob_rows *knobs, enum knob_support support,
                        bool simplified)
{
    text_format(page, "| Knob | Read by | %s |\n|---|---|---|\n", simplified ? "How" : "Default");
    ARRAY_EACH (knob, *knobs) {
        if (knob->support != support || (knob->simplified != NULL) != simplified) {
            continue;
        }
        text_format(page, "| `%s` | ", knob->name);
        write_readers(page, knob->readers);
        text_append(page, " | ");
        if (simplified) {
            write_cell(page, knob->simplified);
        } else if (knob->default_text && knob->default_text[0]) {
            write_cell(page, formatted("`%s`", knob->default_text));
        }
        text_append(page, " |\n");
    }
}

static void write_names(struct text *page, const knob_rows *knobs, enum knob_support support)
{
    size_t line_start = page->length;
    ARRAY_EACH (knob, *knobs) {
        if (knob->support != support) {
            continue;
        }
        if (page->length - line_start + strlen(knob->name) + strlen(" ``") > LINE_WIDTH) {
            text_append_character(page, '\n');
            line_start = page->length;
        }
        text_format(page, "%s`%s`", page->length == line_start ? "" : " ", knob->name);
    }
    text_append_character(page, '\n');
}

static const char *make_page(void)
{
    size_t count = 0;
    const struct knob *table = knob_list(&count);
    knob_rows knobs = {0};
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(knobs, table[i]);
    }
    ARRAY_SORT(knobs, compare_names);

    struct text page = {0};
    text_format(&page, "%s\n## Modelled\n\nThe daemons act on these.\n\n", OPENING);
    write_table(&page, &knobs, KNOB_MODELLED, false);
    text_append(&page, "\n## Simplified\n\nThe daemons act on these too, but more simply than "
                       "HTCondor's do.\n\n");
    write_table(&page, &knobs, KNOB_MODELLED, true);
    text_append(&page, "\n## Ignored, with a warning\n\nThese can change where jobs run in a real "
                       "pool. Setting one to anything but its default earns a warning.\n\n");
    write_table(&page, &knobs, KNOB_UNMODELLED, false);
    text_append(&page, "\n## Ignored in silence\n\nThese have no bearing on placement. They can "
                       "still be used as macros.\n\n");
    write_names(&page, &knobs, KNOB_NO_EFFECT);

    const char *made = formatted("%s", text_string(&page));
    text_free(&page);
    ARRAY_FREE(knobs);
    return made;
}

static void only_modelled_knobs_are_called_simplified(void **state)
{
    (void)state;
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    for (size_t i = 0; i < count; i++) {
        if (knobs[i].simplified && knobs[i].support != KNOB_MODELLED) {
            fail_msg("%s is not modelled", knobs[i].name);
        }
    }
}

static void the_page_says_what_the_table_does(void **state)
{
    (void)state;
    const char *page = make_page();
    if (getenv("FLOCKSIM_REWRITE")) {
        FILE *file = fopen(PAGE, "w");
        assert_true(file && fputs(page, file) >= 0 && fclose(file) == 0);
    }
    if (strcmp(read_file(PAGE), page) != 0) {
        fail_msg("docs/knobs.md is out of date. Run this test with FLOCKSIM_REWRITE=1.");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_modelled_knobs_are_called_simplified),
        cmocka_unit_test(the_page_says_what_the_table_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
