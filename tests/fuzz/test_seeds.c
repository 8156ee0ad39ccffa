/* A seed that is refused at the door leaves the code behind it unfuzzed. */
#include "tests/support/runs.h"

#include <glob.h>

#define FILES FLOCKSIM_SOURCE "/tests/fuzz/files"

/* A dump is named after the flag that takes it. */
static void every_dump_imports(void **state)
{
    (void)state;
    const char *pool = FILES "/dumps/status.long";
    glob_t files;
    assert_int_equal(glob(FILES "/dumps/*", 0, NULL, &files), 0);
    for (char **path = files.gl_pathv; *path; path++) {
        const char *name = strrchr(*path, '/') + 1;
        const char *flag = formatted("--%.*s", (int)strcspn(name, "."), name);
        assert_status(strcmp(flag, "--status") == 0
                          ? FLOCKSIM("import", flag, *path, "-o", "-")
                          : FLOCKSIM("import", "--status", pool, flag, *path, "-o", "-"),
                      0);
    }
    globfree(&files);
}

static void the_other_seeds_load(void **state)
{
    (void)state;
    assert_status(FLOCKSIM("status", FILES "/tiny.yaml"), 0);
    assert_status(FLOCKSIM("status", FILES "/at-work.yaml"), 0);
    assert_status(FLOCKSIM("lesson", FILES "/small.lesson", "--source"), 0);
    assert_status(FLOCKSIM("jobs", FILES "/job.sub", "--config", FILES "/submit-host.config"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dump_imports),
        cmocka_unit_test(the_other_seeds_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
