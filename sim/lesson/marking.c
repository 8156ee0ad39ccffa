#include "sim/lesson/marking.h"

#include "sim/lesson/rules.h"
#include "sim/lesson/staging.h"

#include <inttypes.h>

bool marker_prepare(struct marker *marker, const struct exercise *exercise, struct error *error)
{
    marker->exercise = exercise;
    struct source source = staging_source(&exercise->start);
    uint64_t first_seed = 0;
    bool is_ready = staging_seed(&exercise->start, &first_seed, error);
    for (size_t i = 0; is_ready && i < exercise->seed_count; i++) {
        ARRAY_PUSH(marker->starts, (struct sample){0});
        is_ready = lesson_sample_play(&ARRAY_LAST(marker->starts), &source,
                                      (first_seed + i) & INT64_MAX, NULL, error);
    }
    ARRAY_EACH (goal, exercise->goals) {
        const char *shortfall = NULL;
        json_t *figures = is_ready ? marker->starts.items[0].figures : NULL;
        is_ready = is_ready && claim_judge(goal, figures, &shortfall, error) &&
                   passage_fill(&goal->otherwise, figures, error);
    }
    return is_ready;
}

void marker_free(struct marker *marker)
{
    ARRAY_EACH (start, marker->starts) {
        sample_free(start);
    }
    ARRAY_FREE(marker->starts);
}

/* Before any run, so that an answer cannot ask for more work than the exercise does. Each seed is
 * loaded, since $RANDOM_CHOICE can make a setting differ by seed. */
static bool check_rules(struct mark *mark, const struct marker *marker, const struct source *source,
                        const struct scenario *start)
{
    struct scenario_overrides seeded = {.seed = string_format("%" PRIu64, start->seed)};
    struct scenario *answer = scenario_load_source(source, &seeded, &mark->error);
    if (answer) {
        rules_check_scenario(&marker->exercise->freedom, start, answer, &mark->breaches);
    }
    bool is_loaded = answer != NULL;
    scenario_destroy(answer);
    return is_loaded;
}

/* A sentence on how the goal was missed, or NULL if it was met. */
static const char *shortfall_of(const struct claim *goal, json_t *figures)
{
    const char *refuting = NULL;
    struct error error;
    /* A group, say, has figures only while some job is in it. */
    if (!claim_judge(goal, figures, &refuting, &error)) {
        return string_format("%s.", error.message);
    }
    if (!refuting) {
        return NULL;
    }
    const char *told = passage_fill(&goal->otherwise, figures, &error);
    return told && *told ? told : string_format("%s.", refuting);
}

static void judge_goals(struct mark *mark, const struct exercise *exercise,
                        const struct sample *sample)
{
    bool meets_all = true;
    for (size_t i = 0; i < exercise->goals.count; i++) {
        struct goal_result *result = &mark->goals[i];
        const char *shortfall = shortfall_of(&exercise->goals.items[i], sample->figures);
        result->seeds_met += !shortfall;
        if (shortfall && !result->shortfall) {
            result->shortfall = shortfall;
            result->seed = sample->trial.scenario->seed;
        }
        meets_all = meets_all && !shortfall;
    }
    mark->seeds_passed += meets_all;
}

static bool play_seed(struct mark *mark, const struct marker *marker, const struct source *source,
                      const struct trial *start)
{
    struct sample sample;
    bool played =
        lesson_sample_play(&sample, source, start->scenario->seed, start->results, &mark->error);
    if (played) {
        ARRAY_EACH (warning, sample.trial.scenario->warnings.list) {
            warnings_add(&mark->warnings, warning);
        }
        rules_check_jobs(&marker->exercise->freedom, start->results, sample.trial.results,
                         &mark->breaches);
        judge_goals(mark, marker->exercise, &sample);
    }
    sample_free(&sample);
    return played;
}

void mark_source(struct mark *mark, const struct marker *marker, const struct source *answer)
{
    mark->answer = answer->start.file;
    ARRAY_EACH (start, marker->starts) {
        if (!check_rules(mark, marker, answer, start->trial.scenario) ||
            (!mark->breaches.count && !play_seed(mark, marker, answer, &start->trial))) {
            mark->grade = GRADE_UNREADABLE;
            return;
        }
        if (mark->breaches.count) {
            mark->grade = GRADE_REFUSED;
            return;
        }
    }
    mark->grade = mark->seeds_passed == marker->starts.count ? GRADE_PASSED : GRADE_FAILED;
}

void mark_file(struct mark *mark, const struct marker *marker, const char *path)
{
    struct arena arena = {0};
    struct source source;
    if (source_read(&source, &arena, NULL, path, NOWHERE, &mark->error)) {
        mark_source(mark, marker, &source);
    } else {
        mark->grade = GRADE_UNREADABLE;
    }
    mark->answer = string_intern(path);
    arena_free(&arena);
}

void mark_free(struct mark *mark)
{
    ARRAY_FREE(mark->breaches);
    warnings_free(&mark->warnings);
}

const char *grade_name(enum grade grade)
{
    static const char *const NAMES[] = {[GRADE_PASSED] = "passed",
                                        [GRADE_FAILED] = "failed",
                                        [GRADE_REFUSED] = "refused",
                                        [GRADE_UNREADABLE] = "unreadable"};
    return NAMES[grade];
}
