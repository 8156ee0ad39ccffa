/* Reads a submit description, and makes the jobs of each queue statement as it is reached. */
#include "proto/base/spelling.h"
#include "sim/input/macro/slip.h"
#include "sim/input/submit/cluster.h"
#include "sim/input/submit/queue.h"
#include "sim/input/submit/steps.h"
#include "sim/input/submit/template.h"

/* What HTCondor leaves in a variable once its queue statement is over. */
static const char SPENT_VARIABLE[] = "<Queue_item>";

struct submitter {
    const struct submit_request *request;
    struct description description;
    struct cluster cluster;
    struct statement_reader reader;
    size_t statement_count;
    const char *executable; /* Unexpanded and interned, as at the last queue statement. */
};

static bool refuse_line(void *context, const char *line, struct location where,
                        struct line_reader *lines, struct error *error)
{
    (void)context;
    (void)lines;
    if (queue_arguments(line)) {
        return FAIL(error, where, "a queue statement must stand in the submit description itself");
    }
    error_set(error, where, "`%.100s` is neither `NAME = value` nor a queue statement", line);
    size_t word = strcspn(line, ":" BLANKS);
    const char *rest = line + word + strspn(line + word, ":" BLANKS);
    bool is_custom = *line == '+';
    struct suggestion suggestion = {.typed = name_intern_bytes(line, word)->text};
    suggestion_offer(&suggestion, "queue");
    if (suggestion.best) {
        error_set_remedy(error, "Did you mean `queue`?");
    } else if (*rest && is_attribute_name(line + is_custom, word - is_custom)) {
        error_set_remedy(error, "Did you mean `%.100s = %.100s`?", suggestion.typed, rest);
    }
    return false;
}

static bool read_overrides(struct submitter *submitter, struct error *error)
{
    struct statement_reader reader = submitter->reader;
    reader.other_line = refuse_line;
    for (size_t i = 0; i < submitter->request->override_count; i++) {
        if (!statements_read(&reader, &submitter->request->overrides[i], error)) {
            return false;
        }
    }
    return true;
}

static void follow_executable(struct submitter *submitter, const struct queue *queue, bool changed)
{
    struct cluster *cluster = &submitter->cluster;
    struct draft *draft = &cluster->draft;
    if (!changed || !cluster->first_job) {
        return;
    }
    cluster_restart(cluster);
    if (submitter->request->as_condor_submit) {
        draft->cluster++;
        draft->process = 0;
        description_set_counter(draft->description, COUNTER_CLUSTER, (size_t)draft->cluster);
    } else {
        draft_warn(draft, queue->statement,
                   "HTCondor starts a new cluster for the new executable; here these jobs stay in "
                   "one cluster and ProcId goes on counting");
    }
}

static bool executable_has_changed(struct submitter *submitter)
{
    const struct macro *macro = macro_find(&submitter->description.table, "executable");
    const char *before = submitter->executable;
    submitter->executable = string_intern(macro ? macro->value : "");
    return submitter->executable != before;
}

static bool has_room(struct submitter *submitter, const struct queue *queue, struct slice rows)
{
    int64_t selected = (rows.end - rows.start + rows.step - 1) / rows.step;
    int64_t room = SUBMIT_MOST_JOBS - (int64_t)submitter->cluster.submission->jobs.count;
    if (queue->count > room / selected) {
        draft_fail(&submitter->cluster.draft, queue->statement,
                   "Queue fewer: a smaller batch usually shows the same behaviour.",
                   "one submit description can make at most %d jobs", SUBMIT_MOST_JOBS);
    }
    return !submitter->cluster.draft.failed;
}

static void queue_item(struct submitter *submitter, const struct queue *queue, size_t row)
{
    struct description *description = &submitter->description;
    const struct item *item = &queue->items.items[row];
    if (item->text[0]) {
        queue_set_variables(queue, item, description);
    } else if (queue->form != QUEUE_COUNT) {
        draft_warn(&submitter->cluster.draft, queue->statement,
                   "a blank line among the items queues the item before it again");
    }
    description_set_counter(description, COUNTER_ROW, row);
    const struct inspector *inspector = config_inspector(submitter->request->config);
    if (inspector && (int64_t)row == queue_rows(queue).start) {
        inspector->queueing(inspector->context, submitter->request->description,
                            &description->scope);
    }
    for (int64_t step = 0; step < queue->count; step++) {
        description_set_counter(description, COUNTER_STEP, (size_t)step);
        if (!cluster_add_job(&submitter->cluster)) {
            return;
        }
    }
}

static void spend_variables(struct description *description, const struct queue *queue)
{
    ARRAY_EACH (variable, queue->variables) {
        macro_set(&description->table, *variable, queue->form == QUEUE_COUNT ? "" : SPENT_VARIABLE,
                  queue->statement.origin.where);
    }
}

