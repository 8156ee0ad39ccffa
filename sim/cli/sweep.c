/* flocksim sweep */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/cli/sweep_flags.h"
#include "sim/input/file/output_file.h"
#include "sim/report/phrases.h"
#include "sim/sweep/gaps.h"
#include "sim/sweep/htcondor.h"
#include "sim/sweep/sweep_report.h"
#include "sim/sweep/workers.h"

#include <signal.h>

enum {
    MOST_PROCESSES = 1024
};

struct task {
    const struct arguments *arguments;
    struct sweep sweep;
    struct output_file *csv;
    size_t reported_warnings;
    struct error error;
};

static void report_new_warnings(struct task *task)
{
    struct warnings fresh = task->sweep.warnings;
    if (fresh.list.count > task->reported_warnings) {
        fresh.list.items += task->reported_warnings;
        fresh.list.count -= task->reported_warnings;
        report_warnings(&fresh);
    }
    task->reported_warnings = task->sweep.warnings.list.count;
}

static enum exit_status write_jobs(struct task *task)
{
    struct sweep *sweep = &task->sweep;
    if (!sweep_write_jobs(sweep, flag_value(task->arguments, "htcondor"), &task->error)) {
        return report_error(&task->error);
    }
    report_new_warnings(task);
    size_t played = sweep_count(sweep, RUN_IS_PLAYED);
    size_t jobs = sweep->plan.run_count - played;
    const char *path = sweep_path(sweep, SUBMIT_FILE);
    if (flag_given(task->arguments, "json")) {
        print_json(json_pack("{so sI sI}", "submit_file", json_text(path), "jobs", (json_int_t)jobs,
                             "played", (json_int_t)played));
        return EXIT_DONE;
    }
    printf("Wrote %s, with %s%s.\n", printable(path), counted(jobs, "job"),
           played ? string_format(": the other %zu of %zu runs have results", played,
                                  sweep->plan.run_count)
                  : ", one for each run");
    printf("In that folder:\n%s  flocksim sweep --collect .\n",
           jobs ? "  condor_submit " SUBMIT_FILE "\n  condor_wait logs/sweep.log\n" : "");
    return EXIT_DONE;
}

/* Ends the program as the signal would have, which is what tells a script to stop too. */
static void stop_for(const struct sweep *sweep, int signal_number)
{
    fprintf(stderr, "flocksim sweep: interrupted after %zu of %s. %s\n",
            sweep_count(sweep, RUN_IS_PLAYED), counted(sweep->plan.run_count, "run"),
            sweep->folder ? "The same command resumes it." : "Nothing was kept.");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static enum exit_status play_one(struct task *task)
{
    struct sweep *sweep = &task->sweep;
    size_t run = 0;
    if (!sweep_flags_number(task->arguments, "only", sweep->plan.run_count, &run, &task->error)) {
        return report_error(&task->error);
    }
    run--;
    struct shift shift = workers_play(sweep, &(run_list){&run, .count = 1}, 1);
    if (shift.interruption) {
        stop_for(sweep, shift.interruption);
    }
    if (!shift.is_kept) {
        return report_error(&shift.why_not_kept);
    }
    if (record_status(sweep->records[run]) == RUN_HAS_FAILED) {
        record_failure(sweep->records[run], &task->error);
        return report_error(&task->error);
    }
    return EXIT_DONE;
}

static void play_the_rest(struct sweep *sweep, size_t process_count)
{
    run_list runs = sweep_unplayed(sweep);
    if (runs.count < sweep->plan.run_count) {
        fprintf(stderr, "flocksim sweep: resuming, with %zu of %s already played.\n",
                sweep->plan.run_count - runs.count, counted(sweep->plan.run_count, "run"));
    }
    struct shift shift = workers_play(sweep, &runs, process_count);
    ARRAY_FREE(runs);
    if (shift.interruption) {
        stop_for(sweep, shift.interruption);
    }
    if (!shift.is_kept) {
        error_prefix(&shift.why_not_kept, "not every result was kept: ");
        warnings_add(&sweep->warnings, &shift.why_not_kept);
    }
}

static bool print_results(struct task *task)
{
    struct output_file *csv = task->csv;
    task->csv = NULL;
    bool has_stdout = !csv || output_file_stream(csv) != stdout;
    word_list figures = {0};
    flag_values(task->arguments, "figure", &figures);
    bool printed = true;
    if (has_stdout && flag_given(task->arguments, "json")) {
        print_figures(sweep_json(&task->sweep));
    } else if (has_stdout) {
        printed = sweep_print_table(&task->sweep, &figures, stdout, &task->error);
    }
    ARRAY_FREE(figures);
    if (csv) {
        sweep_write_csv(&task->sweep, output_file_stream(csv));
    }
    return output_file_commit(csv, &task->error) && printed;
}

/* The worst status that any of them calls for. */
static enum exit_status report_gaps(const struct task *task)
{
    const struct sweep *sweep = &task->sweep;
    enum exit_status worst = EXIT_DONE;
    struct warnings failed = {0};
    struct warnings missing = {0};
    sweep_list_gaps(sweep, RUN_HAS_FAILED, &failed);
    sweep_list_gaps(sweep, RUN_IS_MISSING, &missing);
    report_warnings(&missing);
    ARRAY_EACH (failure, failed.list) {
        enum exit_status status = report_error(failure);
        worst = status > worst ? status : worst;
    }
    warnings_free(&failed);
    warnings_free(&missing);
    size_t gaps = sweep->plan.run_count - sweep_count(sweep, RUN_IS_PLAYED);
    if (gaps) {
        fprintf(
            stderr, "flocksim sweep: no result for %zu of %s. %s\n", gaps,
            counted(sweep->plan.run_count, "run"),
            flag_given(task->arguments, "collect")
                ? "For those alone, --htcondor DIR writes jobs and --results DIR plays them here."
            : sweep->folder ? "The same command plays those again."
                            : "");
    }
    return gaps && worst == EXIT_DONE ? EXIT_ANSWER_IS_NO : worst;
}

static enum exit_status report(struct task *task)
{
    struct sweep *sweep = &task->sweep;
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        record_add_warnings(sweep->records[run], &sweep->warnings);
    }
    report_new_warnings(task);
    if (!print_results(task)) {
        return report_error(&task->error);
    }
    bool is_delivered = fflush(stdout) == 0 && !ferror(stdout);
    enum exit_status status = report_gaps(task);
    if (status == EXIT_DONE && is_delivered && !flag_given(task->arguments, "results") &&
        !flag_given(task->arguments, "collect")) {
        sweep_remove_folder(sweep);
    }
    return status;
}

