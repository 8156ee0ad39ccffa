/* `queue ... matching`: the names of the files that its patterns fit. */
#include "proto/base/hash.h"
#include "sim/input/file/lookup.h"
#include "sim/input/file/wildcards.h"
#include "sim/input/submit/queue.h"
#include "sim/input/submit/values.h"

#include <errno.h>
#include <strings.h>

struct matched_file {
    UT_hash_handle hh;
};

static enum match_kind default_match(struct draft *draft)
{
    const char *folders =
        draft_command(draft, "SubmitMatchDirectories", "submit_match_directories").text;
    if (!folders || strcasecmp(folders, "yes") == 0 || strcasecmp(folders, "true") == 0) {
        return MATCH_ANY;
    }
    return strcasecmp(folders, "only") == 0 ? MATCH_FOLDERS : MATCH_FILES;
}

/* Returns how much of each name that is found is the description's folder. */
static size_t find_files(struct queue *queue, struct draft *draft, const char *pattern,
                         word_list *found)
{
    const char *folder = draft->request->description->folder;
    struct text path = {0};
    bool relative = folder && pattern[0] != '/';
    for (const char *letter = folder; relative && *letter; letter++) {
        text_append(&path, strchr("\\*?[", *letter) ? "\\" : "");
        text_append_character(&path, *letter);
    }
    text_format(&path, "%s%s", relative ? "/" : "", pattern);
    errno = 0;
    lookup_matches(text_string(&path), found);
    if (errno == E2BIG) {
        draft_fail(draft, queue->statement, "Use fewer wildcards, or list the items in a file.",
                   "`%s` leads through more than %d folders", pattern, MOST_FOLDERS_LISTED);
    }
    text_free(&path);
    return relative ? strlen(folder) + 1 : 0;
}

/* Returns whether anything matches. `seen` is NULL if a name may be used twice. */
static bool add_matches(struct queue *queue, struct draft *draft, struct item pattern,
                        struct matched_file **seen)
{
    word_list found = {0};
    size_t skipped = find_files(queue, draft, pattern.text, &found);
    bool matched = false;
    for (size_t i = 0; i < found.count; i++) {
        const char *name = found.items[i] + skipped;
        if (queue->match == (has_suffix(name, "/") ? MATCH_FILES : MATCH_FOLDERS)) {
            continue;
        }
        matched = true;
        struct matched_file *file = NULL;
        if (seen) {
            HASH_FIND_STR(*seen, name, file);
        }
        if (!file) {
            queue_add_item(queue, draft, name, pattern.where);
        }
        if (!file && seen) {
            file = arena_allocate(&queue->arena, 1, sizeof *file);
            HASH_ADD_KEYPTR(hh, *seen, name, strlen(name), file);
        }
    }
    ARRAY_FREE(found);
    return matched;
}

void queue_match_files(struct queue *queue, struct draft *draft)
{
    queue->match = queue->match ? queue->match : default_match(draft);
    bool repeats = draft_boolean(
        draft,
        draft_command(draft, "SubmitAllowDuplicateMatches", "submit_allow_duplicate_matches"),
        false);
    bool strict = draft_boolean(
        draft, draft_command(draft, "SubmitFailEmptyMatches", "submit_fail_empty_matches"), false);
    struct queue patterns = {0};
    patterns.items = queue->items;
    memset(&queue->items, 0, sizeof queue->items);
    struct matched_file *seen = NULL;
    ARRAY_EACH (pattern, patterns.items) {
        bool matched = add_matches(queue, draft, *pattern, repeats ? NULL : &seen);
        if (draft->failed) {
            break;
        }
        if (matched) {
            continue;
        }
        draft_warn(draft, queue->statement, "nothing matches `%s`", pattern->text);
        if (strict) {
            draft_fail(draft, queue->statement, NULL, "nothing matches `%s`", pattern->text);
        }
    }
    HASH_CLEAR(hh, seen);
    queue_free(&patterns);
}
