/* The report: what was found, assumed and ignored. */
#include "sim/input/import/survey.h"

#include "sim/input/import/yaml_text.h"
#include "sim/report/phrases.h"

enum {
    MOST_NAMES_LISTED = 6
};

struct note {
    enum note_kind kind;
    const char *lead; /* A whole sentence, a noun to count, or what goes before the names. */
    const char *rest; /* NULL for a whole sentence. */
    size_t count;
    struct word_map names;
};

static struct note *note_for(struct survey *survey, enum note_kind kind, const char *lead,
                             const char *rest)
{
    lead = string_intern(lead);
    rest = rest ? string_intern(rest) : NULL;
    ARRAY_EACH (known, survey->notes) {
        if (known->kind == kind && known->lead == lead && known->rest == rest) {
            return known;
        }
    }
    ARRAY_PUSH(survey->notes, (struct note){.kind = kind, .lead = lead, .rest = rest});
    return &ARRAY_LAST(survey->notes);
}

void note(struct survey *survey, enum note_kind kind, const char *format, ...)
{
    struct text sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&sentence, format, arguments);
    va_end(arguments);
    note_for(survey, kind, text_string(&sentence), NULL);
    text_free(&sentence);
}

void note_count(struct survey *survey, enum note_kind kind, const char *noun, const char *rest)
{
    note_for(survey, kind, noun, rest)->count++;
}

void note_name(struct survey *survey, enum note_kind kind, const char *lead, const char *name,
               const char *rest)
{
    word_map_entry(&note_for(survey, kind, lead, rest)->names, name);
}

static void append_names(const struct word_map *map, struct text *out)
{
    word_list names = {0};
    ARRAY_EACH (entry, map->entries) {
        ARRAY_PUSH(names, entry->word);
    }
    ARRAY_SORT(names, compare_words_naturally);
    size_t listed = names.count > MOST_NAMES_LISTED ? MOST_NAMES_LISTED - 1 : names.count;
    for (size_t i = 0; i < listed; i++) {
        text_format(out, "%s%s", !i ? "" : i + 1 == names.count ? " and " : ", ", names.items[i]);
    }
    if (listed < names.count) {
        text_format(out, " and %zu more", names.count - listed);
    }
    ARRAY_FREE(names);
}

void notes_list(const struct survey *survey, enum note_kind kind, word_list *sentences)
{
    ARRAY_EACH (each, survey->notes) {
        if (each->kind != kind) {
            continue;
        }
        struct text sentence = {0};
        if (each->count) {
            text_format(&sentence, "%s ", counted(each->count, each->lead));
        } else {
            text_append(&sentence, each->lead);
            append_names(&each->names, &sentence);
        }
        text_append(&sentence, each->rest ? each->rest : "");
        ARRAY_PUSH(*sentences, one_line(text_string(&sentence)));
        text_free(&sentence);
    }
}

void notes_free(struct survey *survey)
{
    ARRAY_EACH (each, survey->notes) {
        word_map_free(&each->names);
    }
    ARRAY_FREE(survey->notes);
}
