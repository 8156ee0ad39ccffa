/* A daemon's dealings with one pool's collectors. An update goes to all of them. A query goes to
 * one, and on failure to the next; answers are never merged. */
#pragma once

#include "nodes/node/ad_table.h"
#include "nodes/node/adverts.h"
#include "nodes/node/node.h"

/* What one collector last said. */
struct collector_view {
    const char *address;
    struct ad_table tables[AD_KIND_COUNT];
    uint64_t versions[AD_KIND_COUNT];
    bool tried;          /* For the query in progress. */
    vtime_us failure_us; /* How long its failures have lately taken; 0 after an answer. */
    vtime_us avoided_until_us;
};

struct table_request {
    bool wanted;
    const char *constraint; /* Interned; may be NULL. */
};

/* Starts zeroed. */
struct collectors {
    ARRAY(struct collector_view) views;
    bool ask_in_order;
    uint64_t query_id; /* 0 unless a query is in progress. */
    size_t asked;
    vtime_us asked_us;
    struct table_request requests[AD_KIND_COUNT];
};

/* Drops any query in progress. `first_choice`, if listed, goes to the front; it may be NULL. */
void collectors_configure(struct collectors *collectors, struct node *node, const char *addresses,
                          const char *first_choice);
void collectors_free(struct collectors *collectors);

/* Sends nothing if there are no adverts. A flocked update comes back if it cannot be delivered. */
void collectors_update(const struct collectors *collectors, struct node *node, Wire__Update update,
                       const struct adverts *adverts);

/* Asks for the tables in `requests`. False if there is no collector to ask. */
bool collectors_query(struct collectors *collectors, struct node *node);

enum query_progress {
    QUERY_UNRELATED, /* The mail is not about the query in progress. */
    QUERY_GOES_ON,
    QUERY_FAILED,
    QUERY_ANSWERED, /* By views.items[asked]. */
};

/* Takes an Answer, or a Query that came back undelivered or overdue. */
enum query_progress collectors_receive(struct collectors *collectors, struct node *node,
                                       const struct node_input *input);
/* The table as the last answer has it. Lent until the next. */
const struct ad_table *collectors_answer(const struct collectors *collectors, Wire__AdKind kind);
