/* Reading and loading the scenarios that stand inside a lesson. */
#pragma once

#include "sim/input/scenario/field.h"
#include "sim/lesson/lesson.h"

/* From a `scenario: |` block. */
bool staging_read(struct staging *staging, const struct document *document,
                  const struct field *field, struct error *error);
/* Applies a list of `changes`, which may be NULL. */
bool staging_change(struct staging *staging, const struct field *changes, struct error *error);

/* The scenario as a source whose lines and columns are those of the lesson's file. */
struct source staging_source(const struct staging *staging);
