/* flocksim jobs: the job ads that a submit file makes, and the source of each Requirements clause.
 */
#include "sim/cli/commands.h"
#include "sim/input/submit/submit.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* The same on every machine and at every time, so that the output can be compared. */
static const char OWNER[] = "user";
static const int64_t SUBMIT_TIME = 1767225600; /* 2026-01-01, 00:00 UTC */
static const struct {
    const char *knob;
    const char *value;
} SUBMIT_HOST[] = {
    {"FULL_HOSTNAME", "submit.example"},
    {"HOSTNAME", "submit"},
    {"ARCH", "X86_64"},
    {"OPSYS", "LINUX"},
};

static int compare_attributes(const void *one, const void *other)
{
    return strcasecmp((*(const struct attribute *const *)one)->name->text,
                      (*(const struct attribute *const *)other)->name->text);
}

/* The job's attributes by name, as JSON strings. */
static json_t *ad_json(const struct ad *ad)
{
    attribute_list attributes = {0};
    ad_list_attributes(ad, &attributes);
    ARRAY_SORT(attributes, compare_attributes);
    json_t *object = json_object();
    struct text text = {0};
    ARRAY_EACH (attribute, attributes) {
        text_truncate(&text, 0);
        attribute_unparse(*attribute, &text);
        json_object_set_new(object, (*attribute)->name->text, json_text(text_string(&text)));
    }
    text_free(&text);
    ARRAY_FREE(attributes);
    return object;
}

/* One job at a time, since there may be a million. */
static void print_jobs_json(const struct submission *submission)
{
    putchar('[');
    ARRAY_EACH (job, submission->jobs) {
        json_t *object = ad_json(job->ad);
        fputs(job == submission->jobs.items ? "" : ", ", stdout);
        json_write(object, stdout, JSON_INDENT(2));
        json_decref(object);
    }
    puts("]");
}

static void format_id(const struct ad *job, struct text *out)
{
    text_format(out, "%" PRId64 ".%" PRId64, ad_plain_value(job, NAME("ClusterId")).integer,
                ad_plain_value(job, NAME("ProcId")).integer);
}

static void format_origin(const struct requirement_clause *clause, struct text *out)
{
    text_append_printable(out, clause->setting);
    if (clause->origin.kind == ORIGIN_FILE) {
        text_append(out, " at ");
        location_format((struct location){clause->origin.where.file, clause->origin.where.line, 0},
                        out);
    } else {
        text_append(out, clause->origin.kind == ORIGIN_FACT ? ", as detected" : ", by default");
    }
}

static void format_clauses(const struct submission *submission, const struct submitted_job *job,
                           struct text *out)
{
    text_append(out, "\n  Requirements, clause by clause:\n");
    for (size_t i = 0; i < job->clause_count; i++) {
        const struct requirement_clause *clause = &submission->clauses.items[job->first_clause + i];
        text_append(out, "    ");
        text_append_printable(out, clause->text);
        text_append(out, clause->added ? "\n        added:  " : "\n        yours:  ");
        text_format(out, "%s\n        source: ", clause->reason);
        format_origin(clause, out);
        text_append_character(out, '\n');
    }
}

/* Leaves out what the job shares with `base`, which may be NULL. */
static void format_attributes(const struct ad *job, const struct ad *base, struct text *out)
{
    attribute_list attributes = {0};
    ad_list_attributes(job, &attributes);
    ARRAY_SORT(attributes, compare_attributes);
    struct text line = {0};
    ARRAY_EACH (attribute, attributes) {
        const struct name *name = (*attribute)->name;
        if (name->key != NAME("ProcId")->key && ad_find(base, name) != *attribute) {
            text_truncate(&line, 0);
            text_format(&line, "  %s = ", name->text);
            attribute_unparse(*attribute, &line);
            text_append_printable(out, text_string(&line));
            text_append_character(out, '\n');
        }
    }
    text_free(&line);
    ARRAY_FREE(attributes);
}

