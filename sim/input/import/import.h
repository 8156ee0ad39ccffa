/* From the dumps and files of a live pool to the text of a scenario. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/word_list.h"

/* Each list holds a flag's values as they were typed. */
struct import_request {
    word_list status;
    word_list config; /* [WHERE:]PATH */
    word_list queue;
    word_list history;
    word_list userprio;
    word_list submit; /* [SCHEDD:]FILE */
    word_list swf;
    const char *realm_attribute; /* May be NULL. */
    bool steady;
    bool anonymize;
};

enum note_kind {
    NOTE_FOUND,
    NOTE_ASSUMED,
    NOTE_IGNORED,
    NOTE_KIND_COUNT,
};

struct import_result {
    struct text scenario;             /* It has been loaded once, so it is known to load. */
    word_list notes[NOTE_KIND_COUNT]; /* Sentences that are safe for a terminal. */
    struct warnings warnings;
};

/* `result` starts zeroed, and needs freeing whatever the outcome. */
bool import_pool(const struct import_request *request, struct import_result *result,
                 struct error *error);
void import_result_free(struct import_result *result);
