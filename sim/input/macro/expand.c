/* HTCondor expands by rewriting: it replaces the first reference and looks again from the start.
 * That is how $(A_$(B)) works, and why a value can complete a reference begun outside it. */
#include "sim/input/macro/expansion.h"

#include <strings.h>

enum {
    LONGEST_VALUE_KIB = WORK_LIMIT(4096, 32),
    DEEPEST_MACROS = 1000,
    DEEPEST_FUNCTIONS = 100,
    EFFORT_PER_REPLACEMENT = 1000,
    RECENT_USES = 32, /* Looking further back for a repeat would take quadratic time. */
};

static void note_use(struct macro_uses *uses, const struct name *name)
{
    size_t count = uses->names.count;
    for (size_t i = count > RECENT_USES ? count - RECENT_USES : 0; i < count; i++) {
        if (uses->names.items[i]->key == name->key) {
            return;
        }
    }
    ARRAY_PUSH(uses->names, name);
}

static const struct macro *find_in_table(const struct macro_scope *scope, const struct name *name)
{
    const struct macro *macro = NULL;
    if (scope->prefix && scope->table->has_prefixes) {
        macro = macro_find(scope->table, string_format("%s.%s", scope->prefix, name->text));
    }
    return macro ? macro : macro_find_name(scope->table, name);
}

const struct macro *macro_definition(const struct macro_scope *scope, const struct name *name)
{
    return scope->fixed && scope->fixed(scope, name) ? NULL : find_in_table(scope, name);
}

static const char *lookup(const struct macro_scope *scope, const struct name *name)
{
    if (scope->uses) {
        note_use(scope->uses, name);
    }
    const char *fixed = scope->fixed ? scope->fixed(scope, name) : NULL;
    if (fixed) {
        return fixed;
    }
    const struct macro *macro = find_in_table(scope, name);
    if (macro) {
        return macro->value;
    }
    return scope->fallback ? scope->fallback(scope, name) : NULL;
}

const char *macro_lookup(const struct macro_scope *scope, const char *name)
{
    return lookup(scope, name_intern(name));
}

bool expansion_fail(struct expansion *expansion, const char *remedy, const char *format, ...)
{
    struct location where = expansion->where;
    ARRAY_EACH (open, expansion->open) {
        const struct macro *macro = macro_definition(expansion->scope, open->name);
        if (macro && macro->where.file) {
            where = macro->where;
        }
    }
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    error_set(expansion->error, where, "%s", text_string(&message));
    error_set_remedy(expansion->error, "%s", remedy);
    text_free(&message);
    return false;
}

static bool fail_circle(struct expansion *expansion, size_t first)
{
    struct text circle = {0};
    for (size_t index = first; index < expansion->open.count; index++) {
        text_format(&circle, "%s -> ", expansion->open.items[index].name->text);
    }
    const char *name = expansion->open.items[first].name->text;
    expansion_fail(expansion, "Give one of these macros a value that does not lead back to it.",
                   "%s is defined in terms of itself: %s%s", name, text_string(&circle), name);
    text_free(&circle);
    return false;
}

static bool open_macro(struct expansion *expansion, const struct name *name)
{
    for (size_t index = 0; index < expansion->open.count; index++) {
        if (expansion->open.items[index].name->key == name->key) {
            return fail_circle(expansion, index);
        }
    }
    if (expansion->open.count >= DEEPEST_MACROS) {
        return expansion_fail(expansion, "Shorten the chain of macros.",
                              "macros are nested more than %d deep", DEEPEST_MACROS);
    }
    ARRAY_PUSH(expansion->open, (struct open_macro){.name = name});
    return true;
}

/* Replaces `reference`, which lies in `work`, and leaves the result in `next`. Macros from position
 * `first_open` on belong to this text. */
static bool rewrite(struct expansion *expansion, const struct pass *pass, const char *work,
                    const struct macro_reference *reference, size_t first_open, struct text *next)
{
    struct span tail = span_of(reference->whole.start + reference->whole.length);
    while (expansion->open.count > first_open &&
           ARRAY_LAST(expansion->open).tail_length > tail.length) {
        expansion->open.count--;
    }
    size_t open_before = expansion->open.count;
    text_truncate(next, 0);
    text_append_bytes(next, work, (size_t)(reference->whole.start - work));
    if (!pass->replace(expansion, pass, reference, next)) {
        return false;
    }
    if (expansion->open.count > open_before) {
        ARRAY_LAST(expansion->open).tail_length = tail.length;
    }
    text_append_bytes(next, tail.start, tail.length);
    /* Copying is far cheaper than searching. */
    expansion->effort += EFFORT_PER_REPLACEMENT + next->length / 16;
    return true;
}

static bool charge(struct expansion *expansion, size_t effort)
{
    expansion->effort += effort;
    return expansion->effort <= MOST_EFFORT ||
           expansion_fail(expansion, "Look for macros that repeat one another.",
                          "the macros take too many steps to expand");
}

bool expansion_run(struct expansion *expansion, const struct pass *pass, const char *text,
                   struct text *out)
{
    size_t first_open = expansion->open.count;
    struct text buffers[2] = {0};
    struct macro_reference reference;
    bool fine = true;
    for (size_t turn = 0; fine && find_reference(pass, text, &reference, &expansion->effort);
         turn++) {
        struct text *next = &buffers[turn % 2];
        fine = rewrite(expansion, pass, text, &reference, first_open, next);
        text = text_string(next);
        if (fine && next->length > (size_t)LONGEST_VALUE_KIB << 10) {
            fine = expansion_fail(expansion, "Look for macros that repeat one another.",
                                  "this expands to more than %d MiB", LONGEST_VALUE_KIB >> 10);
            expansion->effort += MOST_EFFORT;
        }
    }
    fine = fine && charge(expansion, 0);
    if (fine) {
        text_append(out, text);
    }
    expansion->open.count = first_open;
    text_free(&buffers[0]);
    text_free(&buffers[1]);
    return fine;
}

