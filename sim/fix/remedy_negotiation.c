/* Remedies that let Rank decide within one pool. */
#include "sim/fix/remedy.h"

#include "nodes/knob/knob.h"
#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "proto/classad/parts.h"

static const char PRE_JOB_RANK[] = "NEGOTIATOR_PRE_JOB_RANK";
static const char POST_JOB_RANK[] = "NEGOTIATOR_POST_JOB_RANK";
static const char LEFTOVERS[] = "CLAIM_PARTITIONABLE_LEFTOVERS";

/* What the terms of a first sort key speak of. */
static const char SIZES[] = "Cpus Memory Disk GPUs TotalCpus TotalMemory TotalDisk TotalSlotCpus "
                            "TotalSlotMemory SlotWeight";
static const char FREE_AMOUNTS[] = "Cpus Memory Disk GPUs";
static const char SAFEGUARDS[] = "Rank RemoteOwner RemoteUser State Activity Offline";

static bool refers_to(const struct expression *term, const char *attributes)
{
    word_list names = {0};
    word_list_split(&names, attributes);
    size_t count = 0;
    const struct reference *references = expression_references(term, &count);
    bool refers = false;
    for (size_t i = 0; i < count; i++) {
        refers = refers || word_list_contains(&names, references[i].name->text);
    }
    ARRAY_FREE(names);
    return refers;
}

static void append_addend(struct text *sum, const struct part *addend)
{
    if (sum->length) {
        text_append(sum, addend->sign < 0 ? " - " : " + ");
    } else if (addend->sign < 0) {
        text_append(sum, "-");
    }
    text_append(sum, "(");
    expression_unparse(addend->expression, sum);
    text_append(sum, ")");
}

/* The terms that keep jobs off busy and sleeping slots stay in front. HTCondor's own best fit is
 * dropped; whatever the site wrote still breaks ties, after Rank. */
static void demote_terms(struct remedy *remedy, const struct reader *negotiator, bool only_sizes)
{
    part_list addends = {0};
    const char *value = reader_value(negotiator, PRE_JOB_RANK);
    expression_addends(*value ? knob_expression(value) : NULL, &addends);
    struct text kept = {0};
    struct text demoted = {0};
    ARRAY_EACH (addend, addends) {
        bool stays = refers_to(addend->expression, SAFEGUARDS) ||
                     (only_sizes && !refers_to(addend->expression, SIZES));
        append_addend(stays ? &kept : &demoted, addend);
    }
    if (demoted.length) {
        remedy_set(remedy, negotiator, PRE_JOB_RANK, kept.length ? kept.bytes : "0");
    }
    if (demoted.length && reader_sets(negotiator, PRE_JOB_RANK)) {
        bool is_negative = demoted.bytes[0] == '-';
        remedy_extend(remedy, negotiator, POST_JOB_RANK, is_negative ? "-" : "+",
                      demoted.bytes + is_negative);
    }
    text_free(&kept);
    text_free(&demoted);
    part_list_free(&addends);
}

static void offer_sort_keys(struct repair *repair)
{
    struct remedy sizes = {
        .title = "let Rank come before best fit",
        .rivalry = PRE_JOB_RANK,
        .price = "Best fit no longer keeps big machines for big jobs, which may wait longer."};
    struct remedy all = {
        .title = "let Rank come before the site's own preferences",
        .rivalry = PRE_JOB_RANK,
        .price = "The site's preferences now decide only among machines of equal Rank."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        demote_terms(&sizes, &negotiator, true);
        demote_terms(&all, &negotiator, false);
    }
    remedy_offer(repair, &sizes);
    remedy_offer(repair, &all);
}

static void offer_depth_first(struct repair *repair)
{
    struct remedy remedy = {
        .title = "fill the best machines first",
        .price = "Jobs are packed onto fewer machines, and share their disks and networks."};
    EACH_READER (negotiator, repair, DAEMON_NEGOTIATOR) {
        if (!setting_boolean(negotiator.settings, "NEGOTIATOR_DEPTH_FIRST")) {
            remedy_set(&remedy, &negotiator, "NEGOTIATOR_DEPTH_FIRST", "true");
        }
    }
    remedy_offer(repair, &remedy);
}

/* Without leftovers a machine gains one job a cycle, however much the jobs want it. */
void offer_leftovers(struct repair *repair)
{
    struct remedy remedy = {
        .title = "let a machine fill within one cycle",
        .rivalry = LEFTOVERS,
        .price = "Leftovers bypass the negotiator, so one user can take more than a fair share."};
    for (size_t host = 0; host < repair->scenario->hosts.count; host++) {
        const struct ad *const *settings = repair->scenario->hosts.items[host].setup.settings;
        if ((settings[DAEMON_SCHEDD] && !setting_boolean(settings[DAEMON_SCHEDD], LEFTOVERS)) ||
            (settings[DAEMON_STARTD] && !setting_boolean(settings[DAEMON_STARTD], LEFTOVERS))) {
            remedy_add(&remedy, EDIT_CONFIG, host, string_format("%s = true", LEFTOVERS));
        }
    }
    remedy_offer(repair, &remedy);
}

/* A Rank such as Memory falls with each job that a machine takes, so it wants the jobs spread. */
static void offer_spreading(struct repair *repair)
{
    index_list schedds = {0};
    ARRAY_EACH (batch, repair->concerned[CONCERN_PLACEMENT]) {
        const struct job_result *job = first_job(standard_results(repair), *batch);
        if (job && job_ranks_machines(job->ad) &&
            refers_to(ad_find(job->ad, NAME("Rank"))->expression, FREE_AMOUNTS)) {
            index_list_add(&schedds, job->schedd);
        }
    }
    struct remedy remedy = {
        .title = "negotiate each job whose Rank reads what is free",
        .rivalry = LEFTOVERS,
        .price = "From those submit hosts, a machine gains only one job in each cycle."};
    EACH_READER (schedd, repair, DAEMON_SCHEDD) {
        if (index_list_has(&schedds, schedd.host) && setting_boolean(schedd.settings, LEFTOVERS)) {
            remedy_set(&remedy, &schedd, LEFTOVERS, "false");
        }
    }
    remedy_offer(repair, &remedy);
    ARRAY_FREE(schedds);
}

void offer_fresh_claims(struct repair *repair)
{
    struct remedy remedy = {
        .title = "send every job through the negotiator",
        .price =
            "A slot stands idle between jobs until the next cycle, which short jobs feel most."};
    if (has_start_via(repair, WIRE__JOB_PLACED__VIA__REUSED)) {
        EACH_READER (startd, repair, DAEMON_STARTD) {
            remedy_set(&remedy, &startd, "CLAIM_WORKLIFE", "0");
        }
    }
    remedy_offer(repair, &remedy);
}

/* For jobs with no Rank, these would only reshuffle ties, which proves nothing. */
void offer_negotiation(struct repair *repair)
{
    bool has_rank = false;
    ARRAY_EACH (batch, repair->concerned[CONCERN_PLACEMENT]) {
        const struct job_result *job = first_job(standard_results(repair), *batch);
        has_rank = has_rank || (job && job_ranks_machines(job->ad)) || !repair->request.goal;
    }
    if (!has_rank) {
        return;
    }
    offer_sort_keys(repair);
    offer_depth_first(repair);
    offer_leftovers(repair);
    if (has_start_via(repair, WIRE__JOB_PLACED__VIA__LEFTOVER)) {
        offer_spreading(repair);
    }
    offer_fresh_claims(repair);
}
