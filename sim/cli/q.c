/* flocksim q */
#include "sim/cli/commands.h"

#include "sim/cli/viewing.h"
#include "sim/views/queue.h"

bool print_queue(const struct arguments *arguments, const struct moment *moment, struct view *view,
                 struct error *error)
{
    static const char *const COLUMNS[] = {
        [JOBS_RUNNING] = "run", [JOBS_IDLE] = "idle", [JOBS_HELD] = "hold"};
    unsigned columns = flag_given(arguments, "nobatch") || view->sort_keys.count ? JOBS_ONE_BY_ONE
                                                                                 : JOBS_IN_BATCHES;
    if (!one_flag_of(arguments, COLUMNS, COUNT_OF(COLUMNS), &columns, error)) {
        return false;
    }
    struct queue_choice choice = {.columns = columns, .in_batches = flag_given(arguments, "batch")};
    flag_values(arguments, "name", &choice.schedds);
    bool printed = queue_print(moment, view, &choice, error);
    ARRAY_FREE(choice.schedds);
    return printed;
}

static enum exit_status run(const struct arguments *arguments)
{
    return view_scenario(arguments, print_queue);
}

const struct command q_command = {
    .name = "q",
    .operands = "SCENARIO [JOB_OR_OWNER...]",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Show the queues at a moment, as condor_q does",
    .examples = "  flocksim q two-countries --at 3m\n"
                "  flocksim q two-countries --at 3m -name submit.a.example -run\n"
                "  flocksim q rank-memory --at 2m 1.0 -long\n"
                "  flocksim q rank-memory --at 2m -af:j JobStatus RemoteHost\n",
    .flags =
        (const struct flag[]){
            VIEWING_FLAGS,
            {"name", "HOST", "Ask this schedd only", 0},
            {"nobatch", NULL, "A row for each job", 0},
            {"batch", NULL, "A row for each batch, as by default", 0},
            {"run", NULL, "Only running jobs, with their slots", 0},
            {"idle", NULL, "Only idle jobs, with their requests", 0},
            {"hold", NULL, "Only held jobs, with the reasons", 0},
            {"totals", NULL, "Only the totals", 0},
            {"allusers", NULL, "Every user's jobs, as by default", 0},
            {"global", NULL, "Every schedd's jobs, as by default", 0},
            {0},
        },
    .in_tool_style = true,
    .aliases =
        (const struct flag_alias[]){
            VIEWING_ALIASES, {"n", "name"}, {"held", "hold"}, {"all-users", "allusers"}, {0}},
    .run = run,
};
