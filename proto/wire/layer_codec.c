#include "proto/wire/layer_codec.h"

#include "proto/classad/roll_up.h"

/* An attribute's tag is its name's number times this, plus its kind. */
enum {
    KIND_COUNT = 8
};

uint32_t layer_learn_name(struct codec *codec, const struct name *name)
{
    ARRAY_PUSH(codec->names, name);
    id_map_put(&codec->name_numbers, (uintptr_t)name, codec->names.count);
    return (uint32_t)codec->names.count;
}

/* ---- Sending ---- */

static uint32_t encode_name(struct codec *codec, const struct name *name)
{
    uint32_t number = (uint32_t)id_map_get(&codec->name_numbers, (uintptr_t)name);
    if (number) {
        return number;
    }
    ARRAY_PUSH(codec->unsent_names, name->text);
    return layer_learn_name(codec, name);
}

static Wire__Layer__Kind encode_contents(Wire__Layer *wire, const struct attribute *attribute)
{
    if (attribute->expression) {
        wire->texts[wire->n_texts++] = expression_source(attribute->expression);
        return WIRE__LAYER__KIND__EXPRESSION;
    }
    switch (attribute->value.type) {
    case VALUE_ERROR:
        return WIRE__LAYER__KIND__ERROR;
    case VALUE_BOOLEAN:
        return attribute->value.boolean ? WIRE__LAYER__KIND__YES : WIRE__LAYER__KIND__NO;
    case VALUE_INTEGER:
        wire->integers[wire->n_integers++] = attribute->value.integer;
        return WIRE__LAYER__KIND__INTEGER;
    case VALUE_REAL:
        wire->reals[wire->n_reals++] = attribute->value.real;
        return WIRE__LAYER__KIND__REAL;
    case VALUE_STRING:
        wire->texts[wire->n_texts++] = attribute->value.string;
        return WIRE__LAYER__KIND__TEXT;
    default:
        return WIRE__LAYER__KIND__UNDEFINED;
    }
}

static void encode_attributes(struct codec *codec, Wire__Layer *wire, const struct ad *layer)
{
    const struct attribute *attributes = ad_layer(layer, &wire->n_tags);
    wire->tags = arena_allocate(&codec->arena, wire->n_tags, sizeof *wire->tags);
    wire->integers = arena_allocate(&codec->arena, wire->n_tags, sizeof *wire->integers);
    wire->reals = arena_allocate(&codec->arena, wire->n_tags, sizeof *wire->reals);
    wire->texts = arena_allocate(&codec->arena, wire->n_tags, sizeof *wire->texts);
    for (size_t i = 0; i < wire->n_tags; i++) {
        wire->tags[i] = encode_name(codec, attributes[i].name) * KIND_COUNT +
                        encode_contents(wire, &attributes[i]);
    }
}

static void encode_roll_up(struct codec *codec, Wire__Layer *wire, const struct roll_up *roll_up)
{
    wire->columns = arena_allocate(&codec->arena, 2 * roll_up->column_count, sizeof *wire->columns);
    for (size_t i = 0; i < roll_up->column_count; i++) {
        wire->columns[wire->n_columns++] = encode_name(codec, roll_up->columns[i].list);
        wire->columns[wire->n_columns++] = encode_name(codec, roll_up->columns[i].attribute);
    }
    wire->members = arena_allocate(&codec->arena, roll_up->member_count, sizeof *wire->members);
    for (size_t i = 0; i < roll_up->member_count; i++) {
        wire->members[wire->n_members++] = codec_encode_ad(codec, roll_up->members[i]);
    }
}

Wire__Layer *layer_encode(struct codec *codec, const struct ad *layer)
{
    Wire__Layer *wire = codec_new_message(codec, &wire__layer__descriptor);
    wire->parent = codec_encode_ad(codec, ad_parent(layer));
    if (roll_up_pending(layer)) {
        encode_roll_up(codec, wire, roll_up_pending(layer));
    } else {
        encode_attributes(codec, wire, layer);
    }
    return wire;
}

/* ---- Receiving ---- */

