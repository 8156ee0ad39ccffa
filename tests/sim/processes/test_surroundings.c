/* Real processes work wherever a user may start them from. */
#include "tests/support/testing.h"

#include <signal.h>
#include <spawn.h>
#include <unistd.h>

/* Runs a command line in the scratch folder. In it, $0 is the program in the build folder. */
static struct outcome shell(const char *line)
{
    const char *script =
        formatted("cd \"$1\" && exec </dev/null >.output 2>.errors || exit; %s", line);
    const char *words[] = {"bash", "-c", script, FLOCKSIM_PROGRAM, scratch_folder(), NULL};
    pid_t process = 0;
    assert_int_equal(posix_spawnp(&process, words[0], NULL, NULL, (char *const *)words, environ),
                     0);
    return flocksim_wait(process);
}

static void assert_plays_rank_memory(const char *line)
{
    struct outcome outcome = shell(line);
    assert_status(outcome, 0);
    assert_string_equal(outcome.output, FLOCKSIM("run", "rank-memory", "--in-process").output);
}

static void an_installed_program_runs_from_any_folder(void **state)
{
    (void)state;
    assert_status(shell("DESTDIR= cmake --install \"${0%/*}\" --prefix \"$1/my prefix\""), 0);
    assert_plays_rank_memory("cd / && PATH=\"$1/my prefix/bin\" flocksim run rank-memory");
}

static void no_folder_is_needed(void **state)
{
    (void)state;
    assert_plays_rank_memory("TMPDIR=$1/missing \"$0\" run rank-memory");
    assert_plays_rank_memory(
        formatted("export TMPDIR=$1/%0200d; mkdir \"$TMPDIR\"; \"$0\" run rank-memory", 0));
    assert_plays_rank_memory("mkdir gone && cd gone && rmdir ../gone && \"$0\" run rank-memory");
}

static void a_low_soft_limit_on_open_files_is_raised(void **state)
{
    (void)state;
    assert_status(shell("ulimit -S -n 20 && \"$0\" run two-countries --until 1s"), 0);
}

static void a_low_hard_limit_gets_advice_that_works(void **state)
{
    (void)state;
    struct outcome outcome = shell("ulimit -n 32 && \"$0\" run two-countries --until 1s");
    assert_status(outcome, 3);
    assert_contains(outcome.errors, "open files, and the limit is 32");
    assert_contains(outcome.errors, "--processes N");
    assert_status(shell("ulimit -n 32 && \"$0\" run two-countries --until 1s --processes 3"), 0);
}

static void inherited_signal_settings_do_no_harm(void **state)
{
    (void)state;
    assert_plays_rank_memory("trap '' CHLD INT HUP PIPE; exec \"$0\" run rank-memory");
}

/* The trace is longer than a pipe holds, so the hub is still writing when the reader leaves. */
static void a_closed_pipe_ends_the_run(void **state)
{
    (void)state;
    struct outcome outcome =
        shell("set -o pipefail; \"$0\" run two-countries --processes 3 --trace - | head -c 1");
    assert_status(outcome, 128 + SIGPIPE);
    assert_lacks(outcome.errors, "error");

    outcome = shell("set -o pipefail; trap '' PIPE;"
                    "\"$0\" run two-countries --processes 3 --trace - | head -c 1");
    assert_status(outcome, 3);
    assert_contains(outcome.errors, "cannot write");
}

int main(void)
{
    signal(SIGPIPE, SIG_DFL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_installed_program_runs_from_any_folder),
        cmocka_unit_test(no_folder_is_needed),
        cmocka_unit_test(a_low_soft_limit_on_open_files_is_raised),
        cmocka_unit_test(a_low_hard_limit_gets_advice_that_works),
        cmocka_unit_test(inherited_signal_settings_do_no_harm),
        cmocka_unit_test(a_closed_pipe_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
