#include "sim/input/scenario/field.h"

#include "proto/base/name.h"
#include "proto/base/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <strings.h>
#include <time.h>

enum {
    MOST_WORDS_LISTED = 20,
    LONGEST_NAME = 200,
};
static const char DIGITS[] = "0123456789";
static const int64_t START_OF_YEAR_3000 = 32503680000;

void suggest_word(struct error *error, const char *typed, const word_list *known,
                  const char *plural)
{
    struct suggestion suggestion = {.typed = typed};
    struct text listed = {0};
    for (size_t i = 0; i < known->count; i++) {
        suggestion_offer(&suggestion, known->items[i]);
        if (i < MOST_WORDS_LISTED) {
            text_format(&listed, "%s%s", i ? ", " : "", known->items[i]);
        }
    }
    if (suggestion.best) {
        error_set_remedy(error, "Did you mean \"%s\"?", suggestion.best);
    } else {
        error_set_remedy(error, "The %s are: %s%s.", plural, text_string(&listed),
                         known->count > MOST_WORDS_LISTED ? " and more" : "");
    }
    text_free(&listed);
}

const struct field *field_find(const struct item *mapping, const char *key)
{
    if (mapping->kind == ITEM_MAPPING) {
        ARRAY_EACH (field, mapping->fields) {
            if (strcasecmp(field->key, key) == 0) {
                return field;
            }
        }
    }
    return NULL;
}

const struct field *field_make(struct arena *arena, const char *key, const char *text,
                               struct location where)
{
    struct item *value = arena_allocate(arena, 1, sizeof *value);
    *value = (struct item){.kind = ITEM_TEXT, .where = where, .text = string_intern(text)};
    struct field *field = arena_allocate(arena, 1, sizeof *field);
    *field = (struct field){string_intern(key), where, .value = value};
    return field;
}

static bool lists_key(const char *keys, const char *key)
{
    word_list list = {0};
    word_list_split(&list, keys);
    bool listed = word_list_contains(&list, key);
    ARRAY_FREE(list);
    return listed;
}

static bool refuse_key(const struct shape *shape, const struct field *field, const word_list *known,
                       struct error *error)
{
    error_set(error, field->where, "unknown key \"%s\" in %s", field->key, shape->noun);
    suggest_word(error, field->key, known, "keys");
    /* Inside braces, both slips make a key with no value. */
    bool has_no_value = field->value->kind == ITEM_NOTHING;
    if (has_no_value && strchr(field->key, ':')) {
        error_set_remedy(error, "Put a blank after the colon.");
    } else if (has_no_value && field->value->where.line == field->where.line &&
               field->value->where.column == field->where.column + (int)strlen(field->key)) {
        error_set_remedy(error, "Inside { }, a comma ends a value. Put a list in [ ] and text "
                                "in quotes, and write numbers without commas.");
    }
    return false;
}

static bool check_keys(const struct shape *shape, const struct item *mapping,
                       const word_list *known, struct error *error)
{
    ARRAY_EACH (field, mapping->fields) {
        if (!word_list_contains(known, field->key)) {
            return refuse_key(shape, field, known, error);
        }
        const struct field *first = field_find(mapping, field->key);
        if (first != field) {
            return REFUSE(error, field->where, "Keep one of them.",
                          "the key \"%s\" is already given on line %d", field->key,
                          first->where.line);
        }
    }
    return true;
}

bool shape_check(const struct shape *shape, const struct field *field, struct error *error)
{
    const struct item *mapping = field->value;
    if (mapping->kind != ITEM_MAPPING && mapping->kind != ITEM_NOTHING) {
        error_set(error, mapping->where, "%s must be made of `key: value` pairs", shape->noun);
        error_set_remedy(error, "For example: %s", shape->example);
        return false;
    }
    word_list known = {0};
    word_list_split(&known, shape->required);
    size_t required_count = known.count;
    word_list_split(&known, shape->optional);
    bool fits = check_keys(shape, mapping, &known, error);
    for (size_t i = 0; fits && i < required_count; i++) {
        if (!field_find(mapping, known.items[i])) {
            fits = FAIL(error, field->where, "%s needs \"%s\"", shape->noun, known.items[i]);
            error_set_remedy(error, "For example: %s", shape->example);
        }
    }
    ARRAY_FREE(known);
    return fits;
}

bool field_list(const struct field *field, const struct item **list, struct error *error)
{
    static const struct item EMPTY = {.kind = ITEM_LIST};
    *list = field ? field->value : &EMPTY;
    return !field || field->value->kind == ITEM_LIST || field->value->kind == ITEM_NOTHING ||
           REFUSE(error, field->value->where, "Start each entry on a line of its own, with `- `.",
                  "\"%s\" must be a list", field->key);
}

bool field_list_or_one(const struct field *field, struct item *single, const struct item **list,
                       struct error *error)
{
    if (!field || field->value->kind != ITEM_TEXT) {
        return field_list(field, list, error);
    }
    *single = (struct item){.kind = ITEM_LIST, .fields = {field, 1}};
    *list = single;
    return true;
}

