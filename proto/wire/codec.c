#include "proto/wire/codec.h"

#include "proto/wire/layer_codec.h"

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

/* Takes over a reference to the layer. */
static uint32_t remember_layer(struct codec *codec, const struct ad *layer)
{
    ARRAY_PUSH(codec->layers, (struct known_layer){layer, .was_named = true});
    id_map_put(&codec->layer_numbers, (uintptr_t)layer, codec->layers.count);
    return (uint32_t)codec->layers.count;
}

static void forget_unused_layers(struct codec *codec)
{
    size_t kept = 0;
    id_map_free(&codec->layer_numbers);
    ARRAY_EACH (known, codec->layers) {
        if (known->was_named) {
            codec->layers.items[kept++] = (struct known_layer){.layer = known->layer};
            id_map_put(&codec->layer_numbers, (uintptr_t)known->layer, kept);
        } else {
            ad_release(known->layer);
        }
    }
    codec->layers.count = kept;
}

void codec_free(struct codec *codec)
{
    ARRAY_EACH (known, codec->layers) {
        ad_release(known->layer);
    }
    ARRAY_FREE(codec->layers);
    id_map_free(&codec->layer_numbers);
    ARRAY_FREE(codec->names);
    id_map_free(&codec->name_numbers);
    ARRAY_FREE(codec->unsent_layers);
    ARRAY_FREE(codec->unsent_names);
    arena_free(&codec->arena);
    *codec = (struct codec){.expressions = codec->expressions};
}

/* ---- Sending ---- */

Wire__Frame *codec_begin_frame(struct codec *codec)
{
    arena_reset(&codec->arena);
    codec->unsent_layers.count = codec->unsent_names.count = 0;
    return codec_new_message(codec, &wire__frame__descriptor);
}

void codec_forget_unused(struct codec *codec, Wire__Frame *request)
{
    if (codec->layers.count > USUAL_REMEMBERED_LAYERS) {
        forget_unused_layers(codec);
        request->forget_layers = true;
    }
}

uint32_t codec_encode_ad(struct codec *codec, const struct ad *ad)
{
    if (!ad) {
        return 0;
    }
    uint32_t number = (uint32_t)id_map_get(&codec->layer_numbers, (uintptr_t)ad);
    if (number) {
        codec->layers.items[number - 1].was_named = true;
        return number;
    }
    Wire__Layer *wire = layer_encode(codec, ad);
    ARRAY_PUSH(codec->unsent_layers, wire);
    return remember_layer(codec, ad_retain(ad));
}

struct packed_frame codec_pack(struct codec *codec, Wire__Frame *frame)
{
    frame->layers = codec->unsent_layers.items;
    frame->n_layers = codec->unsent_layers.count;
    frame->names = codec->unsent_names.items;
    frame->n_names = codec->unsent_names.count;
    size_t size = protobuf_c_message_get_packed_size(&frame->base);
    uint8_t *bytes = arena_allocate(&codec->arena, size, 1);
    protobuf_c_message_pack(&frame->base, bytes);
    return (struct packed_frame){bytes, size};
}

/* ---- Receiving ---- */

bool codec_decode_ad(struct codec *codec, uint32_t number, const struct ad **ad,
                     struct error *error)
{
    if (number > codec->layers.count) {
        return codec_reject(error, "names an ad that was never sent");
    }
    *ad = NULL;
    if (number) {
        codec->layers.items[number - 1].was_named = true;
        *ad = codec->layers.items[number - 1].layer;
    }
    return true;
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
        forget_unused_layers(codec);
    }
    for (size_t i = 0; i < frame->n_names; i++) {
        layer_learn_name(codec, name_intern(frame->names[i]));
    }
    for (size_t i = 0; i < frame->n_layers; i++) {
        const struct ad *layer = layer_decode(codec, frame->layers[i], error);
        if (!layer) {
            return NULL;
        }
        remember_layer(codec, layer);
    }
    return frame;
}
