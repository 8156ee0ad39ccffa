/* What status, q and userprio share, as commands of their own and within the shell. */
#pragma once

#include "sim/cli/playing.h"
#include "sim/views/view.h"

// clang-format off
/* These open a view's table. */
#define VIEWING_FLAGS \
    {"at", "TIME", "The moment to show, such as 10m, or `end`; 0 by default", 0}, \
    PLAYING_FLAGS, \
    {"long", NULL, "Print whole ads", 0}, \
    {"xml", NULL, "Print whole ads as XML", 0}, \
    {"attributes", "NAME,NAME", "Print only these attributes of whole ads", 0}, \
    {"autoformat", "EXPR...", "Or -af: print these values; -af:h adds headings", 0}, \
    {"constraint", "EXPR", "Show only the ads for which this is true", 0}, \
    {"sort", "EXPR", "Order the ads by this", 0}, \
    {"limit", "N", "Show no more than N ads", 0}, \
    {"pool", "HOST", "Ask the pool of this collector", 0}, \
    {"wide", NULL, "Changes nothing: no column is ever cut", 0}

#define VIEWING_ALIASES {"af", "autoformat"}, {"l", "long"}, {"p", "pool"}
// clang-format on

/* Reads the tool's own flags, and prints. */
typedef bool view_printer(const struct arguments *arguments, const struct moment *moment,
                          struct view *view, struct error *error);
view_printer print_status;
view_printer print_queue;
view_printer print_priorities;

/* The first operand is the scenario. */
enum exit_status view_scenario(const struct arguments *arguments, view_printer *print);
/* The end of a view's table of flags: without those that choose a scenario or a moment. */
const struct flag *view_flags_of_any_moment(const struct command *view);
/* Every operand is a name or a job id. */
bool view_moment(const struct arguments *arguments, const struct moment *moment,
                 view_printer *print, struct error *error);

/* Reads a duration from time 0, or `end`. */
bool moment_given(const struct scenario *scenario, const char *text, vtime_us *at_us,
                  struct error *error);

/* Sets `chosen` to the place in `names` of the flag that was given, if one was, and refuses two.
 * Some names may be NULL. */
bool one_flag_of(const struct arguments *arguments, const char *const *names, size_t count,
                 unsigned *chosen, struct error *error);
