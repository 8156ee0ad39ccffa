#include "nodes/node/lean_ads.h"

#include <fnmatch.h>

static const char *const LEFT_OUT[] = {
    "MyCurrentTime", "ClockDay", "ClockMin",         "LastHeardFrom",         "TotalJob*Time",
    "TotalSlots",    "Child*",   "ExpectedMachine*", "TotalMachineDraining*", "LastDrain*",
};

static bool is_left_out(const struct name *name)
{
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++) {
        if (fnmatch(LEFT_OUT[i], name->text, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

/* random() counts too: a startd that makes fewer ads would draw fewer numbers. */
bool needs_whole_ads(const struct expression *expression)
{
    if (!expression) {
        return false;
    }
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        if (is_left_out(references[i].name)) {
            return true;
        }
    }
    return expression_is_opaque(expression);
}
