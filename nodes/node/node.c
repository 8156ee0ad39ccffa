#include "nodes/node/node.h"

#include "proto/base/shortcuts.h"

#include <assert.h>

/* An id is the node number, the incarnation and a count, from high bits to low. */
enum {
    ID_NODE_SHIFT = 42,
    ID_INCARNATION_SHIFT = 30,
};

struct node *node_create(const struct role *role, const Wire__Boot *boot)
{
    struct node *node = memory_allocate(1, role->size);
    node->role = role;
    node->host = string_intern(boot->host);
    node->random.state = boot->seed;
    node->evaluator = evaluator_create(random_derive(boot->seed, "expressions", 0));
    node->start_time = boot->start_time;
    node->explains = boot->explains;
    node->settled = boot->settled;
    node->keeps_files = boot->keeps_files;
    node->uses_lean_ads = takes_shortcuts && !boot->needs_whole_ads;
    node->last_id = ((uint64_t)boot->node << ID_NODE_SHIFT) +
                    ((uint64_t)boot->incarnation << ID_INCARNATION_SHIFT);
    node->busy_until_us = -VTIME_NEVER;
    assert(boot->n_costs_us == COST_COUNT);
    memcpy(node->timing.costs_us, boot->costs_us, sizeof node->timing.costs_us);
    for (size_t kind = 0; kind < MOST_TIMERS; kind++) {
        node->timers_us[kind] = VTIME_NEVER;
    }
    return node;
}

void node_destroy(struct node *node)
{
    if (!node) {
        return;
    }
    if (node->role->release) {
        node->role->release(node);
    }
    evaluator_destroy(node->evaluator);
    ad_release(node->settings);
    free(node);
}

static void dispatch_mail(struct node *node, const struct mail_handler *handlers,
                          const struct node_input *input)
{
    for (; handlers && handlers->type; handlers++) {
        if (handlers->type == mail_type(input->mail)) {
            handlers->handle(node, input);
            return;
        }
    }
}

static void dispatch_alarm(struct node *node, const struct node_input *input)
{
    if (!input->alarm.subject) {
        if (node->timers_us[input->alarm.kind] != input->now_us) {
            return; /* The timer has been moved since. */
        }
        node->timers_us[input->alarm.kind] = VTIME_NEVER;
    }
    node->role->alarms[input->alarm.kind](node, input);
}

void node_step(struct node *node, const struct node_input *input, struct outbox *out)
{
    node->now_us = input->now_us;
    node->out = out;
    evaluator_set_time(node->evaluator, node_unix_time(node));
    if (input->kind == INPUT_ALARM) {
        dispatch_alarm(node, input);
    } else if (input->kind == INPUT_PEER_LOST) {
        node->role->peer_lost(node, input);
    } else if (input->kind != INPUT_MAIL) {
        dispatch_mail(node, node->role->undelivered, input);
    } else {
        if (MAIL_IS(input->mail, boot) || MAIL_IS(input->mail, reconfig)) {
            ad_release(node->settings);
            node->settings = ad_retain(input->mail->ads[0]);
        }
        dispatch_mail(node, node->role->mail, input);
    }
    if (evaluator_has_overrun(node->evaluator)) {
        node_refuse(
            node, "",
            "Look for a regexp() with nested repeats such as (a+)+, or attributes that each use "
            "another several times.",
            "an expression that a daemon on %s evaluates needs more work than flocksim allows",
            node->host);
    }
    node->out = NULL;
}

void node_post(struct node *node, struct route route, struct mail mail)
{
    ARRAY_PUSH(node->out->effects, (struct effect){.kind = EFFECT_POST,
                                                   .at_us = node_free_at(node),
                                                   .to = route.to,
                                                   .connection = route.connection,
                                                   .report_failure = route.report_failure,
                                                   .timeout_us = route.timeout_us,
                                                   .mail = mail_copy(&mail)});
}

void node_reply(struct node *node, const struct node_input *input, struct mail mail)
{
    node_post(node, (struct route){.to = input->peer, .connection = CONNECTION_OPEN}, mail);
}

void node_record(struct node *node, struct mail mail)
{
    ARRAY_PUSH(node->out->effects,
               (struct effect){.kind = EFFECT_RECORD, .mail = mail_copy(&mail)});
}

void node_await_answer(struct node *node, struct mail question, vtime_us due_us)
{
    ARRAY_PUSH(node->out->effects,
               (struct effect){.kind = EFFECT_ALARM,
                               .at_us = vtime_later(due_us, node->now_us + SHORTEST_DELAY_US),
                               .mail = mail_copy(&question)});
}

