/* A message or a record, with the ads that go with it. */
#pragma once

#include "proto/base/arena.h"
#include "proto/classad/ad.h"
#include "proto/wire/claims.pb-c.h"
#include "proto/wire/negotiation.pb-c.h"
#include "proto/wire/pool.pb-c.h"

struct mail {
    const void *body; /* A struct generated from one of the .proto files here. */
    const struct ad *const *ads;
    size_t ad_count;
};

/* Opens the initialiser of a generated struct: `(Wire__Match){WIRE_TYPE(match), .claim = 7}`. */
#define WIRE_TYPE(type) .base = PROTOBUF_C_MESSAGE_INIT(&wire__##type##__descriptor)

static inline const ProtobufCMessageDescriptor *mail_type(const struct mail *mail)
{
    return ((const ProtobufCMessage *)mail->body)->descriptor;
}

#define MAIL_IS(mail, type) (mail_type(mail) == &wire__##type##__descriptor)

/* Copies the body and shares the ads. In the copy a string that was left out is empty, never NULL,
 * just as it would be after crossing a socket. */
struct mail *mail_copy(const struct mail *mail);
/* Only for what mail_copy returned. Accepts NULL. */
void mail_destroy(struct mail *mail);

/* The size of one value of the field within its struct or its array. */
size_t field_value_size(const ProtobufCFieldDescriptor *field);
/* Where the field's values are, and how many: one, unless it is repeated. */
const void *field_values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         size_t *count);
