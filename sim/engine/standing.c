/* What a pool that is already at work has at time 0: running jobs, and users' priorities. */
#include "sim/engine/state.h"

/* Time to set up the claims, to advertise them, and for the schedd to be free to scan again. */
#define STANDING_US (10 * SECOND_US)
enum {
    STANDING_CROSSINGS = 10
};

vtime_us standing_work_begins(const struct engine *engine)
{
    ARRAY_EACH (batch, engine->scenario->batches) {
        if (batch->running.count) {
            return -STANDING_US - STANDING_CROSSINGS * network_longest_way(&engine->network);
        }
    }
    return 0;
}

static void write_accounts(struct engine *engine, const struct scenario_priority *priorities,
                           size_t count)
{
    const struct scenario *scenario = engine->scenario;
    struct arena arena = {0};
    Wire__AccountantFile__Customer *rows = arena_allocate(&arena, count, sizeof *rows);
    Wire__AccountantFile file = {WIRE_TYPE(accountant_file), .last_update = scenario->start_time,
                                 .n_customers = count,
                                 .customers = arena_allocate(&arena, count, sizeof rows)};
    for (size_t i = 0; i < count; i++) {
        rows[i] = (Wire__AccountantFile__Customer){
            WIRE_TYPE(accountant_file__customer), .name = priorities[i].submitter,
            .real_priority = priorities[i].real, .factor = priorities[i].factor};
        file.customers[i] = &rows[i];
    }
    size_t host = priorities->negotiator;
    disk_replace(&engine->disk, host, DISK_ACCOUNTANT, mail_copy(&(struct mail){.body = &file}),
                 (struct file_stamp){scenario->hosts.items[host].name, 0});
    arena_free(&arena);
}

void priorities_seed(struct engine *engine)
{
    const struct scenario_priority *priorities = engine->scenario->priorities.items;
    size_t count = engine->scenario->priorities.count;
    for (size_t from = 0, to = 1; to <= count; to++) {
        if (to == count || priorities[to].negotiator != priorities[from].negotiator) {
            write_accounts(engine, priorities + from, to - from);
            from = to;
        }
    }
}
