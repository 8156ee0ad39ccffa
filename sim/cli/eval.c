/* `flocksim eval`: the value of a ClassAd expression. */
#include "proto/classad/evaluate.h"
#include "sim/cli/commands.h"
#include "sim/input/file/ad_file.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const struct location EXPRESSION_START = {"<expression>", 1, 1};

/* Leaves `ad` alone if the flag is not given. */
static bool read_ad(const struct arguments *arguments, const char *flag, const struct ad **ad,
                    struct warnings *warnings, struct error *error)
{
    const char *path = flag_value(arguments, flag);
    if (!path) {
        return true;
    }
    struct arena storage = {0};
    struct source source;
    if (source_read(&source, &storage, NULL, path, NOWHERE, error)) {
        *ad = ad_file_parse(&source, warnings, error);
    }
    arena_free(&storage);
    return *ad != NULL;
}

/* JSON has no number for these. */
static json_t *json_for_real(double real)
{
    if (isnan(real)) {
        return json_string("nan");
    }
    return isinf(real) ? json_string(real < 0 ? "-inf" : "inf") : json_real(real);
}

/* NULL for undefined and error, whose type says all. */
static json_t *json_for_value(struct value value, const char *printed)
{
    switch (value.type) {
    case VALUE_UNDEFINED:
    case VALUE_ERROR:
        return NULL;
    case VALUE_BOOLEAN:
        return json_boolean(value.boolean);
    case VALUE_INTEGER:
        return json_integer(value.integer);
    case VALUE_REAL:
        return json_for_real(value.real);
    case VALUE_STRING:
        return json_text(value.string);
    default:
        return json_text(printed);
    }
}

static void print_value(struct value value, bool as_json)
{
    struct text printed = {0};
    value_unparse(value, &printed);
    if (as_json) {
        print_json(json_pack("{s:s, s:o*}", "type", value_type_name(value.type), "value",
                             json_for_value(value, text_string(&printed))));
    } else {
        struct text safe = {0};
        text_append_printable(&safe, text_string(&printed));
        puts(text_string(&safe));
        text_free(&safe);
    }
    text_free(&printed);
}

static void answer(const struct expression *expression, const struct ad *my,
                   const struct ad *target, bool as_json, struct warnings *warnings)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct evaluator *evaluator = evaluator_create((uint64_t)now.tv_nsec);
    evaluator_set_time(evaluator, now.tv_sec);
    struct value value = evaluate(evaluator, expression, my, target);
    expression_warn(expression, EXPRESSION_START, warnings);
    if (evaluator_failure(evaluator)) {
        warnings_format(warnings, NOWHERE, "the value is error because %s",
                        evaluator_failure(evaluator));
    }
    report_warnings(warnings);
    print_value(value, as_json);
    evaluator_destroy(evaluator);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error = {0};
    struct warnings warnings = {0};
    const struct ad *my = NULL;
    const struct ad *target = NULL;
    const struct expression *expression =
        expression_parse(arguments->operands.items[0], EXPRESSION_START, &error);
    bool ready = expression && read_ad(arguments, "my", &my, &warnings, &error) &&
                 read_ad(arguments, "target", &target, &warnings, &error);
    if (ready) {
        answer(expression, my, target, flag_given(arguments, "json"), &warnings);
    }
    expression_release(expression);
    ad_release(my);
    ad_release(target);
    warnings_free(&warnings);
    return ready ? EXIT_DONE : report_error(&error);
}

const struct command eval_command = {
    .name = "eval",
    .operands = "EXPRESSION",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Evaluate a ClassAd expression as HTCondor's matchmaker does",
    .examples =
        "  flocksim eval 'quantize(3000, {1024, 4096})'\n"
        "  flocksim eval -- '-7 / 2'      # -- goes before an expression that starts with -\n"
        "  condor_q -long 12.0 > job.ad\n"
        "  condor_status -long slot1@node7 > slot.ad\n"
        "  flocksim eval --my job.ad --target slot.ad 'Requirements && TARGET.Requirements'\n",
    .flags =
        (const struct flag[]){
            {"my", "FILE", .help = "The ad that MY names: a `Name = expression` on each line"},
            {"target", "FILE", .help = "The ad that TARGET names"},
            {"json", .help = "Print the type and the value as JSON"},
            {0},
        },
    .run = run,
};
