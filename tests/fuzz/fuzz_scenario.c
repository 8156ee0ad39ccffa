/* A scenario: loaded and checked, which starts its daemons and so parses their knobs too. */
#include "sim/check/check.h"
#include "tests/fuzz/harness.h"

void fuzz_one(const char *text, const char *path)
{
    (void)text;
    finding_list findings = {0};
    struct error error = {0};
    if (!check_scenario(path, &(struct scenario_overrides){0}, &findings, &error)) {
        fuzz_check_refusal(&error);
    }
    ARRAY_FREE(findings);
}
