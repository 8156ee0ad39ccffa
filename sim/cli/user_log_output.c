/* flocksim run --user-log */
#include "sim/cli/run_output.h"

#include "sim/views/user_log.h"

const struct run_output user_log_output = {
    .flag = "user-log", .begin = user_log_begin, .destroy = user_log_destroy};
