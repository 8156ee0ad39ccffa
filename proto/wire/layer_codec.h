/* The contents of one layer of an ad, to and from protobuf. For codec.c alone. */
#pragma once

#include "proto/wire/codec.h"

/* First encodes the layers that this one refers to. */
Wire__Layer *layer_encode(struct codec *codec, const struct ad *layer);
/* Returns a new layer, or NULL on failure. */
const struct ad *layer_decode(struct codec *codec, const Wire__Layer *wire, struct error *error);
/* Gives the name the link's next number. */
uint32_t layer_learn_name(struct codec *codec, const struct name *name);
