/* One run's data. The diagnosis comes first, since it shows which jobs and moments matter. One more
 * play then tells those jobs' stories and records what the map needs. */
#include "sim/page/parts.h"

#include "sim/diagnosis/caveats.h"
#include "sim/diagnosis/telling.h"
#include "sim/page/printout.h"
#include "sim/report/phrases.h"
#include "sim/report/summary.h"

#include <inttypes.h>

enum {
    MOST_WARNINGS = 40,
    MOST_REALMS_WITH_LINKS = 6, /* The map has no room for the links between more. */
};

char *embedded_text(const json_t *value)
{
    char *plain = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_TIDY_REALS);
    if (!plain) {
        memory_exhausted();
    }
    /* Without a `<`, nothing can end the element or open a comment in it. */
    struct text text = {0};
    for (const char *rest = plain; *rest;) {
        size_t length = strcspn(rest, "<");
        text_append_bytes(&text, rest, length);
        text_append(&text, rest[length] ? "\\u003c" : "");
        rest += length + (rest[length] != '\0');
    }
    free(plain);
    return text_take(&text);
}

size_t embedded_size(const json_t *value)
{
    char *text = embedded_text(value);
    size_t size = strlen(text);
    free(text);
    return size;
}

void sketch_set(struct sketch *sketch, const char *key, json_t *part)
{
    json_object_set_new(sketch->data, key, part);
}

static json_t *words_json(const char *const *words, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_text(words[i]));
    }
    return list;
}

static void add_flags(word_list *words, const char *flag, const char *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(*words, flag);
        ARRAY_PUSH(*words, values[i]);
    }
}

/* The words that make another command play this run. */
static json_t *flags_json(const struct scenario_overrides *overrides)
{
    word_list words = {0};
    add_flags(&words, "--seed", &overrides->seed, overrides->seed != NULL);
    add_flags(&words, "--until", &overrides->until, overrides->until != NULL);
    add_flags(&words, "--set", overrides->knobs.items, overrides->knobs.count);
    add_flags(&words, "--set-job", overrides->commands.items, overrides->commands.count);
    add_flags(&words, "--event", overrides->events.items, overrides->events.count);
    json_t *list = words_json(words.items, words.count);
    ARRAY_FREE(words);
    return list;
}

static json_t *links_json(const struct scenario *scenario)
{
    json_t *links = json_array();
    size_t count = scenario->realms.count;
    for (size_t one = 0; count <= MOST_REALMS_WITH_LINKS && one < count; one++) {
        for (size_t other = one + 1; other < count; other++) {
            json_array_append_new(
                links, json_pack("[IIo]", (json_int_t)one, (json_int_t)other,
                                 json_time(scenario->latencies_us[one * count + other])));
        }
    }
    return links;
}

static json_t *warnings_json(struct sketch *sketch)
{
    json_t *list = json_array();
    size_t count = sketch->scenario->warnings.list.count;
    for (size_t i = 0; i < count && i < MOST_WARNINGS; i++) {
        struct text text = {0};
        error_format(&sketch->scenario->warnings.list.items[i], "warning", &text);
        json_array_append_new(list, json_text(text_string(&text)));
        text_free(&text);
    }
    if (count > MOST_WARNINGS) {
        ARRAY_PUSH(sketch->left_out, string_format("`flocksim run` prints %s more.",
                                                   counted(count - MOST_WARNINGS, "warning")));
    }
    return list;
}

static void add_diagnosis(struct sketch *sketch, const struct diagnosis *diagnosis)
{
    json_t *document = diagnosis_json(diagnosis);
    json_t *notes = json_object_get(document, "notes");
    size_t count = json_array_size(notes);
    while (json_array_size(notes) > MOST_NOTES) {
        json_array_remove(notes, json_array_size(notes) - 1);
    }
    if (count > MOST_NOTES) {
        ARRAY_PUSH(sketch->left_out, string_format("`flocksim why --json` lists %s more.",
                                                   counted(count - MOST_NOTES, "note")));
    }
    sketch_set(sketch, "diagnosis", document);

    struct printout caveats;
    caveats_print(&diagnosis->inquiry, printout_open(&caveats));
    sketch_set(sketch, "caveats", json_text(printout_close(&caveats)));
    free(caveats.text);
}

