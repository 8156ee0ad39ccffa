/* What gets into a file by pasting, by a word processor, or from a template never filled in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pasted_thing {
    const char *noun;   /* Such as "curly quotes". */
    const char *remedy; /* Names the thing too, so that it can follow any message. */
};

enum pasted_certainty {
    /* The text was accepted, so only what can hardly have been meant counts. Inside straight double
     * quotes, that is a template's marks and bytes that are not UTF-8. */
    PASTED_SURELY,
    /* The text was refused, so anything of the kind is the likely cause. */
    PASTED_PERHAPS,
};

/* NULL if there is no such thing in the first `length` bytes of `text`. */
const struct pasted_thing *pasted_thing_in(const char *text, size_t length,
                                           enum pasted_certainty certainty);

/* Whether the line starts like a shell's prompt: `$ `, `ana@cm:~$ `, `[ana@cm ~]# `, `PS C:\> `. It
 * ends at a line feed or a NUL. */
bool starts_with_prompt(const char *line);
