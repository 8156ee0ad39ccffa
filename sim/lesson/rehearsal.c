#include "sim/lesson/rehearsal.h"

#include "sim/lesson/exhibit.h"
#include "sim/lesson/staging.h"

#include <inttypes.h>

static bool fill(const char **text, const struct passage *passage, json_t *figures,
                 struct error *error)
{
    *text = passage_fill(passage, figures, error);
    return *text != NULL;
}

static bool judge_choices(const struct round *round, json_t *figures, bool *came_true,
                          struct error *error)
{
    for (size_t i = 0; i < round->choices.count; i++) {
        const char *shortfall = NULL;
        if (!claim_judge(&round->choices.items[i], figures, &shortfall, error)) {
            return false;
        }
        came_true[i] = !shortfall;
    }
    return true;
}

static bool make_exhibits(const struct round *round, const struct sample *sample,
                          const char **exhibits, struct error *error)
{
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream) {
        memory_exhausted();
    }
    bool is_made = true;
    ARRAY_EACH (request, round->exhibits) {
        is_made = is_made && exhibit_print(request, sample, stream, error);
        fputc('\n', stream);
    }
    fclose(stream);
    *exhibits = string_intern(bytes);
    free(bytes);
    return is_made;
}

static bool tell_round(struct played_round *played, const struct round *round,
                       const struct sample *sample, struct error *error)
{
    json_t *figures = sample->figures;
    ARRAY_EACH (choice, round->choices) {
        ARRAY_PUSH(played->choices, NULL);
        if (!fill(&ARRAY_LAST(played->choices), &choice->says, figures, error)) {
            return false;
        }
    }
    return fill(&played->setting, &round->setting, figures, error) &&
           fill(&played->question, &round->question, figures, error) &&
           fill(&played->explanation, &round->explanation, figures, error) &&
           judge_choices(round, figures, played->came_true, error) &&
           make_exhibits(round, sample, &played->exhibits, error);
}

/* Under the seed that is `offset` after its own. The sample needs freeing whatever the result. */
static bool play_staging(struct sample *sample, const struct staging *staging, size_t offset,
                         const struct results *standard, struct error *error)
{
    struct source source = staging_source(staging);
    uint64_t seed = 0;
    *sample = (struct sample){0};
    return staging_seed(staging, &seed, error) &&
           lesson_sample_play(sample, &source, (seed + offset) & INT64_MAX, standard, error);
}

static bool play_round(struct rehearsal *rehearsal, const struct round *round, struct error *error)
{
    ARRAY_PUSH(rehearsal->rounds, (struct played_round){0});
    struct sample sample;
    bool played = play_staging(&sample, &round->scenario, 0, NULL, error) &&
                  tell_round(&ARRAY_LAST(rehearsal->rounds), round, &sample, error);
    if (played) {
        ARRAY_EACH (warning, sample.trial.scenario->warnings.list) {
            warnings_add(&rehearsal->warnings, warning);
        }
    }
    sample_free(&sample);
    return played;
}

static bool tell_exercise(struct rehearsal *rehearsal, const struct exercise *exercise,
                          struct error *error)
{
    json_t *figures = rehearsal->marker.starts.items[0].figures;
    ARRAY_EACH (hint, exercise->hints) {
        ARRAY_PUSH(rehearsal->hints, NULL);
        if (!fill(&ARRAY_LAST(rehearsal->hints), hint, figures, error)) {
            return false;
        }
    }
    struct sample solved = {0};
    bool is_told =
        fill(&rehearsal->task, &exercise->task, figures, error) &&
        (!exercise->solution.text ||
         (play_staging(&solved, &exercise->solution, 0, NULL, error) &&
          fill(&rehearsal->solution_reason, &exercise->solution_reason, solved.figures, error)));
    sample_free(&solved);
    return is_told;
}

