#include "proto/wire/mail.h"

struct owned_mail {
    struct mail mail;
    struct arena arena; /* Holds this struct too. */
};

size_t field_value_size(const ProtobufCFieldDescriptor *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(int64_t);
    default:
        return sizeof(int32_t);
    }
}

const void *field_values(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                         size_t *count)
{
    const char *bytes = (const char *)message;
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        *count = 1;
        return bytes + field->offset;
    }
    *count = *(const size_t *)(bytes + field->quantifier_offset);
    return *(const void *const *)(bytes + field->offset);
}

static void *copy_message(struct arena *arena, const ProtobufCMessage *message);

/* `message` is a shallow copy, whose field still points into the original. */
static void deepen_field(struct arena *arena, ProtobufCMessage *message,
                         const ProtobufCFieldDescriptor *field)
{
    size_t count = 0;
    const void *original = field_values(message, field, &count);
    const void **values = (const void **)((char *)message + field->offset);
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t size = count * field_value_size(field);
        *values = count ? memcpy(arena_allocate(arena, size, 1), original, size) : NULL;
        values = (const void **)*values;
    }
    for (size_t i = 0; i < count && field->type == PROTOBUF_C_TYPE_STRING; i++) {
        const char *string = values[i];
        values[i] = string && *string ? arena_copy_string(arena, string) : protobuf_c_empty_string;
    }
    for (size_t i = 0; i < count && field->type == PROTOBUF_C_TYPE_MESSAGE; i++) {
        values[i] = values[i] ? copy_message(arena, values[i]) : NULL;
    }
}

static void *copy_message(struct arena *arena, const ProtobufCMessage *message)
{
    const ProtobufCMessageDescriptor *type = message->descriptor;
    ProtobufCMessage *copy = arena_allocate(arena, 1, type->sizeof_message);
    memcpy(copy, message, type->sizeof_message);
    copy->n_unknown_fields = 0;
    copy->unknown_fields = NULL;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (field->label == PROTOBUF_C_LABEL_REPEATED || field->type >= PROTOBUF_C_TYPE_STRING) {
            deepen_field(arena, copy, field);
        }
    }
    return copy;
}

struct mail *mail_copy(const struct mail *mail)
{
    struct arena arena = {0};
    struct owned_mail *copy = arena_allocate(&arena, 1, sizeof *copy);
    const struct ad **ads = arena_allocate(&arena, mail->ad_count, sizeof *ads);
    for (size_t i = 0; i < mail->ad_count; i++) {
        ads[i] = ad_retain(mail->ads[i]);
    }
    copy->mail = (struct mail){copy_message(&arena, mail->body), ads, mail->ad_count};
    copy->arena = arena;
    return &copy->mail;
}

void mail_destroy(struct mail *mail)
{
    if (!mail) {
        return;
    }
    for (size_t i = 0; i < mail->ad_count; i++) {
        ad_release(mail->ads[i]);
    }
    struct arena arena = ((struct owned_mail *)mail)->arena;
    arena_free(&arena);
}
