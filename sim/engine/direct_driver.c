/* The driver behind --in-process. */
#include "sim/engine/driver.h"

struct direct_driver {
    struct driver driver;
    struct roster roster;
};

static struct roster *roster_of(struct driver *driver)
{
    return &((struct direct_driver *)driver)->roster;
}

static bool run_steps(struct driver *driver, struct step *steps, size_t count, struct error *error)
{
    (void)error;
    for (size_t i = 0; i < count; i++) {
        roster_step(roster_of(driver), steps[i].node, &steps[i].input, &steps[i].outbox);
    }
    return true;
}

static bool crash_host(struct driver *driver, size_t host, struct error *error)
{
    (void)error;
    roster_crash(roster_of(driver), host);
    return true;
}

static void destroy(struct driver *driver)
{
    roster_free(roster_of(driver));
    free(driver);
}

struct driver *direct_driver_create(void)
{
    struct direct_driver *direct = memory_allocate(1, sizeof *direct);
    direct->driver = (struct driver){run_steps, crash_host, destroy};
    return &direct->driver;
}