static bool decode_name(const struct codec *codec, uint32_t number, const struct name **name,
                        struct error *error)
{
    if (!number || number > codec->names.count) {
        codec_reject(error, "uses a name that was never sent");
        return false;
    }
    *name = codec->names.items[number - 1];
    return true;
}

/* Takes the value from the front of its list. False if that is empty. */
static bool take_value(Wire__Layer *rest, Wire__Layer__Kind kind, struct value *value)
{
    switch (kind) {
    case WIRE__LAYER__KIND__INTEGER:
        *value = INTEGER_VALUE(rest->n_integers ? *rest->integers++ : 0);
        return rest->n_integers-- > 0;
    case WIRE__LAYER__KIND__REAL:
        *value = REAL_VALUE(rest->n_reals ? *rest->reals++ : 0);
        return rest->n_reals-- > 0;
    case WIRE__LAYER__KIND__TEXT:
    case WIRE__LAYER__KIND__EXPRESSION:
        *value = STRING_VALUE(rest->n_texts ? *rest->texts++ : "");
        return rest->n_texts-- > 0;
    case WIRE__LAYER__KIND__YES:
    case WIRE__LAYER__KIND__NO:
        *value = BOOLEAN_VALUE(kind == WIRE__LAYER__KIND__YES);
        return true;
    default:
        *value = kind == WIRE__LAYER__KIND__ERROR ? ERROR_VALUE : UNDEFINED_VALUE;
        return true;
    }
}

static bool decode_attribute(struct codec *codec, uint32_t tag, Wire__Layer *rest, struct ad *layer,
                             struct error *error)
{
    Wire__Layer__Kind kind = (Wire__Layer__Kind)(tag % KIND_COUNT);
    struct attribute attribute = {0};
    if (!decode_name(codec, tag / KIND_COUNT, &attribute.name, error)) {
        return false;
    }
    if (!take_value(rest, kind, &attribute.value)) {
        return codec_reject(error, "lacks an attribute's value");
    }
    if (kind == WIRE__LAYER__KIND__EXPRESSION) {
        attribute.expression =
            expression_cache_parse(codec->expressions, attribute.value.string, error);
        if (!attribute.expression) {
            error_prefix(error, "attribute %s in a frame does not parse: ", attribute.name->text);
            error->internal = true;
            return false;
        }
    }
    ad_set_attribute(layer, attribute.name, &attribute);
    return true;
}

static const struct ad *decode_roll_up(struct codec *codec, const Wire__Layer *wire,
                                       const struct ad *parent, struct error *error)
{
    size_t column_count = wire->n_columns / 2;
    struct roll_up_column *columns = arena_allocate(&codec->arena, column_count, sizeof *columns);
    const struct ad **members = arena_allocate(&codec->arena, wire->n_members, sizeof *members);
    bool decoded = true;
    for (size_t i = 0; decoded && i < column_count; i++) {
        decoded = decode_name(codec, wire->columns[2 * i], &columns[i].list, error) &&
                  decode_name(codec, wire->columns[2 * i + 1], &columns[i].attribute, error);
    }
    for (size_t i = 0; decoded && i < wire->n_members; i++) {
        decoded = codec_decode_ad(codec, wire->members[i], &members[i], error);
    }
    return decoded ? roll_up_create(
                         parent, (struct roll_up){columns, column_count, members, wire->n_members})
                   : NULL;
}

const struct ad *layer_decode(struct codec *codec, const Wire__Layer *wire, struct error *error)
{
    const struct ad *parent = NULL;
    if (!codec_decode_ad(codec, wire->parent, &parent, error)) {
        return NULL;
    }
    if (wire->n_columns) {
        return decode_roll_up(codec, wire, parent, error);
    }
    struct ad *layer = ad_create_with_room(parent, wire->n_tags);
    Wire__Layer rest = *wire;
    for (size_t i = 0; i < wire->n_tags; i++) {
        if (!decode_attribute(codec, wire->tags[i], &rest, layer, error)) {
            ad_release(layer);
            return NULL;
        }
    }
    return layer;
}
