#include "sim/fix/fix_report.h"

#include "sim/diagnosis/caveats.h"
#include "sim/diagnosis/telling.h"
#include "sim/fix/comparison.h"
#include "sim/fix/steps.h"
#include "sim/fix/wording.h"
#include "sim/report/phrases.h"

static const char *starts_wanted(const struct repair *repair)
{
    if (repair->shares_full_pool) {
        return "since the pool is full, at least two thirds as many jobs start";
    }
    return keeps_jobs_idle(repair->scenario)
               ? "since the queue never ends, at least nine tenths as many jobs start"
               : "as many jobs start";
}

static void print_heading(const struct repair *repair, FILE *stream)
{
    fprintf(stream, "%s\n", printable(repair->scenario->title));
    const char *causes = "";
    ARRAY_EACH (cause, repair->diagnosis.causes) {
        causes = string_format("%s%s%s (%s)", causes, *causes ? ", " : "", cause_name(cause->code),
                               counted(cause->jobs, "job"));
    }
    if (*causes) {
        print_paragraph("Causes: ", string_format("%s.", causes), stream);
    }
    ARRAY_EACH (note, repair->diagnosis.notes) {
        if (repair->tried_count && strstr(OUTAGE_NOTES " " QUOTA_NOTES, note->code)) {
            print_paragraph("Seen:   ", note->summary, stream);
        }
    }
    if (repair->aim) {
        const char *but = repair->spares_victims ? ", less one for each eviction prevented" : "";
        print_paragraph(
            "Goal:   ", string_format("%s; and %s%s.", repair->aim, starts_wanted(repair), but),
            stream);
    }
    fputc('\n', stream);
}

static void print_changes(const struct repair *repair, const struct proposal *fix, FILE *stream)
{
    const char *last_heading = NULL;
    ARRAY_EACH (index, fix->remedies) {
        const struct remedy *remedy = &repair->remedies.items[*index];
        ARRAY_EACH (edit, remedy->edits) {
            const char *place = edit_place(repair->scenario, edit);
            const char *heading =
                edit->kind == EDIT_CONFIG
                    ? string_format("On %s, last in the configuration; then condor_%s:", place,
                                    edit_action(remedy, edit))
                    : string_format("In %s, %s:", place,
                                    edit->replaces
                                        ? string_format("in place of `%s`", edit->replaces)
                                        : "just before `queue`");
            if (heading != last_heading) {
                print_paragraph("  ", heading, stream);
            }
            last_heading = heading;
            fprintf(stream, "      %s\n", printable(edit->line));
        }
    }
}

static void print_measures(const struct repair *repair, const struct proposal *fix, FILE *stream)
{
    for (size_t i = 0; repair->request.goal && i < repair->goal.measures.count; i++) {
        const struct measure *measure = &repair->goal.measures.items[i];
        fprintf(stream, "  %s goes from %s to %s.\n", printable(measure->label),
                figure_phrase(figure_at(repair->before.mean, measure->keys)),
                figure_phrase(figure_at(fix->after.mean, measure->keys)));
    }
}

/* Releases the list. */
static void print_points(const char *heading, word_list *points, FILE *stream)
{
    if (points->count) {
        fprintf(stream, "%s\n", heading);
    }
    ARRAY_EACH (point, *points) {
        print_paragraph("  - ", *point, stream);
    }
    ARRAY_FREE(*points);
}

static size_t fix_number(const struct repair *repair, const struct proposal *fix)
{
    size_t number = 1;
    ARRAY_EACH (other, repair->fixes) {
        number += other->needs_admin == fix->needs_admin ? other < fix : fix->needs_admin;
    }
    return number;
}

static void print_fix(const struct repair *repair, const struct proposal *fix, FILE *stream)
{
    print_paragraph(
        string_format("%zu. ", fix_number(repair, fix)),
        string_format("%s%s", proposal_title(repair, fix), fix == repair->best ? " (best)" : ""),
        stream);
    print_changes(repair, fix, stream);
    fputc('\n', stream);
    const index_list *big = &repair->concerned[CONCERN_DEFRAG];
    print_comparison(&repair->before, &fix->after, big->count ? DETAIL_FULL : DETAIL_BRIEF, stream);
    print_measures(repair, fix, stream);
    word_list costs = {0};
    costs_list(repair, fix, &costs);
    print_points("\n  Who pays:", &costs, stream);
    fputc('\n', stream);
}

