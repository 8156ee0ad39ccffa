/* The processes of a live run: their names, and what is left when one of them is cut short. */
#include "tests/support/testing.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Hundreds of thousands of steps on one core, so every test ends the run long before it is over.
 * gone.example and back.example crash at once; only back.example starts again. */
static const char LONG_SCENARIO[] =
    "format: 1\n"
    "title: A long queue\n"
    "config: CONDOR_HOST = cm.example\n"
    "realms: {A: {}}\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
    "  - {name: a-long-name-for-a-host.example, realm: A, daemons: [startd], cpus: 1}\n"
    "  - {name: idle.example, realm: A, daemons: [collector]}\n"
    "  - {name: gone.example, realm: A, daemons: [collector]}\n"
    "  - {name: back.example, realm: A, daemons: [collector]}\n"
    "jobs:\n"
    "  - {at: 1m, schedd: submit.example, owner: ana, runtime: 1h, submit: queue 100,\n"
    "     repeat: {every: 100h, times: 200}}\n"
    "events:\n"
    "  - {at: 1s, crash: gone.example}\n"
    "  - {at: 1s, crash: back.example}\n"
    "  - {at: 2s, start: back.example}\n";

#define LIVING_HOSTS 5
/* Only a test that is going to fail waits this long. */
#define PATIENCE_MS 120000

#define WAIT_UNTIL(condition)                                                                      \
    for (int waited_ms = 0; !(condition); waited_ms += 2) {                                        \
        assert_true(waited_ms < PATIENCE_MS);                                                      \
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);                                   \
    }

struct child {
    pid_t id;
    char short_name[32];
    char command[200]; /* With a blank after each word. */
};

static pid_t hub; /* Also the id of the run's process group. */
static ARRAY(struct child) children;

/* A process may go at any moment, which leaves the buffer empty. */
static void read_process_file(pid_t id, const char *name, char *buffer, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", id, name);
    FILE *stream = fopen(path, "r");
    size_t length = stream ? fread(buffer, 1, size - 1, stream) : 0;
    for (size_t i = 0; i < length; i++) {
        if (buffer[i] == '\0' || buffer[i] == '\n') {
            buffer[i] = ' ';
        }
    }
    buffer[length] = '\0';
    if (stream) {
        fclose(stream);
    }
}

/* Lists the rest of the hub's process group, orphans and zombies too. */
static size_t list_children(void)
{
    glob_t found;
    assert_int_equal(glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &found), 0);
    children.count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct child child = {.id = (pid_t)strtol(found.gl_pathv[i] + strlen("/proc/"), NULL, 10)};
        if (child.id != hub && getpgid(child.id) == hub) {
            read_process_file(child.id, "comm", child.short_name, sizeof child.short_name);
            read_process_file(child.id, "cmdline", child.command, sizeof child.command);
            ARRAY_PUSH(children, child);
        }
    }
    globfree(&found);
    return children.count;
}

/* The child in the latest list whose command line holds `part`. Its id is 0 if there is none. */
static struct child child_with(const char *part)
{
    ARRAY_EACH (child, children) {
        if (strstr(child->command, part)) {
            return *child;
        }
    }
    return (struct child){0};
}

static size_t list_live_run(void)
{
    if (waitpid(hub, NULL, WNOHANG) != 0) {
        fail_msg("the run ended early: %s", read_file(".errors"));
    }
    return list_children();
}

/* A command line ends in the process's number and its incarnation. */
static bool a_host_has_restarted(void)
{
    return list_live_run() && child_with(".2 ").id;
}

static void start_run(const char *processes)
{
    hub = flocksim_start((const char *const[]){"run", "long.yaml", "--trace", "out/trace.jsonl",
                                               processes ? "--processes" : NULL, processes, NULL});
}

/* Leaves the children listed. */
static void start_run_and_let_it_settle(const char *processes)
{
    start_run(processes);
    WAIT_UNTIL(a_host_has_restarted());
}

static void kill_host(const char *name, int signal_number)
{
    pid_t id = child_with(name).id;
    assert_true(id > 0);
    assert_int_equal(kill(id, signal_number), 0);
}

/* This program adopts the hub's orphans. */
static bool orphans_are_gone(void)
{
    while (waitpid(-hub, NULL, WNOHANG) > 0) {
    }
    return kill(-hub, 0) != 0 && errno == ESRCH;
}

/* `out` is both TMPDIR and the folder of the trace. */
static void assert_nothing_is_left(void)
{
    assert_int_equal(list_children(), 0);
    const char *folder = formatted("%s/out", scratch_folder());
    assert_int_equal(rmdir(folder), 0);
    assert_int_equal(mkdir(folder, 0700), 0);
    hub = 0;
}

static int end_run(void **state)
{
    (void)state;
    if (hub) {
        kill(-hub, SIGKILL);
        WAIT_UNTIL(orphans_are_gone());
    }
    hub = 0;
    return 0;
}