static enum exit_status carry_out(struct task *task)
{
    const struct arguments *arguments = task->arguments;
    const char *csv_path = flag_value(arguments, "csv");
    size_t process_count = usable_cores();
    bool is_ready =
        sweep_flags_check(arguments, &task->error) &&
        sweep_flags_number(arguments, "processes", MOST_PROCESSES, &process_count, &task->error) &&
        (!csv_path || (task->csv = output_file_open(csv_path, &task->error))) &&
        sweep_flags_open(&task->sweep, arguments, &task->error);
    report_new_warnings(task);
    if (!is_ready) {
        return report_error(&task->error);
    }
    if (flag_given(arguments, "htcondor")) {
        return write_jobs(task);
    }
    if (flag_given(arguments, "only")) {
        return play_one(task);
    }
    if (!flag_given(arguments, "collect")) {
        play_the_rest(&task->sweep, process_count);
    }
    return report(task);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct task task = {.arguments = arguments};
    enum exit_status status = carry_out(&task);
    output_file_discard(task.csv);
    sweep_free(&task.sweep);
    return status;
}

const struct command sweep_command = {
    .name = "sweep",
    .operands = "[SCENARIO]",
    .most_operands = 1,
    .summary = "Play every combination of some settings and seeds, on all cores or on HTCondor",
    .examples = "  flocksim sweep two-countries --vary NEGOTIATOR_DEPTH_FIRST=false \\\n"
                "      --vary NEGOTIATOR_DEPTH_FIRST=true --vary-job request_cpus=1 --vary-job "
                "request_cpus=4\n"
                "  flocksim sweep mine.yaml --vary CLAIM_WORKLIFE=0 --vary CLAIM_WORKLIFE=1200 \\\n"
                "      --seeds 100 --htcondor jobs\n"
                "  flocksim sweep --collect jobs --csv runs.csv\n"
                "\n"
                "  After an interruption, the same command resumes.\n",
    .flags =
        (const struct flag[]){
            {"vary", "[WHERE:]KNOB=VALUE", "One value of a knob; give it again for each other", 0},
            {"vary-job", "COMMAND=VALUE", "Likewise for a submit command of every batch", 0},
            {"seeds", "N", "Play each combination under N seeds (5)", 0},
            PLAYING_FLAGS,
            {"figure", "NAME", "A column of the table, such as owner.ana.mean_wait", 0},
            {"csv", "FILE", "Write a row for each run, with every figure", 0},
            {"processes", "N", "Play N runs at once (one for each core)", 0},
            {"results", "DIR", "Keep each run's result here, and use those that are there", 0},
            {"only", "N", "Play just run N of that folder, as an HTCondor job does", 0},
            {"htcondor", "DIR", "Play nothing, but write a submit description here", 0},
            {"collect", "DIR", "Sum up the results that are there, and name the missing", 0},
            {0},
        },
    .run = run,
};