bool field_text(const struct field *field, const char **text, struct error *error)
{
    if (!field) {
        return true;
    }
    const struct item *value = field->value;
    if (value->kind == ITEM_LIST || value->kind == ITEM_MAPPING) {
        return REFUSE(error, value->where,
                      "If it is one value that has a bracket or a colon, put it in quotes.",
                      "\"%s\" takes a single value, not a %s", field->key,
                      value->kind == ITEM_LIST ? "list" : "mapping");
    }
    const char *start = value->text + strspn(value->text, " \t\n");
    size_t length = strlen(start);
    while (length && isspace((unsigned char)start[length - 1])) {
        length--;
    }
    *text = name_intern_bytes(start, length)->text;
    return length || REFUSE(error, field->where, "Give it one, or remove it.",
                            "\"%s\" has no value", field->key);
}

static bool has_control_character(const char *text)
{
    for (unsigned code = 0; *text; text++) {
        if (text_character_at(text, &code) && code <= UCHAR_MAX && character_is_unprintable(code)) {
            return true;
        }
    }
    return false;
}

static bool has_mark_of_pasting(const char *text)
{
    static const char *const MARKS[] = {"{{",     "{%",     "<%",     "${",     "```",
                                        "\u201c", "\u201d", "\u2018", "\u2019", "\u201e",
                                        "\u00a0", "\u202f", "\u200b"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if (strstr(text, MARKS[i])) {
            return true;
        }
    }
    return false;
}

bool field_name(const struct field *field, const char **name, struct error *error)
{
    if (!field || !field_text(field, name, error)) {
        return !field;
    }
    bool fits = !has_control_character(*name) && strlen(*name) <= LONGEST_NAME &&
                !strpbrk(*name, "\"\\@,") && !has_mark_of_pasting(*name);
    return fits || REFUSE(error, field->value->where,
                          "Keep it short, and leave out quotes, commas, \\ and @.",
                          "\"%.80s\" cannot be used as a name", *name);
}

bool field_boolean(const struct field *field, bool *truth, struct error *error)
{
    const char *text = NULL;
    if (!field || !field_text(field, &text, error)) {
        return !field;
    }
    *truth = lists_key("true yes on", text);
    return *truth || lists_key("false no off", text) ||
           REFUSE(error, field->value->where, "Write true or false.", "\"%s\" cannot be \"%.80s\"",
                  field->key, text);
}

bool field_integer(const struct field *field, int64_t least, int64_t most, int64_t *integer,
                   struct error *error)
{
    const char *text = NULL;
    if (!field || !field_text(field, &text, error)) {
        return !field;
    }
    char *end = NULL;
    errno = 0;
    *integer = strtoll(text, &end, 10);
    /* Spreadsheets write 16 as 16.0, but 30.000 may well mean thirty thousand. */
    if (end == text || (*end && strcmp(end, ".0") != 0)) {
        return REFUSE(error, field->value->where, "Write digits only, with no unit or separator.",
                      "\"%s\" must be a whole number, not \"%.80s\"", field->key, text);
    }
    if (errno || *integer < least || *integer > most) {
        error_set(error, field->value->where, "\"%s\" cannot be %.80s", field->key, text);
        error_set_remedy(error, "Give a number from %" PRId64 " to %" PRId64 ".", least, most);
        return false;
    }
    return true;
}

bool field_duration(const struct field *field, vtime_us *duration_us, struct error *error)
{
    const char *text = NULL;
    return !field || (field_text(field, &text, error) &&
                      duration_parse(text, field->value->where, duration_us, error));
}

bool field_size(const struct field *field, int64_t *size_kib, struct error *error)
{
    const char *text = NULL;
    return !field || (field_text(field, &text, error) &&
                      size_parse(text, field->value->where, size_kib, error));
}

bool field_is_bare_number(const struct field *field)
{
    return field && !field->value->text[strspn(field->value->text, "0123456789.")];
}

static bool parse_date(const char *text, const char *format, int64_t *unix_time)
{
    struct tm typed = {0};
    const char *zone = strptime(text, format, &typed);
    if (!zone) {
        return false;
    }
    zone += strspn(zone, " ");
    if (*zone && !lists_key("Z UTC GMT", zone)) {
        zone = strptime(zone, "%z", &typed);
        if (!zone || *zone) {
            return false;
        }
    }
    struct tm normal = typed;
    *unix_time = timegm(&normal) - typed.tm_gmtoff;
    return normal.tm_mday == typed.tm_mday; /* February 30th would have moved to March. */
}

bool field_date(const struct field *field, int64_t *unix_time, struct error *error)
{
    static const char *const FORMATS[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S",
                                          "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"};
    const char *text = NULL;
    if (!field || !field_text(field, &text, error)) {
        return !field;
    }
    /* Eight digits or fewer are more likely 20260105 or 2026 than a moment before 1974. */
    if (strspn(text, DIGITS) == strlen(text) && strlen(text) > 8) {
        return field_integer(field, 0, START_OF_YEAR_3000, unix_time, error);
    }
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (parse_date(text, FORMATS[i], unix_time) && *unix_time >= 0 &&
            *unix_time <= START_OF_YEAR_3000) {
            return true;
        }
    }
    return REFUSE(error, field->value->where,
                  "Write the year first, from 1970 on, and the time in UTC: 2026-01-05 09:30.",
                  "\"%.80s\" is not a date", text);
}
