/* Traces in the Standard Workload Format: a job on each line, as 18 numbers. */
#pragma once

#include "sim/input/import/stream.h"

/* What the trace does not know is negative. */
struct swf_job {
    double submitted_seconds; /* From the start of the trace. */
    double runtime_seconds;
    double processors;
    double memory_kib; /* For each processor. */
    int64_t user;
    bool is_part; /* One stretch of a job that another line sums up. */
};

typedef void swf_visitor(void *context, const struct swf_job *job);

bool swf_read(struct stream *stream, swf_visitor *visit, void *context);
