/* What slots are made of: cores, memory, disk and any custom resources, such as GPUs. */
#pragma once

#include "proto/classad/evaluate.h"

enum {
    RESOURCE_CPUS,
    RESOURCE_MEMORY, /* MiB */
    RESOURCE_DISK,   /* KiB */
    FIRST_CUSTOM_RESOURCE,
    MOST_RESOURCES = 16,
};

/* A resource and the attributes that speak of it. */
struct resource {
    const struct name *name;        /* Cpus */
    const struct name *request;     /* RequestCpus */
    const struct name *consumption; /* ConsumptionCpus */
    const struct name *slot_total;  /* TotalSlotCpus */
    const struct name *children;    /* ChildCpus */
};

/* The resources of a machine. Lasts as long as the process. */
struct resource_set {
    size_t count;
    struct resource items[MOST_RESOURCES];
};

struct amounts {
    double of[MOST_RESOURCES]; /* In the order of a resource_set. */
};

/* `names` is a MachineResources list. Swap, which no job is given, is left out. */
const struct resource_set *resource_set_named(const char *names);
const struct resource_set *resource_set_of(const struct ad *slot);

/* What the slot has: for a partitionable slot, what is still free. */
struct amounts amounts_in_slot(const struct resource_set *set, const struct ad *slot);
/* Request<X> as the job states it for this slot; 0 where it is not a positive number. */
struct amounts amounts_requested(const struct resource_set *set, struct evaluator *evaluator,
                                 const struct ad *job, const struct ad *slot);
/* Adds `times` the amounts in `change`; -1 subtracts. */
void amounts_add(const struct resource_set *set, struct amounts *amounts,
                 const struct amounts *change, double times);
bool amounts_fit(const struct resource_set *set, const struct amounts *wanted,
                 const struct amounts *available);

/* An integer if it is whole, as HTCondor publishes it. */
struct value amount_value(double amount);
/* Set each <X>, or each Request<X>, in the ad. */
void amounts_publish(const struct resource_set *set, const struct amounts *amounts,
                     struct ad *slot);
void amounts_publish_as_requests(const struct resource_set *set, const struct amounts *amounts,
                                 struct ad *job);

/* Whether the slot has a consumption policy, under which the negotiator divides it. */
bool slot_has_consumption_policy(const struct ad *slot);
/* What the policy takes for the job. False if the slot cannot give that. */
bool amounts_consumed(const struct resource_set *set, struct evaluator *evaluator,
                      const struct ad *slot, const struct ad *job, struct amounts *consumed);
