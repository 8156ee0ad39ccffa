/* The leader counts the changes to its file on a logical clock, and tells the others, who fetch the
 * whole file if their own clock is behind. Nothing is ever merged. */
#include "nodes/replication/replication.h"

#include "nodes/knob/address.h"
#include "proto/base/word_list.h"

enum {
    TIMER_REPLICATE,
    TIMER_JOINED,
};

enum standing {
    JOINING,
    BACKUP,
    LEADER,
};

struct errand {
    enum {
        NOTE_TIME,
        LOOK_FOR_CHANGE,
        UPLOAD,
    } purpose;
    struct peer asker;
};

struct replication {
    struct node node;
    word_list list;
    bool watches_accountant; /* The file that it is set to copy is the one that the negotiator uses.
                              */
    enum standing standing;
    vtime_us lead_lapses_us;
    uint64_t clock;
    vtime_us seen_written_us;     /* The file's time when the clock last took account of it. */
    ARRAY(struct errand) errands; /* One for each read of the file that is under way. */
    struct download {
        const char *source; /* NULL unless one is running. */
        vtime_us started_us;
        uint64_t clock;
        const char *author; /* NULL until the source has answered. */
        vtime_us written_us;
    } download;
};

static void read_accountant(struct replication *replication, struct errand errand)
{
    ARRAY_PUSH(replication->errands, errand);
    node_read_file(&replication->node, DISK_ACCOUNTANT);
}

static void set_clock(struct replication *replication, uint64_t clock, vtime_us written_us)
{
    replication->clock = clock;
    replication->seen_written_us = written_us;
    node_replace_file(
        &replication->node, DISK_REPLICA_VERSION,
        PLAIN_MAIL(&(Wire__ReplicaVersion){WIRE_TYPE(replica_version), .clock = clock}));
}

static void announce(struct replication *replication)
{
    struct node *node = &replication->node;
    Wire__ReplicaVersion version = {WIRE_TYPE(replica_version), .clock = replication->clock};
    ARRAY_EACH (address, replication->list) {
        if (!address_names_host(*address, node->host)) {
            node_post(node,
                      (struct route){
                          .to = {*address, DAEMON_REPLICATION},
                          .connection = CONNECTION_NEW,
                          .timeout_us = setting_duration(node->settings, "HAD_CONNECTION_TIMEOUT")},
                      PLAIN_MAIL(&version));
        }
    }
}

static void upload(struct replication *replication, struct peer asker,
                   const struct node_input *input)
{
    const Wire__FileRead *read = input->mail->body;
    struct route route = {.to = asker};
    node_post(&replication->node, route,
              PLAIN_MAIL(
                  &(Wire__ReplicaFollows){WIRE_TYPE(replica_follows), .clock = replication->clock,
                                          .author = read->author, .written_us = read->written_us}));
    node_post(&replication->node, route, *input->file.entries[0]);
}

static void on_file_read(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    const Wire__FileRead *read = input->mail->body;
    struct errand errand = replication->errands.items[0];
    ARRAY_REMOVE(replication->errands, 0);
    if (!input->file.count) {
        return;
    }
    if (errand.purpose == UPLOAD) {
        upload(replication, errand.asker, input);
    } else if (errand.purpose == NOTE_TIME) {
        replication->seen_written_us = read->written_us;
    } else if (read->written_us != replication->seen_written_us) {
        set_clock(replication, replication->clock + 1, read->written_us);
        announce(replication);
    }
}

static void on_replicate(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    node_set_timer(node, TIMER_REPLICATE,
                   input->now_us + setting_duration(node->settings, "REPLICATION_INTERVAL"));
    if (input->now_us - replication->download.started_us >
        setting_duration(node->settings, "MAX_TRANSFER_LIFETIME")) {
        replication->download.source = NULL;
    }
    if (replication->standing != LEADER) {
        return;
    }
    if (replication->watches_accountant) {
        read_accountant(replication, (struct errand){.purpose = LOOK_FOR_CHANGE});
    }
    if (input->now_us > replication->lead_lapses_us) {
        replication->standing = BACKUP;
    }
}

static void on_had_notice(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    const Wire__HadNotice *notice = input->mail->body;
    if (replication->standing != JOINING) {
        replication->standing = notice->leads ? LEADER : BACKUP;
        replication->lead_lapses_us = notice->lapses_us;
    }
}

/* A deposed leader whose clock is ahead keeps its own file until the new leader's clock passes. */
static void on_version(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    const Wire__ReplicaVersion *version = input->mail->body;
    if (replication->standing != BACKUP || replication->download.source ||
        version->clock <= replication->clock || !replication->watches_accountant) {
        return;
    }
    replication->download =
        (struct download){.source = input->peer.host, .started_us = input->now_us};
    node_post(
        node,
        (struct route){.to = input->peer, .connection = CONNECTION_NEW, .report_failure = true},
        PLAIN_MAIL(&(Wire__ReplicaWanted){WIRE_TYPE(replica_wanted)}));
}

