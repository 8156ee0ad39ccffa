/* Accounting groups: the tree that GROUP_NAMES describes (groups.c), and how a pool is divided over
 * it (quotas.c). Amounts are slot weight. */
#pragma once

#include "nodes/node/node.h"
#include "proto/base/hash.h"

struct group {
    const char *name; /* Interned. */
    size_t index;     /* In groups.all. */
    struct group *parent;
    ARRAY(struct group *) children;

    double quota_setting; /* Slot weight if static; otherwise a part of the parent's. */
    bool quota_is_static;
    bool accepts_surplus;
    bool autoregroup;
    double priority_factor; /* 0 if it has none. */

    double usage; /* Of its own submitters. The accountant keeps it up to date. */
    double subtree_quota;
    double quota;          /* For its own submitters. */
    double previous_quota; /* Of the last cycle; not a number before the first. */
    double demand;
    double allocation;
    int64_t last_dealt; /* When it was last dealt an odd slot, or wanted none. */
    bool was_dealt;

    uint32_t key; /* Of its name. */
    UT_hash_handle hh;
};

/* Starts zeroed. Once read it has at least the root, "<none>". */
struct groups {
    ARRAY(struct group *) all; /* Breadth first. */
    struct group *by_key;
    bool any_accepts_surplus;
    bool any_autoregroup;
};

void groups_read(struct groups *groups, struct node *node);
void groups_free(struct groups *groups);

static inline struct group *groups_root(const struct groups *groups)
{
    return groups->all.items[0];
}

static inline bool groups_are_configured(const struct groups *groups)
{
    return groups->all.count > 1;
}

/* The deepest listed group on the path of `group.subgroup.user@domain`, or else the root. */
struct group *group_of_submitter(const struct groups *groups, const char *submitter);

/* ---- quotas.c ---- */

/* Sets the quotas of the subtree, which has `total` to divide. */
void quotas_assign(struct group *group, double total, bool may_oversubscribe);
/* Sets each group's allocation from its quota and demand. */
void quotas_allocate(const struct groups *groups, bool whole_slots);
/* How much more the group may take before it, or an ancestor, passes a quota that it may not
 * exceed. `tightest` is set to that group, if there is one. */
double quotas_headroom(const struct group *group, const struct group **tightest);
