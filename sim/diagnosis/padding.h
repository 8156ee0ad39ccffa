/* Strings in jobs whose blanks make them equal to no machine's value. */
#pragma once

#include "sim/diagnosis/inquiry.h"

struct padding {
    word_list strings;     /* As written. */
    word_list evidence;    /* A sentence for each. */
    setting_list settings; /* The attributes that hold them. */
};

/* Adds those of the job's padded strings that equal the other side of their comparison on no
 * machine that the job can reach, but would on some without the blanks. Returns whether the job has
 * any. */
bool padding_find(struct inquiry *inquiry, const struct job_result *job, struct padding *padding);
void padding_free(struct padding *padding);
