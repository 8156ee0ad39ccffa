#include "sim/report/csv.h"

#include "proto/base/memory.h"
#include "proto/base/text.h"

#include <string.h>

/* Some spreadsheets trim a cell first, and some take the full-width signs too. */
static bool starts_like_formula(const char *text)
{
    static const char *const SIGNS[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (strncmp(text, SIGNS[i], strlen(SIGNS[i])) == 0) {
            return true;
        }
    }
    return false;
}

void csv_write_text(const char *text, FILE *stream)
{
    struct text printable = {0};
    text_append_printable(&printable, text);
    const char *cell = text_string(&printable);
    const char *quote = strpbrk(cell, ",;\" ") ? "\"" : "";
    fputs(quote, stream);
    for (const char *byte = cell; *byte; byte++) {
        /* A spreadsheet that splits at semicolons would start a cell after one, quotes or not. */
        if ((byte == cell || byte[-1] == ';') && starts_like_formula(byte)) {
            fputc('\'', stream);
        }
        if (*byte == '"') {
            fputc('"', stream);
        }
        fputc(*byte, stream);
    }
    fputs(quote, stream);
    text_free(&printable);
}
