#include "sim/processes/children.h"

#include "sim/processes/own_words.h"

#include "proto/base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

/* Names this very program, even if its file has since been moved or replaced. */
#define OWN_PROGRAM "/proc/self/exe"

static const int FATAL_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};

/* A signal handler reads this, so it changes only while signals are blocked. */
static ARRAY(pid_t) unreaped;
static volatile sig_atomic_t news;

static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static void note_news(int signal_number)
{
    (void)signal_number;
    news = (news + 1) % SIG_ATOMIC_MAX;
}

/* The children would die with us anyway, but a moment later, and for init to reap. */
static void die_after_children(int signal_number)
{
    ARRAY_EACH (child, unreaped) {
        kill(*child, SIGKILL);
    }
    ARRAY_EACH (child, unreaped) {
        waitpid(*child, NULL, 0);
    }
    unreaped.count = 0;
    raise(signal_number);
}

static void handle_signals(void)
{
    struct sigaction on_child = {.sa_handler = note_news, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
    sigaction(SIGCHLD, &on_child, NULL);

    struct sigaction on_fatal = {.sa_handler = die_after_children, .sa_flags = (int)SA_RESETHAND};
    sigfillset(&on_fatal.sa_mask);
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
        struct sigaction current;
        sigaction(FATAL_SIGNALS[i], NULL, &current);
        if (current.sa_handler == SIG_DFL) { /* Under nohup, say, a signal stays ignored. */
            sigaction(FATAL_SIGNALS[i], &on_fatal, NULL);
        }
    }
}

/* The child shares only our standard error, for what a failed assertion has to say. */
static int spawn(const char *const *words, const sigset_t *blocked, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, blocked);
    word_list all = {0};
    own_words(words, &all);
    int failure =
        posix_spawn(child, OWN_PROGRAM, &actions, &attributes, (char *const *)all.items, environ);
    ARRAY_FREE(all);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int child_start(const char *const *words, pid_t *child)
{
    sigset_t blocked = block_signals();
    if (unreaped.count == 0) {
        handle_signals();
    }
    sigdelset(&blocked, SIGCHLD); /* Whoever started us may have left it blocked. */
    pid_t started = 0;
    int failure = spawn(words, &blocked, &started);
    if (!failure) {
        ARRAY_PUSH(unreaped, started);
        *child = started;
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    return failure;
}

int children_news(void)
{
    return news;
}

/* This and child_await leave the child unreaped, so that no other process can take its id while
 * it is on our list. */
bool child_has_ended(pid_t child)
{
    siginfo_t report = {0};
    return waitid(P_PID, (id_t)child, &report, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           report.si_pid == child;
}

void child_await(pid_t child)
{
    siginfo_t report;
    while (waitid(P_PID, (id_t)child, &report, WEXITED | WSTOPPED | WNOWAIT) != 0 &&
           errno == EINTR) {
    }
}

int child_end(pid_t child)
{
    sigset_t blocked = block_signals();
    int status = 0;
    for (size_t i = 0; i < unreaped.count; i++) {
        if (unreaped.items[i] == child) {
            kill(child, SIGKILL);
            waitpid(child, &status, 0);
            ARRAY_REMOVE(unreaped, i);
            break;
        }
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    return status;
}