bool rehearse(struct rehearsal *rehearsal, const struct lesson *lesson, struct error *error)
{
    rehearsal->lesson = lesson;
    ARRAY_EACH (round, lesson->rounds) {
        if (!play_round(rehearsal, round, error)) {
            return false;
        }
    }
    return marker_prepare(&rehearsal->marker, &lesson->exercise, error) &&
           tell_exercise(rehearsal, &lesson->exercise, error);
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    ARRAY_EACH (round, rehearsal->rounds) {
        ARRAY_FREE(round->choices);
    }
    ARRAY_FREE(rehearsal->rounds);
    ARRAY_FREE(rehearsal->hints);
    marker_free(&rehearsal->marker);
    warnings_free(&rehearsal->warnings);
}

/* The explanation is written for one outcome, so that outcome must not be a matter of luck. */
static bool find_flaw_in_round(const struct rehearsal *rehearsal, size_t index,
                               struct warnings *flaws, struct error *error)
{
    const struct round *round = &rehearsal->lesson->rounds.items[index];
    const bool *first = rehearsal->rounds.items[index].came_true;
    size_t true_count = 0;
    for (size_t i = 0; i < round->choices.count; i++) {
        true_count += first[i];
    }
    if (true_count != 1) {
        warnings_format(flaws, round->question.where,
                        "%zu of this round's choices come true, and exactly one must", true_count);
    }
    bool is_steady = true;
    bool played = true;
    for (size_t offset = 1; played && is_steady && offset < rehearsal->marker.starts.count;
         offset++) {
        struct sample sample;
        bool came_true[MOST_CHOICES] = {false};
        played = play_staging(&sample, &round->scenario, offset, NULL, error) &&
                 judge_choices(round, sample.figures, came_true, error);
        is_steady = memcmp(first, came_true, sizeof came_true) == 0;
        if (played && !is_steady) {
            warnings_format(flaws, round->question.where,
                            "the right choice is another under seed %" PRIu64,
                            sample.trial.scenario->seed);
        }
        sample_free(&sample);
    }
    return played;
}

static void find_flaw_in_solution(const struct marker *marker, struct warnings *flaws)
{
    const struct exercise *exercise = marker->exercise;
    struct source source = staging_source(&exercise->solution);
    struct mark mark = {0};
    mark_source(&mark, marker, &source);
    if (mark.grade == GRADE_UNREADABLE) {
        warnings_add(flaws, &mark.error);
    }
    ARRAY_EACH (breach, mark.breaches) {
        warnings_format(flaws, exercise->task.where, "the solution is refused. %s", *breach);
    }
    for (size_t i = 0; mark.grade == GRADE_FAILED && i < exercise->goals.count; i++) {
        if (mark.goals[i].shortfall) {
            warnings_format(flaws, exercise->goals.items[i].when.where,
                            "the solution misses this goal under seed %" PRIu64 ": %s",
                            mark.goals[i].seed, mark.goals[i].shortfall);
        }
    }
    mark_free(&mark);
}

bool rehearsal_find_flaws(const struct rehearsal *rehearsal, struct warnings *flaws,
                          struct error *error)
{
    for (size_t i = 0; i < rehearsal->rounds.count; i++) {
        if (!find_flaw_in_round(rehearsal, i, flaws, error)) {
            return false;
        }
    }
    const struct exercise *exercise = &rehearsal->lesson->exercise;
    struct source source = staging_source(&exercise->start);
    struct mark untouched = {0};
    mark_source(&untouched, &rehearsal->marker, &source);
    if (untouched.seeds_passed) {
        warnings_format(flaws, exercise->task.where,
                        "the starting point already meets the goals under %zu of %zu seeds",
                        untouched.seeds_passed, exercise->seed_count);
    }
    mark_free(&untouched);
    if (exercise->solution.text) {
        find_flaw_in_solution(&rehearsal->marker, flaws);
    } else {
        warnings_format(flaws, exercise->task.where,
                        "the exercise has no solution, so nothing shows that it can be solved");
    }
    return true;
}
