/* Users' text stays text: no control character reaches the terminal, and no formula a spreadsheet.
 */
#include "sim/report/csv.h"
#include "tests/support/runs.h"

/* An escape sequence, a bell, DEL, a C1 control and a right-to-left override with its end. */
#define HOSTILE "x\x1b[31m\a\x7f\xc2\x9b\xe2\x80\xaey\xe2\x80\xac"
#define HOSTILE_IN_YAML "x\\e[31m\\a\\x7f\\x9b\\u202ey\\u202c"

static const char SETTING[] = "X=" HOSTILE;

static void assert_harmless(const char *text, const char *command)
{
    for (const char *next = text; *next;) {
        unsigned code = 0;
        size_t length = text_character_at(next, &code);
        if (!length || (character_is_unprintable(code) && code != '\n' && code != '\t')) {
            const char *line = memrchr(text, '\n', (size_t)(next - text));
            fail_msg("%s prints %#x after: %.*s", command, code, (int)(next - (line ? line : text)),
                     line ? line : text);
            return;
        }
        next += length;
    }
}

static void assert_command_is_harmless(const char *const *words)
{
    struct outcome outcome = flocksim_wait(flocksim_start(words));
    const char *command = "flocksim";
    for (; *words; words++) {
        command = formatted("%s %s", command, *words);
    }
    assert_harmless(outcome.output, command);
    assert_harmless(outcome.errors, command);
    if (outcome.status > 1) {
        fail_msg("%s failed: %s", command, outcome.errors);
    }
}

static void write_files(void)
{
    scratch_write("a.config", "Tag = \"" HOSTILE "\x9b\"\n"
                              "STARTD_ATTRS = Tag\n"
                              "START = Tag =!= \" " HOSTILE "\"\n"
                              "SLOT_TYPE_1_NAME_PREFIX = " HOSTILE "\n"
                              "UID_DOMAIN = " HOSTILE "\n"
                              "warning : " HOSTILE "\n");
    scratch_write("a.sub", "executable = " HOSTILE "\n"
                           "batch_name = " HOSTILE "\n"
                           "accounting_group = " HOSTILE "\n"
                           "+Tag = \"" HOSTILE "\"\n"
                           "rank = Mips + (Tag == \"" HOSTILE "\")\n"
                           "queue 3\n"
                           "requirements = Tag == \"no" HOSTILE "\"\n"
                           "queue\n");
    scratch_write("a.ad", "Tag = \"" HOSTILE "\"\n");
    scratch_write("a.ads", "MyType = \"Machine\"\nName = \"slot1@e" HOSTILE "\"\nCpus = 1\n"
                           "Machine = \"e" HOSTILE "\"\nMemory = 1024\nTag = \"" HOSTILE "\"\n");
    scratch_write("a.jobs", "MyType = \"Job\"\nClusterId = 1\nProcId = 0\nJobStatus = 1\n"
                            "Owner = \"" HOSTILE "\"\nRequirements = Tag == \"" HOSTILE "\"\n");
    scratch_write("a.yaml", ONE_POOL
                  "  - {name: slow.example, realm: A, daemons: [startd], cpus: 4}\n"
                  "  - {name: fast.example, realm: B, daemons: [startd], cpus: 8, mips: 30000}\n"
                  "title: \"" HOSTILE_IN_YAML "\"\n"
                  "assumed: [\"" HOSTILE_IN_YAML "\"]\n"
                  "htcondor_version: \"23.0" HOSTILE_IN_YAML "\"\n"
                  "until: 4m\n"
                  "config_files: a.config\n"
                  "jobs: [{runtime: 3m, submit_file: a.sub}]\n");
}

static void no_command_prints_a_control_character(void **state)
{
    (void)state;
    static const char *const COMMANDS[][8] = {
        {"run", "a.yaml", "--in-process"},
        {"why", "a.yaml", "--in-process"},
        {"why", "a.yaml", "1.0", "--in-process"},
        {"why", "a.yaml", "1.3", "--in-process"},
        {"fix", "a.yaml", "--in-process"},
        {"compare", "a.yaml", "--set", SETTING, "--in-process"},
        {"check", "a.yaml"},
        {"check", "--config", "a.config", "--submit", "a.sub"},
        {"jobs", "a.sub"},
        {"status", "a.yaml", "--at", "2m"},
        {"status", "a.yaml", "--at", "2m", "-long"},
        {"q", "a.yaml", "--at", "2m"},
        {"q", "a.yaml", "--at", "2m", "-nobatch"},
        {"q", "a.yaml", "--at", "2m", "-run"},
        {"userprio", "a.yaml", "--at", "2m"},
        {"sweep", "a.yaml", "--vary", "X=1", "--vary", SETTING},
        {"import", "--status", "a.ads", "--queue", "a.jobs", "-o", "b.yaml"},
        {"eval", "--my", "a.ad", "--explain", "Tag"},
    };
    write_files();
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        assert_command_is_harmless(COMMANDS[i]);
        const char *with_json[COUNT_OF(*COMMANDS) + 1] = {COMMANDS[i][0], "--json"};
        memcpy(with_json + 2, COMMANDS[i] + 1, sizeof *COMMANDS - sizeof **COMMANDS);
        assert_command_is_harmless(with_json);
    }
    assert_command_is_harmless(
        (const char *const[]){"config-val", "--json", "--config", "a.config", "Tag", NULL});
    assert_command_is_harmless((const char *const[]){"status", "a.yaml", "-af", "Tag", NULL});
    assert_command_is_harmless((const char *const[]){"run", "a.yaml", "--trace", "-", NULL});
    assert_command_is_harmless((const char *const[]){"run", "a.yaml", "--csv", "-", NULL});
    assert_command_is_harmless((const char *const[]){"run", "a.yaml", "--user-log", "-", NULL});
}

static void json_keeps_the_characters_that_it_escapes(void **state)
{
    (void)state;
    write_files();
    assert_string_equal(
        text_at(outcome_json(FLOCKSIM("eval", "--json", "--my", "a.ad", "Tag")), "value"), HOSTILE);
}

static void messages_spell_them_out(void **state)
{
    (void)state;
    assert_contains(FLOCKSIM("run", "é" HOSTILE "\x9b\xe9").errors,
                    "éx\\x1b[31m\\x07\\x7f\\x9b\\u202ey\\u202c\\x9b\\xe9");
}

static void no_cell_is_a_formula(void **state)
{
    (void)state;
    static const char *const CELLS[][2] = {
        {"ana", "ana"},
        {"a-b=c", "a-b=c"},
        {"=1+1", "'=1+1"},
        {"+1", "'+1"},
        {"-1", "'-1"},
        {"@SUM(A1)", "'@SUM(A1)"},
        {" =1", "\"' =1\""},
        {"\t=1", "\\x09=1"},
        {"a;=1", "\"a;'=1\""},
        {"\uff1d1", "'\uff1d1"},
        {"a,\"b\"", "\"a,\"\"b\"\"\""},
    };
    for (size_t i = 0; i < COUNT_OF(CELLS); i++) {
        char cell[32] = "";
        FILE *stream = fmemopen(cell, sizeof cell, "w");
        csv_write_text(CELLS[i][0], stream);
        fclose(stream);
        assert_string_equal(cell, CELLS[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_command_prints_a_control_character),
        cmocka_unit_test(json_keeps_the_characters_that_it_escapes),
        cmocka_unit_test(messages_spell_them_out),
        cmocka_unit_test(no_cell_is_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
