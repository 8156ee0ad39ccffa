/* Jobs that run at time 0 on a machine that they rank below one that then has room. The run did not
 * place them, so it can state the fact but not its cause. */
#include "sim/diagnosis/finders.h"

#include "nodes/node/ad_facts.h"
#include "sim/analysis/pool_map.h"
#include "sim/report/phrases.h"

/* Each takes a look at every slot that has room. */
enum {
    MOST_KINDS_OF_JOB = 200
};

struct best_room {
    size_t host; /* NO_HOST if there is none. */
    double rank;
};

/* Machines are ranked as if empty, as they were not when the job took its own. */
static struct best_room best_room_for(struct inquiry *inquiry, const struct job_result *job)
{
    struct best_room best = {NO_HOST, -INFINITY};
    for (size_t host = 0; host < inquiry->trial.scenario->hosts.count; host++) {
        ARRAY_EACH (slot, inquiry->machines.hosts[host].slots) {
            if (!slot_has_room(inquiry, slot, job->ad) ||
                !pool_reach(inquiry->trial.results->pools, job->schedd, host)) {
                continue;
            }
            double rank = rank_of(inquiry->evaluator, job->ad, slot_emptied(slot));
            best = rank > best.rank ? (struct best_room){host, rank} : best;
        }
    }
    return best;
}

static const char *example_of(struct inquiry *inquiry, const struct job_result *job,
                              double own_rank, struct best_room best)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    size_t own = job->runs.items[0].host;
    return string_format(
        "Job %s is on %s (Rank %s) while %s (Rank %s)%s has room.", job_label(scenario, job),
        name_of_host(scenario, own), number_phrase(own_rank), name_of_host(scenario, best.host),
        number_phrase(best.rank),
        in_same_pool(&inquiry->machines, own, best.host) ? "" : ", in another pool,");
}

void note_standing_jobs(struct diagnosis *diagnosis)
{
    struct inquiry *inquiry = &diagnosis->inquiry;
    const struct results *results = inquiry->trial.results;
    struct best_room best = {0};
    bool is_known = false;
    size_t kinds = 0;
    size_t count = 0;
    const char *example = NULL;
    for (size_t number = 0; number < results->submitted_count; number++) {
        const struct job_result *job = &results->jobs[number];
        is_known = is_known && !opens_run_of_like_jobs(results, number);
        if (!job->runs.count || !job_ranks_machines(job->ad) ||
            (!is_known && kinds++ >= MOST_KINDS_OF_JOB)) {
            continue;
        }
        best = is_known ? best : best_room_for(inquiry, job);
        is_known = true;
        const struct run *run = job->runs.items;
        struct known_slot *own = &inquiry->machines.hosts[run->host].slots.items[run->slot_id - 1];
        double own_rank = rank_of(inquiry->evaluator, job->ad, slot_emptied(own));
        if (best.rank > own_rank && count++ == 0) {
            example = example_of(inquiry, job, own_rank, best);
        }
    }
    if (count) {
        ARRAY_PUSH(diagnosis->notes,
                   (struct note){NOTE_RUNNING_BELOW_RANK, count,
                                 string_format("%s The run did not place such jobs, so it cannot "
                                               "tell why: that room may have come free since.",
                                               example),
                                 .settings = {0}});
    }
}
