/* What happens in a run, in plain words. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

/* From least to most. */
enum importance {
    UNTOLD,
    A_MESSAGE,
    ABOUT_A_CYCLE,
    ABOUT_A_JOB,
    ABOUT_THE_POOL,
};

enum importance importance_of(const struct observation *seen);
/* Appends a sentence, for an observation that is not UNTOLD. It may hold users' text. */
void narrate(const struct scenario *scenario, const struct observation *seen, struct text *out);

/* ---- What the files of the narration share ---- */

struct scene {
    const struct scenario *scenario;
    const struct observation *seen;
    const void *body;
    const char *host; /* Where it happens. */
    struct text *out;
};

/* `1.0`, or `SCHEDD#1.0` where several schedds have jobs. Interned. */
const char *job_name(const struct scene *scene, const char *schedd, int32_t cluster, int32_t proc);

/* narrate_mail.c: appends what the message is, such as "a match for job 1.0". */
void describe_mail(const struct scene *scene);

/* narrate_records.c */
enum importance importance_of_record(const struct mail *record);
void narrate_record(const struct scene *scene);
