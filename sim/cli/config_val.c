/* flocksim config-val: a knob's value, as condor_config_val prints it, and where it came from. */
#include "nodes/knob/knob.h"
#include "proto/base/spelling.h"
#include "sim/cli/commands.h"
#include "sim/input/config/config.h"

#include <stdio.h>
#include <unistd.h>

struct answer {
    const char *name;
    const struct knob *knob; /* NULL if it is none of HTCondor's. */
    struct text value;
    const char *raw; /* NULL if unset. */
    struct origin origin;
};

static const char *const ORIGIN_NAMES[] = {[ORIGIN_UNSET] = "unset",
                                           [ORIGIN_DEFAULT] = "default",
                                           [ORIGIN_FACT] = "detected",
                                           [ORIGIN_FILE] = "file"};
static const char *const SUPPORT_NAMES[] = {[KNOB_NO_EFFECT] = "no effect on placement",
                                            [KNOB_MODELLED] = "modelled",
                                            [KNOB_UNMODELLED] = "not modelled"};

static const char *daemon_default(const struct answer *answer)
{
    return answer->knob && answer->knob->in_code ? answer->knob->default_text : NULL;
}

static json_t *text_or_null(const char *text)
{
    return text ? json_text(text) : json_null();
}

static void print_as_json(const struct answer *answer)
{
    struct location where = answer->origin.where;
    print_json(json_pack("{so so so ss so so so so so}", "knob", json_text(answer->name), "value",
                         text_or_null(answer->value.length ? answer->value.bytes : NULL), "raw",
                         text_or_null(answer->raw), "origin", ORIGIN_NAMES[answer->origin.kind],
                         "file", text_or_null(where.file), "line",
                         where.line ? json_integer(where.line) : json_null(), "template",
                         text_or_null(answer->origin.template), "daemon_default",
                         text_or_null(daemon_default(answer)), "support",
                         text_or_null(answer->knob ? SUPPORT_NAMES[answer->knob->support] : NULL)));
}

/* A pipe gets the bytes as they are; a terminal gets no control characters but line ends. */
static void append_value(struct text *out, const char *value)
{
    (isatty(STDOUT_FILENO) ? text_append_printable_lines : text_append)(out, value);
}

static void append_origin(struct text *out, struct origin origin)
{
    if (origin.kind != ORIGIN_FILE) {
        text_append(out, origin.kind == ORIGIN_FACT ? "detected" : "HTCondor's default");
        return;
    }
    location_format(origin.where, out);
    if (origin.template) {
        text_append(out, ", use ");
        text_append_printable(out, origin.template);
    }
}

static void print_value(const struct answer *answer, bool verbose)
{
    struct text out = {0};
    if (verbose) {
        text_append_printable(&out, answer->name);
        text_append(&out, " = ");
    }
    append_value(&out, text_string(&answer->value));
    if (verbose) {
        text_append(&out, "\n # at: ");
        append_origin(&out, answer->origin);
        if (strcmp(answer->raw, text_string(&answer->value)) != 0) {
            text_append(&out, "\n # raw: ");
            text_append_printable(&out, answer->raw);
        }
        if (answer->knob) {
            text_format(&out, "\n # flocksim: %s", SUPPORT_NAMES[answer->knob->support]);
        }
    }
    puts(text_string(&out));
    text_free(&out);
}

static const char *nearest_knob(const char *name)
{
    struct suggestion suggestion = {.typed = name};
    size_t count = 0;
    const struct knob *knobs = knob_list(&count);
    for (size_t index = 0; index < count; index++) {
        if (!strpbrk(knobs[index].name, "#*")) {
            suggestion_offer(&suggestion, knobs[index].name);
        }
    }
    return suggestion.best;
}

static void explain_undefined(const struct answer *answer)
{
    struct text out = {0};
    text_append(&out, "Not defined: ");
    text_append_printable(&out, answer->name);
    if (answer->origin.kind != ORIGIN_UNSET) {
        text_append(&out, "\n  Its value is empty (");
        append_origin(&out, answer->origin);
        text_append(&out, ").");
    } else if (daemon_default(answer)) {
        text_format(&out, "\n  The daemon then uses %s.", daemon_default(answer));
    } else if (!answer->knob && nearest_knob(answer->name)) {
        text_format(&out, "\n  Did you mean %s?", nearest_knob(answer->name));
    } else if (!answer->knob) {
        text_append(&out,
                    "\n  flocksim lacks the defaults of parts that place no jobs, such as DAGMan.");
    }
    fprintf(stderr, "%s\n", text_string(&out));
    text_free(&out);
}

static bool read_files(struct config *config, const struct arguments *arguments,
                       struct error *error)
{
    word_list paths = {0};
    flag_values(arguments, "config", &paths);
    bool fine = true;
    for (size_t index = 0; fine && index < paths.count; index++) {
        fine = config_read_path(config, NULL, paths.items[index], NOWHERE, error) &&
               config_read_local(config, error);
    }
    ARRAY_FREE(paths);
    return fine;
}

static enum exit_status print_answer(const struct config *config, struct answer *answer,
                                     const struct arguments *arguments)
{
    answer->knob = knob_describe(name_intern(answer->name));
    answer->raw = config_raw_value(config, NULL, answer->name);
    answer->origin = config_origin(config, NULL, answer->name);
    if (flag_given(arguments, "json")) {
        print_as_json(answer);
    } else if (answer->value.length) {
        print_value(answer, flag_given(arguments, "verbose"));
    } else {
        explain_undefined(answer);
    }
    return answer->value.length ? EXIT_DONE : EXIT_ANSWER_IS_NO;
}

static enum exit_status run_config_val(const struct arguments *arguments)
{
    struct warnings warnings = {0};
    struct config *config = config_create(NULL, 1, &warnings);
    if (flag_given(arguments, "subsystem")) {
        config_set_subsystem(config, flag_value(arguments, "subsystem"));
    }
    struct answer answer = {.name = arguments->operands.items[0]};
    struct error error;
    bool fine = read_files(config, arguments, &error) &&
                config_value(config, NULL, answer.name, &answer.value, &error);
    report_warnings(&warnings);
    enum exit_status status =
        fine ? print_answer(config, &answer, arguments) : report_error(&error);
    text_free(&answer.value);
    config_destroy(config);
    warnings_free(&warnings);
    return status;
}

const struct command config_val_command = {
    .name = "config-val",
    .operands = "KNOB",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Print a knob's value, as condor_config_val would",
    .examples = "  flocksim config-val NEGOTIATOR_PRE_JOB_RANK\n"
                "  flocksim config-val --config condor_config --config config.d -v START\n"
                "  flocksim config-val --config site.conf --subsystem SCHEDD FLOCK_TO\n",
    .flags =
        (const struct flag[]){
            {"config", "PATH", "A configuration file or config.d folder; may be repeated", 0},
            {"subsystem", "NAME", "Read as this daemon does, such as SCHEDD", 0},
            {"verbose", NULL, "Add where the value was set, and its text before expansion", 'v'},
            {"json", NULL, "Print JSON", 0},
            {0},
        },
    .run = run_config_val,
};
