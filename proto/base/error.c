#include "proto/base/error.h"

#include "proto/base/hash.h"

#include <stdio.h>

struct given_warning {
    UT_hash_handle hh;
    char key[];
};

PRINTF_LIKE(3, 0)
static void set_message(struct error *error, struct location where, const char *format,
                        va_list arguments)
{
    struct error fresh = {.where = where}; /* An argument may point into the old message. */
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
}

void error_set(struct error *error, struct location where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, where, format, arguments);
    va_end(arguments);
}

void error_set_internal(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(error, NOWHERE, format, arguments);
    va_end(arguments);
    error->internal = true;
}

void error_set_remedy(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->remedy, sizeof error->remedy, format, arguments);
    va_end(arguments);
}

void error_prefix(struct error *error, const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    text_append(&message, error->message);
    snprintf(error->message, sizeof error->message, "%s", text_string(&message));
    text_free(&message);
}

void location_format(struct location where, struct text *out)
{
    text_append_printable(out, where.file ? where.file : "flocksim");
    if (where.file && where.line) {
        text_format(out, ":%d", where.line);
        if (where.column) {
            text_format(out, ":%d", where.column);
        }
    }
}

void error_format(const struct error *error, const char *severity, struct text *out)
{
    location_format(error->where, out);
    text_format(out, ": %s: ", severity);
    text_append_printable(out, error->message);
    if (error->remedy[0]) {
        text_append(out, "\n  ");
        text_append_printable(out, error->remedy);
    }
    text_append_character(out, '\n');
}

void warnings_add(struct warnings *warnings, const struct error *warning)
{
    if (!warnings) {
        return;
    }
    struct text key = {0};
    text_format(&key, "%s\n%d\n%s", warning->where.file ? warning->where.file : "",
                warning->where.line, warning->message);
    struct given_warning *given = NULL;
    HASH_FIND(hh, warnings->given, key.bytes, key.length, given);
    if (!given) {
        given = memory_allocate(1, sizeof *given + key.length);
        memcpy(given->key, key.bytes, key.length);
        HASH_ADD_KEYPTR(hh, warnings->given, given->key, key.length, given);
        ARRAY_PUSH(warnings->list, *warning);
    }
    text_free(&key);
}

void warnings_format(struct warnings *warnings, struct location where, const char *format, ...)
{
    struct error warning;
    va_list arguments;
    va_start(arguments, format);
    set_message(&warning, where, format, arguments);
    va_end(arguments);
    warnings_add(warnings, &warning);
}

void warnings_free(struct warnings *warnings)
{
    ARRAY_FREE(warnings->list);
    HASH_DESTROY(warnings->given, free);
}
