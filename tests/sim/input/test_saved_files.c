/* Files as people save them: the same result as a clean one, or a message that names the cause. */
#include "tests/support/runs.h"

#include <stdio.h>

static const char SCENARIO[] =
    "format: 1\n"
    "title: Two sites\n"
    "until: 1h30m\n"
    "config: |\n"
    "  CONDOR_HOST = cm.example\n"
    "realms: {A: {}, B: {}}\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
    "  - name: exec.example\n"
    "    realm: B\n"
    "    daemons: [startd]\n"
    "    cpus: 8\n"
    "    memory: 64GB\n"
    "jobs:\n"
    "  - owner: ana\n"
    "    runtime: 5m\n"
    "    submit: |\n"
    "      request_memory = 16GB\n"
    "      requirements = Realm == \"B\"\n"
    "      queue 6\n";
static const char CONFIG[] = "NUM_CPUS = 4\n"
                             "use ROLE : Execute\n"
                             "if $(NUM_CPUS)\n"
                             "  START = Owner == \"ana\" && \\\n"
                             "    Cpus < $(NUM_CPUS)\n"
                             "endif\n";
static const char SUBMIT[] = "executable = a.sh\n"
                             "universe = vanilla\n"
                             "request_memory = 2GB\n"
                             "request_cpus = $(cpus)\n"
                             "requirements = Realm == \"B\"\n"
                             "queue cpus from items\n";
static const char ITEMS[] = "1\n2\n";
static const char AD[] = "Memory = 5\nRank = Memory * 2\n";

static struct outcome use_scenario(const char *text)
{
    return FLOCKSIM("run", "--in-process", "--json", scratch_write("saved", text));
}

static struct outcome use_config(const char *text)
{
    return FLOCKSIM("config-val", "--config", scratch_write("saved", text), "START");
}

static struct outcome check_config(const char *text)
{
    return FLOCKSIM("check", "--config", scratch_write("saved", text));
}

static struct outcome use_submit(const char *text)
{
    scratch_write("items", ITEMS);
    return FLOCKSIM("jobs", "--json", scratch_write("saved", text));
}

static struct outcome use_items(const char *text)
{
    scratch_write("items", text);
    return FLOCKSIM("jobs", "--json", scratch_write("saved", SUBMIT));
}

static struct outcome use_table(const char *text)
{
    scratch_write("saved", text);
    return FLOCKSIM("jobs", "--json",
                    scratch_write("table.sub", "executable = $(name)\nqueue from table saved\n"));
}

static struct outcome use_ad(const char *text)
{
    return FLOCKSIM("eval", "--my", scratch_write("saved", text), "Rank");
}

struct kind {
    const char *clean;
    struct outcome (*use)(const char *text);
};

static const struct kind SCENARIOS = {SCENARIO, use_scenario};
static const struct kind CONFIGS = {CONFIG, use_config};
static const struct kind CHECKED_CONFIGS = {CONFIG, check_config};
static const struct kind SUBMITS = {SUBMIT, use_submit};
static const struct kind ITEM_FILES = {ITEMS, use_items};
static const struct kind TABLES = {"name,size\nana,1\n", use_table};
static const struct kind ADS = {AD, use_ad};

static void assert_same(const struct kind *kind, const char *saved)
{
    static const struct kind *latest;
    static struct outcome clean;
    if (kind != latest) {
        latest = kind;
        clean = kind->use(kind->clean);
        assert_status(clean, 0);
    }
    struct outcome outcome = kind->use(saved);
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");
    assert_string_equal(outcome.output, clean.output);
}

