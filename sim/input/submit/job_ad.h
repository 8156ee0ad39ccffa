/* A job ad is made in two parts, so that jobs which differ only in the second share the first. */
#pragma once

#include "sim/input/submit/requirements.h"

/* Lists the +Name and MY.Name lines that stand before a queue statement. */
void job_ad_begin_statement(struct draft *draft, struct location where);

/* Everything that Requirements is made from. */
void job_ad_fill_shape(struct draft *draft, struct clauses *clauses);
/* Arguments, file names, priority and custom attributes. */
void job_ad_fill_details(struct draft *draft);
