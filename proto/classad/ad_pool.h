/* One copy of each layer that many ads have in common. It keeps their lookups in the cache. */
#pragma once

#include "proto/classad/ad.h"

/* A layer with the same attributes as this one, which has no parent. It lasts as long as the
 * process. */
const struct ad *ad_pooled(const struct ad *layer);
