/* A scenario played to its end by direct call, for the commands that play one many times. */
#pragma once

#include "sim/analysis/results.h"

struct trial {
    struct scenario *scenario; /* Its warnings include the daemons'. */
    struct results *results;
};

/* Takes the scenario over. If `explainer` is not NULL, the daemons make the records that an
 * explanation needs, and it sees each observation after the results have. The trial needs freeing
 * whatever the result. */
bool trial_play(struct trial *trial, struct scenario *scenario, const struct observer *explainer,
                struct error *error);
/* Likewise, but judged by the wishes of `standard` (see struct results), and with an observer that
 * needs no further records. Either may be NULL. */
bool trial_play_against(struct trial *trial, struct scenario *scenario,
                        const struct results *standard, const struct observer *observer,
                        struct error *error);
void trial_free(struct trial *trial);

/* Every trial from now on shows its run to this observer too, as for a report of progress. */
void trial_set_bystander(struct observer observer);
