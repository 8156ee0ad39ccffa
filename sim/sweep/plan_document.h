/* A plan as JSON, to keep beside its results and to send to other machines. */
#pragma once

#include "sim/sweep/plan.h"

/* Sets the plan's `document` and `fingerprint` from the rest of it. */
bool plan_write_document(struct plan *plan, const char *version, struct error *error);
/* The reverse, into a zeroed plan. Takes the document over. False if it is not a plan. */
bool plan_read_document(struct plan *plan, json_t *document);

bool is_plan_document(json_t *document);
/* What `other` has that `document` has not: "other flags", say. NULL if they are equal. */
const char *plan_difference(json_t *document, json_t *other, bool heeds_program);
bool plan_has_same_scenario(json_t *document, json_t *other);
/* Whether this very build of the program made the plan. Any other might give other results. */
bool plan_check_program(const struct plan *plan, const char *version, struct error *error);
