/* A small scenario that reads files in every way that one can, for the tests of `sweep`. */
#pragma once

#include "tests/support/runs.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define VARIED                                                                                     \
    "--vary", "NEGOTIATOR_DEPTH_FIRST=false", "--vary", "NEGOTIATOR_DEPTH_FIRST=true",             \
        "--vary-job", "request_cpus=1", "--vary-job", "request_cpus=2", "--seeds", "2"

enum {
    VARIED_RUNS = 8,
    SAMPLE_JOBS = 8
};

static inline const char *in_scratch(const char *name)
{
    return formatted("%s/%s", scratch_folder(), name);
}

static inline bool scratch_has(const char *name)
{
    return access(in_scratch(name), F_OK) == 0;
}

/* The exit status of a command of the shell, run in the scratch folder. */
static inline int shell(const char *command)
{
    const char *folder = scratch_folder();
    pid_t process = fork();
    if (process == 0) {
        if (chdir(folder) == 0) {
            execlp("sh", "sh", "-c", command, NULL);
        }
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Returns the scenario's path. Without any one of its files, it fails or has fewer jobs. */
static inline const char *write_site(void)
{
    assert_int_equal(shell("rm -rf site"), 0);
    scratch_write("site/config.d/10-pool", "include : ../more/\xc3\xa9 100%41.conf\n"
                                           "include ifexist : absent.conf\n");
    scratch_write("site/more/\xc3\xa9 100%41.conf", "NEGOTIATOR_INTERVAL = 20\n");
    scratch_write("site/local.conf", "CLAIM_WORKLIFE = 600\n");
    scratch_write("site/rooted.conf", "UPDATE_INTERVAL = 200\n");
    scratch_write("site/main.conf",
                  formatted("include : $(CONFIG_ROOT)/rooted.conf\ninclude : %s\n",
                            in_scratch("site/local.conf")));
    scratch_write("site/data/a.in", "");
    scratch_write("site/data/b.in", "");
    scratch_write("site/items", "1\n2\n");
    scratch_write("site/job.sub",
                  "rank = mips\nqueue 2 x matching data/*.in\nqueue 2 from items\n");
    scratch_write(
        "site/pool.yaml", ONE_POOL
        "  - {name: slow.example, realm: A, daemons: [startd], cpus: 4, mips: 100}\n"
        "  - {name: fast.example, realm: B, daemons: [startd], cpus: 8, mips: 200}\n"
        "config_files: [main.conf, config.d]\n"
        "until: 20m\n"
        "jobs:\n"
        "  - {schedd: submit.example, owner: ana, runtime: 1m..3m, submit_file: job.sub}\n");
    return "site/pool.yaml";
}

/* Keeps the tests out of the user's own cache. */
static inline int use_scratch_cache(void **state)
{
    (void)state;
    return setenv("XDG_CACHE_HOME", in_scratch("cache"), true);
}
