/* Dumps as people save them, and files that are not what their flag says. */
#include "importing.h"

#include <stdio.h>
#include <sys/wait.h>
#include <zlib.h>

static const char *const FORMS[] = {"long", "json", "xml"};

static void write_gzipped(const char *name, const char *content)
{
    gzFile file = gzopen(formatted("%s/%s", scratch_folder(), name), "wb");
    assert_int_equal(gzputs(file, content), strlen(content));
    assert_int_equal(gzclose(file), Z_OK);
}

static const char *from_status(const char *content)
{
    scratch_write("saved", content);
    return imported("--status saved");
}

static void the_way_a_dump_was_saved_changes_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const char *dump = read_file(formatted(FLOCKED_B "status.%s", FORMS[i]));
        const char *clean = from_status(dump);
        int trimmed = (int)strlen(dump);
        while (dump[trimmed - 1] == '\n') {
            trimmed--;
        }
        assert_string_equal(from_status(formatted("\xef\xbb\xbf%s", replaced(dump, "\n", "\r\n"))),
                            clean);
        assert_string_equal(from_status(formatted("%.*s", trimmed, dump)), clean);
        assert_string_equal(
            from_status(formatted("Bienvenue \xc3\xa0 bord\n==========\nquota = 5 GB\n"
                                  "[ana@submit ~]$ condor_status -%s\n%s[ana@submit ~]$ ",
                                  FORMS[i], dump)),
            clean);
        assert_string_equal(from_status(formatted("```\n%s```\n", dump)), clean);
        write_gzipped("saved.gz", dump);
        assert_string_equal(imported("--status saved.gz"), clean);
    }
    const char *dump = read_file(FLOCKED_B "status.long");
    const char *recased =
        replaced(replaced(dump, "\nTotalCpus = ", "\nTOTALCPUS\t=\t"), "\nStart =", "\nSTART =");
    assert_string_equal(from_status(recased), from_status(dump));
}