static void line_ends_and_marks_change_nothing(void **state)
{
    (void)state;
    const struct kind *const kinds[] = {&SCENARIOS, &CONFIGS, &SUBMITS, &ITEM_FILES, &TABLES, &ADS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *clean = kinds[i]->clean;
        const char *unfinished = formatted("%.*s", (int)strlen(clean) - 1, clean);
        assert_same(kinds[i], replaced(clean, "\n", "\r\n"));
        assert_same(kinds[i], unfinished);
        assert_same(kinds[i], formatted("\ufeff%s", replaced(unfinished, "\n", "\r\n")));
        assert_same(kinds[i], replaced(clean, "\n", " \t\n"));
        if (kinds[i] != &ITEM_FILES && kinds[i] != &TABLES) {
            assert_same(kinds[i], formatted("\ufeff# Zoë’s “café”\n\ufeff%s", clean));
            assert_same(kinds[i], formatted("\t\n\t# A note\n%s\t\n", clean));
            assert_same(kinds[i], replaced(clean, " = ", "\t=\t"));
        }
    }
}

static void case_tabs_and_units_change_nothing(void **state)
{
    (void)state;
    static const struct {
        const struct kind *kind;
        const char *clean;
        const char *typed;
    } CASES[] = {
        {&SCENARIOS, "5m", "5 min"},
        {&SCENARIOS, "5m", "4M 60S"},
        {&SCENARIOS, "1h30m", "1.5 Hours"},
        {&SCENARIOS, "64GB", "64 GiB"},
        {&SCENARIOS, "64GB", "64G"},
        {&SCENARIOS, "64GB", "64Gi"},
        {&SCENARIOS, "64GB", "64 gigabytes"},
        {&SCENARIOS, "16GB", "16 g"},
        {&SCENARIOS, "hosts:", "\t\n\t# The pool\nHOSTS:"},
        {&SCENARIOS, "realm: B", "Realm:\tb"},
        {&SCENARIOS, "startd", "StartD"},
        {&SCENARIOS, "CONDOR_HOST = cm", "condor_host = CM"},
        {&SCENARIOS, "      queue", "      \tQUEUE"},
        {&CONFIGS, "  START", "\tstart"},
        {&CONFIGS, "$(NUM_CPUS)", "$(num_Cpus)"},
        {&CONFIGS, "use ROLE : Execute", "USE\trole:execute"},
        {&CONFIGS, "endif", "EndIf"},
        {&SUBMITS, "request_memory = 2GB", "\tRequest_Memory = 2 g"},
        {&SUBMITS, "vanilla", "VANILLA"},
        {&SUBMITS, "queue cpus from", "Queue\tCPUS\tFROM"},
        {&ADS, "Memory = ", "MEMORY = "},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_same(CASES[i].kind, replaced(CASES[i].kind->clean, CASES[i].clean, CASES[i].typed));
    }
}

static void accents_are_kept(void **state)
{
    (void)state;
    json_t *run = outcome_json(use_scenario(replaced(SCENARIO, "ana", "josé")));
    assert_string_equal(text_at(run, "jobs.0.owner"), "josé");
    assert_contains(use_config(replaced(CONFIG, "ana", "josé")).output, "\"josé\"");
    json_t *jobs = outcome_json(use_submit(replaced(SUBMIT, "a.sh", "größe.sh")));
    assert_string_equal(text_at(jobs, "0.Cmd"), "\"größe.sh\"");
}

static void what_surrounds_a_dump_is_passed_over(void **state)
{
    (void)state;
    static const char BANNER[] = "Last login: Mon Jan  5 09:30:00 2026\n=====\n * Help: ask (x=1)\n"
                                 "If you need more, say so.\n";
    static const char *const PROMPTS[] = {
        "$ ",           "ana@cm:~$ ",          "[root@cm etc]# ", "bash-5.1$ ",
        "ana@mac ~ % ", "(base) ana@cm:~/x$ ", "PS C:\\Users> "};
    for (size_t i = 0; i < COUNT_OF(PROMPTS); i++) {
        assert_same(&CONFIGS, formatted("%s%scondor_config_val -dump\n%s%s", BANNER, PROMPTS[i],
                                        CONFIG, PROMPTS[i]));
    }
    static const char HEADING[] = "# Configuration from machine: cm\n";
    assert_same(&CONFIGS, formatted("%s%s%s", BANNER, HEADING, CONFIG));
    assert_same(&CONFIGS, formatted("%s%s", CONFIG, HEADING));
    assert_contains(use_config(formatted("%s%soops\n", BANNER, HEADING)).errors,
                    "saved:6:1: error");
}

