#include "sim/fix/remedy.h"

#include "sim/fix/brackets.h"

#include <strings.h>

bool index_list_has(const index_list *list, size_t index)
{
    ARRAY_EACH (member, *list) {
        if (*member == index) {
            return true;
        }
    }
    return false;
}

void index_list_add(index_list *list, size_t index)
{
    if (list->count && index <= ARRAY_LAST(*list) && index_list_has(list, index)) {
        return;
    }
    ARRAY_PUSH(*list, index);
    for (size_t at = list->count - 1; at > 0 && list->items[at - 1] > index; at--) {
        list->items[at] = list->items[at - 1];
        list->items[at - 1] = index;
    }
}

const struct results *standard_results(const struct repair *repair)
{
    return repair->standards[0].trial.results;
}

const struct job_result *first_job(const struct results *results, size_t batch)
{
    for (size_t number = 0; number < results->submitted_count; number++) {
        if (results->jobs[number].batch == batch && results->jobs[number].ad) {
            return &results->jobs[number];
        }
    }
    return NULL;
}

bool has_start_via(const struct repair *repair, Wire__JobPlaced__Via via)
{
    const struct results *results = standard_results(repair);
    for (size_t number = 0; number < results->submitted_count; number++) {
        ARRAY_EACH (run, results->jobs[number].runs) {
            if (run->via == via) {
                return true;
            }
        }
    }
    return false;
}

const char *quoted(const char *text)
{
    struct text out = {0};
    value_unparse(STRING_VALUE(text), &out);
    const char *interned = string_intern(text_string(&out));
    text_free(&out);
    return interned;
}

void remedy_free(struct remedy *remedy)
{
    ARRAY_EACH (edit, remedy->edits) {
        ARRAY_FREE(edit->targets);
    }
    ARRAY_FREE(remedy->edits);
}

static bool remedies_agree(const struct remedy *one, const struct remedy *other)
{
    bool agree = one->edits.count == other->edits.count;
    for (size_t i = 0; agree && i < one->edits.count; i++) {
        agree = one->edits.items[i].line == other->edits.items[i].line;
    }
    return agree;
}

void remedy_offer(struct repair *repair, struct remedy *remedy)
{
    bool is_wanted = remedy->edits.count &&
                     !(repair->request.user_only && remedy->edits.items[0].kind == EDIT_CONFIG);
    ARRAY_EACH (earlier, repair->remedies) {
        is_wanted = is_wanted && !remedies_agree(earlier, remedy);
    }
    if (is_wanted) {
        remedy->rivalry = string_intern(remedy->rivalry ? remedy->rivalry : remedy->title);
        ARRAY_PUSH(repair->remedies, *remedy);
    } else {
        remedy_free(remedy);
    }
}

void remedy_add(struct remedy *remedy, enum edit_kind kind, size_t target, const char *line)
{
    line = string_intern(line);
    ARRAY_EACH (edit, remedy->edits) {
        if (edit->line == line) {
            index_list_add(&edit->targets, target);
            return;
        }
    }
    ARRAY_PUSH(remedy->edits, (struct edit){.kind = kind, .line = line});
    index_list_add(&ARRAY_LAST(remedy->edits).targets, target);
}

bool reader_find(struct reader *reader)
{
    for (; reader->host < reader->scenario->hosts.count; reader->host++) {
        reader->settings =
            reader->scenario->hosts.items[reader->host].setup.settings[reader->daemon];
        if (reader->settings) {
            return true;
        }
    }
    return false;
}

static const struct config *reader_config(const struct reader *reader)
{
    return reader->scenario->hosts.items[reader->host].setup.config;
}

bool reader_sets(const struct reader *reader, const char *knob)
{
    return config_origin(reader_config(reader), daemon_subsystem(reader->daemon), knob).kind ==
           ORIGIN_FILE;
}

const char *reader_value(const struct reader *reader, const char *knob)
{
    struct text text = {0};
    struct error ignored; /* Loading has already expanded every knob that a daemon reads. */
    config_value(reader_config(reader), daemon_subsystem(reader->daemon), knob, &text, &ignored);
    const char *value = string_intern(text_string(&text));
    text_free(&text);
    return value;
}

/* A plain name would lose to one that the site has set with the daemon's prefix. */
static const char *name_in_force(const struct reader *reader, const char *knob)
{
    const char *prefixed = string_format("%s.%s", daemon_subsystem(reader->daemon), knob);
    return config_origin(reader_config(reader), NULL, prefixed).kind == ORIGIN_FILE ? prefixed
                                                                                    : knob;
}

const char *reader_operand(const struct reader *reader, const char *knob, const char *sign)
{
    const char *value = reader_value(reader, knob);
    if (!*value) {
        return NULL;
    }
    return string_format(needs_brackets(value, sign) ? "($(%s))" : "$(%s)",
                         name_in_force(reader, knob));
}

void remedy_set(struct remedy *remedy, const struct reader *reader, const char *knob,
                const char *value)
{
    remedy_add(remedy, EDIT_CONFIG, reader->host,
               string_format("%s =%s%s", name_in_force(reader, knob), *value ? " " : "", value));
}

void remedy_extend(struct remedy *remedy, const struct reader *reader, const char *knob,
                   const char *sign, const char *operand)
{
    const char *old = reader_operand(reader, knob, sign);
    remedy_set(remedy, reader, knob,
               old ? string_format("%s %s %s", old, sign, operand)
                   : string_format("%s%s", *sign == '-' ? sign : "", operand));
}

/* The command that gave the job the requirements that its author wrote; NULL if there are none. */
static const char *written_command(const struct submission *submission,
                                   const struct submitted_job *job)
{
    const struct requirement_clause *first = &submission->clauses.items[job->first_clause];
    return job->clause_count && !first->added ? first->setting : NULL;
}

/* Whether an earlier remedy that can be combined with this one gives the batch requirements. */
static bool may_follow_requirements(const struct repair *repair, const struct remedy *remedy,
                                    size_t batch)
{
    ARRAY_EACH (earlier, repair->remedies) {
        bool is_rival = remedy->rivalry && strcmp(earlier->rivalry, remedy->rivalry) == 0;
        ARRAY_EACH (edit, earlier->edits) {
            if (!is_rival && edit->kind == EDIT_SUBMIT && index_list_has(&edit->targets, batch) &&
                strstr(edit->line, "requirements =") == edit->line) {
                return true;
            }
        }
    }
    return false;
}

void remedy_require(struct remedy *remedy, const struct repair *repair, size_t batch,
                    const char *condition)
{
    const char *command = NULL;
    bool some_lack_it = false;
    ARRAY_EACH (submission, repair->scenario->submissions) {
        for (size_t i = 0; submission->batch == batch && i < submission->submitted.jobs.count;
             i++) {
            const char *own =
                written_command(&submission->submitted, &submission->submitted.jobs.items[i]);
            command = own ? own : command;
            some_lack_it = some_lack_it || !own;
        }
    }
    if (command) {
        command = strcasecmp(command, "requirements") == 0 ? "requirements" : "MY.Requirements";
    } else if (may_follow_requirements(repair, remedy, batch)) {
        command = "requirements";
    }
    remedy_add(remedy, EDIT_SUBMIT, batch,
               command ? string_format("%s = ($(%s%s)) && (%s)", command, command,
                                       some_lack_it ? ":true" : "", condition)
                       : string_format("requirements = %s", condition));
}
