/* The command line with which the hub starts a host's process. */
#pragma once

#define HOST_PROCESS_FLAG "--flocksim-host"

enum host_word {
    HOST_WORD_NAME, /* In place of the program's, for `ps` to show. */
    HOST_WORD_FLAG,
    HOST_WORD_HUB_ID,
    HOST_WORD_ENDPOINT,
    HOST_WORD_ROUTING_ID,
    HOST_WORD_COUNT,
};
