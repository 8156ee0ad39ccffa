#include "sim/report/colour.h"

#include "proto/base/name.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

bool is_capable_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return terminal && *terminal && strcmp(terminal, "dumb") != 0 && isatty(fileno(stream));
}

size_t columns_for_text(FILE *stream, size_t widest)
{
    enum {
        NARROWEST = 60
    };
    struct winsize size = {0};
    bool is_known = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST;
    return is_known && size.ws_col <= widest ? (size_t)size.ws_col - 1 : widest;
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
