/* What `import` reads: ads as -long, -json, -jsonl or -xml, and a Standard Workload Format trace.
 * Each input goes to both readers, and what one of them accepts is imported. */
#include "proto/base/name.h"
#include "sim/input/import/dump.h"
#include "sim/input/import/import.h"
#include "sim/input/import/swf.h"
#include "tests/fuzz/harness.h"

#include <math.h>

/* Values are parsed only when they are asked for. */
static void visit_ad(void *context, struct dump_ad *ad)
{
    (void)context;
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

/* The input's length chooses the flags, so that mutation tries them all. */
static void try_importing(const char *path, size_t length, bool is_trace)
{
    const char *machines = string_format("%.*s/ads.long", (int)(strrchr(path, '/') - path), path);
    word_list input = {&path, 1, 1};
    struct import_request request = {
        .status = input, .anonymize = length & 1, .steady = (length & 6) == 6};
    if (is_trace) {
        request.status = (word_list){&machines, 1, 1};
        request.swf = input;
    } else if (length & 2) {
        request.queue = input;
    } else if (length & 4) {
        request.history = input;
    }
    request.userprio = !is_trace && length & 8 ? input : (word_list){0};
    struct import_result result = {0};
    struct error error = {0};
    if (!import_pool(&request, &result, &error)) {
        fuzz_check_refusal(&error);
    }
    import_result_free(&result);
}

void fuzz_one(const char *text, const char *path)
{
    struct stream stream;
    struct error error = {0};
    struct warnings warnings = {0};
    bool is_dump = stream_open(&stream, path, &error) && dump_read(&stream, visit_ad, NULL, &warnings);
    if (!is_dump) {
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
    if (is_dump || is_trace) {
        try_importing(path, strlen(text), is_trace);
    }
}
