#include "sim/processes/process_driver.h"

#include "sim/processes/core_binding.h"
#include "sim/processes/hub.h"
#include "sim/processes/sharing.h"
#include "sim/processes/step_codec.h"

/* Slots are advertised every five minutes, and a layer must outlast that to be of use again. */
#define LAYER_MEMORY_US (6 * MINUTE_US)

enum {
    MOST_STEPS_HELD_BACK = 1024
};

/* What the driver has for one process. */
struct load {
    ARRAY(struct step) held_back; /* Silent steps, which own their mail. */
    ARRAY(struct step *) steps;   /* Its part of the steps in hand. */
    vtime_us forgot_us;
};

struct process_driver {
    struct driver driver;
    struct hub hub;
    size_t *link_of_host;
    struct load *loads; /* By link. */
    ARRAY(size_t) busy; /* The links that have steps in hand. */
    struct core_binding binding;
};

static void drop_held_back(struct load *load)
{
    ARRAY_EACH (step, load->held_back) {
        mail_destroy((struct mail *)step->input.mail);
    }
    load->held_back.count = 0;
}

static void deal_steps(struct process_driver *self, struct step *steps, size_t count)
{
    ARRAY_EACH (index, self->busy) {
        self->loads[*index].steps.count = 0;
    }
    self->busy.count = 0;
    for (struct step *step = steps; step < steps + count; step++) {
        size_t index = self->link_of_host[node_host(step->node)];
        struct load *load = &self->loads[index];
        if (step->is_silent && !load->steps.count && load->held_back.count < MOST_STEPS_HELD_BACK) {
            ARRAY_PUSH(load->held_back, *step);
            ARRAY_LAST(load->held_back).input.mail = mail_copy(step->input.mail);
            continue;
        }
        if (!load->steps.count) {
            ARRAY_PUSH(self->busy, index);
        }
        ARRAY_PUSH(load->steps, step);
    }
}

static bool restart_crashed_hosts(struct process_driver *self, struct error *error)
{
    ARRAY_EACH (index, self->busy) {
        struct link *link = &self->hub.links[*index];
        if (!link->process && !hub_start(&self->hub, link, error)) {
            return false;
        }
    }
    return hub_await_hellos(&self->hub, error);
}

static bool send_steps(struct process_driver *self, size_t index, struct error *error)
{
    struct link *link = &self->hub.links[index];
    struct load *load = &self->loads[index];
    Wire__Frame *request = codec_begin_frame(&link->codec);
    vtime_us now_us = load->steps.items[0]->input.now_us;
    if (now_us >= load->forgot_us + LAYER_MEMORY_US) {
        load->forgot_us = now_us;
        codec_forget_unused(&link->codec, request);
    }
    request->steps = arena_allocate(&link->codec.arena, load->held_back.count + load->steps.count,
                                    sizeof *request->steps);
    ARRAY_EACH (step, load->held_back) {
        request->steps[request->n_steps++] = step_encode(&link->codec, step);
    }
    ARRAY_EACH (step, load->steps) {
        request->steps[request->n_steps++] = step_encode(&link->codec, *step);
    }
    return hub_send(&self->hub, link, request, error);
}

static bool receive_outboxes(struct process_driver *self, struct error *error)
{
    struct link *link = NULL;
    const Wire__Frame *reply = hub_receive(&self->hub, &link, error);
    if (!reply) {
        return false;
    }
    struct load *load = &self->loads[link - self->hub.links];
    size_t silent_count = load->held_back.count;
    drop_held_back(load);
    if (reply->n_outboxes != silent_count + load->steps.count) {
        return codec_reject(error, "does not hold one outbox for each step");
    }
    for (size_t i = 0; i < silent_count; i++) {
        if (reply->outboxes[i]->n_effects) {
            return codec_reject(error, "holds the effects of a step that was to have none");
        }
    }
    for (size_t i = 0; i < load->steps.count; i++) {
        if (!outbox_decode(&link->codec, reply->outboxes[silent_count + i],
                           &load->steps.items[i]->outbox, error)) {
            return false;
        }
    }
    return true;
}

static bool run_steps(struct driver *driver, struct step *steps, size_t count, struct error *error)
{
    struct process_driver *self = (struct process_driver *)driver;
    deal_steps(self, steps, count);
    bool working = restart_crashed_hosts(self, error);
    for (size_t i = 0; working && i < self->busy.count; i++) {
        working = send_steps(self, self->busy.items[i], error);
    }
    while (working && self->hub.awaited_count) {
        working = receive_outboxes(self, error);
    }
    return working;
}

static bool crash_host(struct driver *driver, size_t host, struct error *error)
{
    struct process_driver *self = (struct process_driver *)driver;
    struct link *link = &self->hub.links[self->link_of_host[host]];
    struct load *load = &self->loads[self->link_of_host[host]];
    for (size_t i = load->held_back.count; i-- > 0;) {
        if (node_host(load->held_back.items[i].node) == host) {
            mail_destroy((struct mail *)load->held_back.items[i].input.mail);
            ARRAY_REMOVE(load->held_back, i);
        }
    }
    if (link->host_count == 1) {
        hub_kill(link);
        return true;
    }
    /* No event of the scenario foretold this crash, and the host's neighbours must live on. */
    uint32_t crashed = (uint32_t)host;
    Wire__Frame *request = codec_begin_frame(&link->codec);
    request->crashed_hosts = &crashed;
    request->n_crashed_hosts = 1;
    return hub_send(&self->hub, link, request, error) && hub_receive(&self->hub, &link, error);
}

static void destroy(struct driver *driver)
{
    struct process_driver *self = (struct process_driver *)driver;
    for (size_t i = 0; i < self->hub.link_count; i++) {
        drop_held_back(&self->loads[i]);
        ARRAY_FREE(self->loads[i].held_back);
        ARRAY_FREE(self->loads[i].steps);
    }
    hub_close(&self->hub);
    core_unbind(&self->binding);
    ARRAY_FREE(self->busy);
    free(self->loads);
    free(self->link_of_host);
    free(self);
}

static bool start_hosts(struct process_driver *self, const struct scenario *scenario,
                        struct error *error)
{
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        struct link *link = &self->hub.links[self->link_of_host[host]];
        if (link->host_count++ == 0) {
            link->first_host = scenario->hosts.items[host].name;
        }
    }
    for (size_t i = 0; i < self->hub.link_count; i++) {
        if (!hub_start(&self->hub, &self->hub.links[i], error)) {
            return false;
        }
    }
    return hub_await_hellos(&self->hub, error);
}

struct driver *process_driver_create(const struct scenario *scenario, size_t process_count,
                                     struct error *error)
{
    struct process_driver *self = memory_allocate(1, sizeof *self);
    self->driver = (struct driver){run_steps, crash_host, destroy};
    self->link_of_host = memory_allocate(scenario->hosts.count, sizeof *self->link_of_host);
    size_t link_count = share_processes(scenario, process_count, self->link_of_host);
    self->loads = memory_allocate(link_count, sizeof *self->loads);
    core_bind(&self->binding);
    if (!hub_open(&self->hub, link_count, error) || !start_hosts(self, scenario, error)) {
        destroy(&self->driver);
        return NULL;
    }
    return &self->driver;
}
