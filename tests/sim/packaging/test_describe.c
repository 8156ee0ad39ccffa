/* The man page and the completion script, against what the program's help says. */
#include "tests/support/runs.h"
#include "tests/support/shell.h"

#include "proto/base/word_list.h"

/* What bash offers for the words, the last of which is being typed, as " one two ". */
static const char *offered(const char *words)
{
    static bool is_saved;
    if (!is_saved) {
        scratch_write("completion", FLOCKSIM("--completion").output);
        is_saved = true;
    }
    struct outcome outcome = bash(formatted(
        "source ./completion; COMP_WORDS=(flocksim %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
        "_flocksim; printf ' %%s' \"${COMPREPLY[@]}\" ''",
        words));
    assert_string_equal(outcome.errors, "");
    return outcome.output;
}

static word_list words_printed_by(const char *command)
{
    word_list words = {0};
    word_list_split(&words, bash(command).output);
    return words;
}

static void both_have_every_command_and_flag_of_the_help(void **state)
{
    (void)state;
    const char *manual = replaced(FLOCKSIM("--manual").output, "\\-", "-");
    word_list commands = words_printed_by("flocksim --help | sed -nE 's/^  ([a-z-]+)  .*/\\1/p'");
    assert_true(commands.count >= 11);
    ARRAY_EACH (command, commands) {
        assert_contains(offered("''"), formatted(" %s ", *command));
        const char *heading = formatted(".SS \"flocksim %s ", *command);
        assert_contains(manual, heading);
        const char *start = strstr(manual, heading);
        const char *section = formatted("%.*s", (int)(strstr(start, ".EE") - start), start);
        const char *flags_offered = offered(formatted("%s -", *command));
        word_list flags = words_printed_by(formatted(
            "flocksim %s --help | sed -nE '/^Examples/q; s/^  (-., )?(--?[a-z-]+).*/\\2/p'",
            *command));
        assert_true(flags.count > 0);
        ARRAY_EACH (flag, flags) {
            assert_contains(section, formatted("\\fB%s\\fR", *flag));
            assert_contains(flags_offered, formatted(" %s ", *flag));
        }
        ARRAY_FREE(flags);
    }
    ARRAY_FREE(commands);
}

static void both_have_every_shipped_name(void **state)
{
    (void)state;
    const char *manual = replaced(FLOCKSIM("--manual").output, "\\-", "-");
    const char *const kinds[][3] = {{"list", "scenarios", "run ''"},
                                    {"lesson", "lessons", "lesson ''"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *names = offered(kinds[i][2]);
        json_t *listed = member(outcome_json(FLOCKSIM(kinds[i][0], "--json")), kinds[i][1]);
        size_t index = 0;
        json_t *entry = NULL;
        json_array_foreach (listed, index, entry) {
            assert_contains(manual, formatted(".B %s\n", text_at(entry, "name")));
            assert_contains(names, formatted(" %s ", text_at(entry, "name")));
        }
    }
}

static void completion_knows_what_each_place_takes(void **state)
{
    (void)state;
    scratch_write("rank mine.yaml", "");
    static const char *const PLACES[][2] = {
        {"les", " lesson "},
        {"--v", " --version "},
        {"help con", " config-val "},
        {"run rank", " rank-memory rank mine.yaml "},
        {"show rank", " rank-memory "},
        {"lesson rank", " rank-across-pools rank mine.yaml "},
        {"lesson matching --answer rank", " rank mine.yaml "},
        {"lesson matching --answer first.yaml rank", " rank mine.yaml "},
        {"lesson matching --hint rank", " "},
        {"run --seed ''", " "},
        {"run --json --seed 3 rank-", " rank-memory "},
        {"run --seed = 3 rank-", " rank-memory "},
        {"run --set cm : START = false rank-", " rank-memory "},
        {"run two-countries rank", " "},
        {"compare two-countries rank-", " rank-memory "},
        {"fix --who ''", " user admin "},
        {"fix --who = u", " user "},
        {"fix --who =", " user admin "},
        {"'$(touch oops)' ']' ''", " "},
    };
    for (size_t i = 0; i < COUNT_OF(PLACES); i++) {
        assert_string_equal(offered(PLACES[i][0]), PLACES[i][1]);
    }
    assert_lacks(bash("ls").output, "oops");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_have_every_command_and_flag_of_the_help),
        cmocka_unit_test(both_have_every_shipped_name),
        cmocka_unit_test(completion_knows_what_each_place_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
