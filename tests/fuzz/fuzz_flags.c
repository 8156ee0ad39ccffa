/* A typed line: split into words as the shell does it, read as flags in the style of HTCondor's
 * tools, and each value given to its parser. No command is carried out. */
#include "proto/base/name.h"
#include "sim/cli/tool_flags.h"
#include "sim/fix/goal.h"
#include "sim/fix/sample.h"
#include "sim/input/scenario/quantity.h"
#include "sim/shell/line.h"
#include "sim/sweep/plan.h"
#include "sim/views/queue.h"
#include "tests/fuzz/harness.h"

/* It has each kind of flag, and some that start alike. */
static const struct command COMMAND = {
    .name = "q",
    .flags = (const struct flag[]){{.name = "long"},
                                   {.name = "autoformat", .value = "EXPR..."},
                                   {.name = "at", .value = "TIME"},
                                   {.name = "size", .value = "SIZE"},
                                   {.name = "seed", .value = "N"},
                                   {.name = "until", .value = "TIME"},
                                   {.name = "set", .value = "KNOB=VALUE"},
                                   {.name = "set-job", .value = "COMMAND=VALUE"},
                                   {.name = "event", .value = "EVENT"},
                                   {.name = "vary", .value = "KNOB=VALUE"},
                                   {.name = "goal", .value = "EXPR"},
                                   {0}},
    .aliases = (const struct flag_alias[]){{"af", "autoformat"}, {0}},
};

/* What the values refer to. It has realms, an owner and a group, so every family of figures. */
static const struct source POOL = {
    .text = "until: 3m\n"
            "config: CONDOR_HOST = cm.a\n"
            "realms: {A: {}, B: {}}\n"
            "hosts:\n"
            "  - {name: cm.a, realm: A, daemons: [collector, negotiator, schedd]}\n"
            "  - {name: e.b, realm: B, daemons: [startd], cpus: 2}\n"
            "jobs: [{owner: ana, runtime: 1m, submit: \"accounting_group = g\\nqueue\"}]\n",
    .start = {"pool.yaml", 1, 1},
    .folder = ".",
};

static const struct sample *played_pool(void)
{
    static struct sample sample;
    struct error error;
    if (!sample.figures && !sample_play(&sample, &POOL, NULL, 1, NULL, &error)) {
        fuzz_fail("%s", error.message);
    }
    return &sample;
}

static bool try_goal(const char *text, struct error *error)
{
    json_t *figures = played_pool()->figures;
    struct goal goal = {0};
    bool parsed = goal_parse(&goal, text, figures, error);
    if (parsed && !goal_is_met(&goal, figures)) {
        goal_missed_part(&goal, figures);
    }
    goal_free(&goal);
    return parsed;
}

static bool try_overrides(const struct scenario_overrides *overrides, struct error *error)
{
    struct scenario *scenario = scenario_load_source(&POOL, overrides, error);
    bool loaded = scenario != NULL;
    scenario_destroy(scenario);
    return loaded;
}

static bool try_varying(const char *assignment, struct error *error)
{
    struct plan plan = {.seed_count = 1};
    ARRAY_PUSH(plan.varied_knobs, assignment);
    bool laid_out = plan_lay_out(&plan, error);
    if (laid_out) {
        plan_describe_run(&plan, 0);
    }
    plan_free(&plan);
    return laid_out;
}

static bool try_quantity(const char *text, bool is_size, struct error *error)
{
    int64_t amount = 0;
    bool parsed = is_size ? size_parse(text, NOWHERE, &amount, error)
                          : duration_parse(text, NOWHERE, &amount, error);
    if (parsed && (amount < 0 || (!is_size && amount > LONGEST_DURATION_US))) {
        fuzz_fail("\"%s\" is out of range", text);
    }
    return parsed;
}

static bool is(const struct given_flag *given, const char *name)
{
    return strcmp(given->flag->name, name) == 0;
}

static bool try_value(const struct given_flag *given, struct error *error)
{
    const char *value = given->value;
    if (is(given, "long") || is(given, "autoformat")) {
        return !given->modifiers || autoformat_check(given->modifiers, error);
    }
    if (is(given, "at") || is(given, "size")) {
        return try_quantity(value, is(given, "size"), error);
    }
    if (is(given, "goal") || is(given, "vary")) {
        return is(given, "goal") ? try_goal(value, error) : try_varying(value, error);
    }
    struct scenario_overrides overrides = {.seed = is(given, "seed") ? value : NULL,
                                           .until = is(given, "until") ? value : NULL,
                                           .knobs = {&value, is(given, "set"), 1},
                                           .commands = {&value, is(given, "set-job"), 1},
                                           .events = {&value, is(given, "event"), 1}};
    return try_overrides(&overrides, error);
}

static void try_job_id(const char *operand)
{
    struct ad *job = ad_create(NULL);
    ad_set(job, NAME("ClusterId"), INTEGER_VALUE(1));
    job_fits_subject(job, "cm.a", operand);
    ad_release(job);
}

static void read_flags(word_list *words)
{
    struct arguments arguments = {0};
    struct error error = {0};
    bool wants_help = false;
    bool read = tool_flags_parse(&COMMAND, (int)words->count, (char **)words->items, &arguments,
                                 &wants_help, &error);
    if (arguments.flags.count + arguments.operands.count >= words->count) {
        fuzz_fail("%zu words made more arguments than that", words->count - 1);
    }
    ARRAY_EACH (given, arguments.flags) {
        read = read && try_value(given, &error);
    }
    if (!read) {
        fuzz_check_refusal(&error);
    }
    ARRAY_EACH (operand, arguments.operands) {
        try_job_id(*operand);
    }
    ARRAY_EACH (word, *words) {
        tool_flag_awaiting(&COMMAND, *word);
    }
    ARRAY_FREE(arguments.flags);
    ARRAY_FREE(arguments.operands);
}

void fuzz_one(const char *text, const char *path)
{
    (void)path;
    if (strlen(line_unquoted(text)) > strlen(text)) {
        fuzz_fail("taking off the quotes made the line longer");
    }
    word_list words = {0};
    struct error error = {0};
    if (!line_split(text, &words, &error)) {
        fuzz_check_refusal(&error);
    } else if (words.count) {
        read_flags(&words);
    }
    ARRAY_FREE(words);
}
