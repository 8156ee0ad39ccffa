/* Who may reach the hub. */
#include "tests/support/testing.h"

#include "sim/processes/socket.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define UNPRIVILEGED_USER 65534

static char endpoint[ENDPOINT_SIZE];
static struct socket *hub;
static struct error error;

static int open_hub(void **state)
{
    (void)state;
    hub = socket_listen(2, endpoint, &error);
    return hub ? 0 : -1;
}

static int close_hub(void **state)
{
    (void)state;
    socket_close(hub);
    return 0;
}

/* ZeroMQ speaks first to a peer that it accepts, and hangs up on any other. */
static bool is_greeted(uid_t user)
{
    const char *name = strchr(endpoint, '@') + 1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path + 1, name, strlen(name) + 1);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
    int connection = socket(AF_UNIX, SOCK_STREAM, 0);

    uid_t ourselves = geteuid();
    assert_int_equal(seteuid(user), 0);
    int failure = connect(connection, (struct sockaddr *)&address, size);
    assert_int_equal(seteuid(ourselves), 0);
    assert_int_equal(failure, 0);

    char greeting = 0;
    bool greeted = read(connection, &greeting, 1) == 1;
    close(connection);
    return greeted;
}

static void our_own_user_is_let_in(void **state)
{
    (void)state;
    assert_true(is_greeted(geteuid()));
}

static void another_user_is_turned_away(void **state)
{
    (void)state;
    if (geteuid() != 0 || seteuid(UNPRIVILEGED_USER) != 0) {
        skip(); /* Only root can be someone else. */
    }
    assert_int_equal(seteuid(0), 0);
    assert_false(is_greeted(UNPRIVILEGED_USER));
}

static void a_frame_for_an_unknown_peer_is_not_lost_in_silence(void **state)
{
    (void)state;
    struct packed_frame frame = {(const uint8_t *)"", 0};
    assert_int_equal(socket_send(hub, "0.1", frame, &error), TRANSFER_MISSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_own_user_is_let_in),
        cmocka_unit_test(another_user_is_turned_away),
        cmocka_unit_test(a_frame_for_an_unknown_peer_is_not_lost_in_silence),
    };
    return cmocka_run_group_tests(tests, open_hub, close_hub);
}