static void on_wanted(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    if (replication->standing == LEADER) {
        read_accountant(replication, (struct errand){UPLOAD, input->peer});
    }
}

static void on_source_unreachable(struct node *node, const struct node_input *input)
{
    (void)input;
    ((struct replication *)node)->download.source = NULL;
}

static void on_follows(struct node *node, const struct node_input *input)
{
    struct download *download = &((struct replication *)node)->download;
    const Wire__ReplicaFollows *follows = input->mail->body;
    if (download->source == input->peer.host) {
        download->clock = follows->clock;
        download->author = string_intern(follows->author);
        download->written_us = follows->written_us;
    }
}

static void on_accountant_file(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    struct download *download = &replication->download;
    if (download->source == input->peer.host && download->author) {
        node_install_copy(node, DISK_ACCOUNTANT, *input->mail, download->author,
                          download->written_us);
        set_clock(replication, download->clock, download->written_us);
        download->source = NULL;
    }
}

static bool copies_accountant(struct node *node)
{
    const char *used = setting_text(node->settings, "ACCOUNTANT_DATABASE_FILE");
    const char *copied = setting_text(node->settings, "STATE_FILE");
    if (!copied) {
        copied = setting_text(node->settings, "NEGOTIATOR_STATE_FILE");
    }
    if (!copied) {
        const char *spool = setting_text(node->settings, "SPOOL");
        copied = string_format("%s/Accountantnew.log", spool ? spool : "");
    }
    if (!used || strcmp(used, copied) == 0) {
        return true;
    }
    node_warn(node, "ACCOUNTANT_DATABASE_FILE", "Set STATE_FILE = $(ACCOUNTANT_DATABASE_FILE).",
              "priorities will not survive a failover: replication copies %s, and they are in %s",
              copied, used);
    return false;
}

/* A daemon that joins asks its peers for their versions and is meant to fetch the best. In 25.7.2
 * it drops the answers, so all that is left of joining is the wait. */
static void join(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    const struct ad *settings = node->settings;
    replication->list.count = 0;
    word_list_split(&replication->list, setting_text(settings, "REPLICATION_LIST"));
    replication->watches_accountant = copies_accountant(node);
    replication->standing = JOINING;

    vtime_us wait_us = 2 * (setting_duration(settings, "HAD_CONNECTION_TIMEOUT") + SECOND_US);
    if (setting_text(settings, "NEWLY_JOINED_WAITING_VERSION_INTERVAL")) {
        wait_us = setting_duration(settings, "NEWLY_JOINED_WAITING_VERSION_INTERVAL");
    }
    vtime_us interval_us = setting_duration(settings, "REPLICATION_INTERVAL");
    if (node->settled && MAIL_IS(input->mail, boot)) {
        replication->standing = BACKUP;
        node_set_timer(node, TIMER_REPLICATE, node_first_due(node, interval_us));
    } else {
        node_set_timer(node, TIMER_JOINED, input->now_us + wait_us);
        node_set_timer(node, TIMER_REPLICATE, input->now_us + interval_us);
    }
}

static void on_joined(struct node *node, const struct node_input *input)
{
    (void)input;
    ((struct replication *)node)->standing = BACKUP;
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct replication *replication = (struct replication *)node;
    if (input->file.count) {
        replication->clock = ((const Wire__ReplicaVersion *)input->file.entries[0]->body)->clock;
    }
    replication->seen_written_us = -VTIME_NEVER;
    read_accountant(replication, (struct errand){.purpose = NOTE_TIME});
    join(node, input);
}

static void release(struct node *node)
{
    struct replication *replication = (struct replication *)node;
    ARRAY_FREE(replication->list);
    ARRAY_FREE(replication->errands);
}

const struct role replication_role = {
    .size = sizeof(struct replication),
    .mail =
        (const struct mail_handler[]){
            {&wire__had_notice__descriptor, on_had_notice},
            {&wire__file_read__descriptor, on_file_read},
            {&wire__replica_version__descriptor, on_version},
            {&wire__replica_wanted__descriptor, on_wanted},
            {&wire__replica_follows__descriptor, on_follows},
            {&wire__accountant_file__descriptor, on_accountant_file},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, join},
            {0},
        },
    .undelivered =
        (const struct mail_handler[]){
            {&wire__replica_wanted__descriptor, on_source_unreachable},
            {0},
        },
    .alarms =
        (input_handler *const[]){[TIMER_REPLICATE] = on_replicate, [TIMER_JOINED] = on_joined},
    .release = release,
};