static void processes_are_named_after_their_hosts(void **state)
{
    (void)state;
    start_run_and_let_it_settle(NULL);
    assert_int_equal(children.count, LIVING_HOSTS);
    assert_string_equal(child_with("cm.example").short_name, "cm.example ");
    struct child execute = child_with("a-long-name-for-a-host.example ");
    assert_string_equal(execute.short_name, "a-long-name-for ");
    assert_memory_equal(execute.command, "a-long-name-for-a-host.example ", 31);
}

static void a_crash_kills_a_process_even_when_hosts_share(void **state)
{
    (void)state;
    start_run_and_let_it_settle("1");
    assert_int_equal(children.count, 2);
    assert_true(child_with("cm.example+3 ").id);
    assert_contains(child_with(".2 ").command, "back.example ");
}

static void ctrl_c_ends_every_process_before_the_hub(void **state)
{
    (void)state;
    start_run_and_let_it_settle(NULL);
    kill(-hub, SIGINT);
    struct outcome outcome = flocksim_wait(hub);
    assert_status(outcome, 128 + SIGINT);
    assert_lacks(outcome.errors, "error");
    assert_nothing_is_left();
}

static void a_signal_to_the_hub_alone_does_too_also_during_start_up(void **state)
{
    (void)state;
    const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGPIPE, SIGTERM, SIGTERM};
    for (size_t started = 0; started < COUNT_OF(signals); started++) {
        start_run(NULL);
        WAIT_UNTIL(list_live_run() >= started);
        kill(hub, signals[started]);
        assert_status(flocksim_wait(hub), 128 + signals[started]);
        assert_nothing_is_left();
    }
}

static void a_killed_hub_takes_its_processes_along_also_during_start_up(void **state)
{
    (void)state;
    for (size_t started = 0; started <= LIVING_HOSTS; started++) {
        start_run(NULL);
        WAIT_UNTIL(list_live_run() >= started);
        kill(hub, SIGKILL);
        assert_status(flocksim_wait(hub), 128 + SIGKILL);
        WAIT_UNTIL(orphans_are_gone());
        assert_nothing_is_left();
    }
}

static void a_killed_hub_takes_its_socket_along(void **state)
{
    (void)state;
    start_run_and_let_it_settle(NULL);
    struct child manager = child_with("cm.example");
    const char *at = manager.command + strcspn(manager.command, "@");
    const char *socket_name = formatted("%.*s", (int)strcspn(at, " "), at);
    assert_contains(read_file("/proc/net/unix"), socket_name);
    kill(hub, SIGKILL);
    WAIT_UNTIL(orphans_are_gone());
    assert_lacks(read_file("/proc/net/unix"), socket_name);
    assert_nothing_is_left();
}

static void assert_death_is_reported(const char *report)
{
    struct outcome outcome = flocksim_wait(hub);
    assert_status(outcome, 3);
    assert_contains(outcome.errors, report);
    assert_string_equal(outcome.output, "");
    assert_nothing_is_left();
}

static void a_busy_host_is_named_when_it_dies(void **state)
{
    (void)state;
    start_run_and_let_it_settle(NULL);
    kill_host("submit.example", SIGKILL);
    assert_death_is_reported("host submit.example died: signal 9");
}

/* With the manager stopped, the hub never gets as far as another frame for the idle host. */
static void an_idle_host_is_named_while_the_hub_waits_for_another(void **state)
{
    (void)state;
    start_run_and_let_it_settle(NULL);
    kill_host("cm.example", SIGSTOP);
    kill_host("idle.example", SIGTERM);
    assert_death_is_reported("host idle.example died: signal 15");
}

static void a_host_is_named_when_it_dies_during_start_up(void **state)
{
    (void)state;
    start_run(NULL);
    WAIT_UNTIL(list_live_run() && child_with("cm.example").id);
    kill_host("cm.example", SIGKILL);
    assert_death_is_reported("host cm.example died");
}

static int prepare(void **state)
{
    (void)state;
    const int inherited[] = {SIGINT, SIGHUP, SIGPIPE}; /* A background job may ignore these. */
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        signal(inherited[i], SIG_DFL);
    }
    scratch_write("long.yaml", LONG_SCENARIO);
    const char *folder = formatted("%s/out", scratch_folder());
    return mkdir(folder, 0700) || setenv("TMPDIR", folder, 1) || prctl(PR_SET_CHILD_SUBREAPER, 1);
}

#define TEST(function) cmocka_unit_test_teardown(function, end_run)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(processes_are_named_after_their_hosts),
        TEST(a_crash_kills_a_process_even_when_hosts_share),
        TEST(ctrl_c_ends_every_process_before_the_hub),
        TEST(a_signal_to_the_hub_alone_does_too_also_during_start_up),
        TEST(a_killed_hub_takes_its_processes_along_also_during_start_up),
        TEST(a_killed_hub_takes_its_socket_along),
        TEST(a_busy_host_is_named_when_it_dies),
        TEST(an_idle_host_is_named_while_the_hub_waits_for_another),
        TEST(a_host_is_named_when_it_dies_during_start_up),
    };
    return cmocka_run_group_tests(tests, prepare, NULL);
}
