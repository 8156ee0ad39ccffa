/* What every command shares: its description, its parsed arguments, and ways to answer. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/word_list.h"
#include "sim/report/json.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_ANSWER_IS_NO = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INTERNAL_FAILURE = 3,
};

struct flag {
    const char *name; /* Without dashes. NULL ends a table. */
    /* Its placeholder in the help, such as "FILE"; NULL if it takes none. In a tool's style, one
     * that ends in "..." takes every word up to the next flag, and may have modifiers. */
    const char *value;
    const char *help;
    char letter; /* A short form, or 0. */
};

struct given_flag {
    const struct flag *flag;
    const char *value;
    const char *modifiers; /* The `h` of `-af:h`; NULL if there is no colon. */
};

/* Another name for a flag, or an abbreviation that would otherwise fit several. */
struct flag_alias {
    const char *typed; /* NULL ends a table. */
    const char *name;
};

struct arguments {
    const struct command *command;
    ARRAY(struct given_flag) flags;
    word_list operands;
};

struct command {
    const char *name;
    const char *operands; /* As the usage line shows them. */
    size_t fewest_operands;
    size_t most_operands;
    const char *summary;  /* One line. */
    const char *examples; /* Whole lines, each indented by two blanks. */
    const struct flag *flags;
    /* Flags are read as HTCondor's tools read theirs: after one dash or two, and cut short. */
    bool in_tool_style;
    const struct flag_alias *aliases; /* For that style. May be NULL. */
    enum exit_status (*run)(const struct arguments *arguments);
};

/* Parses the words after the command's name, answers --help, and runs the command. */
enum exit_status command_invoke(const struct command *command, int count, char **words);

/* The parts of that, for a caller that runs commands itself. `words` starts with the command's
 * name, and must outlive the arguments, which need freeing whatever the result. */
bool command_parse(const struct command *command, int count, char **words,
                   struct arguments *arguments, bool *wants_help, struct error *error);
void arguments_free(struct arguments *arguments);
/* `prefix` stands before the command's name in the usage line. */
void command_print_help(const struct command *command, const char *prefix);

bool flag_given(const struct arguments *arguments, const char *name);
/* The last value given, or NULL. */
const char *flag_value(const struct arguments *arguments, const char *name);
/* Appends every value given, in order. */
void flag_values(const struct arguments *arguments, const char *name, word_list *values);

/* Prints the error and returns the status that goes with it. */
enum exit_status report_error(const struct error *error);
void report_warnings(const struct warnings *warnings);

/* Prints the document and releases it. */
void print_json(json_t *document);
