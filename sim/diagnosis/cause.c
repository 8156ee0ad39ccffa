#include "sim/diagnosis/cause.h"

#include "proto/base/name.h"

enum {
    MOST_SETTINGS = 4
};

void settings_add(setting_list *settings, struct setting_behind setting)
{
    ARRAY_EACH (listed, *settings) {
        if (strcmp(listed->name, setting.name) == 0 && listed->origin.kind == setting.origin.kind &&
            listed->origin.where.file == setting.origin.where.file &&
            listed->origin.where.line == setting.origin.where.line) {
            return;
        }
    }
    if (settings->count < MOST_SETTINGS) {
        ARRAY_PUSH(*settings, setting);
    }
}

const char *origin_phrase(struct origin origin)
{
    if (origin.kind != ORIGIN_FILE) {
        return origin.kind == ORIGIN_FACT ? "detected on the host" : "HTCondor default";
    }
    struct text place = {0};
    location_format((struct location){origin.where.file, origin.where.line, 0}, &place);
    const char *phrase = string_intern(text_string(&place));
    text_free(&place);
    return phrase;
}

void cause_add_batch(struct cause *cause, size_t batch)
{
    for (size_t i = cause->batches.count; i-- > 0;) {
        if (cause->batches.items[i] == batch) {
            return;
        }
    }
    ARRAY_PUSH(cause->batches, batch);
}

void cause_free(struct cause *cause)
{
    ARRAY_FREE(cause->evidence);
    ARRAY_FREE(cause->settings);
    ARRAY_FREE(cause->batches);
}
