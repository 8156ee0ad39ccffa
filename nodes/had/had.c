/* Every tick a HAD says what it is; every second tick it first takes a step, on what it heard since
 * the last one. There is no quorum: a HAD that hears no leader becomes one. */
#include "nodes/had/had.h"

#include "nodes/knob/address.h"
#include "proto/base/word_list.h"

#define PRE WIRE__HAD_STATE_CHANGED__STATE__PRE
#define PASSIVE WIRE__HAD_STATE_CHANGED__STATE__PASSIVE
#define ELECTION WIRE__HAD_STATE_CHANGED__STATE__ELECTION
#define LEADER WIRE__HAD_STATE_CHANGED__STATE__LEADER

enum {
    TIMER_TICK
};

struct heard {
    bool leader;
    bool stronger_leader;
    bool stronger_candidate;
};

struct had {
    struct node node;
    word_list list;
    size_t position; /* In the list; earlier is stronger. */
    bool use_primary;
    vtime_us tick_us;

    Wire__HadStateChanged__State state;
    bool steps_at_next_tick;
    struct heard heard;
};

static uint32_t own_id(const struct had *had)
{
    return (uint32_t)(had->list.count - 1 - had->position);
}

static void tell_master(struct had *had, bool run_negotiator)
{
    node_post(&had->node, (struct route){.to = {had->node.host, DAEMON_MASTER}},
              PLAIN_MAIL(&(Wire__ControlNegotiator){WIRE_TYPE(control_negotiator),
                                                    .run = run_negotiator}));
}

static void tell_replication(struct had *had)
{
    if (setting_boolean(had->node.settings, "HAD_USE_REPLICATION")) {
        node_post(
            &had->node, (struct route){.to = {had->node.host, DAEMON_REPLICATION}},
            PLAIN_MAIL(&(Wire__HadNotice){WIRE_TYPE(had_notice), .leads = had->state == LEADER,
                                          .lapses_us = vtime_later(had->node.now_us, 0) +
                                                       2 * had->tick_us + SECOND_US}));
    }
}

/* HAD does not wait for a transfer: its negotiator gets whatever file the host has. */
static void on_accounts_read(struct node *node, const struct node_input *input)
{
    const Wire__FileRead *read = input->mail->body;
    node_record(node, PLAIN_MAIL(&(Wire__AccountsInherited){
                          WIRE_TYPE(accounts_inherited), .found = input->file.count > 0,
                          .author = read->author, .written_us = read->written_us}));
}

static void enter(struct had *had, Wire__HadStateChanged__State state)
{
    if (state == had->state) {
        return;
    }
    if (state == LEADER || had->state == LEADER) {
        tell_master(had, state == LEADER);
    }
    had->state = state;
    node_record(&had->node,
                PLAIN_MAIL(&(Wire__HadStateChanged){WIRE_TYPE(had_state_changed), .state = state}));
}

static Wire__HadStateChanged__State next_state(const struct had *had)
{
    bool defers = had->heard.leader && !(had->use_primary && had->position == 0);
    switch (had->state) {
    case PASSIVE:
        return defers ? PASSIVE : ELECTION;
    case ELECTION:
        return defers || had->heard.stronger_candidate ? PASSIVE : LEADER;
    case LEADER:
        return had->heard.stronger_leader ? PASSIVE : LEADER;
    default:
        return PASSIVE;
    }
}

static void take_step(struct had *had)
{
    bool led = had->state == LEADER;
    enter(had, next_state(had));
    if (led || had->state == LEADER) {
        tell_replication(had);
    }
    if (!led && had->state == LEADER) {
        node_read_file(&had->node, DISK_ACCOUNTANT);
    }
    if (had->state != ELECTION) {
        had->heard = (struct heard){0};
    }
}

static void tell_peers(struct had *had, struct mail mail)
{
    for (size_t i = 0; i < had->list.count; i++) {
        if (i != had->position) {
            node_post(&had->node,
                      (struct route){.to = {had->list.items[i], DAEMON_HAD},
                                     .connection = CONNECTION_NEW,
                                     .timeout_us = setting_duration(had->node.settings,
                                                                    "HAD_CONNECTION_TIMEOUT")},
                      mail);
        }
    }
}