static void add_facts(struct sketch *sketch, const struct scenario_overrides *overrides)
{
    const struct scenario *scenario = sketch->scenario;
    bool has_title = scenario->title && scenario->title[0];
    sketch_set(sketch, "title", json_text(has_title ? scenario->title : scenario->name));
    sketch_set(sketch, "scenario", json_text(scenario->name));
    sketch_set(sketch, "flags", flags_json(overrides));
    sketch_set(sketch, "seed", json_text(string_format("%" PRIu64, scenario->seed)));
    sketch_set(sketch, "end", json_time(sketch->results->end_us));
    sketch_set(sketch, "realms", words_json(scenario->realms.items, scenario->realms.count));
    sketch_set(sketch, "links", links_json(scenario));
    sketch_set(sketch, "warnings", warnings_json(sketch));

    struct printout summary;
    print_summary(sketch->results, printout_open(&summary));
    sketch_set(sketch, "summary", json_text(printout_close(&summary)));
    free(summary.text);
}

struct watches {
    const struct anthology *anthology;
    struct traffic *traffic;
    struct states *states;
    struct queues *queues;
};

static void observe(void *context, const struct observation *observation)
{
    struct watches *watches = context;
    const struct results *so_far = watches->anthology->inquiry.trial.results;
    states_observe(watches->states, observation);
    queues_observe(watches->queues, so_far, observation);
    traffic_observe(watches->traffic, so_far, observation);
}

static bool add_replay(struct sketch *sketch, struct page_run run, const job_list *explained,
                       struct error *error)
{
    struct scenario *scenario = scenario_load_source(&run.scenario->source, run.overrides, error);
    if (!scenario) {
        return false;
    }
    struct anthology anthology = {0};
    struct watches watches = {&anthology, traffic_create(sketch), states_create(sketch),
                              queues_create(sketch)};
    bool played = anthology_play(&anthology, scenario, explained,
                                 (struct observer){observe, &watches}, error);
    traffic_finish(watches.traffic);
    states_finish(watches.states);
    queues_finish(watches.queues);
    if (played) {
        sketch_set(sketch, "moments", moments_json(sketch));
        json_t **entries = runs_add(sketch, explained);
        stories_add(sketch, &anthology, explained, entries);
        free(entries);
    }
    anthology_free(&anthology);
    return played;
}

json_t *sketch_run(struct page_run run, struct allowance allowance, struct error *error)
{
    struct diagnosis diagnosis = {0};
    struct sketch sketch = {.allowance = allowance, .data = json_object()};
    bool done = diagnose_source(&diagnosis, &run.scenario->source, run.overrides, error) &&
                diagnosis_uncover(&diagnosis, run.overrides, error);
    if (done) {
        sketch.scenario = diagnosis.trial.scenario;
        sketch.results = diagnosis.trial.results;
        add_facts(&sketch, run.overrides);
        add_diagnosis(&sketch, &diagnosis);
        nodes_lay_out(&sketch, &diagnosis.inquiry.machines);
        moments_find(&sketch, &diagnosis.inquiry);
        job_list explained = stories_choose(&sketch, &diagnosis);
        done = add_replay(&sketch, run, &explained, error);
        ARRAY_FREE(explained);
        sketch_set(&sketch, "leftOut", words_json(sketch.left_out.items, sketch.left_out.count));
    }
    nodes_free(&sketch.nodes);
    ARRAY_FREE(sketch.moments);
    ARRAY_FREE(sketch.left_out);
    diagnosis_free(&diagnosis);
    if (!done) {
        json_decref(sketch.data);
    }
    return done ? sketch.data : NULL;
}
