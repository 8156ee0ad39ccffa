/* The messages that the map shows. A large run keeps only those of its moments. */
#include "sim/page/parts.h"

#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/charge.h"

/* As web/traffic.js numbers them. */
enum message_kind {
    MESSAGE_AD,
    MESSAGE_NEGOTIATION,
    MESSAGE_MATCH,
    MESSAGE_CLAIM,
    MESSAGE_LEFTOVERS,
    MESSAGE_HEARTBEAT,
    MESSAGE_ORDER,
    MESSAGE_NOT_SHOWN,
};

struct message {
    vtime_us sent_us;
    vtime_us arrived_us;
    size_t from;
    size_t to;
    enum message_kind kind;
    bool in_a_moment;
};

struct traffic {
    struct sketch *sketch;
    ARRAY(struct message) messages;
    size_t seen;
    bool moments_only;
    ARRAY(size_t) kept_in; /* By moment. */
};

struct traffic *traffic_create(struct sketch *sketch)
{
    struct traffic *traffic = memory_allocate(1, sizeof *traffic);
    traffic->sketch = sketch;
    for (size_t i = 0; i < sketch->moments.count; i++) {
        ARRAY_PUSH(traffic->kept_in, 0);
    }
    return traffic;
}

static enum message_kind kind_of(const struct mail *mail)
{
    if (MAIL_IS(mail, claim_reply)) {
        const Wire__ClaimReply *reply = mail->body;
        return reply->leftover_claim ? MESSAGE_LEFTOVERS : MESSAGE_NOT_SHOWN;
    }
    return MAIL_IS(mail, update)                                      ? MESSAGE_AD
           : MAIL_IS(mail, negotiate) || MAIL_IS(mail, requests)      ? MESSAGE_NEGOTIATION
           : MAIL_IS(mail, match)                                     ? MESSAGE_MATCH
           : MAIL_IS(mail, request_claim)                             ? MESSAGE_CLAIM
           : MAIL_IS(mail, had_alive) || MAIL_IS(mail, had_candidate) ? MESSAGE_HEARTBEAT
           : MAIL_IS(mail, drain) || MAIL_IS(mail, wake)              ? MESSAGE_ORDER
                                                                      : MESSAGE_NOT_SHOWN;
}

/* A claim is under way from the job's placement, since connecting takes most of its time. */
static vtime_us claim_begun(const struct results *so_far, const struct observation *observation,
                            size_t schedd, vtime_us sent_us)
{
    const struct ad *ad = observation->mail->ads[0];
    const struct job_result *job =
        &so_far->jobs[job_number(&so_far->index, schedd, (int32_t)ad_integer(ad, NAME("ClusterId")),
                                 (int32_t)ad_integer(ad, NAME("ProcId")))];
    const struct run *run = job->runs.count ? &ARRAY_LAST(job->runs) : NULL;
    return run && run->host == observation->host && run->start_us == VTIME_NEVER
               ? vtime_earlier(run->placed_us, sent_us)
               : sent_us;
}

/* The moments share the allowance evenly, and each keeps its earliest messages. */
static bool fits_a_moment(struct traffic *traffic, vtime_us at_us)
{
    size_t count = traffic->kept_in.count;
    for (size_t i = 0; i < count; i++) {
        const struct moment *moment = &traffic->sketch->moments.items[i];
        if (at_us >= moment->from_us && at_us <= moment->to_us &&
            traffic->kept_in.items[i] < traffic->sketch->allowance.messages / count) {
            traffic->kept_in.items[i]++;
            return true;
        }
    }
    return false;
}

static void keep_moments_only(struct traffic *traffic)
{
    size_t kept = 0;
    ARRAY_EACH (message, traffic->messages) {
        if (message->in_a_moment) {
            traffic->messages.items[kept++] = *message;
        }
    }
    traffic->messages.count = kept;
    traffic->moments_only = true;
}

void traffic_observe(struct traffic *traffic, const struct results *so_far,
                     const struct observation *observation)
{
    if (observation->kind != OBSERVED_MAIL || !observation->peer.host || observation->at_us < 0 ||
        kind_of(observation->mail) == MESSAGE_NOT_SHOWN) {
        return;
    }
    const struct sketch *sketch = traffic->sketch;
    size_t sender = host_named(sketch->scenario, observation->peer.host);
    struct message message = {.sent_us =
                                  observation->at_us -
                                  latency_between(sketch->scenario, sender, observation->host),
                              .arrived_us = observation->at_us,
                              .from = node_of(sketch, sender, observation->peer.daemon),
                              .to = node_of(sketch, observation->host, observation->daemon),
                              .kind = kind_of(observation->mail)};
    if (message.from == message.to || message.from == NO_NODE_SHOWN ||
        message.to == NO_NODE_SHOWN) {
        return;
    }
    if (message.kind == MESSAGE_CLAIM) {
        message.sent_us = claim_begun(so_far, observation, sender, message.sent_us);
    }
    traffic->seen++;
    message.in_a_moment = fits_a_moment(traffic, message.arrived_us);
    if (message.in_a_moment || !traffic->moments_only) {
        ARRAY_PUSH(traffic->messages, message);
    }
    if (traffic->messages.count > sketch->allowance.messages) {
        keep_moments_only(traffic);
    }
}

void traffic_finish(struct traffic *traffic)
{
    json_t *list = json_array();
    ARRAY_EACH (message, traffic->messages) {
        json_array_append_new(list, json_pack("[ooIIi]", json_time(message->arrived_us),
                                              json_time(message->arrived_us - message->sent_us),
                                              (json_int_t)message->from, (json_int_t)message->to,
                                              (int)message->kind));
    }
    sketch_set(traffic->sketch, "messages", list);
    if (traffic->moments_only) {
        ARRAY_PUSH(
            traffic->sketch->left_out,
            string_format("The map shows %zu of %zu messages: the first ones of each moment.",
                          traffic->messages.count, traffic->seen));
    }
    ARRAY_FREE(traffic->messages);
    ARRAY_FREE(traffic->kept_in);
    free(traffic);
}
