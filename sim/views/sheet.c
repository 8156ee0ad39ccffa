#include "sim/views/sheet.h"

#include "sim/report/phrases.h"

void sheet_add(struct sheet *sheet, const char *format, ...)
{
    struct text raw = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&raw, format, arguments);
    va_end(arguments);
    struct text safe = {0};
    text_append_printable(&safe, text_string(&raw));
    ARRAY_PUSH(sheet->cells, arena_copy_string(&sheet->storage, text_string(&safe)));
    text_free(&raw);
    text_free(&safe);
}

static int wider(int width, const char *cell)
{
    return (int)strlen(cell) > width ? (int)strlen(cell) : width;
}

static void print_row(const struct sheet *sheet, const char *const *cells, const int *widths,
                      FILE *stream)
{
    const char *separator = sheet->separator ? sheet->separator : " ";
    for (size_t i = 0; sheet->columns[i].heading; i++) {
        fprintf(stream, "%s%-*s", i && !sheet->columns[i].is_joined ? separator : "", widths[i],
                cells[i]);
    }
    fputc('\n', stream);
}

void sheet_print(struct sheet *sheet, const char *after_headings, FILE *stream)
{
    size_t count = 0;
    while (sheet->columns[count].heading) {
        count++;
    }
    int *widths = arena_allocate(&sheet->storage, count, sizeof *widths);
    const char **headings = arena_allocate(&sheet->storage, count, sizeof *headings);
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &sheet->columns[i];
        headings[i] = printable(column->heading);
        widths[i] = column->grows ? wider(column->width, headings[i]) : column->width;
        for (size_t cell = i; column->grows && cell < sheet->cells.count; cell += count) {
            widths[i] = wider(widths[i], sheet->cells.items[cell]);
        }
    }
    print_row(sheet, headings, widths, stream);
    fputs(after_headings, stream);
    for (size_t cell = 0; cell < sheet->cells.count; cell += count) {
        print_row(sheet, sheet->cells.items + cell, widths, stream);
    }
    ARRAY_FREE(sheet->cells);
    arena_free(&sheet->storage);
}
