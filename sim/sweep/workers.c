#include "sim/sweep/workers.h"

#include "sim/report/progress.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int INTERRUPTIONS[] = {SIGHUP, SIGINT, SIGTERM};
static const struct timespec PROGRESS_INTERVAL = {.tv_nsec = 250L * 1000 * 1000};

struct worker {
    pid_t process;
    size_t run;
    FILE *answer; /* A file in memory, where it leaves its record. */
};

struct crew {
    struct sweep *sweep;
    ARRAY(struct worker) workers;
    sigset_t awaited; /* Blocked, and taken one at a time, so that none cuts a step short. */
    sigset_t usual_mask;
    size_t ended_count;
    struct shift shift;
};

size_t usable_cores(void)
{
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                 : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

static void block_signals(struct crew *crew)
{
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, workers would end without a trace. */
    sigemptyset(&crew->awaited);
    sigaddset(&crew->awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(INTERRUPTIONS); i++) {
        struct sigaction current;
        sigaction(INTERRUPTIONS[i], NULL, &current);
        if (current.sa_handler != SIG_IGN) { /* As under nohup. */
            sigaddset(&crew->awaited, INTERRUPTIONS[i]);
        }
    }
    sigprocmask(SIG_BLOCK, &crew->awaited, &crew->usual_mask);
}

static _Noreturn void work(const struct crew *crew, struct worker worker, pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    sigprocmask(SIG_SETMASK, &crew->usual_mask, NULL);
    json_write(record_play(&crew->sweep->plan, worker.run), worker.answer, JSON_COMPACT);
    _exit(fflush(worker.answer) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void add_record(struct crew *crew, size_t run, json_t *record)
{
    crew->ended_count++;
    crew->shift.is_kept &= sweep_add(crew->sweep, run, record, &crew->shift.why_not_kept);
}

static void start_worker(struct crew *crew, size_t run)
{
    int descriptor = memfd_create("record", MFD_CLOEXEC);
    struct worker worker = {-1, run, descriptor < 0 ? NULL : fdopen(descriptor, "w+")};
    pid_t parent = getpid();
    if (worker.answer && (worker.process = fork()) == 0) {
        work(crew, worker, parent);
    }
    if (worker.process > 0) {
        ARRAY_PUSH(crew->workers, worker);
        return;
    }
    struct error failure;
    error_set_internal(&failure, "cannot start a process for it: %s", strerror(errno));
    error_set_remedy(&failure, "Try fewer --processes.");
    add_record(crew, run, record_of_failure(&crew->sweep->plan, run, &failure));
    if (worker.answer) {
        fclose(worker.answer);
    }
}

static json_t *record_from(const struct plan *plan, struct worker worker, int status)
{
    rewind(worker.answer);
    json_t *record = json_loadf(worker.answer, 0, NULL);
    if (record_is_of(record, plan, worker.run)) {
        return record;
    }
    json_decref(record);
    struct error failure;
    if (!WIFSIGNALED(status)) {
        error_set_internal(&failure, "its process ended with status %d", WEXITSTATUS(status));
    } else {
        error_set_internal(&failure, "its process was ended by signal %d (%s)", WTERMSIG(status),
                           strsignal(WTERMSIG(status)));
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
        error_set_remedy(&failure, "If memory ran out, try fewer --processes.");
    }
    return record_of_failure(plan, worker.run, &failure);
}

static void take_in_ended_workers(struct crew *crew)
{
    for (size_t i = crew->workers.count; i-- > 0;) {
        struct worker worker = crew->workers.items[i];
        int status = 0;
        if (waitpid(worker.process, &status, WNOHANG) == worker.process) {
            add_record(crew, worker.run, record_from(&crew->sweep->plan, worker, status));
            fclose(worker.answer);
            ARRAY_REMOVE(crew->workers, i);
        }
    }
}

static void dismiss_workers(struct crew *crew)
{
    ARRAY_EACH (worker, crew->workers) {
        kill(worker->process, SIGKILL);
    }
    ARRAY_EACH (worker, crew->workers) {
        waitpid(worker->process, NULL, 0);
        fclose(worker->answer);
    }
    ARRAY_FREE(crew->workers);
}

struct shift workers_play(struct sweep *sweep, const run_list *runs, size_t process_count)
{
    struct crew crew = {
        .sweep = sweep, .ended_count = sweep_count(sweep, RUN_IS_PLAYED), .shift.is_kept = true};
    fflush(NULL); /* Or a worker might write our pending output again. */
    block_signals(&crew);
    progress_begin((struct progress_plan){.task = "sweep", .run_count = sweep->plan.run_count});
    for (size_t next = 0; !crew.shift.interruption && (next < runs->count || crew.workers.count);) {
        while (next < runs->count && crew.workers.count < process_count) {
            start_worker(&crew, runs->items[next++]);
        }
        int signal_number = sigtimedwait(&crew.awaited, NULL, &PROGRESS_INTERVAL);
        if (signal_number == SIGCHLD) {
            take_in_ended_workers(&crew);
        } else if (signal_number > 0) {
            crew.shift.interruption = signal_number;
        }
        progress_count(crew.ended_count);
    }
    dismiss_workers(&crew);
    progress_end();
    sigprocmask(SIG_SETMASK, &crew.usual_mask, NULL);
    return crew.shift;
}
