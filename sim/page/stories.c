/* Which jobs the page explains, and their stories. Most lines recur from job to job, so a story is
 * a list of places in one list of lines. */
#include "sim/page/parts.h"

#include "sim/diagnosis/telling.h"
#include "sim/page/printout.h"

/* Every story costs time for as long as its job is in the queue. */
enum {
    MOST_TOLD_IN_FULL = 8000,
    SAMPLE_SIZE = 2000,
    MOST_KINDS = 300,
};

struct choice {
    const struct results *results;
    job_list jobs;
    bool *is_chosen;
};

static void choose(struct choice *choice, size_t job)
{
    if (job < choice->results->submitted_count && choice->results->jobs[job].ad &&
        !choice->is_chosen[job]) {
        choice->is_chosen[job] = true;
        ARRAY_PUSH(choice->jobs, job);
    }
}

/* The page links each job that it names to its story. */
static void choose_named(struct choice *choice, const char *sentence)
{
    word_list words = {0};
    word_list_split(&words, sentence);
    for (size_t i = 1; i < words.count; i++) {
        size_t job = 0;
        struct error not_a_job;
        size_t length = strlen(words.items[i]);
        const char *word =
            name_intern_bytes(words.items[i], length - (words.items[i][length - 1] == '.'))->text;
        if (strcasecmp(words.items[i - 1], "job") == 0 &&
            job_chosen(choice->results->scenario, word, &job, &not_a_job)) {
            choose(choice, job);
        }
    }
    ARRAY_FREE(words);
}

/* The first job of each batch to fare in each way. */
static void choose_one_of_each_kind(struct choice *choice)
{
    json_t *kinds = json_object();
    for (size_t number = 0;
         number < choice->results->submitted_count && json_object_size(kinds) < MOST_KINDS;
         number++) {
        const struct job_result *job = &choice->results->jobs[number];
        const struct run *run = job->runs.count ? &ARRAY_LAST(job->runs) : NULL;
        const char *kind =
            string_format("%zu %d %d %d %d", job->batch, queue_status_of(job), job->runs.count > 1,
                          run ? (int)run->via : -1, run && run->passed_over.host != NO_HOST);
        if (!json_object_get(kinds, kind)) {
            json_object_set_new(kinds, kind, json_true());
            choose(choice, number);
        }
    }
    json_decref(kinds);
}

job_list stories_choose(const struct sketch *sketch, const struct diagnosis *diagnosis)
{
    size_t count = diagnosis->trial.results->submitted_count;
    struct choice choice = {.results = diagnosis->trial.results,
                            .is_chosen = memory_allocate(count, sizeof *choice.is_chosen)};
    ARRAY_EACH (cause, diagnosis->causes) {
        ARRAY_EACH (sentence, cause->evidence) {
            choose_named(&choice, *sentence);
        }
    }
    for (size_t i = 0; i < diagnosis->notes.count && i < MOST_NOTES; i++) {
        choose_named(&choice, diagnosis->notes.items[i].summary);
    }
    ARRAY_EACH (moment, sketch->moments) {
        choose_named(&choice, moment->text);
    }
    choose_one_of_each_kind(&choice);
    /* Coarse to fine, so that the jobs are spread over the run wherever the room runs out. */
    size_t most = count <= MOST_TOLD_IN_FULL ? count : SAMPLE_SIZE;
    for (size_t parts = 1; parts < 2 * count; parts *= 2) {
        for (size_t part = 0; part < parts && choice.jobs.count < most; part++) {
            choose(&choice, part * count / parts);
        }
    }
    free(choice.is_chosen);
    return choice.jobs;
}

struct phrasebook {
    json_t *lines;
    json_t *places; /* By the line. */
    size_t bytes;   /* Of the lines, and of the stories so far. */
};

static json_t *place_of(struct phrasebook *book, const char *line)
{
    if (!json_object_get(book->places, line)) {
        json_t *text = json_text(line);
        json_object_set_new_nocheck(book->places, line,
                                    json_integer((json_int_t)json_array_size(book->lines)));
        book->bytes += embedded_size(text) + 1;
        json_array_append_new(book->lines, text);
    }
    return json_object_get(book->places, line);
}

static json_t *told(struct phrasebook *book, const struct story *story)
{
    struct printout printout;
    story_print(story, printout_open(&printout));
    json_t *places = json_array();
    for (char *rest = printout_close(&printout); rest;) {
        json_array_append(places, place_of(book, strsep(&rest, "\n")));
    }
    free(printout.text);
    json_t *entry =
        json_pack("{so so}", "verdict", json_text(story->verdict.code), "lines", places);
    book->bytes += embedded_size(entry) + 1;
    return entry;
}

void stories_add(struct sketch *sketch, struct anthology *anthology, const job_list *jobs,
                 json_t *const *entries)
{
    struct phrasebook book = {json_array(), json_object(), embedded_size(sketch->data)};
    size_t count = 0;
    for (size_t i = 0; i < jobs->count && book.bytes < sketch->allowance.bytes; i++) {
        const struct story *story = anthology_story(anthology, jobs->items[i]);
        if (story) {
            json_array_append_new(entries[jobs->items[i]], told(&book, story));
            count++;
        }
    }
    if (count < sketch->results->submitted_count) {
        ARRAY_PUSH(sketch->left_out,
                   string_format("The page explains %zu of the %zu jobs. `flocksim why` explains "
                                 "any other that was submitted.",
                                 count, sketch->results->submitted_count));
    }
    sketch_set(sketch, "lines", book.lines);
    json_decref(book.places);
}
