#include "sim/processes/own_words.h"

#include "proto/base/name.h"

#include <errno.h>
#include <stdio.h>

/* The loader hides its own words from main(), but the kernel still has them. */
static void read_words_to_program(word_list *words)
{
    FILE *stream = fopen("/proc/self/cmdline", "re");
    char *word = NULL;
    size_t capacity = 0;
    bool is_found = false;
    while (stream && !is_found && getdelim(&word, &capacity, '\0', stream) > 0) {
        ARRAY_PUSH(*words, string_intern(word));
        is_found = strcmp(word, program_invocation_name) == 0;
    }
    words->count = is_found ? words->count : 0;
    free(word);
    if (stream) {
        fclose(stream);
    }
}

void own_words(const char *const *words, word_list *all)
{
    read_words_to_program(all);
    if (all->count <= 1) {
        all->count = 0;
        ARRAY_PUSH(*all, words[0]);
    }
    for (words++; *words; words++) {
        ARRAY_PUSH(*all, *words);
    }
    ARRAY_PUSH(*all, NULL);
}
