/* `flocksim eval`, as a user types it. */
#include "tests/support/testing.h"

static void prints_the_value_as_htcondor_does(void **state)
{
    (void)state;
    assert_string_equal(FLOCKSIM("eval", "--", "-7 / 2.0").output, "-3.5\n");
    assert_string_equal(FLOCKSIM("eval", "split(\"a b\")").output, "{ \"a\",\"b\" }\n");
    struct outcome undefined = FLOCKSIM("eval", "TARGET.Memory > 1");
    assert_status(undefined, 0);
    assert_string_equal(undefined.output, "undefined\n");
    assert_string_equal(FLOCKSIM("eval", "\"\x1b[2J\"").output, "\"\\x1b[2J\"\n");
}

static void json_gives_each_type_its_form(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"9223372036854775807", "{\"type\": \"integer\", \"value\": 9223372036854775807}"},
        {"-1.0 / 0", "{\"type\": \"real\", \"value\": \"-inf\"}"},
        {"0.0 / 0", "{\"type\": \"real\", \"value\": \"nan\"}"},
        {"[b = 1; a = {}]", "{\"type\": \"classad\", \"value\": \"[ a = {  }; b = 1 ]\"}"},
        {"substr(\"\u00e9\", 1)", "{\"type\": \"string\", \"value\": \"?\"}"},
        {"1 / 0", "{\"type\": \"error\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *answer = outcome_json(FLOCKSIM("eval", "--json", "--", cases[i][0]));
        assert_true(json_equal(answer, parse_json(cases[i][1])));
    }
}

/* tests/proto/classad/test_reference.c runs every case; a process for each would be slow. */
static void a_sample_of_the_reference_agrees(void **state)
{
    (void)state;
    json_t *cases =
        parse_json_lines(read_file(FLOCKSIM_SOURCE "/tests/reference/languages/classad.jsonl"));
    assert_true(json_array_size(cases) > 1800);
    for (size_t i = 0; i < json_array_size(cases); i += 19) {
        json_t *recorded = json_array_get(cases, i);
        scratch_write("my.ad", json_string_value(json_object_get(recorded, "my")));
        scratch_write("target.ad", json_string_value(json_object_get(recorded, "target")));
        struct outcome outcome =
            FLOCKSIM("eval", "--json", "--my", "my.ad", "--target", "target.ad", "--",
                     json_string_value(json_object_get(recorded, "expr")));
        const char *type = json_string_value(json_object_get(recorded, "type"));
        if (strcmp(type, "syntax-error") == 0) {
            assert_status(outcome, 2);
            continue;
        }
        json_t *answer = outcome_json(outcome);
        json_t *wanted = json_object_get(recorded, "value");
        assert_string_equal(json_string_value(json_object_get(answer, "type")), type);
        assert_true(wanted ? json_equal(json_object_get(answer, "value"), wanted)
                           : json_object_size(answer) == 1);
    }
}

static void reads_an_ad_as_people_save_it(void **state)
{
    (void)state;
    scratch_write("job.ad", "\xef\xbb\xbf\r\n# A job\r\nRequestMemory\t=\t2048\r\n\r\n"
                            "  Iwd = \"C:\\work\\\"\r\nRank=MIPS");
    scratch_write("slot.ad", "Memory = 1\nMemory = 4096\nMips = 30\n\n");
    struct outcome outcome = FLOCKSIM("eval", "--my", "job.ad", "--target", "slot.ad",
                                      "strcat(Iwd, Rank, memory >= RequestMemory)");
    assert_string_equal(outcome.output, "\"C:\\work\\30true\"\n");
    assert_string_equal(outcome.errors, "");
}

static void assert_file_refused(const char *content, const char *message)
{
    scratch_write("bad.ad", content);
    struct outcome outcome = FLOCKSIM("eval", "--target", "bad.ad", "1");
    assert_status(outcome, 2);
    assert_string_equal(outcome.output, "");
    assert_contains(outcome.errors, message);
}

static void says_what_is_wrong_with_a_file(void **state)
{
    (void)state;
    assert_file_refused("Name = \"a\"\nCpus = 1\n\nName = \"b\"\n",
                        "bad.ad:4:1: error: this file holds more than one ad");
    assert_file_refused("A = 1\nStart = (Cpus > 1\n", "bad.ad:2:18: error: Start: expected");
    assert_file_refused("A =\n", "the expression is empty");
    assert_file_refused("Name OpSys Arch\n", "bad.ad:1:6: error: expected `Name = expression`");
    assert_file_refused("[\n{\n  \"Cpus\": 1\n}\n]\n", "not with -json");
    struct outcome missing = FLOCKSIM("eval", "--my", "absent.ad", "1");
    assert_status(missing, 2);
    assert_contains(missing.errors, "cannot read absent.ad");
}

