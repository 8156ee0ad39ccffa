#include "proto/wire/mail_codec.h"

#include <math.h>
#include <stdio.h>

typedef ARRAY(double *) double_list;

/* Appends the place of every double in the message, in an order that both ends share. */
static void find_doubles(const ProtobufCMessage *message, double_list *places)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field && field < type->fields + type->n_fields; field++) {
        size_t count = 0;
        const void *values = field_values(message, field, &count);
        for (size_t i = 0; i < count && field->type == PROTOBUF_C_TYPE_DOUBLE; i++) {
            ARRAY_PUSH(*places, (double *)values + i);
        }
        for (size_t i = 0; i < count && field->type == PROTOBUF_C_TYPE_MESSAGE; i++) {
            const ProtobufCMessage *inner = ((const ProtobufCMessage *const *)values)[i];
            if (inner) {
                find_doubles(inner, places);
            }
        }
    }
}

static void note_negative_zeros(struct codec *codec, const ProtobufCMessage *body, Wire__Mail *wire)
{
    double_list places = {0};
    find_doubles(body, &places);
    wire->negative_zeros = arena_allocate(&codec->arena, places.count, sizeof(uint32_t));
    for (size_t i = 0; i < places.count; i++) {
        if (*places.items[i] == 0 && signbit(*places.items[i])) {
            wire->negative_zeros[wire->n_negative_zeros++] = (uint32_t)i;
        }
    }
    ARRAY_FREE(places);
}

static void restore_negative_zeros(const Wire__Mail *wire, const ProtobufCMessage *body)
{
    double_list places = {0};
    if (wire->n_negative_zeros) {
        find_doubles(body, &places);
    }
    for (size_t i = 0; i < wire->n_negative_zeros; i++) {
        if (wire->negative_zeros[i] < places.count) {
            *places.items[wire->negative_zeros[i]] = -0.0;
        }
    }
    ARRAY_FREE(places);
}

static const ProtobufCFieldDescriptor *body_field(const ProtobufCMessageDescriptor *type)
{
    for (unsigned i = 0; i < wire__mail__descriptor.n_fields; i++) {
        if (wire__mail__descriptor.fields[i].descriptor == type) {
            return &wire__mail__descriptor.fields[i];
        }
    }
    fprintf(stderr, "flocksim: %s needs a line in Mail, in transport.proto\n", type->short_name);
    abort();
}

Wire__Mail *mail_encode(struct codec *codec, const struct mail *mail)
{
    Wire__Mail *wire = codec_new_message(codec, &wire__mail__descriptor);
    const ProtobufCFieldDescriptor *field = body_field(mail_type(mail));
    wire->body_case = (Wire__Mail__BodyCase)field->id;
    memcpy((char *)wire + field->offset, &mail->body, sizeof mail->body);
    note_negative_zeros(codec, mail->body, wire);
    wire->n_ads = mail->ad_count;
    wire->ads = arena_allocate(&codec->arena, mail->ad_count, sizeof *wire->ads);
    for (size_t i = 0; i < mail->ad_count; i++) {
        wire->ads[i] = codec_encode_ad(codec, mail->ads[i]);
    }
    return wire;
}

const struct mail *mail_decode(struct codec *codec, const Wire__Mail *wire, struct error *error)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&wire__mail__descriptor, wire->body_case);
    if (!field) {
        codec_reject(error, "holds mail without a body");
        return NULL;
    }
    const struct ad **ads = arena_allocate(&codec->arena, wire->n_ads, sizeof *ads);
    for (size_t i = 0; i < wire->n_ads; i++) {
        if (!codec_decode_ad(codec, wire->ads[i], &ads[i], error)) {
            return NULL;
        }
    }
    struct mail *mail = arena_allocate(&codec->arena, 1, sizeof *mail);
    *mail = (struct mail){.ads = ads, .ad_count = wire->n_ads};
    memcpy(&mail->body, (const char *)wire + field->offset, sizeof mail->body);
    restore_negative_zeros(wire, mail->body);
    return mail;
}
