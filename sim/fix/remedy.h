/* Drawing up remedies. For this folder only. */
#pragma once

#include "sim/fix/fix.h"

/* Each adds the remedies that could bear on its concern in this scenario. */
void offer_corrections(struct repair *repair);
void offer_negotiation(struct repair *repair);
void offer_fresh_claims(struct repair *repair);
void offer_leftovers(struct repair *repair);
void offer_joining(struct repair *repair);
void offer_holding_out(struct repair *repair);
void offer_waking_last(struct repair *repair);
void offer_draining(struct repair *repair);
void offer_sharing(struct repair *repair);
void offer_resilience(struct repair *repair);
void offer_protection(struct repair *repair);

/* Takes the remedy over. One with no lines, or with those of an earlier one, is dropped. */
void remedy_offer(struct repair *repair, struct remedy *remedy);
void remedy_free(struct remedy *remedy);

/* Gives the line to a host or a batch, which must come in rising order. */
void remedy_add(struct remedy *remedy, enum edit_kind kind, size_t target, const char *line);

/* A daemon on a host, as it reads its configuration at time 0. */
struct reader {
    const struct scenario *scenario;
    size_t host;
    enum daemon daemon;
    const struct ad *settings;
};

/* Starts with `host` at 0, and moves on from there to the next host that runs the daemon. */
bool reader_find(struct reader *reader);
#define EACH_READER(each, repair, which)                                                           \
    for (struct reader each = {(repair)->scenario, 0, which, NULL}; reader_find(&(each));          \
         (each).host++)

/* Whether the site has set the knob itself. */
bool reader_sets(const struct reader *reader, const char *knob);
/* Expanded, and interned; empty if it has no value. */
const char *reader_value(const struct reader *reader, const char *knob);
/* `$(KNOB)`, in brackets if its value binds more loosely than `sign`; NULL if it has no value. */
const char *reader_operand(const struct reader *reader, const char *knob, const char *sign);

void remedy_set(struct remedy *remedy, const struct reader *reader, const char *knob,
                const char *value);
/* `KNOB = $(KNOB) sign operand`, where the sign is one of +, - and &&. */
void remedy_extend(struct remedy *remedy, const struct reader *reader, const char *knob,
                   const char *sign, const char *operand);
/* Adds a condition to the requirements that the batch has. */
void remedy_require(struct remedy *remedy, const struct repair *repair, size_t batch,
                    const char *condition);

/* Keeps the list in rising order, with no repeats. */
void index_list_add(index_list *list, size_t index);
bool index_list_has(const index_list *list, size_t index);
/* The unchanged scenario under its own seed, with any corrections. */
const struct results *standard_results(const struct repair *repair);
/* The batch's first job that was queued; NULL if there is none. */
const struct job_result *first_job(const struct results *results, size_t batch);
bool has_start_via(const struct repair *repair, Wire__JobPlaced__Via via);
/* As a ClassAd string. Interned. */
const char *quoted(const char *text);
