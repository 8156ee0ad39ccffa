#include "sim/sweep/htcondor.h"

#include "sim/input/file/output_file.h"
#include "sim/sweep/program.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define SCRIPT_FILE "sweep.sh"
#define PROGRAM_FOLDER "program"
#define LOG_FOLDER "logs"

enum {
    RUNS_PER_LINE = 15
};

/* As HTCondor's Arch has it; the comparison ignores case. */
static const char *architecture(void)
{
    struct utsname system = {0};
    uname(&system);
    return string_intern(system.machine);
}

static void write_description(const struct sweep *sweep, FILE *stream)
{
    fprintf(stream,
            "# A flocksim sweep: one job for each run. Submit it from this folder.\n"
            "batch_name = flocksim-sweep\n"
            "executable = " SCRIPT_FILE "\n"
            "arguments = $(run)\n"
            "should_transfer_files = yes\n"
            "when_to_transfer_output = on_exit\n"
            "transfer_input_files = " PLAN_FILE ", " PROGRAM_FOLDER "\n"
            "transfer_output_files = run-$(run).json\n"
            "error = " LOG_FOLDER "/run-$(run).err\n"
            "log = " LOG_FOLDER "/sweep.log\n"
            "requirements = TARGET.OpSys == \"LINUX\" && TARGET.Arch == \"%s\"\n"
            "request_cpus = 1\n"
            "# Raise this for a large scenario.\n"
            "request_memory = 2GB\n"
            "request_disk = 500MB\n"
            "queue run in (",
            architecture());
    run_list runs = sweep_unplayed(sweep);
    for (size_t i = 0; i < runs.count; i++) {
        fprintf(stream, "%s%zu", i % RUNS_PER_LINE ? " " : "\n  ", runs.items[i] + 1);
    }
    fputs("\n)\n", stream);
    ARRAY_FREE(runs);
}

/* The loader that came along starts the program, so none of the machine's libraries is used. */
static void write_script(const struct sweep *sweep, FILE *stream)
{
    (void)sweep;
    const char *loader = program_loader();
    const char *first = loader ? loader : PROGRAM_NAME;
    fprintf(stream,
            "#!/bin/sh\n"
            "# Plays run number $1 of " PLAN_FILE ", and writes run-$1.json.\n"
            "[ -x " PROGRAM_FOLDER "/%s ] || chmod +x " PROGRAM_FOLDER "/%s\n"
            "exec " PROGRAM_FOLDER "/%s %ssweep --results . --only \"$1\"\n",
            first, first, first,
            loader ? "--library-path " PROGRAM_FOLDER " " PROGRAM_FOLDER "/" PROGRAM_NAME
                     " \\\n    "
                   : "");
}

static bool write_file(const struct sweep *sweep, const char *name,
                       void (*fill)(const struct sweep *, FILE *), struct error *error)
{
    struct output_file *file = output_file_open(sweep_path(sweep, name), error);
    if (file) {
        fill(sweep, output_file_stream(file));
    }
    return file && output_file_commit(file, error);
}

/* For whoever may read it. */
static bool make_executable(const char *path, struct error *error)
{
    struct stat status;
    return (stat(path, &status) == 0 &&
            chmod(path, status.st_mode | (status.st_mode & (S_IRUSR | S_IRGRP | S_IROTH)) >> 2) ==
                0) ||
           FAIL(error, NOWHERE, "cannot make %s executable: %s", path, strerror(errno));
}

/* Where there is no plan, files with our names are someone else's. */
static bool check_nothing_is_in_the_way(const char *folder, struct error *error)
{
    static const char *const names[] = {SUBMIT_FILE, SCRIPT_FILE, PROGRAM_FOLDER};
    bool has_plan = access(string_format("%s/" PLAN_FILE, folder), F_OK) == 0;
    for (size_t i = 0; !has_plan && i < COUNT_OF(names); i++) {
        const char *path = string_format("%s/%s", folder, names[i]);
        if (access(path, F_OK) == 0) {
            error_set(error, NOWHERE, "%s is in the way, and no sweep wrote it", path);
            error_set_remedy(error, "Name another folder.");
            return false;
        }
    }
    return true;
}

bool sweep_write_jobs(struct sweep *sweep, const char *folder, struct error *error)
{
    if (!sweep->folder &&
        (!check_nothing_is_in_the_way(folder, error) || !sweep_keep_in(sweep, folder, error))) {
        return false;
    }
    const char *program_folder = sweep_path(sweep, PROGRAM_FOLDER);
    return make_folder(sweep_path(sweep, LOG_FOLDER), ACCESSPERMS, error) &&
           make_folder(program_folder, ACCESSPERMS, error) && program_copy(program_folder, error) &&
           write_file(sweep, SCRIPT_FILE, write_script, error) &&
           make_executable(sweep_path(sweep, SCRIPT_FILE), error) &&
           write_file(sweep, SUBMIT_FILE, write_description, error);
}
