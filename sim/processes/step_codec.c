#include "sim/processes/step_codec.h"

#include "proto/wire/mail_codec.h"

static Wire__Peer *encode_peer(struct codec *codec, struct peer peer)
{
    Wire__Peer *wire = codec_new_message(codec, &wire__peer__descriptor);
    wire->place_case = peer.host ? WIRE__PEER__PLACE_HOST : WIRE__PEER__PLACE__NOT_SET;
    wire->host = peer.host;
    wire->daemon = peer.daemon;
    return wire;
}

static struct peer decode_peer(const Wire__Peer *wire)
{
    struct peer peer = {0};
    if (wire) {
        peer.host = wire->place_case == WIRE__PEER__PLACE_HOST ? string_intern(wire->host) : NULL;
        peer.daemon = (enum daemon)wire->daemon;
    }
    return peer;
}

Wire__Step *step_encode(struct codec *codec, const struct step *step)
{
    const struct node_input *input = &step->input;
    Wire__Step *wire = codec_new_message(codec, &wire__step__descriptor);
    wire->node = step->node;
    wire->now_us = input->now_us;
    wire->kind = input->kind;
    wire->peer = encode_peer(codec, input->peer);
    wire->round_trip_us = input->round_trip_us;
    wire->mail = input->mail ? mail_encode(codec, input->mail) : NULL;
    wire->alarm_kind = input->alarm.kind;
    wire->alarm_subject = input->alarm.subject;
    wire->file = arena_allocate(&codec->arena, input->file.count, sizeof *wire->file);
    for (size_t i = 0; i < input->file.count; i++) {
        wire->file[wire->n_file++] = mail_encode(codec, input->file.entries[i]);
    }
    return wire;
}

static bool decode_file(struct codec *codec, const Wire__Step *wire, struct file_contents *file,
                        struct error *error)
{
    const struct mail **entries = arena_allocate(&codec->arena, wire->n_file, sizeof *entries);
    *file = (struct file_contents){entries, wire->n_file};
    for (size_t i = 0; i < wire->n_file; i++) {
        entries[i] = mail_decode(codec, wire->file[i], error);
        if (!entries[i]) {
            return false;
        }
    }
    return true;
}

bool step_decode(struct codec *codec, const Wire__Step *wire, struct step *step,
                 struct error *error)
{
    step->node = wire->node;
    step->input = (struct node_input){
        .now_us = wire->now_us,
        .kind = (enum input_kind)wire->kind,
        .peer = decode_peer(wire->peer),
        .round_trip_us = wire->round_trip_us,
        .mail = wire->mail ? mail_decode(codec, wire->mail, error) : NULL,
        .alarm = {wire->alarm_kind, wire->alarm_subject},
    };
    return (!wire->mail || step->input.mail) && decode_file(codec, wire, &step->input.file, error);
}

static Wire__Effect *encode_effect(struct codec *codec, const struct effect *effect)
{
    Wire__Effect *wire = codec_new_message(codec, &wire__effect__descriptor);
    wire->kind = effect->kind;
    wire->at_us = effect->at_us;
    wire->to = encode_peer(codec, effect->to);
    wire->connection = effect->connection;
    wire->report_failure = effect->report_failure;
    wire->timeout_us = effect->timeout_us;
    wire->file = effect->file;
    wire->mail = effect->mail ? mail_encode(codec, effect->mail) : NULL;
    wire->alarm_kind = effect->alarm.kind;
    wire->alarm_subject = effect->alarm.subject;
    return wire;
}

static bool decode_effect(struct codec *codec, const Wire__Effect *wire, struct effect *effect,
                          struct error *error)
{
    const struct mail *mail = wire->mail ? mail_decode(codec, wire->mail, error) : NULL;
    *effect = (struct effect){
        .kind = (enum effect_kind)wire->kind,
        .at_us = wire->at_us,
        .to = decode_peer(wire->to),
        .connection = (enum connection)wire->connection,
        .report_failure = wire->report_failure,
        .timeout_us = wire->timeout_us,
        .file = (enum disk_file)wire->file,
        .mail = mail ? mail_copy(mail) : NULL,
        .alarm = {wire->alarm_kind, wire->alarm_subject},
    };
    return !wire->mail || mail;
}

Wire__Outbox *outbox_encode(struct codec *codec, const struct outbox *outbox)
{
    Wire__Outbox *wire = codec_new_message(codec, &wire__outbox__descriptor);
    wire->effects = arena_allocate(&codec->arena, outbox->effects.count, sizeof *wire->effects);
    ARRAY_EACH (effect, outbox->effects) {
        wire->effects[wire->n_effects++] = encode_effect(codec, effect);
    }
    return wire;
}

bool outbox_decode(struct codec *codec, const Wire__Outbox *wire, struct outbox *outbox,
                   struct error *error)
{
    for (size_t i = 0; i < wire->n_effects; i++) {
        struct effect effect;
        if (!decode_effect(codec, wire->effects[i], &effect, error)) {
            return false;
        }
        ARRAY_PUSH(outbox->effects, effect);
    }
    return true;
}
