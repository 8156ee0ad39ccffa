/* Makes a cluster's jobs out of shared layers:
 *
 *     first job  <-  shape  <-  details  <-  ProcId
 *
 * Each layer holds only what differs from those below it, and is left out if that is nothing. */
#pragma once

#include "sim/input/submit/job_ad.h"

struct cluster {
    struct draft draft;
    struct submission *submission;
    struct clauses clauses;
    const struct ad *first_job; /* NULL until there is one. */
    size_t unshared_bytes;      /* An estimate, for all the jobs so far. */

    /* Of the queue statement in hand. */
    dependencies shape_needs;
    dependencies detail_needs;
    struct shape *shapes; /* By the values of what they need. */
    const struct shape *latest_shape;
    const struct ad *latest_details;
    struct text latest_signature; /* Of those details. */
    struct text signature;
};

void cluster_init(struct cluster *cluster, struct description *description,
                  struct submission *submission, struct error *error);
void cluster_free(struct cluster *cluster);

/* The next job will inherit nothing. */
void cluster_restart(struct cluster *cluster);
void cluster_begin_statement(struct cluster *cluster, struct location where);
/* Adds the job that the description now describes to the submission. */
bool cluster_add_job(struct cluster *cluster);
