/* run --csv and run --trace */
#include "sim/cli/run_output.h"

#include "sim/report/run_data.h"
#include "sim/report/trace.h"

static bool write_csv(void *context, const struct results *results, FILE *stream,
                      struct error *error)
{
    (void)context;
    (void)error;
    run_write_csv(results, stream);
    return true;
}

const struct run_output csv_output = {.flag = "csv", .write = write_csv};

static struct observer begin_trace(const struct scenario *scenario, FILE *stream)
{
    struct trace *trace = memory_allocate(1, sizeof *trace);
    *trace = (struct trace){scenario, stream};
    return trace_observer(trace);
}

const struct run_output trace_output = {.flag = "trace", .begin = begin_trace, .destroy = free};
