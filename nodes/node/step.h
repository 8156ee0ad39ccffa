/* The contract between a daemon and whatever drives it: one input goes in, effects come out. */
#pragma once

#include "nodes/knob/daemon.h"
#include "proto/base/vtime.h"
#include "proto/wire/mail.h"

/* No effect is felt sooner than this, so a reply never sorts before its cause. */
#define SHORTEST_DELAY_US ((vtime_us)100)
#define USUAL_CONNECT_TIMEOUT_US (20 * SECOND_US)

struct peer {
    const char *host; /* Interned. NULL for the engine. */
    enum daemon daemon;
};

enum {
    MOST_TIMERS = 5
};

/* With a subject of 0 it is a timer's: only the latest of its kind counts. */
struct alarm {
    uint32_t kind;    /* The daemon's own numbering. */
    uint64_t subject; /* Likewise. */
};

/* What a host keeps on disk: all that outlasts a crash. Each file is a list of mail. */
enum disk_file {
    DISK_JOB_QUEUE,
    DISK_ACCOUNTANT,
    DISK_REPLICA_VERSION,
    DISK_OFFLINE_ADS,
    DISK_FILE_COUNT,
};

struct file_contents {
    const struct mail *const *entries; /* Oldest first. */
    size_t count;
};

enum input_kind {
    INPUT_MAIL,
    INPUT_UNDELIVERED, /* The daemon's own mail, back because `peer` is down or out of reach. */
    INPUT_ALARM,
    INPUT_PEER_LOST, /* A watched `peer` has crashed or stopped. */
    INPUT_OVERDUE,   /* The daemon's own question, back when its answer should have come. */
};

struct node_input {
    vtime_us now_us; /* The only clock that a daemon sees. Never decreases. */
    enum input_kind kind;
    struct peer peer;
    vtime_us round_trip_us;  /* To the peer and back. */
    const struct mail *mail; /* Lent for the step. NULL with an alarm or a lost peer. */
    struct alarm alarm;
    struct file_contents
        file; /* Lent. With Boot, the daemon's own file; with FileRead, that one. */
};

enum connection {
    CONNECTION_OPEN, /* Already there, as for a reply; or UDP. */
    CONNECTION_NEW,  /* TCP and a resumed security session: two round trips first. */
    CONNECTION_KEPT, /* New on first use, and open from then on. */
};

enum effect_kind {
    EFFECT_POST,
    EFFECT_ALARM,
    EFFECT_RECORD,
    EFFECT_START_DAEMON, /* Masters only: `to` is a daemon on the same host. */
    EFFECT_STOP_DAEMON,
    EFFECT_WATCH,
    EFFECT_REPLACE_FILE,
    EFFECT_APPEND_TO_FILE,
    EFFECT_READ_FILE,
};

struct effect {
    enum effect_kind kind;
    vtime_us at_us; /* When a post leaves, an alarm is due, or a file was written. */
    struct peer to; /* The host may be any address that a knob can hold; or a file's author. */
    enum connection connection;
    bool report_failure; /* Whether an undelivered post comes back. */
    vtime_us timeout_us; /* Of a post; see struct route. */
    struct mail *mail;   /* Owned; may be NULL. */
    struct alarm alarm;
    enum disk_file file;
};

/* One step's effects, in order. */
struct outbox {
    ARRAY(struct effect) effects;
};
