#include "sim/processes/process_driver.h"

#include "sim/processes/hub.h"
#include "sim/processes/sharing.h"
#include "sim/processes/step_codec.h"

typedef ARRAY(struct step *) step_list;

struct process_driver {
    struct driver driver;
    struct hub hub;
    size_t *link_of_host;
    step_list *pending; /* By link: its part of the steps in hand. */
    ARRAY(size_t) busy; /* The links that have such a part. */
};

static void deal_steps(struct process_driver *self, struct step *steps, size_t count)
{
    ARRAY_EACH (index, self->busy) {
        self->pending[*index].count = 0;
    }
    self->busy.count = 0;
    for (struct step *step = steps; step < steps + count; step++) {
        size_t index = self->link_of_host[node_host(step->node)];
        if (self->pending[index].count == 0) {
            ARRAY_PUSH(self->busy, index);
        }
        ARRAY_PUSH(self->pending[index], step);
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
    Wire__Frame *request = codec_begin_request(&link->codec);
    request->steps =
        arena_allocate(&link->codec.arena, self->pending[index].count, sizeof *request->steps);
    ARRAY_EACH (step, self->pending[index]) {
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
    const step_list *steps = &self->pending[link - self->hub.links];
    if (reply->n_outboxes != steps->count) {
        return codec_reject(error, "does not hold one outbox for each step");
    }
    for (size_t i = 0; i < steps->count; i++) {
        if (!outbox_decode(&link->codec, reply->outboxes[i], &steps->items[i]->outbox, error)) {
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
    if (link->host_count == 1) {
        hub_kill(link);
        return true;
    }
    /* No event of the scenario foretold this crash, and the host's neighbours must live on. */
    uint32_t crashed = (uint32_t)host;
    Wire__Frame *request = codec_begin_request(&link->codec);
    request->crashed_hosts = &crashed;
    request->n_crashed_hosts = 1;
    return hub_send(&self->hub, link, request, error) && hub_receive(&self->hub, &link, error);
}

static void destroy(struct driver *driver)
{
    struct process_driver *self = (struct process_driver *)driver;
    for (size_t i = 0; i < self->hub.link_count; i++) {
        ARRAY_FREE(self->pending[i]);
    }
    hub_close(&self->hub);
    ARRAY_FREE(self->busy);
    free(self->pending);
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
    self->pending = memory_allocate(link_count, sizeof *self->pending);
    if (!hub_open(&self->hub, link_count, error) || !start_hosts(self, scenario, error)) {
        destroy(&self->driver);
        return NULL;
    }
    return &self->driver;
}
