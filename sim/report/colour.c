#include "sim/report/colour.h"

#include "proto/base/name.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_capable_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return terminal && *terminal && strcmp(terminal, "dumb") != 0 && isatty(fileno(stream));
}

const char *coloured(FILE *stream, enum colour colour, const char *text)
{
    static const char *const CODES[] = {
        [COLOUR_HEADING] = "1",
        [COLOUR_GOOD] = "1;32",
        [COLOUR_DOUBTFUL] = "1;33",
        [COLOUR_BAD] = "1;31",
    };
    const char *refusal = getenv("NO_COLOR");
    if ((refusal && *refusal) || !is_capable_terminal(stream)) {
        return text;
    }
    return string_format("\033[%sm%s\033[0m", CODES[colour], text);
}
