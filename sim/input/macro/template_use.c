#include "sim/input/macro/template_use.h"

#include "sim/input/macro/expansion.h"
#include "sim/input/macro/reading.h"

const char *template_use_fill(struct template_use *use, const char *pattern)
{
    struct text filled = {0};
    use->failed =
        use->failed || !fill_arguments(pattern, use->arguments, use->where, &filled, use->error);
    const char *result = span_intern(span_trim(span_of(text_string(&filled))));
    text_free(&filled);
    return result;
}

void template_use_set(struct template_use *use, const char *knob, const char *value)
{
    if (use->failed) {
        return;
    }
    if (!is_macro_name(knob)) {
        error_set(use->error, use->where, "template %s would set '%s', which is no name for a knob",
                  use->title, knob);
        error_set_remedy(use->error, "Check the order of its arguments.");
        use->failed = true;
        return;
    }
    struct reading reading = {.reader = use->reader, .error = use->error, .template = use->title};
    use->failed = !reading_store(&reading, knob, value, use->where, false);
}

size_t template_use_argument_count(const struct template_use *use)
{
    return count_items(use->arguments, ",");
}
