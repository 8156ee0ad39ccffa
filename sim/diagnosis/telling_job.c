/* One job's story. */
#include "sim/diagnosis/telling.h"

#include "sim/diagnosis/caveats.h"
#include "sim/report/json.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"

enum {
    MOST_ROWS = 10,
    MOST_LINES = 40,
};

static const char *line_text(const struct story_line *line)
{
    if (!line->repeats) {
        return line->text;
    }
    return string_format("%s The same happens %s more, until %s.", line->text,
                         counted(line->repeats, "time"), duration_phrase(line->last_us));
}

/* Hundredths of a second matter in a race, at any hour of the run. */
static const char *clock_phrase(vtime_us at_us)
{
    long long hundredths = at_us / (10 * MILLISECOND_US);
    return string_format("%2lld:%02lld:%02lld.%02lld", hundredths / 360000, hundredths / 6000 % 60,
                         hundredths / 100 % 60, hundredths % 100);
}

static void print_lines(const struct story *story, FILE *stream)
{
    size_t count = story->lines.count;
    for (size_t i = 0; i < count; i++) {
        if (count > MOST_LINES && i == MOST_LINES / 2) {
            fprintf(stream, "  (--json has %zu more lines here)\n", count - MOST_LINES);
            i = count - MOST_LINES / 2;
        }
        print_paragraph(string_format(" %s  ", clock_phrase(story->lines.items[i].at_us)),
                        line_text(&story->lines.items[i]), stream);
    }
}

static const char *fate_of(const struct story *story, const struct sorted_slot *slot)
{
    if (slot == story->handout->chosen) {
        return story->run && story->run->via == WIRE__JOB_PLACED__VIA__LEFTOVER
                   ? "leftovers to this job"
                   : "this job";
    }
    return handout_of(&story->inquiry.cycles, story->handout->key.cycle, slot->name) ? "another job"
                                                                                     : "nobody";
}

static bool stands_alone(const struct story *story, const struct sorted_slot *slot)
{
    return slot == story->handout->chosen || slot == story->rival;
}

/* Neighbours that tie and fared alike share a row. */
static size_t row_length(const struct story *story, const struct sorted_slot *first,
                         const struct sorted_slot *end)
{
    const struct sorted_slot *next = first + 1;
    while (next < end && !stands_alone(story, first) && !stands_alone(story, next) &&
           deciding_key(first, next) == SORT_KEY_COUNT &&
           strcmp(fate_of(story, first), fate_of(story, next)) == 0) {
        next++;
    }
    return (size_t)(next - first);
}

static void add_row(const struct story *story, struct table *table, const struct sorted_slot *slot,
                    size_t length)
{
    table_add_cell(table, "%s", slot == story->handout->chosen ? ">" : " ");
    table_add_cell(table, "%s%s%s", slot->name,
                   slot->offline ? " (asleep)"
                   : slot->busy  ? " (busy)"
                                 : "",
                   length > 1 ? string_format(" +%zu", length - 1) : "");
    for (enum sort_key key = 0; key < SORT_KEY_COUNT; key++) {
        bool decided = story->rival && stands_alone(story, slot) && key == story->decision.key;
        table_add_cell(table, "%s%s", number_phrase(slot->keys[key]), decided ? "*" : " ");
    }
    table_add_cell(table, "%s", fate_of(story, slot));
}

static const char *comparison(const struct story *story)
{
    const struct sorted_slot *chosen = story->handout->chosen;
    if (!story->rival) {
        return story->handout->sorting->slots.count > 1 ? "It was the last in the list."
                                                        : "It was the only candidate.";
    }
    return chosen < story->rival ? decision_sentence(&story->decision, chosen, story->rival)
                                 : decision_sentence(&story->decision, story->rival, chosen);
}

