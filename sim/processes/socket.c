#include "sim/processes/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zmq.h>

#define LARGEST_FRAME_BYTES ((int64_t)1 << 30)
/* ZeroMQ's own, the listener, and files that the run opens later. */
#define SPARE_DESCRIPTORS 16

struct socket {
    void *context;
    void *handle;
    zmq_msg_t received;
};

static void report_failure(struct error *error, const char *action)
{
    error_set_internal(error, "ZeroMQ cannot %s: %s", action, zmq_strerror(errno));
    error_set_remedy(error, "--in-process gives the same results without processes or sockets.");
}

static bool set_number(struct socket *socket, int option, int value)
{
    return zmq_setsockopt(socket->handle, option, &value, sizeof value) == 0;
}

/* The first socket starts ZeroMQ's threads. They block signals themselves, but only once they run:
 * until then one of them could take a signal that the main thread is holding off. */
static void *create_handle(void *context, int type)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    void *handle = zmq_socket(context, type);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return handle;
}

/* Lock-step bounds the queues, so they need no high-water mark; and nothing that is still unsent
 * when a socket closes matters. */
static bool open_socket(struct socket *socket, int type)
{
    const int64_t largest = LARGEST_FRAME_BYTES;
    zmq_msg_init(&socket->received);
    socket->context = zmq_ctx_new();
    socket->handle = socket->context ? create_handle(socket->context, type) : NULL;
    return socket->handle && set_number(socket, ZMQ_LINGER, 0) &&
           set_number(socket, ZMQ_SNDHWM, 0) && set_number(socket, ZMQ_RCVHWM, 0) &&
           zmq_setsockopt(socket->handle, ZMQ_MAXMSGSIZE, &largest, sizeof largest) == 0;
}

void socket_close(struct socket *socket)
{
    if (!socket) {
        return;
    }
    zmq_msg_close(&socket->received);
    if (socket->handle) {
        zmq_close(socket->handle);
    }
    while (socket->context && zmq_ctx_term(socket->context) != 0 && errno == EINTR) {
    }
    free(socket);
}

/* ZeroMQ aborts if it runs out of descriptors, so make sure of them first. */
static bool reserve_descriptors(size_t peer_count, struct error *error)
{
    rlim_t needed = 0;
    for (size_t unused = 0; unused < peer_count + SPARE_DESCRIPTORS; needed++) {
        unused += fcntl((int)needed, F_GETFD) < 0;
    }
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= needed) {
        return true;
    }
    limit.rlim_cur = needed;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0) {
        return true;
    }
    error_set_internal(error, "%zu host processes need %ju open files, and the limit is %ju",
                       peer_count, (uintmax_t)needed, (uintmax_t)limit.rlim_max);
    error_set_remedy(error, "Raise the limit (ulimit -n), share processes with --processes N, or "
                            "use --in-process. The results are the same.");
    return false;
}

/* A name in Linux's abstract namespace is no file: it cannot be stolen by a second bind, and it
 * goes with the hub however that ends. It has no permissions either, hence the filter. */
static bool bind_privately(struct socket *socket, char endpoint[ENDPOINT_SIZE])
{
    uint64_t token = 0;
    if (getrandom(&token, sizeof token, 0) != (ssize_t)sizeof token) {
        return false;
    }
    snprintf(endpoint, ENDPOINT_SIZE, "ipc://@flocksim-%016" PRIx64, token);
    uid_t user = geteuid();
    return zmq_setsockopt(socket->handle, ZMQ_IPC_FILTER_UID, &user, sizeof user) == 0 &&
           zmq_bind(socket->handle, endpoint) == 0;
}

struct socket *socket_listen(size_t peer_count, char endpoint[ENDPOINT_SIZE], struct error *error)
{
    if (!reserve_descriptors(peer_count, error)) {
        return NULL;
    }
    struct socket *socket = memory_allocate(1, sizeof *socket);
    if (open_socket(socket, ZMQ_ROUTER) && set_number(socket, ZMQ_ROUTER_MANDATORY, 1) &&
        set_number(socket, ZMQ_RCVTIMEO, HUB_PATIENCE_MS) &&
        set_number(socket, ZMQ_BACKLOG, SOMAXCONN) && bind_privately(socket, endpoint)) {
        return socket;
    }
    report_failure(error, "open the hub's socket");
    socket_close(socket);
    return NULL;
}

struct socket *socket_connect(const char *endpoint, const char *routing_id, struct error *error)
{
    struct socket *socket = memory_allocate(1, sizeof *socket);
    if (open_socket(socket, ZMQ_DEALER) &&
        zmq_setsockopt(socket->handle, ZMQ_ROUTING_ID, routing_id, strlen(routing_id)) == 0 &&
        zmq_connect(socket->handle, endpoint) == 0) {
        return socket;
    }
    report_failure(error, "connect to the hub");
    socket_close(socket);
    return NULL;
}

static bool send_part(struct socket *socket, const void *bytes, size_t size, int flags)
{
    while (zmq_send(socket->handle, bytes, size, flags) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

enum transfer socket_send(struct socket *socket, const char *routing_id, struct packed_frame frame,
                          struct error *error)
{
    if (frame.size > (size_t)LARGEST_FRAME_BYTES) { /* The receiver would drop it in silence. */
        errno = EMSGSIZE;
    } else if ((!routing_id || send_part(socket, routing_id, strlen(routing_id), ZMQ_SNDMORE)) &&
               send_part(socket, frame.bytes, frame.size, 0)) {
        return TRANSFER_DONE;
    }
    /* A peer that is just leaving looks like one whose queue is full. */
    if (routing_id && (errno == EHOSTUNREACH || errno == EAGAIN)) {
        return TRANSFER_MISSED;
    }
    report_failure(error, "send a frame");
    return TRANSFER_FAILED;
}

static bool receive_part(struct socket *socket)
{
    return zmq_msg_recv(&socket->received, socket->handle, 0) >= 0;
}

enum transfer socket_receive(struct socket *socket, char routing_id[ROUTING_ID_SIZE],
                             struct packed_frame *frame, struct error *error)
{
    bool received = receive_part(socket);
    if (received && routing_id) {
        snprintf(routing_id, ROUTING_ID_SIZE, "%.*s", (int)zmq_msg_size(&socket->received),
                 (const char *)zmq_msg_data(&socket->received));
    }
    /* The parts of a message arrive together, so only a signal can come between them. */
    for (bool more = received && zmq_msg_more(&socket->received); more;) {
        received = receive_part(socket);
        more = received ? zmq_msg_more(&socket->received) : errno == EINTR;
    }
    if (received) {
        *frame =
            (struct packed_frame){zmq_msg_data(&socket->received), zmq_msg_size(&socket->received)};
        return TRANSFER_DONE;
    }
    if (errno == EINTR || errno == EAGAIN) {
        return TRANSFER_MISSED;
    }
    report_failure(error, "receive a frame");
    return TRANSFER_FAILED;
}
