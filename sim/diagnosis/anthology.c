/* A story owns the inquiry that it reads. Here there is one inquiry for all, which is lent to a
 * story while its narrator speaks. To keep that cheap, a narrator hears only what can concern it.
 */
#include "sim/diagnosis/anthology.h"

struct chapter {
    struct story story;
    struct narrator *narrator; /* NULL until the job is submitted. */
};

static void narrate(struct anthology *anthology, struct chapter *chapter,
                    const struct observation *observation)
{
    chapter->story.inquiry = anthology->inquiry;
    if (!chapter->narrator) {
        chapter->narrator = narrator_create(&chapter->story);
    }
    narrator_observe(chapter->narrator, observation);
    anthology->inquiry = chapter->story.inquiry;
}

size_t job_observed(const struct job_index *index, const struct observation *observation)
{
    const Wire__JobPlaced *placed = OBSERVED(observation, job_placed);
    const Wire__JobUnplaced *unplaced = OBSERVED(observation, job_unplaced);
    const Wire__JobCompleted *completed = OBSERVED(observation, job_completed);
    const Wire__JobStatusChanged *changed = OBSERVED(observation, job_status_changed);
    const Wire__RunStarted *started = OBSERVED(observation, run_started);
    const Wire__RunEnded *ended = OBSERVED(observation, run_ended);
    const Wire__TransferStarted *sent = OBSERVED(observation, transfer_started);
    size_t host = observation->host;
    return placed      ? job_number(index, host, placed->cluster, placed->proc)
           : unplaced  ? job_number(index, host, unplaced->cluster, unplaced->proc)
           : completed ? job_number(index, host, completed->cluster, completed->proc)
           : changed   ? job_number(index, host, changed->cluster, changed->proc)
           : started   ? job_number_at(index, started->schedd, started->cluster, started->proc)
           : ended     ? job_number_at(index, ended->schedd, ended->cluster, ended->proc)
           : sent      ? job_number_at(index, sent->schedd, sent->cluster, sent->proc)
                       : NO_JOB;
}

/* Most of a run is mail to and from startds. Stories are told from the records that follow it. */
static bool is_chatter(const struct observation *observation)
{
    return (observation->kind == OBSERVED_MAIL &&
            (observation->daemon == DAEMON_STARTD || observation->peer.daemon == DAEMON_STARTD)) ||
           OBSERVED(observation, slot_changed);
}

static void open_chapters(struct anthology *anthology, const struct observation *observation)
{
    const Wire__JobsQueued *queued = observation->mail->body;
    size_t first =
        job_number(&anthology->inquiry.trial.results->index, observation->host, queued->cluster, 0);
    for (size_t job = first; job < first + observation->mail->ad_count; job++) {
        struct chapter *chapter = anthology->by_job[job];
        if (chapter && !chapter->narrator) {
            ARRAY_PUSH(anthology->in_queue, chapter);
        }
    }
}

static void narrate_to_all(struct anthology *anthology, const struct observation *observation)
{
    size_t kept = 0;
    ARRAY_EACH (chapter, anthology->in_queue) {
        const struct job_result *job =
            &anthology->inquiry.trial.results->jobs[(*chapter)->story.job];
        if (!job->completed) {
            narrate(anthology, *chapter, observation);
            anthology->in_queue.items[kept++] = *chapter;
        }
    }
    anthology->in_queue.count = kept;
}

static void observe(void *context, const struct observation *observation)
{
    struct anthology *anthology = context;
    /* A story needs the ads of the lists that its schedd was served from, whichever that is. */
    anthology->inquiry.cycles.ads_kept = 0;
    if (OBSERVED(observation, jobs_queued)) {
        open_chapters(anthology, observation);
    }
    size_t job = job_observed(&anthology->inquiry.trial.results->index, observation);
    if (job != NO_JOB && anthology->by_job[job]) {
        narrate(anthology, anthology->by_job[job], observation);
    } else if (job == NO_JOB && !is_chatter(observation)) {
        narrate_to_all(anthology, observation);
    }
    if (anthology->watcher.observe) {
        anthology->watcher.observe(anthology->watcher.context, observation);
    }
}

bool anthology_play(struct anthology *anthology, struct scenario *scenario, const job_list *jobs,
                    struct observer watcher, struct error *error)
{
    struct job_index index;
    job_index_build(&index, scenario);
    *anthology =
        (struct anthology){.watcher = watcher,
                           .count = jobs->count,
                           .chapters = memory_allocate(jobs->count, sizeof *anthology->chapters),
                           .by_job = memory_allocate(index.job_count, sizeof *anthology->by_job)};
    job_index_free(&index);
    for (size_t i = 0; i < jobs->count; i++) {
        anthology->chapters[i].story = (struct story){.job = jobs->items[i], .asked.host = NO_HOST};
        anthology->by_job[jobs->items[i]] = &anthology->chapters[i];
    }
    return inquiry_play(&anthology->inquiry, scenario, (struct observer){observe, anthology},
                        error);
}

const struct story *anthology_story(struct anthology *anthology, size_t job)
{
    struct story *story = &anthology->by_job[job]->story;
    struct error unsubmitted;
    story->inquiry = anthology->inquiry;
    bool told = story_conclude(story, &unsubmitted);
    anthology->inquiry = story->inquiry;
    return told ? story : NULL;
}

void anthology_free(struct anthology *anthology)
{
    for (size_t i = 0; i < anthology->count; i++) {
        struct chapter *chapter = &anthology->chapters[i];
        chapter->story.inquiry = (struct inquiry){0};
        narrator_destroy(chapter->narrator);
        story_free(&chapter->story);
    }
    free(anthology->chapters);
    free(anthology->by_job);
    ARRAY_FREE(anthology->in_queue);
    inquiry_free(&anthology->inquiry);
    *anthology = (struct anthology){0};
}
