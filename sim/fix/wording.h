/* What the two reports of a repair share. Every string is interned. For this folder only. */
#pragma once

#include "sim/fix/fix.h"

const char *proposal_title(const struct repair *repair, const struct proposal *proposal);
/* Its hosts, by entry where it has all of one, or its batches. */
const char *edit_place(const struct scenario *scenario, const struct edit *edit);
/* "resubmit", "reconfig" or "restart". */
const char *edit_action(const struct remedy *remedy, const struct edit *edit);
/* Appends sentences. `fix` may be NULL. */
void remains_list(const struct repair *repair, const struct proposal *fix, word_list *remains);
