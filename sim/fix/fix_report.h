/* What a repair found, for people and for programs. */
#pragma once

#include "sim/fix/fix.h"

#include <stdio.h>

void print_repair(const struct repair *repair, FILE *stream);
json_t *repair_json(const struct repair *repair);
