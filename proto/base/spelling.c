#include "proto/base/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_WORD = 80
};

static bool same_letter(char one, char other)
{
    return tolower((unsigned char)one) == tolower((unsigned char)other);
}

static size_t smaller(size_t one, size_t other)
{
    return one < other ? one : other;
}

/* Counts letters added, dropped, changed, or swapped with a neighbour. */
static size_t edit_distance(const char *one, size_t one_length, const char *other,
                            size_t other_length)
{
    unsigned char costs[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= one_length; i++) {
        for (size_t j = 0; j <= other_length; j++) {
            size_t cost = i + j;
            if (i && j) {
                cost = smaller(costs[i - 1][j], costs[i][j - 1]) + 1;
                cost = smaller(cost, costs[i - 1][j - 1] + !same_letter(one[i - 1], other[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(one[i - 1], other[j - 2]) &&
                same_letter(one[i - 2], other[j - 1])) {
                cost = smaller(cost, costs[i - 2][j - 2] + 1);
            }
            costs[i][j] = (unsigned char)cost;
        }
    }
    return costs[one_length][other_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t known_length = strlen(known);
    size_t allowed = smaller(1 + typed_length / 5, 3);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD ||
        typed_length > known_length + allowed || known_length > typed_length + allowed) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