void node_watch(struct node *node, struct peer peer)
{
    ARRAY_PUSH(node->out->effects, (struct effect){.kind = EFFECT_WATCH, .to = peer});
}

static void write_file(struct node *node, enum effect_kind kind, enum disk_file file,
                       const struct mail *entry)
{
    if (node->keeps_files) {
        ARRAY_PUSH(node->out->effects, (struct effect){.kind = kind,
                                                       .at_us = node->now_us,
                                                       .to.host = node->host,
                                                       .file = file,
                                                       .mail = mail_copy(entry)});
    }
}

void node_replace_file(struct node *node, enum disk_file file, struct mail entry)
{
    write_file(node, EFFECT_REPLACE_FILE, file, &entry);
}

void node_append_to_file(struct node *node, enum disk_file file, struct mail entry)
{
    write_file(node, EFFECT_APPEND_TO_FILE, file, &entry);
}

void node_install_copy(struct node *node, enum disk_file file, struct mail entry,
                       const char *author, vtime_us written_us)
{
    ARRAY_PUSH(node->out->effects, (struct effect){.kind = EFFECT_REPLACE_FILE,
                                                   .at_us = written_us,
                                                   .to.host = author,
                                                   .file = file,
                                                   .mail = mail_copy(&entry)});
}

void node_read_file(struct node *node, enum disk_file file)
{
    ARRAY_PUSH(node->out->effects, (struct effect){.kind = EFFECT_READ_FILE, .file = file});
}

void node_replay_file(struct node *node, const struct node_input *input,
                      const struct mail_handler *handlers)
{
    for (size_t i = 0; i < input->file.count; i++) {
        dispatch_mail(
            node, handlers,
            &(struct node_input){.now_us = input->now_us, .mail = input->file.entries[i]});
    }
}

PRINTF_LIKE(3, 0)
static void record_problem(struct node *node, Wire__Problem problem, const char *format,
                           va_list arguments)
{
    struct text message = {0};
    text_format_list(&message, format, arguments);
    problem.message = text_string(&message);
    node_record(node, PLAIN_MAIL(&problem));
    text_free(&message);
}

void node_warn(struct node *node, const char *knob, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_problem(node, (Wire__Problem){WIRE_TYPE(problem), .knob = knob, .remedy = remedy},
                   format, arguments);
    va_end(arguments);
}

void node_refuse(struct node *node, const char *knob, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_problem(
        node, (Wire__Problem){WIRE_TYPE(problem), .fatal = true, .knob = knob, .remedy = remedy},
        format, arguments);
    va_end(arguments);
}

static vtime_us push_alarm(struct node *node, struct alarm alarm, vtime_us due_us)
{
    due_us = vtime_later(due_us, node->now_us + SHORTEST_DELAY_US);
    ARRAY_PUSH(node->out->effects,
               (struct effect){.kind = EFFECT_ALARM, .at_us = due_us, .alarm = alarm});
    return due_us;
}

void node_set_timer(struct node *node, uint32_t kind, vtime_us due_us)
{
    assert(kind < MOST_TIMERS);
    if (node->timers_us[kind] != due_us) {
        node->timers_us[kind] = push_alarm(node, (struct alarm){.kind = kind}, due_us);
    }
}

bool node_timer_is_set(const struct node *node, uint32_t kind)
{
    return node->timers_us[kind] != VTIME_NEVER;
}

void node_set_alarm(struct node *node, uint32_t kind, uint64_t subject, vtime_us due_us)
{
    assert(subject);
    push_alarm(node, (struct alarm){kind, subject}, due_us);
}

vtime_us node_first_due(struct node *node, vtime_us period_us)
{
    if (!node->settled) {
        return node->now_us;
    }
    return (vtime_us)random_below(&node->random, (uint64_t)period_us);
}

void node_control_daemon(struct node *node, enum daemon daemon, bool run)
{
    ARRAY_PUSH(node->out->effects,
               (struct effect){.kind = run ? EFFECT_START_DAEMON : EFFECT_STOP_DAEMON,
                               .to = {node->host, daemon}});
}

vtime_us node_free_at(const struct node *node)
{
    return vtime_later(node->now_us, node->busy_until_us);
}

void node_spend(struct node *node, enum cost cost)
{
    vtime_us usual_us = node->timing.costs_us[cost];
    vtime_us spent_us = usual_us / 2 + (vtime_us)random_below(&node->random, (uint64_t)usual_us);
    node->busy_until_us = node_free_at(node) + spent_us;
}

int64_t node_unix_time(const struct node *node)
{
    return node->start_time + vtime_whole_seconds(node->now_us);
}

uint64_t node_fresh_id(struct node *node)
{
    return ++node->last_id;
}
