#include "sim/report/table.h"

#include "proto/base/memory.h"

#include <libsmartcols/libsmartcols.h>
#include <string.h>

struct table {
    struct libscols_table *columns;
    struct libscols_line *row;
    size_t cell_count;
    bool has_headings;
};

struct table *table_create(void)
{
    struct table *table = memory_allocate(1, sizeof *table);
    table->columns = scols_new_table();
    if (!table->columns) {
        memory_exhausted();
    }
    scols_table_set_termforce(table->columns, SCOLS_TERMFORCE_NEVER);
    scols_table_set_column_separator(table->columns, "  ");
    scols_table_enable_noencoding(table->columns, true);
    return table;
}

void table_add_column(struct table *table, const char *heading, enum alignment alignment)
{
    struct text printable = {0};
    text_append_printable(&printable, heading);
    if (!scols_table_new_column(table->columns, text_string(&printable), 0,
                                alignment == ALIGN_RIGHT ? SCOLS_FL_RIGHT : 0)) {
        memory_exhausted();
    }
    table->has_headings |= heading[0] != '\0';
    text_free(&printable);
}

void table_add_cell(struct table *table, const char *format, ...)
{
    struct text raw = {0};
    struct text printable = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&raw, format, arguments);
    va_end(arguments);
    text_append_printable(&printable, text_string(&raw));

    size_t column = table->cell_count++ % scols_table_get_ncols(table->columns);
    if (column == 0) {
        table->row = scols_table_new_line(table->columns, NULL);
    }
    if (!table->row || scols_line_set_data(table->row, column, text_string(&printable)) != 0) {
        memory_exhausted();
    }
    text_free(&raw);
    text_free(&printable);
}

void table_print(struct table *table, FILE *stream)
{
    char *lines = NULL;
    scols_table_enable_noheadings(table->columns, !table->has_headings);
    if (scols_print_table_to_string(table->columns, &lines) != 0) {
        memory_exhausted();
    }
    for (char *rest = lines, *line = NULL; (line = strsep(&rest, "\n"));) {
        int length = (int)strlen(line);
        while (length && line[length - 1] == ' ') {
            length--;
        }
        if (length) {
            fprintf(stream, "  %.*s\n", length, line);
        }
    }
    free(lines);
    scols_unref_table(table->columns);
    free(table);
}
