/* `flocksim eval`: the value of a ClassAd expression. */
#include "sim/cli/eval.h"

#include "sim/cli/commands.h"
#include "sim/input/file/ad_file.h"
#include "sim/report/phrases.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

static const struct location EXPRESSION_START = {"<expression>", 1, 1};

enum {
    WIDEST_VALUE = 24
};

static const struct {
    const char *json;
    const char *remark;
} SOURCES[] = {
    [SOURCE_NONE] = {NULL, ""},
    [SOURCE_MY] = {"my", "  [in MY]"},
    [SOURCE_TARGET] = {"target", "  [in TARGET]"},
    [SOURCE_NESTED_AD] = {"nested", "  [in a nested ad]"},
    [SOURCE_NOWHERE] = {"nowhere", "  [not found]"},
};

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

static json_t *value_json(struct value value, const char *printed)
{
    return json_pack("{s:s, s:o*}", "type", value_type_name(value.type), "value",
                     json_for_value(value, printed));
}

static json_t *explanation_json(const struct explanation *part)
{
    json_t *object = json_pack("{s:o}", "expression", json_text(part->text));
    if (part->printed) {
        json_object_update_new(object, value_json(part->value, part->printed));
    } else {
        json_object_set_new(object, "skipped", json_true());
    }
    if (part->source != SOURCE_NONE) {
        json_object_set_new(object, "found_in", json_string(SOURCES[part->source].json));
    }
    if (part->is_cut_short) {
        json_object_set_new(object, "cut_short", json_true());
    }
    json_t *parts = json_array();
    ARRAY_EACH (child, part->parts) {
        json_array_append_new(parts, explanation_json(child));
    }
    json_object_set_new(object, "parts", parts);
    return object;
}

static const char *shown_value(const struct explanation *part)
{
    return part->printed ? printable(part->printed) : "(skipped)";
}

/* A value too wide for the column pushes its own line to the right. */
static int value_width(const struct explanation *part)
{
    size_t length = strlen(shown_value(part));
    int width = length <= WIDEST_VALUE ? (int)length : 0;
    ARRAY_EACH (child, part->parts) {
        int needed = value_width(child);
        width = needed > width ? needed : width;
    }
    return width;
}

static void print_tree(const struct explanation *part, int width, const char *branch,
                       const char *trunk)
{
    printf("%-*s  %s%s%s%s\n", width, shown_value(part), branch, printable(part->text),
           SOURCES[part->source].remark, part->is_cut_short ? "  [more parts are not shown]" : "");
    ARRAY_EACH (child, part->parts) {
        bool is_last = child == &ARRAY_LAST(part->parts);
        print_tree(child, width, string_format("%s%s", trunk, is_last ? "`- " : "|- "),
                   string_format("%s%s", trunk, is_last ? "   " : "|  "));
    }
}

void print_evaluation(struct value value, const struct explanation *explanation, bool as_json)
{
    struct text printed = {0};
    value_unparse(value, &printed);
    if (as_json) {
        json_t *object = value_json(value, text_string(&printed));
        if (explanation) {
            json_object_set_new(object, "explanation", explanation_json(explanation));
        }
        print_json(object);
    } else {
        puts(printable(text_string(&printed)));
        if (explanation) {
            putchar('\n');
            print_tree(explanation, value_width(explanation), "", "");
        }
    }
    text_free(&printed);
}

static void answer(const struct expression *expression, const struct ad *my,
                   const struct ad *target, const struct arguments *arguments,
                   struct warnings *warnings)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct evaluator *evaluator = evaluator_create((uint64_t)now.tv_nsec);
    evaluator_set_time(evaluator, now.tv_sec);
    struct explanation explanation = {0};
    bool explains = flag_given(arguments, "explain");
    struct value value = explains ? explain(evaluator, expression, my, target, &explanation)
                                  : evaluate(evaluator, expression, my, target);
    expression_warn(expression, EXPRESSION_START, warnings);
    if (evaluator_failure(evaluator)) {
        warnings_format(warnings, NOWHERE, "the value is error because %s",
                        evaluator_failure(evaluator));
    }
    report_warnings(warnings);
    print_evaluation(value, explains ? &explanation : NULL, flag_given(arguments, "json"));
    explanation_free(&explanation);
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
        answer(expression, my, target, arguments, &warnings);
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
        "  flocksim eval --my job.ad --target slot.ad 'Requirements && TARGET.Requirements'\n"
        "  flocksim eval --my job.ad --target slot.ad --explain Rank\n",
    .flags =
        (const struct flag[]){
            {"my", "FILE", .help = "The ad that MY names: a `Name = expression` on each line"},
            {"target", "FILE", .help = "The ad that TARGET names"},
            {"explain", .help = "Also print the expression as a tree, with the value of each part"},
            {"json", .help = "Print the type and the value as JSON"},
            {0},
        },
    .run = run,
};
