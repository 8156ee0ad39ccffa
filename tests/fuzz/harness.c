/* libFuzzer's entry points. */
#include "tests/fuzz/harness.h"

#include "proto/base/name.h"
#include "tests/fuzz/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

void fuzz_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct text raw = {0};
    text_format_list(&raw, format, arguments);
    va_end(arguments);
    struct text shown = {0};
    text_append_printable_lines(&shown, text_string(&raw));
    fprintf(stderr, "finding: %s\n", text_string(&shown));
    abort();
}

void fuzz_check_refusal(const struct error *error)
{
    if (!error->message[0] || error->internal) {
        fuzz_fail("a refusal that is empty or internal: \"%s\"", error->message);
    }
}

/* Each target has a folder of its own, so that two can run at once. */
static const char *own_folder(void)
{
    static const char *folder;
    if (!folder) {
        folder = string_format("%s/%s/files", FUZZ_WORK_FOLDER, program_invocation_short_name);
    }
    return folder;
}

static void save(const char *path, const uint8_t *bytes, size_t length)
{
    static int descriptor = -1;
    if (descriptor < 0) {
        descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    }
    if (pwrite(descriptor, bytes, length, 0) != (ssize_t)length ||
        ftruncate(descriptor, (off_t)length) != 0) {
        fuzz_fail("cannot write %s: %s", path, strerror(errno));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *path = string_format("%s/input", own_folder());
    save(path, bytes, length);
    /* With no room to spare, so that a read past the end is seen. */
    char *text = strndup((const char *)bytes, length);
    if (!text) {
        memory_exhausted();
    }
    confine_to(own_folder());
    fuzz_one(text, path);
    confine_to(NULL);
    free(text);
    return 0;
}
