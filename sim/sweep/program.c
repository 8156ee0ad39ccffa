#include "sim/sweep/program.h"

#include "proto/base/name.h"
#include "proto/base/random.h"
#include "proto/base/word_list.h"
#include "sim/input/file/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>

enum {
    CHUNK_WORDS = 8192
};

static int note_loader(struct dl_phdr_info *object, size_t size, void *loader)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_INTERP) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives it as a number. */
            const char *path = (const char *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
            *(const char **)loader = basename(path);
        }
    }
    return 1; /* The program comes first, and the rest are of no interest. */
}

const char *program_loader(void)
{
    const char *loader = NULL;
    dl_iterate_phdr(note_loader, &loader);
    return loader;
}

/* When the loader was run as a command, the kernel takes that for the program. */
static const char *program_path(void)
{
    return program_loader() && !getauxval(AT_BASE) ? program_invocation_name : "/proc/self/exe";
}

static bool fail_to_read(const char *path, struct error *error)
{
    error_set_internal(error, "cannot read %s, a part of this program: %s", path, strerror(errno));
    return false;
}

const char *program_checksum(struct error *error)
{
    FILE *stream = fopen(program_path(), "rbe");
    uint64_t checksum = 0;
    uint64_t words[CHUNK_WORDS];
    for (size_t count = 0; stream && (count = fread(words, sizeof *words, CHUNK_WORDS, stream));) {
        for (size_t i = 0; i < count; i++) {
            checksum = random_derive(checksum, "", words[i]);
        }
    }
    bool is_read = (stream && !ferror(stream)) || fail_to_read(program_path(), error);
    if (stream) {
        fclose(stream);
    }
    return is_read ? string_format("%016" PRIx64, checksum) : NULL;
}

static bool copy_file(const char *from, const char *to, struct error *error)
{
    FILE *source = fopen(from, "rbe");
    if (!source) {
        return fail_to_read(from, error);
    }
    struct output_file *copy = output_file_open(to, error);
    char chunk[BUFSIZ];
    for (size_t length = 0; copy && (length = fread(chunk, 1, sizeof chunk, source));) {
        fwrite(chunk, 1, length, output_file_stream(copy));
    }
    bool is_read = copy && (!ferror(source) || fail_to_read(from, error));
    fclose(source);
    if (!is_read) {
        output_file_discard(copy);
        return false;
    }
    return output_file_commit(copy, error);
}

static int note_library(struct dl_phdr_info *object, size_t size, void *paths)
{
    (void)size;
    if (strchr(object->dlpi_name, '/')) { /* The program and the kernel's part have no path. */
        ARRAY_PUSH(*(word_list *)paths, object->dlpi_name);
    }
    return 0;
}

bool program_copy(const char *folder, struct error *error)
{
    word_list libraries = {0};
    dl_iterate_phdr(note_library, &libraries);
    bool copied = copy_file(program_path(), string_format("%s/" PROGRAM_NAME, folder), error);
    ARRAY_EACH (library, libraries) {
        copied = copied &&
                 copy_file(*library, string_format("%s/%s", folder, basename(*library)), error);
    }
    ARRAY_FREE(libraries);
    return copied;
}
