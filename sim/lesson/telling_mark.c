#include "sim/lesson/telling.h"

#include "sim/diagnosis/telling.h"
#include "sim/report/colour.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"

#include <inttypes.h>

static bool was_played(const struct mark *mark)
{
    return mark->grade == GRADE_PASSED || mark->grade == GRADE_FAILED;
}

static const char *miss_phrase(const struct mark *mark, const struct marker *marker, size_t goal)
{
    const struct goal_result *result = &mark->goals[goal];
    return string_format("%s Missed in %zu of %s. Seed %" PRIu64 ": %s",
                         joined_lines(marker->exercise->goals.items[goal].says.text),
                         marker->starts.count - result->seeds_met,
                         counted(marker->starts.count, "run"), result->seed,
                         joined_lines(result->shortfall));
}

/* Why it did not pass, a sentence or two for each reason. */
static word_list reasons(const struct mark *mark, const struct marker *marker)
{
    word_list found = {0};
    ARRAY_EACH (breach, mark->breaches) {
        ARRAY_PUSH(found, *breach);
    }
    for (size_t i = 0; mark->grade == GRADE_FAILED && i < marker->exercise->goals.count; i++) {
        if (mark->goals[i].shortfall) {
            ARRAY_PUSH(found, string_format("Goal: %s", miss_phrase(mark, marker, i)));
        }
    }
    if (mark->grade == GRADE_UNREADABLE) {
        ARRAY_PUSH(found, string_intern(mark->error.message));
    }
    return found;
}

void print_mark(const struct mark *mark, const struct marker *marker, FILE *stream)
{
    static const char *const SEQUELS[] = {
        [GRADE_PASSED] = "It meets every goal in every run.",
        [GRADE_FAILED] = "It misses a goal.",
        [GRADE_REFUSED] = "It solves another problem than the one that was set.",
        [GRADE_UNREADABLE] = "It could not be played.",
    };
    fprintf(stream, "%s: %s. %s\n", printable(mark->answer),
            coloured(stream, mark->grade == GRADE_PASSED ? COLOUR_GOOD : COLOUR_BAD,
                     grade_name(mark->grade)),
            SEQUELS[mark->grade]);
    ARRAY_EACH (breach, mark->breaches) {
        print_paragraph("  - ", *breach, stream);
    }
    const claim_list *goals = &marker->exercise->goals;
    for (size_t i = 0; was_played(mark) && i < goals->count; i++) {
        if (mark->goals[i].shortfall) {
            print_paragraph("  no   ", miss_phrase(mark, marker, i), stream);
        } else {
            print_paragraph("  yes  ", joined_lines(goals->items[i].says.text), stream);
        }
    }
}

void print_class(const struct mark *marks, size_t count, const struct marker *marker, FILE *stream)
{
    struct table *table = table_create();
    table_add_column(table, "Answer", ALIGN_LEFT);
    table_add_column(table, "Mark", ALIGN_LEFT);
    table_add_column(table, "First reason", ALIGN_LEFT);
    size_t passed = 0;
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        word_list found = reasons(mark, marker);
        table_add_cell(table, "%s", mark->answer);
        table_add_cell(table, "%s", grade_name(mark->grade));
        table_add_cell(table, "%s", found.count ? found.items[0] : "");
        ARRAY_FREE(found);
        passed += mark->grade == GRADE_PASSED;
    }
    table_print(table, stream);
    fprintf(stream, "\n%zu of %s passed.\n", passed, counted(count, "answer"));
}

json_t *mark_json(const struct mark *mark, const struct marker *marker)
{
    json_t *goals = json_array();
    for (size_t i = 0; was_played(mark) && i < marker->exercise->goals.count; i++) {
        json_array_append_new(goals,
                              json_pack("{so sb sI}", "say",
                                        json_text(marker->exercise->goals.items[i].says.text),
                                        "met", !mark->goals[i].shortfall, "seeds_met",
                                        (json_int_t)mark->goals[i].seeds_met));
    }
    json_t *sentences = json_array();
    word_list found = reasons(mark, marker);
    ARRAY_EACH (reason, found) {
        json_array_append_new(sentences, json_text(*reason));
    }
    ARRAY_FREE(found);
    return json_pack("{so sb ss so so}", "file", json_text(mark->answer), "passed",
                     mark->grade == GRADE_PASSED, "mark", grade_name(mark->grade), "goals", goals,
                     "reasons", sentences);
}
