/* Job transforms: the edits that JOB_TRANSFORM_NAMES has the schedd make to each new job. */
#pragma once

#include "nodes/node/node.h"

struct transforms;

/* Leaves out, with a warning, any transform that has a statement which is not modelled. */
struct transforms *transforms_read(struct node *node);
/* Accepts NULL. */
void transforms_destroy(struct transforms *transforms);

/* Takes over the job's ad, and returns it or its successor. */
struct ad *transforms_apply(const struct transforms *transforms, struct node *node, struct ad *job);
