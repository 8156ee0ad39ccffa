/* uthash, set to end the program as the rest of our allocation does. Include this, not uthash.h. */
#pragma once

#include "proto/base/memory.h"

#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

/* Empties the table `head` and passes each former entry to `release`. */
#define HASH_DESTROY(head, release)                                                                \
    do {                                                                                           \
        __typeof__(head) entry_ = (head);                                                          \
        HASH_CLEAR(hh, head);                                                                      \
        while (entry_) {                                                                           \
            __typeof__(head) next_ = entry_->hh.next;                                              \
            release(entry_);                                                                       \
            entry_ = next_;                                                                        \
        }                                                                                          \
    } while (0)
