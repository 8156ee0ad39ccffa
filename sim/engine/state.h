/* What the engine's files share. The loop (engine.c) takes events that cannot affect one another,
 * turns them into steps (deliver.c, stalls.c, lives.c, script.c), runs those, and schedules what
 * they ask for (effects.c). */
#pragma once

#include "proto/base/id_map.h"
#include "sim/engine/agenda.h"
#include "sim/engine/audit.h"
#include "sim/engine/disk.h"
#include "sim/engine/engine.h"
#include "sim/engine/network.h"

struct life {
    bool running;
    uint32_t incarnation;         /* Counts its boots. */
    uint32_t crashed_incarnation; /* The last that ended in a crash; 0 if none has. */
    vtime_us crashed_us;
    vtime_us timers_us[MOST_TIMERS]; /* As it last set them. */
    struct watcher *watchers;
};

struct played_host {
    const struct host_setup *setup; /* Its configuration as it now is. */
    bool may_crash;
    ARRAY(size_t) waiting_submissions; /* For its schedd to come back. */
};

struct engine {
    struct play *play;
    const struct scenario *scenario;
    bool needs_whole_ads;
    struct agenda agenda;
    struct network network;
    struct audit *audit;
    struct life *lives; /* By node number. */
    struct played_host *hosts;
    struct id_map addresses; /* From an interned address to its host's index plus 1. */
    struct disk disk;
    struct stall *stalls;
    ARRAY(struct step) steps; /* The batch being gathered or run. It owns the inputs' mail. */
    size_t script_left;       /* Submissions and events still to come. */
    vtime_us last_scripted_us;
    vtime_us last_activity_us;
    struct top_ups *top_ups; /* NULL unless a batch has `keep_idle`. */
};

/* The pool is not quiet before then. */
static inline void engine_note_activity(struct engine *engine, vtime_us until_us)
{
    engine->last_activity_us = vtime_later(engine->last_activity_us, until_us);
}

/* ---- engine.c ---- */

/* Shows it to the checks and the observers. */
bool engine_observe(struct engine *engine, const struct observation *observation,
                    struct error *error);

/* ---- deliver.c ---- */

/* Adds the event's step to the batch, unless its daemon is gone. Takes over the event's mail. */
void deliver_event(struct engine *engine, struct event event);
/* Adds a step that hands the daemon a copy of mail from the engine. */
void deliver_from_engine(struct engine *engine, uint32_t node, vtime_us at_us, struct mail mail);
/* Mail, or news of a lost peer, that has crossed its link. */
void deliver_arrival(struct engine *engine, struct event event);
/* Mail that has failed. Its sender has it back at `at_us`, if it asked to. */
void deliver_failure(struct engine *engine, struct event event, vtime_us at_us);

/* ---- stalls.c ---- */

/* Takes over the event if it has to wait. If not, delivers whatever was waiting ahead of it. */
bool stalls_hold(struct engine *engine, struct event event);
void stalls_retry(struct engine *engine, const struct event *retry);
void stalls_free(struct engine *engine);

/* ---- lives.c ---- */

/* Adds the daemon's Boot step to the batch. */
void life_begin(struct engine *engine, uint32_t node, vtime_us at_us);
void life_end(struct engine *engine, uint32_t node, vtime_us at_us);
void life_watch(struct engine *engine, uint32_t node, struct endpoint watching, vtime_us at_us);
void lives_free(struct engine *engine);

/* ---- script.c ---- */

/* Schedules the pool's start-up, the submissions and the events. */
void script_begin(struct engine *engine);
/* Plays a submission or an event. The batch must be empty. */
bool script_play(struct engine *engine, const struct event *event, struct error *error);
/* Hands the host's schedd the submissions that were made while it was down. */
void script_submit_waiting(struct engine *engine, size_t host, vtime_us at_us);

/* ---- submitting.c ---- */

/* Adds the step that hands the submission to its schedd. */
void submit_planned(struct engine *engine, const struct scenario_submission *submission,
                    vtime_us at_us);
/* Likewise for `count` more jobs like the submission's, as the batch's jobs from `first` on. */
void submit_more(struct engine *engine, const struct scenario_submission *model, int32_t cluster,
                 size_t first, size_t count, vtime_us at_us);

/* ---- standing.c ---- */

/* When to hand in the jobs that run at time 0, for all to have heard by then. 0 if none does. */
vtime_us standing_work_begins(const struct engine *engine);
/* Writes the scenario's priorities to the negotiators' disks. */
void priorities_seed(struct engine *engine);

/* ---- top_ups.c ---- */

/* NULL if no batch has `keep_idle`. */
struct top_ups *top_ups_create(const struct scenario *scenario);
void top_ups_destroy(struct top_ups *top_ups);
/* Jobs of the batch are about to be queued. */
void top_ups_enter(struct engine *engine, size_t batch, int32_t cluster, size_t count,
                   vtime_us at_us);
void top_ups_observe(struct engine *engine, const struct observation *observation);
void top_ups_play(struct engine *engine, size_t batch, vtime_us at_us);

/* ---- effects.c ---- */

/* Takes over the mail of each effect that it schedules. */
bool effects_apply(struct engine *engine, struct step *step, struct error *error);
