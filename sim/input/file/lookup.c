#include "sim/input/file/lookup.h"

#include "proto/base/hash.h"
#include "proto/base/name.h"
#include "sim/input/file/wildcards.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct kept_answer {
    struct lookup_answer answer;
    UT_hash_handle hh;
};

static struct {
    bool keeps;
    bool is_closed;
    struct kept_answer *answers;
    const char *unanswered;
} lookups;

/* Appends the answer to a question. On false there is none, and errno says why. */
typedef bool asker(const char *path, word_list *words);

static const char *const KIND_NAMES[] = {[PATH_ABSENT] = "absent",
                                         [PATH_FILE] = "file",
                                         [PATH_FOLDER] = "folder",
                                         [PATH_OTHER] = "other"};

static struct kept_answer *find(const char *question)
{
    struct kept_answer *kept = NULL;
    HASH_FIND_STR(lookups.answers, question, kept);
    return kept;
}

void lookup_give_answer(struct lookup_answer answer)
{
    if (find(answer.question)) {
        ARRAY_FREE(answer.words);
        return;
    }
    struct kept_answer *kept = memory_allocate(1, sizeof *kept);
    kept->answer = answer;
    HASH_ADD_KEYPTR(hh, lookups.answers, answer.question, strlen(answer.question), kept);
}

static void note_unanswered(const char *path)
{
    lookups.unanswered = lookups.unanswered ? lookups.unanswered : string_intern(path);
    errno = ENOENT;
}

static bool look_up(const char *verb, const char *path, asker *ask, word_list *words)
{
    if (!lookups.keeps) {
        return ask(path, words);
    }
    struct lookup_answer fresh = {.question = string_format("%s %s", verb, path)};
    if (!lookups.is_closed && !find(fresh.question)) {
        if (!ask(path, &fresh.words)) {
            ARRAY_FREE(fresh.words);
            return false;
        }
        lookup_give_answer(fresh);
    }
    const struct kept_answer *kept = find(fresh.question);
    if (!kept) {
        note_unanswered(path);
        return false;
    }
    ARRAY_EACH (word, kept->answer.words) {
        ARRAY_PUSH(*words, *word);
    }
    return true;
}

/* NULL if the answer is empty. */
static const char *look_up_word(const char *verb, const char *path, asker *ask)
{
    word_list words = {0};
    const char *word = look_up(verb, path, ask, &words) && words.count ? words.items[0] : NULL;
    ARRAY_FREE(words);
    return word;
}

static bool ask_kind(const char *path, word_list *words)
{
    struct stat status;
    enum path_kind kind = PATH_OTHER;
    if (stat(path, &status) != 0) {
        kind = PATH_ABSENT;
    } else if (S_ISREG(status.st_mode)) {
        kind = PATH_FILE;
    } else if (S_ISDIR(status.st_mode)) {
        kind = PATH_FOLDER;
    }
    ARRAY_PUSH(*words, KIND_NAMES[kind]);
    return true;
}

enum path_kind lookup_kind(const char *path)
{
    const char *name = look_up_word("kind", path, ask_kind);
    for (enum path_kind kind = 0; name && kind < COUNT_OF(KIND_NAMES); kind++) {
        if (strcmp(name, KIND_NAMES[kind]) == 0) {
            return kind;
        }
    }
    return PATH_ABSENT;
}

static bool ask_is_readable(const char *path, word_list *words)
{
    if (access(path, R_OK) == 0) {
        ARRAY_PUSH(*words, "yes");
    }
    return true;
}

bool lookup_is_readable(const char *path)
{
    return look_up_word("readable", path, ask_is_readable) != NULL;
}

static bool ask_real_path(const char *path, word_list *words)
{
    char *real = realpath(path, NULL);
    if (real) {
        ARRAY_PUSH(*words, string_intern(real));
    }
    free(real);
    return true;
}

const char *lookup_real_path(const char *path)
{
    return look_up_word("resolve", path, ask_real_path);
}

static int compare_entries(const struct dirent **one, const struct dirent **other)
{
    return strcmp((*one)->d_name, (*other)->d_name);
}

static bool ask_folder(const char *path, word_list *words)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, compare_entries);
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(*words, string_intern(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

bool lookup_folder(const char *path, word_list *names)
{
    return look_up("list", path, ask_folder, names);
}

void lookup_matches(const char *pattern, word_list *paths)
{
    look_up("match", pattern, wildcards_match, paths);
}

bool lookup_recall_text(const char *path, const char **text)
{
    const struct kept_answer *kept = lookups.keeps ? find(string_format("read %s", path)) : NULL;
    *text = kept && kept->answer.words.count ? kept->answer.words.items[0] : NULL;
    if (!*text && lookups.is_closed) {
        note_unanswered(path);
    }
    return *text || lookups.is_closed;
}

void lookup_keep_text(const char *path, const char *text)
{
    if (lookups.keeps) {
        struct lookup_answer answer = {.question = string_format("read %s", path)};
        ARRAY_PUSH(answer.words, string_intern(text));
        lookup_give_answer(answer);
    }
}

void lookup_start_keeping(void)
{
    lookups.keeps = true;
}

const struct lookup_answer *lookup_next_answer(const struct lookup_answer *previous)
{
    const struct kept_answer *next =
        previous ? ((const struct kept_answer *)previous)->hh.next : lookups.answers;
    return next ? &next->answer : NULL;
}

void lookup_close(void)
{
    lookups.keeps = true;
    lookups.is_closed = true;
}

const char *lookup_unanswered(void)
{
    return lookups.unanswered;
}

static void free_answer(struct kept_answer *kept)
{
    ARRAY_FREE(kept->answer.words);
    free(kept);
}

void lookup_forget(void)
{
    HASH_DESTROY(lookups.answers, free_answer);
    memset(&lookups, 0, sizeof lookups);
}