static void on_tick(struct node *node, const struct node_input *input)
{
    struct had *had = (struct had *)node;
    node_set_timer(node, TIMER_TICK, input->now_us + had->tick_us);
    if (had->steps_at_next_tick) {
        take_step(had);
    }
    had->steps_at_next_tick = !had->steps_at_next_tick;
    if (had->state == LEADER) {
        tell_peers(had, PLAIN_MAIL(&(Wire__HadAlive){WIRE_TYPE(had_alive), .id = own_id(had)}));
    } else if (had->state == ELECTION) {
        tell_peers(had,
                   PLAIN_MAIL(&(Wire__HadCandidate){WIRE_TYPE(had_candidate), .id = own_id(had)}));
    }
}

static void on_alive(struct node *node, const struct node_input *input)
{
    struct had *had = (struct had *)node;
    const Wire__HadAlive *alive = input->mail->body;
    had->heard.leader = true;
    had->heard.stronger_leader |= alive->id > own_id(had);
}

static void on_candidate(struct node *node, const struct node_input *input)
{
    struct had *had = (struct had *)node;
    const Wire__HadCandidate *candidate = input->mail->body;
    had->heard.stronger_candidate |= candidate->id > own_id(had);
}

static bool same_words(const word_list *one, const word_list *other)
{
    return one->count == other->count &&
           (!one->count || memcmp(one->items, other->items, one->count * sizeof *one->items) == 0);
}

static void check_replication_list(struct had *had)
{
    struct node *node = &had->node;
    word_list list = {0};
    word_list_split(&list, setting_text(node->settings, "REPLICATION_LIST"));
    if (had->position >= list.count || !address_names_host(list.items[had->position], node->host)) {
        node_refuse(node, list.count ? "REPLICATION_LIST" : "HAD_USE_REPLICATION",
                    "List the same hosts in REPLICATION_LIST as in HAD_LIST, in the same order.",
                    "the had on %s would exit, since REPLICATION_LIST does not have that host "
                    "where HAD_LIST does",
                    node->host);
    }
    ARRAY_FREE(list);
}

/* Returns whether the group itself has changed. */
static bool configure(struct had *had)
{
    const struct ad *settings = had->node.settings;
    word_list list = {0};
    word_list_split(&list, setting_text(settings, "HAD_LIST"));
    bool use_primary = setting_boolean(settings, "HAD_USE_PRIMARY");
    bool changed = !same_words(&list, &had->list) || use_primary != had->use_primary;
    ARRAY_FREE(had->list);
    had->list = list;
    had->use_primary = use_primary;

    had->position = 0;
    while (had->position < list.count &&
           !address_names_host(list.items[had->position], had->node.host)) {
        had->position++;
    }
    if (had->position == list.count) {
        node_refuse(&had->node, "HAD_LIST", "List every manager of the group, on each of them.",
                    "HAD_LIST does not name %s, where this HAD runs", had->node.host);
    } else if (setting_boolean(settings, "HAD_USE_REPLICATION")) {
        check_replication_list(had);
    }
    had->tick_us =
        2 * setting_duration(settings, "HAD_CONNECTION_TIMEOUT") * (vtime_us)list.count + SECOND_US;
    return changed;
}

static void start_afresh(struct had *had)
{
    enter(had, PRE);
    tell_master(had, false);
    had->heard = (struct heard){0};
    had->steps_at_next_tick = true;
    node_set_timer(&had->node, TIMER_TICK, had->node.now_us);
}

/* Of HADs that start together, the first in the list wins. */
static void start_settled(struct had *had)
{
    if (had->position == 0) {
        enter(had, LEADER);
        tell_replication(had);
    } else {
        enter(had, PASSIVE);
        tell_master(had, false);
        had->heard.leader = true;
    }
    had->steps_at_next_tick = random_below(&had->node.random, 2);
    node_set_timer(&had->node, TIMER_TICK, node_first_due(&had->node, had->tick_us));
}

static void on_boot(struct node *node, const struct node_input *input)
{
    (void)input;
    struct had *had = (struct had *)node;
    configure(had);
    if (node->settled) {
        start_settled(had);
    } else {
        start_afresh(had);
    }
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    (void)input;
    if (configure((struct had *)node)) {
        start_afresh((struct had *)node);
    }
}

static void release(struct node *node)
{
    ARRAY_FREE(((struct had *)node)->list);
}

const struct role had_role = {
    .size = sizeof(struct had),
    .mail =
        (const struct mail_handler[]){
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {&wire__file_read__descriptor, on_accounts_read},
            {&wire__had_alive__descriptor, on_alive},
            {&wire__had_candidate__descriptor, on_candidate},
            {0},
        },
    .alarms = (input_handler *const[]){[TIMER_TICK] = on_tick},
    .release = release,
};
