#include "sim/processes/hub.h"

#include "sim/processes/children.h"
#include "sim/processes/host_process.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Only a hello has a deadline. A step may take as long as its work does. */
#define HELLO_DEADLINE_MS 120000

bool hub_open(struct hub *hub, size_t link_count, struct error *error)
{
    *hub = (struct hub){.link_count = link_count, .news = children_news()};
    hub->links = memory_allocate(link_count, sizeof *hub->links);
    for (size_t i = 0; i < link_count; i++) {
        hub->links[i].codec.expressions = &hub->expressions;
    }
    hub->socket = socket_listen(link_count, hub->endpoint, error);
    return hub->socket != NULL;
}

/* A shared process is named after its first host and how many others it has: `exec01.example+7`. */
static const char *link_name(const struct link *link)
{
    struct text text = {0};
    text_append(&text, link->first_host);
    if (link->host_count > 1) {
        text_format(&text, "+%zu", link->host_count - 1);
    }
    const char *name = string_intern(text_string(&text));
    text_free(&text);
    return name;
}

static void set_awaited(struct hub *hub, struct link *link, bool awaited)
{
    hub->awaited_count = hub->awaited_count - link->awaited + awaited;
    link->awaited = awaited;
}

bool hub_start(struct hub *hub, struct link *link, struct error *error)
{
    char hub_id[24];
    snprintf(hub_id, sizeof hub_id, "%jd", (intmax_t)getpid());
    snprintf(link->routing_id, sizeof link->routing_id, "%td.%u", link - hub->links,
             ++link->incarnation);
    const char *words[HOST_WORD_COUNT + 1] = {
        [HOST_WORD_NAME] = link_name(link),
        [HOST_WORD_FLAG] = HOST_PROCESS_FLAG,
        [HOST_WORD_HUB_ID] = hub_id,
        [HOST_WORD_ENDPOINT] = hub->endpoint,
        [HOST_WORD_ROUTING_ID] = link->routing_id,
    };
    int failure = child_start(words, &link->process);
    if (failure) {
        error_set_internal(error, "cannot start a process for %s: %s", link_name(link),
                           strerror(failure));
        error_set_remedy(error, "Share processes with --processes N, or use --in-process. The "
                                "results are the same.");
        return false;
    }
    set_awaited(hub, link, true);
    return true;
}

void hub_kill(struct link *link)
{
    if (link->process) {
        child_end(link->process);
    }
    link->process = 0;
    codec_free(&link->codec);
}

/* Returns false. */
static bool report_death(struct link *link, struct error *error)
{
    int status = child_end(link->process);
    link->process = 0;
    if (WIFSIGNALED(status)) {
        error_set_internal(error, "the process of host %s died: signal %d (%s)", link_name(link),
                           WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        error_set_internal(error, "the process of host %s died: exit status %d", link_name(link),
                           WEXITSTATUS(status));
    }
    error_set_remedy(error, "Unless it was killed on purpose, the machine may be short of memory "
                            "or processes: --in-process needs less of both.");
    return false;
}

static bool check_children(struct hub *hub, struct error *error)
{
    int news = children_news();
    if (news == hub->news) {
        return true;
    }
    hub->news = news;
    for (struct link *link = hub->links; link < hub->links + hub->link_count; link++) {
        if (link->process && child_has_ended(link->process)) {
            return report_death(link, error);
        }
    }
    return true;
}

bool hub_send(struct hub *hub, struct link *link, Wire__Frame *request, struct error *error)
{
    struct packed_frame packed = codec_pack(&link->codec, request);
    enum transfer transfer = socket_send(hub->socket, link->routing_id, packed, error);
    if (transfer == TRANSFER_MISSED) {
        return report_death(link, error);
    }
    set_awaited(hub, link, transfer == TRANSFER_DONE);
    return transfer == TRANSFER_DONE;
}

static struct link *awaited_link(struct hub *hub, const char *routing_id)
{
    size_t index = strtoul(routing_id, NULL, 10);
    struct link *link = index < hub->link_count ? &hub->links[index] : NULL;
    return link && link->awaited && strcmp(link->routing_id, routing_id) == 0 ? link : NULL;
}

/* Waits for at most HUB_PATIENCE_MS, which covers a death just after the check. Sets `*link` only
 * if a frame came from one that was awaited. */
static bool try_receive(struct hub *hub, struct link **link, struct packed_frame *packed,
                        struct error *error)
{
    char routing_id[ROUTING_ID_SIZE];
    if (!check_children(hub, error)) {
        return false;
    }
    enum transfer transfer = socket_receive(hub->socket, routing_id, packed, error);
    *link = transfer == TRANSFER_DONE ? awaited_link(hub, routing_id) : NULL;
    if (*link) {
        set_awaited(hub, *link, false);
    }
    return transfer != TRANSFER_FAILED;
}

const Wire__Frame *hub_receive(struct hub *hub, struct link **link, struct error *error)
{
    struct packed_frame packed;
    do {
        if (!try_receive(hub, link, &packed, error)) {
            return NULL;
        }
    } while (!*link);
    const Wire__Frame *reply = codec_unpack(&(*link)->codec, packed, error);
    if (!reply) {
        error_prefix(error, "from the process of %s: ", link_name(*link));
    }
    return reply;
}

bool hub_await_hellos(struct hub *hub, struct error *error)
{
    for (int waited_ms = 0; hub->awaited_count && waited_ms < HELLO_DEADLINE_MS;) {
        struct link *link = NULL;
        struct packed_frame hello;
        if (!try_receive(hub, &link, &hello, error)) {
            return false;
        }
        waited_ms = link ? 0 : waited_ms + HUB_PATIENCE_MS;
    }
    for (size_t i = 0; hub->awaited_count && i < hub->link_count; i++) {
        if (hub->links[i].awaited) {
            error_set_internal(error, "the process of host %s never reached the hub",
                               link_name(&hub->links[i]));
            error_set_remedy(error, "--in-process gives the same results without sockets.");
            return false;
        }
    }
    return true;
}

/* Only an idle process is sure to hear the request soon. */
static bool ask_to_exit(struct hub *hub, struct link *link)
{
    struct error ignored;
    if (!link->process || link->awaited) {
        return false;
    }
    Wire__Frame *request = codec_begin_frame(&link->codec);
    request->shut_down = true;
    return hub_send(hub, link, request, &ignored);
}

void hub_close(struct hub *hub)
{
    for (struct link *link = hub->links; link < hub->links + hub->link_count; link++) {
        if (!ask_to_exit(hub, link)) {
            hub_kill(link);
        }
    }
    for (struct link *link = hub->links; link < hub->links + hub->link_count; link++) {
        if (link->process) {
            child_await(link->process);
        }
        hub_kill(link);
    }
    socket_close(hub->socket);
    expression_cache_free(&hub->expressions);
    free(hub->links);
}
