/* A job's Requirements: what its user wrote, and each clause that submitting adds. */
#pragma once

#include "sim/input/submit/draft.h"

/* The texts last only while the draft's layer is in hand. */
struct clauses {
    ARRAY(struct requirement_clause) list;
    const struct expression *written; /* By the user and the administrator; may be NULL. */
};

/* Sets Requirements, and replaces the contents of `clauses` with its terms. */
void set_requirements(struct draft *draft, struct clauses *clauses);

/* For the files that add clauses. */
void clauses_add(struct clauses *clauses, const char *text, struct setting cause,
                 const char *reason);
/* Whether the written part names the attribute, which stops most clauses about it. */
bool clauses_mention(const struct clauses *clauses, const char *attribute);
void add_platform_clauses(struct draft *draft, struct clauses *clauses);
void add_virtual_machine_clauses(struct draft *draft, struct clauses *clauses);
void add_transfer_clause(struct draft *draft, struct clauses *clauses);
