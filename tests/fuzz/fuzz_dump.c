/* What `import` reads: ads as -long, -json, -jsonl or -xml, a Standard Workload Format trace, and
 * configuration or a submit file. Each input is imported as what it looks like, beside a sound
 * pool. It is also read as the one ad of `eval --my`. */
#include "proto/base/name.h"
#include "sim/input/file/ad_file.h"
#include "sim/input/import/dump.h"
#include "sim/input/import/import.h"
#include "sim/input/import/swf.h"
#include "tests/fuzz/harness.h"

#include <math.h>

/* What the input's ads look like. */
struct looks {
    bool of_jobs;
    bool of_history;
    bool of_accounts;
    bool of_a_pool;
};

/* Values are parsed only when they are asked for. */
static void visit_ad(void *context, struct dump_ad *ad)
{
    struct looks *looks = context;
    looks->of_jobs |= dump_find(ad, NAME("ClusterId")) != NULL;
    looks->of_history |= dump_find(ad, NAME("CompletionDate")) != NULL;
    looks->of_accounts |= dump_find(ad, NAME("Priority")) || dump_find(ad, NAME("Priority1"));
    looks->of_a_pool |= dump_find(ad, NAME("Machine")) != NULL;
    struct text text = {0};
    ARRAY_EACH (field, ad->fields) {
        if (dump_find(ad, field->name) != field) {
            fuzz_fail("%s is in the ad twice", field->name->text);
        }
        dump_unparse(ad, field, &text);
        dump_string(ad, field->name);
        dump_is_true(ad, field->name);
        if (!isfinite(dump_number(ad, field->name, 0))) {
            fuzz_fail("%s is not a finite number", field->name->text);
        }
    }
    text_free(&text);
}

static void visit_job(void *context, const struct swf_job *job)
{
    (void)context;
    if (!isfinite(job->submitted_seconds + job->runtime_seconds + job->processors +
                  job->memory_kib)) {
        fuzz_fail("a job of the trace has a number that is not finite");
    }
}

static word_list *flag_for(struct import_request *request, struct looks looks, const char *text)
{
    if (looks.of_jobs) {
        return looks.of_history ? &request->history : &request->queue;
    }
    if (looks.of_a_pool || looks.of_accounts) {
        return looks.of_a_pool ? &request->status : &request->userprio;
    }
    return strstr(text, "\nqueue") ? &request->submit : &request->config;
}

static void try_importing(const struct import_request *request)
{
    struct import_result result = {0};
    struct error error = {0};
    if (!import_pool(request, &result, &error)) {
        fuzz_check_refusal(&error);
    }
    import_result_free(&result);
}

static void try_as_one_ad(const char *text, const char *path)
{
    struct error error = {0};
    struct warnings warnings = {0};
    const struct ad *ad =
        ad_file_parse(&(struct source){text, {path, 1, 1}, "."}, &warnings, &error);
    if (!ad) {
        fuzz_check_refusal(&error);
    }
    ad_release(ad);
    warnings_free(&warnings);
}

void fuzz_one(const char *text, const char *path)
{
    try_as_one_ad(text, path);
    struct stream stream;
    struct error error = {0};
    struct warnings warnings = {0};
    struct looks looks = {0};
    if (!stream_open(&stream, path, &error) || !dump_read(&stream, visit_ad, &looks, &warnings)) {
        fuzz_check_refusal(&error);
    }
    stream_close(&stream);
    warnings_free(&warnings);

    stream_open_memory(&stream, path, text, strlen(text), &error);
    bool is_trace = swf_read(&stream, visit_job, NULL);
    if (!is_trace) {
        fuzz_check_refusal(&error);
    }
    stream_close(&stream);

    /* The input's length chooses the switches, so that mutation tries them all. */
    const char *pool =
        string_format("%.*s/dumps/status.long", (int)(strrchr(path, '/') - path), path);
    struct import_request request = {.status = {&pool, 1, 1},
                                     .anonymize = strlen(text) & 1,
                                     .steady =
                                         looks.of_jobs && !looks.of_history && strlen(text) & 2};
    *(is_trace ? &request.swf : flag_for(&request, looks, text)) = (word_list){&path, 1, 1};
    try_importing(&request);
}
