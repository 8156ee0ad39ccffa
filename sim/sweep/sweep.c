#include "sim/sweep/sweep.h"

#include "sim/input/file/output_file.h"
#include "sim/sweep/plan_document.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

const char *sweep_path(const struct sweep *sweep, const char *name)
{
    return string_format("%s/%s", sweep->folder, name);
}

static const char *record_path(const struct sweep *sweep, size_t run)
{
    return sweep_path(sweep, string_format("run-%zu.json", run + 1));
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool make_folder(const char *path, mode_t mode, struct error *error)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        mkdir(name_intern_bytes(path, (size_t)(slash - path))->text, mode);
    }
    struct stat status;
    return mkdir(path, mode) == 0 ||
           (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           FAIL(error, NOWHERE, "cannot make the folder \"%s\": %s", path, strerror(errno));
}

static bool write_document(const char *path, const json_t *document, struct error *error)
{
    struct output_file *file = output_file_open(path, error);
    if (!file) {
        return false;
    }
    json_write(document, output_file_stream(file), JSON_INDENT(1));
    fputc('\n', output_file_stream(file));
    return output_file_commit(file, error);
}

/* NULL if it cannot be read, or is not JSON. */
static json_t *read_document(const char *path)
{
    return json_load_file(path, 0, NULL);
}

static void read_records(struct sweep *sweep)
{
    sweep->records = memory_allocate(sweep->plan.run_count, sizeof *sweep->records);
    for (size_t run = 0; sweep->folder && run < sweep->plan.run_count; run++) {
        const char *path = record_path(sweep, run);
        json_t *document = read_document(path);
        if (record_is_of(document, &sweep->plan, run)) {
            sweep->records[run] = document;
        } else if (exists(path)) {
            warnings_format(&sweep->warnings, (struct location){.file = path},
                            document
                                ? "this is not the result of run %zu of this sweep; it is not used"
                                : "the result of run %zu is damaged or unreadable; it is not used",
                            run + 1);
            json_decref(document);
        }
    }
}

static bool holds_records(const char *path)
{
    DIR *folder = opendir(path);
    bool found = false;
    for (struct dirent *entry = NULL; folder && !found && (entry = readdir(folder));) {
        found = fnmatch("run-[0-9]*.json", entry->d_name, 0) == 0;
    }
    if (folder) {
        closedir(folder);
    }
    return found;
}

/* An earlier plan may be replaced for as long as nothing has come of it. */
static bool check_folder(const struct sweep *sweep, struct error *error)
{
    const char *path = sweep_path(sweep, PLAN_FILE);
    json_t *kept = read_document(path);
    bool is_plan = is_plan_document(kept);
    const char *difference = is_plan ? plan_difference(sweep->plan.document, kept, true) : NULL;
    json_decref(kept);
    if (!is_plan && exists(path)) {
        error_set(error, NOWHERE, "%s is in the way, and is not the plan of a sweep", path);
    } else if (!is_plan && holds_records(sweep->folder)) {
        error_set(error, NOWHERE, "%s holds results, but no " PLAN_FILE " to say of what",
                  sweep->folder);
    } else if (difference && holds_records(sweep->folder)) {
        error_set(error, NOWHERE, "%s holds the results of a sweep with %s", sweep->folder,
                  difference);
    } else {
        return true;
    }
    error_set_remedy(error, "Name another folder, or empty this one.");
    return false;
}

bool sweep_keep_in(struct sweep *sweep, const char *folder, struct error *error)
{
    sweep->folder = folder;
    if (!make_folder(folder, ACCESSPERMS, error) || !check_folder(sweep, error) ||
        !write_document(sweep_path(sweep, PLAN_FILE), sweep->plan.document, error)) {
        return false;
    }
    read_records(sweep);
    return true;
}

/* As the XDG Base Directory Specification has it. NULL if there is none. */
static const char *cache_home(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && cache[0] == '/') {
        return cache;
    }
    return home && *home ? string_format("%s/.cache", home) : NULL;
}

void sweep_keep_in_cache(struct sweep *sweep)
{
    struct error problem;
    error_set(&problem, NOWHERE, "HOME is not set");
    const char *home = cache_home();
    const char *folder =
        home ? string_format("%s/flocksim/sweep-%s", home, sweep->plan.fingerprint) : NULL;
    if (folder && make_folder(folder, S_IRWXU, &problem) &&
        sweep_keep_in(sweep, folder, &problem)) {
        return;
    }
    error_prefix(&problem, "if this sweep is interrupted, it cannot resume: ");
    error_set_remedy(&problem, "Name a folder for its results with --results.");
    warnings_add(&sweep->warnings, &problem);
    sweep->folder = NULL;
    read_records(sweep);
}

bool sweep_open(struct sweep *sweep, const char *folder, struct error *error)
{
    sweep->folder = folder;
    const char *path = sweep_path(sweep, PLAN_FILE);
    if (access(path, R_OK) != 0) {
        error_set(error, NOWHERE, "cannot read %s: %s", path, strerror(errno));
        error_set_remedy(error, "Name a folder that a sweep wrote, with --results or --htcondor.");
        return false;
    }
    if (!plan_read_document(&sweep->plan, read_document(path))) {
        return FAIL(error, (struct location){.file = path},
                    "this is damaged, or is not the plan of a sweep that this flocksim can read");
    }
    read_records(sweep);
    return true;
}

bool sweep_add(struct sweep *sweep, size_t run, json_t *record, struct error *error)
{
    json_decref(sweep->records[run]);
    sweep->records[run] = record;
    return !sweep->folder || write_document(record_path(sweep, run), record, error);
}

size_t sweep_count(const struct sweep *sweep, enum run_status status)
{
    size_t count = 0;
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        count += record_status(sweep->records[run]) == status;
    }
    return count;
}

run_list sweep_unplayed(const struct sweep *sweep)
{
    run_list runs = {0};
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        if (record_status(sweep->records[run]) != RUN_IS_PLAYED) {
            ARRAY_PUSH(runs, run);
        }
    }
    return runs;
}

void sweep_remove_folder(const struct sweep *sweep)
{
    if (!sweep->folder) {
        return;
    }
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        unlink(record_path(sweep, run));
    }
    unlink(sweep_path(sweep, PLAN_FILE));
    rmdir(sweep->folder);
}

void sweep_free(struct sweep *sweep)
{
    for (size_t run = 0; sweep->records && run < sweep->plan.run_count; run++) {
        json_decref(sweep->records[run]);
    }
    free(sweep->records);
    plan_free(&sweep->plan);
    warnings_free(&sweep->warnings);
    *sweep = (struct sweep){0};
}
