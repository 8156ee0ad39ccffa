/* A teacher's own lesson file. */
#include "lessons.h"

static const char *sample_with(const char *from, const char *to)
{
    scratch_write("mine.yaml", replaced(read_file(SAMPLE), from, to));
    return "mine.yaml";
}

static void every_key_of_format_1_still_works(void **state)
{
    (void)state;
    assert_contains(FLOCKSIM("lesson", SAMPLE, "--check").output, "is sound");
    struct outcome outcome = FLOCKSIM("lesson", SAMPLE);
    assert_status(outcome, 0);
    const char *const shown[] = {
        "Größe zählt",
        "A paragraph that is wrapped afresh.\n\n  a line   that is kept\n",
        "How many of the 4 jobs start?",
        "Started: 3; on the machines: 3; negotiated: 3; share: 100%; wait: 10m; work: 0.5",
        "outage: 0; terms: 1.",
        "Slot, best first",
        "Job 1.0:",
        "now     - {name: \"exec{1..3}\", daemons: [startd], cpus: 2}",
        "4 do.",
        "Says which jobs may start.",
        "Only 0 start.",
        "except NEGOTIATOR_* and RANK",
    };
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        assert_contains(outcome.output, shown[i]);
    }
    assert_contains(FLOCKSIM("lesson", SAMPLE, "--hint", "2").output, "Look at START.");
    assert_status(FLOCKSIM("lesson", SAMPLE, "--hint", "3"), 1);
    assert_contains(FLOCKSIM("lesson", SAMPLE, "--solution").output, "Now 4 complete.");
    assert_string_equal(FLOCKSIM("lesson", SAMPLE, "--write", "-").output,
                        read_file("format-1-exercise.yaml"));
}

static void the_right_choice_and_the_figures_follow_the_run(void **state)
{
    (void)state;
    assert_true(json_is_true(member(lesson_json(SAMPLE), "rounds.0.choices.1.right")));
    json_t *fewer = lesson_json(sample_with("submit: queue 4", "submit: queue 2"));
    assert_true(json_is_true(member(fewer, "rounds.0.choices.0.right")));
    assert_true(json_is_false(member(fewer, "rounds.0.choices.1.right")));
    assert_contains(text_at(fewer, "rounds.0.explain"), "Started: 2;");
}

static void a_file_saved_on_windows_is_the_same_lesson(void **state)
{
    (void)state;
    scratch_write("format-1.yaml", read_file(SAMPLE));
    json_t *clean = lesson_json("format-1.yaml");
    scratch_write("format-1.yaml",
                  formatted("\xef\xbb\xbf%s", replaced(read_file(SAMPLE), "\n", "\r\n")));
    assert_true(json_equal(lesson_json("format-1.yaml"), clean));
}

static void a_shipped_lesson_can_be_copied(void **state)
{
    (void)state;
    scratch_write("matching.yaml", FLOCKSIM("lesson", "matching", "--source").output);
    assert_true(json_equal(lesson_json("matching.yaml"), lesson_json("matching")));
}

static void the_manuals_example_is_sound(void **state)
{
    (void)state;
    const char *start = strstr(read_file(FLOCKSIM_SOURCE "/docs/lesson-files.md"), "format: 1\n");
    assert_non_null(start);
    scratch_write("example.yaml", formatted("%.*s", (int)(strstr(start, "```") - start), start));
    assert_contains(FLOCKSIM("lesson", "example.yaml", "--check").output, "is sound");
}

