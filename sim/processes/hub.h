/* The hub's links to the hosts' processes: it starts them, exchanges frames, and notices deaths. */
#pragma once

#include "sim/processes/socket.h"

#include <sys/types.h>

struct link {
    const char *first_host;
    size_t host_count;
    pid_t process;        /* 0 while there is none. */
    unsigned incarnation; /* ZeroMQ refuses a routing id that it still knows. */
    char routing_id[ROUTING_ID_SIZE];
    bool awaited; /* The process owes us a frame. */
    struct codec codec;
};

struct hub {
    struct link *links;
    size_t link_count;
    size_t awaited_count;
    struct socket *socket;
    char endpoint[ENDPOINT_SIZE];
    struct expression_cache expressions;
    int news; /* children_news, when we last looked at them. */
};

/* After any failure, the hub is fit only for hub_close. */

/* Leaves the caller to name each link's hosts. */
bool hub_open(struct hub *hub, size_t link_count, struct error *error);
/* Ends every process and waits until it has gone. */
void hub_close(struct hub *hub);

/* Starts the link's process. Then hub_await_hellos, once for any number of them. */
bool hub_start(struct hub *hub, struct link *link, struct error *error);
bool hub_await_hellos(struct hub *hub, struct error *error);
/* Kills the link's process, if it has one, as a power cut would. */
void hub_kill(struct link *link);

/* `request` is the frame that the link's codec has begun. */
bool hub_send(struct hub *hub, struct link *link, Wire__Frame *request, struct error *error);
/* Waits for the next reply, from whichever link; NULL on failure. Some link must be awaited. */
const Wire__Frame *hub_receive(struct hub *hub, struct link **link, struct error *error);
