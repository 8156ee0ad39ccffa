/* Every question that loading a scenario asks of the file system. The answers can be kept, and
 * given again in another process or on another machine, where the scenario then loads just as it
 * did here with none of its files present. Ordinarily nothing is kept. */
#pragma once

#include "proto/base/word_list.h"

enum path_kind {
    PATH_ABSENT, /* Or a broken link. */
    PATH_FILE,
    PATH_FOLDER,
    PATH_OTHER,
};

enum path_kind lookup_kind(const char *path);
bool lookup_is_readable(const char *path);
/* Interned; NULL if there is no such path. */
const char *lookup_real_path(const char *path);
/* Appends the names in a folder, sorted, with `.` and `..`. On false, errno says why. */
bool lookup_folder(const char *path, word_list *names);
/* As wildcards_match, whose failure leaves errno at E2BIG. */
void lookup_matches(const char *pattern, word_list *paths);

/* For source_read. On true, the file must not be opened: `text` is the text that was kept for it,
 * or NULL, with errno set, if none was. */
bool lookup_recall_text(const char *path, const char **text);
void lookup_keep_text(const char *path, const char *text);

struct lookup_answer {
    const char *question; /* Interned: a verb, a blank and a path. */
    word_list words;
};

/* From now on each question is put to the file system once, and its answer is kept. */
void lookup_start_keeping(void);
/* Those kept, in the order asked. NULL after the last. */
const struct lookup_answer *lookup_next_answer(const struct lookup_answer *previous);

/* From now on the file system is never asked: only kept and given answers are used. */
void lookup_close(void);
/* Takes the words over. */
void lookup_give_answer(struct lookup_answer answer);
/* The first path that was asked about in vain since lookup_close, or NULL. It was taken to be
 * absent, so whatever was loaded cannot be trusted. */
const char *lookup_unanswered(void);

/* Drops every answer, and goes back to asking the file system. */
void lookup_forget(void);
