/* flocksim compare */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/fix/comparison.h"
#include "sim/fix/sample.h"
#include "sim/input/file/output_file.h"
#include "sim/page/page.h"
#include "sim/page/printout.h"
#include "sim/report/phrases.h"
#include "sim/report/progress.h"

#include <inttypes.h>

enum {
    DEFAULT_SEEDS = 5
};

struct side {
    struct scenario_overrides overrides;
    struct scenario *scenario;
    struct spread spread;
};

static bool load_sides(const struct arguments *arguments, struct side *before, struct side *after,
                       struct error *error)
{
    const struct scenario_overrides *changes = &after->overrides;
    bool has_other = arguments->operands.count > 1;
    if (!has_other && !changes->knobs.count && !changes->commands.count && !changes->events.count) {
        error_set(error, NOWHERE, "there is nothing to compare the scenario with");
        error_set_remedy(error, "Name a second scenario, or give --set, --set-job or --event.");
        return false;
    }
    before->scenario = scenario_load(arguments->operands.items[0], &before->overrides, error);
    if (before->scenario) {
        after->scenario = has_other
                              ? scenario_load(arguments->operands.items[1], changes, error)
                              : scenario_load_source(&before->scenario->source, changes, error);
    }
    return after->scenario != NULL;
}

/* Both sides play the seeds of the first. */
static bool play_side(struct side *side, const struct scenario *first, size_t seed_count,
                      struct warnings *warnings, struct error *error)
{
    bool played = true;
    for (size_t i = 0; played && i < seed_count; i++) {
        struct sample sample;
        played = sample_play(&sample, &side->scenario->source, &side->overrides, seed_at(first, i),
                             NULL, error);
        if (played) {
            spread_add(&side->spread, sample.figures);
            ARRAY_EACH (warning, sample.trial.scenario->warnings.list) {
                warnings_add(warnings, warning);
            }
        }
        sample_free(&sample);
    }
    return played;
}

static void print_flags(const char *flag, const word_list *values, FILE *stream)
{
    ARRAY_EACH (value, *values) {
        fprintf(stream, "\n          %s '%s'", flag, printable(*value));
    }
}

static void print_sides(const struct side *before, const struct side *after, FILE *stream)
{
    size_t count = before->spread.count;
    fprintf(stream, "Before: %s\n", printable(before->scenario->name));
    fprintf(stream, "After:  %s", printable(after->scenario->name));
    print_flags("--set", &after->overrides.knobs, stream);
    print_flags("--set-job", &after->overrides.commands, stream);
    print_flags("--event", &after->overrides.events, stream);
    fprintf(stream,
            count > 1 ? "\nMeans over %s, with the range where they differ.\n\n" : "\nWith %s.\n\n",
            seeds_phrase(before->scenario->seed, count));
    print_comparison(&before->spread, &after->spread, DETAIL_FULL, stream);
}

static json_t *sides_json(const struct side *before, const struct side *after)
{
    json_t *seeds = json_array();
    for (size_t i = 0; i < before->spread.count; i++) {
        json_array_append_new(seeds, json_integer((json_int_t)seed_at(before->scenario, i)));
    }
    return json_pack("{so so so}", "seeds", seeds, "before", spread_json(&before->spread), "after",
                     spread_json(&after->spread));
}

static bool open_page(const struct arguments *arguments, struct output_file **page,
                      struct error *error)
{
    const char *path = flag_value(arguments, "html");
    if (path && strcmp(path, "-") == 0 && flag_given(arguments, "json")) {
        return FAIL(error, NOWHERE, "only one of --json and --html can go to standard output");
    }
    *page = path ? output_file_open(path, error) : NULL;
    return *page || !path;
}

/* Ends the file. The page shows the first seed of each side. */
static bool write_page(const struct side *before, const struct side *after,
                       struct output_file *page, struct error *error)
{
    struct scenario_overrides seeded = after->overrides;
    if (after->scenario->seed != before->scenario->seed) {
        seeded.seed = string_format("%" PRIu64, before->scenario->seed);
    }
    struct printout figures;
    print_sides(before, after, printout_open(&figures));
    bool written = page_write_comparison((struct page_run){before->scenario, &before->overrides},
                                         (struct page_run){after->scenario, &seeded},
                                         printout_close(&figures), output_file_stream(page), error);
    free(figures.text);
    if (!written) {
        output_file_discard(page);
    }
    return written && output_file_commit(page, error);
}

static void print_answer(const struct arguments *arguments, const struct side *before,
                         const struct side *after)
{
    const char *page = flag_value(arguments, "html");
    if (flag_given(arguments, "json")) {
        print_figures(sides_json(before, after));
    } else if (!page || strcmp(page, "-") != 0) {
        print_sides(before, after, stdout);
    }
}

static void side_free(struct side *side)
{
    overrides_free(&side->overrides);
    scenario_destroy(side->scenario);
    spread_free(&side->spread);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct side after = {.overrides = overrides_given(arguments)};
    struct side before = {.overrides = {after.overrides.seed, .until = after.overrides.until}};
    struct warnings warnings = {0};
    size_t seed_count = DEFAULT_SEEDS;
    struct output_file *page = NULL;
    show_progress_of_trials("compare");
    bool done = seeds_given(arguments, &seed_count, &error) &&
                load_sides(arguments, &before, &after, &error) &&
                open_page(arguments, &page, &error) &&
                play_side(&before, before.scenario, seed_count, &warnings, &error) &&
                play_side(&after, before.scenario, seed_count, &warnings, &error);
    if (done && page) {
        done = write_page(&before, &after, page, &error);
    } else {
        output_file_discard(page);
    }
    progress_end();
    report_warnings(&warnings);
    if (done) {
        print_answer(arguments, &before, &after);
    }
    warnings_free(&warnings);
    side_free(&before);
    side_free(&after);
    return done ? EXIT_DONE : report_error(&error);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "SCENARIO [OTHER]",
    .fewest_operands = 1,
    .most_operands = 2,
    .summary = "Set two scenarios, or one before and after a change, side by side",
    .examples = "  flocksim compare two-countries --set NEGOTIATOR_DEPTH_FIRST=true\n"
                "  flocksim compare two-countries two-countries-flocked --html both.html\n"
                "  flocksim compare mine.yaml fixed.yaml --seeds 20 --json\n"
                "\n"
                "  --set, --set-job and --event change the second side only.\n",
    .flags =
        (const struct flag[]){
            PLAYING_FLAGS,
            {"seeds", "N", "Play each side under N seeds (5)", 0},
            {"html", "FILE", "Write an interactive report of both sides, as one page", 0},
            {0},
        },
    .run = run,
};
