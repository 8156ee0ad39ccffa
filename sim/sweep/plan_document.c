#include "sim/sweep/plan_document.h"

#include "proto/base/random.h"
#include "sim/input/file/lookup.h"
#include "sim/sweep/program.h"

#include <ctype.h>
#include <inttypes.h>

#define FORMAT_KEY "flocksim_sweep"

enum {
    FORMAT = 1
};

/* JSON holds only UTF-8, and a path may be any bytes, so those past ASCII are spelt as in a URL. */
static json_t *encoded(const char *bytes)
{
    if (!bytes) {
        return json_null();
    }
    struct text text = {0};
    for (; *bytes; bytes++) {
        if (*bytes == '%' || !isascii(*bytes)) {
            text_format(&text, "%%%02X", (unsigned char)*bytes);
        } else {
            text_append_character(&text, *bytes);
        }
    }
    json_t *string = json_string(text_string(&text));
    text_free(&text);
    return string;
}

/* Interned; NULL if it is not a string. */
static const char *decoded(const json_t *string)
{
    const char *at = json_string_value(string);
    if (!at) {
        return NULL;
    }
    struct text text = {0};
    for (; *at; at++) {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            text_append_character(&text, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
            at += 2;
        } else {
            text_append_character(&text, *at);
        }
    }
    const char *bytes = string_intern(text_string(&text));
    text_free(&text);
    return bytes;
}

static json_t *encoded_list(const word_list *words)
{
    json_t *list = json_array();
    ARRAY_EACH (word, *words) {
        json_array_append_new(list, encoded(*word));
    }
    return list;
}

static word_list decoded_list(const json_t *list)
{
    word_list words = {0};
    for (size_t i = 0; json_is_string(json_array_get(list, i)); i++) {
        ARRAY_PUSH(words, decoded(json_array_get(list, i)));
    }
    return words;
}

static json_t *files_json(void)
{
    json_t *files = json_array();
    for (const struct lookup_answer *answer = NULL; (answer = lookup_next_answer(answer));) {
        json_array_append_new(files, json_pack("{so so}", "question", encoded(answer->question),
                                               "answer", encoded_list(&answer->words)));
    }
    return files;
}

static bool read_files(json_t *files)
{
    size_t index = 0;
    json_t *entry = NULL;
    lookup_close();
    json_array_foreach (files, index, entry) {
        const char *question = decoded(json_object_get(entry, "question"));
        if (!question) {
            return false;
        }
        lookup_give_answer(
            (struct lookup_answer){question, decoded_list(json_object_get(entry, "answer"))});
    }
    return json_is_array(files);
}

static json_t *flags_json(const struct plan *plan)
{
    const struct scenario_overrides *overrides = &plan->overrides;
    return json_pack("{sI sI so so so so so so}", "seed", (json_int_t)plan->first_seed, "seeds",
                     (json_int_t)plan->seed_count, "until", encoded(overrides->until), "set",
                     encoded_list(&overrides->knobs), "set-job", encoded_list(&overrides->commands),
                     "event", encoded_list(&overrides->events), "vary",
                     encoded_list(&plan->varied_knobs), "vary-job",
                     encoded_list(&plan->varied_commands));
}

static bool read_flags(struct plan *plan, json_t *flags)
{
    plan->first_seed = (uint64_t)json_integer_value(json_object_get(flags, "seed"));
    plan->seed_count = (size_t)json_integer_value(json_object_get(flags, "seeds"));
    plan->overrides.until = decoded(json_object_get(flags, "until"));
    plan->overrides.knobs = decoded_list(json_object_get(flags, "set"));
    plan->overrides.commands = decoded_list(json_object_get(flags, "set-job"));
    plan->overrides.events = decoded_list(json_object_get(flags, "event"));
    plan->varied_knobs = decoded_list(json_object_get(flags, "vary"));
    plan->varied_commands = decoded_list(json_object_get(flags, "vary-job"));
    struct error ignored;
    return plan->seed_count > 0 && plan_lay_out(plan, &ignored);
}

static bool read_scenario(struct plan *plan, json_t *scenario)
{
    plan->source = (struct source){
        .text = decoded(json_object_get(scenario, "text")),
        .start = {.file = decoded(json_object_get(scenario, "name")), .line = 1, .column = 1},
        .folder = decoded(json_object_get(scenario, "folder")),
    };
    return plan->source.text && plan->source.start.file;
}

/* NULL on failure. */
static json_t *program_json(const char *version, struct error *error)
{
    const char *checksum = program_checksum(error);
    return checksum ? json_pack("{ss ss}", "version", version, "checksum", checksum) : NULL;
}

static const char *fingerprint_of(const json_t *document)
{
    char *text = json_dumps(document, JSON_COMPACT | JSON_SORT_KEYS);
    if (!text) {
        memory_exhausted();
    }
    const char *fingerprint = string_format("%016" PRIx64, random_derive(0, text, 0));
    free(text);
    return fingerprint;
}

bool plan_write_document(struct plan *plan, const char *version, struct error *error)
{
    json_t *program = program_json(version, error);
    if (!program) {
        return false;
    }
    const struct source *source = &plan->source;
    plan->document =
        json_pack("{si so so s{so so so} so}", FORMAT_KEY, FORMAT, "program", program, "flags",
                  flags_json(plan), "scenario", "name", encoded(source->start.file), "folder",
                  encoded(source->folder), "text", encoded(source->text), "files", files_json());
    plan->fingerprint = fingerprint_of(plan->document);
    return true;
}

bool is_plan_document(json_t *document)
{
    return json_integer_value(json_object_get(document, FORMAT_KEY)) == FORMAT;
}

bool plan_read_document(struct plan *plan, json_t *document)
{
    plan->document = document;
    if (!is_plan_document(document)) {
        return false;
    }
    plan->fingerprint = fingerprint_of(document);
    return read_flags(plan, json_object_get(document, "flags")) &&
           read_scenario(plan, json_object_get(document, "scenario")) &&
           read_files(json_object_get(document, "files"));
}

static bool differ_in(json_t *one, json_t *other, const char *key)
{
    return !json_equal(json_object_get(one, key), json_object_get(other, key));
}

bool plan_has_same_scenario(json_t *document, json_t *other)
{
    return !differ_in(json_object_get(document, "scenario"), json_object_get(other, "scenario"),
                      "text");
}

const char *plan_difference(json_t *document, json_t *other, bool heeds_program)
{
    if (!plan_has_same_scenario(document, other)) {
        return "another scenario, or this one before it was edited";
    }
    if (differ_in(document, other, "scenario")) {
        return "the scenario named by another path";
    }
    if (differ_in(document, other, "flags")) {
        return "other flags";
    }
    if (differ_in(document, other, "files")) {
        return "other contents in the files that the scenario reads";
    }
    return heeds_program && differ_in(document, other, "program") ? "another build of flocksim"
                                                                  : NULL;
}

bool plan_check_program(const struct plan *plan, const char *version, struct error *error)
{
    json_t *program = program_json(version, error);
    bool is_same = json_equal(program, json_object_get(plan->document, "program"));
    if (program && !is_same) {
        error_set(error, NOWHERE, "another build of flocksim began this sweep");
        error_set_remedy(error, "Finish it with that one, or start afresh in another folder.");
    }
    json_decref(program);
    return is_same;
}
