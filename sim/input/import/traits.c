#include "sim/input/import/traits.h"

#include "proto/classad/ad.h"
#include "sim/input/import/yaml_text.h"

#include <strings.h>

/* Keyed by the text as the dump spelt it. */
struct spelt_value {
    struct trait_value value;
    UT_hash_handle hh;
};

static struct value literal_of(const struct expression *expression)
{
    struct ad *holder = ad_create(NULL);
    ad_set_expression(holder, NAME("Value"), expression);
    struct value literal = ad_plain_value(holder, NAME("Value"));
    if (literal.type == VALUE_STRING) {
        literal.string = string_intern(literal.string);
    }
    ad_release(holder);
    return literal;
}

static struct spelt_value *find_value(const struct trait_store *store, enum string_syntax syntax,
                                      const char *spelling)
{
    struct spelt_value *found = NULL;
    HASH_FIND(hh, store->values[syntax], spelling, strlen(spelling), found);
    return found;
}

/* NULL if `text` does not parse. */
static const struct trait_value *add_value(struct trait_store *store, enum string_syntax syntax,
                                           const char *spelling, const char *text)
{
    struct error ignored;
    const struct expression *expression = expression_parse(text, NOWHERE, &ignored);
    if (!expression) {
        return NULL;
    }
    struct spelt_value *added = arena_allocate(&store->storage, 1, sizeof *added);
    added->value = (struct trait_value){string_intern(text), expression, literal_of(expression)};
    const char *key = arena_copy_string(&store->storage, spelling);
    HASH_ADD_KEYPTR(hh, store->values[syntax], key, strlen(key), added);
    return &added->value;
}

const struct trait_value *trait_value_from(struct trait_store *store, const char *text)
{
    const struct spelt_value *known = find_value(store, STRINGS_PLAIN, text);
    return known ? &known->value : add_value(store, STRINGS_PLAIN, text, text);
}

const struct trait_value *trait_value_of(struct trait_store *store, struct dump_ad *ad,
                                         const struct dump_field *field)
{
    const struct spelt_value *known = find_value(store, ad->syntax, field->text);
    if (known) {
        return &known->value;
    }
    struct text text = {0};
    dump_unparse(ad, field, &text);
    const struct trait_value *value =
        add_value(store, ad->syntax, field->text, one_line(text_string(&text)));
    text_free(&text);
    if (!value) {
        stream_fail(ad->stream, (struct location){ad->where.file, field->line, 0},
                    "Remove the attribute from the dump.",
                    "%.60s has a value that no configuration or submit file can spell",
                    field->name->text);
    }
    return value ? value : trait_value_from(store, "undefined");
}

void traits_add(struct trait_store *store, const struct name *name, const struct trait_value *value)
{
    ARRAY_PUSH(store->pending, (struct trait){name, value});
}

struct traits *traits_finish(struct trait_store *store)
{
    size_t count = store->pending.count;
    if (!count) {
        return &store->empty;
    }
    size_t size = count * sizeof(struct trait);
    struct traits *traits = NULL;
    HASH_FIND(hh, store->lists, store->pending.items, size, traits);
    if (!traits) {
        traits = arena_allocate(&store->storage, 1, sizeof *traits);
        traits->items =
            memcpy(arena_allocate(&store->storage, 1, size), store->pending.items, size);
        traits->count = count;
        HASH_ADD_KEYPTR(hh, store->lists, traits->items, size, traits);
    }
    store->pending.count = 0;
    return traits;
}

static void release_value(struct spelt_value *spelt)
{
    expression_release(spelt->value.expression);
}

void trait_store_free(struct trait_store *store)
{
    for (size_t i = 0; i < COUNT_OF(store->values); i++) {
        HASH_DESTROY(store->values[i], release_value);
    }
    HASH_CLEAR(hh, store->lists);
    ARRAY_FREE(store->pending);
    arena_free(&store->storage);
}

const struct trait_value *traits_find(const struct traits *traits, const struct name *name)
{
    for (size_t i = 0; i < traits->count; i++) {
        if (traits->items[i].name->key == name->key) {
            return traits->items[i].value;
        }
    }
    return NULL;
}

const char *traits_string(const struct traits *traits, const struct name *name)
{
    const struct trait_value *value = traits_find(traits, name);
    return value ? value_to_string(value->literal, NULL) : NULL;
}

static int compare_traits(const void *left, const void *right)
{
    const struct trait *one = left;
    const struct trait *other = right;
    return strcasecmp(one->name->text, other->name->text);
}

void traits_sorted(const struct traits *traits, trait_list *out)
{
    for (size_t i = 0; i < traits->count; i++) {
        ARRAY_PUSH(*out, traits->items[i]);
    }
    ARRAY_SORT(*out, compare_traits);
}
