/* Hosts that differ in nothing but their names. For this folder only. */
#pragma once

#include "sim/input/import/survey.h"

typedef ARRAY(host_list) host_groups;

/* Managers come first, then schedds, then machines. */
void host_groups_find(struct survey *survey, host_groups *groups);
void host_groups_free(host_groups *groups);
