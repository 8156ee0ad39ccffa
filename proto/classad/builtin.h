/* The built-in functions. Each family is a table in the builtin_*.c file of its name. */
#pragma once

#include "proto/classad/evaluator.h"

enum {
    MOST_EVALUATED_ARGUMENTS = 4,
    ANY_NUMBER = -1
};

/* HTCondor has no single rule for arguments that are undefined or of the wrong type. */
enum argument_rule {
    UNDEFINED_IS_WRONG, /* Any argument of the wrong type gives error. */
    UNDEFINED_WINS,     /* Likewise, but an undefined argument gives undefined. */
    ERROR_WINS,         /* Likewise, but an argument that is error outranks an undefined one. */
    UNEVALUATED,        /* The function evaluates its own arguments. */
};

enum volatility {
    STEADY,
    VOLATILE,
    VOLATILE_WITHOUT_ARGUMENTS,
    OPAQUE, /* Volatile for another reason than the time. */
};

/* The variants of sum() and stringListSum(). */
enum summary {
    SUMMARY_SUM,
    SUMMARY_AVERAGE,
    SUMMARY_LEAST,
    SUMMARY_GREATEST,
};

struct call {
    struct evaluator *evaluator;
    const struct term *term;
    size_t count;
    int variant;
    struct value arguments[MOST_EVALUATED_ARGUMENTS]; /* Undefined beyond `count`. */
};

struct builtin {
    const char *name; /* NULL ends a table. */
    struct value (*apply)(const struct call *call);
    int fewest;
    int most;
    enum argument_rule rule;
    const char *types; /* A letter for each argument: string, integer, list, or `.` for any. */
    int variant;       /* Tells apart the functions that share `apply`. */
    enum volatility volatility;
};

extern const struct builtin context_builtins[];
extern const struct builtin job_builtins[];
extern const struct builtin list_builtins[];
extern const struct builtin number_builtins[];
extern const struct builtin regexp_builtins[];
extern const struct builtin string_builtins[];
extern const struct builtin string_list_builtins[];
extern const struct builtin time_builtins[];
extern const struct builtin type_builtins[];

/* Ignores case. NULL if there is none. */
const struct builtin *builtin_find(const char *name);
/* `builtin` may be NULL. */
bool builtin_accepts(const struct builtin *builtin, size_t argument_count);
bool builtin_is_volatile(const struct builtin *builtin, size_t argument_count);
void builtin_describe_bad_call(const struct term *call, struct location where, struct error *error);
struct value builtin_call(struct evaluator *evaluator, const struct term *term);

/* Whether it is sum(), avg(), min() or max(), whose variant is an enum summary. */
bool builtin_is_summary(const struct builtin *builtin);
/* Undefined items are left out. */
struct value list_summarize(struct evaluator *evaluator, const struct list *list,
                            enum summary summary);

/* As int(), real() and string() convert: the result has that type, or is undefined or error. */
struct value convert_to_integer(struct value value);
struct value convert_to_real(struct value value);
struct value convert_to_string(struct evaluator *evaluator, struct value value);
