/* The diagnosis of a whole run. */
#include "sim/diagnosis/telling.h"

#include "sim/diagnosis/caveats.h"
#include "sim/report/colour.h"
#include "sim/report/json.h"
#include "sim/report/phrases.h"

enum {
    MOST_NOTES_SHOWN = 8
};

static void print_cause(const struct cause *cause, size_t place, FILE *stream)
{
    fprintf(stream, "\n%zu. %s: %s\n", place,
            coloured(stream, COLOUR_HEADING, cause_name(cause->code)), counted(cause->jobs, "job"));
    print_paragraph("   ",
                    place == 1
                        ? cause->summary
                        : string_format("%s %s", cause->summary, cause_in_plain_words(cause->code)),
                    stream);
    ARRAY_EACH (sentence, cause->evidence) {
        print_paragraph("   - ", *sentence, stream);
    }
    print_settings("   ", &cause->settings, stream);
    fputs("   To confirm it on a live pool:\n", stream);
    for (const struct confirmation *each = cause_confirmations(cause->code); each->command;
         each++) {
        fprintf(stream, "     $ %s\n", each->command);
        print_paragraph("         ", each->shows, stream);
    }
}

static const char *stack_sentences(const struct diagnosis *diagnosis)
{
    const char *text = "The causes stack.";
    ARRAY_EACH (step, diagnosis->stack) {
        text = string_format("%s In a run %s %s, to remove %s, %s displaces %s.", text,
                             step == diagnosis->stack.items ? "with" : "that also has",
                             step->change, cause_name(step->removed), cause_name(step->next),
                             counted(step->jobs, "job"));
    }
    return text;
}

static void print_notes(const struct diagnosis *diagnosis, FILE *stream)
{
    for (size_t i = 0; i < diagnosis->notes.count && i < MOST_NOTES_SHOWN; i++) {
        const struct note *note = &diagnosis->notes.items[i];
        fprintf(stream, "\nNote: %s%s%s\n", note->code, note->jobs ? ", " : "",
                note->jobs ? counted(note->jobs, "job") : "");
        print_paragraph("   ", note->summary, stream);
        print_settings("   ", &note->settings, stream);
    }
    if (diagnosis->notes.count > MOST_NOTES_SHOWN) {
        fprintf(stream, "\n--json lists %s more.\n",
                counted(diagnosis->notes.count - MOST_NOTES_SHOWN, "note"));
    }
}

void diagnosis_print(const struct diagnosis *diagnosis, FILE *stream)
{
    print_paragraph("", diagnosis_opening(diagnosis), stream);
    for (size_t i = 0; i < diagnosis->causes.count; i++) {
        print_cause(&diagnosis->causes.items[i], i + 1, stream);
    }
    if (diagnosis->stack.count) {
        fputc('\n', stream);
        print_paragraph("", stack_sentences(diagnosis), stream);
    }
    print_notes(diagnosis, stream);
    caveats_print(&diagnosis->inquiry, stream);
    if (diagnosis->causes.count) {
        fputs("\nAdd a job's id for its own story. `flocksim fix` finds changes that work.\n",
              stream);
    }
}

static json_t *cause_json(const struct cause *cause)
{
    json_t *confirm = json_array();
    for (const struct confirmation *each = cause_confirmations(cause->code); each->command;
         each++) {
        json_array_append_new(confirm,
                              json_pack("{ss ss}", "command", each->command, "shows", each->shows));
    }
    return json_pack("{ss sI so ss so so so}", "code", cause_name(cause->code), "jobs",
                     (json_int_t)cause->jobs, "summary", json_text(cause->summary), "mechanism",
                     cause_in_plain_words(cause->code), "evidence",
                     sentences_json(&cause->evidence), "settings", settings_json(&cause->settings),
                     "confirm", confirm);
}

json_t *diagnosis_json(const struct diagnosis *diagnosis)
{
    json_t *causes = json_array();
    json_t *stack = json_array();
    json_t *notes = json_array();
    ARRAY_EACH (cause, diagnosis->causes) {
        json_array_append_new(causes, cause_json(cause));
    }
    ARRAY_EACH (step, diagnosis->stack) {
        json_array_append_new(stack,
                              json_pack("{ss ss ss sI}", "removed", cause_name(step->removed),
                                        "change", step->change, "uncovers", cause_name(step->next),
                                        "jobs", (json_int_t)step->jobs));
    }
    ARRAY_EACH (note, diagnosis->notes) {
        json_array_append_new(notes, note_json(note));
    }
    return with_caveats(json_pack("{so so so so}", "summary",
                                  json_text(diagnosis_opening(diagnosis)), "causes", causes,
                                  "stack", stack, "notes", notes),
                        &diagnosis->inquiry);
}