static void a_syntax_error_has_a_place_and_a_remedy(void **state)
{
    (void)state;
    const char *cases[][3] = {
        {"OpSys = \"LINUX\"", ":1:7:", "write == or =?="},
        {"Memory > 4GB", ":1:11:", "takes no unit"},
        {"Memory > 4 GB", ":1:12:", "takes no unit"},
        {"Memory => 4", ":1:8:", "Write >="},
        {"a and b", ":1:3:", "Write &&"},
        {"Arch == \u201cX86\u201d", ":1:9:", "straight"},
        {"Name == \"slot1", ":1:9:", "closing quote"},
        {"Memory > $(LIMIT)", ":1:10:", "configuration or submit file"},
        {"{1, 2,}", ":1:7:", "last comma"},
        {"Cpus > 1 &&", ":1:12:", "remove the operator"},
        {"010", ":1:1:", "leading zeros"},
        {"absTime(\"noon\")", ":1:1:", "Write it as in"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = FLOCKSIM("eval", cases[i][0]);
        assert_status(outcome, 2);
        assert_contains(outcome.errors, cases[i][1]);
        assert_contains(outcome.errors, cases[i][2]);
    }
}

static void warns_of_what_htcondor_passes_over_in_silence(void **state)
{
    (void)state;
    scratch_write("circle.ad", "A = B\nB = A\n");
    const char *cases[][3] = {
        {"regex(\"a\", \"a\")", "error\n", "Did you mean regexp()?"},
        {"\"LINUX\" == 'LINUX'", "undefined\n", "use double quotes"},
        {"max(1, 2)", "error\n", "max() cannot take 2 arguments"},
        {"true ? 1 : 2) + 5", "1\n", ":1:13: warning: HTCondor ignores `) + 5`"},
        {"isError(A)", "error\n", "in a circle"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = FLOCKSIM("eval", "--my", "circle.ad", cases[i][0]);
        assert_status(outcome, 0);
        assert_string_equal(outcome.output, cases[i][1]);
        assert_contains(outcome.errors, cases[i][2]);
    }
}

static void explain_follows_references_and_marks_what_was_skipped(void **state)
{
    (void)state;
    const char *job = scratch_write("job.ad", "RequestCpus = 4\nFits = Cpus >= RequestCpus\n");
    const char *slot = scratch_write("slot.ad", "Cpus = 2\nStart = TARGET.Owner ?: true\n");
    assert_string_equal(FLOCKSIM("eval", "--my", job, "--target", slot, "--explain",
                                 "TARGET.Start && (Fits) && Memory > 1")
                            .output,
                        "false\n"
                        "\n"
                        "false      TARGET.Start && (Fits) && Memory > 1\n"
                        "true       |- TARGET.Start  [in TARGET]\n"
                        "true       |  `- TARGET.Owner ?: true\n"
                        "undefined  |     |- TARGET.Owner  [not found]\n"
                        "true       |     `- true\n"
                        "false      |- Fits  [in MY]\n"
                        "false      |  `- Cpus >= RequestCpus\n"
                        "2          |     |- Cpus  [in TARGET]\n"
                        "4          |     `- RequestCpus  [in MY]\n"
                        "(skipped)  `- Memory > 1\n");
}

static json_t *part_of(json_t *explanation, size_t index)
{
    return json_array_get(json_object_get(explanation, "parts"), index);
}

static json_int_t integer_in(json_t *explanation)
{
    return json_integer_value(json_object_get(explanation, "value"));
}

static void explained_values_are_those_of_the_one_evaluation(void **state)
{
    (void)state;
    json_t *answer = outcome_json(FLOCKSIM(
        "eval", "--explain", "--json", "ifThenElse(false, 1, random(1000000) + random(1000000))"));
    json_t *call = json_object_get(answer, "explanation");
    assert_true(json_is_true(json_object_get(part_of(call, 1), "skipped")));
    json_t *sum = part_of(call, 2);
    assert_int_equal(integer_in(part_of(sum, 0)) + integer_in(part_of(sum, 1)), integer_in(answer));
    assert_int_equal(integer_in(sum), integer_in(answer));
}

static void an_endless_explanation_is_cut_short(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("eval", "--explain", "[a = a + a].a");
    assert_status(outcome, 0);
    assert_contains(outcome.output, "[more parts are not shown]");
    assert_contains(outcome.errors, "in a circle");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_the_value_as_htcondor_does),
        cmocka_unit_test(explain_follows_references_and_marks_what_was_skipped),
        cmocka_unit_test(explained_values_are_those_of_the_one_evaluation),
        cmocka_unit_test(an_endless_explanation_is_cut_short),
        cmocka_unit_test(json_gives_each_type_its_form),
        cmocka_unit_test(a_sample_of_the_reference_agrees),
        cmocka_unit_test(reads_an_ad_as_people_save_it),
        cmocka_unit_test(says_what_is_wrong_with_a_file),
        cmocka_unit_test(a_syntax_error_has_a_place_and_a_remedy),
        cmocka_unit_test(warns_of_what_htcondor_passes_over_in_silence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
