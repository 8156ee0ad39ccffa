/* A configuration file: read for every daemon, expanded, and checked. */
#include "sim/check/check.h"
#include "tests/fuzz/harness.h"

void fuzz_one(const char *text, const char *path)
{
    (void)text;
    word_list configs = {&path, 1, 1};
    finding_list findings = {0};
    struct warnings gaps = {0};
    struct error error = {0};
    if (!check_files(&configs, &(word_list){0}, &findings, &gaps, &error)) {
        fuzz_check_refusal(&error);
    }
    warnings_free(&gaps);
    ARRAY_FREE(findings);
}
