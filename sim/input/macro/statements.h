/* The statements that configuration and submit files share: `NAME = value`, `NAME @=tag`, `if`,
 * `use`, `include`, `error` and `warning`. */
#pragma once

#include "sim/input/macro/expand.h"
#include "sim/input/macro/lines.h"

struct built_in_templates;

struct statement_reader {
    struct macro_table *table;       /* Receives what is set. */
    const struct macro_scope *scope; /* Over the same table. */
    struct warnings *warnings;       /* May be NULL. */

    /* The statements behind `use CATEGORY : NAME`, or NULL if there is no such template. With a
     * NULL `name`, any non-NULL text if the category exists. Optional. */
    const char *(*find_template)(void *context, const char *category, const char *name);
    /* Takes the place of find_template. See template_use.h. */
    const struct built_in_templates *built_in;

    /* Setting this selects the submit dialect: `+Name = value` sets MY.Name, `-Name =` empties it,
     * and every other line that is not a statement above comes here, be it `queue` or a mistake.
     * `line` is a copy that is unexpanded and starts at `where`. The handler may take further lines
     * from `lines`, expand in `scope` and change `table`. Returning false ends the reading; so does
     * accepting a line inside an `if`. */
    bool (*other_line)(void *context, const char *line, struct location where,
                       struct line_reader *lines, struct error *error);
    void *context; /* For find_template and other_line. */
};

bool statements_read(const struct statement_reader *reader, const struct source *source,
                     struct error *error);
