#include "sim/packaging/describe.h"

#include <assert.h>

void print_template(const char *name, const struct insertion *insertions)
{
    const struct shipped_scenario *file = TEMPLATES;
    while (strcmp(file->name, name) != 0) {
        file++;
    }
    const char *rest = file->text;
    for (; insertions->marker; insertions++) {
        const char *marker = strstr(rest, insertions->marker);
        assert(marker);
        fwrite(rest, 1, (size_t)(marker - rest), stdout);
        insertions->print();
        rest = marker + strlen(insertions->marker);
    }
    fputs(rest, stdout);
}
