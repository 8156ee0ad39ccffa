/* Lines are made from the messages' descriptors, so a new field appears here by itself. */
#include "sim/report/trace.h"

#include "nodes/node/ad_facts.h"
#include "sim/report/json.h"

static json_t *message_json(const ProtobufCMessage *message);

static json_t *value_json(const ProtobufCFieldDescriptor *field, const void *value)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        return json_text(*(const char *const *)value);
    case PROTOBUF_C_TYPE_MESSAGE:
        return message_json(*(const ProtobufCMessage *const *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return json_string(
            protobuf_c_enum_descriptor_get_value(field->descriptor, *(const int *)value)->name);
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)value);
    case PROTOBUF_C_TYPE_DOUBLE:
        return json_number(*(const double *)value + 0.0); /* A zero loses its sign on the wire. */
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
        return json_integer(*(const int64_t *)value);
    case PROTOBUF_C_TYPE_UINT32:
        return json_integer(*(const uint32_t *)value);
    default:
        return json_integer(*(const int32_t *)value);
    }
}

static json_t *field_json(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    size_t count = 0;
    const char *values = field_values(message, field, &count);
    if (field->label != PROTOBUF_C_LABEL_REPEATED) {
        return value_json(field, values);
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, value_json(field, values + i * field_value_size(field)));
    }
    return list;
}

static json_t *message_json(const ProtobufCMessage *message)
{
    if (!message) {
        return json_null();
    }
    json_t *object = json_object();
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        json_object_set_new(object, field->name, field_json(message, field));
    }
    return object;
}

/* Whole ads would drown the trace. These attributes tell them apart and show how they change. */
static json_t *ad_json(const struct ad *ad)
{
    const struct name *const shown[] = {NAME("Name"),     NAME("ClusterId"),  NAME("ProcId"),
                                        NAME("State"),    NAME("Cpus"),       NAME("Memory"),
                                        NAME("IdleJobs"), NAME("RunningJobs")};
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(shown) && ad_find(ad, NAME("MyType")); i++) {
        struct value value = ad_plain_value(ad, shown[i]);
        if (value.type == VALUE_STRING) {
            json_object_set_new(object, shown[i]->text, json_text(value.string));
        } else if (value.type == VALUE_INTEGER) {
            json_object_set_new(object, shown[i]->text, json_integer(value.integer));
        } else if (value.type == VALUE_REAL) {
            json_object_set_new(object, shown[i]->text, json_number(value.real));
        }
    }
    return object;
}

static void add_mail(json_t *line, const struct observation *observation)
{
    const struct mail *mail = observation->mail;
    json_object_set_new(line, "daemon", json_string(daemon_name(observation->daemon)));
    json_object_set_new(line, "type", json_string(mail_type(mail)->short_name));
    if (observation->peer.host) {
        json_object_set_new(line, "peer", json_text(observation->peer.host));
        json_object_set_new(line, "peer_daemon",
                            json_string(daemon_name(observation->peer.daemon)));
    }
    json_object_set_new(line, "body", message_json(mail->body));
    json_t *ads = json_array();
    for (size_t i = 0; i < mail->ad_count; i++) {
        json_array_append_new(ads, ad_json(mail->ads[i]));
    }
    json_object_set_new(line, "ads", ads);
}

static void observe(void *context, const struct observation *observation)
{
    static const char *const KINDS[] = {
        [OBSERVED_MAIL] = "message",        [OBSERVED_UNDELIVERED] = "undelivered",
        [OBSERVED_RECORD] = "record",       [OBSERVED_CRASH] = "crash",
        [OBSERVED_PARTITION] = "partition", [OBSERVED_HEAL] = "heal"};
    const struct trace *trace = context;
    const struct scenario *scenario = trace->scenario;
    json_t *line =
        json_pack("{so ss}", "at", json_time(observation->at_us), "kind", KINDS[observation->kind]);
    if (observation->realms) {
        json_object_set_new(line, "realms",
                            json_pack("[oo]",
                                      json_text(scenario->realms.items[observation->realms[0]]),
                                      json_text(scenario->realms.items[observation->realms[1]])));
    } else {
        json_object_set_new(line, "host", json_text(scenario->hosts.items[observation->host].name));
    }
    if (observation->mail) {
        add_mail(line, observation);
    }
    json_write_compact(line, trace->stream);
    fputc('\n', trace->stream);
}

struct observer trace_observer(struct trace *trace)
{
    return (struct observer){observe, trace};
}
