/* Steps and their outboxes to and from protobuf. */
#pragma once

#include "proto/wire/codec.h"
#include "sim/engine/driver.h"

/* Both are for the frame that the codec has begun; what they are given must last until that is
 * packed. A step goes without its outbox. */
Wire__Step *step_encode(struct codec *codec, const struct step *step);
Wire__Outbox *outbox_encode(struct codec *codec, const struct outbox *outbox);

/* The step's mail is lent for as long as the frame lasts. */
bool step_decode(struct codec *codec, const Wire__Step *wire, struct step *step,
                 struct error *error);
/* Appends the effects, which own their mail. */
bool outbox_decode(struct codec *codec, const Wire__Outbox *wire, struct outbox *outbox,
                   struct error *error);
