/* Mail and ads come out of the codec exactly as they went in. */
#include "tests/support/testing.h"

#include "proto/base/random.h"
#include "proto/wire/mail_codec.h"

#include <float.h>
#include <math.h>

#define PICK(array) ((array)[random_below(&chance, COUNT_OF(array))])

static struct random chance;
static struct arena made;
static struct expression_cache expressions;
static struct codec hub = {.expressions = &expressions};
static struct codec host = {.expressions = &expressions};
static size_t last_frame_size;

static int end_link(void **state)
{
    (void)state;
    codec_free(&hub);
    codec_free(&host);
    expression_cache_free(&expressions);
    arena_free(&made);
    return 0;
}

/* Sends the mail as a request from the hub, or as a reply from the host. */
static const struct mail *cross(struct codec *from, const struct mail *mail)
{
    struct codec *to = from == &hub ? &host : &hub;
    Wire__Frame *frame = codec_begin_frame(from);
    if (from == &hub) {
        codec_forget_unused(from, frame);
    }
    Wire__Step *step = codec_new_message(from, &wire__step__descriptor);
    step->mail = mail_encode(from, mail);
    frame->steps = &step;
    frame->n_steps = 1;
    struct packed_frame packed = codec_pack(from, frame);
    last_frame_size = packed.size;

    struct error error;
    const Wire__Frame *arrived = codec_unpack(to, packed, &error);
    assert_string_equal(arrived ? "" : error.message, "");
    const struct mail *received = arrived ? mail_decode(to, arrived->steps[0]->mail, &error) : NULL;
    assert_non_null(received);
    return received;
}

static const struct mail *cross_ads(struct codec *from, const struct ad *const *ads, size_t count)
{
    static const Wire__Reconfig body = {WIRE_TYPE(reconfig)};
    return cross(from, &(struct mail){&body, ads, count});
}

/* ---- Random mail ---- */

static int64_t any_integer(void)
{
    const int64_t choices[] = {0, 1, -1, INT64_MIN, INT64_MAX, (int64_t)random_next(&chance)};
    return PICK(choices);
}

static double any_real(void)
{
    const double choices[] = {0.0, -0.0, NAN, -INFINITY, DBL_TRUE_MIN, random_fraction(&chance)};
    return PICK(choices);
}

static const char *any_string(void)
{
    size_t length = random_below(&chance, 3) * random_below(&chance, 100);
    unsigned char *bytes = arena_allocate(&made, length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (unsigned char)(1 + random_below(&chance, 255));
    }
    return (const char *)bytes;
}

static void *any_message(const ProtobufCMessageDescriptor *type);

static void fill_value(const ProtobufCFieldDescriptor *field, void *place)
{
    bool left_out = field->label != PROTOBUF_C_LABEL_REPEATED && random_below(&chance, 4) == 0;
    if (left_out) {
        return;
    }
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        *(const char **)place = any_string();
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        *(void **)place = any_message(field->descriptor);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        *(double *)place = any_real();
    } else if (field->type == PROTOBUF_C_TYPE_BOOL) {
        *(protobuf_c_boolean *)place = true;
    } else if (field_value_size(field) == sizeof(int64_t)) {
        *(int64_t *)place = any_integer();
    } else {
        *(uint32_t *)place = (uint32_t)any_integer();
    }
}

static void *any_message(const ProtobufCMessageDescriptor *type)
{
    char *message = arena_allocate(&made, 1, type->sizeof_message);
    ((ProtobufCMessage *)message)->descriptor = type;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        char *values = message + field->offset;
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(size_t *)(message + field->quantifier_offset) = random_below(&chance, 4);
            values = arena_allocate(&made, count, field_value_size(field));
            *(void **)(message + field->offset) = values;
        }
        for (size_t k = 0; k < count; k++) {
            fill_value(field, values + k * field_value_size(field));
        }
    }
    return message;
}

static void set_any_attribute(struct ad *ad)
{
    static const char *const NAMES[] = {"Rank", "RANK", "rank", "Mips", "a b", "Caf\xe9", "X", "y"};
    static const char *const SOURCES[] = {
        "TARGET.Mips * 0.30000000000000004",    "{1, \"two\", [three = 3]}",  "[a = 1; B = a + 1]",
        "strcat(\"\xff\\\"\", my.X) ?: 1e-310", "-(9223372036854775807) - 1",
    };
    const struct value values[] = {
        UNDEFINED_VALUE,
        ERROR_VALUE,
        BOOLEAN_VALUE(true),
        BOOLEAN_VALUE(false),
        REAL_VALUE(any_real()),
        INTEGER_VALUE(any_integer()),
        STRING_VALUE(any_string()),
    };
    const struct name *name = name_intern(PICK(NAMES));
    if (random_below(&chance, 4)) {
        ad_set(ad, name, PICK(values));
        return;
    }
    const struct expression *expression = expression_parse_trusted(PICK(SOURCES));
    ad_set_expression(ad, name, expression);
    expression_release(expression);
}