static void print_candidates(const struct story *story, FILE *stream)
{
    const struct sorting *sorting = story->handout->sorting;
    fprintf(stream, "\nThe slots that cycle %u of %s sorted, best first:\n", sorting->cycle->number,
            printable(name_of_host(story->inquiry.trial.scenario, sorting->cycle->negotiator)));
    struct table *table = table_create();
    const char *const headings[] = {"",      "Slot",           "PRE_JOB_RANK ",
                                    "Rank ", "POST_JOB_RANK ", "Went to"};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        table_add_column(table, headings[i],
                         i >= 2 && i < 2 + SORT_KEY_COUNT ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    size_t rows = 0;
    size_t left_out = 0;
    const struct sorted_slot *end = sorting->slots.items + sorting->slots.count;
    for (const struct sorted_slot *slot = sorting->slots.items; slot < end;) {
        size_t length = row_length(story, slot, end);
        if (rows++ < MOST_ROWS || stands_alone(story, slot)) {
            add_row(story, table, slot, length);
        } else {
            left_out += length;
        }
        slot += length;
    }
    table_print(table, stream);
    if (left_out) {
        fprintf(stream, "  (--json has %s more)\n", counted(left_out, "slot"));
    }
    print_paragraph(story->rival && story->decision.key < SORT_KEY_COUNT ? "  * " : "  ",
                    comparison(story), stream);
}

void story_print(const struct story *story, FILE *stream)
{
    if (story->why_not) {
        fprintf(stream, "Why not %s?\n",
                printable(name_of_host(story->inquiry.trial.scenario, story->asked.host)));
        print_paragraph("  ", story->why_not, stream);
        print_settings("  ", &story->asked.settings, stream);
        fputc('\n', stream);
    }
    print_paragraph("", story->verdict.summary, stream);
    fprintf(stream, "  Verdict: %s\n", story->verdict.code);
    print_settings("  ", &story->verdict.settings, stream);
    ARRAY_EACH (remark, story->remarks) {
        print_paragraph("  - ", *remark, stream);
    }
    fputc('\n', stream);
    print_lines(story, stream);
    if (story->handout) {
        print_candidates(story, stream);
    }
    if (story->is_told_alone) {
        caveats_print(&story->inquiry, stream);
    }
}

static json_t *candidates_json(const struct story *story)
{
    json_t *list = json_array();
    for (size_t i = 0; story->handout && i < story->handout->sorting->slots.count; i++) {
        const struct sorted_slot *slot = &story->handout->sorting->slots.items[i];
        json_array_append_new(
            list, json_pack("{so so so so sb ss}", "slot", json_text(slot->name), "pre_job_rank",
                            json_number(slot->keys[SORT_PRE_JOB_RANK]), "rank",
                            json_number(slot->keys[SORT_RANK]), "post_job_rank",
                            json_number(slot->keys[SORT_POST_JOB_RANK]), "chosen",
                            slot == story->handout->chosen, "went_to", fate_of(story, slot)));
    }
    return list;
}

static json_t *decision_json(const struct story *story)
{
    const struct decision *decision = &story->decision;
    if (!story->rival) {
        return json_null();
    }
    return json_pack("{so ss? so so}", "against", json_text(story->rival->name), "key",
                     decision->key < SORT_KEY_COUNT ? sort_key_name(decision->key) : NULL, "term",
                     decision->term ? json_text(decision->term) : json_null(), "summary",
                     json_text(comparison(story)));
}

static json_t *why_not_json(const struct story *story)
{
    if (!story->why_not) {
        return json_null();
    }
    return json_pack("{so so so}", "host",
                     json_text(name_of_host(story->inquiry.trial.scenario, story->asked.host)),
                     "summary", json_text(story->why_not), "settings",
                     settings_json(&story->asked.settings));
}

json_t *story_json(const struct story *story)
{
    const struct scenario *scenario = story->inquiry.trial.scenario;
    const struct run *run = story->run;
    json_t *causes = json_array();
    json_t *lines = json_array();
    if (run && run->passed_over.host != NO_HOST) {
        json_array_append_new(causes, note_json(&story->verdict));
    }
    ARRAY_EACH (line, story->lines) {
        json_array_append_new(lines, json_pack("{so so}", "at", json_time(line->at_us), "text",
                                               json_text(line_text(line))));
    }
    json_t *document = json_pack(
        "{so so ss? so so so so so so so}", "job",
        json_text(job_label(scenario, &story->inquiry.trial.results->jobs[story->job])), "host",
        run ? json_text(name_of_host(scenario, run->host)) : json_null(), "via",
        run ? via_name(run->via) : NULL, "verdict", note_json(&story->verdict), "causes", causes,
        "remarks", sentences_json(&story->remarks), "story", lines, "candidates",
        candidates_json(story), "decided", decision_json(story), "why_not", why_not_json(story));
    return story->is_told_alone ? with_caveats(document, &story->inquiry) : document;
}
