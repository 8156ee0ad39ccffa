/* What `use template : NAME` and `use strict : NAME` stand for in a submit description. */
#pragma once

#include "sim/input/config/config.h"

/* As find_template in statements.h asks. The result is interned. */
const char *submit_template(const struct config *config, const char *category, const char *name);
