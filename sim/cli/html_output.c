/* run --html */
#include "sim/cli/run_output.h"

#include "sim/cli/playing.h"
#include "sim/page/page.h"
#include "sim/report/progress.h"

static bool write_page(const struct scenario *scenario, const struct scenario_overrides *overrides,
                       FILE *stream, struct error *error)
{
    show_progress_of_trials("report");
    bool written = page_write_run(scenario, overrides, stream, error);
    progress_end();
    return written;
}

const struct run_output html_output = {.flag = "html", .replay = write_page};
