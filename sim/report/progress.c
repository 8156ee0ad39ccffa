#include "sim/report/progress.h"

#include "sim/input/scenario/quantity.h"
#include "sim/report/colour.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum {
    OBSERVATIONS_PER_GLANCE = 512 /* At the real clock. */
};

/* A terminal's line is drawn over; a log keeps every one, so it gets few. */
static const struct pace {
    double first_seconds;
    double later_seconds;
} TERMINAL_PACE = {1.5, 0.2}, LOG_PACE = {5, 30};
static const char WIPE_LINE[] = "\r\033[K";

static struct {
    struct progress_plan plan;
    bool redraws;
    bool is_on_screen;
    double due_seconds;
    size_t run; /* From 1. */
    vtime_us at_us;
    unsigned observations;
} report = {.due_seconds = INFINITY};

static double real_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static const struct pace *pace(void)
{
    return report.redraws ? &TERMINAL_PACE : &LOG_PACE;
}

static double first_delay_seconds(void)
{
    const char *setting = getenv("FLOCKSIM_PROGRESS");
    if (!setting || !*setting) {
        return pace()->first_seconds;
    }
    char *end = NULL;
    double seconds = strtod(setting, &end);
    return *end ? INFINITY : seconds;
}

void progress_begin(struct progress_plan plan)
{
    report.plan = plan;
    report.redraws = is_capable_terminal(stderr);
    report.due_seconds = real_seconds() + first_delay_seconds();
    report.run = 1;
    report.at_us = INT64_MIN;
}

static bool is_due(void)
{
    /* A job in the background must not draw over the prompt. */
    return real_seconds() >= report.due_seconds &&
           (!report.redraws || tcgetpgrp(STDERR_FILENO) == getpgrp());
}

static void show(struct text *line)
{
    fprintf(stderr, "%sflocksim %s: %s%s", report.redraws ? WIPE_LINE : "", report.plan.task,
            text_string(line), report.redraws ? "" : "\n");
    text_free(line);
    report.is_on_screen = report.redraws;
    report.due_seconds = real_seconds() + pace()->later_seconds;
}

static void show_clock(void)
{
    const struct progress_plan *plan = &report.plan;
    struct text line = {0};
    if (plan->run_count > 1) {
        text_format(&line, "run %zu of %zu, ", report.run, plan->run_count);
    } else if (!plan->run_count) {
        text_format(&line, "run %zu, ", report.run);
    }
    vtime_us at_us = vtime_later(report.at_us, 0);
    text_append(&line, "at ");
    duration_format(at_us, &line);
    if (plan->until_us > 0 && plan->until_us != VTIME_NEVER) {
        text_append(&line, " of ");
        duration_format(plan->until_us, &line);
        text_format(&line, " (%d%%)", (int)(100 * (double)at_us / (double)plan->until_us));
    }
    show(&line);
}

static void observe(void *context, const struct observation *observation)
{
    (void)context;
    /* Every run starts up before time 0. */
    report.run += observation->at_us < 0 && report.at_us >= 0;
    report.at_us = observation->at_us;
    if (++report.observations % OBSERVATIONS_PER_GLANCE == 0 && is_due()) {
        show_clock();
    }
}

struct observer progress_observer(void)
{
    return (struct observer){.observe = observe};
}

void progress_count(size_t finished_runs)
{
    if (is_due()) {
        struct text line = {0};
        text_format(&line, "%zu of %zu runs played", finished_runs, report.plan.run_count);
        show(&line);
    }
}

void progress_end(void)
{
    if (report.is_on_screen) {
        fputs(WIPE_LINE, stderr);
    }
    report.is_on_screen = false;
    report.due_seconds = INFINITY;
}
