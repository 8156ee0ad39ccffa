#include "sim/diagnosis/cycles.h"

#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/machines.h"

/* Ads show which term of a key decided, and a few examples are enough for that. */
enum {
    MOST_ADS_KEPT = 50000
};

struct negotiator_seen {
    ARRAY(struct cycle_seen *) cycles; /* Of its present life, by number less 1. */
    const struct sorting *sorting;     /* The list that it is taking matches from. */
};

struct placement_list {
    ARRAY(struct placement {
        vtime_us at_us;
        const struct handout *handout;
    }) list;
};

void cycles_init(struct cycles *cycles, const struct results *results)
{
    *cycles = (struct cycles){
        .results = results,
        .keep_ads_for = NO_HOST,
        .negotiators = memory_allocate(results->scenario->hosts.count, sizeof *cycles->negotiators),
        .placements = memory_allocate(results->index.job_count, sizeof *cycles->placements)};
}

static void free_submitter(struct submitter_seen *submitter)
{
    mail_destroy(submitter->rejection.record);
    mail_destroy(submitter->turn.record);
    mail_destroy(submitter->missed_turn.record);
    free(submitter);
}

static void release_sorting(struct sorting *sorting)
{
    ad_release(sorting->request);
    ARRAY_EACH (slot, sorting->slots) {
        ad_release(slot->ad);
    }
    ARRAY_FREE(sorting->slots);
    ARRAY_FREE(sorting->beyond_share);
}

void cycles_free(struct cycles *cycles)
{
    if (!cycles->results) {
        return;
    }
    for (size_t host = 0; host < cycles->results->scenario->hosts.count; host++) {
        ARRAY_FREE(cycles->negotiators[host].cycles);
    }
    for (size_t job = 0; job < cycles->results->index.job_count; job++) {
        ARRAY_FREE(cycles->placements[job].list);
    }
    ARRAY_EACH (sorting, cycles->sortings) {
        release_sorting(*sorting);
    }
    HASH_CLEAR(hh, cycles->handouts);
    HASH_DESTROY(cycles->submitters, free_submitter);
    ARRAY_FREE(cycles->sortings);
    free(cycles->negotiators);
    free(cycles->placements);
    arena_free(&cycles->arena);
}

const char *submitter_of_job(const struct ad *job)
{
    const char *group = ad_text(job, NAME("AccountingGroup"));
    return string_intern(group[0] ? group : ad_text(job, NAME("Owner")));
}

const char *submitter_without_domain(const char *name)
{
    const char *at = strrchr(name, '@');
    return name_intern_bytes(name, at ? (size_t)(at - name) : strlen(name))->text;
}

struct submitter_seen *submitter_seen(struct cycles *cycles, size_t schedd, const char *name)
{
    struct submitter_key key;
    memset(&key, 0, sizeof key);
    key.schedd = schedd;
    key.name = name;
    struct submitter_seen *submitter = NULL;
    HASH_FIND(hh, cycles->submitters, &key, sizeof key, submitter);
    if (!submitter) {
        submitter = memory_allocate(1, sizeof *submitter);
        submitter->key = key;
        HASH_ADD(hh, cycles->submitters, key, sizeof key, submitter);
    }
    return submitter;
}

const struct handout *handout_of(const struct cycles *cycles, const struct cycle_seen *cycle,
                                 const char *slot)
{
    struct handout_key key;
    memset(&key, 0, sizeof key);
    key.cycle = cycle;
    key.slot = slot;
    struct handout *handout = NULL;
    HASH_FIND(hh, cycles->handouts, &key, sizeof key, handout);
    return handout;
}

const struct handout *handout_behind(const struct cycles *cycles, size_t job, vtime_us placed_us)
{
    ARRAY_EACH (placement, cycles->placements[job].list) {
        if (placement->at_us == placed_us) {
            return placement->handout;
        }
    }
    return NULL;
}

