/* Runs a command, with its output thrown away, and prints its wall time in seconds and the peak
 * memory, in MB, of it and its children together.
 *
 * Usage: benchmark_measure COMMAND [ARGUMENT...] */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const struct timespec SAMPLING_INTERVAL = {.tv_nsec = 100L * 1000 * 1000};

/* In pages. The processes all map the same program and libraries, which count once. */
struct memory {
    long private_total;
    long most_shared;
};

/* The file's first line, for the caller to free; NULL if the process has gone. */
static char *first_line(const char *path)
{
    FILE *stream = fopen(path, "re");
    char *line = NULL;
    size_t size = 0;
    if (stream && getline(&line, &size, stream) < 0) {
        free(line);
        line = NULL;
    }
    if (stream) {
        fclose(stream);
    }
    return line;
}

static void add_family(struct memory *memory, long process)
{
    char path[80];
    snprintf(path, sizeof path, "/proc/%ld/statm", process);
    char *line = first_line(path);
    char *rest = line ? strchr(line, ' ') : NULL;
    if (rest) {
        long resident = strtol(rest, &rest, 10);
        long shared = strtol(rest, NULL, 10);
        memory->private_total += resident - shared;
        memory->most_shared = shared > memory->most_shared ? shared : memory->most_shared;
    }
    free(line);

    snprintf(path, sizeof path, "/proc/%ld/task/%ld/children", process, process);
    rest = line = first_line(path);
    for (long child = 0; rest && (child = strtol(rest, &rest, 10));) {
        add_family(memory, child);
    }
    free(line);
}

static double family_bytes(pid_t process)
{
    struct memory memory = {0};
    add_family(&memory, process);
    return (double)(memory.private_total + memory.most_shared) * (double)sysconf(_SC_PAGESIZE);
}

static double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Returns an errno. */
static int start(pid_t *process, char **words, const sigset_t *mask)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, mask);
    int failure = posix_spawnp(process, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static int fail(const char *subject, const char *problem)
{
    fprintf(stderr, "benchmark_measure: %s: %s\n", subject, problem);
    return EXIT_FAILURE;
}

int main(int count, char **words)
{
    if (count < 2) {
        return fail("usage", "COMMAND [ARGUMENT...]");
    }
    if (access("/proc/thread-self/children", R_OK) != 0) {
        return fail("/proc", "this kernel does not list a process's children");
    }
    sigset_t child_ends;
    sigset_t usual_mask;
    sigemptyset(&child_ends);
    sigaddset(&child_ends, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ends, &usual_mask);

    double start_seconds = wall_seconds();
    pid_t process = 0;
    int failure = start(&process, words + 1, &usual_mask);
    if (failure) {
        return fail(words[1], strerror(failure));
    }
    int status = 0;
    struct rusage usage = {0};
    double peak_bytes = 0;
    while (wait4(process, &status, WNOHANG, &usage) == 0) {
        peak_bytes = fmax(peak_bytes, family_bytes(process));
        sigtimedwait(&child_ends, NULL, &SAMPLING_INTERVAL);
    }
    double seconds = wall_seconds() - start_seconds;
    if (!WIFEXITED(status) || WEXITSTATUS(status) != 0) {
        return fail(words[1], WIFEXITED(status) ? "it failed" : strsignal(WTERMSIG(status)));
    }
    /* The kernel knows the exact peak of the largest single process, which samples may miss. */
    printf("%.3f %.1f\n", seconds, fmax(peak_bytes, (double)usage.ru_maxrss * 1024) / 1e6);
    return EXIT_SUCCESS;
}