static const struct slip {
    const struct kind *kind;
    const char *clean;
    const char *typed;
    int status;
    const char *cause;
} SLIPS[] = {
    {&SCENARIOS, "ana", "“ana”", 2, "curly quotes"},
    {&SCENARIOS, "\"B\"", "“B”", 2, "curly quotes"},
    {&SCENARIOS, "ana", "{{ user }}", 2, "unrendered template"},
    {&SCENARIOS, "cpus: 8", "cpus: ${CPUS}", 2, "unrendered template"},
    {&SCENARIOS, "= cm.example", "= <%= @manager %>", 2, "unrendered template"},
    {&SCENARIOS, "Two sites", "Zoë’s pool — part 1: sites", 2, "put the value in quotes"},
    {&SCENARIOS, "format: 1", "format: 2", 2, "newer flocksim"},
    {&SCENARIOS, "ana", "jos\xe9", 2, "Save the file as UTF-8"},
    {&SCENARIOS, "    realm: B", "\trealm: B", 2, "tab in indentation"},
    {&SCENARIOS, "format: 1", "$ cat mine.yaml\n# Mine\nformat: 1", 2, "shell prompt"},
    {&SCENARIOS, "format: 1", "[ana@cm ~]$ cat mine.yaml\nformat: 1", 2, "shell prompt"},
    {&SCENARIOS, "- owner", "– owner", 2, "long dash"},
    {&CONFIGS, "\"ana\"", "“ana”", 0, "curly quotes"},
    {&CONFIGS, "ana", "{{ owner }}", 0, "unrendered template"},
    {&CONFIGS, "ana", "jos\xe9", 0, "Save the file as UTF-8"},
    {&CONFIGS, "if $(NUM_CPUS)", "{% if cpus %}", 2, "unrendered template"},
    {&CONFIGS, "if $(NUM_CPUS)", "<% if @cpus -%>", 2, "unrendered template"},
    {&CONFIGS, "START =", "START\u00a0=", 2, "no-break"},
    {&CONFIGS, "NUM_CPUS = 4", "ana@cm:~$ cat local\nNUM_CPUS = 4", 2, "shell prompt"},
    {&CONFIGS, "NUM_CPUS = 4", "\x1b[1mNUM_CPUS = 4", 2, "colour codes"},
    {&CONFIGS, "use ROLE : Execute", "include : $ENV(SITE)/more", 2, "$ENV(SITE) gives UNDEFINED"},
    {&CHECKED_CONFIGS, "use ROLE : Execute", "MEMORY = @MEMORY@", 1, "unrendered template"},
    {&CHECKED_CONFIGS, "use ROLE : Execute", "MEMORY = 2 * $(RAM)", 1, "$(RAM) is not set"},
    {&SUBMITS, "\"B\"", "“B”", 2, "curly quotes"},
    {&SUBMITS, "a.sh", "“a.sh”", 0, "curly quotes"},
    {&SUBMITS, "2GB", "{{ memory }}", 0, "unrendered template"},
    {&SUBMITS, "2GB", "{memory}", 0, "unrendered template"},
    {&SUBMITS, "2GB", "${MEMORY}", 2, "unrendered template"},
    {&SUBMITS, "2GB", "\u00a02GB", 2, "no-break"},
    {&SUBMITS, "2GB", "\"2GB\"", 0, "remove the quotes"},
    {&SUBMITS, "2GB", "4,096", 0, "only up to the comma, as 4 MiB"},
    {&SUBMITS, "2GB", "2GB # enough", 2, "only at the start of a line"},
    {&SUBMITS, "vanilla", "$ENV(KIND)", 2, "$ENV(KIND) gives UNDEFINED"},
    {&SUBMITS, "vanilla", "standard", 2, "dropped that universe"},
    {&SUBMITS, "queue", "queue {{N}}", 2, "unrendered template"},
    {&SUBMITS, "queue", "queue $ENV(COUNT)", 0, "$ENV(COUNT) gives UNDEFINED"},
    {&SUBMITS, "cpus from items", "$ENV(COUNT)", 2, "give it as `env: {COUNT: VALUE}`"},
    {&SUBMITS, "2GB", "$ENV(MEMORY)", 0, "$ENV(MEMORY) gives UNDEFINED"},
    {&SUBMITS, "queue", "queue $(N)", 0, "$(N) in the queue statement is not defined"},
    {&SUBMITS, "executable", "$ cat job.sub\nexecutable", 2, "shell prompt"},
    {&SUBMITS, "2GB", "2048\n && (Disk > 1)", 2, "end that line with a backslash"},
    {&SUBMITS, "2GB", "2048 +\n (Owner == \"ana\")", 2, "end that line with a backslash"},
    {&SUBMITS, "queue", "use template : Site\nqueue", 2, "SUBMIT_TEMPLATE_NAMES"},
    {&SUBMITS, "\n", "\r", 0, "carriage return"},
    {&SUBMITS, "from items", "from absent", 2, "no items to queue: cannot read"},
    {&TABLES, "\n", ",\n", 2, "the last column has no name"},
    {&TABLES, ",", ";", 2, "table(sep=;)"},
    {&TABLES, ",", "\t", 2, "If tabs separate"},
    {&TABLES, "name", "\"name\"", 2, "Save it without them"},
    {&TABLES, "1\n", "1\rbo,2\r", 0, "carriage return"},
    {&ADS, "5", "“5”", 2, "straight"},
};