const struct sorted_slot *sorted_slot_named(const struct sorting *sorting, const char *slot)
{
    ARRAY_EACH (sorted, sorting->slots) {
        if (sorted->name == slot) {
            return sorted;
        }
    }
    return NULL;
}

static const struct cycle_seen *current_cycle(const struct cycles *cycles, size_t negotiator)
{
    const struct negotiator_seen *seen = &cycles->negotiators[negotiator];
    return seen->cycles.count ? ARRAY_LAST(seen->cycles) : NULL;
}

uint32_t latest_cycle_number(const struct cycles *cycles, size_t negotiator)
{
    return (uint32_t)cycles->negotiators[negotiator].cycles.count;
}

static void on_cycle_started(void *context, const struct observation *observation)
{
    struct cycles *cycles = context;
    const Wire__CycleStarted *started = observation->mail->body;
    struct negotiator_seen *negotiator = &cycles->negotiators[observation->host];
    struct cycle_seen *cycle = arena_allocate(&cycles->arena, 1, sizeof *cycle);
    *cycle = (struct cycle_seen){observation->host, started->cycle, observation->at_us};
    if (started->cycle == 1) {
        negotiator->cycles.count = 0;
    }
    ARRAY_PUSH(negotiator->cycles, cycle);
}

static void on_slots_sorted(void *context, const struct observation *observation)
{
    struct cycles *cycles = context;
    const Wire__SlotsSorted *sorted = observation->mail->body;
    const struct ad *const *ads = observation->mail->ads;
    struct sorting *sorting = arena_allocate(&cycles->arena, 1, sizeof *sorting);
    sorting->cycle = current_cycle(cycles, observation->host);
    sorting->first_job =
        job_number_at(&cycles->results->index, sorted->schedd, sorted->cluster, sorted->proc);
    bool keeps_ads = cycles->ads_kept < MOST_ADS_KEPT ||
                     cycles->results->jobs[sorting->first_job].schedd == cycles->keep_ads_for;
    cycles->ads_kept += sorted->n_candidates;
    sorting->request = keeps_ads ? ad_retain(ads[0]) : NULL;
    for (size_t i = 0; i < sorted->n_candidates; i++) {
        const Wire__SlotsSorted__Candidate *candidate = sorted->candidates[i];
        ARRAY_PUSH(
            sorting->slots,
            (struct sorted_slot){
                .name = string_intern(ad_text(ads[i + 1], NAME("Name"))),
                .keys = {candidate->pre_job_rank, candidate->rank, candidate->post_job_rank},
                .offline = ad_flag(ads[i + 1], NAME("Offline")),
                .busy = candidate->preemption != WIRE__SLOT_MATCHED__PREEMPTION__NO_PREEMPTION,
                .ad = keeps_ads ? ad_retain(ads[i + 1]) : NULL});
    }
    for (size_t i = 0; i < sorted->n_beyond_share; i++) {
        ARRAY_PUSH(sorting->beyond_share, string_intern(sorted->beyond_share[i]));
    }
    ARRAY_PUSH(cycles->sortings, sorting);
    cycles->negotiators[observation->host].sorting = sorting;
}

static void on_slot_matched(void *context, const struct observation *observation)
{
    struct cycles *cycles = context;
    const Wire__SlotMatched *matched = observation->mail->body;
    const struct sorting *sorting = cycles->negotiators[observation->host].sorting;
    const char *slot = string_intern(matched->slot);
    const struct sorted_slot *chosen = sorting ? sorted_slot_named(sorting, slot) : NULL;
    if (chosen && !handout_of(cycles, sorting->cycle, slot)) {
        struct handout *handout = arena_allocate(&cycles->arena, 1, sizeof *handout);
        *handout =
            (struct handout){.key = {sorting->cycle, slot}, .sorting = sorting, .chosen = chosen};
        HASH_ADD(hh, cycles->handouts, key, sizeof handout->key, handout);
    }
}

