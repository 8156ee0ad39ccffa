/* A link's `bandwidth`: a size a second, or bits as network people write them. */
#include "sim/input/scenario/loader.h"

#include <strings.h>

enum {
    BYTES_PER_KIB = 1024,
    BITS_PER_BYTE = 8,
};
static const double MOST_BYTES_PER_SECOND = 1e15;
static const char ADVICE[] = "Write a size a second, such as 100MB/s, or bits, such as 1Gbit/s.";

/* 0 if the text is not a rate in bits. Those count in powers of 1000. */
static double bits_per_second(const char *text)
{
    static const char PREFIXES[] = "kKmMgGtT";
    char *unit = NULL;
    double bits = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(PREFIXES, *unit) : NULL;
    if (!prefix || (strcasecmp(unit + 1, "bit/s") != 0 && strcasecmp(unit + 1, "bps") != 0) ||
        strcmp(unit + 1, "Bps") == 0) {
        return 0;
    }
    for (const char *step = PREFIXES; step <= prefix; step += 2) {
        bits *= 1000;
    }
    return bits;
}

bool bandwidth_read(struct loader *loader, const struct field *field, int64_t *bytes_per_second)
{
    const char *text = NULL;
    if (!field_text(field, &text, loader->error)) {
        return false;
    }
    struct location where = field->value->where;
    double bytes = bits_per_second(text) / BITS_PER_BYTE;
    const char *slash = strrchr(text, '/');
    if (bytes == 0 && slash && strcasecmp(slash + 1 + strspn(slash + 1, " "), "s") == 0) {
        int64_t size_kib = 0;
        const char *size = name_intern_bytes(text, (size_t)(slash - text))->text;
        if (!size_parse(size, where, &size_kib, loader->error)) {
            error_set_remedy(loader->error, "%s", ADVICE);
            return false;
        }
        bytes = (double)size_kib * BYTES_PER_KIB;
        if (strstr(text, "Mb/") || strstr(text, "Gb/")) {
            loader_warn(loader, where, "For bits, write Mbit/s or Gbit/s.",
                        "%.80s is read as bytes a second", text);
        }
    }
    if (!(bytes >= 1 && bytes <= MOST_BYTES_PER_SECOND)) {
        return REFUSE(loader->error, where, ADVICE, "\"%.80s\" is not a bandwidth", text);
    }
    *bytes_per_second = (int64_t)bytes;
    return true;
}
