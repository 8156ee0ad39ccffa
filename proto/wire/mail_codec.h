/* Mail to and from protobuf. It works from descriptors, and names no type of message. */
#pragma once

#include "proto/wire/codec.h"

/* For the frame that the codec has begun. The mail must last until that is packed. */
Wire__Mail *mail_encode(struct codec *codec, const struct mail *mail);
/* From the frame that the codec last unpacked, and lent for as long. Returns NULL on failure. */
const struct mail *mail_decode(struct codec *codec, const Wire__Mail *wire, struct error *error);