static void a_mistake_is_placed_before_the_lesson_begins(void **state)
{
    (void)state;
    static const char *const MISTAKES[][3] = {
        {"format: 1", "format: 2\nvideo: x", "mine.yaml:2:9: error: the lesson is in format 2"},
        {"format: 1\n", "", "a lesson needs \"format\""},
        {"  hints:", "  hint:", "Did you mean \"hints\"?"},
        {"startd], cpus: 1}", "startd], cpsu: 1, cpus: 1}", "mine.yaml:16:51: error: unknown key"},
        {"rank = Mips", "rank = Mips +", "mine.yaml:56:"},
        {"{{started}} do", "{{strated}} do", "mine.yaml:35:14: error: a run has no figure"},
        {"{{started}} do", "{{started + 1}} do", "not the name of one figure"},
        {"{{started}} do", "{{7}} do", "not the name of one figure"},
        {"{{started}} do", "{{started as colour}} do", "as duration"},
        {"{{started}} do", "{{started do", "has no }}"},
        {"when: completed == submitted", "when: completed", "must be true or false"},
        {"{{unfinished}}", "{{owner.bo.started}}", "has no figure \"bo\""},
        {"sort 1.0", "sort 9.9", "mine.yaml:23:61: error:"},
        {"sort 1.0", "sort", "cannot show this"},
        {"replace: \"cpus: 1\"", "replace: \"cpus: 9\"", "nowhere"},
        {"replace: \"cpus: 1\"", "replace: daemons", "more than once"},
        {"with: \"cpus: 2\"", "with: \"cpus: none\"", "after its changes"},
        {"      - {say: Three, when: started == 3}\n", "", "from 2 to 9 entries"},
        {"      seed: 7", "      config_files: site.conf", "cannot use \"config_files\""},
        {"seeds: 3", "seeds: 0", "from 1 to 100"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        struct outcome outcome = FLOCKSIM("lesson", sample_with(MISTAKES[i][0], MISTAKES[i][1]));
        assert_contains(outcome.errors, MISTAKES[i][2]);
        assert_status(outcome, 2);
        assert_string_equal(outcome.output, "");
    }
    assert_contains(FLOCKSIM("lesson", recorded_scenario("had-failover")).errors,
                    "a scenario, not a lesson");
}

static void check_finds_a_lesson_that_cannot_teach(void **state)
{
    (void)state;
    static const char *const FLAWS[][3] = {
        {"started == 3", "started == 1", "0 of this round's choices come true"},
        {"started == 3", "started > 0", "2 of this round's choices come true"},
        {"when: completed == submitted", "when: completed >= 0", "starting point already meets"},
        {"with: START = true", "with: START = 0", "the solution misses this goal"},
        {"with: START = true", "with: RANK = 1", "the solution is refused"},
    };
    for (size_t i = 0; i < COUNT_OF(FLAWS); i++) {
        struct outcome outcome =
            FLOCKSIM("lesson", sample_with(FLAWS[i][0], FLAWS[i][1]), "--check");
        assert_contains(outcome.output, FLAWS[i][2]);
        assert_status(outcome, 1);
    }
    const char *lucky = replaced(replaced(read_file(SAMPLE), "seeds: 3", "seeds: 20"),
                                 "submit: queue 4", "submit: \"queue $RANDOM_CHOICE(2,4)\"");
    assert_contains(FLOCKSIM("lesson", scratch_write("lucky.yaml", lucky), "--check").output,
                    "the right choice is another under seed");
}

static void a_lesson_still_plays_if_no_choice_comes_true(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("lesson", sample_with("started == 3", "started == 1"));
    assert_status(outcome, 0);
    assert_contains(outcome.output, "The run shows none of these.");
}

static void a_teachers_text_cannot_drive_the_terminal_or_enter_the_exercise(void **state)
{
    (void)state;
    const char *lesson = sample_with("task: Only {{started}} start.",
                                     "task: \"\\e[2J\\rseed: 5\\Lseed: 6\\Nseed: 7\"");
    assert_lacks(FLOCKSIM("lesson", lesson).output, "\033");
    assert_int_equal(number_at(RUN("mine-exercise.yaml"), "seed"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_of_format_1_still_works),
        cmocka_unit_test(the_right_choice_and_the_figures_follow_the_run),
        cmocka_unit_test(a_file_saved_on_windows_is_the_same_lesson),
        cmocka_unit_test(a_shipped_lesson_can_be_copied),
        cmocka_unit_test(the_manuals_example_is_sound),
        cmocka_unit_test(a_mistake_is_placed_before_the_lesson_begins),
        cmocka_unit_test(check_finds_a_lesson_that_cannot_teach),
        cmocka_unit_test(a_lesson_still_plays_if_no_choice_comes_true),
        cmocka_unit_test(a_teachers_text_cannot_drive_the_terminal_or_enter_the_exercise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
