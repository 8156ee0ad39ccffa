/* Colour, for the few words that a reader looks for first. The words must say it all without. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum colour {
    COLOUR_HEADING,
    COLOUR_GOOD,
    COLOUR_DOUBTFUL,
    COLOUR_BAD,
};

/* Whether the stream is a terminal that knows escape sequences. */
bool is_capable_terminal(FILE *stream);

/* `widest`, or less if the stream is a narrower terminal. Never so little that text cannot wrap. */
size_t columns_for_text(FILE *stream, size_t widest);

/* `text` as it should be printed on `stream`: in colour only on such a terminal, and never if
 * NO_COLOR is set and not empty. Make users' text printable first. Lasts as long as `text`. */
const char *coloured(FILE *stream, enum colour colour, const char *text);
