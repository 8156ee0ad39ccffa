#include "proto/base/word_list.h"

#include "proto/base/name.h"

#include <strings.h>

static const char SEPARATORS[] = ", \t\r\n";

void word_list_split(word_list *list, const char *text)
{
    while (text && *(text += strspn(text, SEPARATORS))) {
        size_t length = strcspn(text, SEPARATORS);
        ARRAY_PUSH(*list, name_intern_bytes(text, length)->text);
        text += length;
    }
}

bool word_list_contains(const word_list *list, const char *word)
{
    ARRAY_EACH (listed, *list) {
        if (strcasecmp(*listed, word) == 0) {
            return true;
        }
    }
    return false;
}

int compare_words(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

int compare_words_ignoring_case(const void *one, const void *other)
{
    return strcasecmp(*(const char *const *)one, *(const char *const *)other);
}
