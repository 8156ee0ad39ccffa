#include "sim/shell/narration.h"

#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/inquiry.h"
#include "sim/report/phrases.h"

/* The entry of a table of words, which a newer value of its enumeration may lack. */
#define WORDS_FOR(value, table)                                                                    \
    ((size_t)(value) < COUNT_OF(table) && (table)[value] ? (table)[value] : "")

static void tell_queued(const struct scene *scene)
{
    const struct mail *mail = scene->seen->mail;
    text_format(scene->out, "%s queues %s on %s, as cluster %d",
                mail->ad_count ? ad_text(mail->ads[0], NAME("Owner")) : "A user",
                counted(mail->ad_count, "job"), scene->host,
                ((const Wire__JobsQueued *)scene->body)->cluster);
}

static void tell_cycle(const struct scene *scene)
{
    const Wire__CycleStarted *cycle = scene->body;
    text_format(scene->out, "The negotiator on %s begins cycle %u, with %s and %s", scene->host,
                cycle->cycle, counted(cycle->slots, "slot"),
                counted(cycle->submitters, "submitter"));
}

/* One request stands for all the idle jobs that are alike, and is named after the first. */
static void tell_match(const struct scene *scene)
{
    const Wire__SlotMatched *match = scene->body;
    text_format(
        scene->out, "The negotiator on %s matches %s to jobs like %s (pre-job rank %s, Rank %s)",
        scene->host, match->slot, job_name(scene, match->schedd, match->cluster, match->proc),
        number_phrase(match->pre_job_rank), number_phrase(match->rank));
    if (match->n_victims) {
        text_format(scene->out, ", to preempt %s by %s", match->victims[0]->submitter,
                    match->preemption == WIRE__SLOT_MATCHED__PREEMPTION__BY_PRIORITY
                        ? "user priority"
                        : "the machine's RANK");
    }
    text_append(scene->out, match->offline ? ", which is asleep" : "");
}

static void tell_rejection(const struct scene *scene)
{
    static const char *const REASONS[] = {
        [WIRE__REQUEST_REJECTED__REASON__NO_MATCH] = ": no match found",
        [WIRE__REQUEST_REJECTED__REASON__SUBMITTER_LIMIT] = ": its submitter's share is used up",
        [WIRE__REQUEST_REJECTED__REASON__PREEMPTION_REQUIREMENTS] =
            ": PREEMPTION_REQUIREMENTS spares the busy ones",
        [WIRE__REQUEST_REJECTED__REASON__CONCURRENCY_LIMIT] = ": a concurrency limit is reached"};
    const Wire__RequestRejected *rejected = scene->body;
    text_format(scene->out, "The negotiator on %s turns away the waiting jobs like %s%s",
                scene->host, job_name(scene, rejected->schedd, rejected->cluster, rejected->proc),
                WORDS_FOR(rejected->reason, REASONS));
}

static void tell_turn(const struct scene *scene)
{
    const Wire__TurnTaken *turn = scene->body;
    text_format(scene->out,
                "The turn of %s ends. At priority %.2f its share is a slot weight of %.2f; it held "
                "%s, and is charged %s more",
                turn->submitter, turn->priority, turn->share, number_phrase(turn->held),
                number_phrase(turn->matched));
}

static void tell_missed_turn(const struct scene *scene)
{
    static const char *const REASONS[] = {
        [WIRE__TURN_MISSED__REASON__SHARE_USED] = ": it holds its share already",
        [WIRE__TURN_MISSED__REASON__SCHEDD_UNREACHABLE] = ": its schedd is out of reach",
        [WIRE__TURN_MISSED__REASON__SCHEDD_REFUSED] = ": its schedd refuses",
        [WIRE__TURN_MISSED__REASON__GROUP_HAS_NO_ALLOCATION] = ": its group is allotted nothing",
        [WIRE__TURN_MISSED__REASON__GROUP_AT_LIMIT] = ": its group is at its limit"};
    const Wire__TurnMissed *missed = scene->body;
    text_format(scene->out, "%s gets no turn%s", missed->submitter,
                WORDS_FOR(missed->reason, REASONS));
}

