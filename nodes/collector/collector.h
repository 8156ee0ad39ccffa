/* condor_collector: keeps the latest ad of every slot, submitter and negotiator. */
#pragma once

#include "nodes/node/node.h"

extern const struct role collector_role;

/* Whether a collector only files this mail, with no reply, record or write. */
bool collector_only_files(const struct ad *settings, bool keeps_files, const struct mail *mail);
