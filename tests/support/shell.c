#include "tests/support/shell.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CANNOT_START = 127
};

/* In the child. */
static void become_bash(const char *command, const char *input, const char *output,
                        const char *errors)
{
    char program[] = FLOCKSIM_PROGRAM;
    setenv("PATH", formatted("%s:%s", dirname(program), getenv("PATH")), 1);
    setenv("TERM", "xterm", 1);
    setenv("FLOCKSIM_PROGRESS", "off", 1);
    unsetenv("NO_COLOR");
    int writing = O_WRONLY | O_CREAT | O_TRUNC;
    /* The first terminal that a new session opens becomes its own. */
    if (setsid() >= 0 && chdir(scratch_folder()) == 0 && dup2(open(input, O_RDWR), 0) >= 0 &&
        dup2(open(output, writing, 0600), 1) >= 0 && dup2(open(errors, writing, 0600), 2) >= 0) {
        execlp("bash", "bash", "-c", command, (char *)NULL);
    }
    _exit(CANNOT_START);
}

static pid_t start_bash(const char *command, const char *input, const char *output,
                        const char *errors)
{
    scratch_folder();
    pid_t process = fork();
    assert_true(process >= 0);
    if (!process) {
        become_bash(command, input, output, errors);
    }
    return process;
}

struct outcome bash(const char *command)
{
    return flocksim_wait(start_bash(command, "/dev/null", ".output", ".errors"));
}

struct outcome on_terminal(const char *command, const char *keys)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const char *device = formatted("%s", ptsname(terminal));
    /* The child inherits this, so that the terminal is never closed before the child has ended. */
    int held = open(device, O_RDWR | O_NOCTTY);
    pid_t process = start_bash(command, device, device, device);
    close(held);
    assert_int_equal(write(terminal, keys, strlen(keys)), strlen(keys));
    struct text shown = {0};
    char chunk[4096];
    for (ssize_t length = 0; (length = read(terminal, chunk, sizeof chunk)) > 0;) {
        text_append_bytes(&shown, chunk, (size_t)length);
    }
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    close(terminal);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                              formatted("%s", text_string(&shown)), ""};
    text_free(&shown);
    return outcome;
}