static void queue_jobs(struct submitter *submitter, const struct queue *queue)
{
    struct draft *draft = &submitter->cluster.draft;
    struct location where = queue->statement.origin.where;
    struct slice rows = queue_rows(queue);
    bool new_executable = executable_has_changed(submitter);
    if (rows.start >= rows.end) {
        draft_warn(draft, queue->statement, "this statement has no items, so it queues no job");
        return;
    }
    if (!has_room(submitter, queue, rows)) {
        return;
    }
    follow_executable(submitter, queue, new_executable);
    description_begin_statement(&submitter->description, &queue->variables, where);
    cluster_begin_statement(&submitter->cluster, where);
    for (int64_t row = rows.start; row < rows.end && !draft->failed; row += rows.step) {
        queue_item(submitter, queue, (size_t)row);
    }
    spend_variables(&submitter->description, queue);
}

static bool run_statement(struct submitter *submitter, const char *arguments, struct location where,
                          struct line_reader *lines, struct error *error)
{
    submitter->statement_count++;
    if (!read_overrides(submitter, error)) {
        return false;
    }
    struct draft *draft = &submitter->cluster.draft;
    struct queue queue = {0};
    /* Reading the items may consult commands. */
    description_begin_statement(&submitter->description, &queue.variables, where);
    description_begin_job(&submitter->description);
    queue_parse(&queue, draft, arguments, where);
    if (!draft->failed) {
        queue_load_items(&queue, draft, lines);
    }
    if (!draft->failed) {
        queue_jobs(submitter, &queue);
    }
    queue_free(&queue);
    return !draft->failed;
}

static bool is_indented_unfinished_line(const struct line_reader *lines)
{
    const char *text = lines->source->text;
    if (text[lines->offset] || has_suffix(text, "\n")) {
        return false;
    }
    const char *newline = strrchr(text, '\n');
    const char *last_line = newline ? newline + 1 : text;
    bool continued = newline && newline > text && newline[-1] == '\\';
    return !continued && strspn(last_line, " \t") > 0;
}

static bool take_line(void *context, const char *line, struct location where,
                      struct line_reader *lines, struct error *error)
{
    struct submitter *submitter = context;
    const char *arguments = queue_arguments(line);
    if (!arguments || lines->source->text != submitter->request->description->text) {
        return refuse_line(context, line, where, lines, error);
    }
    if (submitter->request->as_condor_submit && is_indented_unfinished_line(lines)) {
        error_set(error, where,
                  "HTCondor refuses an indented queue statement with no newline after it");
        error_set_remedy(error, "End the file with a newline.");
        return false;
    }
    return run_statement(submitter, arguments, where, lines, error);
}

static const char *find_template(void *context, const char *category, const char *name)
{
    const struct submitter *submitter = context;
    return submit_template(submitter->request->config, category, name);
}

static bool read_description(struct submitter *submitter, struct error *error)
{
    const struct source *source = submitter->request->description;
    if (!statements_read(&submitter->reader, source, error)) {
        return false;
    }
    if (!submitter->statement_count) {
        warnings_format(submitter->request->warnings, source->start,
                        "there is no queue statement, so one job is queued");
        if (!run_statement(submitter, "", source->start, NULL, error)) {
            return false;
        }
    }
    if (submitter->cluster.first_job) {
        warn_of_unset_variables(&submitter->cluster.draft);
        warn_of_unused(&submitter->cluster.draft);
    }
    return true;
}

/* A command is refused only once a job is made from it, lines after it was read. */
static void explain_refused_command(const struct description *description, struct error *error)
{
    ARRAY_EACH (macro, description->table.macros) {
        if (macro->where.file == error->where.file && macro->where.line == error->where.line) {
            explain_refused_text(&description->scope, macro->value, error);
            return;
        }
    }
}

bool submit(const struct submit_request *request, struct submission *submission,
            struct error *error)
{
    struct submitter submitter = {.request = request};
    bool submitted = description_init(&submitter.description, request, error);
    cluster_init(&submitter.cluster, &submitter.description, submission, error);
    submitter.reader = (struct statement_reader){.table = &submitter.description.table,
                                                 .scope = &submitter.description.scope,
                                                 .warnings = request->warnings,
                                                 .find_template = find_template,
                                                 .other_line = take_line,
                                                 .context = &submitter};
    submitted = submitted && read_description(&submitter, error);
    if (!submitted) {
        explain_refused_command(&submitter.description, error);
    }
    cluster_free(&submitter.cluster);
    description_free(&submitter.description);
    return submitted;
}

void submission_free(struct submission *submission)
{
    ARRAY_EACH (job, submission->jobs) {
        ad_release(job->ad);
    }
    ARRAY_FREE(submission->jobs);
    ARRAY_FREE(submission->clauses);
}
