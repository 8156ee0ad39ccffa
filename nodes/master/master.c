#include "nodes/master/master.h"

#include <strings.h>

struct master {
    struct node node;
    daemon_set listed;
    daemon_set running;
};

static void set_running(struct master *master, enum daemon daemon, bool run)
{
    bool is_running = master->running & DAEMON_BIT(daemon);
    if ((master->listed & DAEMON_BIT(daemon)) && run != is_running) {
        master->running ^= DAEMON_BIT(daemon);
        node_control_daemon(&master->node, daemon, run);
    }
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct master *master = (struct master *)node;
    const Wire__Boot *boot = input->mail->body;
    master->listed = boot->daemons;

    /* Without a controller the negotiator starts on every manager, until HAD stops it. */
    const char *controller = setting_text(node->settings, "MASTER_NEGOTIATOR_CONTROLLER");
    bool held = controller && strcasecmp(controller, "HAD") == 0;
    bool has_negotiator = master->listed & DAEMON_BIT(DAEMON_NEGOTIATOR);
    if (held && has_negotiator && !(master->listed & DAEMON_BIT(DAEMON_HAD))) {
        node_warn(node, "MASTER_NEGOTIATOR_CONTROLLER",
                  "Add had to the host's daemons, or remove the setting.",
                  "%s never runs its negotiator: it waits for a HAD that is not there", node->host);
    }
    for (enum daemon daemon = DAEMON_MASTER + 1; daemon < DAEMON_COUNT; daemon++) {
        set_running(master, daemon, daemon != DAEMON_NEGOTIATOR || !held);
    }
}

static void on_control_negotiator(struct node *node, const struct node_input *input)
{
    const Wire__ControlNegotiator *control = input->mail->body;
    set_running((struct master *)node, DAEMON_NEGOTIATOR, control->run);
}

const struct role master_role = {
    .size = sizeof(struct master),
    .mail =
        (const struct mail_handler[]){
            {&wire__boot__descriptor, on_boot},
            {&wire__control_negotiator__descriptor, on_control_negotiator},
            {0},
        },
};
