/* Commands as a user types them, in a folder where `one` and `flocked` lead to the reference dumps.
 */
#pragma once

#include "proto/base/word_list.h"
#include "tests/support/testing.h"

#include <unistd.h>

#define ONE_A "one/submit.a.example/"
#define ONE_B "one/submit.b.example/"
#define FLOCKED_A "flocked/submit.a.example/"
#define FLOCKED_B "flocked/submit.b.example/"

static inline int link_dumps(void **state)
{
    (void)state;
    const char *dumps = FLOCKSIM_SOURCE "/tests/reference/dumps";
    return symlink(formatted("%s/one-pool", dumps), formatted("%s/one", scratch_folder())) ||
           symlink(formatted("%s/flocked", dumps), formatted("%s/flocked", scratch_folder()));
}

static inline struct outcome typed(const char *line)
{
    word_list words = {0};
    word_list_split(&words, line);
    ARRAY_PUSH(words, NULL);
    struct outcome outcome = flocksim_wait(flocksim_start(words.items));
    ARRAY_FREE(words);
    return outcome;
}

static inline const char *printed(const char *line)
{
    struct outcome outcome = typed(line);
    assert_status(outcome, 0);
    return outcome.output;
}

/* Writes mine.yaml, and returns its text. */
static inline const char *imported(const char *flags)
{
    printed(formatted("import %s -o mine.yaml", flags));
    return read_file("mine.yaml");
}

static inline void assert_refused(const char *flags, const char *message)
{
    scratch_write("mine.yaml", "as it was");
    struct outcome outcome = typed(formatted("import %s -o mine.yaml", flags));
    assert_status(outcome, 2);
    assert_contains(outcome.errors, message);
    assert_string_equal(read_file("mine.yaml"), "as it was");
}

static inline const char *replaced(const char *text, const char *old, const char *new)
{
    struct text out = {0};
    for (const char *found = NULL; (found = strstr(text, old)); text = found + strlen(old)) {
        text_append_bytes(&out, text, (size_t)(found - text));
        text_append(&out, new);
    }
    const char *whole = formatted("%s%s", text_string(&out), text);
    text_free(&out);
    return whole;
}

/* A partitionable slot's ad in the pool of cm.x.org. A line of `more` replaces one of its own. */
static inline const char *slot_ad(const char *name, const char *more)
{
    return formatted("MyType = \"Machine\"\nName = \"%s\"\nCpus = 8\nMemory = 8192\nMips = 100\n"
                     "PartitionableSlot = true\nCOLLECTOR_HOST_STRING = \"cm.x.org\"\n%s\n",
                     name, more);
}

/* An idle job's ad, likewise. */
static inline const char *job_ad(int cluster, int proc, const char *more)
{
    return formatted("ClusterId = %d\nProcId = %d\nGlobalJobId = \"ap.x.org#%d.%d#1\"\n"
                     "Owner = \"ana\"\nJobStatus = 1\nQDate = 1700000000\n%s\n",
                     cluster, proc, cluster, proc, more);
}
