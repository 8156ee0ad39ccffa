#include "sim/lesson/measuring.h"

#include "sim/analysis/totals.h"
#include "sim/fix/comparison.h"
#include "sim/fix/goal.h"
#include "sim/lesson/staging.h"

#include <ctype.h>
#include <math.h>

/* The longest time for which no negotiator ran anywhere. Terms are in order of their starts. */
static vtime_us longest_outage(const struct results *results)
{
    vtime_us covered_us = 0;
    vtime_us longest_us = 0;
    ARRAY_EACH (term, results->terms) {
        longest_us = vtime_later(longest_us, term->start_us - covered_us);
        covered_us = vtime_later(covered_us, term->end_us);
    }
    return vtime_later(longest_us, results->end_us - covered_us);
}

static void add_figures(json_t *figures, const struct results *results)
{
    struct totals totals = totals_of(results);
    json_t *ways = json_object();
    for (Wire__JobPlaced__Via via = 0; via < VIA_COUNT; via++) {
        json_object_set_new(ways, via_name(via), json_real((double)totals.starts_via[via]));
    }
    json_object_set_new(figures, "starts_via", ways);
    json_object_set_new(figures, "longest_outage",
                        json_real(vtime_seconds(longest_outage(results))));
    json_object_set_new(figures, "negotiator_terms", json_real((double)results->terms.count));
    totals_free(&totals);
}

bool lesson_sample_play(struct sample *sample, const struct source *source, uint64_t seed,
                        const struct results *standard, struct error *error)
{
    bool played = sample_play(sample, source, NULL, seed, standard, error);
    if (played) {
        add_figures(sample->figures, sample->trial.results);
    }
    return played;
}

bool staging_seed(const struct staging *staging, uint64_t *seed, struct error *error)
{
    struct source source = staging_source(staging);
    struct scenario *scenario = scenario_load_source(&source, NULL, error);
    if (!scenario) {
        if (staging->changes.count) {
            error_prefix(error, "after its changes, ");
        }
        return false;
    }
    *seed = scenario->seed;
    scenario_destroy(scenario);
    return true;
}

static bool parse_test(struct goal *goal, const char *text, struct location where, json_t *figures,
                       struct error *error)
{
    bool parsed = goal_parse(goal, text, figures, error);
    if (!parsed) {
        error->where = where;
    }
    return parsed;
}

bool claim_judge(const struct claim *claim, json_t *figures, const char **shortfall,
                 struct error *error)
{
    struct goal goal = {0};
    bool parsed = parse_test(&goal, claim->when.text, claim->when.where, figures, error);
    *shortfall = !parsed || goal_is_met(&goal, figures) ? NULL : goal_missed_part(&goal, figures);
    goal_free(&goal);
    return parsed;
}

static const char *percent_phrase(double share)
{
    return string_format("%.0f%%", round(100 * share));
}

static const struct style {
    const char *ending;
    const char *(*phrase)(double figure);
} STYLES[] = {
    {" as duration", seconds_phrase},
    {" as percent", percent_phrase},
    {" as core-hours", core_hours_phrase},
    {"", figure_phrase},
};

/* Whether it has no operator outside quotes. Reading it as a goal checks the rest. */
static bool is_path(const char *name)
{
    bool is_quoted = false;
    for (const char *at = name; *at; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && !isalnum((unsigned char)*at) && !strchr("_.[]\"", *at)) {
            return false;
        }
    }
    return true;
}

static bool append_figure(const char *start, const char *end, struct location where,
                          json_t *figures, struct text *out, struct error *error)
{
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ') {
        end--;
    }
    const struct style *style = STYLES;
    size_t length = (size_t)(end - start);
    while (length < strlen(style->ending) ||
           strncmp(end - strlen(style->ending), style->ending, strlen(style->ending)) != 0) {
        style++;
    }
    const char *name = name_intern_bytes(start, length - strlen(style->ending))->text;
    struct goal goal = {0};
    bool is_known =
        (!is_path(name) ||
         parse_test(&goal, string_format("%s >= 0", name), where, figures, error)) &&
        (goal.measures.count == 1 ||
         REFUSE(error, where,
                "Write {{NAME}}, or add `as duration`, `as percent` or `as core-hours`.",
                "{{%.200s}} is not the name of one figure", name));
    if (is_known) {
        text_append(out, style->phrase(figure_at(figures, goal.measures.items[0].keys)));
    }
    goal_free(&goal);
    return is_known;
}

const char *passage_fill(const struct passage *passage, json_t *figures, struct error *error)
{
    struct text filled = {0};
    const char *rest = passage->text;
    bool is_sound = true;
    for (const char *opening = NULL; is_sound && (opening = strstr(rest, "{{"));) {
        const char *closing = strstr(opening, "}}");
        text_append_bytes(&filled, rest, (size_t)(opening - rest));
        is_sound =
            closing ? append_figure(opening + 2, closing, passage->where, figures, &filled, error)
                    : FAIL(error, passage->where, "a {{ in this text has no }}");
        rest = closing ? closing + 2 : "";
    }
    text_append(&filled, rest);
    const char *text = is_sound ? string_intern(text_string(&filled)) : NULL;
    text_free(&filled);
    return text;
}