static void print_fixes(const struct repair *repair, bool of_admin, FILE *stream)
{
    bool has_any = false;
    fputs(of_admin ? "What needs an admin\n\n" : "What the user can do\n\n", stream);
    ARRAY_EACH (fix, repair->fixes) {
        if (fix->needs_admin == of_admin) {
            print_fix(repair, fix, stream);
            has_any = true;
        }
    }
    fputs(has_any ? "" : "  Nothing that was tried works.\n\n", stream);
}

static bool is_nearer(const struct proposal *one, const struct proposal *other)
{
    return one->verdict == other->verdict ? one->symptoms < other->symptoms
                                          : one->verdict == VERDICT_STOPS_JOBS;
}

/* Of the forms of one idea, the nearest miss is shown; and a combination only if it came nearer
 * than all that is smaller. */
static bool is_worth_showing(const struct repair *repair, const struct proposal *failure)
{
    const char *title = proposal_title(repair, failure);
    ARRAY_EACH (fix, repair->fixes) {
        if (proposal_title(repair, fix) == title) {
            return false;
        }
    }
    bool is_combination = failure->remedies.count > repair->correction_count + 1;
    ARRAY_EACH (other, repair->failures) {
        bool is_alike = proposal_title(repair, other) == title;
        bool is_smaller = is_combination && other->remedies.count < failure->remedies.count &&
                          other->verdict == failure->verdict;
        if ((is_alike && is_nearer(other, failure)) ||
            ((is_smaller || (is_alike && other < failure)) && !is_nearer(failure, other))) {
            return false;
        }
    }
    return true;
}

static void print_failures(const struct repair *repair, FILE *stream)
{
    word_list points = {0};
    ARRAY_EACH (failure, repair->failures) {
        if (is_worth_showing(repair, failure)) {
            ARRAY_PUSH(points, string_format("%s (%s).", proposal_title(repair, failure),
                                             failure->objection));
        }
    }
    const char *gap = points.count ? "\n" : "";
    print_points("Tried, and not enough:", &points, stream);
    fputs(gap, stream);
}

static const char *verdict(const struct repair *repair)
{
    const char *seeds = seeds_phrase(repair->scenario->seed, repair->request.seed_count);
    if (repair->is_already_met) {
        return repair->aim
                   ? string_format("Nothing needs fixing: the goal is met under %s.", seeds)
                   : "Nothing needs fixing: the run shows no cause. To ask for more, give --goal.";
    }
    if (!repair->tried_count) {
        return string_format("No fix was found: flocksim knows no change%s that could help here.",
                             repair->request.user_only ? " to a submit file" : "");
    }
    const char *tried = string_format("%s%s", counted(repair->tried_count, "candidate"),
                                      repair->was_cut_short ? " (larger ones were not tried)" : "");
    return repair->best
               ? string_format("Of %s, %zu met the goal under %s. The best is number %zu.", tried,
                               repair->fixes.count, seeds, fix_number(repair, repair->best))
               : string_format("No fix was found: of %s, none works under %s.", tried, seeds);
}

static bool may_need_longer(const struct repair *repair)
{
    ARRAY_EACH (failure, repair->failures) {
        if (failure->verdict == VERDICT_STOPS_JOBS) {
            return repair->scenario->until_us != VTIME_NEVER && !keeps_jobs_idle(repair->scenario);
        }
    }
    return false;
}

void print_repair(const struct repair *repair, FILE *stream)
{
    print_heading(repair, stream);
    if (repair->best) {
        print_fixes(repair, false, stream);
    }
    if (repair->best && !repair->request.user_only) {
        print_fixes(repair, true, stream);
    }
    print_failures(repair, stream);
    print_paragraph("", verdict(repair), stream);
    if (!repair->best && may_need_longer(repair)) {
        fputs(
            "Some met the goal, but had started fewer jobs when the run ended. If those jobs can\n"
            "wait, try a later --until.\n",
            stream);
    }
    double unstarted =
        FIGURE(repair->before.mean, "submitted") - FIGURE(repair->before.mean, "started");
    if (!repair->aim && repair->is_already_met && unstarted > 0) {
        fprintf(stream, "Jobs that had not started by the end: %s. `flocksim why` says why.\n",
                mean_phrase(unstarted));
    }
    word_list remains = {0};
    remains_list(repair, repair->best, &remains);
    print_points("What remains:", &remains, stream);
    caveats_print(&repair->diagnosis.inquiry, stream);
}
