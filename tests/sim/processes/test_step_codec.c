/* Every field of a step and of an effect survives the wire. */
#include "tests/support/testing.h"

#include "sim/processes/step_codec.h"

static struct codec sender;
static struct codec receiver;
static struct error error;

static int end_link(void **state)
{
    (void)state;
    codec_free(&sender);
    codec_free(&receiver);
    return 0;
}

static const Wire__Frame *cross(Wire__Frame *frame)
{
    const Wire__Frame *arrived = codec_unpack(&receiver, codec_pack(&sender, frame), &error);
    assert_non_null(arrived);
    return arrived;
}

static struct step cross_step(const struct step *step)
{
    Wire__Frame *frame = codec_begin_frame(&sender);
    Wire__Step *wire = step_encode(&sender, step);
    frame->steps = &wire;
    frame->n_steps = 1;
    struct step received = {0};
    assert_true(step_decode(&receiver, cross(frame)->steps[0], &received, &error));
    return received;
}

static void a_step_crosses_whole(void **state)
{
    (void)state;
    Wire__ReleaseClaim body = {WIRE_TYPE(release_claim), .claim = UINT64_MAX};
    struct node_input input = {
        .now_us = -HOUR_US,
        .kind = INPUT_UNDELIVERED,
        .peer = {string_intern("cm.example"), DAEMON_HAD},
        .round_trip_us = 200,
        .mail = &(struct mail){.body = &body},
        .alarm = {UINT32_MAX, UINT64_MAX - 1},
        .file = {(const struct mail *[]){&(struct mail){.body = &(Wire__Wake){WIRE_TYPE(wake)}},
                                         &(struct mail){.body = &body}},
                 2},
    };
    struct step received = cross_step(&(struct step){.node = 77, .input = input});
    assert_int_equal(received.node, 77);
    assert_int_equal(received.input.now_us, input.now_us);
    assert_int_equal(received.input.kind, input.kind);
    assert_ptr_equal(received.input.peer.host, input.peer.host);
    assert_int_equal(received.input.peer.daemon, input.peer.daemon);
    assert_int_equal(received.input.round_trip_us, input.round_trip_us);
    assert_int_equal(received.input.alarm.kind, input.alarm.kind);
    assert_int_equal(received.input.alarm.subject, input.alarm.subject);
    assert_int_equal(received.input.file.count, 2);
    assert_true(MAIL_IS(received.input.file.entries[0], wake));
    assert_true(MAIL_IS(received.input.file.entries[1], release_claim));
    assert_true(MAIL_IS(received.input.mail, release_claim));
    assert_int_equal(((const Wire__ReleaseClaim *)received.input.mail->body)->claim, UINT64_MAX);
}

static void the_engine_is_not_a_host_with_an_empty_name(void **state)
{
    (void)state;
    struct step step = {.input.kind = INPUT_ALARM};
    assert_null(cross_step(&step).input.peer.host);
    assert_null(cross_step(&step).input.mail);
    step.input.peer.host = string_intern("");
    assert_ptr_equal(cross_step(&step).input.peer.host, step.input.peer.host);
}

static void assert_same_effect(const struct effect *sent, const struct effect *received)
{
    assert_int_equal(received->kind, sent->kind);
    assert_int_equal(received->at_us, sent->at_us);
    assert_ptr_equal(received->to.host, sent->to.host);
    assert_int_equal(received->to.daemon, sent->to.daemon);
    assert_int_equal(received->connection, sent->connection);
    assert_int_equal(received->report_failure, sent->report_failure);
    assert_int_equal(received->timeout_us, sent->timeout_us);
    assert_int_equal(received->file, sent->file);
    assert_int_equal(received->alarm.kind, sent->alarm.kind);
    assert_int_equal(received->alarm.subject, sent->alarm.subject);
    assert_int_equal(!received->mail, !sent->mail);
}

static void an_outbox_keeps_its_order_and_outlasts_its_frame(void **state)
{
    (void)state;
    Wire__Negotiate body = {WIRE_TYPE(negotiate), .submitter = "ana"};
    struct effect effects[] = {
        {.kind = EFFECT_POST,
         .at_us = -1,
         .to = {string_intern("<submit.example:9618>"), DAEMON_SCHEDD},
         .connection = CONNECTION_KEPT,
         .report_failure = true,
         .timeout_us = MINUTE_US,
         .mail = &(struct mail){.body = &body}},
        {.kind = EFFECT_ALARM, .at_us = VTIME_NEVER, .alarm = {3, UINT64_MAX}},
        {.kind = EFFECT_READ_FILE, .file = DISK_OFFLINE_ADS},
    };
    Wire__Frame *frame = codec_begin_frame(&sender);
    Wire__Outbox *wire = outbox_encode(&sender, &(struct outbox){{effects, COUNT_OF(effects), 0}});
    frame->outboxes = &wire;
    frame->n_outboxes = 1;
    struct outbox received = {0};
    assert_true(outbox_decode(&receiver, cross(frame)->outboxes[0], &received, &error));
    codec_free(&receiver);

    assert_int_equal(received.effects.count, COUNT_OF(effects));
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        assert_same_effect(&effects[i], &received.effects.items[i]);
    }
    struct mail *mail = received.effects.items[0].mail;
    assert_string_equal(((const Wire__Negotiate *)mail->body)->submitter, "ana");
    mail_destroy(mail);
    ARRAY_FREE(received.effects);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_step_crosses_whole, end_link),
        cmocka_unit_test_teardown(the_engine_is_not_a_host_with_an_empty_name, end_link),
        cmocka_unit_test_teardown(an_outbox_keeps_its_order_and_outlasts_its_frame, end_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
