/* Why a run was cut short. */
#pragma once

#include "sim/diagnosis/inquiry.h"

/* The run must have been evicted by a rule. */
enum cause_code eviction_cause(const struct run *run);
/* What happened, without a subject: "was evicted from ...". Interned. */
const char *eviction_phrase(const struct inquiry *inquiry, const struct run *run);
void eviction_add_settings(const struct inquiry *inquiry, const struct run *run,
                           setting_list *settings);
