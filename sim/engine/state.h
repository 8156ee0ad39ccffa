/* What the engine's files share. The loop (engine.c) takes events that cannot affect one another,
 * turns them into steps (deliver.c, script.c), runs those, and schedules what they ask for
 * (effects.c). */
#pragma once

#include "sim/engine/agenda.h"
#include "sim/engine/audit.h"
#include "sim/engine/engine.h"
#include "sim/engine/network.h"

struct life {
    bool running;
    uint32_t incarnation; /* Counts its boots. */
};

struct engine {
    struct play *play;
    const struct scenario *scenario;
    struct agenda agenda;
    struct network network;
    struct audit *audit;
    struct life *lives;               /* By node number. */
    const struct host_setup **setups; /* By host: its configuration as it now is. */
    ARRAY(struct step) steps; /* The batch being gathered or run. It owns the inputs' mail. */
    size_t script_left;       /* Submissions and events still to come. */
    vtime_us last_activity_us;
};

/* ---- engine.c ---- */

/* Shows it to the checks and the observers. */
bool engine_observe(struct engine *engine, const struct observation *observation,
                    struct error *error);

/* ---- deliver.c ---- */

/* Adds the event's step to the batch, unless its daemon is gone. Takes over the event's mail. */
void deliver_event(struct engine *engine, struct event event);
/* Adds a step that hands the daemon a copy of mail from the engine. */
void deliver_from_engine(struct engine *engine, uint32_t node, vtime_us at_us, struct mail mail);

/* ---- script.c ---- */

/* Schedules the pool's start-up, the submissions and the events. */
bool script_begin(struct engine *engine, struct error *error);
/* Plays a submission or an event. The batch must be empty. */
bool script_play(struct engine *engine, const struct event *event, struct error *error);

/* ---- effects.c ---- */

/* Takes over the mail of each effect that it schedules. */
bool effects_apply(struct engine *engine, struct step *step, struct error *error);
