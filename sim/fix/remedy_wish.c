/* Corrections: changes that make a submit description say what its author meant. They act before
 * Rank is compared, so the corrected wish is the one that a fix is judged by. */
#include "sim/fix/remedy.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"

#include <strings.h>

static const char BLANKS[] = " \t";

typedef void corrector(const struct repair *repair, size_t batch, struct remedy *remedy);

static const char *trimmed_line(const char *line, const word_list *strings)
{
    ARRAY_EACH (padded, *strings) {
        const char *written = string_format("\"%s\"", *padded);
        const char *word = *padded + strspn(*padded, BLANKS);
        int length = (int)strlen(word);
        while (length && strchr(BLANKS, word[length - 1])) {
            length--;
        }
        for (const char *at = NULL; (at = strstr(line, written));) {
            line = string_format("%.*s\"%.*s\"%s", (int)(at - line), line, length, word,
                                 at + strlen(written));
        }
    }
    return line;
}

static void trim_lines(const char *text, const word_list *strings, size_t batch,
                       struct remedy *remedy)
{
    for (; *text; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\n");
        const char *line = name_intern_bytes(text, strcspn(text, "\n"))->text;
        const char *trimmed = trimmed_line(line, strings);
        if (trimmed != line && line[0] != '#') {
            remedy_add(remedy, EDIT_SUBMIT, batch, trimmed);
            ARRAY_EACH (edit, remedy->edits) {
                edit->replaces = edit->line == trimmed ? line : edit->replaces;
            }
        }
    }
}

static void trim_strings(const struct repair *repair, size_t batch, struct remedy *remedy)
{
    const word_list *strings = &repair->diagnosis.padded_strings;
    trim_lines(repair->scenario->batches.items[batch].description.text, strings, batch, remedy);
    ARRAY_EACH (flag, repair->request.overrides->commands) {
        trim_lines(assignment_spaced(*flag), strings, batch, remedy);
    }
}

static bool was_added(const struct scenario *scenario, size_t batch, const char *attribute)
{
    const char *test = string_format("(TARGET.%s == ", attribute);
    ARRAY_EACH (submission, scenario->submissions) {
        ARRAY_EACH (clause, submission->submitted.clauses) {
            if (submission->batch == batch && clause->added && strstr(clause->text, test)) {
                return true;
            }
        }
    }
    return false;
}

/* A test that every value within the job's reach passes; NULL if there is only one. */
static const char *any_value(const struct repair *repair, const struct job_result *job,
                             const char *attribute)
{
    const struct results *results = standard_results(repair);
    idle_slot_list slots = {0};
    census_survey(repair->standards[0].census, results, job, &slots);
    word_list values = {0};
    const char *test = "";
    bool is_wider = false;
    ARRAY_EACH (slot, slots) {
        const char *value = string_intern(ad_text(slot->ad, name_intern(attribute)));
        const struct scenario_host *home = &results->scenario->hosts.items[job->schedd];
        if (pool_reach(results->pools, job->schedd, slot->host) &&
            !word_list_contains(&values, value)) {
            test = string_format("%s%sTARGET.%s == %s", test, *test ? " || " : "", attribute,
                                 quoted(value));
            is_wider = is_wider ||
                       (strcasecmp(value, home->opsys) != 0 && strcasecmp(value, home->arch) != 0);
            ARRAY_PUSH(values, value);
        }
    }
    ARRAY_FREE(values);
    ARRAY_FREE(slots);
    return is_wider ? test : NULL;
}

static void widen_platform(const struct repair *repair, size_t batch, struct remedy *remedy)
{
    static const char *const ATTRIBUTES[] = {"OpSys", "Arch"};
    const struct job_result *job = first_job(standard_results(repair), batch);
    const char *condition = NULL;
    for (size_t i = 0; job && i < COUNT_OF(ATTRIBUTES); i++) {
        const char *test = was_added(repair->scenario, batch, ATTRIBUTES[i])
                               ? any_value(repair, job, ATTRIBUTES[i])
                               : NULL;
        if (test) {
            condition = condition ? string_format("(%s) && (%s)", condition, test) : test;
        }
    }
    if (condition) {
        remedy_require(remedy, repair, batch, condition);
    }
}

static void transfer_files(const struct repair *repair, size_t batch, struct remedy *remedy)
{
    (void)repair;
    remedy_add(remedy, EDIT_SUBMIT, batch, "should_transfer_files = IF_NEEDED");
}

static void offer_widening(struct repair *repair, enum cause_code code, corrector *correct,
                           struct remedy *remedy)
{
    ARRAY_EACH (cause, repair->diagnosis.causes) {
        for (size_t i = 0; cause->code == code && i < cause->batches.count; i++) {
            correct(repair, cause->batches.items[i], remedy);
        }
    }
    remedy_offer(repair, remedy);
}

/* A padded string is trimmed even if that alone moves no job: another cause may hide it. */
void offer_corrections(struct repair *repair)
{
    struct remedy trimming = {.title = "take the blanks out of the string"};
    for (size_t batch = 0; batch < repair->scenario->batches.count; batch++) {
        trim_strings(repair, batch, &trimming);
    }
    remedy_offer(repair, &trimming);
    if (!repair->request.portable) {
        return;
    }
    struct remedy platforms = {
        .title = "accept the other platforms",
        .price = "The program must exist for each platform; flocksim cannot tell that it does."};
    struct remedy files = {.title = "let HTCondor carry the files",
                           .price =
                               "Every file that the job reads must be in transfer_input_files."};
    offer_widening(repair, CAUSE_SUBMIT_HOST_PLATFORM, widen_platform, &platforms);
    offer_widening(repair, CAUSE_SUBMIT_HOST_FILESYSTEM, transfer_files, &files);
}