/* ---- Comparing ---- */

static void assert_same_message(const ProtobufCMessage *sent, const ProtobufCMessage *received);

static void assert_same_value(const ProtobufCFieldDescriptor *field, const void *sent,
                              const void *received)
{
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *string = *(const char *const *)sent;
        assert_string_equal(string ? string : "", *(const char *const *)received);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        assert_same_message(*(void *const *)sent, *(void *const *)received);
    } else {
        assert_memory_equal(sent, received, field_value_size(field));
    }
}

static void assert_same_message(const ProtobufCMessage *sent, const ProtobufCMessage *received)
{
    if (!sent || !received) {
        assert_ptr_equal(sent, received);
        return;
    }
    assert_ptr_equal(sent->descriptor, received->descriptor);
    for (unsigned i = 0; i < sent->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &sent->descriptor->fields[i];
        size_t count = 0;
        size_t received_count = 0;
        const char *values = field_values(sent, field, &count);
        const char *received_values = field_values(received, field, &received_count);
        assert_int_equal(count, received_count);
        for (size_t k = 0; k < count; k++) {
            size_t offset = k * field_value_size(field);
            assert_same_value(field, values + offset, received_values + offset);
        }
    }
}

static void assert_same_attribute(const struct attribute *sent, const struct attribute *received)
{
    assert_string_equal(sent->name->text, received->name->text);
    assert_int_equal(!sent->expression, !received->expression);
    if (sent->expression) {
        assert_string_equal(expression_source(sent->expression),
                            expression_source(received->expression));
        return;
    }
    assert_int_equal(sent->value.type, received->value.type);
    if (sent->value.type == VALUE_STRING) {
        assert_string_equal(sent->value.string, received->value.string);
    } else if (sent->value.type == VALUE_BOOLEAN) {
        assert_int_equal(sent->value.boolean, received->value.boolean);
    } else if (sent->value.type == VALUE_INTEGER || sent->value.type == VALUE_REAL) {
        assert_int_equal(sent->value.integer, received->value.integer); /* Bit for bit. */
    }
}

static void assert_same_ad(const struct ad *sent, const struct ad *received)
{
    for (; sent && received; sent = ad_parent(sent), received = ad_parent(received)) {
        size_t count = 0;
        size_t received_count = 0;
        const struct attribute *attributes = ad_layer(sent, &count);
        const struct attribute *received_attributes = ad_layer(received, &received_count);
        assert_int_equal(count, received_count);
        for (size_t i = 0; i < count; i++) {
            assert_same_attribute(&attributes[i], &received_attributes[i]);
        }
    }
    assert_null(sent);
    assert_null(received);
}

/* ---- Tests ---- */

static bool can_hold(const ProtobufCMessageDescriptor *type, const char *name)
{
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCMessageDescriptor *inner = type->fields[i].descriptor;
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE &&
            (strcmp(inner->short_name, name) == 0 || (inner != type && can_hold(inner, name)))) {
            return true;
        }
    }
    return false;
}

static void every_message_and_record_has_a_place_in_mail(void **state)
{
    (void)state;
    static const char OPENING[] = "\nmessage ";
    const char *schemas = formatted("%s%s%s", read_file(FLOCKSIM_SOURCE "/proto/wire/pool.proto"),
                                    read_file(FLOCKSIM_SOURCE "/proto/wire/negotiation.proto"),
                                    read_file(FLOCKSIM_SOURCE "/proto/wire/claims.proto"));
    size_t count = 0;
    for (const char *at = strstr(schemas, OPENING); at; at = strstr(at, OPENING), count++) {
        at += strlen(OPENING);
        const char *name = formatted("%.*s", (int)strcspn(at, " {"), at);
        if (!can_hold(&wire__mail__descriptor, name)) {
            fail_msg("%s needs a line in Mail, in transport.proto", name);
        }
    }
    assert_true(count > 20);
}

static void any_body_of_any_type_crosses_unchanged(void **state)
{
    (void)state;
    chance.state = 1;
    for (unsigned i = 0; i < 100 * wire__mail__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field =
            &wire__mail__descriptor.fields[i % wire__mail__descriptor.n_fields];
        if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
            struct mail mail = {.body = any_message(field->descriptor)};
            assert_same_message(mail.body, cross(&hub, &mail)->body);
        }
    }
}

