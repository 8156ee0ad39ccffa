#include "sim/input/submit/template.h"

#include "proto/base/word_list.h"

#include <strings.h>

static const struct {
    const char *name;
    const char *statements;
} STRICTNESS[] = {
    {"false", "SubmitFailEmptyMatches = false"},
    {"true", "SubmitFailEmptyMatches = true"},
    {"harsh", "SubmitFailEmptyMatches = true"},
};

static bool is_offered(const struct config *config, const char *name)
{
    struct text listed = {0};
    struct error ignored;
    word_list names = {0};
    if (config_value(config, "SUBMIT", "SUBMIT_TEMPLATE_NAMES", &listed, &ignored)) {
        word_list_split(&names, text_string(&listed));
    }
    bool offered = word_list_contains(&names, name);
    ARRAY_FREE(names);
    text_free(&listed);
    return offered;
}

/* References to knobs are filled in at once; the rest are the submit description's own macros. */
static const char *fill_in_knobs(const struct config *config, const char *text)
{
    struct text filled = {0};
    for (const char *next = NULL; (next = strstr(text, "$("));) {
        const char *name = next + strlen("$(");
        size_t length = strcspn(name, ":()");
        const char *end = name + length + strcspn(name + length, "()");
        const char *knob = name_intern_bytes(name, length)->text;
        const char *raw = *end == ')' ? config_raw_value(config, "SUBMIT", knob) : NULL;
        bool is_knob = raw && *raw && (next == text || next[-1] != '$');
        text_append_bytes(&filled, text, (size_t)(next - text));
        struct error ignored;
        if (is_knob && config_value(config, "SUBMIT", knob, &filled, &ignored)) {
            text = end + 1;
        } else {
            text_append(&filled, "$(");
            text = name;
        }
    }
    text_append(&filled, text);
    const char *result = string_intern(text_string(&filled));
    text_free(&filled);
    return result;
}

static const char *configured_template(const struct config *config, const char *name)
{
    const char *raw = config_raw_value(config, "SUBMIT", string_format("SUBMIT_TEMPLATE_%s", name));
    return raw && is_offered(config, name) ? fill_in_knobs(config, raw) : NULL;
}

const char *submit_template(const struct config *config, const char *category, const char *name)
{
    if (strcasecmp(category, "template") == 0) {
        return name ? configured_template(config, name) : "";
    }
    for (size_t i = 0; strcasecmp(category, "strict") == 0 && i < COUNT_OF(STRICTNESS); i++) {
        if (!name || strcasecmp(name, STRICTNESS[i].name) == 0) {
            return STRICTNESS[i].statements;
        }
    }
    return NULL;
}