static void tell_placement(const struct scene *scene)
{
    static const char *const WAYS[] = {
        [WIRE__JOB_PLACED__VIA__NEGOTIATED] = ", as the negotiator matched it",
        [WIRE__JOB_PLACED__VIA__LEFTOVER] = ", using its leftovers: no negotiator, and no Rank",
        [WIRE__JOB_PLACED__VIA__REUSED] = ", reusing its claim: no negotiator, and no Rank",
        [WIRE__JOB_PLACED__VIA__REMATCHED] = ", which was matched for another job"};
    const Wire__JobPlaced *placed = scene->body;
    text_format(scene->out, "The schedd puts job %s on %s%s",
                job_name(scene, scene->host, placed->cluster, placed->proc), placed->slot,
                WORDS_FOR(placed->via, WAYS));
}

static void tell_unplacement(const struct scene *scene)
{
    static const char *const REASONS[] = {
        [WIRE__JOB_UNPLACED__REASON__CLAIM_REFUSED] = ": the claim was refused",
        [WIRE__JOB_UNPLACED__REASON__ACTIVATION_REFUSED] = ": the machine did not start it",
        [WIRE__JOB_UNPLACED__REASON__CLAIM_RELEASED] = ": its claim was released",
        [WIRE__JOB_UNPLACED__REASON__CLAIM_TIMED_OUT] = ": the claim got no answer",
        [WIRE__JOB_UNPLACED__REASON__LEASE_EXPIRED] = ": its lease ran out",
        [WIRE__JOB_UNPLACED__REASON__NOT_FOUND] = ": its machine no longer has it"};
    const Wire__JobUnplaced *unplaced = scene->body;
    text_format(scene->out, "Job %s is idle again%s",
                job_name(scene, scene->host, unplaced->cluster, unplaced->proc),
                WORDS_FOR(unplaced->reason, REASONS));
}

static void tell_start(const struct scene *scene)
{
    const Wire__RunStarted *run = scene->body;
    text_format(scene->out, "Job %s starts in %s",
                job_name(scene, run->schedd, run->cluster, run->proc),
                ad_text(scene->seen->mail->ads[0], NAME("Name")));
}

static void tell_transfer(const struct scene *scene)
{
    const Wire__TransferStarted *transfer = scene->body;
    text_format(scene->out, "The input of job %s sets out for %s, and will take %s",
                job_name(scene, transfer->schedd, transfer->cluster, transfer->proc), scene->host,
                duration_phrase(transfer->duration_us));
}

static void tell_end(const struct scene *scene)
{
    static const char *const OUTCOMES[] = {[WIRE__OUTCOME__COMPLETED] = "completes",
                                           [WIRE__OUTCOME__EVICTED] = "is evicted",
                                           [WIRE__OUTCOME__LOST] = "is given up",
                                           [WIRE__OUTCOME__REMOVED] = "is stopped",
                                           [WIRE__OUTCOME__HELD] = "is stopped"};
    const Wire__RunEnded *run = scene->body;
    text_format(scene->out, "Job %s %s on %s",
                job_name(scene, run->schedd, run->cluster, run->proc),
                WORDS_FOR(run->outcome, OUTCOMES), scene->host);
    if (run->by_submitter[0]) {
        text_format(scene->out, ", to make way for %s", run->by_submitter);
    }
    if (run->knob[0]) {
        text_format(scene->out, " (%s)", run->knob);
    }
}

static void tell_status(const struct scene *scene)
{
    static const char *const CHANGES[] = {[WIRE__JOB_STATUS_CHANGED__CHANGE__HOLD] = "holds",
                                          [WIRE__JOB_STATUS_CHANGED__CHANGE__RELEASE] = "releases",
                                          [WIRE__JOB_STATUS_CHANGED__CHANGE__REMOVE] = "removes"};
    const Wire__JobStatusChanged *changed = scene->body;
    text_format(scene->out, "%s %s job %s", changed->knob, WORDS_FOR(changed->change, CHANGES),
                job_name(scene, scene->host, changed->cluster, changed->proc));
}

static void tell_flock_level(const struct scene *scene)
{
    static const char *const REASONS[] = {
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__UNSATISFIED] =
            ": a cycle left some of its jobs unmatched",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__NEGOTIATOR_SILENT] = ": no negotiator has called",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__COLLECTOR_FAILED] = ": a collector did not take its ad",
        [WIRE__FLOCK_LEVEL_CHANGED__RULE__SATISFIED] = ": its jobs have slots"};
    const Wire__FlockLevelChanged *changed = scene->body;
    text_format(scene->out, "The flock level of %s %s to %u%s", changed->submitter,
                changed->to > changed->from ? "rises" : "falls", changed->to,
                WORDS_FOR(changed->rule, REASONS));
}