static void each_slip_is_named(void **state)
{
    (void)state;
    for (const struct slip *slip = SLIPS; slip < SLIPS + COUNT_OF(SLIPS); slip++) {
        struct outcome outcome =
            slip->kind->use(replaced(slip->kind->clean, slip->clean, slip->typed));
        const char *said = slip->status == 1 ? outcome.output : outcome.errors;
        assert_contains(said, slip->cause);
        assert_contains(said, "saved:");
        assert_status(outcome, slip->status);
    }
}

static void what_only_looks_pasted_earns_no_warning(void **state)
{
    (void)state;
    struct outcome outcome = use_submit("executable = a\n"
                                        "+Pairs = {{1, 2}, {\"a\"}}\n"
                                        "+Names = {{a}, {b}}\n"
                                        "+Note = \"“so” – they say\"\n"
                                        "description = Zoë’s run\n"
                                        "arguments = ${HOME} {x} 50% a@b\n"
                                        "queue $(N:1)\n");
    assert_status(outcome, 0);
    assert_string_equal(outcome.errors, "");
}

static void utf16_is_refused_in_every_kind_of_file(void **state)
{
    (void)state;
    static const char UTF16[] = "\xff\xfe"
                                "A\0=\0001\0\n";
    FILE *stream = fopen(scratch_write("wide", ""), "wb");
    fwrite(UTF16, 1, sizeof UTF16, stream);
    fclose(stream);
    const struct outcome outcomes[] = {
        FLOCKSIM("run", "wide"), FLOCKSIM("config-val", "--config", "wide", "A"),
        FLOCKSIM("jobs", "wide"), FLOCKSIM("eval", "--my", "wide", "A")};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        assert_status(outcomes[i], 2);
        assert_contains(outcomes[i].errors, "Save the file as UTF-8");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_marks_change_nothing),
        cmocka_unit_test(case_tabs_and_units_change_nothing),
        cmocka_unit_test(accents_are_kept),
        cmocka_unit_test(what_surrounds_a_dump_is_passed_over),
        cmocka_unit_test(each_slip_is_named),
        cmocka_unit_test(what_only_looks_pasted_earns_no_warning),
        cmocka_unit_test(utf16_is_refused_in_every_kind_of_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