/* `base` is the first job of the cluster, which may be `first` itself. */
static void print_like_jobs(const struct submission *submission, const struct submitted_job *first,
                            const struct submitted_job *last, const struct submitted_job *base)
{
    struct text out = {0};
    text_append(&out, first == submission->jobs.items ? "" : "\n");
    text_append(&out, first == last ? "Job " : "Jobs ");
    format_id(first->ad, &out);
    if (first != last) {
        text_append(&out, " to ");
        format_id(last->ad, &out);
    }
    if (first != base) {
        text_append(&out, ", like ");
        format_id(base->ad, &out);
        text_append(&out, ad_parent(first->ad) == ad_parent(base->ad) ? "" : " but for");
    }
    text_append_character(&out, '\n');
    format_attributes(first->ad, first == base ? NULL : base->ad, &out);
    if (first == base || first->first_clause != base->first_clause) {
        format_clauses(submission, first, &out);
    }
    fputs(text_string(&out), stdout);
    text_free(&out);
}

static void print_jobs(const struct submission *submission)
{
    const struct submitted_job *jobs = submission->jobs.items;
    size_t count = submission->jobs.count;
    size_t base = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && ad_parent(jobs[next].ad) == ad_parent(jobs[first].ad)) {
            next++;
        }
        base = ad_plain_value(jobs[first].ad, NAME("ProcId")).integer == 0 ? first : base;
        print_like_jobs(submission, &jobs[first], &jobs[next - 1], &jobs[base]);
    }
    printf("%s%zu %s\n", count ? "\n" : "", count, count == 1 ? "job" : "jobs");
}

static bool read_config(struct config *config, const struct arguments *arguments,
                        struct error *error)
{
    config_set_subsystem(config, "SUBMIT");
    for (size_t i = 0; i < COUNT_OF(SUBMIT_HOST); i++) {
        config_set_fact(config, SUBMIT_HOST[i].knob, SUBMIT_HOST[i].value);
    }
    word_list paths = {0};
    flag_values(arguments, "config", &paths);
    bool read = true;
    ARRAY_EACH (path, paths) {
        read = read && config_read_path(config, NULL, *path, NOWHERE, error);
    }
    ARRAY_FREE(paths);
    return read && config_read_local(config, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct warnings warnings = {0};
    struct config *config = config_create(NULL, 1, &warnings);
    struct arena arena = {0};
    struct source description;
    struct submit_request request = {.description = &description,
                                     .config = config,
                                     .owner = OWNER,
                                     .cluster = 1,
                                     .unix_time = SUBMIT_TIME,
                                     .seed = 1,
                                     .warnings = &warnings,
                                     .as_condor_submit = true};
    struct submission submission = {0};
    struct error error;
    bool made =
        read_config(config, arguments, &error) &&
        source_read(&description, &arena, NULL, arguments->operands.items[0], NOWHERE, &error) &&
        submit(&request, &submission, &error);
    if (made && flag_given(arguments, "json")) {
        print_jobs_json(&submission);
    } else if (made) {
        print_jobs(&submission);
    }
    fflush(stdout); /* On a terminal the warnings come last, where they are seen. */
    report_warnings(&warnings);
    submission_free(&submission);
    arena_free(&arena);
    config_destroy(config);
    warnings_free(&warnings);
    return made ? EXIT_DONE : report_error(&error);
}

static const struct flag FLAGS[] = {
    {"config", "FILE", "The submit host's configuration: a file or a config.d folder; may repeat",
     0},
    {"json", NULL, "Print every attribute of every job as JSON", 0},
    {0},
};

const struct command jobs_command = {
    .name = "jobs",
    .operands = "FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Print the job ads that a submit file makes",
    .examples = "  flocksim jobs analysis.sub\n"
                "  flocksim jobs analysis.sub --config /etc/condor/config.d\n"
                "  flocksim jobs analysis.sub --json\n",
    .flags = FLAGS,
    .run = run,
};