static void tell_had(const struct scene *scene)
{
    static const char *const STATES[] = {
        [WIRE__HAD_STATE_CHANGED__STATE__PRE] = "listens for a leader",
        [WIRE__HAD_STATE_CHANGED__STATE__PASSIVE] = "stands by",
        [WIRE__HAD_STATE_CHANGED__STATE__ELECTION] = "calls an election",
        [WIRE__HAD_STATE_CHANGED__STATE__LEADER] = "becomes the leader"};
    text_format(scene->out, "The HAD on %s %s", scene->host,
                WORDS_FOR(((const Wire__HadStateChanged *)scene->body)->state, STATES));
}

static void tell_inheritance(const struct scene *scene)
{
    const Wire__AccountsInherited *accounts = scene->body;
    text_format(scene->out, "The new leader, %s, %s%s", scene->host,
                accounts->found ? "takes users' priorities from the file of "
                                : "has no record of users' priorities",
                accounts->author);
}

static void tell_drain(const struct scene *scene)
{
    text_format(scene->out, "%s begins a %s drain", scene->host,
                ((const Wire__DrainStarted *)scene->body)->schedule);
}

static void tell_drain_end(const struct scene *scene)
{
    text_format(scene->out, "The drain of %s %s", scene->host,
                ((const Wire__DrainEnded *)scene->body)->cancelled ? "is cancelled" : "ends");
}

static void tell_defrag(const struct scene *scene)
{
    text_format(scene->out, "The defrag daemon on %s polls, and drains %s", scene->host,
                counted(((const Wire__DefragPolled *)scene->body)->drained, "machine"));
}

static void tell_power(const struct scene *scene)
{
    text_format(scene->out, "%s %s", scene->host,
                ((const Wire__PowerChanged *)scene->body)->asleep ? "goes to sleep" : "wakes");
}

static const struct told_record {
    const ProtobufCMessageDescriptor *type; /* NULL ends the table. */
    enum importance importance;
    void (*tell)(const struct scene *scene);
} RECORDS[] = {
    {&wire__cycle_started__descriptor, ABOUT_A_CYCLE, tell_cycle},
    {&wire__slot_matched__descriptor, ABOUT_A_CYCLE, tell_match},
    {&wire__request_rejected__descriptor, ABOUT_A_CYCLE, tell_rejection},
    {&wire__turn_taken__descriptor, ABOUT_A_CYCLE, tell_turn},
    {&wire__turn_missed__descriptor, ABOUT_A_CYCLE, tell_missed_turn},
    {&wire__defrag_polled__descriptor, ABOUT_A_CYCLE, tell_defrag},
    {&wire__job_placed__descriptor, ABOUT_A_JOB, tell_placement},
    {&wire__job_unplaced__descriptor, ABOUT_A_JOB, tell_unplacement},
    {&wire__run_started__descriptor, ABOUT_A_JOB, tell_start},
    {&wire__transfer_started__descriptor, ABOUT_A_JOB, tell_transfer},
    {&wire__run_ended__descriptor, ABOUT_A_JOB, tell_end},
    {&wire__job_status_changed__descriptor, ABOUT_A_JOB, tell_status},
    {&wire__jobs_queued__descriptor, ABOUT_THE_POOL, tell_queued},
    {&wire__flock_level_changed__descriptor, ABOUT_THE_POOL, tell_flock_level},
    {&wire__had_state_changed__descriptor, ABOUT_THE_POOL, tell_had},
    {&wire__accounts_inherited__descriptor, ABOUT_THE_POOL, tell_inheritance},
    {&wire__drain_started__descriptor, ABOUT_THE_POOL, tell_drain},
    {&wire__drain_ended__descriptor, ABOUT_THE_POOL, tell_drain_end},
    {&wire__power_changed__descriptor, ABOUT_THE_POOL, tell_power},
    {NULL, UNTOLD, NULL},
};

static const struct told_record *told_as(const struct mail *record)
{
    const struct told_record *told = RECORDS;
    while (told->type && told->type != mail_type(record)) {
        told++;
    }
    return told;
}

enum importance importance_of_record(const struct mail *record)
{
    return told_as(record)->importance;
}

void narrate_record(const struct scene *scene)
{
    told_as(scene->seen->mail)->tell(scene);
}
