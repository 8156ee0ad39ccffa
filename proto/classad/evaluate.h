/* Evaluation with the matchmaking rules of HTCondor's daemons. */
#pragma once

#include "proto/classad/ad.h"

/* Holds the clock for time(), the stream for random(), and scratch memory for results. */
struct evaluator;

struct evaluator *evaluator_create(uint64_t seed);
void evaluator_destroy(struct evaluator *evaluator);
void evaluator_set_time(struct evaluator *evaluator, int64_t unix_time);

/* Either ad may be NULL. A string, list or ad in the result lasts until the evaluator's next
 * evaluation, and no longer than the ads. A NULL expression is undefined. */
struct value evaluate(struct evaluator *evaluator, const struct expression *expression,
                      const struct ad *my, const struct ad *target);
/* The value of MY.name; undefined if `my` lacks it. */
struct value evaluate_attribute(struct evaluator *evaluator, const struct name *name,
                                const struct ad *my, const struct ad *target);

/* Why the last evaluation was abandoned with the value `error`, or NULL if it ran to its end. */
const char *evaluator_failure(const struct evaluator *evaluator);

/* Whether any evaluation has run out of steps, or any pattern has hit its limits. Thousands like it
 * would take hours, so all later evaluations get far fewer steps, and the caller should give up. */
bool evaluator_has_overrun(const struct evaluator *evaluator);

/* Grows whenever an evaluation reads the clock, draws a random number or may look at the text of an
 * expression. If an evaluation left it as it was, the same ads will always give the same value. */
uint64_t evaluator_unrepeatable_count(const struct evaluator *evaluator);

/* Whether each ad's Requirements holds against the other. */
bool ads_match(struct evaluator *evaluator, const struct ad *slot, const struct ad *job);
