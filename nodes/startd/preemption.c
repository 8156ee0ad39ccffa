/* Requests for slots that are claimed already. The startd checks its own RANK, and trusts the
 * negotiator about priorities. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

struct ending preemption_ending(struct startd *startd, struct slot *slot, const char *schedd,
                                const struct ad *job)
{
    bool by_rank = rank_of(startd->node.evaluator, slot_ad(startd, slot), job) > slot->claim.rank;
    return (struct ending){.outcome = WIRE__OUTCOME__EVICTED,
                           .rule = by_rank ? WIRE__RULE__MACHINE_RANK : WIRE__RULE__PRIORITY,
                           .knob = by_rank ? "RANK" : "PREEMPTION_REQUIREMENTS",
                           .by_submitter = submitter_name(job),
                           .by_schedd = schedd,
                           .by_cluster = (int32_t)ad_integer(job, NAME("ClusterId")),
                           .by_proc = (int32_t)ad_integer(job, NAME("ProcId"))};
}

void preemption_cancel(struct startd *startd, struct slot *slot)
{
    if (slot->waiting.id) {
        claim_refuse(startd, slot->waiting.schedd, slot->waiting.id);
        claim_free(&slot->waiting);
        slot_changed(startd, slot);
    }
}

/* The reply is withheld until the old job has gone. Meanwhile the slot offers a further claim id,
 * with which a job of at least the same rank can take the waiting one's turn. */
void preemption_request(struct startd *startd, struct slot *slot, const struct node_input *input)
{
    struct claim asked = claim_asked_for(startd, slot, input);
    double rank_to_beat = slot->waiting.id ? slot->waiting.rank : slot->claim.rank;
    bool accepted = asked.rank >= rank_to_beat && slot_accepts(startd, slot, asked.job);
    slot_renew_claim_ids(startd, slot);
    if (accepted) {
        preemption_cancel(startd, slot);
        slot->waiting = asked;
    } else {
        claim_refuse(startd, asked.schedd, asked.id);
        claim_free(&asked);
    }
    slot_changed(startd, slot);
    slot_review(startd, slot);
}

/* Their resources go back to the parent at once, so the jobs get no time to vacate. */
bool preemption_make_way(struct startd *startd, struct slot *parent, const struct node_input *input)
{
    const Wire__RequestClaim *request = input->mail->body;
    for (size_t i = 0; i < request->n_preempted_claims; i++) {
        struct slot *victim = slot_with_claim_id(startd, request->preempted_claims[i]);
        if (!victim || victim->parent != parent || retirement_wait(startd, victim) > 0) {
            return false;
        }
    }
    for (size_t i = 0; i < request->n_preempted_claims; i++) {
        struct slot *victim = slot_with_claim_id(startd, request->preempted_claims[i]);
        if (victim) {
            preemption_cancel(startd, victim);
            claim_kill(startd, victim,
                       preemption_ending(startd, victim, input->peer.host, input->mail->ads[0]));
        }
    }
    return true;
}
