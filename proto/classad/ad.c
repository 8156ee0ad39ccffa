/* Making, filling and sharing ads. */
#include "proto/classad/ad.h"

#include "proto/classad/layer.h"
#include "proto/classad/term.h"

#include <assert.h>

enum {
    FIRST_CAPACITY = 4,
    BYTES_PER_ATTRIBUTE = sizeof(struct attribute) + 2 * sizeof(struct layer_entry)
};

/* Counted, so that copying a layer copies no characters. */
struct shared_string {
    size_t holders;
    char characters[];
};

static struct shared_string *shared_string_of(const char *characters)
{
    return (struct shared_string *)(characters - offsetof(struct shared_string, characters));
}

static const char *share_string(const char *string)
{
    size_t size = strlen(string) + 1;
    struct shared_string *shared = memory_resize(NULL, 1, sizeof *shared + size);
    shared->holders = 1;
    return memcpy(shared->characters, string, size);
}

static void release_contents(const struct attribute *attribute)
{
    if (attribute->expression) {
        expression_release(attribute->expression);
    } else if (attribute->value.type == VALUE_STRING) {
        struct shared_string *shared = shared_string_of(attribute->value.string);
        if (--shared->holders == 0) {
            free(shared);
        }
    }
}

struct ad *ad_create(const struct ad *parent)
{
    struct ad *ad = memory_resize(NULL, 1, sizeof *ad);
    *ad = (struct ad){
        .parent = ad_retain(parent),
        .holders = 1,
        .hides_scopes = parent && parent->hides_scopes,
    };
    return ad;
}

struct ad *ad_copy(const struct ad *ad)
{
    struct ad *copy = ad_create(ad->parent);
    *copy = *ad;
    copy->holders = 1;
    if (ad->capacity) {
        copy->attributes = memory_resize(NULL, ad->capacity, BYTES_PER_ATTRIBUTE);
        memcpy(copy->attributes, ad->attributes, (size_t)ad->capacity * BYTES_PER_ATTRIBUTE);
    }
    for (size_t i = 0; i < ad->count; i++) {
        const struct attribute *attribute = &ad->attributes[i];
        if (attribute->expression) {
            expression_retain(attribute->expression);
        } else if (attribute->value.type == VALUE_STRING) {
            shared_string_of(attribute->value.string)->holders++;
        }
    }
    return copy;
}

const struct ad *ad_retain(const struct ad *ad)
{
    if (ad) {
        ((struct ad *)ad)->holders++;
    }
    return ad;
}

void ad_release(const struct ad *ad)
{
    struct ad *layer = (struct ad *)ad;
    while (layer && --layer->holders == 0) {
        struct ad *parent = (struct ad *)layer->parent;
        for (size_t i = 0; i < layer->count; i++) {
            release_contents(&layer->attributes[i]);
        }
        free(layer->attributes);
        free(layer);
        layer = parent;
    }
}

static void index_attribute(struct ad *ad, uint32_t position)
{
    uint32_t key = ad->attributes[position].name->key;
    *layer_entry_for(ad, key) = (struct layer_entry){key, position};
    ad->filter[key / 64 % 2] |= UINT64_C(1) << key % 64;
}

static void grow(struct ad *ad)
{
    ad->capacity = ad->capacity ? ad->capacity * 2 : FIRST_CAPACITY;
    ad->attributes = memory_resize(ad->attributes, ad->capacity, BYTES_PER_ATTRIBUTE);
    memset(ad->attributes + ad->capacity, 0, sizeof(struct layer_entry) * 2 * ad->capacity);
    for (uint32_t position = 0; position < ad->count; position++) {
        index_attribute(ad, position);
    }
}

/* Takes over the attribute's expression or string. */
static void store(struct ad *ad, struct attribute attribute)
{
    uint32_t key = attribute.name->key;
    struct attribute *existing = layer_find(ad, key);
    if (existing) {
        release_contents(existing);
        attribute.name = existing->name; /* HTCondor keeps the first spelling too. */
        *existing = attribute;
        return;
    }
    if (ad->count == ad->capacity) {
        grow(ad);
    }
    assert(ad->attributes);
    ad->attributes[ad->count] = attribute;
    index_attribute(ad, ad->count++);
    ad->hides_scopes |= key == NAME("my")->key || key == NAME("target")->key;
}

void ad_set(struct ad *ad, const struct name *name, struct value value)
{
    if (!value_is_plain(value)) {
        store(ad, (struct attribute){name, .expression = expression_of_value(value)});
        return;
    }
    if (value.type == VALUE_STRING) {
        value.string = share_string(value.string);
    }
    store(ad, (struct attribute){name, .value = value});
}

void ad_set_expression(struct ad *ad, const struct name *name, const struct expression *expression)
{
    if (expression->root.kind == TERM_LITERAL && value_is_plain(expression->root.literal)) {
        ad_set(ad, name, expression->root.literal);
    } else {
        store(ad, (struct attribute){name, .expression = expression_retain(expression)});
    }
}

void ad_set_list(struct ad *ad, const struct name *name, const struct value *items, size_t count)
{
    store(ad, (struct attribute){name, .expression = expression_of_list(items, count)});
}

void ad_set_attribute(struct ad *ad, const struct name *name, const struct attribute *attribute)
{
    if (attribute->expression) {
        ad_set_expression(ad, name, attribute->expression);
    } else {
        ad_set(ad, name, attribute->value);
    }
}

const struct attribute *ad_find(const struct ad *ad, const struct name *name)
{
    return layers_find(ad, name->key);
}

struct value ad_plain_value(const struct ad *ad, const struct name *name)
{
    const struct attribute *attribute = layers_find(ad, name->key);
    return attribute ? attribute->value : UNDEFINED_VALUE;
}

const struct ad *ad_parent(const struct ad *ad)
{
    return ad->parent;
}

const struct attribute *ad_layer(const struct ad *ad, size_t *count)
{
    *count = ad->count;
    return ad->attributes;
}

void attribute_unparse(const struct attribute *attribute, struct text *out)
{
    if (attribute->expression) {
        expression_unparse(attribute->expression, out);
    } else {
        value_unparse(attribute->value, out);
    }
}

static void list_visible(const struct ad *layer, const struct ad *ad, attribute_list *out)
{
    if (!layer) {
        return;
    }
    list_visible(layer->parent, ad, out);
    for (size_t i = 0; i < layer->count; i++) {
        const struct attribute *attribute = &layer->attributes[i];
        if (ad_find(ad, attribute->name) == attribute) {
            ARRAY_PUSH(*out, attribute);
        }
    }
}

void ad_list_attributes(const struct ad *ad, attribute_list *out)
{
    list_visible(ad, ad, out);
}
