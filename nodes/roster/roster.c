#include "nodes/roster/roster.h"

#include "nodes/collector/collector.h"
#include "nodes/defrag/defrag.h"
#include "nodes/had/had.h"
#include "nodes/master/master.h"
#include "nodes/negotiator/negotiator.h"
#include "nodes/replication/replication.h"
#include "nodes/rooster/rooster.h"
#include "nodes/schedd/schedd.h"
#include "nodes/startd/startd.h"

#include <assert.h>

static const struct role *const ROLES[DAEMON_COUNT] = {
    [DAEMON_MASTER] = &master_role,           [DAEMON_COLLECTOR] = &collector_role,
    [DAEMON_NEGOTIATOR] = &negotiator_role,   [DAEMON_HAD] = &had_role,
    [DAEMON_SCHEDD] = &schedd_role,           [DAEMON_STARTD] = &startd_role,
    [DAEMON_REPLICATION] = &replication_role, [DAEMON_DEFRAG] = &defrag_role,
    [DAEMON_ROOSTER] = &rooster_role,
};

static void forget(struct roster *roster, uint32_t node)
{
    if (node < roster->nodes.count) {
        node_destroy(roster->nodes.items[node]);
        roster->nodes.items[node] = NULL;
    }
}

void roster_step(struct roster *roster, uint32_t node, const struct node_input *input,
                 struct outbox *out)
{
    while (roster->nodes.count <= node) {
        ARRAY_PUSH(roster->nodes, NULL);
    }
    struct node **daemon = &roster->nodes.items[node];
    if (input->kind == INPUT_MAIL && MAIL_IS(input->mail, boot)) {
        assert(!*daemon);
        *daemon = node_create(ROLES[node_daemon(node)], input->mail->body);
    }
    assert(*daemon);
    node_step(*daemon, input, out);
    if (input->kind == INPUT_MAIL && MAIL_IS(input->mail, stop)) {
        forget(roster, node);
    }
}

bool roster_is_silent(uint32_t node, const struct node_input *input, const struct ad *settings,
                      bool keeps_files)
{
    return node_daemon(node) == DAEMON_COLLECTOR && input->kind == INPUT_MAIL &&
           collector_only_files(settings, keeps_files, input->mail);
}

void roster_crash(struct roster *roster, size_t host)
{
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        forget(roster, node_number(host, daemon));
    }
}

void roster_free(struct roster *roster)
{
    ARRAY_EACH (node, roster->nodes) {
        node_destroy(*node);
    }
    ARRAY_FREE(roster->nodes);
}
