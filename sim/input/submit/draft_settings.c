/* What a draft is made from: commands and knobs, parsed or evaluated, and the caches behind them.
 */
#include "proto/base/hash.h"
#include "sim/input/submit/draft.h"
#include "sim/input/submit/values.h"

struct parsed_text {
    const struct expression *expression;
    UT_hash_handle hh;
    char text[];
};

struct known_knob {
    struct setting setting;
    UT_hash_handle hh;
};

void draft_init(struct draft *draft, struct description *description, struct error *error)
{
    const struct submit_request *request = description->request;
    *draft = (struct draft){.description = description,
                            .request = request,
                            .evaluator = evaluator_create(request->seed),
                            .error = error,
                            .cluster = request->cluster};
    evaluator_set_time(draft->evaluator, request->unix_time);
}

static void parsed_text_destroy(struct parsed_text *parsed)
{
    expression_release(parsed->expression);
    free(parsed);
}

void draft_free(struct draft *draft)
{
    HASH_DESTROY(draft->parsed, parsed_text_destroy);
    HASH_DESTROY(draft->knobs, free);
    evaluator_destroy(draft->evaluator);
    ARRAY_FREE(draft->cluster_causes);
    ARRAY_FREE(draft->causes);
    ARRAY_FREE(draft->customs);
    ARRAY_FREE(draft->plain_commands);
    arena_free(&draft->scratch);
}

static void depend_on(dependencies *needs, size_t position)
{
    ARRAY_EACH (known, *needs) {
        if (*known == position) {
            return;
        }
    }
    ARRAY_PUSH(*needs, position);
}

struct setting draft_macro(struct draft *draft, size_t position)
{
    const struct macro *macro = &draft->description->table.macros.items[position];
    struct setting setting = {.name = macro->name->text,
                              .origin = {.kind = ORIGIN_FILE, .where = macro->where}};
    const struct expansion *expansion =
        draft->failed ? NULL : description_expand(draft->description, position, draft->error);
    if (!expansion) {
        draft->failed = true;
        return setting;
    }
    if (expansion->live && draft->needs) {
        depend_on(draft->needs, position);
    }
    setting.text = expansion->text.length ? expansion->text.bytes : NULL;
    return setting;
}

struct setting draft_command(struct draft *draft, const char *name, const char *alias)
{
    const struct macro_table *table = &draft->description->table;
    const struct macro *macro = macro_find(table, name);
    if (!macro && alias) {
        macro = macro_find(table, alias);
    }
    return macro ? draft_macro(draft, (size_t)(macro - table->macros.items))
                 : (struct setting){.name = name};
}

struct setting draft_knob(struct draft *draft, const char *name)
{
    struct known_knob *knob = NULL;
    HASH_FIND_STR(draft->knobs, name, knob);
    if (knob) {
        return knob->setting;
    }
    const struct config *config = draft->request->config;
    struct text value = {0};
    draft->failed = draft->failed || !config_value(config, "SUBMIT", name, &value, draft->error);
    knob = memory_allocate(1, sizeof *knob);
    knob->setting = (struct setting){.text = value.length ? string_intern(value.bytes) : NULL,
                                     .name = string_intern(name),
                                     .origin = config_origin(config, "SUBMIT", name)};
    text_free(&value);
    HASH_ADD_KEYPTR(hh, draft->knobs, knob->setting.name, strlen(name), knob);
    return knob->setting;
}

struct setting setting_or(struct setting one, struct setting other)
{
    return one.text ? one : other;
}

static const struct expression *parse_once(struct draft *draft, const char *text,
                                           struct location start, struct error *error)
{
    struct parsed_text *parsed = NULL;
    size_t length = strlen(text);
    HASH_FIND(hh, draft->parsed, text, length, parsed);
    if (parsed) {
        return parsed->expression;
    }
    const struct expression *expression = expression_parse(text, start, error);
    if (expression) {
        parsed = memory_allocate(1, sizeof *parsed + length + 1);
        parsed->expression = expression;
        memcpy(parsed->text, text, length + 1);
        HASH_ADD_KEYPTR(hh, draft->parsed, parsed->text, length, parsed);
    }
    return expression;
}

/* Only while no macro has changed the text does a place in it match a place in the file. */
static bool is_as_written(const struct draft *draft, struct setting setting)
{
    const struct macro *macro = macro_find(&draft->description->table, setting.name);
    return macro && strcmp(macro->value, setting.text) == 0;
}

const struct expression *draft_parse(struct draft *draft, struct setting setting)
{
    struct error error;
    const struct expression *expression =
        parse_once(draft, setting.text, setting.origin.where, &error);
    if (expression) {
        expression_warn(expression, setting.origin.where, draft_warnings(draft));
        return expression;
    }
    const char *remedy = error.remedy[0] ? error.remedy : NULL;
    if (is_as_written(draft, setting)) {
        setting.origin.where = error.where;
        draft_fail(draft, setting, remedy, "%s: %s", setting.name, error.message);
    } else {
        draft_fail(draft, setting, remedy, "%s comes to `%.200s`: %s", setting.name, setting.text,
                   error.message);
    }
    return NULL;
}

const struct expression *draft_parse_joined(struct draft *draft, const char *text,
                                            struct setting cause)
{
    struct error error;
    const struct expression *expression = parse_once(draft, text, NOWHERE, &error);
    if (!expression && cause.text) {
        draft_parse(draft, cause); /* The better message, if the fault is in this part. */
    }
    if (!expression) {
        draft_fail(draft, cause, NULL, "%s leads to `%.200s`: %s", cause.name, text, error.message);
    }
    return expression;
}

static struct value evaluate_number(struct draft *draft, struct setting setting, const char *wanted)
{
    int64_t integer = 0;
    if (read_integer(setting.text, &integer)) {
        return INTEGER_VALUE(integer);
    }
    struct error ignored;
    const struct expression *expression = parse_once(draft, setting.text, NOWHERE, &ignored);
    struct value value = evaluate(draft->evaluator, expression, NULL, NULL);
    if (!value_is_number(value)) {
        draft_fail(draft, setting, NULL, "%s must be %s, not `%.200s`", setting.name, wanted,
                   setting.text);
    }
    return value;
}

bool draft_boolean(struct draft *draft, struct setting setting, bool otherwise)
{
    return setting.text ? value_is_true(evaluate_number(draft, setting, "true or false"))
                        : otherwise;
}

int64_t draft_integer(struct draft *draft, struct setting setting, int64_t otherwise)
{
    return setting.text
               ? value_to_integer(evaluate_number(draft, setting, "a whole number"), otherwise)
               : otherwise;
}
