#include "proto/wire/codec.h"

#include "proto/base/hash.h"

#include <assert.h>

struct layer_number {
    const struct ad *layer;
    uint32_t number;
    UT_hash_handle hh;
};

void *codec_new_message(struct codec *codec, const ProtobufCMessageDescriptor *type)
{
    void *message = arena_allocate(&codec->arena, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

bool codec_reject(struct error *error, const char *fault)
{
    error_set_internal(error, "a frame %s", fault);
    return false;
}

/* Holding the layer keeps its address from being given to another. */
static uint32_t remember_layer(struct codec *codec, const struct ad *layer)
{
    ARRAY_PUSH(codec->layers, ad_retain(layer));
    struct layer_number *entry = memory_allocate(1, sizeof *entry);
    entry->layer = layer;
    entry->number = (uint32_t)codec->layers.count;
    HASH_ADD_PTR(codec->numbers, layer, entry);
    return entry->number;
}

static void forget_layers(struct codec *codec)
{
    HASH_DESTROY(codec->numbers, free);
    ARRAY_EACH (layer, codec->layers) {
        ad_release(*layer);
    }
    codec->layers.count = 0;
}

void codec_free(struct codec *codec)
{
    forget_layers(codec);
    ARRAY_FREE(codec->layers);
    ARRAY_FREE(codec->unsent);
    arena_free(&codec->arena);
    *codec = (struct codec){.expressions = codec->expressions};
}

/* ---- Sending ---- */

Wire__Frame *codec_begin_reply(struct codec *codec)
{
    arena_reset(&codec->arena);
    codec->unsent.count = 0;
    return codec_new_message(codec, &wire__frame__descriptor);
}

Wire__Frame *codec_begin_request(struct codec *codec)
{
    Wire__Frame *frame = codec_begin_reply(codec);
    if (codec->layers.count > MOST_REMEMBERED_LAYERS) {
        forget_layers(codec);
        frame->forget_layers = true;
    }
    return frame;
}

static void encode_value(Wire__Attribute *wire, struct value value)
{
    assert(value.type != VALUE_LIST && value.type != VALUE_CLASSAD);
    switch (value.type) {
    case VALUE_ERROR:
        wire->value_case = WIRE__ATTRIBUTE__VALUE_ERROR;
        break;
    case VALUE_BOOLEAN:
        wire->value_case = WIRE__ATTRIBUTE__VALUE_BOOLEAN;
        wire->boolean = value.boolean;
        break;
    case VALUE_INTEGER:
        wire->value_case = WIRE__ATTRIBUTE__VALUE_INTEGER;
        wire->integer = value.integer;
        break;
    case VALUE_REAL:
        wire->value_case = WIRE__ATTRIBUTE__VALUE_REAL;
        wire->real = value.real;
        break;
    case VALUE_STRING:
        wire->value_case = WIRE__ATTRIBUTE__VALUE_TEXT;
        wire->text = value.string;
        break;
    default:
        break;
    }
}

static Wire__Attribute *encode_attribute(struct codec *codec, const struct attribute *attribute)
{
    Wire__Attribute *wire = codec_new_message(codec, &wire__attribute__descriptor);
    wire->name = attribute->name->text;
    if (attribute->expression) {
        wire->value_case = WIRE__ATTRIBUTE__VALUE_EXPRESSION;
        wire->expression = expression_source(attribute->expression);
    } else {
        encode_value(wire, attribute->value);
    }
    return wire;
}

uint32_t codec_encode_ad(struct codec *codec, const struct ad *ad)
{
    if (!ad) {
        return 0;
    }
    struct layer_number *known = NULL;
    HASH_FIND_PTR(codec->numbers, &ad, known);
    if (known) {
        return known->number;
    }
    Wire__Layer *wire = codec_new_message(codec, &wire__layer__descriptor);
    wire->parent = codec_encode_ad(codec, ad_parent(ad));
    const struct attribute *attributes = ad_layer(ad, &wire->n_attributes);
    wire->attributes = arena_allocate(&codec->arena, wire->n_attributes, sizeof *wire->attributes);
    for (size_t i = 0; i < wire->n_attributes; i++) {
        wire->attributes[i] = encode_attribute(codec, &attributes[i]);
    }
    ARRAY_PUSH(codec->unsent, wire);
    return remember_layer(codec, ad);
}

struct packed_frame codec_pack(struct codec *codec, Wire__Frame *frame)
{
    frame->layers = codec->unsent.items;
    frame->n_layers = codec->unsent.count;
    size_t size = protobuf_c_message_get_packed_size(&frame->base);
    uint8_t *bytes = arena_allocate(&codec->arena, size, 1);
    protobuf_c_message_pack(&frame->base, bytes);
    return (struct packed_frame){bytes, size};
}

/* ---- Receiving ---- */

bool codec_decode_ad(const struct codec *codec, uint32_t number, const struct ad **ad,
                     struct error *error)
{
    if (number > codec->layers.count) {
        return codec_reject(error, "names an ad that was never sent");
    }
    *ad = number ? codec->layers.items[number - 1] : NULL;
    return true;
}

static struct value decode_value(const Wire__Attribute *wire)
{
    switch (wire->value_case) {
    case WIRE__ATTRIBUTE__VALUE_ERROR:
        return ERROR_VALUE;
    case WIRE__ATTRIBUTE__VALUE_BOOLEAN:
        return BOOLEAN_VALUE(wire->boolean);
    case WIRE__ATTRIBUTE__VALUE_INTEGER:
        return INTEGER_VALUE(wire->integer);
    case WIRE__ATTRIBUTE__VALUE_REAL:
        return REAL_VALUE(wire->real);
    case WIRE__ATTRIBUTE__VALUE_TEXT:
        return STRING_VALUE(wire->text);
    default:
        return UNDEFINED_VALUE;
    }
}

static bool decode_attribute(struct codec *codec, const Wire__Attribute *wire, struct ad *layer,
                             struct error *error)
{
    struct attribute attribute = {.name = name_intern(wire->name), .value = decode_value(wire)};
    if (wire->value_case == WIRE__ATTRIBUTE__VALUE_EXPRESSION) {
        attribute.expression = expression_cache_parse(codec->expressions, wire->expression, error);
        if (!attribute.expression) {
            error_prefix(error, "attribute %s in a frame does not parse: ", wire->name);
            error->internal = true;
            return false;
        }
    }
    ad_set_attribute(layer, attribute.name, &attribute);
    return true;
}

static bool decode_layer(struct codec *codec, const Wire__Layer *wire, struct error *error)
{
    const struct ad *parent = NULL;
    if (!codec_decode_ad(codec, wire->parent, &parent, error)) {
        return false;
    }
    struct ad *layer = ad_create(parent);
    bool decoded = true;
    for (size_t i = 0; decoded && i < wire->n_attributes; i++) {
        decoded = decode_attribute(codec, wire->attributes[i], layer, error);
    }
    remember_layer(codec, layer);
    ad_release(layer);
    return decoded;
}

static void *allocate_in_arena(void *arena, size_t size)
{
    return arena_allocate(arena, size, 1);
}

static void leave_in_arena(void *arena, void *block)
{
    (void)arena, (void)block;
}

const Wire__Frame *codec_unpack(struct codec *codec, struct packed_frame packed,
                                struct error *error)
{
    arena_reset(&codec->arena);
    ProtobufCAllocator allocator = {allocate_in_arena, leave_in_arena, &codec->arena};
    const Wire__Frame *frame = (const Wire__Frame *)protobuf_c_message_unpack(
        &wire__frame__descriptor, &allocator, packed.size, packed.bytes);
    if (!frame) {
        codec_reject(error, "is not valid protobuf");
        return NULL;
    }
    if (frame->forget_layers) {
        forget_layers(codec);
    }
    for (size_t i = 0; i < frame->n_layers; i++) {
        if (!decode_layer(codec, frame->layers[i], error)) {
            return NULL;
        }
    }
    return frame;
}
