/* A paused pool to play with. Runs repeat exactly, so the whole state is a scenario's text and a
 * moment: an action writes itself into the text, and any moment is reached by playing from the
 * start. A function that fails leaves the session as it was. */
#pragma once

#include "sim/views/moment.h"

#include <signal.h>
#include <stdio.h>

/* What messages call a text that is no longer the file's. */
#define CHANGED_SCENARIO "<session>"

/* The scenario after one more action. Versions never change, and last as long as the session. */
struct version {
    const struct version *earlier; /* NULL for the scenario as it was opened. */
    vtime_us at_us;
    const char *action; /* In words. */
    struct source source;
};

struct place {
    const struct version *version;
    vtime_us now_us; /* All that happens up to and including it has happened. */
};

/* What a run has shown so far. */
struct past {
    uint64_t digest;  /* Of its records. */
    vtime_us last_us; /* Of the latest observation. */
    size_t completed_jobs;
};

/* A place, played. */
struct stage {
    struct place place;
    struct scenario *scenario;
    struct moment moment;
    struct past past;
};

struct session {
    struct stage *stage;
    ARRAY(struct place) trail;   /* The places before this one, for going back. */
    const struct version *saved; /* Or as it was opened. */
    word_list saved_paths;
    word_list warnings_told;
    struct warnings news; /* Those not told yet. The caller reports and frees them. */
    struct arena storage;
};

/* Set it, as a handler of SIGINT may, to make a replay stop and fail. */
extern volatile sig_atomic_t session_interrupted;

/* The session needs closing whatever the result. */
bool session_open(struct session *session, const char *name,
                  const struct scenario_overrides *overrides, struct error *error);
void session_close(struct session *session);

static inline vtime_us session_now(const struct session *session)
{
    return session->stage->place.now_us;
}

/* Returns NULL on failure. */
struct stage *stage_load(struct place place, struct error *error);
/* Plays it to its place. `observer` may be NULL. */
bool stage_play(struct stage *stage, const struct observer *observer, struct error *error);
/* Both of those. */
struct stage *stage_reach(struct place place, struct error *error);
void stage_destroy(struct stage *stage);

/* Keeps a copy of `version` that has `text` as its source's. */
const struct version *session_add_version(struct session *session, struct version version,
                                          const char *text);
/* Takes a played stage over, and makes it the present. */
void session_enter(struct session *session, struct stage *stage);
/* Returns to the place before the last one entered. */
bool session_undo(struct session *session, struct error *error);
/* A new load of the present version that ends now. NULL on failure. */
struct scenario *session_scenario_so_far(const struct session *session, struct error *error);

/* ---- stepping.c ---- */

enum stride {
    STRIDE_MESSAGES,
    STRIDE_CYCLES,
};

/* Each tells on `stream` what happens on the way: with `tells_all` every message, and otherwise as
 * much as suits the stride. */
bool session_step(struct session *session, enum stride stride, size_t count, bool tells_all,
                  FILE *stream, struct error *error);
/* Going back leaves behind the actions that were taken later. */
bool session_go_to(struct session *session, vtime_us at_us, bool tells_all, FILE *stream,
                   struct error *error);
/* Names the actions of `latest` that the present lacks. */
void session_print_taken_back(const struct session *session, const struct version *latest,
                              FILE *stream);
/* One line: the time, and how many jobs are in which state. */
void session_print_state(const struct session *session, FILE *stream);

/* ---- saving.c ---- */

/* Writes a scenario that ends now, once it has been seen to replay the session. */
bool session_save(struct session *session, const char *path, bool may_overwrite,
                  struct error *error);
