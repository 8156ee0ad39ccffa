/* Files are written whole or not at all. */
#include "tests/support/testing.h"

#include "sim/input/file/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct error error;
static bool without_tmpfile;

/* Stands in for the C library's, to play a file system that lacks O_TMPFILE. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved.
int open(const char *path, int flags, ...)
{
    bool nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = nameless || (flags & O_CREAT) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (nameless && without_tmpfile) {
        errno = EOPNOTSUPP;
        return -1;
    }
    return openat(AT_FDCWD, path, flags, mode);
}

static int enter_new_folder(void **state)
{
    (void)state;
    static int count;
    const char *folder = formatted("%s/%d", scratch_folder(), ++count);
    return mkdir(folder, 0700) == 0 ? chdir(folder) : -1;
}

static const char *content(const char *path)
{
    return read_file(formatted("/proc/self/cwd/%s", path));
}

static void assert_folder_holds(const char *expected)
{
    glob_t found;
    const char *names = "";
    assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (strcmp(found.gl_pathv[i], ".") != 0 && strcmp(found.gl_pathv[i], "..") != 0) {
            names = formatted("%s%s%s", names, names[0] ? " " : "", found.gl_pathv[i]);
        }
    }
    globfree(&found);
    assert_string_equal(names, expected);
}

static struct output_file *begin(const char *path, const char *text)
{
    struct output_file *file = output_file_open(path, &error);
    assert_non_null(file);
    fputs(text, output_file_stream(file));
    fflush(output_file_stream(file));
    return file;
}

static void write_whole(const char *path, const char *text)
{
    assert_true(output_file_commit(begin(path, text), &error));
}

/* Returns the status as waitpid gives it. */
static int in_child(void (*work)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void a_file_appears_only_when_it_is_committed(void **state)
{
    (void)state;
    output_file_discard(begin("dropped", "text"));
    struct output_file *file = begin("kept", "text");
    assert_folder_holds("");
    assert_true(output_file_commit(file, &error));
    assert_folder_holds("kept");
    assert_string_equal(content("kept"), "text");
}

static void an_old_file_stays_until_then_and_passes_on_its_permissions(void **state)
{
    (void)state;
    write_whole("out", "the old text");
    assert_int_equal(chmod("out", 0640), 0);
    struct output_file *file = begin("out", "new");
    assert_string_equal(content("out"), "the old text");
    assert_true(output_file_commit(file, &error));
    assert_string_equal(content("out"), "new");
    assert_folder_holds("out");
    struct stat status;
    assert_int_equal(stat("out", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
}

static void be_killed_while_writing(void)
{
    begin("old", "half");
    begin("new", "half");
    raise(SIGKILL);
}

static void a_kill_leaves_nothing_behind(void **state)
{
    (void)state;
    write_whole("old", "whole");
    assert_int_equal(in_child(be_killed_while_writing), SIGKILL);
    assert_folder_holds("old");
    assert_string_equal(content("old"), "whole");
}

static void run_out_of_room(void)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
    _exit(output_file_commit(begin("old", "more than fits"), &error) || !error.internal);
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    write_whole("old", "whole");
    assert_int_equal(in_child(run_out_of_room), 0);
    assert_folder_holds("old");
    assert_string_equal(content("old"), "whole");
}

static void a_symbolic_link_is_written_through(void **state)
{
    (void)state;
    assert_int_equal(mkdir("sub", 0700), 0);
    assert_int_equal(symlink("../target", "sub/link"), 0);
    write_whole("sub/link", "first");
    write_whole("sub/link", "second");
    assert_string_equal(content("target"), "second");
}

static void devices_and_pipes_are_written_in_place(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    write_whole("pipe", "text");
    char received[8] = "";
    assert_int_equal(read(reader, received, sizeof received - 1), 4);
    assert_string_equal(received, "text");
    close(reader);

    write_whole("/dev/null", "text");
    assert_false(output_file_commit(begin("/dev/full", "text"), &error));
    assert_contains(error.message, "cannot write \"/dev/full\": a part of it was refused");
    struct output_file *full = begin("/dev/full", "text");
    fputs("more", output_file_stream(full));
    assert_false(output_file_commit(full, &error));
    assert_contains(error.message, "cannot write \"/dev/full\": No space left");
}

static void write_among_other_output(void)
{
    dup2(open("redirected", O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
    fputs("one ", stdout);
    write_whole("/dev/stdout", "two ");
    write_whole("-", "three ");
    fputs("four", stdout);
    fflush(stdout);
}

static void standard_output_keeps_its_order_when_it_is_a_file(void **state)
{
    (void)state;
    assert_int_equal(in_child(write_among_other_output), 0);
    assert_string_equal(content("redirected"), "one two three four");
}

static void a_bad_path_is_refused_before_any_work(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"missing/out", "a folder that exists"},
        {"", "a folder that exists"},
        {".", "a file in that folder"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(output_file_open(cases[i][0], &error));
        assert_false(error.internal);
        assert_contains(error.remedy, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_file_appears_only_when_it_is_committed, enter_new_folder),
        cmocka_unit_test_setup(an_old_file_stays_until_then_and_passes_on_its_permissions,
                               enter_new_folder),
        cmocka_unit_test_setup(a_kill_leaves_nothing_behind, enter_new_folder),
        cmocka_unit_test_setup(a_failed_write_keeps_the_old_file, enter_new_folder),
        cmocka_unit_test_setup(a_symbolic_link_is_written_through, enter_new_folder),
        cmocka_unit_test_setup(devices_and_pipes_are_written_in_place, enter_new_folder),
        cmocka_unit_test_setup(standard_output_keeps_its_order_when_it_is_a_file, enter_new_folder),
        cmocka_unit_test_setup(a_bad_path_is_refused_before_any_work, enter_new_folder),
    };
    int failures = cmocka_run_group_tests_name("with O_TMPFILE", tests, NULL, NULL);
    without_tmpfile = true;
    return failures + cmocka_run_group_tests_name("without O_TMPFILE", tests, NULL, NULL);
}
