#include "sim/diagnosis/telling.h"

#include "sim/report/colour.h"
#include "sim/report/json.h"
#include "sim/report/phrases.h"

enum {
    LINE_WIDTH = 96
};

/* A word that is longer than a line stays whole. */
void print_paragraph(const char *lead, const char *text, FILE *stream)
{
    int indent = (int)strlen(lead);
    size_t room = columns_for_text(stream, LINE_WIDTH) - (size_t)indent;
    const char *rest = printable(text);
    fputs(lead, stream);
    while (strlen(rest) > room) {
        const char *end = memrchr(rest, ' ', room + 1);
        end = end ? end : strchr(rest, ' ');
        if (!end) {
            break;
        }
        fprintf(stream, "%.*s\n%*s", (int)(end - rest), rest, indent, "");
        rest = end + 1;
    }
    fprintf(stream, "%s\n", rest);
}

void print_settings(const char *indent, const setting_list *settings, FILE *stream)
{
    ARRAY_EACH (setting, *settings) {
        const char *value =
            setting->value[0]
                ? string_format("%s %s", setting->adds_clause ? "adds" : "=", setting->value)
                : "is not set";
        print_paragraph(string_format("%sSetting: ", indent),
                        string_format("%s %s (%s%s%s)", setting->name, value,
                                      origin_phrase(setting->origin), setting->host ? ", on " : "",
                                      setting->host ? setting->host : ""),
                        stream);
    }
}

json_t *settings_json(const setting_list *settings)
{
    json_t *list = json_array();
    ARRAY_EACH (setting, *settings) {
        json_array_append_new(
            list, json_pack("{so so so so}", "name", json_text(setting->name),
                            setting->adds_clause ? "adds" : "value", json_text(setting->value),
                            "host", setting->host ? json_text(setting->host) : json_null(),
                            "origin", json_text(origin_phrase(setting->origin))));
    }
    return list;
}

json_t *sentences_json(const word_list *sentences)
{
    json_t *list = json_array();
    ARRAY_EACH (sentence, *sentences) {
        json_array_append_new(list, json_text(*sentence));
    }
    return list;
}

json_t *note_json(const struct note *note)
{
    return json_pack("{ss sI so so}", "code", note->code, "jobs", (json_int_t)note->jobs, "summary",
                     json_text(note->summary), "settings", settings_json(&note->settings));
}