/* Enough ads come and go for the link to forget its layers, and for addresses to be used again. */
static void any_ads_cross_unchanged_in_either_direction(void **state)
{
    (void)state;
    chance.state = 2;
    const struct ad *live[16] = {0};
    for (int round = 0; round < 3 * USUAL_REMEMBERED_LAYERS; round++) {
        struct ad *ad = ad_create(random_below(&chance, 2) ? PICK(live) : NULL);
        for (uint64_t left = random_below(&chance, 6); left > 0; left--) {
            set_any_attribute(ad);
        }
        const struct ad **place = &PICK(live);
        ad_release(*place);
        *place = ad;

        const struct ad *ads[] = {PICK(live), ad, PICK(live)};
        const struct mail *received = cross_ads(round % 2 ? &host : &hub, ads, COUNT_OF(ads));
        assert_int_equal(received->ad_count, COUNT_OF(ads));
        for (size_t i = 0; i < COUNT_OF(ads); i++) {
            assert_same_ad(ads[i], received->ads[i]);
        }
        assert_true(host.layers.count < 2 * (size_t)USUAL_REMEMBERED_LAYERS);
    }
    for (size_t i = 0; i < COUNT_OF(live); i++) {
        ad_release(live[i]);
    }
}

static void ten_thousand_jobs_cost_one_cluster_ad(void **state)
{
    (void)state;
    enum {
        JOBS = 10000,
        CLUSTER_BYTES = 5000,
        MOST_BYTES_PER_JOB = 24
    };
    struct ad *cluster = ad_create(NULL);
    ad_set(cluster, NAME("Environment"), STRING_VALUE(formatted("%*s", CLUSTER_BYTES, "")));
    const struct ad **jobs = arena_allocate(&made, JOBS, sizeof *jobs);
    for (int i = 0; i < JOBS; i++) {
        struct ad *job = ad_create(cluster);
        ad_set(job, NAME("ProcId"), INTEGER_VALUE(i));
        jobs[i] = job;
    }

    const struct mail *queued = cross_ads(&hub, jobs, JOBS);
    assert_in_range(last_frame_size, CLUSTER_BYTES, CLUSTER_BYTES + JOBS * MOST_BYTES_PER_JOB);
    assert_same_ad(jobs[JOBS - 1], queued->ads[JOBS - 1]);
    assert_ptr_equal(ad_parent(queued->ads[0]), ad_parent(queued->ads[JOBS - 1]));

    /* An ad that comes back is the very one that went. */
    const struct ad *job = queued->ads[7];
    assert_ptr_equal(cross_ads(&host, &job, 1)->ads[0], jobs[7]);
    assert_in_range(last_frame_size, 1, 20);

    for (int i = 0; i < JOBS; i++) {
        ad_release(jobs[i]);
    }
    ad_release(cluster);
}

static void an_expression_is_parsed_once_until_it_is_crowded_out(void **state)
{
    (void)state;
    struct error error;
    const struct expression *first =
        expression_retain(expression_cache_parse(&expressions, "Mips + 1", &error));
    assert_non_null(first);
    assert_ptr_equal(expression_cache_parse(&expressions, "Mips + 1", &error), first);
    assert_ptr_not_equal(expression_cache_parse(&expressions, "mips + 1", &error), first);
    for (int i = 0; i < 70; i++) {
        const char *large = formatted("X == \"%*d\"", (int)(EXPRESSION_CACHE_BYTES / 64), i);
        assert_non_null(expression_cache_parse(&expressions, large, &error));
        assert_true(expressions.bytes <= EXPRESSION_CACHE_BYTES);
    }
    assert_ptr_not_equal(expression_cache_parse(&expressions, "Mips + 1", &error), first);
    expression_release(first);
}

static void a_damaged_frame_is_an_internal_error(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        const char *message;
    } CASES[] = {
        {"\x12\x05\x08", "not valid protobuf"},
        {"\x12\x02\x08\x09", "an ad that was never sent"},
        {"\x12\x03\x12\x01\x0f", "a name that was never sent"},
        {"\x3a\x01X\x12\x03\x12\x01\x0f", "lacks an attribute's value"},
        {"\x12\x06\x12\x01\x0f\x2a\x01(", "attribute X in a frame does not parse"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct error error;
        struct packed_frame packed = {(const uint8_t *)CASES[i].bytes, strlen(CASES[i].bytes)};
        assert_null(codec_unpack(&host, packed, &error));
        assert_contains(error.message, CASES[i].message);
        assert_true(error.internal);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_and_record_has_a_place_in_mail),
        cmocka_unit_test_teardown(any_body_of_any_type_crosses_unchanged, end_link),
        cmocka_unit_test_teardown(any_ads_cross_unchanged_in_either_direction, end_link),
        cmocka_unit_test_teardown(ten_thousand_jobs_cost_one_cluster_ad, end_link),
        cmocka_unit_test_teardown(an_expression_is_parsed_once_until_it_is_crowded_out, end_link),
        cmocka_unit_test_teardown(a_damaged_frame_is_an_internal_error, end_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
