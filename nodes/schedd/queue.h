/* The job queue, by submitter, in the order in which jobs are offered. */
#pragma once

#include "proto/base/hash.h"
#include "proto/base/vtime.h"
#include "proto/classad/ad.h"

enum job_state {
    JOB_IDLE,
    JOB_ON_A_CLAIM,
    JOB_HELD,
    JOB_GONE,
};

/* PreJobPrio1, PreJobPrio2, JobPrio, PostJobPrio1 and PostJobPrio2. */
enum {
    JOB_PRIORITY_COUNT = 5
};

struct job {
    int32_t cluster;
    int32_t proc;
    enum job_state state;
    const struct ad *ad; /* NULL once it is gone. */
    struct submitter *submitter;
    int32_t priorities[JOB_PRIORITY_COUNT];
    vtime_us runtime_us;
    int64_t runtime_at_mips;
    int64_t transfer_kib;
    uint64_t claim; /* While it is on one. */
    bool watched;   /* By the periodic rules. */

    uint32_t autocluster; /* 0 until it is known. */
    bool in_line;
    size_t stretch; /* While in line. */
    size_t place;
};

/* Neighbours in line that share an autocluster: one answer serves them all. */
struct stretch {
    size_t first_idle; /* No idle job of the stretch is ahead of this place. */
    size_t idle_count;
    uint32_t autocluster;
};

/* What one pool has been told about a submitter, and what it has done in its current turn. */
struct standing {
    vtime_us advertised_us;
    uint32_t matches_taken;
    const char *job_constraint; /* Interned; empty if its negotiator has none. */
};

/* A job's accounting group if it has one, or else its owner. */
struct submitter {
    const char *name;         /* Interned, with its domain. */
    size_t number;            /* From 0, in order of arrival. */
    ARRAY(struct job *) line; /* Idle jobs, and some that were idle when it was last sorted. */
    ARRAY(struct stretch) stretches;
    bool needs_sorting;
    size_t held_count;

    uint32_t flock_level;
    uint32_t level_at_last_scan;
    int64_t last_negotiation; /* Unix time. */
    vtime_us absence_told_us; /* When its ad last said that it has no jobs; or VTIME_NEVER. */
    ARRAY(struct standing) standings; /* By flock level. */
    UT_hash_handle hh;
};

struct cluster {
    int32_t id;
    struct job *jobs;
    size_t count;
};

/* Starts zeroed. */
struct queue {
    struct submitter *submitters;
    ARRAY(struct cluster) clusters; /* By rising ClusterId. */
    struct autoclusters *autoclusters;
};

/* NULL if there is none. */
struct submitter *queue_submitter(const struct queue *queue, const char *name);
struct submitter *queue_add_submitter(struct queue *queue, const char *name);

/* Returns the cluster's zeroed jobs, to be filled in and then entered one by one. */
struct job *queue_add_cluster(struct queue *queue, int32_t cluster, size_t count);
void queue_enter(struct job *job);
struct job *queue_job(const struct queue *queue, int32_t cluster, int32_t proc);

/* A job that is idle again returns to its old place in the order. */
void queue_set_state(struct job *job, enum job_state state);
/* Takes over `ad` as the next version of a job that is not idle. */
void queue_replace_ad(struct queue *queue, struct job *job, const struct ad *ad);

/* Brings the submitter's stretches up to date. Call it before reading them. */
void queue_sort(struct queue *queue, struct submitter *submitter);
/* NULL if the stretch has no idle job. */
struct job *stretch_first_idle(const struct submitter *submitter, struct stretch *stretch);
/* 0 for a job that is gone without having needed one. */
uint32_t queue_autocluster(const struct queue *queue, struct job *job);
/* For when the significant attributes have changed. */
void queue_forget_autoclusters(struct queue *queue);

void queue_clear(struct queue *queue);