static struct span name_in(struct span body)
{
    const char *colon = memchr(body.start, ':', body.length);
    return colon ? span_between(body.start, colon) : body;
}

static bool replace_reference(struct expansion *expansion, const struct pass *pass,
                              const struct macro_reference *reference, struct text *out)
{
    (void)pass;
    if (reference->function.length) {
        return call_macro_function(expansion, reference, out);
    }
    struct span body = reference->body;
    size_t name_length = name_in(body).length;
    const struct name *name = name_intern_bytes(body.start, name_length);
    const char *value = lookup(expansion->scope, name);
    if (value && *value) {
        text_append(out, value);
        return !strchr(value, '$') || open_macro(expansion, name);
    }
    if (name_length < body.length) {
        text_append_bytes(out, body.start + name_length + 1, body.length - name_length - 1);
    }
    return true;
}

static bool is_dollar(const struct pass *pass, const struct macro_reference *reference)
{
    (void)pass;
    return reference->function.length == 0 && span_is(reference->body, "DOLLAR");
}

static bool is_not_dollar(const struct pass *pass, const struct macro_reference *reference)
{
    return !is_dollar(pass, reference);
}

static bool replace_dollar(struct expansion *expansion, const struct pass *pass,
                           const struct macro_reference *reference, struct text *out)
{
    (void)expansion;
    (void)pass;
    (void)reference;
    text_append_character(out, '$');
    return true;
}

/* $(DOLLAR) goes last, so that the sign it leaves starts no reference. */
static bool expand_fully(struct expansion *expansion, const char *text, struct text *out)
{
    static const struct pass macros = {.wants = is_not_dollar, .replace = replace_reference};
    static const struct pass dollars = {.wants = is_dollar, .replace = replace_dollar};
    if (!strchr(text, '$')) {
        text_append(out, text);
        return true;
    }
    struct text halfway = {0};
    bool fine = expansion_run(expansion, &macros, text, &halfway) &&
                charge(expansion, halfway.length) &&
                expansion_run(expansion, &dollars, text_string(&halfway), out);
    text_free(&halfway);
    return fine;
}

bool expand_argument(struct expansion *expansion, const char *argument, struct text *out)
{
    if (expansion->depth >= DEEPEST_FUNCTIONS) {
        return expansion_fail(expansion, "Shorten the chain of macros.",
                              "macro functions are nested more than %d deep", DEEPEST_FUNCTIONS);
    }
    const struct name *name = is_macro_name(argument) ? name_intern(argument) : NULL;
    const char *value = name ? lookup(expansion->scope, name) : NULL;
    size_t open_before = expansion->open.count;
    if (value && !open_macro(expansion, name)) {
        return false;
    }
    expansion->depth++;
    bool fine = expand_fully(expansion, value ? value : argument, out);
    expansion->depth--;
    expansion->open.count = open_before;
    return fine;
}

bool macro_budget_is_spent(const struct macro_scope *scope)
{
    return scope->effort_spent && *scope->effort_spent > MOST_EFFORT;
}

static struct expansion begin_expansion(const struct macro_scope *scope, struct location where,
                                        struct error *error)
{
    return (struct expansion){.scope = scope,
                              .where = where,
                              .error = error,
                              .effort = scope->effort_spent ? *scope->effort_spent : 0};
}

static void end_expansion(struct expansion *expansion)
{
    if (expansion->scope->effort_spent) {
        *expansion->scope->effort_spent = expansion->effort;
    }
    ARRAY_FREE(expansion->open);
}

bool macro_expand(const struct macro_scope *scope, const char *text, struct location where,
                  struct text *out, struct error *error)
{
    struct expansion expansion = begin_expansion(scope, where, error);
    bool fine = expand_fully(&expansion, text, out);
    end_expansion(&expansion);
    return fine;
}

static bool names_subject(const struct pass *pass, const struct macro_reference *reference)
{
    return (reference->function.length == 0 || is_filename_function(reference->function)) &&
           span_is(name_in(reference->body), pass->subject);
}

/* For the daemon PREFIX, $(NAME) would lead back to PREFIX.NAME, so it counts as a self reference.
 * Returns NAME, or NULL. */
static const char *without_prefix(const struct macro_scope *scope, const char *name)
{
    const char *dot = strchr(name, '.');
    return dot && scope->prefix && span_is(span_between(name, dot), scope->prefix) ? dot + 1 : NULL;
}

bool macro_expand_self(const struct macro_scope *scope, const char *name, const char *text,
                       struct location where, struct text *out, struct error *error)
{
    struct expansion expansion = begin_expansion(scope, where, error);
    struct pass pass = {.wants = names_subject, .replace = replace_reference, .subject = name};
    const char *bare_name = without_prefix(scope, name);
    struct text halfway = {0};
    bool fine = expansion_run(&expansion, &pass, text, bare_name ? &halfway : out);
    if (fine && bare_name) {
        pass.subject = bare_name;
        fine = expansion_run(&expansion, &pass, text_string(&halfway), out);
    }
    text_free(&halfway);
    end_expansion(&expansion);
    return fine;
}