static void standard_input_may_be_gzipped(void **state)
{
    (void)state;
    write_gzipped("saved.gz", read_file(FLOCKED_B "status.long"));
    pid_t child = fork();
    if (!child) {
        if (chdir(scratch_folder()) == 0 && freopen("saved.gz", "r", stdin) &&
            freopen("report", "w", stdout)) {
            execl(FLOCKSIM_PROGRAM, "flocksim", "import", "--status", "-", "-o", "piped.yaml",
                  NULL);
        }
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_string_equal(read_file("piped.yaml"), imported("--status saved.gz"));
    assert_refused("--status - --queue -", "only one file can be standard input");
}

static void each_form_spells_strings_its_own_way(void **state)
{
    (void)state;
    const char *plain = from_status(
        "Name = \"e.x\"\nCpus = 1\nMemory = 512\nLab = \"jos\xc3\xa9 C:\\d \\\"q\\\" <\"\n"
        "Start = regexp(\"a\\.b\",Lab) =?= true\nTags = { 1.5,[ a = undefined ] }\n");
    assert_contains(plain, "Lab = \"jos\xc3\xa9 C:\\d \\\"q\\\" <\"\n");
    assert_string_equal(from_status("[{\"Name\": \"e.x\", \"Cpus\": 1, \"Memory\": 512, \"Lab\": "
                                    "\"jos\\u00e9 C:\\\\d \\\"q\\\" <\","
                                    "\"Start\": \"\\/Expr(regexp(\\\"a\\\\\\\\.b\\\",Lab) is "
                                    "true)\\/\", \"Tags\": [1.5, {\"a\": null}]}]"),
                        plain);
    assert_string_equal(from_status("<classads><c><a n='Name'><s>e.x</s></a><a "
                                    "n='Cpus'><i>1</i></a><a n='Memory'><i>512</i></a>"
                                    "<a n='Lab'><s>jos\\303\\251 C:\\\\d \"q\" &lt;</s></a><a "
                                    "n='Start'><e>regexp(\"a\\\\.b\",Lab) is true</e></a>"
                                    "<a n='Tags'><l><r>1.500000000000000E+00</r><c><a "
                                    "n='a'><un/></a></c></l></a></c></classads>"),
                        plain);
}

static void assert_content_refused(const char *content, const char *message)
{
    scratch_write("bad", content);
    assert_refused("--status bad", message);
}

static void a_damaged_dump_is_refused(void **state)
{
    (void)state;
    assert_content_refused(formatted("%.9000s", read_file(ONE_A "status.json")),
                           "the JSON is cut off");
    assert_content_refused(formatted("%.9000s", read_file(ONE_A "status.xml")),
                           "the XML is cut off");
    assert_content_refused(formatted("%sZone = \"cut", slot_ad("slot1@e.x", "A = 1")),
                           "bad:9: error: Zone");
    assert_content_refused(slot_ad("slot1@e.x", "Start = A &&\n B\n"),
                           "bad:9: error: expected `Name = ");
    assert_content_refused(slot_ad("slot1@e.x", "Start = (A\n"), "bad:8: error: Start: ");
    assert_content_refused(slot_ad("slot1@e.x", "Lab = \"jos\xe9\"\n"), "Save the file as UTF-8");
    assert_content_refused(slot_ad("slot1@e.x", "Start\xc2\xa0= true\n"),
                           "a no-break or invisible");
    assert_content_refused(slot_ad("slot1@e.x", "Start = \x1b[1mtrue\n"), "colour codes");
    assert_content_refused(slot_ad("slot1@e.x", "Lab = \u201cx\u201d\n"), "curly quotes");
    assert_content_refused("[{\"Name\": \"jos\xe9\"}]", "Save the file as UTF-8");
    assert_content_refused("Name = \"slot1@e.x\"\nCpus = 1\n", "it has no usable Memory");
    assert_content_refused("<!DOCTYPE classads [<!ENTITY a 'b'>]><classads/>",
                           "declarations are not read");
    assert_content_refused("{\n[ Name = \"e.x\" ]\n}\n", "not -long:new");
    assert_content_refused(replaced(slot_ad("slot1@e.x", ""), "\n", "\r"),
                           "bad:1: error: the lines end in lone carriage returns");

    write_gzipped("cut.gz", read_file(ONE_A "status.long"));
    assert_int_equal(truncate(formatted("%s/cut.gz", scratch_folder()), 2000), 0);
    assert_refused("--status cut.gz", "the gzip data is cut off");
    assert_int_equal(truncate(scratch_write("wide", "\xff\xfeN"), 4), 0);
    assert_refused("--status wide", "Save the file as UTF-8");
}

static void a_converted_queue_is_not_misread(void **state)
{
    (void)state;
    const char *flags = "--status " ONE_A "status.long --queue queue";
    scratch_write("queue", job_ad(1, 0, "RequestMemory = \"2048\"\n"));
    assert_refused(flags, "queue:7: error: RequestMemory is in quotes");
    scratch_write("queue", job_ad(1, 0, "QDate = 1700000000000\n"));
    assert_refused(flags, "it may be in milliseconds");
    scratch_write("queue", "All queues are empty\n");
    assert_string_equal(imported(flags), imported("--status " ONE_A "status.long"));
}

static void limits_are_named(void **state)
{
    (void)state;
    assert_content_refused(formatted("A = \"%*s\"\n", 17 << 20, ""),
                           "longer than the limit of 16 MiB");
    assert_content_refused(
        formatted("<classads><c><a n='A'>%s", replaced(formatted("%200s", ""), " ", "<l>")),
        "nested more deeply than the limit");
}

static void a_file_of_the_wrong_kind_is_named(void **state)
{
    (void)state;
    assert_refused("--status " ONE_A "queue.json", "Give it with --queue or --history");
    assert_refused("--status " ONE_A "status.txt", "a tool's table for people");
    assert_refused("--status " ONE_A "config-summary.txt", "Give it with --config");
    assert_refused("--status " ONE_A "any.long --queue " ONE_A "status.long", "with --status");
    assert_refused("--status " ONE_A "any.long --userprio " ONE_A "queue.long",
                   "has no priorities");
    assert_refused("--status " ONE_B "history.long", "there are no slots in this dump");
    assert_refused("--status absent", "cannot read absent");
    assert_refused("--queue " ONE_A "queue.long", "needs --status FILE");
    assert_refused("--status mine.yaml", "would overwrite the file of --status");
    assert_refused("--status " ONE_A "any.long --realm-attr Relm", "Did you mean Realm?");
}

static void users_text_stays_text(void **state)
{
    (void)state;
    scratch_write("odd.json", "{\"Name\": \"slot1@e\\u001b[2J: #.x\", \"Cpus\": 1, \"Memory\": "
                              "512, \"Site\": \"a: [b\\n- \\\"c\","
                              "\"Lab\": \"$(FULL_HOSTNAME) $ENV(HOME)\\nSTART = false\\u2028\"}\n");
    scratch_write("odd.long", job_ad(1, 0, "Owner = \"*o\x1b,\\\"\"\n"));
    struct outcome outcome =
        typed("import --status odd.json --queue odd.long --realm-attr Site -o mine.yaml");
    assert_status(outcome, 0);
    assert_lacks(outcome.output, "\x1b");
    assert_lacks(read_file("mine.yaml"), "\x1b");
    assert_contains(printed("status mine.yaml -af Lab"),
                    "$(FULL_HOSTNAME) $ENV(HOME)\\x0aSTART = false");
    assert_contains(printed("run mine.yaml --in-process"), "1 completed");
}

static void the_report_is_also_json(void **state)
{
    (void)state;
    json_t *report = parse_json(printed("import --status " ONE_A "any.long -o mine.yaml --json"));
    assert_string_equal(json_string_value(json_array_get(json_object_get(report, "found"), 0)),
                        "the pool of cm1.a.example, under HAD: 7 machines, 76 cores, 304 GB");
    json_t *assumed = json_object_get(report, "assumed");
    assert_true(json_array_size(assumed) > 0);
    for (size_t i = 0; i < json_array_size(assumed); i++) {
        assert_contains(read_file("mine.yaml"), json_string_value(json_array_get(assumed, i)));
    }
    assert_string_equal(printed("import --status " ONE_A "any.long -o -"), read_file("mine.yaml"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_way_a_dump_was_saved_changes_nothing),
        cmocka_unit_test(standard_input_may_be_gzipped),
        cmocka_unit_test(each_form_spells_strings_its_own_way),
        cmocka_unit_test(a_damaged_dump_is_refused),
        cmocka_unit_test(a_converted_queue_is_not_misread),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(a_file_of_the_wrong_kind_is_named),
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(the_report_is_also_json),
    };
    return cmocka_run_group_tests(tests, link_dumps, NULL);
}
