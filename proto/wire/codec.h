/* Frames, and the ads in them, to and from protobuf. */
#pragma once

#include "proto/base/id_map.h"
#include "proto/wire/expression_cache.h"
#include "proto/wire/mail.h"
#include "proto/wire/transport.pb-c.h"

/* A link forgets nothing until it knows more layers than this. One frame may hold any number. */
#define USUAL_REMEMBERED_LAYERS 4096

struct known_layer {
    const struct ad *layer; /* Retained, which keeps its address from being given to another. */
    bool was_named;         /* Since the link last forgot any. */
};

/* One end of a link. The two ends must take turns, and each must unpack every frame that the other
 * packs, for they keep the same list of layers. Start with only `expressions` set. */
struct codec {
    struct expression_cache *expressions; /* Borrowed, and shared by a process's links. */
    struct arena arena;                   /* Holds the latest frame. */
    ARRAY(struct known_layer) layers;     /* Layer 1 comes first. */
    struct id_map layer_numbers;          /* The same layers, by address. */
    ARRAY(const struct name *) names;
    struct id_map name_numbers;
    ARRAY(Wire__Layer *) unsent_layers;
    ARRAY(const char *) unsent_names;
};

struct packed_frame {
    const uint8_t *bytes;
    size_t size;
};

/* What the codec returns lasts until it next begins or unpacks a frame. */

/* An empty frame to fill. The layers of a request's ads are still known in its reply. */
Wire__Frame *codec_begin_frame(struct codec *codec);
/* Has both ends drop the layers that no frame has named since the last time. Only for a request,
 * before any of its ads is encoded. */
void codec_forget_unused(struct codec *codec, Wire__Frame *request);
/* The ad's number, 0 for NULL. Layers that the other end lacks will go with the frame. */
uint32_t codec_encode_ad(struct codec *codec, const struct ad *ad);
struct packed_frame codec_pack(struct codec *codec, Wire__Frame *frame);

/* Returns NULL on failure, after which the link is of no more use. */
const Wire__Frame *codec_unpack(struct codec *codec, struct packed_frame packed,
                                struct error *error);
bool codec_decode_ad(struct codec *codec, uint32_t number, const struct ad **ad,
                     struct error *error);

/* Leaves the codec ready for a new link. */
void codec_free(struct codec *codec);

/* A generated struct with every field at its default, in the codec's arena. */
void *codec_new_message(struct codec *codec, const ProtobufCMessageDescriptor *type);
/* Fills the error for a frame that no codec would send, and returns false. */
bool codec_reject(struct error *error, const char *fault);
