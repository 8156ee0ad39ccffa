/* One ad as `condor_status -long` and `condor_q -long` print it: a `Name = expression` a line. */
#pragma once

#include "proto/classad/ad.h"
#include "sim/input/file/source.h"

/* Skips blank lines and comments. Returns NULL on an error, which a second ad also is. */
const struct ad *ad_file_parse(const struct source *source, struct warnings *warnings,
                               struct error *error);