/* A reused dynamic slot descends from a match of its parent. */
static void on_job_placed(void *context, const struct observation *observation)
{
    struct cycles *cycles = context;
    const Wire__JobPlaced *placed = observation->mail->body;
    const struct scenario_host *host =
        scenario_find_host(cycles->results->scenario, placed->negotiator);
    const struct negotiator_seen *negotiator =
        host ? &cycles->negotiators[host - cycles->results->scenario->hosts.items] : NULL;
    if (!negotiator || !placed->cycle || placed->cycle > negotiator->cycles.count) {
        return;
    }
    const struct cycle_seen *cycle = negotiator->cycles.items[placed->cycle - 1];
    const struct handout *handout = handout_of(cycles, cycle, string_intern(placed->slot));
    if (!handout) {
        handout = handout_of(
            cycles, cycle,
            string_format("slot%u@%s", slot_name_id(placed->slot), slot_name_host(placed->slot)));
    }
    size_t job =
        job_number(&cycles->results->index, observation->host, placed->cluster, placed->proc);
    ARRAY_PUSH(cycles->placements[job].list, (struct placement){observation->at_us, handout});
}

static struct submitter_seen *submitter_in(struct cycles *cycles, const char *schedd,
                                           const char *submitter)
{
    return submitter_seen(cycles, host_named(cycles->results->scenario, schedd),
                          submitter_without_domain(submitter));
}

static void keep_verdict(const struct cycles *cycles, struct verdict_seen *verdict,
                         const struct observation *observation)
{
    mail_destroy(verdict->record);
    *verdict = (struct verdict_seen){current_cycle(cycles, observation->host),
                                     mail_copy(observation->mail)};
}

static void on_request_rejected(void *context, const struct observation *observation)
{
    const Wire__RequestRejected *record = observation->mail->body;
    keep_verdict(context, &submitter_in(context, record->schedd, record->submitter)->rejection,
                 observation);
}

static void on_turn_taken(void *context, const struct observation *observation)
{
    const Wire__TurnTaken *record = observation->mail->body;
    keep_verdict(context, &submitter_in(context, record->schedd, record->submitter)->turn,
                 observation);
}

static void on_turn_missed(void *context, const struct observation *observation)
{
    const Wire__TurnMissed *record = observation->mail->body;
    keep_verdict(context, &submitter_in(context, record->schedd, record->submitter)->missed_turn,
                 observation);
}

static void on_flock_level_changed(void *context, const struct observation *observation)
{
    const Wire__FlockLevelChanged *change = observation->mail->body;
    submitter_seen(context, observation->host, submitter_without_domain(change->submitter))
        ->flock_level = change->to;
}

/* A submitter's ad is keyed by its name with the schedd's appended. */
static void on_update_denied(void *context, const struct observation *observation)
{
    struct cycles *cycles = context;
    const Wire__UpdateDenied *denial = observation->mail->body;
    for (size_t i = 0; i < denial->n_keys; i++) {
        submitter_seen(cycles, observation->host, submitter_without_domain(denial->keys[i]))
            ->refused_by = host_named(cycles->results->scenario, observation->peer.host) + 1;
    }
}

void cycles_observe(struct cycles *cycles, const struct observation *observation)
{
    static const struct observation_handler HANDLERS[] = {
        {&wire__job_placed__descriptor, on_job_placed},
        {&wire__slot_matched__descriptor, on_slot_matched},
        {&wire__slots_sorted__descriptor, on_slots_sorted},
        {&wire__request_rejected__descriptor, on_request_rejected},
        {&wire__turn_taken__descriptor, on_turn_taken},
        {&wire__turn_missed__descriptor, on_turn_missed},
        {&wire__cycle_started__descriptor, on_cycle_started},
        {&wire__flock_level_changed__descriptor, on_flock_level_changed},
        {&wire__update_denied__descriptor, on_update_denied},
        {0},
    };
    observation_dispatch(HANDLERS, cycles, observation);
}
