/* Which stretches of a text HTCondor takes for macro references. What it does not, it leaves. */
#include "sim/input/macro/expansion.h"

#include <ctype.h>

static bool allowed_in_name(const struct pass *pass, char character)
{
    if (pass->of_arguments) {
        return isdigit((unsigned char)character) || strchr("?#+", character);
    }
    return is_name_character(character);
}

static bool allowed_in_default(const struct pass *pass, char character)
{
    return pass->of_arguments || is_name_character(character) || strchr("$ ,\\:", character);
}

/* Passes over NAME or NAME:DEFAULT. Parentheses in a default hide anything, but do not nest. */
static const char *skip_name_and_default(const struct pass *pass, const char *text)
{
    while (*text && allowed_in_name(pass, *text)) {
        text++;
    }
    if (*text != ':') {
        return text;
    }
    for (text++; *text && *text != ')'; text++) {
        if (*text == '(') {
            text = strchrnul(text, ')');
        }
        if (!*text || (*text != ')' && !allowed_in_default(pass, *text))) {
            break;
        }
    }
    return text;
}

static struct span function_after(const char *dollar)
{
    const char *end = dollar + 1 + (dollar[1] == '$');
    while (isalnum((unsigned char)*end) || *end == '_') {
        end++;
    }
    return span_between(dollar + 1, end);
}

bool find_reference(const struct pass *pass, const char *text, struct macro_reference *found,
                    size_t *effort)
{
    for (const char *dollar = strchr(text, '$'); dollar && *effort <= MOST_EFFORT;
         dollar = strchr(text, '$')) {
        struct span function = function_after(dollar);
        text = function.start + function.length;
        *effort += function.length + 1;
        if (*text != '(' ||
            (function.length && (pass->of_arguments || !is_macro_function(function)))) {
            continue;
        }
        text++;
        bool takes_a_name = function.length == 0 || span_is(function, "ENV");
        const char *end = takes_a_name ? skip_name_and_default(pass, text) : strchrnul(text, ')');
        *effort += (size_t)(end - text);
        if (*end != ')') {
            continue;
        }
        *found = (struct macro_reference){.whole = span_between(dollar, end + 1),
                                          .function = function,
                                          .body = span_between(text, end)};
        if (pass->wants(pass, found)) {
            return true;
        }
        text = end;
    }
    return false;
}
