/* A host's process: it runs the steps that the hub sends, and answers with their outboxes. */
#include "sim/processes/host_process.h"

#include "sim/processes/process_driver.h"
#include "sim/processes/socket.h"
#include "sim/processes/step_codec.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define FAILURE_STATUS 3

struct host_process {
    struct socket *socket;
    struct expression_cache expressions;
    struct codec codec;
    struct roster roster;
    ARRAY(struct outbox) outboxes; /* For the next reply. */
};

static void clear_outboxes(struct host_process *process)
{
    ARRAY_EACH (outbox, process->outboxes) {
        ARRAY_EACH (effect, outbox->effects) {
            mail_destroy(effect->mail);
        }
        ARRAY_FREE(outbox->effects);
    }
    process->outboxes.count = 0;
}

static bool send_reply(struct host_process *process, struct error *error)
{
    struct codec *codec = &process->codec;
    Wire__Frame *frame = codec_begin_frame(codec);
    frame->outboxes =
        arena_allocate(&codec->arena, process->outboxes.count, sizeof *frame->outboxes);
    ARRAY_EACH (outbox, process->outboxes) {
        frame->outboxes[frame->n_outboxes++] = outbox_encode(codec, outbox);
    }
    enum transfer transfer = socket_send(process->socket, NULL, codec_pack(codec, frame), error);
    clear_outboxes(process);
    return transfer == TRANSFER_DONE;
}

static const Wire__Frame *receive_request(struct host_process *process, struct error *error)
{
    struct packed_frame packed;
    enum transfer transfer = TRANSFER_MISSED;
    while (transfer == TRANSFER_MISSED) {
        transfer = socket_receive(process->socket, NULL, &packed, error);
    }
    return transfer == TRANSFER_DONE ? codec_unpack(&process->codec, packed, error) : NULL;
}

static bool obey(struct host_process *process, const Wire__Frame *request, struct error *error)
{
    for (size_t i = 0; i < request->n_crashed_hosts; i++) {
        roster_crash(&process->roster, request->crashed_hosts[i]);
    }
    for (size_t i = 0; i < request->n_steps; i++) {
        struct step step = {0};
        if (!step_decode(&process->codec, request->steps[i], &step, error)) {
            return false;
        }
        roster_step(&process->roster, step.node, &step.input, &step.outbox);
        ARRAY_PUSH(process->outboxes, step.outbox);
    }
    return true;
}

/* The first reply, which is empty, is the hello. */
static bool serve(struct host_process *process, struct error *error)
{
    while (send_reply(process, error)) {
        const Wire__Frame *request = receive_request(process, error);
        if (!request || !obey(process, request, error)) {
            return false;
        }
        if (request->shut_down) {
            return true;
        }
    }
    return false;
}

static void print_failure(const char *name, struct error *error)
{
    struct text text = {0};
    error_prefix(error, "in the process of %s: ", name);
    error_format(error, "internal error", &text);
    fputs(text_string(&text), stderr);
    text_free(&text);
}

bool is_host_process(int count, char **words)
{
    return count == HOST_WORD_COUNT && strcmp(words[HOST_WORD_FLAG], HOST_PROCESS_FLAG) == 0;
}

int host_process_main(int count, char **words)
{
    /* A hub that died before this request sent no signal, but it is no longer our parent. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!is_host_process(count, words) || getppid() != strtol(words[HOST_WORD_HUB_ID], NULL, 10)) {
        return FAILURE_STATUS;
    }
    prctl(PR_SET_NAME, words[HOST_WORD_NAME]);

    struct error error;
    struct host_process process = {.codec.expressions = &process.expressions};
    process.socket = socket_connect(words[HOST_WORD_ENDPOINT], words[HOST_WORD_ROUTING_ID], &error);
    bool served = process.socket && serve(&process, &error);
    if (!served) {
        print_failure(words[HOST_WORD_NAME], &error);
    }
    socket_close(process.socket);
    clear_outboxes(&process);
    ARRAY_FREE(process.outboxes);
    roster_free(&process.roster);
    codec_free(&process.codec);
    expression_cache_free(&process.expressions);
    return served ? 0 : FAILURE_STATUS;
}
