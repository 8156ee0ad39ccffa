/* The hub's ROUTER and the hosts' DEALERs. Every call to ZeroMQ is made here. */
#pragma once

#include "proto/wire/codec.h"

#define ENDPOINT_SIZE 48
#define ROUTING_ID_SIZE 48
/* How long the hub waits for a frame before it looks up from its socket. */
#define HUB_PATIENCE_MS 100

struct socket;

/* Listens at a fresh endpoint, for this user's processes only, with file descriptors to spare for
 * `peer_count` of them. Both return NULL on failure. */
struct socket *socket_listen(size_t peer_count, char endpoint[ENDPOINT_SIZE], struct error *error);
struct socket *socket_connect(const char *endpoint, const char *routing_id, struct error *error);
/* Accepts NULL. */
void socket_close(struct socket *socket);

enum transfer {
    TRANSFER_DONE,
    TRANSFER_MISSED, /* No such peer to send to; or nothing came before a signal or the timeout. */
    TRANSFER_FAILED, /* The error says why. */
};

/* `routing_id` names the peer at the hub, and is NULL at a host. */
enum transfer socket_send(struct socket *socket, const char *routing_id, struct packed_frame frame,
                          struct error *error);
/* The frame is lent until the next call. */
enum transfer socket_receive(struct socket *socket, char routing_id[ROUTING_ID_SIZE],
                             struct packed_frame *frame, struct error *error);
