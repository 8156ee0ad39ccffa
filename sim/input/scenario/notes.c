/* `assumed` and `htcondor_version`. They change no behaviour, but `why` and `fix` speak of them. */
#include "sim/input/scenario/loader.h"

enum {
    MOST_VERSION_DIGITS = 4
};
static const char DIGITS[] = "0123456789";

static bool read_assumed(struct loader *loader)
{
    struct item single;
    const struct item *assumed = NULL;
    if (!field_list_or_one(top_field(loader, "assumed"), &single, &assumed, loader->error)) {
        return false;
    }
    ARRAY_EACH (assumption, assumed->fields) {
        const char *text = NULL;
        if (!field_text(assumption, &text, loader->error)) {
            return false;
        }
        ARRAY_PUSH(loader->scenario->assumed, text);
    }
    return true;
}

/* Takes the first number in the text, so that all of what condor_version prints will do. */
static struct htcondor_version version_in(const char *text)
{
    struct htcondor_version version = {.parts = {-1, -1, -1}};
    const char *start = text + strcspn(text, DIGITS);
    const char *next = start;
    for (size_t i = 0; i < COUNT_OF(version.parts); i++) {
        size_t length = strspn(next, DIGITS);
        if (!length || length > MOST_VERSION_DIGITS) {
            break;
        }
        version.parts[i] = (int)strtol(next, NULL, 10);
        version.text = name_intern_bytes(start, (size_t)(next + length - start))->text;
        next += length + (next[length] == '.');
    }
    return version;
}

static bool read_version(struct loader *loader)
{
    const struct field *field = top_field(loader, "htcondor_version");
    const char *text = NULL;
    if (!field || !field_text(field, &text, loader->error)) {
        return !field;
    }
    loader->scenario->version = version_in(text);
    if (!loader->scenario->version.text) {
        loader_warn(loader, field->value->where, "Give what condor_version prints, such as 23.0.4.",
                    "\"%.80s\" is not a version of HTCondor, so it is ignored", text);
    }
    return true;
}

bool notes_load(struct loader *loader)
{
    return read_assumed(loader) && read_version(loader);
}
