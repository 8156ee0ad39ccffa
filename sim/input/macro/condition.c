#include "sim/input/macro/condition.h"

#include "sim/input/macro/reading.h"

#include <ctype.h>
#include <strings.h>

enum verdict {
    IS_FALSE,
    IS_TRUE,
    IS_INVALID,
};

static enum verdict verdict_of(bool truth)
{
    return truth ? IS_TRUE : IS_FALSE;
}

static enum verdict test_literal(const char *text)
{
    static const char *const WORDS[][2] = {{"false", "true"}, {"no", "yes"}, {"f", "t"}};
    for (size_t row = 0; row < COUNT_OF(WORDS); row++) {
        if (strcasecmp(text, WORDS[row][0]) == 0 || strcasecmp(text, WORDS[row][1]) == 0) {
            return verdict_of(strcasecmp(text, WORDS[row][1]) == 0);
        }
    }
    /* Anything made of a real number's characters will do, such as 1.2.3. */
    const char *digits = text + (*text == '-');
    const char *rest = digits + strspn(digits, "0123456789");
    bool starts_well = rest > digits || (rest[0] == '.' && isdigit((unsigned char)rest[1]));
    if (!starts_well || *rest == '+' || *rest == '-' || rest[strspn(rest, "0123456789.eE+-")]) {
        return IS_INVALID;
    }
    return verdict_of(strtod(text, NULL) != 0);
}

/* What follows `keyword` and any blanks; NULL if `text` does not start with that word. */
static const char *after_keyword(const char *text, const char *keyword)
{
    size_t length = strlen(keyword);
    if (strncasecmp(text, keyword, length) != 0 || is_name_character(text[length])) {
        return NULL;
    }
    return skip_blanks(text + length);
}

/* Reads up to three dotted numbers, and returns how many. */
static size_t read_version(const char *text, long parts[3])
{
    size_t count = 0;
    while (count < 3 && isdigit((unsigned char)*text)) {
        char *end = NULL;
        parts[count++] = strtol(text, &end, 10);
        text = end + (*end == '.');
    }
    return count;
}

static enum verdict test_version(const char *comparison)
{
    enum {
        OLDEST_MAJOR = 6
    };
    size_t sign_length = strspn(comparison, "!<=>");
    const char *number = skip_blanks(comparison + sign_length);
    long ours[3] = {0};
    long theirs[3] = {0};
    read_version(EMULATED_VERSION, ours);
    size_t count = read_version(number + (tolower((unsigned char)*number) == 'v'), theirs);
    if (sign_length == 0 || sign_length > 2 || (sign_length == 2 && comparison[1] != '=') ||
        count < 2 || theirs[0] < OLDEST_MAJOR || strpbrk(number, "&|()[]{}$:+-_/\"',*#")) {
        return IS_INVALID;
    }
    int order = 0;
    for (size_t index = 0; index < count && order == 0; index++) {
        order = COMPARE(ours[index], theirs[index]);
    }
    if (*comparison == '!') {
        return sign_length == 2 ? verdict_of(order != 0) : IS_INVALID;
    }
    int wanted = (*comparison == '>') - (*comparison == '<');
    return verdict_of(order == wanted || (order == 0 && sign_length == 2));
}

static enum verdict test_template(const struct statement_reader *reader, const char *text)
{
    const char *colon = strchrnul(text, ':');
    const char *category = span_intern(span_between(text, colon));
    const char *name = *colon && colon[1] ? colon + 1 : NULL;
    if (!is_macro_name(category) || (name && !is_macro_name(name))) {
        return IS_INVALID;
    }
    return verdict_of(template_exists(reader, category, name));
}

static enum verdict test_defined(const struct statement_reader *reader, const char *subject)
{
    const char *template = after_keyword(subject, "use");
    if (template && *template) {
        return test_template(reader, template);
    }
    if (!is_macro_name(subject)) {
        return *subject ? IS_INVALID : IS_FALSE;
    }
    const char *value = macro_lookup(reader->scope, subject);
    return verdict_of(value ? *value != '\0' : test_literal(subject) != IS_INVALID);
}

static enum verdict test(const struct statement_reader *reader, const char *text,
                         const char **remedy)
{
    const char *rest = after_keyword(text, "version");
    if (rest) {
        *remedy = "Write a test such as 'version >= 24.0', with blanks and at least two numbers.";
        return strpbrk(text, BLANKS) ? test_version(rest) : IS_INVALID;
    }
    rest = after_keyword(text, "defined");
    if (rest) {
        *remedy = "Write 'defined NAME' or 'defined use CATEGORY:NAME'.";
        return test_defined(reader, rest);
    }
    *remedy = is_macro_name(text)
                  ? "To test a macro, write 'if $(NAME)' or 'if defined NAME'."
                  : "'if' takes true, false, a number, 'defined NAME' or a version test. For more, "
                    "put the expression in a macro and write 'if $INT(NAME)'.";
    return test_literal(text);
}

bool condition_test(const struct statement_reader *reader, const char *condition,
                    struct location where, bool *holds, struct error *error)
{
    struct text expanded = {0};
    if (!macro_expand(reader->scope, condition, where, &expanded, error)) {
        text_free(&expanded);
        return false;
    }
    const char *whole = span_intern(span_trim(span_of(text_string(&expanded))));
    text_free(&expanded);
    bool negated = *whole == '!';
    const char *text = skip_blanks(whole + negated);
    const char *remedy = NULL;
    /* So that `if $(X)` is false when X is unset. */
    bool emptied = !*text && strchr(condition, '$');
    enum verdict verdict = emptied ? IS_FALSE : test(reader, text, &remedy);
    if (verdict == IS_INVALID) {
        error_set(error, where, "'%s' is not a condition that HTCondor can test", whole);
        error_set_remedy(error, "%s", remedy);
        return false;
    }
    *holds = (verdict == IS_TRUE) != negated;
    return true;
}
