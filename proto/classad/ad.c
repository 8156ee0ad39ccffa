/* Making, filling and sharing ads. */
#include "proto/classad/ad.h"

#include "proto/classad/layer.h"
#include "proto/classad/term.h"

enum {
    FIRST_CAPACITY = 4,
    LAST_OWNED_BIT = 63,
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

static void retain_contents(const struct attribute *attribute)
{
    if (attribute->expression) {
        expression_retain(attribute->expression);
    } else if (attribute->value.type == VALUE_STRING) {
        shared_string_of(attribute->value.string)->holders++;
    }
}

static inline void visit_owned(const struct ad *layer, void (*visit)(const struct attribute *))
{
    for (uint64_t left = layer->owned & (UINT64_MAX >> 1); left; left &= left - 1) {
        visit(&layer->attributes[__builtin_ctzll(left)]);
    }
    for (size_t position = LAST_OWNED_BIT; position < layer->count; position++) {
        visit(&layer->attributes[position]);
    }
}

static uint64_t owned_bit(const struct ad *ad, const struct attribute *place)
{
    ptrdiff_t position = place - ad->attributes;
    return UINT64_C(1) << (position < LAST_OWNED_BIT ? position : LAST_OWNED_BIT);
}

static void clear_index(struct ad *ad)
{
    memset(layer_entries(ad), 0, sizeof(struct layer_entry) * 2 * ad->capacity);
}

struct ad *ad_create_with_room(const struct ad *parent, size_t count)
{
    uint32_t capacity = count > 0;
    while (capacity < count) {
        capacity *= 2;
    }
    struct ad *ad = memory_resize(NULL, 1, sizeof *ad + (size_t)capacity * BYTES_PER_ATTRIBUTE);
    *ad = (struct ad){
        .parent = ad_retain(parent),
        .attributes = (struct attribute *)(ad + 1),
        .capacity = capacity,
        .holders = 1,
        .hides_scopes = parent && parent->hides_scopes,
    };
    clear_index(ad);
    return ad;
}

struct ad *ad_create(const struct ad *parent)
{
    return ad_create_with_room(parent, FIRST_CAPACITY);
}

struct ad *ad_copy(const struct ad *ad)
{
    roll_up_fill(ad);
    struct ad *copy = ad_create_with_room(ad->parent, ad->capacity);
    *copy = *ad;
    copy->attributes = memcpy(copy + 1, ad->attributes, (size_t)ad->capacity * BYTES_PER_ATTRIBUTE);
    copy->holders = 1;
    copy->has_own_block = false;
    copy->references = NULL;
    visit_owned(copy, retain_contents);
    return copy;
}

const struct ad *ad_retain(const struct ad *ad)
{
    if (ad) {
        ((struct ad *)ad)->holders++;
    }
    return ad;
}

static void forget_references(struct ad *layer)
{
    if (layer->references) {
        ARRAY_FREE(*layer->references);
        free(layer->references);
        layer->references = NULL;
    }
}

static void destroy_layer(struct ad *layer)
{
    visit_owned(layer, release_contents);
    if (layer->roll_up) {
        roll_up_destroy(layer->roll_up);
    }
    if (layer->has_own_block) {
        free(layer->attributes);
    }
    forget_references(layer);
    free(layer);
}

void ad_release(const struct ad *ad)
{
    struct ad *layer = (struct ad *)ad;
    while (layer && --layer->holders == 0) {
        struct ad *parent = (struct ad *)layer->parent;
        destroy_layer(layer);
        layer = parent;
    }
}

static void grow(struct ad *ad)
{
    struct attribute *outgrown = ad->attributes;
    ad->capacity = ad->capacity ? ad->capacity * 2 : FIRST_CAPACITY;
    ad->attributes = memory_resize(NULL, ad->capacity, BYTES_PER_ATTRIBUTE);
    memcpy(ad->attributes, outgrown, ad->count * sizeof *outgrown);
    if (ad->has_own_block) {
        free(outgrown);
    }
    ad->has_own_block = true;
    clear_index(ad);
    for (uint32_t position = 0; position < ad->count; position++) {
        uint32_t key = ad->attributes[position].name->key;
        *layer_entry_for(ad, key) = (struct layer_entry){key, position};
    }
}

/* Where the attribute belongs, with any earlier contents released. */
static struct attribute *place_for(struct ad *ad, const struct name *name)
{
    uint32_t key = name->key;
    forget_references(ad);
    const struct layer_entry *entry =
        ad->count && layer_admits(ad, key) ? layer_entry_for(ad, key) : NULL;
    if (entry && entry->key) {
        struct attribute *existing = &ad->attributes[entry->position];
        if (ad->owned & owned_bit(ad, existing)) {
            release_contents(existing);
        }
        ad->owned &= ~owned_bit(ad, existing) | UINT64_C(1) << LAST_OWNED_BIT;
        return existing; /* HTCondor keeps the first spelling too. */
    }
    if (ad->count == ad->capacity) {
        grow(ad);
    }
    *layer_entry_for(ad, key) = (struct layer_entry){key, ad->count};
    layer_admit(ad, key);
    ad->hides_scopes |= key == NAME("my")->key || key == NAME("target")->key;
    ad->attributes[ad->count].name = name;
    return &ad->attributes[ad->count++];
}

/* These two take over the expression or the string. */
static void store_value(struct ad *ad, const struct name *name, struct value value)
{
    struct attribute *place = place_for(ad, name);
    place->expression = NULL;
    place->value = value;
    ad->owned |= value.type == VALUE_STRING ? owned_bit(ad, place) : 0;
}

static void store_expression(struct ad *ad, const struct name *name,
                             const struct expression *expression)
{
    struct attribute *place = place_for(ad, name);
    place->expression = expression;
    place->value = UNDEFINED_VALUE;
    ad->owned |= owned_bit(ad, place);
    ad->has_expressions = true;
}

void ad_set(struct ad *ad, const struct name *name, struct value value)
{
    if (!value_is_plain(value)) {
        store_expression(ad, name, expression_of_value(value));
        return;
    }
    if (value.type == VALUE_STRING) {
        value.string = share_string(value.string);
    }
    store_value(ad, name, value);
}

void ad_set_lasting(struct ad *ad, const struct name *name, const char *string)
{
    if (ad->count >= LAST_OWNED_BIT) {
        ad_set(ad, name, STRING_VALUE(string));
        return;
    }
    struct attribute *place = place_for(ad, name);
    place->expression = NULL;
    place->value = STRING_VALUE(string);
}

void ad_set_expression(struct ad *ad, const struct name *name, const struct expression *expression)
{
    if (expression->root.kind == TERM_LITERAL && value_is_plain(expression->root.literal)) {
        ad_set(ad, name, expression->root.literal);
    } else {
        store_expression(ad, name, expression_retain(expression));
    }
}

void ad_set_list(struct ad *ad, const struct name *name, const struct value *items, size_t count)
{
    store_expression(ad, name, expression_of_list(items, count));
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

void ad_prefetch(const struct ad *ad, const struct name *name)
{
    PREFETCH(ad->parent);
    PREFETCH(ad->capacity ? layer_entries(ad) + layer_home_of(ad, name->key) : NULL);
}

const struct ad *ad_parent(const struct ad *ad)
{
    return ad->parent;
}

const struct attribute *ad_layer(const struct ad *ad, size_t *count)
{
    roll_up_fill(ad);
    *count = ad->count;
    return ad->attributes;
}

static void add_references(reference_list *list, const struct expression *expression)
{
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(*list, references[i]);
    }
}

const struct reference *ad_layer_references(const struct ad *ad, size_t *count)
{
    if (!ad->has_expressions) {
        *count = 0;
        return NULL;
    }
    if (!ad->references) {
        reference_list *list = memory_allocate(1, sizeof *list);
        for (size_t i = 0; i < ad->count; i++) {
            if (ad->attributes[i].expression) {
                add_references(list, ad->attributes[i].expression);
            }
        }
        ((struct ad *)ad)->references = list;
    }
    *count = ad->references->count;
    return ad->references->items;
}

bool attributes_are_identical(const struct attribute *one, const struct attribute *other)
{
    if (one->expression || other->expression) {
        return one->expression == other->expression ||
               (one->expression && other->expression &&
                strcmp(expression_source(one->expression), expression_source(other->expression)) ==
                    0);
    }
    if (one->value.type != other->value.type) {
        return false;
    }
    switch (one->value.type) {
    case VALUE_STRING:
        return strcmp(one->value.string, other->value.string) == 0;
    case VALUE_BOOLEAN:
        return one->value.boolean == other->value.boolean;
    case VALUE_INTEGER:
    case VALUE_REAL: /* By its bits, which tell 0.0 from -0.0. */
        return one->value.integer == other->value.integer;
    default:
        return true;
    }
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
    roll_up_fill(layer);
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
